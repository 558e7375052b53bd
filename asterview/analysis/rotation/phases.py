"""Rotational phases, and which of them one period can really link."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from asterview.errors import AsterViewError
from asterview.spectra.spectrum import Bools, Floats
from asterview.spectra.times import julian_date

LINKED = 0.1
"""The largest error, in turns, of a phase that is compared with others. It is our choice."""

# These figures are our choice too.
_SHORTEST_PERIOD = 1e-4  # Hours.
_LONGEST_PERIOD = 1e5
_EARLIEST_EPOCH = 2.3e6  # Julian dates, so that a modified one is refused.
_LATEST_EPOCH = 2.6e6
_PHASE_DECIMALS = 9  # So that a whole number of turns gives 0, and not 0.999...
_HOURS_BETWEEN_NIGHTS = 8
_TURNS_OF_VIEW_PER_DAY = 0.001  # The line of sight itself goes round a main-belt asteroid.


@dataclass(frozen=True)
class Spin:
    """A rotation period and the time of phase zero. None takes the default.

    Attributes
    ----------
    period : float or None
        In hours.
    epoch : float or None
        A Julian date.

    Examples
    --------
    >>> rotation = asterview.phase(asterview.example("rotation"), period=6)
    >>> rotation.spin.period, rotation.spin.epoch
    (6, None)
    """

    period: float | None = None
    epoch: float | None = None

    def __post_init__(self) -> None:
        if self.period is not None and not _SHORTEST_PERIOD <= self.period <= _LONGEST_PERIOD:
            raise AsterViewError("the period must be between 0.0001 and 100,000 hours")
        if self.epoch is not None and not _EARLIEST_EPOCH < self.epoch < _LATEST_EPOCH:
            raise AsterViewError("the epoch must be a whole Julian date, such as 2453500.88")


@dataclass(frozen=True)
class Phases:
    """The rotational phases of a series of spectra.

    Attributes
    ----------
    values : ndarray
        Each spectrum's phase as a fraction of a rotation, or NaN if it has none.
    errors : ndarray
        The error of each phase, relative to the night that has the most spectra.
    epoch : float
        The Julian date of phase zero.
    linked : ndarray
        Whether each phase is precise enough to be compared with the others.

    Examples
    --------
    >>> rotation = asterview.phase(asterview.example("rotation"), period=6)
    >>> phases = rotation.phases
    >>> phases.values[:2], phases.errors[:2].round(2), phases.linked[:2]
    (array([0.   , 0.125]), array([0.  , 0.01]), array([ True,  True]))
    >>> round(phases.epoch, 2)
    2460324.54
    """

    values: Floats
    errors: Floats
    epoch: float

    @property
    def linked(self) -> Bools:
        """Whether each spectrum's phase is sure enough to be compared."""
        return self.errors <= LINKED


def nights_of(times: Sequence[date | None]) -> NDArray[np.intp]:
    """Return the number of each spectrum's night, from 0 and in order of time.

    A spectrum with no time of day has a night of its own.
    """
    days = np.array([julian_date(time) for time in times])
    order = np.argsort([julian_date(_with_time_of_day(time)) for time in times], stable=True)
    days_since_last = np.diff(days[order], prepend=np.nan)
    continues_night = days_since_last < _HOURS_BETWEEN_NIGHTS / 24  # False for NaN.
    nights_in_order = np.cumsum(~continues_night) - 1
    return np.asarray(nights_in_order[np.argsort(order)], np.intp)


def _with_time_of_day(time: date | None) -> datetime | None:
    """Put a bare date at noon."""
    if time is None or isinstance(time, datetime):
        return time
    return datetime.fromisoformat(f"{time}T12:00Z")


def phases_of(days: Floats, nights: NDArray[np.intp], spin: Spin) -> Phases:
    """Return the phases of spectra that were taken on the Julian dates `days`.

    The period is taken to be good to half of its last digit.
    """
    timed = np.isfinite(days)
    if spin.period is None or not timed.any():
        return Phases(np.full(len(days), np.nan), np.full(len(days), np.nan), np.nan)
    fullest_night = np.bincount(nights[timed]).argmax()
    start = float(days[timed & (nights == fullest_night)].min())
    epoch = start if spin.epoch is None else spin.epoch
    turns = (days - epoch) * 24 / spin.period

    period_error = 0.5 * _last_digit(spin.period)
    drift_per_day = np.hypot(24 * period_error / spin.period**2, _TURNS_OF_VIEW_PER_DAY)
    errors = np.abs(days - start) * drift_per_day
    return Phases(turns.round(_PHASE_DECIMALS) % 1, errors, epoch)


def _last_digit(number: float) -> float:
    """Return what a number's last digit is worth: 0.01 for 5.34, and 1 for any whole number."""
    exponent = int(Decimal(f"{number:.10g}").as_tuple().exponent)
    return 10.0 ** min(0, exponent)
