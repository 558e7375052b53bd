"""What a paper's figure shows of each asteroid: its spectra and its class mean, on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.analysis.overlay import Curve, on_one_scale, shared_anchor
from asterview.charts.chart import Range, span_of
from asterview.errors import AsterViewError
from asterview.spectra.bins import Binned, binned, scatter
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.wording import counted
from asterview.workspace.paper.targets import Target

# These are our choice.
_CUSTOMARY_ANCHORS = (0.55, 1.2)  # Micron.
_POINTS_ACROSS = 160  # More cannot be told apart in a panel.
_NOISE_SHOWN = 0.03  # Of the value. A noisier spectrum gets wider bins.
_MOST_BINS_JOINED = 4
_WILD_PERCENT = 1.5  # Of a spectrum's points at each extreme, which do not set the scale.


@dataclass(frozen=True, eq=False)
class Trace:
    """One observation's points. Those of Gaia and of colours are `separate` bands."""

    name: str
    points: Binned
    separate: bool


@dataclass(frozen=True, eq=False)
class Subject:
    """One asteroid in a figure.

    Attributes
    ----------
    mean
        Its class's mean, whose errors are the class's standard deviation.
    is_anchored
        Whether it is 1 at the figure's wavelength, and not only scaled to about 1.
    """

    title: str
    class_: str
    colour: str
    traces: Sequence[Trace]
    mean: Binned | None
    is_anchored: bool

    @property
    def curves(self) -> list[Binned]:
        """The points of each trace, and then those of the mean."""
        return [trace.points for trace in self.traces] + ([self.mean] if self.mean else [])

    @property
    def y_range(self) -> Range:
        """The values that must be in view."""
        spans = [span_of(curve.values, margin=0, clip=_WILD_PERCENT) for curve in self.curves]
        if self.mean:
            spans.append(span_of(self.mean.values + self.mean.errors, margin=0))
        return float(np.min(spans)), float(np.max(spans))


def subjects_of(
    targets: Sequence[Target], with_means: bool, anchor: float | None
) -> tuple[list[Subject], float]:
    """Return the subjects of targets that can be drawn, and the wavelength where they are 1."""
    curves = [[Curve.of(one.result.spectrum) for one in target.drawn] for target in targets]
    if anchor and not any(_is_covered(anchor, own) for own in curves):
        raise AsterViewError(f"none of these spectra is measured at {anchor:g} µm")
    anchor = anchor or _common_anchor(curves)
    x_range = span_of(*(curve.wavelength for own in curves for curve in own), margin=0)
    subjects = []
    for target, own in zip(targets, curves, strict=True):
        mean = _class_mean(target, x_range) if with_means else None
        subjects.append(_subject(target, own, mean, anchor, x_range))
    return subjects, anchor


def with_short_key(subject: Subject, most: int) -> Subject:
    """Return a subject with few enough traces for a key, in which each has a colour of its own.

    If there are more than `most`, the spectra from the ground become one trace, and if need be
    the others too.
    """
    traces = list(subject.traces)
    for separate, singular, plural in (
        (False, "ground spectrum", "ground spectra"),
        (True, "other observation", "other observations"),
    ):
        alike = [trace for trace in traces if trace.separate == separate]
        if len(traces) > most and len(alike) > 1:
            points = Binned(
                np.concatenate([trace.points.wavelength for trace in alike]),
                np.concatenate([trace.points.values for trace in alike]),
                np.concatenate([trace.points.errors for trace in alike]),
            )
            joined = Trace(counted(len(alike), singular, plural), points, separate)
            traces = [joined, *(trace for trace in traces if trace not in alike)]
    return replace(subject, traces=traces)


def _is_covered(wavelength: float, curves: Sequence[Curve]) -> bool:
    return any(curve.covers(np.array([wavelength]))[0] for curve in curves)


def _common_anchor(curves: Sequence[Sequence[Curve]]) -> float:
    for anchor in _CUSTOMARY_ANCHORS:
        if all(_is_covered(anchor, own) for own in curves):
            return anchor
    return shared_anchor([curve for own in curves for curve in own])


def _class_mean(target: Target, x_range: Range) -> Binned | None:
    if target.class_mean is None:
        return None
    name, model = target.class_mean
    template = model.card.templates[name]
    order = np.argsort(model.wavelengths)
    mean = Binned(
        model.wavelengths[order], np.take(template.mean, order), np.take(template.spread, order)
    ).between(*x_range)
    return mean if len(mean.values) > 1 else None


def _subject(
    target: Target, curves: Sequence[Curve], mean: Binned | None, anchor: float, x_range: Range
) -> Subject:
    scaled = on_one_scale(curves, anchor).curves
    traces = []
    for observation, before, after in zip(target.drawn, curves, scaled, strict=True):
        spectrum = observation.result.spectrum
        points = _times(_points_of(spectrum, x_range), after.values[0] / before.values[0])
        traces.append(Trace(observation.name, points, spectrum.instrument != "ground"))
    is_anchored = _is_covered(anchor, curves)
    if mean:
        mean = _fitted(mean, scaled, anchor if is_anchored else np.nan)
    colour = target.answer.taxonomy.colour_of(target.answer.class_)
    return Subject(target.title, target.class_label, colour, traces, mean, is_anchored)


def _points_of(spectrum: Spectrum, x_range: Range) -> Binned:
    low, high = x_range
    if spectrum.instrument == "ground":
        width = (high - low) / _POINTS_ACROSS
        fine = binned(spectrum, width)
        noise = np.median(scatter(fine.values) / fine.values)
        return binned(spectrum, width * np.clip((noise / _NOISE_SHOWN) ** 2, 1, _MOST_BINS_JOINED))
    used = ~spectrum.mask
    return Binned(spectrum.wavelength[used], spectrum.reflectance[used], spectrum.error[used])


def _fitted(mean: Binned, curves: Sequence[Curve], anchor: float) -> Binned | None:
    """Scale a mean to 1 at the anchor if it reaches there, and else to the curves."""
    x = mean.wavelength
    if x[0] <= anchor <= x[-1]:
        return _times(mean, 1 / np.interp(anchor, x, mean.values))
    ratios = np.concatenate([curve.level_at(x) / mean.values for curve in curves])
    ratios = ratios[ratios > 0]
    return _times(mean, np.median(ratios)) if len(ratios) else None


def _times(points: Binned, factor: float | Floats) -> Binned:
    return Binned(points.wavelength, points.values * factor, points.errors * factor)
