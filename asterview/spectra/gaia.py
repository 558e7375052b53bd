"""The Gaia release that AsterView knows, as `resources/gaia_release.json` describes it."""

import json

import numpy as np

from asterview.folders import RESOURCES
from asterview.spectra.spectrum import Floats

_DESCRIPTION = json.loads((RESOURCES / "gaia_release.json").read_bytes())

RELEASE: str = _DESCRIPTION["name"]
BANDS: Floats = np.array(_DESCRIPTION["bands_nm"]) / 1000
_ROUNDED_BANDS = BANDS.round(4)
TABLE: str = _DESCRIPTION["table"]
BULK_PATHS = tuple(map(_DESCRIPTION["bulk_path"].format, range(_DESCRIPTION["bulk_files"])))


def on_gaia_bands(wavelength: Floats) -> bool:
    """Whether every wavelength, in micron, is one of the release's bands."""
    if len(wavelength) > 1 and not on_gaia_bands(wavelength[:1]):
        return False  # The first alone settles it for nearly every other spectrum, and is quicker.
    rounded = wavelength.round(4)
    return bool((_ROUNDED_BANDS[np.searchsorted(_ROUNDED_BANDS[:-1], rounded)] == rounded).all())


def near_uv_factors(wavelength: Floats) -> Floats:
    """What brings Gaia's bluest bands to the level of ground spectra (Tinaut-Ruano 2023)."""
    factors = _DESCRIPTION["near_uv_factors"]
    return np.asarray(np.interp(1000 * wavelength, list(map(int, factors)), list(factors.values())))
