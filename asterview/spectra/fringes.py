"""Fringes: the regular swings that a thin detector leaves at the end of a spectrum."""

import numpy as np

from asterview.spectra.medians import median, off_line_noise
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


def fringed_ends(values: Floats) -> tuple[int, int]:
    """Return how many points at the blue and at the red end swing up and down, as fringes do."""
    if len(values) < 2 * _BINS:
        return 0, 0
    edges = np.arange(_BINS + 1) * len(values) // _BINS
    starts = edges[:-1]
    counts = edges[1:] - starts
    means = np.add.reduceat(values, starts) / counts
    # A slope, however steep, is its own running median. Only turns stand out from it.
    around = means.take(_NEIGHBOURS)
    around.sort(axis=1)
    trend = around[:, _REACH]
    swings = np.abs(means / trend - 1)
    if np.count_nonzero(swings > _SMALLEST_SWING) < _FEWEST_FRINGED_BINS:
        return 0, 0

    # Plain noise needs no mask, because the fit gives noisy points little weight.
    noise = np.pad(off_line_noise(values), 1, "edge")
    scatter = np.add.reduceat(noise, starts) / counts
    swings[swings < _SWING_SIGMAS * scatter / np.sqrt(counts) / trend] = 0

    typical = median(off_line_noise(np.log(means)))
    strong_swing = max(_SMALLEST_SWING, _SWING_TIMES_TYPICAL * typical)
    blue_bins = _fringed_bins(swings, strong_swing)
    red_bins = _fringed_bins(swings[::-1], strong_swing)
    return int(edges[blue_bins]), int(len(values) - edges[_BINS - red_bins])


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
