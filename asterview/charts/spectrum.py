"""A spectrum over the class means, its residuals, and the wavelengths that drove the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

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
from asterview.charts.class_means import Comparison, compare
from asterview.classification.explanation import Explanation
from asterview.classification.result import HIGHEST_PROBABILITY_SHOWN, Result
from asterview.spectra.filters import bands_at
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.spectra.steps import Step

WAVELENGTH = "Wavelength (µm)"

# These figures are our choice, and change only how the chart looks.
_LIKELIEST_SHOWN = 2
_MOST_POINTS_DRAWN = 1500
_MANY_POINTS = 60
_LINES_OF_LETTERS = 19
_MOST_WAY_MADE = 0.03  # Of the range of wavelength.
_HIGHEST_MASKED_VALUE = 100
_RESIDUAL_PERCENTILE = 98
_SMALLEST_RESIDUAL_REACH = 0.03
_REACH_WITHOUT_RESIDUALS = 0.1
_BAR_OF_A_BAND = 0.018  # Micron. ECAS's s and u are only a little further apart.
_STEP_COLOUR = "#d55e00"


def likeliest(result: Result) -> list[str]:
    """Return the classes whose means are shown at first."""
    chances = result.probabilities
    ranked = sorted(chances, key=lambda name: chances[name], reverse=True)
    return sorted({*ranked[:_LIKELIEST_SHOWN], *result.plausible})


def spectrum_chart(
    result: Result,
    letters: Sequence[str],
    explanation: Explanation | None = None,
    without_continuum: bool = False,
    marked: Range = (0, 0),
) -> Chart:
    """Return the chart of a classified spectrum.

    Parameters
    ----------
    result
        The spectrum and its class. Without a class, the chart has the spectrum's panel alone.
    letters
        The classes whose means are drawn.
    explanation
        The evidence for the class, if it has been worked out.
    without_continuum
        Whether each curve is divided by its continuum.
    marked
        A range of wavelength to shade.
    """
    spectrum = result.spectrum
    shown = compare(result, without_continuum)
    reflectance = _reflectance(result, shown, letters)
    start, stop = marked
    if 0 < start < stop:
        shade = Marks("shade", np.array([start]), np.array([stop]), SERIES_COLOURS[0], opacity=0.2)
        reflectance = replace(reflectance, marks=[shade, *reflectance.marks])
    if without_continuum and not spectrum.filters:
        reflectance = replace(reflectance, y_label="Reflectance over its continuum")
    panels = [reflectance]
    if result.class_:
        panels += [_residuals(result, shown), _evidence(result, explanation)]

    wavelengths = [spectrum.wavelength[~spectrum.mask]]
    if letters:
        wavelengths.append(shown.grid)
    low, high = span_of(*wavelengths, margin=0)
    width = high - low
    x_range = (low - 0.02 * width, high + 0.06 * width)  # The classes' letters stand on the right.
    return Chart(_title(result), [Column(WAVELENGTH, x_range, panels)])


def _title(result: Result) -> str:
    verdict = "refused"
    if result.probability:
        verdict = f"{result.class_}, p = {min(result.probability, HIGHEST_PROBABILITY_SHOWN):.2f}"
    if result.status == "forced":
        verdict += " (classified anyway)"
    name = str(result.spectrum.asteroid) or result.spectrum.short_source
    return f"{name}: {verdict}"


def points(x: Floats, y: Floats, errors: Floats) -> list[Marks]:
    """Return the marks for a spectrum's points and their errors."""
    drawn = errors < LARGEST_ERROR_DRAWN
    bars = Marks("errors", x[drawn], y[drawn], spread=errors[drawn])
    dots = Marks("dots", x, y)
    if len(x) < _MANY_POINTS:
        return [replace(bars, opacity=0.8), replace(dots, size=7)]
    return [replace(bars, opacity=0.22), replace(dots, size=3.5, opacity=0.8)]


def thinned(wanted: Bools, most: int = _MOST_POINTS_DRAWN) -> Bools:
    """Return an even choice of the wanted points, no more than `most`, to fit a screen."""
    step = 1 + wanted.sum() // most
    return np.asarray(wanted & (np.cumsum(wanted) % step == 0))


