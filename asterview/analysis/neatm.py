"""The Near-Earth Asteroid Thermal Model (NEATM, Harris 1998), as a share of the reflected light.

Both the heat and the reflected light grow as the asteroid's area, so its size drops out.
"""

from dataclasses import dataclass
from math import exp, pi, radians, tan

import numpy as np

from asterview.analysis.black_body import planck
from asterview.spectra.spectrum import Floats

EMISSIVITY = 0.9
PHASE_SLOPE = 0.15
"""G of the H, G system: the value that is assumed for an asteroid whose own is not known."""

_SOLAR_CONSTANT = 1367.6  # Watts per square metre.
_STEFAN_BOLTZMANN = 5.670374e-8
_SUN_RADIUS = 0.00465047  # In au.
_SUN_KELVIN = 6000.0  # The black body that is as bright as the E490 solar spectrum at 2.4 micron.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)  # For both latitude and longitude.
_COLDEST = 50.0  # Kelvin. Nothing colder glows here, and it keeps the exponent finite.


@dataclass(frozen=True)
class Setting:
    """The distance from the Sun in au, the phase angle in degrees, and the beaming parameter."""

    distance: float
    phase_angle: float
    beaming: float


def equilibrium_temperature(albedo: float, distance: float, beaming: float) -> float:
    """Return the temperature in kelvin under the Sun, for a geometric albedo and a distance in au.

    With a beaming parameter of 4 it is that of a sphere which is equally warm all over.
    """
    bond_albedo = albedo * (0.29 + 0.684 * PHASE_SLOPE)
    absorbed = _SOLAR_CONSTANT * (1 - bond_albedo) / distance**2
    return float((absorbed / (EMISSIVITY * _STEFAN_BOLTZMANN * beaming)) ** 0.25)


def thermal_excess(wavelength: Floats, albedo: float, setting: Setting) -> Floats:
    """Return the heat over the sunlight that the asteroid reflects at its geometric albedo.

    That is what the heat adds to a reflectance which is 1 at 0.55 micron.
    """
    hottest = equilibrium_temperature(albedo, setting.distance, setting.beaming)

    # The part of the day side that can be seen, with longitudes counted from under the Sun.
    angle = radians(setting.phase_angle)
    latitudes = pi / 2 * _NODES
    longitudes = (angle + (pi - angle) * _NODES) / 2
    kelvin = hottest * np.outer(np.cos(latitudes), np.cos(longitudes)).ravel() ** 0.25
    areas = np.outer(
        pi / 2 * _WEIGHTS * np.cos(latitudes) ** 2,
        (pi - angle) / 2 * _WEIGHTS * np.cos(longitudes - angle),
    ).ravel()

    heat = EMISSIVITY * planck(wavelength[:, None], np.maximum(kelvin, _COLDEST)) @ areas
    sunlight = pi * planck(wavelength, _SUN_KELVIN) * (_SUN_RADIUS / setting.distance) ** 2
    return np.asarray(heat / (sunlight * albedo * _phase_function(angle)))


def _phase_function(angle: float) -> float:
    """Return the brightness in the H, G system at a phase angle in radians, over that at zero."""
    half = tan(angle / 2)
    return (1 - PHASE_SLOPE) * exp(-3.33 * half**0.63) + PHASE_SLOPE * exp(-1.87 * half**1.22)
