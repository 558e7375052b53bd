"""The checks of a reduction: the trace and the arc, and each step from flux to reflectance."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np

from asterview.charts.chart import (
    INK,
    SERIES_COLOURS,
    Chart,
    Column,
    Marks,
    Panel,
    level_line,
    span_of,
)
from asterview.charts.spectrum import WAVELENGTH, points, thinned
from asterview.reduction.outcomes import Reduced
from asterview.reduction.reflectance import Reflectance
from asterview.spectra.bins import running_mean
from asterview.spectra.spectrum import Floats, Spectrum

# These figures are our choice, and change only how the charts look.
_SMALLEST_RESIDUAL_REACH = 0.8  # Pixels.
_ARC_FLOOR_PERCENTILE = 2
_ARC_PEDESTAL = 0.002  # Of the arc's range, so that the logarithm does not magnify its noise.
_MOST_LINE_POINTS = 3000
_RATIO_SMOOTHING = 0.01  # Micron.

_ANGSTROMS_PER_MICRON = 1e4

_Curves = Mapping[str, Sequence[Sequence[float]]]


def extraction_chart(reduced: Reduced) -> Chart:
    """Return the chart by which one frame's extraction is checked.

    A frame in which no trace was followed shows the objects along its slit.
    """
    curves = reduced.curves
    columns = [_trace_column(curves) if "trace" in curves else _slit_column(reduced)]
    if "residuals" in curves:
        columns.append(_flux_column(curves))
    return Chart(reduced.frame, columns)


def _curve(curves: _Curves, name: str) -> tuple[Floats, Floats]:
    """Return a curve's x and y, which are empty if the frame has no such curve."""
    curve = np.array(curves.get(name, [[], []]), float)
    return curve[0], curve[1]


def _slit_column(reduced: Reduced) -> Column:
    rows, light = _curve(reduced.curves, "slit")
    stretched = np.arcsinh(light)
    peak_rows = np.array([one.row for one in reduced.candidates], float)
    peaks = np.arcsinh([one.height for one in reduced.candidates])
    labels = [f" {one.row}" for one in reduced.candidates]
    marks = [
        Marks("line", rows, stretched),
        Marks("text", peak_rows, peaks, SERIES_COLOURS[0], texts=labels),
    ]
    panel = Panel("Light (arcsinh of electrons)", marks, span_of(stretched, margin=0.1))
    return Column("Place along the slit (px)", span_of(rows, margin=0.02), [panel], width=2)


def _trace_column(curves: _Curves) -> Column:
    trace_x, trace_y = _curve(curves, "trace")
    centres_x, centres_y = _curve(curves, "centres")
    marks = [
        Marks("line", trace_x, trace_y, SERIES_COLOURS[0], size=2),
        Marks("dots", centres_x, centres_y, size=5),
    ]
    y_range = span_of(trace_y, centres_y, least=4)
    panel = Panel("Place along the slit (px)", marks, y_range, "trace")
    return Column("Column (px)", span_of(trace_x, margin=0.02), [panel], width=2)


def _flux_column(curves: _Curves) -> Column:
    wavelength, electrons = _curve(curves, "flux")
    thousands = electrons / 1000
    flux_marks = [Marks("line", wavelength, thousands)]

    arc_lines, residuals = _curve(curves, "residuals")
    reach = max(_SMALLEST_RESIDUAL_REACH, 1.2 * np.abs(residuals).max(initial=0))
    arc_marks = [level_line(0), Marks("dots", arc_lines, residuals, SERIES_COLOURS[1], size=6)]

    panels = [
        Panel("Electrons (thousands)", flux_marks, span_of(thousands, clip=1), height=3),
        Panel("Residual (px)", arc_marks, (-reach, reach), "of the arc's lines", height=2),
    ]
    return Column(WAVELENGTH, span_of(wavelength, arc_lines, margin=0.02), panels, width=3)


