"""Where an orbit puts an asteroid, if only the Sun pulls on it."""

from dataclasses import dataclass
from math import acos, cos, degrees, pi, radians, sin, sqrt

import numpy as np

from asterview.spectra.spectrum import Floats

NEAR_EARTH_PERIHELION = 1.3
"""In au, as JPL defines the Amor class."""
_DEGREES_A_DAY_AT_1_AU = 0.9856077
_NEWTON_STEPS = 20


@dataclass(frozen=True)
class Orbit:
    """Elements on the ecliptic of J2000, in au and degrees, at the Julian date `epoch`."""

    epoch: float
    a: float
    e: float
    i: float
    node: float
    perihelion_argument: float
    anomaly: float

    def position(self, julian_date: float) -> Floats:
        """Return the place relative to the Sun, in au."""
        motion = _DEGREES_A_DAY_AT_1_AU * self.a**-1.5
        mean = radians((self.anomaly + motion * (julian_date - self.epoch)) % 360)
        eccentric = pi  # From here Newton's method solves Kepler's equation for any ellipse.
        for _ in range(_NEWTON_STEPS):
            excess = eccentric - self.e * sin(eccentric) - mean
            eccentric -= excess / (1 - self.e * cos(eccentric))
        in_plane = self.a * complex(cos(eccentric) - self.e, sqrt(1 - self.e**2) * sin(eccentric))
        from_node = in_plane * _turn(self.perihelion_argument)
        tilt = radians(self.i)
        on_ecliptic = complex(from_node.real, from_node.imag * cos(tilt)) * _turn(self.node)
        return np.array([on_ecliptic.real, on_ecliptic.imag, from_node.imag * sin(tilt)])

    def distance_and_phase_angle(self, julian_date: float) -> tuple[float, float]:
        """Return the distance from the Sun in au, and the phase angle from the Earth in degrees."""
        from_sun = self.position(julian_date)
        from_earth = from_sun - _EARTH.position(julian_date)
        distance = float(np.linalg.norm(from_sun))
        cosine = float(from_sun @ from_earth / (distance * np.linalg.norm(from_earth)))
        return distance, degrees(acos(min(max(cosine, -1), 1)))


# The mean elements of the Earth and the Moon at J2000.
_EARTH = Orbit(2451545.0, 1.0000026, 0.0167112, 0, 0, 102.9377, 357.5269)


def _turn(angle: float) -> complex:
    return complex(cos(radians(angle)), sin(radians(angle)))
