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
"""The largest error, in turns, of a phase that is compared with others."""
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
        if self.period is not None and not 1e-4 <= self.period <= 1e5:
            raise AsterViewError("the period must be between 0.0001 and 100,000 hours")
        if self.epoch is not None and not 2.3e6 < self.epoch < 2.6e6:
            raise AsterViewError("the epoch must be a whole Julian date, such as 2453500.88")


@dataclass(frozen=True)
class Phases:
    """The rotational phases of a series of spectra.

    Attributes
    ----------
    values : ndarray
        In turns, or NaN for a spectrum that has no phase.
    errors : ndarray
        In turns, against the night that has the most spectra.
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
        """True for the spectra whose phase is sure enough to be compared."""
        return self.errors <= LINKED


def nights_of(times: Sequence[date | None]) -> NDArray[np.intp]:
    """Numbered from 0, in order. A spectrum with no time of day has a night of its own."""
    days = np.array([julian_date(time) for time in times])
    dates = [t if isinstance(t, datetime) or t is None else _noon(t) for t in times]
    order = np.argsort([julian_date(time) for time in dates], stable=True)
    same = np.diff(days[order], prepend=np.nan) < _HOURS_BETWEEN_NIGHTS / 24
    return np.asarray((np.cumsum(~same) - 1)[np.argsort(order)], np.intp)


def _noon(day: date) -> datetime:
    return datetime.fromisoformat(f"{day}T12:00Z")


def phases_of(days: Floats, nights: NDArray[np.intp], spin: Spin) -> Phases:
    """The period is taken to be good to half of its last digit."""
    timed = np.isfinite(days)
    if spin.period is None or not timed.any():
        return Phases(np.full(len(days), np.nan), np.full(len(days), np.nan), np.nan)
    start = float(days[timed & (nights == np.bincount(nights[timed]).argmax())].min())
    epoch = start if spin.epoch is None else spin.epoch
    last_digit = 10.0 ** min(0, int(Decimal(f"{spin.period:.10g}").as_tuple().exponent))
    drift = np.hypot(24 * 0.5 * last_digit / spin.period**2, _TURNS_OF_VIEW_PER_DAY)
    values = ((days - epoch) * 24 / spin.period).round(9) % 1
    return Phases(values, np.abs(days - start) * drift, epoch)