def arc_chart(arc: Floats, peaks: Floats, lines: Sequence[tuple[float, float]]) -> Chart:
    """Return the chart of an arc, on which its lines are identified.

    Parameters
    ----------
    arc
        The counts in each pixel.
    peaks
        The pixels of the peaks. The ids of the dots are their places here.
    lines
        The pixel and the wavelength of each line that is identified already.
    """
    pixels = np.arange(len(arc), dtype=np.float64)
    above_floor = np.maximum(arc - np.percentile(arc, _ARC_FLOOR_PERCENTILE), 0)
    logs = np.log10(above_floor + _ARC_PEDESTAL * np.ptp(arc) + 1)
    peak_heights = np.interp(peaks, pixels, logs)
    line_pixels = np.array([pixel for pixel, _ in lines])
    line_heights = np.interp(line_pixels, pixels, logs)
    labels = [f"{wavelength:.0f}" for _, wavelength in lines]
    marks = [
        Marks("line", pixels, logs),
        Marks("dots", peaks, peak_heights, SERIES_COLOURS[0], size=6, ids=np.arange(len(peaks))),
        Marks("text", line_pixels, line_heights, SERIES_COLOURS[3], size=0.8, texts=labels),
    ]
    panel = Panel("log counts", marks, span_of(logs, margin=0.17), "click a line to identify it")
    return Chart("Arc", [Column("Pixel", span_of(pixels, margin=0.02), [panel])])


def reflectance_chart(found: Reflectance) -> Chart:
    """Return the chart of a division by solar analogs."""
    spectrum = found.spectrum
    x = spectrum.wavelength
    steps = [found.target, *found.analogs]
    analog_colours = list(islice(cycle(SERIES_COLOURS), len(found.analogs)))
    colours = [INK, *analog_colours]
    key = {step.flux.name: colour for step, colour in zip(steps, colours, strict=True)}

    raw = [step.raw for step in steps]
    corrected = [step.values for step in steps]
    shifts = ", ".join(f"{_ANGSTROMS_PER_MICRON * step.shift:+.1f}" for step in found.analogs)
    caption = f"analogs shifted by {shifts} Å"
    panels = [
        Panel("As read", _lines(x, raw, colours), _from_zero(raw), key=key, height=3),
        Panel("Corrected", _lines(x, corrected, colours), _from_zero(corrected), caption, height=3),
    ]
    if len(found.analogs) > 1:
        panels.append(_analogs_panel(found, analog_colours))
    panels.append(_reflectance_panel(spectrum))
    return Chart(str(spectrum.asteroid), [Column(WAVELENGTH, span_of(x, margin=0.01), panels)])


def _analogs_panel(found: Reflectance, colours: Sequence[str]) -> Panel:
    x = found.spectrum.wavelength
    ratios = [
        running_mean(x, np.nan_to_num(ratio, nan=1), _RATIO_SMOOTHING)
        for ratio in found.analog_ratios
    ]
    slopes = ", ".join(f"{slope:+.1f}" for slope in found.analog_slopes)
    caption = f"each divided by their mean; slopes {slopes} %/µm"
    marks = [level_line(1), *_lines(x, ratios, colours)]
    unmasked = [ratio[~found.spectrum.mask] for ratio in ratios]
    return Panel("Analogs", marks, span_of(*unmasked, least=0.1, clip=1), caption, height=2)


def _reflectance_panel(spectrum: Spectrum) -> Panel:
    x, y = spectrum.wavelength, spectrum.reflectance
    used = thinned(~spectrum.mask)
    masked = thinned(spectrum.mask & (y > 0))
    marks = [
        Marks("dots", x[masked], y[masked], SERIES_COLOURS[4], size=2.5, opacity=0.5),
        *points(x[used], y[used], spectrum.error[used]),
    ]
    y_range = span_of(y[~spectrum.mask], clip=1, margin=0.25, least=0.2)
    key = {"masked": SERIES_COLOURS[4]} if spectrum.mask.any() else {}
    return Panel("Reflectance", marks, y_range, key=key, height=4)


def _lines(x: Floats, curves: Sequence[Floats], colours: Sequence[str]) -> list[Marks]:
    shown = thinned(np.ones(len(x), bool), _MOST_LINE_POINTS)
    return [
        Marks("line", x[shown], curve[shown], colour)
        for curve, colour in zip(curves, colours, strict=True)
    ]


def _from_zero(curves: Sequence[Floats]) -> tuple[float, float]:
    _, top = span_of(*curves, clip=1)
    return 0, 1.25 * top