def _reflectance(result: Result, shown: Comparison, letters: Sequence[str]) -> Panel:
    x = result.spectrum.wavelength
    mask = result.seen.mask
    used = thinned(~mask)
    masked = thinned(mask & (shown.values > 0) & (shown.values < _HIGHEST_MASKED_VALUE))
    gaps = np.array(shown.unmeasured if result.class_ else []).reshape(-1, 2)

    means = [shown.means[letter][0] for letter in letters]
    own_range = np.array(span_of(shown.values[~mask], margin=0, clip=0.5))
    always_shown = np.array([0.9, 1.1])
    y_range = span_of(always_shown, own_range, *means, margin=0.1)
    marks = [
        Marks("shade", gaps[:, 0], gaps[:, 1], opacity=0.06),
        *_class_means(result, shown, letters, y_range),
        Marks("rings", x[masked], shown.values[masked], size=6, opacity=0.7),
        *points(x[used], shown.values[used], shown.errors[used]),
        *_step_marks(result.steps, y_range),
        *_band_names(result.spectrum, y_range),
    ]

    if not result.class_:
        y_label = "Value (scaled)"
    elif shown.anchor:
        y_label = f"Reflectance (1 at {shown.anchor:g} µm)"
    else:
        y_label = "Reflectance (scaled)"
    captions = []
    if masked.any():
        captions.append("hollow: masked")
    if len(gaps):
        captions.append("grey: not measured")
    return Panel(y_label, marks, y_range, "   ".join(captions), height=7)


def _step_marks(steps: Sequence[Step], y_range: Range) -> Iterator[Marks]:
    """Yield an upright line at each step, with its size at the foot."""
    bottom, top = y_range
    for step in steps:
        at = (step.low + step.high) / 2
        yield Marks("line", np.array([at, at]), np.array(y_range), _STEP_COLOUR, size=1.5)
        foot = np.array([bottom + 0.05 * (top - bottom)])
        label = f" step {step.factor - 1:+.0%}"
        yield Marks("text", np.array([at]), foot, _STEP_COLOUR, texts=[label])


def _band_names(spectrum: Spectrum, y_range: Range) -> Iterator[Marks]:
    """Yield the name of each band of some colours, at the foot of the plot."""
    if spectrum.filters:
        bottom, top = y_range
        bands = bands_at(spectrum.wavelength)
        x = np.array([band.wavelength for band in bands])
        foot = np.full(len(x), bottom + 0.04 * (top - bottom))
        yield Marks("text", x, foot, size=1.15, texts=[band.name for band in bands])


def _class_means(
    result: Result, shown: Comparison, letters: Sequence[str], y_range: Range
) -> Iterator[Marks]:
    """Yield each class's mean and spread, and then their letters, clear of each other."""
    colours = [result.model.taxonomy.colour_of(letter) for letter in letters]
    lefts = []
    ends = []
    for letter, colour in zip(letters, colours, strict=True):
        mean, spread = shown.means[letter]
        known = np.isfinite(mean)
        x = shown.grid[known]
        y = mean[known]
        yield Marks("band", x, y, colour, opacity=0.2, spread=spread[known])
        yield Marks("line", x, y, colour, size=2)
        # A letter makes way for the last points, if they reach only a little beyond the mean.
        last_point = result.spectrum.wavelength[-1]
        lefts.append(np.clip(last_point, x[-1], x[-1] + _MOST_WAY_MADE * np.ptp(x)))
        ends.append(y[-1])
    levels = spaced(ends, y_range, max(_LINES_OF_LETTERS, len(letters)))
    for letter, colour, left, level in zip(letters, colours, lefts, levels, strict=True):
        yield Marks("text", np.array([left]), np.array([level]), colour, size=1.15, texts=[letter])


def _residuals(result: Result, shown: Comparison) -> Panel:
    known = ~result.seen.mask & np.isfinite(shown.residuals)
    reach = _REACH_WITHOUT_RESIDUALS
    if known.any():
        large = np.percentile(np.abs(shown.residuals[known]), _RESIDUAL_PERCENTILE)
        reach = max(_SMALLEST_RESIDUAL_REACH, float(large))
    used = thinned(known)
    dots = points(result.spectrum.wavelength[used], shown.residuals[used], shown.errors[used])
    return Panel(
        "Residual",
        [level_line(0, result.colour), *dots],
        (-1.35 * reach, 2.2 * reach),  # With room for the caption.
        f"the points minus the {result.class_} mean",
        height=2,
    )


def _evidence(result: Result, explanation: Explanation | None) -> Panel:
    marks = [level_line(0, result.colour)]
    heights = np.empty(0)
    if explanation:
        edges = explanation.range_edges
        heights = explanation.range_support
        centres = (edges[1:] + edges[:-1]) / 2
        width = 0.88 * np.diff(edges).min()
        if result.spectrum.filters:
            centres = result.seen.wavelength[~result.seen.mask]
            width = _BAR_OF_A_BAND
        supports = heights > 0
        opposes = heights <= 0
        marks.append(Marks("bars", centres[supports], heights[supports], result.colour, size=width))
        marks.append(Marks("bars", centres[opposes], heights[opposes], GREY, size=width))
    always_shown = np.array([-0.1, 0.5])
    part = "band" if result.spectrum.filters else "range"
    room_for_caption = 1.3 * heights.clip(0)
    return Panel(
        "Evidence",
        marks,
        span_of(always_shown, heights, room_for_caption, margin=0.1),
        f"how much each {part} favours {result.class_}, in log-odds",
        height=2,
    )
