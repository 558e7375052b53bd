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
_EQUATOR_METRES, _FLATTENING_METRES = 6378137, 21385


def find_airmass(header: Mapping[str, str]) -> float:
    return _number(header, _AIRMASS_KEYS, 0.99, 40)


def find_phase_angle(header: Mapping[str, str]) -> float:
    return _number(header, _PHASE_ANGLE_KEYS, 0, 180)


def find_altitude(header: Mapping[str, str]) -> float:
    """In metres. A number under 90 may be the telescope's, in degrees."""
    x, y, z = (_number(header, (f"OBSGEO-{axis}",), -7e6, 7e6) for axis in "XYZ")
    radius = hypot(x, y, z)
    if 6.35e6 < radius < 6.39e6:
        return max(0, radius - (_EQUATOR_METRES - _FLATTENING_METRES * (z / radius) ** 2))
    return _number(header, _ALTITUDE_KEYS, 91, 6000)


def _number(header: Mapping[str, str], keys: tuple[str, ...], low: float, high: float) -> float:
    """The first number of the first of `keys` that has a possible one, or NaN."""
    for key in keys:
        if key in header and (found := _NUMBER.search(header[key])):
            number = float(found[0].replace(",", "."))
            if low <= number <= high:
                return number
    return float("nan")
