"""Many asteroids at once, coloured by class."""

from typing import NamedTuple

import numpy as np

from asterview.charts.chart import Chart, Column, Marks, Panel, Range, span_of
from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Floats
from asterview.workspace.population.table import Population

# These are our choices.
_OUTLYING_PERCENT = 0.2  # At each end of an axis. Such dots lie outside the first view.
_OUTLYING_PERCENT_IN_A = 1  # A few far orbits would squeeze the main belt.
_MOST_DOTS_ALL_IN_VIEW = 200
_ENOUGH_FOR_A_RANGE = 20_000
_MOST_BINS = 200
_FEWEST_IN_A_BIN = 10
_RANGE_OF_SHARES = (-3, 108)  # Percent, with room for the key.


def scatter(across: str, up: str, population: Population, rows: Positions) -> Chart:
    """Plot two columns of numbers against each other, given their keys."""
    marks = class_dots(population, rows, across, up, "class", dot_size(len(rows)))
    key = dict(sorted((dots.texts[0] or "refused", dots.colour) for dots in marks))
    y_range = _first_view([dots.y for dots in marks], _OUTLYING_PERCENT)
    caption = "no row has both of these values" if len(rows) and not marks else ""
    panel = Panel(population.columns[up].label, marks, y_range, caption, key, blends_dots=True)
    outlying = _OUTLYING_PERCENT_IN_A if across in ("a", "proper_a") else _OUTLYING_PERCENT
    x_range = _first_view([dots.x for dots in marks], outlying)
    column = Column(population.columns[across].label, x_range, [panel])
    return Chart(f"{sum(len(dots.x) for dots in marks):,} spectra", [column])


def class_dots(
    population: Population, rows: Positions, across: str, up: str, by: str, size: int
) -> list[Marks]:
    """Return dots for each class in the column `by`, with its name as their one text.

    Their ids are their rows in the population.
    """
    x = population.values[across]
    y = population.values[up]
    rows = rows[(np.isfinite(x) & np.isfinite(y))[rows]]
    return [
        Marks("dots", x[own], y[own], population.colour_of(name), size, texts=[name], ids=own)
        for name, own in population.by_class(rows, by).items()
    ]


def _first_view(values: list[Floats], outlying: float) -> Range:
    """Return an axis's range. A few dots are all shown, since any of them may be a discovery."""
    count = sum(map(len, values))
    step = max(count // _ENOUGH_FOR_A_RANGE, 1)
    clip = outlying if count > _MOST_DOTS_ALL_IN_VIEW else 0
    return span_of(*(own[::step] for own in values), clip=clip)


def dot_size(count: int) -> int:
    """In pixels. The more dots there are, the smaller they get."""
    if count < 200:
        return 7
    if count < 600:
        return 4
    return 3


def shares(population: Population, rows: Positions) -> Chart:
    """Plot each class's share of the asteroids in bins of a, with binomial errors."""
    semi_major_axis = population.values["a"]
    rows = population.without_classes(rows[np.isfinite(semi_major_axis[rows])], {""})
    rows = population.one_per_asteroid(rows)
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
    column = Column(population.columns["a"].label, span_of(centres[np.isfinite(totals)]), [panel])
    return Chart(f"{len(rows):,} asteroids", [column])


def _bin_width(count: int) -> float:
    """In au. The more asteroids there are, the narrower the bins can be."""
    if count > 3000:
        return 0.05
    if count > 500:
        return 0.1
    return 0.25


class PopulationChart(NamedTuple):
    """A kind of chart: its title in a menu, and the keys of its axes if it is one of dots."""

    title: str
    axes: tuple[str, str] | None = None

    def draw(self, population: Population, rows: Positions) -> Chart:
        """Return the chart of some rows."""
        if self.axes is None:
            return shares(population, rows)
        return scatter(*self.axes, population, rows)


POPULATION_CHARTS = {
    "a-e": PopulationChart("Eccentricity against a", ("a", "e")),
    "a-i": PopulationChart("Inclination against a", ("a", "i")),
    "slope-depth": PopulationChart("Band depth against visible slope", ("slope", "depth")),
    "shares": PopulationChart("Class shares against a"),
}
"""By the name that the command line knows each by."""
