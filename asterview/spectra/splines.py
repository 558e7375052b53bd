"""Smooth fits to ground-based spectra, with an error for each channel.

The fit is a cubic B-spline with evenly spaced knots, and positions here count in knots. It is our
own because importing scipy's takes 0.5 s, which is longer than classifying a file does. Unless a
comment says more, the limits are our choice, and the shipped models were trained with them.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from asterview.spectra.joined_points import joined_points
from asterview.spectra.medians import local_scatter, median
from asterview.spectra.runs import Runs
from asterview.spectra.spectrum import Bools, Floats, Spectrum

SMALLEST_ERROR = 1e-3
"""No point or channel is trusted further than this share of the level."""

# A row for each of the four B-splines that cover an interval: the factors of 1, t, t² and t³.
_CUBICS = np.array([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6
# For each two of them, the factors of 1 to t⁶ in their product.
_PRODUCTS = np.array([[np.convolve(one, other) for other in _CUBICS] for one in _CUBICS])
_SMOOTHING = 0.02
_FEWEST_POINTS = 4

_NOISE_WINDOW = 21  # Points.
_LEAST_NOISE_SHARE = 0.7  # Of the typical noise.
# MIT's honest error bars run up to about this many times the scatter that the models learned from.
_ERRORS_TIMES_SCATTER = 3.0
_SHARE_OF_LARGER_ERRORS = 0.15  # Fewer points than this scatter little by chance.
# Some surveys give a point with no known error one of about 1, however smooth the spectrum is.
_DUMMY_ERROR = 0.5
_FEWEST_POINTS_FOR_SCATTER = 30
_DEVIATION_MATCH = 0.4

# A channel is measured by the points within one knot, or further where the points are sparse.
_REACH_IN_SPACINGS = 0.75
_LONGEST_REACH = 3.0
_OVERHANG = 0.25  # How far beyond the last point a channel still counts as measured.
_END_FIT_KNOTS = 3


def fit_splines(
    spectra: Sequence[Spectrum], channels: Floats, knot_spacing: float
) -> tuple[Floats, Floats]:
    """Fit a spline to each spectrum's points, weighted by their own scatter.

    Parameters
    ----------
    spectra
        Their masked points are left out.
    channels, knot_spacing
        Where the fits are wanted, and how far apart the knots lie, in micron.

    Returns
    -------
    values, errors
        Spectra by channels. An error is NaN where the value is only bridged or continued. A
        spectrum with too few points has 1 and NaN throughout.
    """
    start = channels[0] - knot_spacing
    intervals = int((channels[-1] - start) / knot_spacing) + 2
    at = (channels - start) / knot_spacing
    basis = _basis(at, intervals)
    values = np.ones((len(spectra), len(channels)))
    errors = np.full_like(values, np.nan)

    for batch in joined_points(spectra):
        positions = (batch.wavelength - start) / knot_spacing
        is_inside = (positions >= 0) & (positions < intervals)
        points = batch.where(batch.is_used & is_inside, _FEWEST_POINTS)
        if not points:
            continue
        runs = points.runs
        positions = (points.wavelength - start) / knot_spacing
        level = runs.spread(runs.medians(points.reflectance))
        scaled = points.reflectance / level
        scatter, weights = _scatter_and_weights(scaled, runs)
        curves = _coefficients(positions, scaled, weights, runs, intervals) @ basis.T
        noise = _with_error_bars(scatter, scaled, points.error / level, runs)
        channel_errors = _channel_errors(positions, noise, runs, at)

        covered = np.isfinite(channel_errors)
        is_fitted = np.count_nonzero(covered, axis=1) >= 2
        values[points.rows[is_fitted]] = _filled(at, curves[is_fitted], covered[is_fitted])
        errors[points.rows[is_fitted]] = channel_errors[is_fitted]
    return values, errors


def _scatter_and_weights(values: Floats, runs: Runs) -> tuple[Floats, Floats]:
    """Return each point's scatter, and its weight, which is 1 where the scatter is typical."""
    local = local_scatter(values, runs, _NOISE_WINDOW)
    typical = np.maximum(runs.medians(local), SMALLEST_ERROR)
    # The floor keeps one lucky stretch from outweighing the rest.
    floor = np.maximum(_LEAST_NOISE_SHARE * typical, SMALLEST_ERROR)
    scatter = np.maximum(local, runs.spread(floor))
    return scatter, (runs.spread(typical) / scatter) ** 2


def _with_error_bars(scatter: Floats, values: Floats, errors: Floats, runs: Runs) -> Floats:
    """Return each point's noise: its scatter, or nearly its error bar where that is far larger."""
    excess = errors - (_ERRORS_TIMES_SCATTER - 1) * scatter
    larger = excess > scatter
    counts_errors = runs.count(larger) >= _SHARE_OF_LARGER_ERRORS * runs.lengths
    for run, own in runs.chosen(counts_errors & (runs.lengths >= _FEWEST_POINTS_FOR_SCATTER)):
        counts_errors[run] = not _are_deviations(values[own], errors[own])
        larger[own] &= errors[own] < _DUMMY_ERROR
    return np.where(larger & runs.spread(counts_errors), excess, scatter)


