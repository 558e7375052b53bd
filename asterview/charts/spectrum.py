"""A spectrum over the class means, its residuals, and the wavelengths that drove the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from asterview.charts.chart import (
    GREY,
    SERIES_COLOURS,
    Chart,
    Column,
    Marks,
    Panel,
    Range,
    level_line,
    span_of,
)
from asterview.charts.class_means import Comparison, compare
from asterview.classification.explanation import Explanation
from asterview.classification.model import Model
from asterview.classification.result import Result
from asterview.spectra.spectrum import Bools, Floats
from asterview.spectra.steps import Step

WAVELENGTH = "Wavelength (µm)"
_MOST_POINTS_DRAWN = 1500
_STEP_COLOUR = "#d55e00"


def likeliest(result: Result) -> list[str]:
    """Return the classes whose means are shown at first."""
    chances = result.probabilities
    ranked = sorted(chances, key=lambda name: chances[name], reverse=True)
    return sorted({*ranked[:2], *result.plausible})


def spectrum_chart(
    result: Result,
    letters: Sequence[str],
    explanation: Explanation | None = None,
    without_continuum: bool = False,
    marked: Range = (0, 0),
) -> Chart:
    """`letters` are the classes whose means are drawn, and `marked` is a range to shade."""
    spectrum, shown = result.spectrum, compare(result, without_continuum)
    ranges = [spectrum.wavelength[~spectrum.mask]]
    if letters:
        ranges.append(result.model.wavelengths)
    low, high = span_of(*ranges, margin=0)
    panels = [_reflectance(result, shown, letters), _residuals(result, shown)]
    span = Marks(
        "shade", np.array(marked[:1]), np.array(marked[1:]), SERIES_COLOURS[0], opacity=0.2
    )
    if 0 < marked[0] < marked[1]:
        panels[0] = replace(panels[0], marks=[span, *panels[0].marks])
    if without_continuum:
        panels[0] = replace(panels[0], y_label="Reflectance over its continuum")
    panels.append(_evidence(result, explanation))
    x_range = low - 0.02 * (high - low), high + 0.06 * (high - low)
    verdict = "refused"
    if result.probability:
        verdict = f"{result.class_}, p = {min(result.probability, 0.99):.2f}"
    if result.status == "forced":
        verdict += " (classified anyway)"
    title = f"{str(spectrum.asteroid) or spectrum.short_source}: {verdict}"
    return Chart(title, [Column(WAVELENGTH, x_range, panels if result.class_ else panels[:1])])


def points(x: Floats, y: Floats, errors: Floats) -> list[Marks]:
    """Return the marks for a spectrum's points and their errors."""
    few = len(x) < 60
    drawn = errors < 0.5  # Some surveys put a dummy error of 1 on spliced points.
    return [
        Marks("errors", x[drawn], y[drawn], opacity=0.8 if few else 0.22, spread=errors[drawn]),
        Marks("dots", x, y, size=7 if few else 3.5, opacity=1 if few else 0.8),
    ]


def thinned(wanted: Bools, most: int = _MOST_POINTS_DRAWN) -> Bools:
    """A screen has room for only so many points."""
    step = 1 + wanted.sum() // most
    return np.asarray(wanted & (np.cumsum(wanted) % step == 0))


def _reflectance(result: Result, shown: Comparison, letters: Sequence[str]) -> Panel:
    x, mask = result.spectrum.wavelength, result.seen.mask
    used, masked = thinned(~mask), thinned(mask & (shown.values > 0) & (shown.values < 100))
    gaps = np.array(shown.unmeasured if result.class_ else []).reshape(-1, 2)
    marks = [
        Marks("shade", gaps[:, 0], gaps[:, 1], opacity=0.06),
        *_class_means(result.model, shown, letters),
        Marks("rings", x[masked], shown.values[masked], size=6, opacity=0.7),
        *points(x[used], shown.values[used], shown.errors[used]),
    ]
    means = [shown.means[letter][0] for letter in letters]
    own = np.array(span_of(shown.values[~mask], margin=0, clip=0.5))
    scale = f"1 at {shown.anchor:g} µm" if shown.anchor else "scaled"
    y_range = span_of(np.array([0.9, 1.1]), own, *means, margin=0.1)
    key = []
    if masked.any():
        key.append("hollow: masked")
    if len(gaps):
        key.append("grey: not measured")
    return Panel(
        f"Reflectance ({scale})" if result.class_ else "Value (scaled)",
        [*marks, *_step_marks(result.steps, y_range)],
        y_range,
        "   ".join(key),
        height=7,
    )


def _step_marks(steps: Sequence[Step], y_range: Range) -> Iterator[Marks]:
    """An upright line at each step, with its size at the foot."""
    bottom, top = y_range
    for step in steps:
        at = (step.low + step.high) / 2
        yield Marks("line", np.array([at, at]), np.array(y_range), _STEP_COLOUR, size=1.5)
        foot = np.array([bottom + 0.05 * (top - bottom)])
        label = f" step {step.factor - 1:+.0%}"
        yield Marks("text", np.array([at]), foot, _STEP_COLOUR, texts=[label])


def _class_means(model: Model, shown: Comparison, letters: Sequence[str]) -> Iterator[Marks]:
    for position, letter in enumerate(letters):
        known, colour = np.isfinite(shown.means[letter][0]), model.taxonomy.colour_of(letter)
        at, mean, spread = (array[known] for array in (model.wavelengths, *shown.means[letter]))
        yield Marks("band", at, mean, colour, opacity=0.2, spread=spread)
        yield Marks("line", at, mean, colour, size=2)
        beside = at[-1:] + 0.018 * np.ptp(at) * (position % 3)
        yield Marks("text", beside, mean[-1:], colour, size=1.15, texts=[letter])


def _residuals(result: Result, shown: Comparison) -> Panel:
    name, used = result.class_, ~result.seen.mask & np.isfinite(shown.residuals)
    reach = max(0.03, np.percentile(np.abs(shown.residuals[used]), 98)) if used.any() else 0.1
    used = thinned(used)
    dots = points(result.spectrum.wavelength[used], shown.residuals[used], shown.errors[used])
    return Panel(
        "Residual",
        [level_line(0, result.colour), *dots],
        (-1.35 * reach, 1.6 * reach),
        f"minus the {name} mean",
        height=2,
    )


def _evidence(result: Result, explanation: Explanation | None) -> Panel:
    marks, heights = [level_line(0, result.colour)], np.empty(0)
    if explanation:
        edges, heights = explanation.range_edges, explanation.range_support
        centres, width = (edges[1:] + edges[:-1]) / 2, 0.88 * np.diff(edges).min()
        for chosen, colour in ((heights > 0, result.colour), (heights <= 0, GREY)):
            marks.append(Marks("bars", centres[chosen], heights[chosen], colour, size=width))
    return Panel(
        "Evidence",
        marks,
        span_of(np.array([-0.1, 0.5]), heights, 1.3 * heights.clip(0), margin=0.1),
        f"log-odds of {result.class_} lost by hiding each range",
        height=2,
    )
