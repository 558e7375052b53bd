"""Many asteroids at once, coloured by class."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from asterview.charts.chart import Chart, Column, Marks, Panel, span_of
from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Floats
from asterview.workspace.population import AXES, Population

# These are our choices.
_OUTLYING_PERCENT = 0.2  # At each end of an axis. Such dots lie outside the first view.
_OUTLYING_PERCENT_IN_A = 1  # A few far orbits would squeeze the main belt.
_MOST_BINS = 200
_FEWEST_IN_A_BIN = 10
_RANGE_OF_SHARES = (-3, 108)  # Percent, with room for the key.


def scatter(across: str, up: str, population: Population, rows: Positions) -> Chart:
    """Plot two of `AXES` against each other. The dots' ids are their rows in the population."""
    x = population.values[across]
    y = population.values[up]
    rows = rows[np.isfinite(x[rows]) & np.isfinite(y[rows])]
    size = _dot_size(len(rows))
    by_class = population.by_class(rows)
    marks = [
        Marks("dots", x[own], y[own], population.colour_of(name), size, ids=own)
        for name, own in by_class.items()
    ]
    key = {name or "refused": population.colour_of(name) for name in sorted(by_class)}
    panel = Panel(AXES[up].label, marks, span_of(y[rows], clip=_OUTLYING_PERCENT), key=key)
    outlying = _OUTLYING_PERCENT_IN_A if across == "a" else _OUTLYING_PERCENT
    column = Column(AXES[across].label, span_of(x[rows], clip=outlying), [panel])
    return Chart(f"{len(rows):,} spectra", [column])


def _dot_size(count: int) -> int:
    """In pixels. The more dots there are, the smaller they get."""
    if count < 200:
        return 7
    if count < 4000:
        return 4
    return 2


def shares(population: Population, rows: Positions) -> Chart:
    """Plot each class's share of the asteroids in bins of a, with binomial errors."""
    semi_major_axis = population.values["a"]
    is_usable = np.isfinite(semi_major_axis[rows]) & (population.classes[rows] != "")
    rows = population.one_per_asteroid(rows[is_usable])
    width = _bin_width(len(rows))
    centres = (np.arange(_MOST_BINS) + 0.5) * width

    def count_in_bins(counted: Positions) -> Floats:
        bins = np.minimum(semi_major_axis[counted] // width, _MOST_BINS).astype(np.intp)
        return np.bincount(bins, minlength=_MOST_BINS)[:_MOST_BINS].astype(np.float64)

    totals = count_in_bins(rows)
    totals[totals < _FEWEST_IN_A_BIN] = np.nan
    marks = []
    key = {}
    for name, own in sorted(population.by_class(rows).items()):
        share = 100 * count_in_bins(own) / totals
        error = np.sqrt(share * (100 - share) / totals)
        colour = population.colour_of(name)
        key[name] = colour
        marks.append(Marks("errors", centres, share, colour, opacity=0.5, spread=error))
        marks.append(Marks("line", centres, share, colour, size=2))
        marks.append(Marks("dots", centres, share, colour, size=5))
    panel = Panel("Share of asteroids (%)", marks, _RANGE_OF_SHARES, key=key)
    column = Column(AXES["a"].label, span_of(centres[np.isfinite(totals)]), [panel])
    return Chart(f"{len(rows):,} asteroids", [column])


def _bin_width(count: int) -> float:
    """In au. The more asteroids there are, the narrower the bins can be."""
    if count > 3000:
        return 0.05
    if count > 500:
        return 0.1
    return 0.25


class PopulationChart(NamedTuple):
    """A kind of chart: its title in a menu, and the function that draws some rows."""

    title: str
    draw: Callable[[Population, Positions], Chart]


POPULATION_CHARTS = {
    "a-e": PopulationChart("Eccentricity against a", partial(scatter, "a", "e")),
    "a-i": PopulationChart("Inclination against a", partial(scatter, "a", "i")),
    "slope-depth": PopulationChart(
        "Band depth against visible slope", partial(scatter, "slope", "depth")
    ),
    "shares": PopulationChart("Class shares against a", shares),
}
"""By the name that the command line knows each by."""
