"""What a column's heading says that it holds."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from asterview.readers.quantities import Kind, quantity_in
from asterview.readers.units import canonical_unit
from asterview.spectra.asteroid import designation
from asterview.spectra.parameters import PARAMETERS


class Role(Enum):
    """The part that a column plays in a table of spectra.

    WAVELENGTH is any spectral axis, and REFLECTANCE is whatever stands along it, flux included:
    `axes` and `quantities` tell them apart. OTHER is known to be of no use, and UNKNOWN has a
    heading that says nothing, or none.
    """

    WAVELENGTH = auto()
    BIN_EDGE = auto()
    REFLECTANCE = auto()
    ERROR = auto()
    FLAG = auto()
    NUMBER = auto()
    NAME = auto()
    IDENTIFIER = auto()
    TIME = auto()
    PARAMETER = auto()
    OTHER = auto()
    UNKNOWN = auto()


def _containing(words: str) -> str:
    return rf"(.* )?({words})( .*)?"


_ERROR = (
    r"errs?|errors?|erreur|sig|sigma|σ|unc|uncert|uncertainty|uncertainties|incertitude"
    r"|std|stdev|stddev|sd|stderr|rms|noise|i?var|variance"
)
_AXIS = (
    r"wave(len\w*|s)?|wav|wvl|wl|lambda|lam|λ|loglam|loglambda|logwave"
    r"|wave ?numbers?|wavn|wn|freq|frequency"
)
_EDGE = r"min|max|lo|low|lower|hi|high|upper|start|end|stop|left|right|from|to"
_BOUND = r"low(er)?|high|upper|min|max"
_FLAG = (
    r"flags?|flagged|mask|masked|quality|qual|dq|bpm|gpm|bad|badpix|isbad|good|isgood|ok|valid"
    r"|invalid|use|used|keep|include|reject|rejected|exclude|excluded|outliers?"
)
_NOT_THE_SPECTRUM = (
    r"snr|sky|background|bkg|telluric|continuum|airmass|phase angle|fwhm|resolution"
    r"|(band|bin)?width|bandpass|wdisp|weights?"
)
_OTHER_QUANTITY = rf"{_AXIS}|diam(eter)?|period|h"

# Matched in order against the heading's words, joined by single spaces.
_PATTERNS = [
    (Role.NUMBER, r"number mp|mpc|(ast(eroid)? |mpc )?(number|num)"),
    (Role.NAME, r"denomination|designation|asteroid|object|target"),
    (Role.NAME, r"(ast|asteroid|object|target)? ?name"),
    (Role.IDENTIFIER, r"source( ?id)?|spectrum id"),
    (Role.TIME, r"(obs )?(date|time|datetime|epoch|night|utc?|m?jd)( obs)?"),
    (Role.OTHER, r"solution id|solid|nb samples|num of spectra|recno|index|row|pixel|pix|channel"),
    (Role.OTHER, r"n|nobs|npts|nsp|s n|signal to noise|class|order|phase|angle|ra|dec|model|fit"),
    # `wave min`, `upper edge`
    (Role.BIN_EDGE, rf"({_AXIS}|bin|w) ?({_EDGE})( .*)?|({_EDGE}) ?({_AXIS}|edge)( .*)?"),
    # `refl low` is a bound, but `refl err low` is an error, and `refl low phase` a spectrum.
    (Role.OTHER, rf"(?!.*\b({_ERROR})\b)(.* )?({_BOUND})|({_BOUND}) (refl\w*|flux|limit|bound)"),
    # `wavelength err`, `d lambda`
    (Role.OTHER, rf"({_OTHER_QUANTITY}) ({_ERROR}|step)"),
    (Role.OTHER, rf"({_ERROR}|e|d|delta) ({_OTHER_QUANTITY})|d(wave|wl|lam|lambda)"),
    # `bad flag` and VizieR's `f reflsp`, but not `masked reflectance`.
    (Role.FLAG, r"(?!(masked|good) (refl\w*|flux)$)" + _containing(_FLAG) + r"|[fq] refl ?sp"),
    # `continuum removed` and `sky subtracted` say what was done to the spectrum.
    (Role.OTHER, r"(?!.* (rem|sub|div|corr|norm))" + _containing(_NOT_THE_SPECTRUM)),
    # `refl err`, `fluxerr`, `dR`, and MUSE's `stat`
    (Role.ERROR, _containing(_ERROR)),
    (Role.ERROR, r"(refl|flux|mag|r|y)(err|error|unc)|[ed] ?(refl.*|flux|r|y)|e ?mag|stat"),
    # Before the axis, which `flux per wavelength` and `f lambda` would match.
    (Role.REFLECTANCE, r"(refl\w*|flux) (per )?.*|f (lam|lambda|λ|nu)( .*)?"),
    (Role.WAVELENGTH, _containing(_AXIS) + r"|[wx]( \d+)?|energy|cm 1"),
    (Role.REFLECTANCE, _containing(r"refl\w*|flux|intensity|ratio")),
    (Role.REFLECTANCE, r"(r|ref|y|spectrum|sci|signal)( \d+)?"),
]
_PARAMETER_BY_HEADING = {
    heading: key for key, parameter in PARAMETERS.items() for heading in parameter.columns
}
# The brackets of `log(wavelength)` hold no unit.
_BRACKETED = re.compile(r"\s*(?<!log)(?<!log10)(?<!\bln)[(\[]([^)\]]*)[)\]]\s*", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+|\d+")
# What pandas, R, astropy and spreadsheets call a column that has no heading.
_STAND_IN = re.compile(r"|(unnamed|col|column|v|var|field)\d+")
_NOT_THE_OWNER = rf"{_ERROR}|{_FLAG}"
_GAIAS = re.compile(r"reflectancespectrum(err|flag)?|[efq]?reflsp")
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Heading:
    """A heading, taken apart.

    Attributes
    ----------
    role : Role
        What the heading says that its column is.
    words : tuple of str
        Its words and numbers in lower case, without the unit in brackets.
    unit : str
        The unit that it gives, or an empty string.
    """

    role: Role
    words: tuple[str, ...]
    unit: str

    @cached_property
    def key(self) -> str:
        """The heading with only its letters and digits."""
        return "".join(self.words)

    @cached_property
    def owner(self) -> str:
        """The key of the column that a heading such as `Vesta_err` belongs to, if it names one."""
        return "".join(word for word in self.words if not re.fullmatch(_NOT_THE_OWNER, word))

    @cached_property
    def is_blank(self) -> bool:
        """Whether there is no heading, or only one such as `col2`."""
        return _STAND_IN.fullmatch(self.key) is not None

    @cached_property
    def is_gaias(self) -> bool:
        """Whether it is what the Gaia archive or VizieR calls one of the spectrum's columns."""
        return _GAIAS.fullmatch(self.key) is not None

    @property
    def parameter(self) -> str:
        """The key in `PARAMETERS`, for a heading whose role is PARAMETER."""
        return _PARAMETER_BY_HEADING[self.key]


