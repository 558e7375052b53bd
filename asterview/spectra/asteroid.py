"""Asteroid numbers, names and provisional designations."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

LARGEST_NUMBER = 1e8
"""A larger number in a table is some other identifier than an asteroid's. Our choice."""

_DESIGNATION = re.compile(
    r"((?:19|20)\d\d|A[89]\d\d)[ _-]?([A-HJ-Y][A-HJ-Z]\d{0,4})|(\d{4})[ _]?(P-L|T-[123])", re.I
)
_PACKED = re.compile(r"[I-K]\d\d[A-Y][0-9A-Za-z]\d[A-Z]|_[A-Z]{2}\w{4}|(PL|T[123])S\d{4}")
_NOT_SPELLING = re.compile(r"[^a-z0-9]")
_NUMBERED = re.compile(r"\(?(\d{1,7})\)?(?:[ _]+(.*))?|(\d{1,7})([A-Za-z]{3,})")
_WHOLE_DECIMAL = re.compile(r"^(\(?\d+)\.0+(?=[) ]|$)")
_SUBSCRIPT = re.compile(r"(?<=[A-Za-z]) ?([₀-₉]+)")
_DIGITS_OF_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


class Trust(Enum):
    """How far a number in a file's name or header can be taken for an asteroid's."""

    DOUBTFUL = auto()
    """It could well be a date or a running number."""
    LIKELY = auto()
    """It stands unless something speaks against it."""
    FIRM = auto()
    """It stands even beside a word that is not its name."""


@dataclass(frozen=True, slots=True)
class Clue:
    """What a text suggests about its asteroid, before the catalogue has been asked.

    Attributes
    ----------
    number
        The number in the text, which `trust` rates.
    words
        The words that may spell a name, or a single provisional designation.
    stated
        The text itself, where it was given as the object. It is empty for a file's name.
    archival
        Whether the file is named as an archive names its spectra.
    """

    number: int | None = None
    words: tuple[str, ...] = ()
    trust: Trust = Trust.FIRM
    stated: str = ""
    archival: bool = False


@dataclass(frozen=True, slots=True)
class Asteroid:
    """An asteroid's number and name, either of which may be unknown.

    Attributes
    ----------
    number
        Its number, or None.
    name
        A name or a provisional designation.
    clues
        For AsterView's own use: hints from a file's name or header, which
        `catalog.names.identified` checks against the catalogues. They are not compared or stored.

    Examples
    --------
    >>> vesta = asterview.Asteroid.parse("4 VESTA")
    >>> vesta.number, vesta.name, vesta.key, len(vesta.clues)
    (4, 'Vesta', '4', 1)
    >>> print(asterview.Asteroid.parse("J98K26Y"))
    1998 KY26
    """

    number: int | None = None
    name: str = ""
    clues: tuple[Clue, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> "Asteroid":
        """Read `4`, `(4) Vesta`, `4 VESTA`, `433.0`, `1998 KY26` or `J98K26Y`."""
        text = plainly_typed(text)
        # A designation may be followed by remarks, as in `2024 YR4 300s`. Its year is no number.
        spelled = re.sub(r"^(\d{4} [A-Z]{2}) (\d{1,3})$", r"\1\2", text)
        leading = _DESIGNATION.match(spelled)
        if leading and not spelled[leading.end() : leading.end() + 1].isalnum():
            return cls(None, tidy_name(leading[0]))
        numbered = _NUMBERED.fullmatch(text)
        if numbered:
            number = int(numbered[1] or numbered[3])
            name = tidy_name(numbered[2] or numbered[4] or "")
            if number and name:
                return cls(number, name, (Clue(number, (name,), stated=text),))
            return cls(number or None, name)
        return cls(None, tidy_name(text))

    @property
    def key(self) -> str:
        """Text that is equal for two spellings of one asteroid. It is empty for an unknown one."""
        return str(self.number) if self.number else self.name.upper()

    def __str__(self) -> str:
        return f"({self.number}) {self.name}".strip() if self.number else self.name


def plainly_typed(text: str) -> str:
    """Remove what journals and spreadsheets add, so that `1998 KY₂₆` and `433.0` become plain."""
    if not text.isascii():
        text = _DASH.sub("-", _INVISIBLE.sub("", text))
        text = _SUBSCRIPT.sub(lambda found: found[1].translate(_DIGITS_OF_SUBSCRIPTS), text)
    return _WHOLE_DECIMAL.sub(r"\1", " ".join(text.split()))


def designation(text: str) -> str | None:
    """Return the standard spelling of a provisional designation, or None for other text."""
    if match := _DESIGNATION.fullmatch(text):
        return " ".join(filter(None, match.groups())).upper()
    if _PACKED.fullmatch(text):
        from mpc_designation import MPCDesignationError, unpack

        with suppress(MPCDesignationError):
            return str(unpack(text))
    return None


def folded(name: str) -> str:
    """Return a name without case, accents, spaces or marks, so that `Šteins` finds `Steins`."""
    if not name.isascii():
        name = in_ascii(name)
    plain = name.lower().replace(" ", "")
    return plain if plain.isalnum() else _NOT_SPELLING.sub("", plain)


def in_ascii(name: str) -> str:
    """Return a name in ASCII letters."""
    from anyascii import anyascii

    return anyascii(name)


def tidy_name(text: str) -> str:
    """Restore the capitals that archives drop, and keep those that a person chose."""
    text = text.strip().replace("''", "'")  # Gaia doubles apostrophes.
    if text.isalpha() and (text.islower() or text.isupper()):
        return text.capitalize()
    if standard := designation(text if text.isascii() else plainly_typed(text)):
        return standard
    if text.islower():
        return re.sub(r"(?<![^ -])\w", lambda letter: letter[0].upper(), text)
    return text
