"""When and how an asteroid was observed, from a header or from a conventional file name."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from math import hypot

from asterview.spectra.times import parse_time

_DATE_KEYS = (
    "START_TIME",
    "DATE-OBS",
    "DATE_OBS",
    "DATEOBS",
    "OBS_DATE",
    "UT DATE",
    "UTC DATE",
    "OBSERVATION DATE",
    "DATE OF OBSERVATION",
    "OBSERVED",
    "DATE",
)
_CLOCK_KEYS = ("TIME_OBS", "TIME-OBS", "UTSTART", "UT", "UTC", "TIME")
_AIRMASS_KEYS = ("AIRMASS", "AIR MASS", "AIR_MASS", "TCS_AM", "SECZ", "ESO TEL AIRM START")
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
_EQUATOR_METRES, _FLATTENING_METRES = 6378137, 21385
_M4AST_TIME = "OBSERVATION WAS DONE ON"
_MJD_ZERO = datetime(1858, 11, 17, tzinfo=UTC)

_NAME_TIME = re.compile(
    r"(?<![\da-z])(?:(\d{6})t(\d{6})|((?:19|20)\d\d-?\d\d-?\d\d(?:t\d{6})?))(?!\d)", re.I
)


def find_time(header: Mapping[str, str], file_name: str) -> date | None:
    """The middle of the exposure where its length is known, else the time as stated."""
    stated = _time_in_header(header)
    if isinstance(stated, datetime):
        return stated
    named = _time_in_name(file_name)
    adds_clock = isinstance(named, datetime) and named.date() == stated
    return named if stated is None or adds_clock else stated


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
    found = (re.search(r"-?\d+(?:[.,]\d+)?", header.get(key, "")) for key in keys)
    numbers = (float(match[0].replace(",", ".")) for match in found if match)
    return next((number for number in numbers if low <= number <= high), float("nan"))


def unread_date(header: Mapping[str, str]) -> str:
    """A date such as 01/02/2024, which names two different days."""
    stated = next((header[key] for key in _DATE_KEYS if header.get(key)), "")
    return stated if re.search(r"\d", stated) and parse_time(stated) is None else ""


def _time_in_header(header: Mapping[str, str]) -> date | None:
    for key, value in header.items():
        if key.startswith(_M4AST_TIME):
            return _without_false_midnight(parse_time(re.sub(r"\s*-\s*(?=\d+:)", " ", value)))
    stated = next((header[key] for key in _DATE_KEYS if header.get(key)), "")
    start = _without_false_midnight(parse_time(stated))
    if start and not isinstance(start, datetime):
        clock = next((header[key] for key in _CLOCK_KEYS if ":" in header.get(key, "")), None)
        start = (clock and parse_time(f"{start} {clock}")) or start
    with suppress(ValueError, OverflowError):
        mjd = next((header[k] for k in ("MJD-OBS", "MJD_OBS", "MJD") if k in header), None)
        days = float(mjd) if mjd else float(header["JD"]) - 2400000.5 if "JD" in header else None
        if days and not isinstance(start, datetime):
            start = _without_false_midnight(_MJD_ZERO + timedelta(days=days))
        if isinstance(start, datetime):
            stop = parse_time(header.get("STOP_TIME", ""))
            if isinstance(stop, datetime):
                return start + (stop - start) / 2
            return start + timedelta(seconds=float(header.get("EXPTIME", 0)) / 2)
    return start


def _without_false_midnight(time: date | None) -> date | None:
    """Archives write 00:00 where they know only the date."""
    if isinstance(time, datetime) and time.time() == datetime.min.time():
        return time.date()
    return time


def _time_in_name(file_name: str) -> date | None:
    match = _NAME_TIME.search(file_name)
    if match and match[1]:
        with suppress(ValueError):
            return datetime.strptime(f"{match[1]}{match[2]}", "%y%m%d%H%M%S").replace(tzinfo=UTC)
    return parse_time(match[3].upper()) if match and match[3] else None
