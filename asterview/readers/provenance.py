"""The conditions of an observation, from a header."""

import re
from collections.abc import Mapping
from math import hypot

_AIRMASS_KEYS = (
    "AVE_AM",
    "AIRMASS",
    "AIR MASS",
    "AIR_MASS",
    "TCS_AM",
    "SECZ",
    "ESO TEL AIRM START",
)
_PHASE_ANGLE_KEYS = ("PHASE_ANGLE", "PHASE ANGLE", "SOLAR PHASE ANGLE", "PHASEANG")
_ALTITUDE_KEYS = (
    "HEIGHT",
    "ALT-OBS",
    "OBSALT",
    "SITEELEV",
    "ESO TEL GEOELEV",
    "ELEVATIO",
    "ALTITUDE",
)
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_EQUATOR_METRES, _FLATTENING_METRES = 6378137, 21385  # Of the WGS 84 ellipsoid.
# What can be real. Outside these ranges, a value is a placeholder or something else.
_AIRMASSES = (0.99, 40)
_PHASE_ANGLES = (0, 180)
_SITE_METRES = (91, 6000)  # A number up to 90 may be the telescope's altitude, in degrees.
_EARTH_RADII_METRES = (6.35e6, 6.39e6)


def find_airmass(header: Mapping[str, str]) -> float:
    """Return the airmass, or NaN."""
    return _number(header, _AIRMASS_KEYS, *_AIRMASSES)


def find_phase_angle(header: Mapping[str, str]) -> float:
    """Return the solar phase angle in degrees, or NaN."""
    return _number(header, _PHASE_ANGLE_KEYS, *_PHASE_ANGLES)


def find_altitude(header: Mapping[str, str]) -> float:
    """Return the site's height in metres, or NaN."""
    smallest, largest = _EARTH_RADII_METRES
    x, y, z = (_number(header, (f"OBSGEO-{axis}",), -largest, largest) for axis in "XYZ")
    radius = hypot(x, y, z)
    if smallest < radius < largest:
        sea_level = _EQUATOR_METRES - _FLATTENING_METRES * (z / radius) ** 2
        return max(0, radius - sea_level)
    return _number(header, _ALTITUDE_KEYS, *_SITE_METRES)


def _number(header: Mapping[str, str], keys: tuple[str, ...], low: float, high: float) -> float:
    """The first number of the first of `keys` that has a possible one, or NaN."""
    for key in keys:
        if key in header and (found := _NUMBER.search(header[key])):
            number = float(found[0].replace(",", "."))
            if low <= number <= high:
                return number
    return float("nan")
