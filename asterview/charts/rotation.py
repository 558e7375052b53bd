"""One asteroid's spectra stacked by phase, their ratios to the mean, and trends with phase."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from asterview.analysis.rotation.traits import Trait
from asterview.charts.chart import GREY, Chart, Column, Ids, Marks, Panel, Range, spaced, span_of
from asterview.charts.spectrum import WAVELENGTH
from asterview.classification.result import HIGHEST_PROBABILITY_SHOWN
from asterview.spectra.gaia import is_of_known_release, near_uv_factors
from asterview.spectra.spectrum import Floats
from asterview.workspace.rotation import Rotation
from asterview.workspace.rotation_series import RotationSeries

# These figures are our choice, and change only how the chart looks.
_CHANNELS = 90
_BLUEST_CHANNEL = 0.3  # Micron.
_EDGE_SLACK = 1e-6  # Micron, so that the outermost points fall inside a channel.
_FARTHEST_FROM_A_POINT = 0.8  # In a spectrum's own spacings. Farther off, a channel is a gap.
_SCALING_ROUNDS = 20
_SMALLEST_STEP = 0.01
_SCATTERS_PER_STEP = 4
_MOST_LABELS = 30
_LINES_OF_LABELS = 32
_ROOM_FOR_LEADERS = 0.08  # Of the range of wavelength, as is the next.
_ROOM_FOR_LABELS = 0.42
_FAINT = 0.35

# Spectra without a phase stand in a shaded strip, to the right of the others.
_PHASE_RANGE = (-0.04, 1.04)
_RANGE_WITH_STRIP = (-0.04, 1.17)
_STRIP = (1.04, 1.2)
_NO_PHASE = 1.1


def rotation_chart(rotation: Rotation, near_uv: bool = False) -> Chart:
    """Return the chart of one asteroid's spectra through its rotation.

    The ids of its marks are positions in the series. `near_uv` corrects Gaia's bluest bands.
    """
    series = rotation.series
    channels, curves, ratios = on_one_scale(series, near_uv)
    order = np.argsort(rotation.phases.values, stable=True)
    ranks = np.argsort(order)
    step = _stacking_step(curves, ratios)
    lifts = (step * ranks).astype(np.float64)
    columns = [
        _stack_column(rotation, channels, curves, lifts),
        _ratio_column(series, channels, ratios, lifts, step),
        _trend_column(rotation),
    ]
    return Chart(f"{series.asteroid}: {rotation.headline}".strip(": "), columns)


def _stacking_step(curves: Floats, ratios: Floats) -> float:
    """Return how far each spectrum is lifted above the one before it."""
    scatter = np.nanstd(np.append(ratios, 1))  # The 1 stands in where there is no ratio.
    low, high = span_of(curves)
    share_of_height = (high - low) / 2 / len(curves)
    return float(max(_SMALLEST_STEP, _SCATTERS_PER_STEP * scatter, share_of_height))


def _stack_column(rotation: Rotation, channels: Floats, curves: Floats, lifts: Floats) -> Column:
    lifted = curves + lifts[:, None]
    marks = list(_lines(rotation.series, channels, lifted))
    low, high = span_of(channels, margin=0.02)
    y_range = span_of(lifted, margin=0.03)
    if len(curves) <= _MOST_LABELS:
        left = high + _ROOM_FOR_LEADERS * (high - low)
        marks.extend(_labels(rotation, channels, lifted, left, y_range))
        high = left + _ROOM_FOR_LABELS * (high - low)
    panel = Panel("Reflectance, stacked by phase", marks, y_range, y_ticks=False)
    return Column(WAVELENGTH, (low, high), [panel], width=7)


def _ratio_column(
    series: RotationSeries, channels: Floats, ratios: Floats, lifts: Floats, step: float
) -> Column:
    lifted = ratios - 1 + lifts[:, None]
    low, high = span_of(channels, margin=0.02)
    # One line, broken by NaN, draws every spectrum's level.
    guide_x = np.tile([low, high, np.nan], len(lifts))
    guides = Marks("line", guide_x, np.repeat(lifts, 3), GREY, opacity=0.25)
    marks = [guides, *_lines(series, channels, lifted)]
    y_range = span_of(lifted, np.array([-step, step * len(lifts)]), margin=0.03)
    panel = Panel(f"Ratio to the mean, {step:.0%} apart", marks, y_range, y_ticks=False)
    return Column(WAVELENGTH, (low, high), [panel], width=5)


def _trend_column(rotation: Rotation) -> Column:
    series = rotation.series
    if series.combined:
        label = f"p({series.combined.class_})"
        kind = "group" if series.combined.by_group else "class"
        caption = f"probability of {kind} {series.combined.class_}"
        chances = np.array(series.combined.chances, float)
    else:
        label = "Probability"
        caption = "no spectrum has a class"
        chances = np.full(len(rotation.phases.values), np.nan)
    no_errors = 0 * chances  # NaN where the chance is.
    panels = [
        Panel(label, _against_phase(rotation, chances, no_errors), (-0.08, 1.3), caption),
        _trend(rotation, series.slopes, "Log slope"),
        _trend(rotation, series.depths, "Depth"),
    ]
    lacks_a_phase = np.isnan(rotation.phases.values).any()
    x_range = _RANGE_WITH_STRIP if lacks_a_phase else _PHASE_RANGE
    return Column("Rotational phase", x_range, panels, width=7)


@lru_cache(maxsize=1)
def on_one_scale(series: RotationSeries, near_uv: bool) -> tuple[Floats, Floats, Floats]:
    """Return the channels, and each spectrum and its ratio to the mean on them.

    This is the slow part of the chart, so the last answer is kept.
    """
    wavelengths = [points.wavelength for points in series.points]
    low, high = span_of(*wavelengths, margin=0)
    low = max(low, _BLUEST_CHANNEL)
    edges = np.geomspace(low - _EDGE_SLACK, high + _EDGE_SLACK, _CHANNELS + 1)
    channels = np.sqrt(edges[1:] * edges[:-1])

    logs = np.full((len(series.points), _CHANNELS), np.nan)
    for row, points in enumerate(series.points):
        own_logs = np.log(points.values)
        if near_uv and is_of_known_release(series.results[row].spectrum):
            own_logs += np.log(near_uv_factors(points.wavelength))
        if len(points.wavelength) > 1:
            logs[row] = _on_channels(points.wavelength, own_logs, channels, edges)

    # Spectra may cover different ranges, so their scales and the mean are found in turn.
    known = np.ma.masked_invalid(logs)
    mean = np.ma.zeros(_CHANNELS)
    for _ in range(_SCALING_ROUNDS):
        offsets = (known - mean).mean(axis=1, keepdims=True)
        known -= offsets.filled(0)
        mean = known.mean(axis=0)
    curves = np.exp(known.filled(np.nan))
    ratios = np.exp((known - mean).filled(np.nan))
    is_shared = known.count(axis=0) > 1
    return channels, curves, np.where(is_shared, ratios, np.nan)


def _on_channels(wavelength: Floats, values: Floats, channels: Floats, edges: Floats) -> Floats:
    """Average the values in channels that hold several, and interpolate them in the rest."""
    counts, _ = np.histogram(wavelength, edges)
    sums, _ = np.histogram(wavelength, edges, weights=values)
    distances = np.abs(channels[:, None] - wavelength).min(axis=1)
    is_near = distances <= _FARTHEST_FROM_A_POINT * np.median(np.diff(wavelength))
    interpolated = np.interp(channels, wavelength, values, left=np.nan, right=np.nan)
    interpolated = np.where(is_near, interpolated, np.nan)
    return np.where(counts > 1, sums / counts.clip(1), interpolated)


def _lines(series: RotationSeries, channels: Floats, curves: Floats) -> Iterator[Marks]:
    """Yield one line for each colour, broken by NaN between its spectra."""
    x = np.append(channels, np.nan)
    for colour, rows in _by_colour(series).items():
        y = np.pad(curves[rows], ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        ids = rows.repeat(len(x))
        yield Marks("line", np.tile(x, len(rows)), y, colour, ids=ids)


def _labels(
    rotation: Rotation, channels: Floats, lifted: Floats, left: float, y_range: Range
) -> Iterator[Marks]:
    """Yield each spectrum's label, as near to its red end as the others allow, and a line to it."""
    phases = rotation.phases
    texts = []
    ends = []
    for row, (result, curve) in enumerate(zip(rotation.series.results, lifted, strict=True)):
        known = np.flatnonzero(np.isfinite(curve))
        if result.probability is None or not len(known):
            continue
        text = f"{result.class_} {min(result.probability, HIGHEST_PROBABILITY_SHOWN):.0%}"
        if np.isfinite(phases.values[row]):
            doubt = "" if phases.linked[row] else "?"
            text = f"{phases.values[row]:.2f}{doubt}  {text}"
        texts.append(text)
        ends.append((channels[known[-1]], curve[known[-1]]))
    levels = spaced([y for _, y in ends], y_range, _LINES_OF_LABELS)
    for (x, y), level in zip(ends, levels, strict=True):
        yield Marks("line", np.array([x, left]), np.array([y, level]), GREY, opacity=0.5)
    yield Marks("text", np.full(len(texts), left), levels, size=0.8, texts=texts)


