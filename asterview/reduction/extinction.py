"""Extinction: how much the air dims each wavelength, in magnitudes per airmass."""

from dataclasses import dataclass

import numpy as np

from asterview.spectra.spectrum import Floats

USUAL_ALTITUDE = 2000.0
"""The altitude, in metres, of a site that gives none (our choice)."""
_BLUEST = 0.3  # In micron. The model keeps this wavelength's value below it (our choice).
_AEROSOLS = 0.1  # In magnitudes per airmass, at sea level and 1 micron (our choice).
# The scale heights of the model of Hayes & Latham 1975, in km.
_AIR_HEIGHT = 7.996
_AEROSOL_HEIGHT = 1.5


@dataclass(frozen=True, eq=False)
class Extinction:
    """A measured curve, which the model continues past its ends. With no curve, just the model."""

    name: str
    altitude: float = USUAL_ALTITUDE
    curve: tuple[Floats, Floats] | None = None

    @classmethod
    def at_altitude(cls, metres: float) -> "Extinction":
        """Return the model alone, for a site's altitude."""
        return cls(f"the model for {metres:.0f} m", metres)

    def at(self, wavelength: Floats) -> Floats:
        """Return the magnitudes per airmass at wavelengths in micron."""
        model = modelled(wavelength, self.altitude)
        if self.curve is None:
            return model
        curve_wavelength, measured = self.curve
        excess = measured - modelled(curve_wavelength, self.altitude)
        return np.asarray(model + np.interp(wavelength, curve_wavelength, excess))


def modelled(wavelength: Floats, metres: float) -> Floats:
    """Return the model's magnitudes per airmass, at wavelengths in micron and a site's altitude.

    It has the three terms of Hayes & Latham 1975. Ozone's visible band is taken as a Gaussian.
    """
    micron = np.maximum(wavelength, _BLUEST)
    km = metres / 1000
    refraction = 0.23465 + 107.6 / (146 - micron**-2) + 0.93161 / (41 - micron**-2)
    rayleigh = 9.4977e-3 * micron**-4 * refraction**2 * np.exp(-km / _AIR_HEIGHT)
    visible_ozone = 0.038 * np.exp(-188 * (micron - 0.59) ** 2)
    ultraviolet_ozone = 840 * np.exp(-131 * (micron - 0.26))
    ozone = visible_ozone + ultraviolet_ozone
    aerosols = _AEROSOLS * micron**-0.8 * np.exp(-km / _AEROSOL_HEIGHT)
    return np.asarray(rayleigh + ozone + aerosols)
