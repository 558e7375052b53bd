"""Smooth fits to ground-based spectra, with an error for each channel.

The fit is a cubic B-spline with evenly spaced knots, and positions here count in knots. It is our
own because importing scipy's takes 0.5 s, which is longer than classifying a file does. Unless a
comment says more, the limits are our choice, and the shipped models were trained with them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.medians import median, off_line_noise, running_median
from asterview.spectra.spectrum import Bools, Floats, Spectrum

SMALLEST_ERROR = 1e-3
"""No point or channel is trusted further than this share of the level."""

# A row for each of the four B-splines that cover an interval: the factors of 1, t, t² and t³.
_CUBICS = np.array([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6
_SMOOTHING = 0.02
_FEWEST_POINTS = 4
_SPECTRA_AT_ONCE = 32  # Enough to share numpy's overhead, and few enough to stay in the cache.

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


@dataclass(slots=True)
class _Points:
    """One spectrum's usable points, with their values over the median.

    `weights` come from the scatter alone, and `noise` allows for the error bars too.
    """

    row: int
    positions: Floats
    values: Floats
    weights: Floats
    noise: Floats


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

    for first in range(0, len(spectra), _SPECTRA_AT_ONCE):
        batch = []
        for row, spectrum in enumerate(spectra[first : first + _SPECTRA_AT_ONCE], first):
            positions = (spectrum.wavelength - start) / knot_spacing
            used = ~spectrum.mask & (positions >= 0) & (positions < intervals)
            if np.count_nonzero(used) >= _FEWEST_POINTS:
                batch.append(_weighed(row, spectrum, positions, used))
        if not batch:
            continue
        curves = _coefficients(batch, intervals) @ basis.T
        for points, curve, error in zip(batch, curves, _channel_errors(batch, at), strict=True):
            covered = np.isfinite(error)
            if np.count_nonzero(covered) >= 2:
                values[points.row] = _filled(at, curve, covered)
                errors[points.row] = error
    return values, errors


def _weighed(row: int, spectrum: Spectrum, positions: Floats, used: Bools) -> _Points:
    values = spectrum.reflectance[used]
    level = median(values)
    values = values / level

    local = running_median(off_line_noise(values), _NOISE_WINDOW)
    local = np.concatenate([local[:1], local, local[-1:]])
    typical = max(median(local), SMALLEST_ERROR)
    # The floor keeps one lucky stretch from outweighing the rest.
    scatter = np.maximum(local, max(_LEAST_NOISE_SHARE * typical, SMALLEST_ERROR))

    noise = _with_error_bars(scatter, values, spectrum.error[used] / level)
    return _Points(row, positions[used], values, (typical / scatter) ** 2, noise)


def _with_error_bars(scatter: Floats, values: Floats, errors: Floats) -> Floats:
    """Return each point's noise: its scatter, or nearly its error bar where that is far larger."""
    excess = errors - (_ERRORS_TIMES_SCATTER - 1) * scatter
    larger = excess > scatter
    if np.count_nonzero(larger) < _SHARE_OF_LARGER_ERRORS * len(larger):
        return scatter
    if len(scatter) >= _FEWEST_POINTS_FOR_SCATTER:
        if _are_deviations(values, errors):
            return scatter
        larger &= errors < _DUMMY_ERROR
    return np.where(larger, excess, scatter)


def _are_deviations(values: Floats, errors: Floats) -> bool:
    """Return whether the error column is each value's distance from one level, as S3OS2's is."""
    known = errors > 0
    values, errors = values[known], errors[known]
    deviations = np.abs(values - values[errors.argmin()])
    tolerance = _DEVIATION_MATCH * median(errors)
    return bool(errors.min() < tolerance and median(np.abs(errors - deviations)) < tolerance)


