"""What a column's heading says that it holds."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from asterview.readers.units import canonical_unit
from asterview.spectra.asteroid import designation
from asterview.spectra.parameters import PARAMETERS


class Role(Enum):
    WAVELENGTH = auto()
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


_ERROR = r"errs?|errors?|sig|sigma|unc|uncert|uncertainty|uncertainties|std|stdev|stddev|sd|σ"
_WAVELENGTH = r"wave(len\w*|s)?|wav|wvl|wl|lambda|lam|λ"
_OTHER_QUANTITY = rf"{_WAVELENGTH}|albedo|pv|diam(eter)?|period|h|a|i"


def _containing(words: str) -> str:
    return rf"(.* )?({words})( .*)?"


# Matched in order against the heading's words, joined by single spaces.
_PATTERNS = [
    (Role.NUMBER, r"number mp|mpc|(ast(eroid)? |mpc )?(number|num)"),
    (Role.NAME, r"denomination|designation|asteroid|object|target"),
    (Role.NAME, r"(ast|asteroid|object|target)? ?name"),
    (Role.IDENTIFIER, r"source( ?id)?|spectrum id"),
    (Role.TIME, r"(obs )?(date|time|datetime|epoch|night|utc?)( obs)?"),
    (
        Role.OTHER,
        r"solution id|solid|nb samples|num of spectra|recno|index|row|pixel|pix|unnamed.*",
    ),
    (Role.OTHER, r"n|nobs|npts|nsp|weights?|snr|s n|sky|background|airmass|class|m?jd"),
    (Role.OTHER, _containing(r"d?mags?|magnitudes?|i?var|variance|low(er)?|high|upper|min|max")),
    (Role.OTHER, rf"({_OTHER_QUANTITY}) ({_ERROR}|width|step)|({_ERROR}|e|d) ({_OTHER_QUANTITY})"),
    (Role.FLAG, _containing(r"flags?|mask|quality") + r"|[fq] refl ?sp"),
    (Role.ERROR, _containing(_ERROR) + r"|(refl|flux|r|y)(err|error|unc)|[ed] ?(refl.*|flux|r|y)"),
    (Role.REFLECTANCE, r"(refl\w*|flux) per .*"),
    (Role.WAVELENGTH, _containing(_WAVELENGTH) + r"|[wx]( \d+)?|wave ?number|frequency"),
    (Role.REFLECTANCE, _containing(r"refl\w*|flux|counts|intensity|ratio")),
    (Role.REFLECTANCE, r"(r|ref|y|spectrum)( \d+)?"),
]
_COMPILED = [(role, re.compile(pattern)) for role, pattern in _PATTERNS]
_PARAMETER_BY_HEADING = {h: key for key, p in PARAMETERS.items() for h in p.columns}
_BRACKETED = re.compile(r"\s*[(\[]([^)\]]*)[)\]]\s*")


@dataclass(frozen=True)
class Heading:
    """`key` is the heading in lower case, with only its letters and digits."""

    role: Role
    key: str
    unit: str

    @property
    def is_gaias(self) -> bool:
        """One of the names that the Gaia archive or VizieR gives the spectrum's own columns."""
        return "reflectancespectrum" in self.key or "reflsp" in self.key

    @property
    def parameter(self) -> str:
        return _PARAMETER_BY_HEADING[self.key]


@lru_cache(maxsize=4096)
def parse_heading(text: str) -> Heading:
    text = text[:200]
    bracketed = _BRACKETED.search(text)
    unit = bracketed[1].strip() if bracketed else ""
    words = re.findall(r"[^\W\d_]+|\d+", _BRACKETED.sub(" ", text).lower())
    key, phrase = "".join(words), " ".join(words)
    if designation(text.strip()):
        return Heading(Role.UNKNOWN, key, unit)  # `2001 SD` is no standard deviation.
    if key in _PARAMETER_BY_HEADING:
        return Heading(Role.PARAMETER, key, unit)
    role = next((role for role, pattern in _COMPILED if pattern.fullmatch(phrase)), Role.UNKNOWN)
    if words and canonical_unit(words[-1]) and (role is Role.WAVELENGTH or len(words) == 1):
        return Heading(Role.WAVELENGTH, key, unit or words[-1])
    return Heading(role, key, unit)
