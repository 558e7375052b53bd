"""Arithmetic on arrays that hold the points of many spectra end to end.

A numpy call on one short spectrum spends its time on being called. On many at once it does not.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools, Floats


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
        """Return each point's median over an odd window, which stays whole at its run's ends.

        scipy has such a filter, but importing it takes longer than classifying a file does.
        """
        centred = np.arange(len(values)) - window // 2
        latest = self.spread(self.stops - window)
        firsts = np.maximum(np.minimum(centred, latest), self.spread(self.starts))
        medians = _medians_from_each_point(values, window).take(firsts)
        for _, own in self.chosen(self.lengths < window):
            medians[own] = np.sort(values[own])[(own.stop - own.start) // 2]
        return medians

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

    Two neighbouring windows differ in one point each, so one sort serves both.
    """
    count = len(values) + len(values) % 2
    longer = np.concatenate([values, np.zeros(window + 1)])
    shared = np.sort(sliding_window_view(longer, window - 1)[1 : count + 1 : 2])
    below, above = shared[:, window // 2 - 1], shared[:, window // 2]
    medians = np.empty(count)
    medians[0::2] = np.minimum(np.maximum(longer[0:count:2], below), above)
    medians[1::2] = np.minimum(np.maximum(longer[window : count + window : 2], below), above)
    return medians