def _covering_splines(positions: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Return the first of the four B-splines that cover each position, and their four heights."""
    first = positions.astype(np.intp)
    t = positions - first
    return first, _CUBICS @ np.array([np.ones_like(t), t, t * t, t * t * t])


def _basis(positions: Floats, intervals: int) -> Floats:
    """Return every B-spline's value, as positions by splines."""
    first, heights = _covering_splines(positions)
    basis = np.zeros((len(positions), intervals + 3))
    for offset, height in enumerate(heights):
        basis[np.arange(len(positions)), first + offset] = height
    return basis


def _coefficients(batch: Sequence[_Points], intervals: int) -> Floats:
    """Solve the weighted least squares of all the spectra at once, as spectra by splines."""
    size = intervals + 3
    first, heights = _covering_splines(np.concatenate([points.positions for points in batch]))
    values = np.concatenate([points.values for points in batch])
    weighted = heights * np.concatenate([points.weights for points in batch])
    owners = np.repeat(np.arange(len(batch)), [len(points.values) for points in batch])
    cells = owners * intervals + first

    def sum_by_interval(terms: Floats) -> Floats:
        sums = np.bincount(cells, terms, minlength=len(batch) * intervals)
        return np.asarray(sums, float).reshape(len(batch), intervals)

    # The points of interval k touch only the splines k to k + 3.
    k = np.arange(intervals)
    normal = np.tile(_SMOOTHING * _curvature_penalty(size), (len(batch), 1, 1))
    pulls = np.zeros((len(batch), size))
    for i in range(4):
        pulls[:, k + i] += sum_by_interval(weighted[i] * values)
        normal[:, k + i, k + i] += sum_by_interval(weighted[i] * heights[i])
        for j in range(i):
            overlap = sum_by_interval(weighted[i] * heights[j])
            normal[:, k + i, k + j] += overlap
            normal[:, k + j, k + i] += overlap
    return np.asarray(np.linalg.solve(normal, pulls[..., None])[..., 0])


def _curvature_penalty(size: int) -> Floats:
    """Return the term that keeps the fit straight where there are too few points to hold it."""
    second_difference = np.diff(np.eye(size), 2, axis=0)
    return np.asarray(second_difference.T @ second_difference + 1e-9 * np.eye(size))


def _channel_errors(batch: Sequence[_Points], at: Floats) -> Floats:
    """Return the error of the mean of one knot interval's points, as spectra by channels."""
    information = np.empty((len(batch), len(at)))  # The sum of 1/σ² for each knot interval.
    for row, points in enumerate(batch):
        positions = points.positions
        spacing = median(positions[1:] - positions[:-1])
        reach = min(max(_REACH_IN_SPACINGS * spacing, 1.0), _LONGEST_REACH)
        so_far = np.zeros(len(positions) + 1)
        so_far[1:] = (1 / points.noise**2).cumsum()
        starts = positions.searchsorted(at - reach)
        stops = positions.searchsorted(at + reach)
        information[row] = (so_far[stops] - so_far[starts]) / (2 * reach)

    first = np.array([[points.positions[0]] for points in batch])
    last = np.array([[points.positions[-1]] for points in batch])
    covered = (information > 0) & (at >= first - _OVERHANG) & (at <= last + _OVERHANG)
    return np.asarray(1 / np.sqrt(np.where(covered, information, np.nan)))


def _filled(at: Floats, curve: Floats, covered: Bools) -> Floats:
    """Bridge gaps, and continue each missing end along the slope of the part next to it."""
    positions, values = at[covered], curve[covered]
    if len(positions) == len(at):
        return curve
    first, last = positions[0], positions[-1]
    span = min(_END_FIT_KNOTS, last - first)
    filled = np.interp(at, positions, values)
    if not covered[0]:
        blue_slope = (np.interp(first + span, positions, values) - values[0]) / span
        filled += blue_slope * np.minimum(at - first, 0)
    if not covered[-1]:
        red_slope = (values[-1] - np.interp(last - span, positions, values)) / span
        filled += red_slope * np.maximum(at - last, 0)
    return np.asarray(filled)
