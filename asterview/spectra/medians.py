"""Medians of short arrays, and the measure of noise that rests on them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.spectrum import Floats

SIGMAS_PER_MEDIAN_DEVIATION = 1.48  # For Gaussian noise, rounded as the reduction uses it.
MEDIAN_DEVIATION = 0.6745
"""The median size of Gaussian noise, in standard deviations."""
_LONGEST_CACHED = 2000  # Points. The windows of a longer spectrum would hold too much memory.


def median(values: Floats) -> float:
    """Return the upper median, in a tenth of the time that `np.median` takes on a spectrum."""
    ordered = values.copy()
    ordered.sort()
    return float(ordered[len(values) // 2])


def running_median(values: Floats, window: int) -> Floats:
    """Return each point's median over a window of points, which stays whole at the ends.

    scipy has such a filter, but importing it takes longer than classifying a file does.
    """
    count = len(values)
    window = min(window, count)
    rows = _cached_windows(count, window) if count < _LONGEST_CACHED else _windows(count, window)
    windows = values.take(rows)
    windows.sort(axis=1)
    return windows[:, window // 2]


def _windows(count: int, window: int) -> NDArray[np.intp]:
    """Return a row for each point, with the positions of the points in its window."""
    centred = np.arange(count) - window // 2
    starts = np.minimum(np.maximum(centred, 0), count - window)
    return starts[:, None] + np.arange(window)


_cached_windows = lru_cache(maxsize=128)(_windows)


def off_line_noise(values: Floats) -> Floats:
    """Return how far each inner point lies off the line through its neighbours.

    It is scaled so that its median is the standard deviation of white noise.
    """
    second_differences = values[2:] - 2 * values[1:-1] + values[:-2]
    return np.asarray(np.abs(second_differences) / (MEDIAN_DEVIATION * 6**0.5))
