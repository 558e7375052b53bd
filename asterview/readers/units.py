"""Wavelength units, as stated or as the values betray them."""

import re
from functools import lru_cache

from asterview.errors import AmbiguousError, NotASpectrumError, ReadError
from asterview.readers.table import Column
from asterview.spectra.medians import middle_of
from asterview.spectra.spectrum import Floats

PER_MICRON = {"micron": 1.0, "nm": 1e3, "Angstrom": 1e4, "m": 1e-6}
_SPELLINGS = {
    "micron": r"[uµμ]m|mum|microns?|micromet(er|re)s?",
    "nm": r"nm|nanomet(er|re)s?",
    "Angstrom": r"aa?|å|[aå]ng|[aå]ngstr(o|oe|ö)ms?|0\.1 ?nm",
    "m": r"met(er|re)s?",
}
# Our choices, in micron. The middle of a reflectance spectrum lies between the near ultraviolet
# and the thermal infrared.
_LOWEST_MIDDLE, _HIGHEST_MIDDLE = 0.2, 5.5
# A middle of 2000 to 5500 fits both nm and Angstrom, and then the ends decide.
_SHORTEST_ANGSTROM = 1500  # No reflectance spectrum starts further in the ultraviolet.
_ATMOSPHERIC_CUTOFF_ANGSTROM = 3000
_LONGEST_NANOMETRES = 5500


@lru_cache(maxsize=256)
def canonical_unit(text: str) -> str | None:
    """Return the key in `PER_MICRON` of a unit in any spelling, or None."""
    text = text.strip().lower()
    if not text:
        return None  # So a file without headings never waits for the patterns to compile.
    for unit, spellings in _SPELLINGS.items():
        if re.fullmatch(spellings, text):
            return unit
    return None


def plausible_units(wavelength: Floats) -> list[str]:
    """Return the units in which these values would be visible or infrared wavelengths."""
    return units_of(Column("", wavelength))


def units_of(axis: Column) -> list[str]:
    """Return the units in which a column would hold visible or infrared wavelengths."""
    return units_around(middle_of(axis.positives)) if len(axis.positives) else []


def units_around(middle: float) -> list[str]:
    """Return the units in which a visible or infrared spectrum could have this at its middle."""
    return [
        unit
        for unit, per_micron in PER_MICRON.items()
        if _LOWEST_MIDDLE <= middle / per_micron <= _HIGHEST_MIDDLE
    ]


def settle_unit(axis: Column, stated: str, chosen: str) -> tuple[str, bool]:
    """Return the unit, and whether it had to be inferred. `chosen` is the user's word."""
    if chosen:
        if unit := canonical_unit(chosen):
            return unit, False
        raise ReadError(f"{chosen!r} is not a wavelength unit: use micron, nm or Angstrom")
    plausible = units_of(axis)
    unit = canonical_unit(stated)
    if unit in plausible:
        return unit, False
    if not unit and len(plausible) == 1:
        return plausible[0], True
    positive = axis.positives
    if not len(positive):
        raise NotASpectrumError("not a spectrum: it has no positive wavelengths")
    span = f"{positive[0]:g} to {positive[-1]:g}"
    if not plausible:
        raise NotASpectrumError(
            f"not a spectrum: {span} is not a visible or infrared range in micron, nm or Angstrom"
        )
    if unit:
        raise AmbiguousError(f"the wavelengths are marked {unit} but run from {span}", "unit")
    if positive[0] < _SHORTEST_ANGSTROM:
        return "nm", True
    if positive[0] >= _ATMOSPHERIC_CUTOFF_ANGSTROM and positive[-1] > _LONGEST_NANOMETRES:
        return "Angstrom", True
    raise AmbiguousError(f"wavelengths from {span} could be nm or Angstrom", "unit")
