"""Many asteroids at once, coloured by class."""

from collections.abc import Callable
from functools import partial

import numpy as np

from asterview.charts.chart import Chart, Column, Ids, Marks, Panel, span_of
from asterview.spectra.spectrum import Floats
from asterview.workspace.population import AXES, Population

_MOST_BINS = 200
_FEWEST_IN_A_BIN = 10


def scatter(across: str, up: str, population: Population, rows: Ids) -> Chart:
    """The ids of the dots are their rows in the population."""
    x, y = population.values[across], population.values[up]
    rows = rows[np.isfinite(x[rows] + y[rows])]
    size = 7 if len(rows) < 200 else 4 if len(rows) < 4000 else 2
    groups = population.by_class(rows)
    marks = [
        Marks("dots", x[own], y[own], population.colour_of(letter), size, ids=own)
        for letter, own in groups.items()
    ]
    key = {letter or "refused": population.colour_of(letter) for letter in sorted(groups)}
    panel = Panel(AXES[up].label, marks, span_of(y[rows], clip=0.2), key=key)
    x_range = span_of(x[rows], clip=1 if across == "a" else 0.2)
    return Chart(f"{len(rows):,} spectra", [Column(AXES[across].label, x_range, [panel])])


def shares(population: Population, rows: Ids) -> Chart:
    """In bins of a that hold enough asteroids, with binomial errors."""
    a = population.values["a"]
    rows = population.one_per_asteroid(
        rows[np.isfinite(a[rows]) & (population.classes[rows] != "")]
    )
    width = 0.05 if len(rows) > 3000 else 0.1 if len(rows) > 500 else 0.25
    bins = np.minimum(a[rows] // width, _MOST_BINS).astype(np.intp)
    centres = (np.arange(_MOST_BINS) + 0.5) * width

    def count(chosen: Ids) -> Floats:
        return np.bincount(chosen, minlength=_MOST_BINS)[:_MOST_BINS].astype(np.float64)

    sizes = np.where(count(bins) >= _FEWEST_IN_A_BIN, count(bins), np.nan)
    marks, key = [], {}
    for letter in sorted(population.by_class(rows)):
        share = 100 * count(bins[population.classes[rows] == letter]) / sizes
        error = np.sqrt(share * (100 - share) / sizes)
        key[letter] = colour = population.colour_of(letter)
        marks.append(Marks("errors", centres, share, colour, opacity=0.5, spread=error))
        marks.append(Marks("line", centres, share, colour, size=2))
        marks.append(Marks("dots", centres, share, colour, size=5))
    centres = centres[np.isfinite(sizes)]
    panel = Panel("Share of asteroids (%)", marks, (-3, 108), key=key)
    return Chart(f"{len(rows):,} asteroids", [Column(AXES["a"].label, span_of(centres), [panel])])


POPULATION_CHARTS: dict[str, tuple[str, Callable[[Population, Ids], Chart]]] = {
    "a-e": ("Eccentricity against a", partial(scatter, "a", "e")),
    "a-i": ("Inclination against a", partial(scatter, "a", "i")),
    "slope-depth": ("Band depth against visible slope", partial(scatter, "slope", "depth")),
    "shares": ("Class shares against a", shares),
}
