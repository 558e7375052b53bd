"""Points that cannot be real: spikes, wild ends and fringes. The limits are our choice."""

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.fringes import fringed_ends
from asterview.spectra.medians import MEDIAN_DEVIATION, median, running_median
from asterview.spectra.spectrum import Bools, Floats, Quality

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


def quality_of_points(wavelength: Floats, values: Floats) -> NDArray[np.uint8]:
    """Return the `Quality` of each point. The points are positive, and in rising wavelength."""
    quality = np.zeros(len(values), dtype=np.uint8)
    if len(values) < _FEWEST_POINTS_TO_JUDGE:
        return quality
    level = running_median(values, _WINDOW)
    excess = np.abs(values / level - 1)
    following = np.concatenate([values[1:], values[-2:-1]])
    jumps = np.abs(following - values)
    if _is_calm(wavelength, level, excess, jumps):
        _mask_fringes(quality, values)
        return quality

    scatter = running_median(jumps, 2 * _WINDOW + 1) * _SIGMA_PER_MEDIAN_JUMP / level
    typical = median(scatter)
    noise = np.maximum(scatter, typical)
    quality[_is_spike(wavelength, excess, noise)] = Quality.SPIKE.value

    is_noisy = scatter > max(_WILD_SCATTER, _WILD_TIMES_TYPICAL * typical)
    is_too_high = level / median(level) > _WILD_TIMES_LEVEL
    _mask_wild_ends(quality, is_noisy | is_too_high)
    _mask_fringes(quality, values)
    _mask_wild_tips(quality, jumps / level > max(_SMALLEST_LEAP, _SPIKE_SIGMAS * typical))
    return quality


def _is_calm(wavelength: Floats, level: Floats, excess: Floats, jumps: Floats) -> bool:
    """Return whether a spectrum is too smooth for a spike or a wild end, whatever its scatter.

    Most are, and then the scatter, which is slow to find, is not needed.
    """
    lowest = level.min()
    if jumps.max() >= _SMALLEST_LEAP * lowest or level.max() >= _WILD_TIMES_LEVEL * lowest:
        return False
    finest_spacing = (wavelength[1:] - wavelength[:-1]).min()
    return bool(excess.max() < _SMALLEST_SPIKE + STEEPEST_BAND * _WINDOW * finest_spacing)


def _is_spike(wavelength: Floats, excess: Floats, noise: Floats) -> Bools:
    stands_out = excess > np.maximum(_SPIKE_SIGMAS * noise, _SMALLEST_SPIKE)
    if not stands_out.any():
        return stands_out
    # On a coarse grid a real absorption band fits inside the window, and must not count.
    spacing = running_median(np.gradient(wavelength), _WINDOW)
    deepest_band = STEEPEST_BAND * _WINDOW * spacing
    return stands_out & (excess > _SMALLEST_SPIKE + deepest_band)


def _mask_wild_ends(quality: NDArray[np.uint8], wild: Bools) -> None:
    if not wild.any():
        return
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


def _mask_fringes(quality: NDArray[np.uint8], values: Floats) -> None:
    (good,) = (quality == Quality.GOOD.value).nonzero()
    blue, red = fringed_ends(values[good])
    if blue or red:
        quality[good[:blue]] = Quality.FRINGED.value
        quality[good[len(good) - red :]] = Quality.FRINGED.value


def _mask_wild_tips(quality: NDArray[np.uint8], leaps: Bools) -> None:
    """Mask the ends that are too short or too mild to show in the running scatter.

    `leaps` says which points lie far from the next one.
    """
    if np.count_nonzero(leaps) < _FEWEST_LEAPS:
        return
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