def _trend(rotation: Rotation, traits: list[Trait], title: str) -> Panel:
    """Return the panel of the trait that the verdict rests on, or else of the first."""
    if not traits:
        return Panel(title, [], (0, 1), "not covered")
    strongest = rotation.verdict.strongest.trait if rotation.verdict else None
    shown = traits[0]
    for trait in traits:
        if trait is strongest:
            shown = trait
    errors = np.hypot(shown.errors, shown.allowance.exposure)
    low, high = span_of(shown.values - errors, shown.values + errors)
    room_for_caption = 0.15 * (high - low)
    marks = _against_phase(rotation, shown.values, errors)
    return Panel(f"{title} ({shown.unit})", marks, (low, high + room_for_caption), shown.name)


def _against_phase(rotation: Rotation, values: Floats, errors: Floats) -> list[Marks]:
    """Return the dots of a trend, faint where a phase is not linked to the rest."""
    phases = rotation.phases
    x = np.nan_to_num(phases.values, nan=_NO_PHASE)
    is_solid = phases.linked | np.isnan(phases.values)
    marks = [
        Marks("shade", np.array([_STRIP[0]]), np.array([_STRIP[1]]), opacity=0.08),
        Marks("errors", x, values, opacity=_FAINT, spread=errors),
    ]
    for colour, rows in _by_colour(rotation.series).items():
        solid = rows[is_solid[rows]]
        faint = rows[~is_solid[rows]]
        marks.append(Marks("dots", x[solid], values[solid], colour, size=7, ids=solid))
        marks.append(
            Marks("dots", x[faint], values[faint], colour, size=7, opacity=_FAINT, ids=faint)
        )
    return marks


def _by_colour(series: RotationSeries) -> dict[str, Ids]:
    colours = np.array([result.colour for result in series.results])
    return {str(colour): np.flatnonzero(colours == colour) for colour in np.unique(colours)}
