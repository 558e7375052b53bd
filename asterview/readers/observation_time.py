"""When a spectrum was taken, from a header or from a conventional file name."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from asterview.spectra.times import parse_time, time_of_julian_date, without_false_midnight


@dataclass(frozen=True)
class _Moment:
    """The keywords that can give one moment of an exposure, the most exact first."""

    dates: tuple[str, ...]
    clocks: tuple[str, ...]
    julian_dates: tuple[str, ...]


# Those with BEG, AVG and END are of the FITS standard, TMID is ESO's, and those with SRT, AVE
# and END_ are pySpextool's.
_START = _Moment(
    dates=(
        *("DATE-BEG", "SRT_DATE", "START_TIME", "DATE-OBS", "DATE_OBS", "DATEOBS", "OBS_DATE"),
        *("UT DATE", "UTC DATE", "OBSERVATION DATE", "DATE OF OBSERVATION", "OBSERVED", "DATE"),
    ),
    clocks=("SRT_TIME", "TIME_OBS", "TIME-OBS", "UTSTART", "UTSHUT", "UT", "UTC", "TIME"),
    julian_dates=("MJD-BEG", "SRT_MJD", "MJD-OBS", "MJD_OBS", "MJD", "JD"),
)
_MIDDLE = _Moment(
    dates=("DATE-AVG", "DATE-MID", "AVE_DATE"),
    clocks=("AVE_TIME",),
    julian_dates=("MJD-AVG", "MJD-MID", "TMID", "AVE_MJD"),
)
_END = _Moment(
    dates=("DATE-END", "END_DATE", "STOP_TIME"),
    clocks=("END_TIME", "TIME-END"),
    julian_dates=("MJD-END", "END_MJD"),
)
_DURATION_KEYS = ("TELAPSE", "EXPTIME", "XPOSURE", "EXPOSURE")
_LONGEST_EXPOSURE = 86400  # Seconds.
_M4AST_TIME = "OBSERVATION WAS DONE ON"
# TIMESYS as the FITS standard spells it, with astropy's scale and the seconds that it lags that.
_TIME_SCALES = {
    **dict.fromkeys(("TT", "TDT", "ET"), ("tt", 0)),
    **dict.fromkeys(("TAI", "IAT"), ("tai", 0)),
    "TDB": ("tdb", 0),
    "TCG": ("tcg", 0),
    "TCB": ("tcb", 0),
    "GPS": ("tai", 19),
}
_NAME_TIME = re.compile(
    r"(?<![\da-z])(?:(\d{6})t(\d{6})|((?:19|20)\d\d-?\d\d-?\d\d(?:t\d{6})?))(?!\d)", re.I
)


def find_time(header: Mapping[str, str], file_name: str) -> date | None:
    """Return the time of an observation in UTC.

    It is the middle of the exposure where the header gives enough to find that, and else the
    time as stated. It is a plain date where the time of day is unknown.
    """
    stated = _time_in_header(header) if header else None
    if isinstance(stated, datetime):
        return stated
    named = _time_in_name(file_name)
    adds_clock = isinstance(named, datetime) and named.date() == stated
    return named if stated is None or adds_clock else stated


def unread_date(header: Mapping[str, str]) -> str:
    """Return a stated date such as 01/02/2024, which names two days, or an empty string."""
    stated = _first_value(header, _START.dates)
    return stated if re.search(r"\d", stated) and parse_time(stated) is None else ""


def _time_in_header(header: Mapping[str, str]) -> date | None:
    for key, value in header.items():
        if key.startswith(_M4AST_TIME):
            return without_false_midnight(parse_time(re.sub(r"\s*-\s*(?=\d+:)", " ", value)))
    moment = _mid_exposure(header)
    if isinstance(moment, datetime):
        return _in_utc(moment, header.get("TIMESYS", ""))
    return moment


def _mid_exposure(header: Mapping[str, str]) -> date | None:
    start, middle, end = (_stated(header, moment) for moment in (_START, _MIDDLE, _END))
    if isinstance(middle, datetime):
        return middle
    if isinstance(start, datetime) and isinstance(end, datetime) and end >= start:
        return start + (end - start) / 2
    if isinstance(start, datetime):
        return start + _duration(header) / 2
    if isinstance(end, datetime):
        return end - _duration(header) / 2
    return start or middle or end


def _stated(header: Mapping[str, str], moment: _Moment) -> date | None:
    day = without_false_midnight(parse_time(_first_value(header, moment.dates)))
    if isinstance(day, datetime):
        return day
    for key in moment.clocks if day else ():
        if ":" in header.get(key, "") and (timed := parse_time(f"{day} {header[key]}")):
            return timed
    with suppress(ValueError):
        return time_of_julian_date(float(_first_value(header, moment.julian_dates))) or day
    return day


def _duration(header: Mapping[str, str]) -> timedelta:
    seconds = re.fullmatch(r"(\d+\.?\d*) ?(s|sec|seconds)?", _first_value(header, _DURATION_KEYS))
    is_known = seconds is not None and float(seconds[1]) < _LONGEST_EXPOSURE
    return timedelta(seconds=float(seconds[1]) if seconds and is_known else 0)


def _in_utc(moment: datetime, time_system: str) -> datetime:
    name = time_system.upper().partition("(")[0].strip()
    if name not in _TIME_SCALES:
        return moment
    from astropy.time import Time
    from astropy.utils import iers

    scale, lag = _TIME_SCALES[name]
    stated = moment.replace(tzinfo=None) + timedelta(seconds=lag)
    # astropy would otherwise fetch a newer list of leap seconds, and a file never goes online.
    with iers.conf.set_temp("auto_download", False), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return datetime.fromtimestamp(Time(stated, scale=scale).utc.unix, UTC)


def _first_value(header: Mapping[str, str], keys: tuple[str, ...]) -> str:
    return next(filter(None, map(header.get, keys)), "")


def _time_in_name(file_name: str) -> date | None:
    match = _NAME_TIME.search(file_name)
    if match and match[1]:
        with suppress(ValueError):
            return datetime.strptime(f"{match[1]}{match[2]}", "%y%m%d%H%M%S").replace(tzinfo=UTC)
    return parse_time(match[3].upper()) if match and match[3] else None
