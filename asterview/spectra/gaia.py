"""The Gaia release that AsterView knows, as `resources/gaia_release.json` describes it."""

import json
import re
from pathlib import PurePosixPath

import numpy as np

from asterview.folders import RESOURCES
from asterview.spectra.spectrum import Floats, Spectrum

_DESCRIPTION = json.loads((RESOURCES / "gaia_release.json").read_bytes())

RELEASE: str = _DESCRIPTION["name"]
BANDS: Floats = np.array(_DESCRIPTION["bands_nm"]) / 1000
_ROUNDED_BANDS = BANDS.round(4)
_SET_OF_BANDS = frozenset(_ROUNDED_BANDS.tolist())
TABLE: str = _DESCRIPTION["table"]
SOLUTION_ID: int = _DESCRIPTION["solution_id"]
UNKNOWN_RELEASE = f"Gaia (not {RELEASE.split()[-1]})"
"""What a release is called that is not this one and does not give its name."""

_COUNTS: list[int] = _DESCRIPTION["bulk_asteroids"]
ASTEROIDS = sum(_COUNTS)
BULK_PATHS = tuple(map(_DESCRIPTION["bulk_path"].format, range(len(_COUNTS))))
BULK_ASTEROIDS = {
    PurePosixPath(path).name.partition(".")[0].lower(): count
    for path, count in zip(BULK_PATHS, _COUNTS, strict=True)
}
"""How many each bulk file holds, by its name in lower case and without suffixes."""

_RELEASE_NAME = re.compile(r"gaia[ _]?(?:DR|data release) ?(\d+)", re.I)


def release_named_in(text: str) -> str:
    """Return the first release that a text names, as `Gaia DR4`, or an empty string."""
    named = _RELEASE_NAME.search(text)
    return f"Gaia DR{named[1]}" if named else ""


def release_of(spectrum: Spectrum) -> str:
    """Return the Gaia release that a spectrum is of, or an empty string if it is not Gaia's."""
    if is_of_known_release(spectrum):
        return RELEASE
    return spectrum.other_release


def is_of_known_release(spectrum: Spectrum) -> bool:
    """Return whether a spectrum is Gaia's, and of the release that is described here."""
    return spectrum.instrument == "gaia" and not spectrum.other_release


def on_gaia_bands(wavelength: Floats) -> bool:
    """Whether every wavelength, in micron, is one of the release's bands."""
    if len(wavelength) and round(wavelength.item(0), 4) not in _SET_OF_BANDS:
        return False  # The first alone settles it for nearly every other spectrum, and is quicker.
    rounded = wavelength.round(4)
    return bool((_ROUNDED_BANDS[np.searchsorted(_ROUNDED_BANDS[:-1], rounded)] == rounded).all())


def near_uv_factors(wavelength: Floats) -> Floats:
    """What brings Gaia's bluest bands to the level of ground spectra (Tinaut-Ruano 2023)."""
    factors = _DESCRIPTION["near_uv_factors"]
    return np.asarray(np.interp(1000 * wavelength, list(map(int, factors)), list(factors.values())))
