"""What the user can do to a spectrum. Each gives a new one, so that the old can come back."""

from dataclasses import replace

import numpy as np

from asterview.errors import AsterViewError
from asterview.spectra.bins import BIN_OF_ONE_POINT, binned, running_mean, smoother
from asterview.spectra.history import Treatment
from asterview.spectra.spectrum import Bools, Quality, Spectrum

_SMOOTHED = "smoothed, but classified from the points as they were"
_ROUNDING = 1e-9
# Our choices for finding the level at which to normalise, in micron.
_LEVEL_BIN = 0.002
_NARROWEST_LEVEL_FIT = 0.008
_LEVEL_FIT_PER_SPACING = 0.4  # A coarse spectrum needs a wider fit.
_FURTHEST_POINT = 0.05


def recorded(spectrum: Spectrum, code: str, **values: float) -> Spectrum:
    """Return a copy with one more step in its history."""
    return replace(spectrum, history=(*spectrum.history, Treatment(code, values)))


def masked(spectrum: Spectrum, low: float, high: float) -> Spectrum:
    """Return a copy with the points from `low` to `high` micron masked."""
    inside = (spectrum.wavelength >= low) & (spectrum.wavelength <= high)
    return recorded(_without(spectrum, inside), "mask", low=low, high=high)


def trimmed(spectrum: Spectrum, low: float, high: float) -> Spectrum:
    """Return a copy with the points outside `low` to `high` micron masked."""
    outside = (spectrum.wavelength < low) | (spectrum.wavelength > high)
    return recorded(_without(spectrum, outside), "trim", low=low, high=high)


def _without(spectrum: Spectrum, points: Bools) -> Spectrum:
    if (spectrum.mask | points).all():
        raise AsterViewError("that would leave no point")
    points = points & (spectrum.quality != Quality.PLACEHOLDER.value)
    quality = np.where(points, Quality.BY_USER.value, spectrum.quality)
    return replace(spectrum, quality=quality.astype(np.uint8))


def smoothed(spectrum: Spectrum, width: float) -> Spectrum:
    """Return a copy whose values are a running mean over `width` micron.

    The error bars stay, because neighbours now share their noise. The values from before stay
    too, in `unsmoothed`, so that no model takes the spectrum for a better one than it is.
    """
    if spectrum.instrument == "colours":
        raise AsterViewError("colours cannot be smoothed: each band stands alone")
    used = ~spectrum.mask
    x, values = spectrum.wavelength[used], spectrum.reflectance.copy()
    values[used] = running_mean(x, values[used], width)
    errors = spectrum.error
    if np.isnan(errors[used]).all() and used.any():  # Its scatter was all that told its noise.
        noise = binned(spectrum, BIN_OF_ONE_POINT)
        errors = np.interp(spectrum.wavelength, noise.wavelength, noise.errors)
    notes = tuple(dict.fromkeys((*spectrum.notes, _SMOOTHED)))
    before = spectrum.reflectance if spectrum.unsmoothed is None else spectrum.unsmoothed
    changed = replace(spectrum, reflectance=values, error=errors, notes=notes, unsmoothed=before)
    return recorded(changed, "smooth", width=width)


def without_smoothing(spectrum: Spectrum) -> Spectrum:
    """Return a spectrum with its other edits, and the values that it had before any smoothing."""
    if spectrum.unsmoothed is None:
        return spectrum
    history = tuple(step for step in spectrum.history if step.code != "smooth")
    return replace(spectrum, reflectance=spectrum.unsmoothed, unsmoothed=None, history=history)


def with_unsmoothed(edited: Spectrum, as_read: Spectrum) -> Spectrum:
    """Return an edited spectrum with `unsmoothed` recovered from the one that was read.

    It is for workspaces that hold neither those values nor a history. In them, every other edit
    multiplies all values by one factor, so any other change is a smoothing.
    """
    if edited.history or edited.unsmoothed is not None:
        return edited
    if edited is as_read or not np.array_equal(edited.wavelength, as_read.wavelength):
        return edited
    real = as_read.quality != Quality.PLACEHOLDER.value
    ratios = edited.reflectance[real] / as_read.reflectance[real]
    if not len(ratios) or np.ptp(ratios) <= _ROUNDING * ratios[0]:
        return edited
    # A running mean leaves the first point as it was.
    return replace(edited, unsmoothed=as_read.reflectance * ratios[0])


def normalised(spectrum: Spectrum, at: float) -> Spectrum:
    """Return a copy whose smoothed level is 1 at the wavelength `at`."""
    if spectrum.instrument == "colours":
        raise AsterViewError("colours cannot be normalised at a wavelength: they have only bands")
    points = binned(spectrum, _LEVEL_BIN)
    x = points.wavelength
    if len(x) < 3 or not x[0] <= at <= x[-1]:
        raise AsterViewError(f"the spectrum does not cover {at:g} µm")
    width = max(_NARROWEST_LEVEL_FIT, _LEVEL_FIT_PER_SPACING * np.median(np.diff(x)))
    level = float(smoother(x, np.array([at]), width)[0] @ points.values)
    if np.abs(x - at).min() > _FURTHEST_POINT or level <= 0:
        raise AsterViewError(f"the spectrum has no points near {at:g} µm")
    values, errors = spectrum.reflectance / level, spectrum.error / level
    before = None if spectrum.unsmoothed is None else spectrum.unsmoothed / level
    changed = replace(spectrum, reflectance=values, error=errors, anchor=at, unsmoothed=before)
    return recorded(changed, "normalise", at=at)
