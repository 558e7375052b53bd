"""Fringes: the regular swings that a thin detector leaves at the end of a spectrum."""

import numpy as np

from asterview.spectra.block_sequence import Positions
from asterview.spectra.medians import median, off_line_noise
from asterview.spectra.runs import Runs
from asterview.spectra.spectrum import Bools, Floats

# Set on the fringed red ends of PRIMASS-L, so that the other surveys' bands stay unmasked.
_BINS = 64
_REACH = 3  # The bins on each side that give the trend.
_SMALLEST_SWING = 0.06  # As a share of the trend.
_SWING_TIMES_TYPICAL = 5.0
_SWING_SIGMAS = 2.5
_FEWEST_FRINGED_BINS = 4
_MOST_FRINGED_BINS = 24
_FRINGED_SHARE = 0.35

# A row for each bin, with the bins around it. The first and the last stand in beyond the ends.
_NEIGHBOURS = (np.arange(_BINS)[:, None] + np.arange(-_REACH, _REACH + 1)).clip(0, _BINS - 1)


def fringed_points(values: Floats, runs: Runs) -> Bools:
    """Return which points lie in an end that swings up and down, as fringes do."""
    is_long = runs.lengths >= 2 * _BINS
    # A row for each spectrum that is long enough.
    edges = runs.starts[is_long, None] + np.arange(_BINS + 1) * runs.lengths[is_long, None] // _BINS
    sums = np.add.reduceat(np.append(values, 0), edges.ravel()).reshape(edges.shape)
    means = sums[:, :-1] / np.diff(edges)
    # A slope, however steep, is its own running median. Only turns stand out from it.
    trends = np.sort(means.take(_NEIGHBOURS, axis=1))[..., _REACH]
    swings = np.abs(means / trends - 1)
    is_swinging = np.count_nonzero(swings > _SMALLEST_SWING, axis=1) >= _FEWEST_FRINGED_BINS

    is_fringed = np.zeros(len(values), dtype=bool)
    for row in np.flatnonzero(is_swinging).tolist():
        own = edges[row]
        blue, red = _fringed_ends(values, own, means[row], trends[row], swings[row])
        is_fringed[own[0] : own[blue]] = True
        is_fringed[own[_BINS - red] : own[_BINS]] = True
    return is_fringed


def _fringed_ends(
    values: Floats, edges: Positions, means: Floats, trend: Floats, swings: Floats
) -> tuple[int, int]:
    """Return how many of one spectrum's bins are fringed at the blue and at the red end."""
    # Plain noise needs no mask, because the fit gives noisy points little weight.
    inner = off_line_noise(values[edges[0] : edges[-1]])
    noise = np.concatenate([inner[:1], inner, inner[-1:]])
    counts = edges[1:] - edges[:-1]
    scatter = np.add.reduceat(noise, edges[:-1] - edges[0]) / counts
    swings[swings < _SWING_SIGMAS * scatter / np.sqrt(counts) / trend] = 0

    typical = median(off_line_noise(np.log(means)))
    strong_swing = max(_SMALLEST_SWING, _SWING_TIMES_TYPICAL * typical)
    return _fringed_bins(swings, strong_swing), _fringed_bins(swings[::-1], strong_swing)


def _fringed_bins(swings: Floats, strong_swing: float) -> int:
    """Return how many of the first bins are fringed."""
    if not _swinging_stretch(swings > strong_swing):
        return 0
    # Fringes fade gradually, so the weak ones next to strong ones go too.
    return _swinging_stretch(swings > strong_swing / 2)


def _swinging_stretch(swinging: Bools) -> int:
    """Return the length of the longest stretch from the first bin in which many bins swing."""
    outer = swinging[:_MOST_FRINGED_BINS]
    so_far = outer.cumsum()
    if so_far[-1] < _FEWEST_FRINGED_BINS:
        return 0
    is_dense = so_far >= _FRINGED_SHARE * np.arange(1, len(outer) + 1)
    follows_another = np.convolve(outer, np.ones(_REACH + 1))[: len(outer)] > 1
    (ends,) = (outer & is_dense & follows_another & (so_far >= _FEWEST_FRINGED_BINS)).nonzero()
    if not len(ends):
        return 0
    return int(ends[-1]) + 2  # One more bin goes, after the last that swings.
