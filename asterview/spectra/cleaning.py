"""Put a ground-based spectrum's points in order, and mask those that cannot be real."""

import numpy as np

from asterview.spectra.medians import median
from asterview.spectra.outliers import quality_of_points
from asterview.spectra.segments import describe_scalings, segment_factors
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

# What files write for a missing value. One counts only if it is far above the rest (our choice).
_SENTINELS = (99.0, 99.9, 99.99, 99.999, 999.0, 999.9, 999.99, 9999.0, 99999.0)
_SENTINEL_TIMES_TYPICAL = 5


def cleaned_spectrum(
    wavelength: Floats, values: Floats, errors: Floats, flagged: Bools | None = None
) -> Spectrum:
    """Return a spectrum with its segments on one scale, its points in order and bad ones masked.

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

    (rows,) = placed.nonzero()
    notes: tuple[str, ...] = ()
    is_in_order = (wavelength[1:] > wavelength[:-1]).all()
    if not is_in_order:
        factors, scalings = segment_factors(wavelength[judged], values[judged])
        if scalings:
            # A flagged point takes the factor of the rows around it.
            around = np.interp(np.arange(len(values)), np.flatnonzero(judged), factors)
            values = np.where(real, values * around, values)
            errors = errors * around
            notes = describe_scalings(scalings)
        # Overlapping segments repeat wavelengths: the second key makes their order in the file
        # moot.
        rows = rows[np.lexsort((values[rows], wavelength[rows]))]
    wavelength, values, errors = wavelength[rows], values[rows], errors[rows]
    real, judged = real[rows], judged[rows]

    quality = np.full(len(rows), Quality.PLACEHOLDER.value, dtype=np.uint8)
    quality[real] = Quality.FLAGGED.value
    quality[judged] = quality_of_points(wavelength[judged], values[judged])
    errors = np.where(real & (errors > 0) & np.isfinite(errors), errors, np.nan)
    return Spectrum(wavelength, values, errors, quality, notes=notes)


def is_placeholder(values: Floats) -> Bools:
    """Return which values stand for no measurement: NaN, zero, a negative one, or 99.9."""
    placeholder = ~(np.isfinite(values) & (values > 0))
    if np.count_nonzero(values >= _SENTINELS[0]):
        sentinel = np.isin(values, _SENTINELS)
        others = values[~placeholder & ~sentinel]
        # In a spectrum given in percent, 99.9 is an ordinary value.
        if len(others):
            placeholder |= sentinel & (values > _SENTINEL_TIMES_TYPICAL * median(others))
    return placeholder
