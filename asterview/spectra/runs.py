"""Arithmetic on arrays that hold the points of many spectra end to end.

A numpy call on one short spectrum spends its time on being called. On many at once it does not.
"""

from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools, Floats

_WINDOWS_PER_SORT = 4  # The quickest, for windows of 11 to 41 points.


class Runs:
    """Where each spectrum's run of points lies in such an array.

    What a method gives for one run never depends on the other runs. Except for `count`, they need
    every run to have a point.

    Attributes
    ----------
    lengths, starts, stops
        One for each run. A run ends just before its stop.
    """

    def __init__(self, lengths: ArrayLike) -> None:
        self.lengths: Positions = np.asarray(lengths, np.intp)
        self.stops: Positions = self.lengths.cumsum()
        self.starts: Positions = self.stops - self.lengths

    @cached_property
    def slices(self) -> list[slice]:
        """Each run's slice."""
        return list(map(slice, self.starts.tolist(), self.stops.tolist()))

    def chosen(self, is_chosen: Bools) -> list[tuple[int, slice]]:
        """Return the number and the slice of some runs, for work that few spectra need."""
        return [(run, self.slices[run]) for run in is_chosen.nonzero()[0].tolist()]

    def spread(self, per_run: NDArray[Any]) -> NDArray[Any]:
        """Return each run's value once for each of its points."""
        return per_run.repeat(self.lengths)

    def count(self, is_counted: Bools) -> Positions:
        """Return how many points of each run are true."""
        (counted,) = is_counted.nonzero()
        return counted.searchsorted(self.stops) - counted.searchsorted(self.starts)

    def means(self, values: Floats) -> Floats:
        """Return each run's mean."""
        return np.add.reduceat(values, self.starts) / self.lengths

    def maxima(self, values: Floats) -> Floats:
        """Return each run's largest value."""
        return np.maximum.reduceat(values, self.starts)

    def medians(self, values: Floats) -> Floats:
        """Return each run's upper median."""
        ordered = values.copy()
        for own in self.slices:
            ordered[own].sort()
        return ordered.take(self.starts + self.lengths // 2)

    def running_medians(self, values: Floats, window: int) -> Floats:
        """Return each point's median over a window, which stays whole at its run's ends.

        The window is odd, and at least 7 points wide. scipy has such a filter, but importing it
        takes longer than classifying a file does.
        """
        centred = np.arange(len(values)) - window // 2
        latest = self.spread(self.stops - window)
        firsts = np.maximum(np.minimum(centred, latest), self.spread(self.starts))
        medians = _medians_from_each_point(values, window).take(firsts)
        for _, own in self.chosen(self.lengths < window):
            medians[own] = np.sort(values[own])[(own.stop - own.start) // 2]
        return np.asarray(medians)

    def within(self, of_neighbours: NDArray[Any], span: int) -> tuple[NDArray[Any], "Runs"]:
        """Drop what mixes two runs from values that each come from `span` neighbouring points.

        A difference has a span of 2, for example. The runs of what is left come with it.
        """
        mixed = self.stops[:-1, None] - np.arange(1, span)
        return np.delete(of_neighbours, mixed.ravel()), Runs(self.lengths - (span - 1))

    def padded(self, values: Floats, before: int, after: int) -> Floats:
        """Return the values with more copies of each run's first and last."""
        copies = np.ones(len(values), np.intp)
        copies[self.starts] += before
        copies[self.stops - 1] += after
        return values.repeat(copies)


def _medians_from_each_point(values: Floats, window: int) -> Floats:
    """Return the median of the window that starts at each point. Zeros follow the last point.

    Neighbouring windows share most of their points, which are sorted once. Only the middle few of
    those can be a median, and each further point of a window rules out one of them.
    """
    group = _WINDOWS_PER_SORT
    count = ceil(len(values) / group) * group
    longer = np.concatenate([values, np.zeros(window + group)])
    shared = np.sort(sliding_window_view(longer, window)[:count:group, group - 1 :])
    middle = shared[:, window // 2 - group + 1 : window // 2 + 1].T.copy()
    medians = np.empty(count)
    for first in range(group):
        candidates = middle
        for place in (*range(first, group - 1), *range(window, window + first)):
            points = longer[place : place + count : group].copy()
            candidates = np.minimum(np.maximum(points, candidates[:-1]), candidates[1:])
        medians[first::group] = candidates[0]
    return medians
