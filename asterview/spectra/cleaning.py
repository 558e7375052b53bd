"""Put a ground-based spectrum's points in order, and mask those that cannot be real."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.segments import describe_scalings, segment_factors
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

_WINDOW = 11
_FEWEST_POINTS_TO_JUDGE = 3 * _WINDOW
_SPIKE_SIGMAS = 7.0
_SMALLEST_SPIKE = 0.03
STEEPEST_BAND = 1.5  # Relative change per micron.
_WILD_SCATTER = 0.2
_WILD_TIMES_TYPICAL = 4.0
_SMALLEST_LEAP, _FEWEST_LEAPS, _LEAPING_SHARE = 0.1, 4, 0.45
# Set on the fringed red ends of PRIMASS-L, so that the other surveys' bands stay unmasked.
_FRINGE_BINS = 64
_FRINGE_WINDOW = 7
_SMALLEST_FRINGE = 0.06
_FRINGE_TIMES_TYPICAL = 5.0
_FRINGE_SIGMAS = 2.5
_FEWEST_FRINGED_BINS, _MOST_FRINGED_BINS = 4, 24
_FRINGED_SHARE = 0.35
_SENTINELS = (99.0, 99.9, 99.99, 99.999, 999.0, 999.9, 999.99, 9999.0, 99999.0)
_SIGMA_PER_MEDIAN_STEP = 1 / (0.6745 * np.sqrt(2))


def cleaned_spectrum(
    wavelength: Floats, values: Floats, errors: Floats, flagged: Bools | None = None
) -> Spectrum:
    """A spectrum with its segments on one scale, its points in order and the bad ones masked.

    Parameters
    ----------
    wavelength
        In micron, in the order of the file's rows, which shows where each segment begins.
    values, errors
        On any scale. An unknown error is NaN.
    flagged
        True at the points that the file marks as bad.
    """
    placed = np.isfinite(wavelength) & (wavelength > 0)
    real = placed.copy()
    real[placed] = ~is_placeholder(values[placed])
    judged = real if flagged is None else real & ~flagged

    factors, scalings = segment_factors(wavelength[judged], values[judged])
    if scalings:
        # A flagged point takes the factor of the rows around it.
        around = np.interp(np.arange(len(values)), np.flatnonzero(judged), factors)
        values = np.where(real, values * around, values)
        errors = errors * around

    rows = np.flatnonzero(placed)
    # Overlapping segments repeat wavelengths: the second key makes their order in the file moot.
    rows = rows[np.lexsort((values[rows], wavelength[rows]))]
    wavelength, values, errors = wavelength[rows], values[rows], errors[rows]
    real, judged = real[rows], judged[rows]

    quality = np.full(len(rows), Quality.PLACEHOLDER.value, dtype=np.uint8)
    quality[real] = Quality.FLAGGED.value
    quality[judged] = _judge(wavelength[judged], values[judged])
    errors = np.where(real & (errors > 0) & np.isfinite(errors), errors, np.nan)
    return Spectrum(wavelength, values, errors, quality, notes=describe_scalings(scalings))


def is_placeholder(values: Floats) -> Bools:
    placeholder = ~(np.isfinite(values) & (values > 0))
    suspects = values >= _SENTINELS[0]
    if suspects.any():
        sentinel = np.isin(values, _SENTINELS)
        others = values[~placeholder & ~sentinel]
        # In a spectrum given in percent, 99.9 is an ordinary value.
        if len(others):
            placeholder |= sentinel & (values > 5 * median(others))
    return placeholder


def median(values: Floats) -> float:
    """The upper median: a tenth of the cost of `np.median` on arrays as short as spectra."""
    ordered = values.copy()
    ordered.sort()
    return float(ordered[len(values) // 2])


def running_median(values: Floats, window: int = _WINDOW) -> Floats:
    """Each point's median over its neighbours. The window stops at the ends and stays whole."""
    window = min(window, len(values))
    windows = values[_windows(len(values), window)]
    windows.sort(axis=1)
    return windows[:, window // 2]


def _windows(count: int, window: int) -> NDArray[np.intp]:
    return (_short_windows if count < 2000 else _short_windows.__wrapped__)(count, window)


@lru_cache(maxsize=128)
def _short_windows(count: int, window: int) -> NDArray[np.intp]:
    starts = np.clip(np.arange(count) - window // 2, 0, count - window)
    return starts[:, None] + np.arange(window)


def off_line_noise(values: Floats) -> Floats:
    """How far each inner point lies off the line through its neighbours.

    It is scaled so that its median is the standard deviation of white noise.
    """
    return np.asarray(np.abs(values[2:] - 2 * values[1:-1] + values[:-2]) / (0.6745 * 6**0.5))


def _judge(wavelength: Floats, values: Floats) -> NDArray[np.uint8]:
    quality = np.zeros(len(values), dtype=np.uint8)
    if len(values) < _FEWEST_POINTS_TO_JUDGE:
        return quality
    level = running_median(values)
    steps = np.abs(np.concatenate([values[1:], values[-2:-1]]) - values)
    scatter = running_median(steps, 2 * _WINDOW + 1) * _SIGMA_PER_MEDIAN_STEP / level
    typical = median(scatter)

    excess = np.abs(values / level - 1)
    spike = excess > np.maximum(_SPIKE_SIGMAS * np.maximum(scatter, typical), _SMALLEST_SPIKE)
    if spike.any():
        # On a coarse grid a real absorption band fits inside the window, and must not count.
        band = STEEPEST_BAND * _WINDOW * running_median(np.gradient(wavelength))
        quality[spike & (excess > _SMALLEST_SPIKE + band)] = Quality.SPIKE.value

    ratio = level / median(level)
    wild = (scatter > max(_WILD_SCATTER, _WILD_TIMES_TYPICAL * typical)) | (ratio > 6)
    if wild.any():
        edge = len(values) // 4
        left = np.flatnonzero(wild[:edge])
        right = np.flatnonzero(wild[-edge:]) + len(values) - edge
        if len(left) and _reaches_end(wild[: left[-1] + 1]):
            quality[: left[-1] + 1] = Quality.WILD_END.value
        if len(right) and _reaches_end(wild[right[0] :]):
            quality[right[0] :] = Quality.WILD_END.value

    good = np.flatnonzero(quality == Quality.GOOD.value)
    blue, red = _fringed_ends(values[good])
    quality[good[:blue]] = Quality.FRINGED.value
    quality[good[len(good) - red :]] = Quality.FRINGED.value

    leaps = steps / level > max(_SMALLEST_LEAP, _SPIKE_SIGMAS * typical)
    if np.count_nonzero(leaps) >= _FEWEST_LEAPS:
        tips = quality[: _wild_tip(leaps)], quality[len(values) - _wild_tip(leaps[-2::-1]) :]
        for tip in tips:
            tip[tip != Quality.FRINGED.value] = Quality.WILD_END.value
    return quality


def _wild_tip(leaps: Bools) -> int:
    """The length of a wild end that is too short or too mild to show in the running scatter.

    `leaps` says which points lie far from the next one.
    """
    outer = np.flatnonzero(leaps[: len(leaps) // 4])
    pauses = np.flatnonzero(np.diff(outer) > _WINDOW)
    if len(pauses):
        outer = outer[: pauses[0] + 1]
    if len(outer) < _FEWEST_LEAPS:
        return 0
    length = int(outer[-1]) + 1
    is_calm_beyond = not leaps[length : length + _WINDOW].any()
    return length if is_calm_beyond and len(outer) > _LEAPING_SHARE * length else 0


def _fringed_ends(values: Floats) -> tuple[int, int]:
    """How many points at the blue and at the red end swing up and down, as fringes do."""
    if len(values) < 2 * _FRINGE_BINS:
        return 0, 0
    edges = np.arange(_FRINGE_BINS + 1) * len(values) // _FRINGE_BINS
    counts = np.diff(edges)
    means = np.add.reduceat(values, edges[:-1]) / counts
    # A slope, however steep, is its own running median. Only turns stand out from it.
    reach = _FRINGE_WINDOW // 2
    padded = means[np.arange(-reach, _FRINGE_BINS + reach).clip(0, _FRINGE_BINS - 1)]
    trend = running_median(padded, _FRINGE_WINDOW)[reach:-reach]
    swings = np.abs(means / trend - 1)
    if np.count_nonzero(swings > _SMALLEST_FRINGE) < _FEWEST_FRINGED_BINS:
        return 0, 0
    # Plain noise needs no mask, because the fit gives noisy points little weight.
    scatter = np.add.reduceat(np.pad(off_line_noise(values), 1, "edge"), edges[:-1]) / counts
    swings[swings < _FRINGE_SIGMAS * scatter / np.sqrt(counts) / trend] = 0
    typical = median(off_line_noise(np.log(means)))
    strong = swings > max(_SMALLEST_FRINGE, _FRINGE_TIMES_TYPICAL * typical)
    weak = swings > max(_SMALLEST_FRINGE, _FRINGE_TIMES_TYPICAL * typical) / 2
    # Fringes fade gradually, so the weak ones next to strong ones go too.
    blue, red = (
        _fringed_bins(weak[::way]) if _fringed_bins(strong[::way]) else 0 for way in (1, -1)
    )
    return int(edges[blue]), int(len(values) - edges[_FRINGE_BINS - red])


def _fringed_bins(swinging: Bools) -> int:
    """The length of the longest stretch from the first bin in which many bins swing."""
    outer = swinging[:_MOST_FRINGED_BINS]
    counts = np.cumsum(outer)
    dense = counts >= _FRINGED_SHARE * np.arange(1, len(outer) + 1)
    close_behind = np.convolve(outer, np.ones(_FRINGE_WINDOW // 2 + 1))[: len(outer)] > 1
    ends = np.flatnonzero(outer & dense & close_behind & (counts >= _FEWEST_FRINGED_BINS))
    return int(ends[-1]) + 2 if len(ends) else 0


def _reaches_end(stretch: Bools) -> bool:
    """Tell a wild end from a noisy telluric band that has good data beyond it."""
    return bool(stretch.mean() > 0.5)
