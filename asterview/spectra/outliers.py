"""Points that cannot be real: spikes, wild ends and fringes. The limits are our choice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.fringes import fringed_points
from asterview.spectra.joined_points import joined_points
from asterview.spectra.medians import MEDIAN_DEVIATION
from asterview.spectra.runs import Runs
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

STEEPEST_BAND = 1.5
"""The fastest that an absorption band changes the level, as a share of it per micron."""

_WINDOW = 11  # The points that give the local level.
_FEWEST_POINTS_TO_JUDGE = 3 * _WINDOW
_SIGMA_PER_MEDIAN_JUMP = 1 / (MEDIAN_DEVIATION * 2**0.5)

_SPIKE_SIGMAS = 7.0
_SMALLEST_SPIKE = 0.03  # As a share of the level, like the other sizes here.

# A wild end scatters this much, or stands this far above the rest.
_WILD_SCATTER = 0.2
_WILD_TIMES_TYPICAL = 4.0
_WILD_TIMES_LEVEL = 6

# A wild tip is a shorter end, in which many points leap to the next.
_SMALLEST_LEAP = 0.1
_FEWEST_LEAPS = 4
_LEAPING_SHARE = 0.45


def with_outliers_masked(spectra: Sequence[Spectrum]) -> list[Spectrum]:
    """Return ground-based spectra with those of their points in use masked that cannot be real."""
    cleaned = list(spectra)
    for batch in joined_points(spectra):
        points = batch.where(batch.is_used, _FEWEST_POINTS_TO_JUDGE)
        if not points:
            continue
        found = _quality_of_points(points.wavelength, points.reflectance, points.runs)
        for run, own in points.runs.chosen(points.runs.count(found != Quality.GOOD.value) > 0):
            row = points.rows[run]
            quality = spectra[row].quality.copy()
            quality[~spectra[row].mask] = found[own]
            cleaned[row] = replace(spectra[row], quality=quality)
    return cleaned


def _quality_of_points(wavelength: Floats, values: Floats, runs: Runs) -> NDArray[np.uint8]:
    """Return the `Quality` of each point. The points are positive, and in rising wavelength."""
    level = runs.running_medians(values, _WINDOW)
    jumps = np.abs(np.diff(values, append=0))
    jumps[runs.stops - 1] = jumps[runs.stops - 2]
    scatter = runs.running_medians(jumps, 2 * _WINDOW + 1) * _SIGMA_PER_MEDIAN_JUMP / level
    typical = runs.spread(runs.medians(scatter))

    quality = np.zeros(len(values), dtype=np.uint8)
    excess = np.abs(values / level - 1)
    quality[_is_spike(wavelength, excess, np.maximum(scatter, typical), runs)] = Quality.SPIKE.value

    is_noisy = scatter > np.maximum(_WILD_SCATTER, _WILD_TIMES_TYPICAL * typical)
    is_too_high = level / runs.spread(runs.medians(level)) > _WILD_TIMES_LEVEL
    is_wild = is_noisy | is_too_high
    for _, own in runs.chosen(runs.count(is_wild) > 0):
        _mask_wild_ends(quality[own], is_wild[own])

    is_good = quality == Quality.GOOD.value
    is_fringed = fringed_points(values[is_good], Runs(runs.count(is_good)))
    quality[np.flatnonzero(is_good)[is_fringed]] = Quality.FRINGED.value

    leaps = jumps / level > np.maximum(_SMALLEST_LEAP, _SPIKE_SIGMAS * typical)
    for _, own in runs.chosen(runs.count(leaps) >= _FEWEST_LEAPS):
        _mask_wild_tips(quality[own], leaps[own])
    return quality


def _is_spike(wavelength: Floats, excess: Floats, noise: Floats, runs: Runs) -> Bools:
    stands_out = excess > np.maximum(_SPIKE_SIGMAS * noise, _SMALLEST_SPIKE)
    if not stands_out.any():
        return stands_out
    # On a coarse grid a real absorption band fits inside the window, and must not count.
    spacing = np.gradient(wavelength)
    spacing[runs.starts] = wavelength[runs.starts + 1] - wavelength[runs.starts]
    spacing[runs.stops - 1] = wavelength[runs.stops - 1] - wavelength[runs.stops - 2]
    deepest_band = STEEPEST_BAND * _WINDOW * runs.running_medians(spacing, _WINDOW)
    return stands_out & (excess > _SMALLEST_SPIKE + deepest_band)


def _mask_wild_ends(quality: NDArray[np.uint8], wild: Bools) -> None:
    quality[: _wild_end_length(wild)] = Quality.WILD_END.value
    quality[len(quality) - _wild_end_length(wild[::-1]) :] = Quality.WILD_END.value


def _wild_end_length(wild: Bools) -> int:
    """Return how many of the first points form a wild end, which is a quarter at the most."""
    (outer,) = wild[: len(wild) // 4].nonzero()
    if not len(outer):
        return 0
    length = int(outer[-1]) + 1
    # A noisy telluric band has good data beyond it, so less than half of that stretch is wild.
    return length if 2 * len(outer) > length else 0


def _mask_wild_tips(quality: NDArray[np.uint8], leaps: Bools) -> None:
    """Mask the ends that are too short or too mild to show in the running scatter.

    `leaps` says which points lie far from the next one.
    """
    leaps_backwards = leaps[-2::-1]
    blue_tip = quality[: _wild_tip_length(leaps)]
    red_tip = quality[len(quality) - _wild_tip_length(leaps_backwards) :]
    for tip in (blue_tip, red_tip):
        tip[tip != Quality.FRINGED.value] = Quality.WILD_END.value


def _wild_tip_length(leaps: Bools) -> int:
    (outer,) = leaps[: len(leaps) // 4].nonzero()
    (pauses,) = (outer[1:] - outer[:-1] > _WINDOW).nonzero()
    if len(pauses):
        outer = outer[: pauses[0] + 1]
    if len(outer) < _FEWEST_LEAPS:
        return 0
    length = int(outer[-1]) + 1
    is_calm_beyond = not leaps[length : length + _WINDOW].any()
    is_dense = len(outer) > _LEAPING_SHARE * length
    return length if is_calm_beyond and is_dense else 0
