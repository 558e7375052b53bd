"""What a column's heading says that it holds."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from asterview.readers.units import canonical_unit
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


_ERROR_WORD = r"errs?|errors?|sig|sigma|unc|uncert|uncertainty|uncertainties|std|stdev|stddev|sd"
# Matched in order against the heading's words, joined by single spaces.
_PATTERNS = [
    (Role.NUMBER, r"number mp|mpc|(ast(eroid)? |mpc )?(number|num)"),
    (
        Role.NAME,
        r"denomination|designation|asteroid|object|target|(ast|asteroid|object|target)? ?name",
    ),
    (Role.IDENTIFIER, r"source( ?id)?|spectrum id"),
    (
        Role.OTHER,
        r"solution id|solid|nb samples|num of spectra|recno|index|row|pixel|pix|unnamed.*",
    ),
    (
        Role.OTHER,
        r"n|nobs|npts|nsp|weights?|snr|s n|sky|background|airmass|class|m?jd|mag(nitude)?",
    ),
    (Role.TIME, r"(obs )?(date|time|datetime|epoch|night|utc?)( obs)?"),
    (Role.FLAG, r"(.* )?(flags?|mask|quality)( .*)?|[fq] refl ?sp"),
    (Role.OTHER, rf"wave\w* ({_ERROR_WORD}|width|step)|({_ERROR_WORD}|e|d) (wave\w*|lambda)"),
    (
        Role.ERROR,
        rf"(.* )?({_ERROR_WORD}|σ)( .*)?|(refl|flux|r|y)(err|error|unc)|[ed] ?(refl.*|flux|r|y)",
    ),
    (
        Role.WAVELENGTH,
        r"(.* )?(wave(len\w*|s)?|wav|wvl|wl|lambda|lam|λ)( .*)?|[wx]( \d+)?|wave ?number|frequency",
    ),
    (
        Role.REFLECTANCE,
        r"(.* )?(refl\w*|flux|counts|intensity|ratio)( .*)?|(r|ref|y|spectrum)( \d+)?",
    ),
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
    def parameter(self) -> str:
        return _PARAMETER_BY_HEADING[self.key]


@lru_cache(maxsize=4096)
def parse_heading(text: str) -> Heading:
    text = text[:200]
    bracketed = _BRACKETED.search(text)
    unit = bracketed[1].strip() if bracketed else ""
    words = re.findall(r"[^\W\d_]+|\d+", _BRACKETED.sub(" ", text).lower())
    key, phrase = "".join(words), " ".join(words)
    if key in _PARAMETER_BY_HEADING:
        return Heading(Role.PARAMETER, key, unit)
    role = next((role for role, pattern in _COMPILED if pattern.fullmatch(phrase)), Role.UNKNOWN)
    if words and canonical_unit(words[-1]) and (role is Role.WAVELENGTH or len(words) == 1):
        return Heading(Role.WAVELENGTH, key, unit or words[-1])
    return Heading(role, key, unit)
