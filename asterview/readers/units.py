"""Wavelength units, as stated or as the values betray them."""

import re

import numpy as np

from asterview.errors import AmbiguousError, NotASpectrumError, ReadError
from asterview.spectra.cleaning import median
from asterview.spectra.spectrum import Floats

PER_MICRON = {"micron": 1.0, "nm": 1e3, "Angstrom": 1e4, "m": 1e-6}
_SPELLINGS = {
    "micron": r"[uµμ]m|mum|microns?|micromet(er|re)s?",
    "nm": r"nm|nanomet(er|re)s?",
    "Angstrom": r"aa?|å|[aå]ng|[aå]ngstr(o|oe|ö)ms?|0\.1 ?nm",
    "m": r"met(er|re)s?",
}
# Where the middle of a reflectance spectrum can lie, in micron.
_LOWEST_MIDDLE, _HIGHEST_MIDDLE = 0.2, 5.5
_ATMOSPHERIC_CUTOFF = 0.3


def canonical_unit(text: str) -> str | None:
    text = text.strip().lower()
    return next((unit for unit, names in _SPELLINGS.items() if re.fullmatch(names, text)), None)


def plausible_units(wavelength: Floats) -> list[str]:
    positive = wavelength[wavelength > 0]
    if not len(positive):
        return []
    middle = median(positive)
    return [u for u, n in PER_MICRON.items() if _LOWEST_MIDDLE <= middle / n <= _HIGHEST_MIDDLE]


def settle_unit(wavelength: Floats, stated: str, chosen: str) -> tuple[str, bool]:
    """Return the unit, and whether it had to be inferred. `chosen` is the user's word."""
    if chosen:
        if unit := canonical_unit(chosen):
            return unit, False
        raise ReadError(f"{chosen!r} is not a wavelength unit: use micron, nm or Angstrom")
    plausible = plausible_units(wavelength)
    unit = canonical_unit(stated)
    if unit in plausible:
        return unit, False
    positive = wavelength[wavelength > 0]
    if not len(positive):
        raise NotASpectrumError("not a spectrum: it has no positive wavelengths")
    span = f"{positive.min():g} to {positive.max():g}"
    if not plausible:
        raise NotASpectrumError(
            f"not a spectrum: {span} is not a visible or infrared range in micron, nm or Angstrom"
        )
    if unit:
        raise AmbiguousError(f"the wavelengths are marked {unit} but run from {span}", "unit")
    if len(plausible) == 1:
        return plausible[0], True
    # A middle of 2000 to 5500 fits both; the two ends usually settle it.
    if np.min(positive) < 1500:
        return "nm", True
    if np.min(positive) >= _ATMOSPHERIC_CUTOFF * 1e4 and np.max(positive) > 5500:
        return "Angstrom", True
    raise AmbiguousError(f"wavelengths from {span} could be nm or Angstrom", "unit")
