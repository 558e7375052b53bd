"""How much the air dims each wavelength, in magnitudes per airmass."""

from dataclasses import dataclass

import numpy as np

from asterview.spectra.spectrum import Floats

USUAL_ALTITUDE = 2000.0
_AEROSOLS = 0.1  # At sea level and 1 micron.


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
        x, measured = self.curve
        return np.asarray(model + np.interp(wavelength, x, measured - modelled(x, self.altitude)))


def modelled(wavelength: Floats, metres: float) -> Floats:
    """The three terms of Hayes & Latham 1975. Ozone's visible band is taken as a Gaussian."""
    micron, km = np.maximum(wavelength, 0.3), metres / 1000
    refraction = 0.23465 + 107.6 / (146 - micron**-2) + 0.93161 / (41 - micron**-2)
    rayleigh = 9.4977e-3 * micron**-4 * refraction**2 * np.exp(-km / 7.996)
    ozone = 0.038 * np.exp(-188 * (micron - 0.59) ** 2) + 840 * np.exp(-131 * (micron - 0.26))
    return np.asarray(rayleigh + ozone + _AEROSOLS * micron**-0.8 * np.exp(-km / 1.5))
