"""Observation times: a `datetime` in UTC, or a `date` where the time of day is unknown."""

import re
from datetime import UTC, date, datetime, time, timedelta

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MJD_ZERO = datetime(1858, 11, 17, tzinfo=UTC)
_JULIAN_DATE_OF_MJD_ZERO = 2400000.5
_EARLIEST_MJD, _LATEST_MJD = 15020, 124593  # The years 1900 and 2200.
_LONGEST_TEXT = 80
_GAP = r"[-/., ]*"
_YEAR, _DAY, _WORD = r"(?P<y>\d{4})", r"(?P<d>\d\d?)", r"(?P<m>[a-z]{3})[a-z]*"
# Forms such as 01/02/2024 are left unread, because they name two different days.
_DATES = [
    re.compile(rf"{form}(?:[T ,]+(?P<clock>\d[\d:.]+(?:[-+][\d:]+)?))? ?(?:Z|UTC?)?", re.I)
    for form in (
        rf"{_YEAR}{_GAP}(?P<m>\d\d?){_GAP}{_DAY}",
        rf"{_YEAR}{_GAP}{_WORD}{_GAP}{_DAY}",
        rf"{_DAY}{_GAP}{_WORD}{_GAP}{_YEAR}",
        rf"{_WORD}{_GAP}{_DAY}[-/., ]+{_YEAR}",
    )
]


def parse_time(text: str) -> date | None:
    """Return the date or time that a text gives, or None."""
    for form in _DATES:
        match = form.fullmatch(text.strip()[:_LONGEST_TEXT])
        if match:
            return _time_of(match)
    return None


def _time_of(match: re.Match[str]) -> date | None:
    try:
        month = int(match["m"]) if match["m"].isdigit() else _MONTHS.index(match["m"].lower()) + 1
        day = date(int(match["y"]), month, int(match["d"]))
        if not match["clock"]:
            return day
        clock = time.fromisoformat(re.sub(r"^(\d):", r"0\1:", match["clock"]))
        return datetime.combine(day, clock, clock.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def format_time(moment: date | None) -> str:
    """Return a date, or a time to the nearest second, or an empty string."""
    if isinstance(moment, datetime):
        return (moment + timedelta(seconds=0.5)).strftime("%Y-%m-%d %H:%M:%S")
    return moment.isoformat() if moment else ""


def time_of_julian_date(days: float) -> date | None:
    """Return the time of a Julian date or a modified one, or None if it can be neither."""
    if days > _JULIAN_DATE_OF_MJD_ZERO:
        days -= _JULIAN_DATE_OF_MJD_ZERO
    if not _EARLIEST_MJD < days < _LATEST_MJD:
        return None
    return without_false_midnight(_MJD_ZERO + timedelta(days=days))


def without_false_midnight(moment: date | None) -> date | None:
    """Return the date alone for a time of exactly 00:00, which archives write for `unknown`."""
    if isinstance(moment, datetime) and moment.time() == time.min:
        return moment.date()
    return moment


def julian_date(moment: date | None) -> float:
    """In UTC. NaN without a time of day."""
    return 2440587.5 + moment.timestamp() / 86400 if isinstance(moment, datetime) else float("nan")
