"""The checks of a reduction: the trace and the arc, and each step from flux to reflectance."""

from collections.abc import Mapping, Sequence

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
from asterview.reduction.reflectance import Reflectance
from asterview.spectra.bins import running_mean
from asterview.spectra.spectrum import Floats


def extraction_chart(title: str, curves: Mapping[str, Sequence[Sequence[float]]]) -> Chart:
    """Return the chart by which one frame's extraction is checked."""
    names = ("trace", "centres", "residuals", "flux")
    trace, centres, residuals, flux = (
        np.array(curves.get(name, [[], []]), float) for name in names
    )
    along = [
        Marks("line", trace[0], trace[1], SERIES_COLOURS[0], 2),
        Marks("dots", centres[0], centres[1], size=5),
    ]
    thousands = flux[1] / 1000
    reach = max(0.8, 1.2 * np.abs(residuals[1]).max(initial=0))
    arc = [level_line(0), Marks("dots", residuals[0], residuals[1], SERIES_COLOURS[1], 6)]
    right = [
        Panel(
            "Electrons (thousands)",
            [Marks("line", flux[0], thousands)],
            span_of(thousands, clip=1),
            height=3,
        ),
        Panel("Residual (px)", arc, (-reach, reach), "of the arc's lines", height=2),
    ]
    left = Panel(
        "Place along the slit (px)", along, span_of(trace[1], centres[1], least=4), "trace"
    )
    return Chart(
        title,
        [
            Column("Column (px)", span_of(trace[0], margin=0.02), [left], width=2),
            Column(WAVELENGTH, span_of(flux[0], residuals[0], margin=0.02), right, width=3),
        ],
    )


def arc_chart(arc: Floats, peaks: Floats, lines: Sequence[tuple[float, float]]) -> Chart:
    """The ids of the dots are their places in `peaks`."""
    x = np.arange(len(arc), dtype=np.float64)
    y = np.log10(np.maximum(arc - np.percentile(arc, 2), 0) + 0.002 * np.ptp(arc) + 1)
    known = np.array([pixel for pixel, _ in lines])
    marks = [
        Marks("line", x, y),
        Marks(
            "dots", peaks, np.interp(peaks, x, y), SERIES_COLOURS[0], 6, ids=np.arange(len(peaks))
        ),
        Marks(
            "text",
            known,
            np.interp(known, x, y),
            SERIES_COLOURS[3],
            0.8,
            texts=[f"{w:.0f}" for _, w in lines],
        ),
    ]
    panel = Panel("log counts", marks, span_of(y, margin=0.1), "click a line to identify it")
    return Chart("Arc", [Column("Pixel", span_of(x, margin=0.02), [panel])])


def reflectance_chart(found: Reflectance) -> Chart:
    """Return the chart of a division by solar analogs."""
    spectrum, steps = found.spectrum, [found.target, *found.analogs]
    x, clear = spectrum.wavelength, ~spectrum.mask
    colours = [INK, *(SERIES_COLOURS * len(steps))][: len(steps)]
    key = {step.flux.name: colour for step, colour in zip(steps, colours, strict=True)}

    def lines(curves: Sequence[Floats], shades: Sequence[str]) -> list[Marks]:
        shown = thinned(np.ones(len(x), bool), 3000)
        return [Marks("line", x[shown], y[shown], c) for y, c in zip(curves, shades, strict=True)]

    raw, ready = ([getattr(step, part) for step in steps] for part in ("raw", "values"))
    ratios = [running_mean(x, np.nan_to_num(ratio, nan=1), 0.01) for ratio in found.analog_ratios]
    slopes = ", ".join(f"{slope:+.1f}" for slope in found.analog_slopes)
    shifts = ", ".join(f"{1e4 * step.shift:+.1f}" for step in found.analogs)
    used, masked = thinned(clear), thinned(spectrum.mask & (spectrum.reflectance > 0))
    result = [
        Marks("dots", x[masked], spectrum.reflectance[masked], SERIES_COLOURS[4], 2.5, 0.5),
        *points(x[used], spectrum.reflectance[used], spectrum.error[used]),
    ]
    panels = [
        Panel("As read", lines(raw, colours), _from_zero(raw), key=key, height=3),
        Panel(
            "Corrected",
            lines(ready, colours),
            _from_zero(ready),
            f"analogs shifted by {shifts} Å",
            height=3,
        ),
        Panel(
            "Analogs",
            [level_line(1), *lines(ratios, colours[1:])],
            span_of(*(ratio[clear] for ratio in ratios), least=0.1, clip=1),
            f"over their mean; slopes {slopes} %/µm"
            if len(ratios) > 1
            else "a second would check it",
            height=2,
        ),
        Panel(
            "Reflectance",
            result,
            span_of(spectrum.reflectance[clear], clip=1, margin=0.25, least=0.2),
            "orange: masked",
            height=4,
        ),
    ]
    return Chart(str(spectrum.asteroid), [Column(WAVELENGTH, span_of(x, margin=0.01), panels)])


def _from_zero(curves: Sequence[Floats]) -> tuple[float, float]:
    return 0, 1.25 * span_of(*curves, clip=1)[1]
