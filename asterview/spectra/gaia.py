"""The Gaia release that AsterView knows."""

import numpy as np

from asterview.spectra.spectrum import Floats

RELEASE = "Gaia DR3"
BANDS = np.arange(374, 1035, 44) / 1000


def on_gaia_bands(wavelength: Floats) -> bool:
    """Whether every wavelength, in micron, is one of the release's bands."""
    return bool(np.isin(wavelength.round(4), BANDS.round(4)).all())
