"""Recognise one observation in two files. The surveys' collections overlap."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

import numpy as np

from asterview.spectra.cleaning import median
from asterview.spectra.spectrum import Spectrum

_ROUNDING = 1e-3
_FEWEST_POINTS = 30
_SAME_RED_END = 0.2


def without_copies(spectra: Sequence[Spectrum]) -> list[Spectrum]:
    """Of two copies, keep the one with more points, and give it the better of their times."""
    kept: list[Spectrum] = []
    for spectrum in spectra:
        twin = next((i for i, other in enumerate(kept) if is_copy(spectrum, other)), None)
        if twin is None:
            kept.append(spectrum)
        else:
            pair = kept[twin], spectrum
            time = max((copy.time for copy in pair), key=_precision)
            kept[twin] = replace(max(pair, key=lambda copy: (~copy.mask).sum()), time=time)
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
    if not len(here) or len(here) < 0.8 * (shorter if shorter >= _FEWEST_POINTS else longer):
        return False
    ratios = one.reflectance[first][here] / other.reflectance[second][there]
    return bool(np.mean(np.abs(ratios / median(ratios) - 1) < _ROUNDING) > 0.8)


def _precision(time: date | None) -> int:
    return (time is not None) + isinstance(time, datetime)
