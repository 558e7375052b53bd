"""One asteroid's spectra stacked by phase, their ratios to the mean, and trends with phase."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from asterview.analysis.rotation.traits import Trait
from asterview.charts.chart import GREY, Chart, Column, Ids, Marks, Panel, span_of
from asterview.charts.spectrum import WAVELENGTH
from asterview.spectra.gaia import is_of_known_release, near_uv_factors
from asterview.spectra.spectrum import Floats
from asterview.workspace.rotation import Rotation
from asterview.workspace.rotation_series import RotationSeries

_CHANNELS = 90
_MOST_LABELS = 30
_NO_PHASE = 1.1


def rotation_chart(rotation: Rotation, near_uv: bool = False) -> Chart:
    """The ids are positions in the series. `near_uv` corrects Gaia's bluest bands."""
    series = rotation.series
    at, curves, ratios = _on_one_scale(series, near_uv)
    order = np.argsort(rotation.phases.values, stable=True)
    ranks = np.argsort(order)
    step = max(0.01, 4 * np.nanstd(np.append(ratios, 1)), np.ptp(span_of(curves)) / 2 / len(order))
    lifted, ratios = curves + step * ranks[:, None], ratios - 1 + step * ranks[:, None]
    low, high = span_of(at, margin=0.02)
    labelled = len(order) <= _MOST_LABELS
    stack = [
        *_lines(series, at, lifted),
        *(_labels(rotation, at, curves, (step * ranks).astype(np.float64)) if labelled else ()),
    ]
    levels = np.repeat(step * ranks, 3)
    guides = Marks("line", np.tile([low, high, np.nan], len(ranks)), levels, GREY, opacity=0.25)
    y_range = span_of(ratios, np.array([-step, step * len(order)]), margin=0.03)
    chances = np.array(series.combined.chances if series.combined else [None] * len(order), float)
    name = series.combined.class_ if series.combined else "the class"
    trends = [
        Panel(f"p({name})", _against_phase(rotation, chances, 0 * chances), (-0.08, 1.2)),
        _trend(rotation, series.slopes, "Log slope"),
        _trend(rotation, series.depths, "Depth"),
    ]
    columns = [
        Column(
            WAVELENGTH,
            (low, high + 0.48 * (high - low) * labelled),
            [
                Panel(
                    "Reflectance, stacked by phase",
                    stack,
                    span_of(lifted, margin=0.03),
                    y_ticks=False,
                )
            ],
            width=7,
        ),
        Column(
            WAVELENGTH,
            (low, high),
            [
                Panel(
                    f"Ratio to the mean, {step:.0%} apart",
                    [guides, *_lines(series, at, ratios)],
                    y_range,
                    y_ticks=False,
                )
            ],
            width=5,
        ),
        Column(
            "Rotational phase",
            (-0.04, 1.17 if np.isnan(rotation.phases.values).any() else 1.04),
            trends,
            width=7,
        ),
    ]
    return Chart(f"{series.asteroid}: {rotation.headline}".strip(": "), columns)


@lru_cache(maxsize=1)
def _on_one_scale(series: RotationSeries, near_uv: bool) -> tuple[Floats, Floats, Floats]:
    """The channels, and each spectrum and its ratio to the mean on them."""
    low, high = span_of(*(points.wavelength for points in series.points), margin=0)
    edges = np.geomspace(max(low, 0.3) - 1e-6, high + 1e-6, _CHANNELS + 1)
    at, logs = np.sqrt(edges[1:] * edges[:-1]), np.full((len(series.points), _CHANNELS), np.nan)
    for row, points in enumerate(series.points):
        x, y = points.wavelength, np.log(points.values)
        if near_uv and is_of_known_release(series.results[row].spectrum):
            y += np.log(near_uv_factors(x))
        if len(x) > 1:
            counts, sums = (np.histogram(x, edges, weights=w)[0] for w in (None, y))
            near = np.abs(at[:, None] - x).min(axis=1) <= 0.8 * np.median(np.diff(x))
            between = np.interp(at, x, y, np.nan, np.nan)
            logs[row] = np.where(counts > 1, sums / counts.clip(1), np.where(near, between, np.nan))
    # Spectra may cover different ranges, so their scales and the mean are found in turn.
    known = np.ma.masked_invalid(logs)
    mean = np.ma.zeros(_CHANNELS)
    for _ in range(20):
        known -= (known - mean).mean(axis=1, keepdims=True).filled(0)
        mean = known.mean(axis=0)
    ratios = np.where(known.count(axis=0) > 1, np.exp((known - mean).filled(np.nan)), np.nan)
    return at, np.exp(known.filled(np.nan)), ratios


def _lines(series: RotationSeries, at: Floats, curves: Floats) -> Iterator[Marks]:
    x = np.append(at, np.nan)
    for colour, rows in _by_colour(series).items():
        y = np.pad(curves[rows], ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        ids = rows.repeat(len(x))
        yield Marks("line", np.tile(x, len(rows)), y, colour, ids=ids)


def _labels(rotation: Rotation, at: Floats, curves: Floats, lifts: Floats) -> Iterator[Marks]:
    """Evenly spaced, at the height of a typical spectrum's red end."""
    phases, ends = rotation.phases, [curve[np.isfinite(curve)][-6:] for curve in curves]
    level = np.mean(span_of(*ends, clip=25))
    for row, (result, curve) in enumerate(zip(rotation.series.results, curves, strict=True)):
        if result.probability is not None and np.isfinite(curve).any():
            phase = f"{phases.values[row]:.2f}"
            if not phases.linked[row]:
                phase += "?"
            text = f"{result.class_} {min(result.probability, 0.99):.0%}"
            text = f"{phase}  {text}" if np.isfinite(phases.values[row]) else text
            yield Marks("text", at[-1:], level + lifts[row : row + 1], size=0.8, texts=[text])


def _trend(rotation: Rotation, traits: list[Trait], title: str) -> Panel:
    if not traits:
        return Panel(title, [], (0, 1), "not covered")
    found = rotation.verdict.strongest.trait if rotation.verdict else None
    trait = next((trait for trait in traits if trait is found), traits[0])
    errors = np.hypot(trait.errors, trait.allowance.exposure)
    low, high = span_of(trait.values - errors, trait.values + errors)
    marks = _against_phase(rotation, trait.values, errors)
    return Panel(f"{title} ({trait.unit})", marks, (low, high + 0.15 * (high - low)), trait.name)


def _against_phase(rotation: Rotation, values: Floats, errors: Floats) -> list[Marks]:
    """Faint dots have a phase that is not linked to the rest, and those in grey have none."""
    phases = rotation.phases
    x = np.nan_to_num(phases.values, nan=_NO_PHASE)
    sure = phases.linked | np.isnan(phases.values)
    marks = [
        Marks("shade", np.array([1.04]), np.array([1.2]), opacity=0.08),
        Marks("errors", x, values, opacity=0.35, spread=errors),
    ]
    for colour, own in _by_colour(rotation.series).items():
        for rows, opacity in ((own[sure[own]], 1), (own[~sure[own]], 0.35)):
            marks.append(Marks("dots", x[rows], values[rows], colour, 7, opacity, ids=rows))
    return marks


def _by_colour(series: RotationSeries) -> dict[str, Ids]:
    colours = np.array([result.colour for result in series.results])
    return {str(colour): np.flatnonzero(colours == colour) for colour in np.unique(colours)}
