"""Bring spectra onto a model's wavelength grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from asterview.spectra import gaia
from asterview.spectra.cleaning import median, off_line_noise, running_median
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum
from asterview.spectra.spectrum_columns import Banded, Spectra

LUO_CHANNELS = 0.435 * (1 + 1 / 200) ** np.arange(1, 152)

_BLEND = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6
_FEWEST_POINTS = 4
_SMOOTHING = 0.02
_END_FIT_KNOTS = 3
_SMALLEST_ERROR, _LARGEST_ERROR = 1e-3, 1e3
# MIT's honest error bars run up to about this many times the scatter that the models learned from.
_ERRORS_TIMES_SCATTER = 3.0
_SHARE_OF_LARGER_ERRORS = 0.15  # Fewer points than this scatter little by chance.
# Some surveys give a point with no known error one of about 1, however smooth the spectrum is.
_DUMMY_ERROR = 0.5
_FEWEST_POINTS_FOR_SCATTER = 30
_DEVIATION_MATCH = 0.4
_POOR_BAND_ERROR = 0.03
_UNKNOWN_BAND_ERROR = 0.03


@dataclass(frozen=True)
class Resampled:
    """Spectra by channels, each normalised at the anchor wavelength.

    `values` is finite: gaps are bridged and missing ends extrapolated. `errors` is NaN in just
    those channels, so it also says what was measured.
    """

    values: Floats
    errors: Floats

    @property
    def covered(self) -> Bools:
        return np.isfinite(self.errors)

    def __getitem__(self, rows: slice | Bools | np.typing.NDArray[np.intp]) -> "Resampled":
        return Resampled(self.values[rows], self.errors[rows])

    def signal_to_noise(self) -> Floats:
        """The mean over the measured channels; zero for a spectrum that has none."""
        total = np.nansum(np.abs(self.values) / self.errors, axis=1)
        return np.asarray(total / np.maximum(self.covered.sum(axis=1), 1))


@dataclass(frozen=True)
class Grid:
    """Channels in micron. Ground spectra are fitted by splines with knots `knot_spacing` apart."""

    wavelengths: tuple[float, ...]
    anchor: float
    knot_spacing: float

    def resample(self, spectra: Sequence[Spectrum]) -> Resampled:
        channels = np.array(self.wavelengths)
        values = np.ones((len(spectra), len(channels)))
        errors = np.full_like(values, np.nan)
        spectra = Spectra.of(spectra)
        for row in np.flatnonzero(spectra.column("instrument") != "gaia").tolist():
            if fitted := self._fit_spline(spectra[row], channels):
                values[row], errors[row] = fitted
        for banded in spectra.by_bands():
            values[banded.positions], errors[banded.positions] = _interpolate_bands(
                banded, channels
            )

        weights = _interpolation_weights(np.array([self.anchor]), channels)[0]
        scale = np.maximum(values @ weights, 0.05 * np.abs(values).mean(axis=1))[:, None]
        return Resampled(values / scale, (errors / scale).clip(_SMALLEST_ERROR, _LARGEST_ERROR))

    def _fit_spline(self, spectrum: Spectrum, channels: Floats) -> tuple[Floats, Floats] | None:
        """Fit a cubic spline to the points, weighted by their own scatter.

        The channels' errors come from that scatter too, or from the error bars if they exceed it.
        """
        step = self.knot_spacing
        start = channels[0] - step
        intervals = int((channels[-1] - start) / step) + 2
        x = (spectrum.wavelength - start) / step
        used = ~spectrum.mask & (x >= 0) & (x < intervals)
        if used.sum() < _FEWEST_POINTS:
            return None
        x, y = x[used], spectrum.reflectance[used]
        level = median(y)
        y = y / level
        at = (channels - start) / step

        noise = _point_noise(y)
        weights = (median(noise) / noise) ** 2
        basis = _spline_basis(x, intervals)
        weighted = basis.T * weights
        normal = weighted @ basis + _SMOOTHING * _curvature_penalty(intervals + 3)
        values = _channel_basis(at.tobytes(), intervals) @ np.linalg.solve(normal, weighted @ y)

        noise = _with_error_bars(noise, y, spectrum.error[used] / level)
        # A channel's error is that of the mean of the points within one knot interval.
        information = np.concatenate([[0.0], np.cumsum(noise**-2)])
        reach = max(1.0, min(3.0, 0.75 * median(np.diff(x))))
        nearby = (
            information[np.searchsorted(x, at + reach)]
            - information[np.searchsorted(x, at - reach)]
        )
        covered = (nearby > 0) & (at >= x[0] - 0.25) & (at <= x[-1] + 0.25)
        if covered.sum() < 2:
            return None
        errors = np.full(len(at), np.nan)
        errors[covered] = np.sqrt(2 * reach / nearby[covered])
        return _fill(at, values, covered), errors


GAIA_GRID = Grid(tuple(gaia.BANDS), anchor=0.55, knot_spacing=0.044)


def _spline_basis(x: Floats, intervals: int) -> Floats:
    """Cubic B-splines on knots at the integers (scipy's would triple the start-up time)."""
    first = x.astype(np.intp)
    t = x - first
    basis = np.zeros((len(x), intervals + 3))
    columns = first[:, None] + np.arange(4)
    basis[np.arange(len(x))[:, None], columns] = np.vander(t, 4, increasing=True) @ _BLEND
    return basis


@cache
def _channel_basis(channels: bytes, intervals: int) -> Floats:
    return _spline_basis(np.frombuffer(channels), intervals)


@cache
def _curvature_penalty(size: int) -> Floats:
    """Keeps the fit straight where there are too few points to hold it."""
    second_difference = np.diff(np.eye(size), 2, axis=0)
    return np.asarray(second_difference.T @ second_difference + 1e-9 * np.eye(size))


def _point_noise(y: Floats) -> Floats:
    local = running_median(off_line_noise(y), 21)
    local = np.concatenate([local[:1], local, local[-1:]])
    # The floor keeps one lucky stretch from outweighing the rest.
    return np.maximum(local, max(0.7 * median(local), _SMALLEST_ERROR))


def _with_error_bars(scatter: Floats, values: Floats, errors: Floats) -> Floats:
    """Each point's noise: its scatter, or nearly its error bar where that is far larger."""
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
    """Whether the error column is each value's distance from one level, as that of S3OS2 is."""
    known = errors > 0
    values, errors = values[known], errors[known]
    deviations = np.abs(values - values[errors.argmin()])
    tolerance = _DEVIATION_MATCH * median(errors)
    return bool(errors.min() < tolerance and median(np.abs(errors - deviations)) < tolerance)


def _fill(at: Floats, values: Floats, covered: Bools) -> Floats:
    """Bridge gaps, and continue each missing end along the slope of the part next to it."""
    if covered.all():
        return values
    x, y = at[covered], values[covered]
    span = min(_END_FIT_KNOTS, x[-1] - x[0])
    inner_left, inner_right = np.interp([x[0] + span, x[-1] - span], x, y)
    filled = np.interp(at, x, y)
    filled += np.minimum(at - x[0], 0) * (inner_left - y[0]) / span
    filled += np.maximum(at - x[-1], 0) * (y[-1] - inner_right) / span
    return np.asarray(filled)


def _interpolation_weights(at: Floats, bands: Floats) -> Floats:
    """The matrix that interpolates linearly from `bands` to `at`."""
    positions = np.interp(at, bands, np.arange(len(bands))).round(4)
    return np.asarray(np.maximum(1 - np.abs(positions[:, None] - np.arange(len(bands))), 0))


def _interpolate_bands(spectra: Banded, channels: Floats) -> tuple[Floats, Floats]:
    """Resample Gaia spectra that share their bands, all at once, keeping their error bars."""
    _, bands, values, errors, quality = spectra
    masked = quality >= Quality.FLAGGED.value

    level = np.where(masked, 0, values).sum(axis=1) / np.maximum((~masked).sum(axis=1), 1)
    level = np.where(level > 0, level, 1)[:, None]
    errors = np.where(np.isfinite(errors), errors, _UNKNOWN_BAND_ERROR * level)
    values = _bridge_masked(values, masked)
    errors = np.hypot(errors, (quality == Quality.POOR.value) * _POOR_BAND_ERROR * values)

    weights = _interpolation_weights(channels, bands).T
    outside = (channels < bands[0] - 1e-4) | (channels > bands[-1] + 1e-4)
    unmeasured = (masked @ weights > 0) | outside
    return values @ weights, np.where(unmeasured, np.nan, errors @ weights)


def _bridge_masked(values: Floats, masked: Bools) -> Floats:
    """Interpolate across masked bands, and hold the last good value at a masked end."""
    count = values.shape[1]
    index = np.arange(count)
    before = np.maximum.accumulate(np.where(masked, -1, index), axis=1)
    after = np.minimum.accumulate(np.where(masked, count, index)[:, ::-1], axis=1)[:, ::-1]
    before, after = np.where(before < 0, after, before), np.where(after == count, before, after)
    known = np.where(masked, 1.0, values)
    low, high = (np.take_along_axis(known, i.clip(0, count - 1), axis=1) for i in (before, after))
    return np.asarray(low + (high - low) * (index - before) / np.maximum(after - before, 1))
