"""Recognise one observation, or a part of one, in two files. The surveys' collections overlap."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.bins import Binned
from asterview.spectra.medians import median, off_line_noise
from asterview.spectra.spectrum import Bools, Floats, Spectrum

_ROUNDING = 1e-3
_FEWEST_POINTS = 30
_SAME_RED_END = 0.2  # Micron.
_MATCHING_SHARE = 0.8  # Of the points of two copies (our choice).

_FINEST_ROUNDING = 2e-4  # Between two files that each give four decimals.
_SHORTEST_SHARED = 0.2  # Micron.
_FEWEST_SHARED_STEPS = 2  # A visible part may be only three colours.
_LEVEL_SHARE = 0.8  # Two copies can have different spikes masked.


def without_copies(spectra: Sequence[Spectrum]) -> list[Spectrum]:
    """Of two copies, keep the one with more points, and give it the better of their times."""
    kept: list[Spectrum] = []
    for spectrum in spectra:
        for position, other in enumerate(kept):
            if is_copy(spectrum, other):
                fuller = max(other, spectrum, key=lambda copy: (~copy.mask).sum())
                time = max(other.time, spectrum.time, key=_precision)
                kept[position] = replace(fuller, time=time)
                break
        else:
            kept.append(spectrum)
    return kept


def is_copy(one: Spectrum, other: Spectrum) -> bool:
    """Whether they are the same points, noise and all, but for scale and a spliced visible part."""
    if abs(one.wavelength[-1] - other.wavelength[-1]) > _SAME_RED_END:
        return False
    first, second = ~one.mask, ~other.mask
    _, here, there = np.intersect1d(
        one.wavelength[first].round(4), other.wavelength[second].round(4), return_indices=True
    )
    shorter, longer = sorted([first.sum(), second.sum()])
    expected = shorter if shorter >= _FEWEST_POINTS else longer
    if not len(here) or len(here) < _MATCHING_SHARE * expected:
        return False
    ratios = one.reflectance[first][here] / other.reflectance[second][there]
    return bool(np.mean(np.abs(ratios / median(ratios) - 1) < _ROUNDING) > _MATCHING_SHARE)


def _precision(time: date | None) -> int:
    if time is None:
        return 0
    return 2 if isinstance(time, datetime) else 1


def without_shared_parts(spectra: Sequence[Binned], width: float) -> list[Binned]:
    """Each spectrum less the stretches that an earlier one holds too.

    Surveys splice one visible spectrum onto many infrared ones, each time on another scale.

    Parameters
    ----------
    spectra
        Spectra in bins that are `width` micron wide.
    """
    columns = [((points.wavelength + 1e-7) // width).astype(np.intp) for points in spectra]
    every_column = np.unique(np.concatenate([np.zeros(0, np.intp), *columns]))
    logs = np.full((len(spectra), len(every_column)), np.nan, np.float32)
    kept = []
    for row, points in enumerate(spectra):
        own = np.searchsorted(every_column, columns[row])
        logs[row, own] = np.log(points.values)
        is_new = ~_is_shared(points.wavelength, logs[row, own], logs[:row, own])
        kept.append(Binned(points.wavelength[is_new], points.values[is_new], points.errors[is_new]))
    return kept


def _is_shared(x: Floats, logs: NDArray[np.float32], others: NDArray[np.float32]) -> Bools:
    """True at the bins in a stretch where some other spectrum has the same ups and downs."""
    shared = np.zeros(len(x), dtype=bool)
    if len(x) <= _FEWEST_SHARED_STEPS:
        return shared
    # Far below the noise, or two good spectra of one asteroid would pass for one.
    noise = median(off_line_noise(logs.astype(np.float64)))
    tolerance = np.clip(noise / 2, _FINEST_ROUNDING, _ROUNDING)
    offsets = logs - others
    is_level = np.abs(np.diff(offsets)) < tolerance
    level_so_far = np.pad(is_level.cumsum(axis=1, dtype=np.int16), ((0, 0), (1, 0)))

    starts = np.arange(len(x))
    ends = np.maximum(np.searchsorted(x, x + _SHORTEST_SHARED), starts + _FEWEST_SHARED_STEPS)
    starts, ends = starts[ends < len(x)], ends[ends < len(x)]
    level_share = (level_so_far[:, ends] - level_so_far[:, starts]) / (ends - starts)
    ends_agree = np.abs(offsets[:, ends] - offsets[:, starts]) < tolerance
    matches = ((level_share >= _LEVEL_SHARE) & ends_agree).any(axis=0)
    for start, end in zip(starts[matches], ends[matches], strict=True):
        shared[start : end + 1] = True
    return shared