def _are_deviations(values: Floats, errors: Floats) -> bool:
    """Return whether the error column is each value's distance from one level, as S3OS2's is."""
    known = errors > 0
    values, errors = values[known], errors[known]
    deviations = np.abs(values - values[errors.argmin()])
    tolerance = _DEVIATION_MATCH * median(errors)
    return bool(errors.min() < tolerance and median(np.abs(errors - deviations)) < tolerance)


def _basis(positions: Floats, intervals: int) -> Floats:
    """Return every B-spline's value, as positions by splines."""
    first = positions.astype(np.intp)  # Of the four B-splines that cover a position.
    heights = np.vander(positions - first, 4, increasing=True) @ _CUBICS.T
    basis = np.zeros((len(positions), intervals + 3))
    np.put_along_axis(basis, first[:, None] + np.arange(4), heights, axis=1)
    return basis


def _coefficients(
    positions: Floats, values: Floats, weights: Floats, runs: Runs, intervals: int
) -> Floats:
    """Solve the weighted least squares of all the spectra at once, as spectra by splines."""
    count = len(runs.lengths)
    own_intervals = positions.astype(np.intp)
    t = positions - own_intervals
    cells = runs.spread(np.arange(count) * intervals) + own_intervals
    (firsts,) = (np.diff(cells, prepend=-1) != 0).nonzero()

    def moments(terms: Floats, powers: int) -> Floats:
        """Return the sums of the terms times 1, t, t² and so on: spectra by intervals by powers."""
        sums = np.empty((powers, count * intervals))
        for power in range(powers):
            sums[power] = np.bincount(cells[firsts], np.add.reduceat(terms, firsts), sums.shape[1])
            terms = terms * t
        return sums.T.reshape(count, intervals, powers)

    overlaps = np.tensordot(moments(weights, 7), _PRODUCTS, axes=(2, 2))
    pulls_by_interval = moments(weights * values, 4) @ _CUBICS.T

    # The points of interval k touch only the splines k to k + 3.
    size = intervals + 3
    normal = np.tile(_SMOOTHING * _curvature_penalty(size), (count, 1, 1))
    pulls = np.zeros((count, size))
    for k in range(intervals):
        normal[:, k : k + 4, k : k + 4] += overlaps[:, k]
    for i in range(4):
        pulls[:, i : i + intervals] += pulls_by_interval[..., i]
    return np.asarray(np.linalg.solve(normal, pulls[..., None])[..., 0])


@cache
def _curvature_penalty(size: int) -> Floats:
    """Return the term that keeps the fit straight where there are too few points to hold it."""
    second_difference = np.diff(np.eye(size), 2, axis=0)
    return np.asarray(second_difference.T @ second_difference + 1e-9 * np.eye(size))


def _channel_errors(positions: Floats, noise: Floats, runs: Runs, at: Floats) -> Floats:
    """Return the error of the mean of one knot interval's points, as spectra by channels."""
    spacings, between = runs.within(np.diff(positions), span=2)
    reach = (_REACH_IN_SPACINGS * between.medians(spacings)).clip(1.0, _LONGEST_REACH)[:, None]
    edges = np.stack([at - reach, at + reach], axis=1)
    weights = 1 / noise**2
    so_far = np.empty_like(edges)  # The sum of the weights of the points below each edge.
    sums = np.zeros(runs.lengths.max() + 1)
    for run, own in enumerate(runs.slices):
        weights[own].cumsum(out=sums[1 : own.stop - own.start + 1])
        so_far[run] = sums[positions[own].searchsorted(edges[run])]
    information = (so_far[:, 1] - so_far[:, 0]) / (2 * reach)

    first = positions[runs.starts, None]
    last = positions[runs.stops - 1, None]
    covered = (information > 0) & (at >= first - _OVERHANG) & (at <= last + _OVERHANG)
    return np.asarray(1 / np.sqrt(np.where(covered, information, np.nan)))


def _filled(at: Floats, curves: Floats, covered: Bools) -> Floats:
    """Bridge gaps, and continue each missing end along the slope of the part next to it."""
    channels = np.arange(len(at))
    first = covered.argmax(axis=1, keepdims=True)
    last = channels[-1] - covered[:, ::-1].argmax(axis=1, keepdims=True)
    filled = np.take_along_axis(curves, channels.clip(first, last), axis=1)
    has_gaps = covered.sum(axis=1, keepdims=True) <= last - first
    for row in np.flatnonzero(has_gaps).tolist():
        filled[row] = np.interp(at, at[covered[row]], curves[row, covered[row]])

    def filled_at(positions: Floats) -> Floats:
        places = np.interp(positions, at, channels)
        below = np.minimum(places.astype(np.intp), channels[-2])
        low, high = (np.take_along_axis(filled, below + step, axis=1) for step in (0, 1))
        return np.asarray(low + (high - low) * (places - below))

    span = np.minimum(_END_FIT_KNOTS, at[last] - at[first])
    blue_slope = (filled_at(at[first] + span) - filled[:, :1]) / span
    red_slope = (filled[:, -1:] - filled_at(at[last] - span)) / span
    filled += blue_slope * np.minimum(at - at[first], 0)
    filled += red_slope * np.maximum(at - at[last], 0)
    return filled
