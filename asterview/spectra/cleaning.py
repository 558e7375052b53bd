"""Put a ground-based spectrum's points in order, and mask those that cannot be real."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

_WINDOW = 11
_FEWEST_POINTS_TO_JUDGE = 3 * _WINDOW
_SPIKE_SIGMAS = 7.0
_SMALLEST_SPIKE = 0.03
_STEEPEST_BAND = 1.5  # Relative change per micron.
_WILD_SCATTER = 0.2
_WILD_TIMES_TYPICAL = 4.0
_SENTINELS = (99.0, 99.9, 99.99, 99.999, 999.0, 999.9, 999.99, 9999.0, 99999.0)
_SIGMA_PER_MEDIAN_STEP = 1 / (0.6745 * np.sqrt(2))


def cleaned_spectrum(
    wavelength: Floats, values: Floats, errors: Floats, flagged: Bools | None = None
) -> Spectrum:
    """Wavelengths are in micron, in any order."""
    rows = np.flatnonzero(np.isfinite(wavelength) & (wavelength > 0))
    # Overlapping segments repeat wavelengths: the second key makes their order in the file moot.
    rows = rows[np.lexsort((values[rows], wavelength[rows]))]
    wavelength, values, errors = wavelength[rows], values[rows], errors[rows]

    quality = np.full(len(rows), Quality.PLACEHOLDER.value, dtype=np.uint8)
    real = ~is_placeholder(values)
    quality[real] = Quality.FLAGGED.value
    judged = real if flagged is None else real & ~flagged[rows]
    quality[judged] = _judge(wavelength[judged], values[judged])
    errors = np.where(real & (errors > 0) & np.isfinite(errors), errors, np.nan)
    return Spectrum(wavelength, values, errors, quality)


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
        band = _STEEPEST_BAND * _WINDOW * running_median(np.gradient(wavelength))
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
    return quality


def _reaches_end(stretch: Bools) -> bool:
    """Tell a wild end from a noisy telluric band that has good data beyond it."""
    return bool(stretch.mean() > 0.5)
