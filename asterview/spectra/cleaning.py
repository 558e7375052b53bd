"""Put a ground-based spectrum's points in order, and mask those that cannot be real."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.medians import median
from asterview.spectra.outliers import with_outliers_masked
from asterview.spectra.segments import describe_scalings, segment_factors
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

# What files write for a missing value. One counts only if it is far above the rest (our choice).
_SENTINELS = (99.0, 99.9, 99.99, 99.999, 999.0, 999.9, 999.99, 9999.0, 99999.0)
_SENTINEL_TIMES_TYPICAL = 5


class OrderedPoints(NamedTuple):
    """A spectrum's points in rising wavelength, and the notes on how its segments were scaled."""

    wavelength: Floats
    values: Floats
    errors: Floats
    quality: NDArray[np.uint8]
    notes: tuple[str, ...]


def cleaned_spectrum(wavelength: Floats, values: Floats, errors: Floats) -> Spectrum:
    """Return a spectrum with its segments on one scale, its points in order and bad ones masked.

    The arguments are those of `ordered_points`, but a point may lack its wavelength.
    """
    placed = _is_positive(wavelength)
    points = ordered_points(wavelength[placed], values[placed], errors[placed])
    spectrum = Spectrum(
        points.wavelength, points.values, points.errors, points.quality, notes=points.notes
    )
    return with_outliers_masked([spectrum])[0]


def ordered_points(
    wavelength: Floats, values: Floats, errors: Floats, flagged: Bools | None = None
) -> OrderedPoints:
    """Return points in order and on one scale, with those masked that are flagged or empty.

    Parameters
    ----------
    wavelength
        In micron, in the order of the file's rows, which shows where each segment begins.
    values, errors
        On any scale. An unknown error is NaN.
    flagged
        True at the points that the file marks as bad.
    """
    is_empty = is_placeholder(values)
    quality = np.zeros(len(values), dtype=np.uint8)
    if flagged is not None:
        quality[flagged] = Quality.FLAGGED.value
    quality[is_empty] = Quality.PLACEHOLDER.value
    errors = np.where(is_empty | ~_is_positive(errors), np.nan, errors)
    if not np.count_nonzero(wavelength[1:] <= wavelength[:-1]):
        return OrderedPoints(wavelength, values, errors, quality, ())

    judged = quality == Quality.GOOD.value
    factors, scalings = segment_factors(wavelength[judged], values[judged])
    if scalings:
        # A flagged point takes the factor of the rows around it.
        around = np.interp(np.arange(len(values)), np.flatnonzero(judged), factors)
        values = np.where(is_empty, values, values * around)
        errors = errors * around
    # Overlapping segments repeat wavelengths: the second key makes their order in the file moot.
    rows = np.lexsort((values, wavelength))
    notes = describe_scalings(scalings)
    return OrderedPoints(wavelength[rows], values[rows], errors[rows], quality[rows], notes)


def _is_positive(values: Floats) -> Bools:
    return np.isfinite(values) & (values > 0)


def without_placeholders(positives: Floats) -> Floats:
    """Return those of some positive values, in rising order, that are measurements."""
    if len(positives) and positives[-1] >= _SENTINELS[0]:
        return positives[~is_placeholder(positives)]
    return positives


def is_placeholder(values: Floats) -> Bools:
    """Return which values stand for no measurement: NaN, zero, a negative one, or 99.9."""
    placeholder = ~_is_positive(values)
    if np.count_nonzero(values >= _SENTINELS[0]):
        sentinel = np.isin(values, _SENTINELS)
        others = values[~placeholder & ~sentinel]
        # In a spectrum given in percent, 99.9 is an ordinary value.
        if len(others):
            placeholder |= sentinel & (values > _SENTINEL_TIMES_TYPICAL * median(others))
    return placeholder
