"""How two spectra compare where both have points: their ratio, its error, and their mismatch."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from asterview.spectra.bins import BIN_OF_ONE_POINT, Binned, binned, is_telluric, scatter
from asterview.spectra.spectrum import Bools, Floats, Spectrum

# These are our choice. Wavelengths are in micron.
_FEWEST_FOR_SCATTER = 30
_WIDEST_BRIDGE = 0.02  # A narrower gap, such as a masked spike leaves, is interpolated across.
_BRIDGE_IN_SPACINGS = 2.5
_FEWEST_SHARED_POINTS = 3
_COMPARED_BIN = 0.02
_FEWEST_BINS = 4
_THERMAL_START = 2.1  # Beyond it, sound spectra of one asteroid differ by their heat.
_LEAST_BIN_ERROR = 0.003  # Keeps a few very precise bins from deciding alone.
_NOISE_SIGMAS = 3.0
_LEAST_SCALE_ERROR = 0.005


@dataclass(frozen=True)
class Overlap:
    """The range that two spectra share, in micron, and how they compare in it.

    Attributes
    ----------
    factor
        What brings the second spectrum to the scale of the first.
    error
        The factor's, as a share of it. Where the shapes differ, the factor depends on where they
        are tied together, so their difference is part of the error.
    mismatch
        The root mean square by which the scaled spectra differ beyond all that noise could
        explain, as a share of the reflectance.
    """

    low: float
    high: float
    factor: float
    error: float
    mismatch: float


def usable_points(spectrum: Spectrum) -> Binned:
    """Return the unmasked points, with errors that are no smaller than their scatter."""
    points = binned(spectrum, BIN_OF_ONE_POINT)
    if len(points.values) < _FEWEST_FOR_SCATTER:
        return points
    errors = np.maximum(points.errors, scatter(points.values))
    return Binned(points.wavelength, points.values, errors)


def spacing_of(points: Binned) -> float:
    """Return the usual distance between neighbouring points."""
    return float(np.median(np.diff(points.wavelength)))


def on_grid(points: Binned, grid: Floats) -> tuple[Floats, Floats]:
    """Return the values and errors at other wavelengths, with NaN where there are no points near.

    Points that are closer together than the grid's are averaged first.
    """
    # A grid point beside a gap, or at an end, must not stand for points that lie far from it.
    spacings = np.diff(grid)
    reach = np.minimum(np.append(spacings, np.inf), np.insert(spacings, 0, np.inf)) / 2
    edges = np.column_stack([grid - reach, grid + reach]).ravel()
    places = np.searchsorted(np.maximum.accumulate(edges), points.wavelength)
    _, cells, counts = np.unique(places, return_inverse=True, return_counts=True)
    x = np.bincount(cells, points.wavelength) / counts
    values = np.interp(grid, x, np.bincount(cells, points.values) / counts)
    errors = np.interp(grid, x, np.sqrt(np.bincount(cells, points.errors**2)) / counts)
    is_covered = covered_by(points, grid)
    return np.where(is_covered, values, np.nan), np.where(is_covered, errors, np.nan)


def covered_by(points: Binned, at: Floats) -> Bools:
    """Return which wavelengths lie on a point, or between two that have no wide gap."""
    x = np.concatenate([[-np.inf], points.wavelength, [np.inf]])
    before = x[np.searchsorted(x, at, "right") - 1]
    after = x[np.searchsorted(x, at, "left")]
    widest = max(_WIDEST_BRIDGE, _BRIDGE_IN_SPACINGS * spacing_of(points))
    return np.asarray(after - before <= widest)


def overlap_of(first: Binned, second: Binned) -> Overlap | None:
    """Compare two spectra. Return None if they share too few points for that."""
    coarser, finer = sorted((first, second), key=spacing_of, reverse=True)
    values, errors = on_grid(finer, coarser.wavelength)
    shared = np.isfinite(values)
    if shared.sum() < _FEWEST_SHARED_POINTS:
        return None
    low, high = coarser.wavelength[shared][[0, -1]].tolist()
    clear = shared & ~is_telluric(coarser.wavelength) & (coarser.wavelength < _THERMAL_START)
    used = clear if 2 * clear.sum() > shared.sum() else shared

    logs = np.log(coarser.values / values)[used]
    variances = ((coarser.errors / coarser.values) ** 2 + (errors / values) ** 2)[used]
    logs, variances = _in_bins(coarser.wavelength[used], logs, variances)
    weights = 1 / (variances + _LEAST_BIN_ERROR**2)
    weights /= weights.sum()
    offset = float(weights @ logs)
    squares = float(weights @ (logs - offset) ** 2)
    offset_variance = float(weights**2 @ variances)
    noise_squares = float(weights @ variances) - offset_variance
    most_noise_squares = noise_squares * (1 + _NOISE_SIGMAS * sqrt(2 / (len(logs) - 1)))
    error = sqrt(offset_variance + max(squares - noise_squares, 0) + _LEAST_SCALE_ERROR**2)
    factor = float(np.exp(offset if coarser is first else -offset))
    return Overlap(low, high, factor, error, sqrt(max(squares - most_noise_squares, 0)))


def _in_bins(x: Floats, logs: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Return the weighted means of a ratio's logarithm in bins, and their variances."""
    width = min(_COMPARED_BIN, (x[-1] - x[0]) / _FEWEST_BINS)
    _, bins = np.unique((x - x[0]) // width, return_inverse=True)
    precisions = np.bincount(bins, 1 / variances)
    return np.bincount(bins, logs / variances) / precisions, 1 / precisions
