"""Medians of short arrays, and the measure of noise that rests on them."""

import numpy as np

from asterview.spectra.runs import Runs
from asterview.spectra.spectrum import Floats

SIGMAS_PER_MEDIAN_DEVIATION = 1.48  # For Gaussian noise, rounded as the reduction uses it.
MEDIAN_DEVIATION = 0.6745
"""The median size of Gaussian noise, in standard deviations."""


def median(values: Floats) -> float:
    """Return the upper median, in a tenth of the time that `np.median` takes on a spectrum."""
    ordered = values.copy()
    ordered.sort()
    return middle_of(ordered)


def middle_of(ordered: Floats) -> float:
    """Return the upper median of values that are in rising order."""
    return float(ordered[len(ordered) // 2])


def true_median(values: Floats) -> float:
    """Return what `np.median` would, which is slow to call and takes 10 ms to load."""
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def off_line_noise(values: Floats) -> Floats:
    """Return how far each inner point lies off the line through its neighbours.

    It is scaled so that its median is the standard deviation of white noise.
    """
    second_differences = values[2:] - 2 * values[1:-1] + values[:-2]
    return np.asarray(np.abs(second_differences) / (MEDIAN_DEVIATION * 6**0.5))


def local_scatter(values: Floats, runs: Runs, window: int) -> Floats:
    """Return each point's noise: the median of `off_line_noise` over a window of points."""
    noise, inner = runs.within(off_line_noise(values), span=3)
    return inner.padded(inner.running_medians(noise, window), before=1, after=1)
