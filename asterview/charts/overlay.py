"""Several spectra in one plot: over each other, offset, or as ratios to one of them."""

from collections.abc import Iterator, Sequence
from colorsys import hls_to_rgb
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from asterview.analysis.overlay import Curve, Overlay
from asterview.charts.chart import (
    GREY,
    LARGEST_ERROR_DRAWN,
    SERIES_COLOURS,
    Chart,
    Column,
    Marks,
    Panel,
    Range,
    level_line,
    spaced,
    span_of,
)
from asterview.charts.spectrum import WAVELENGTH
from asterview.classification.model import Model
from asterview.spectra.spectrum import Floats
from asterview.wording import shortened

Arrangement = Literal["overlaid", "offset", "ratio"]

# These figures are our choice, and change only how the chart looks.
_LONGEST_KEY = 80  # Characters. More names would cover the curves, so they stand beside them.
_LONGEST_NAME = 30
_MARGIN_FOR_A_CHARACTER = 0.0105  # As a share of the plot's width.
_LINES_OF_NAMES = 33
_HUE_OF_BLUE = 0.67
_WIDEST_GAP_DRAWN = 0.06  # Micron.
_OFFSET_SHARE = 0.4  # Of the typical height of a curve.
_LEAST_OFFSET = 0.05


@dataclass(frozen=True)
class ClassMean:
    """A class, and the model that has its mean."""

    name: str
    model: Model


def overlay_chart(
    title: str,
    overlay: Overlay,
    names: Sequence[str],
    arrangement: Arrangement = "overlaid",
    reference: int = 0,
    mean: ClassMean | None = None,
) -> Chart:
    """Return the chart of some spectra on one scale.

    Parameters
    ----------
    names
        A distinct name for each of the overlay's curves.
    reference
        The position of the curve that ratios are to.
    mean
        What is drawn behind the curves when they are overlaid.
    """
    curves = overlay.curves
    y_label = f"Reflectance (1 at {overlay.anchor:g} µm)"
    marks: list[Marks] = []
    if arrangement == "ratio":
        divisor = curves[reference]
        curves = [curve.divided_by(divisor.level_at(curve.wavelength)) for curve in curves]
        y_label = f"Ratio to {shortened(names[reference], _LONGEST_NAME)}"
        marks.append(level_line(1))
    elif arrangement == "offset":
        step = _offset_for(curves)
        lifts = step * np.arange(len(curves))[::-1]
        curves = [replace(c, values=c.values + up) for c, up in zip(curves, lifts, strict=True)]
        y_label += f", offset by {step:g}"

    measured = [curve.wavelength[np.isfinite(curve.values)] for curve in curves]
    low, high = span_of(*measured, margin=0.025)
    heights = [np.array(span_of(curve.values, margin=0, clip=1)) for curve in curves]
    mean_marks = []
    if mean and arrangement == "overlaid":
        mean_marks = _mean_marks(mean, overlay.anchor, (low, high))
    heights += [one.y for one in mean_marks]
    y_range = span_of(np.array([0.9, 1.1]), *heights, margin=0.1)
    if mean and mean_marks:
        marks += [*mean_marks, _foot_note(mean, low, y_range)]
        high += 0.03 * (high - low)  # For the class's letter.

    colours = _colours(len(curves), last=mean_marks[0].colour if mean_marks else "")
    for curve, colour in zip(curves, colours, strict=True):
        marks += _curve_marks(curve, colour)
    key = dict(zip(names, colours, strict=True))
    if arrangement == "offset" or sum(map(len, names)) > _LONGEST_KEY:
        if arrangement == "offset":
            ends = [curve.values[-1] for curve in curves]
            levels = spaced(ends, y_range, _LINES_OF_NAMES)
        else:
            levels = np.linspace(y_range[1], y_range[0], _LINES_OF_NAMES + 1)[1 : len(names) + 1]
        marks += _names_beside(key, high, levels)
        longest = min(max(map(len, names)), _LONGEST_NAME)
        high = low + (high - low) / (1 - _MARGIN_FOR_A_CHARACTER * (longest + 2))
        key = {}
    panel = Panel(y_label, marks, y_range, key=key)
    return Chart(title, [Column(WAVELENGTH, (low, high), [panel])])


def _offset_for(curves: Sequence[Curve]) -> float:
    height = float(np.median([np.ptp(curve.values) for curve in curves]))
    return round(_LEAST_OFFSET * max(1, round(_OFFSET_SHARE * height / _LEAST_OFFSET)), 2)


def _colours(count: int, last: str) -> list[str]:
    """Return distinct colours or, for many curves, a run of hues that shows their order."""
    if count <= len(SERIES_COLOURS):
        return sorted(SERIES_COLOURS, key=lambda colour: colour == last)[:count]
    hues = np.linspace(0.8, 0, count)
    # Blue is lightened and yellow darkened, so that all can be read in both themes.
    lightness = 0.5 + 0.13 * np.cos(2 * np.pi * (hues - _HUE_OF_BLUE))
    shades = [hls_to_rgb(hue, light, 0.7) for hue, light in zip(hues, lightness, strict=True)]
    return [f"#{bytes(round(255 * part) for part in shade).hex()}" for shade in shades]


def _mean_marks(mean: ClassMean, anchor: float, x_range: Range) -> list[Marks]:
    template = mean.model.card.templates.get(mean.name)
    grid = mean.model.wavelengths
    if template is None or not grid[0] <= anchor <= grid[-1]:
        return []
    level = np.interp(anchor, grid, template.mean)
    inside = (grid >= x_range[0]) & (grid <= x_range[1])
    x = grid[inside]
    y = np.array(template.mean)[inside] / level
    spread = np.array(template.spread)[inside] / level
    colour = mean.model.taxonomy.colour_of(mean.name)
    return [
        Marks("band", x, y, colour, opacity=0.2, spread=spread),
        Marks("line", x, y, colour, size=2, opacity=0.55),
        Marks("text", x[-1:], y[-1:], colour, size=1.15, texts=[mean.name]),
    ]


def _curve_marks(curve: Curve, colour: str) -> Iterator[Marks]:
    x, y = curve.wavelength, curve.values
    if curve.errors is None:
        gaps = np.flatnonzero(np.diff(x) > _WIDEST_GAP_DRAWN) + 1
        yield Marks("line", np.insert(x, gaps, np.nan), np.insert(y, gaps, np.nan), colour, 1.5)
        return
    drawn = curve.errors < LARGEST_ERROR_DRAWN
    yield Marks("line", x, y, colour, opacity=0.4)
    yield Marks("errors", x[drawn], y[drawn], colour, spread=curve.errors[drawn])
    yield Marks("dots", x, y, colour, size=6)


def _names_beside(colours: dict[str, str], left: float, levels: Floats) -> Iterator[Marks]:
    for (name, colour), level in zip(colours.items(), levels, strict=True):
        at = np.array([left]), np.array([level])
        yield Marks("text", *at, colour, size=0.88, texts=[shortened(name, _LONGEST_NAME)])


def _foot_note(mean: ClassMean, left: float, y_range: Range) -> Marks:
    text = f"shaded: {mean.model.taxonomy.name} {mean.name}, mean ± 1σ"
    bottom, top = y_range
    foot = np.array([bottom + 0.03 * (top - bottom)])
    return Marks("text", np.array([left]), foot, GREY, size=0.88, texts=[text])
