"""The light of a black body, which stands in for the Sun and for a warm surface."""

import numpy as np

from asterview.spectra.spectrum import Floats

SUN_KELVIN = 5772.0
"""The Sun's effective temperature: the IAU's nominal value."""
_SECOND_RADIATION_CONSTANT = 14388.0  # Micron kelvin.


def planck(wavelength: Floats, kelvin: Floats | float) -> Floats:
    """Return Planck's function at wavelengths in micron, less its factor of 2hc² / λ⁵."""
    boltzmann_factor = np.exp(-_SECOND_RADIATION_CONSTANT / (wavelength * kelvin))
    return np.asarray(boltzmann_factor / (1 - boltzmann_factor))