@lru_cache(maxsize=4096)
def parse_heading(text: str) -> Heading:
    """Return the role, the words and the unit of a heading."""
    text = text[:_LONGEST_HEADING]
    bracketed = _BRACKETED.search(text)
    unit = bracketed[1].strip() if bracketed else ""
    words = tuple(_WORD.findall(_BRACKETED.sub(" ", text).lower()))
    if designation(text.strip()):
        return Heading(Role.UNKNOWN, words, unit)  # `2001 SD` is no standard deviation.
    if "".join(words) in _PARAMETER_BY_HEADING:
        return Heading(Role.PARAMETER, words, unit)

    role = _role_of_phrase(" ".join(words))
    is_axis = role in (Role.WAVELENGTH, Role.BIN_EDGE)
    if words and canonical_unit(words[-1]) and (is_axis or len(words) == 1):
        return Heading(role if is_axis else Role.WAVELENGTH, words, unit or words[-1])
    if role is Role.UNKNOWN and quantity_in(text).kind is not Kind.UNSTATED:
        role = Role.REFLECTANCE
    return Heading(role, words, unit)


def _role_of_phrase(phrase: str) -> Role:
    if not phrase:
        return Role.UNKNOWN  # So a file without headings never waits for the patterns to compile.
    for role, pattern in _PATTERNS:
        if re.fullmatch(pattern, phrase):
            return role
    return Role.UNKNOWN
