"""The rise at a spectrum's red end that an asteroid's own heat adds to the reflected light."""

import numpy as np

from asterview.analysis.bands import silicate_shoulder
from asterview.analysis.black_body import SUN_KELVIN, planck
from asterview.spectra.bins import Binned, binned
from asterview.spectra.medians import true_median
from asterview.spectra.spectrum import Floats, Spectrum

# The range and the binning are our choice.
_FITTED = (1.45, 2.5)  # Micron: from the 2 micron band's blue shoulder to the end of the K band.
_BIN_WIDTH = 0.02
_LATEST_START = 1.7
_EARLIEST_END = 2.3
_FEWEST_BINS = 12

_SURFACE_KELVIN = 400.0  # Under the Sun, on a dark body at 1 au.

# Chosen on 2,720 near-infrared survey spectra: 116 pass, of which 5 are published as S types.
_SMALLEST_EXCESS = 0.08
_SIGNIFICANT = 5.0
_EXCESS_PER_SHOULDER = 5.0
_EXCESS_AT_ONSET = 0.05


def thermal_onset(spectrum: Spectrum) -> float | None:
    """Return the wavelength from which a rise at the red end looks thermal.

    The spectrum beyond 1.45 micron is fitted with a line plus a warm surface's glow. The climb
    out of a 2 micron band looks much the same, so the glow must also be far higher than the
    shoulder that silicates leave between their two bands.

    Parameters
    ----------
    spectrum
        A reflectance spectrum. Its masked points are left out.

    Returns
    -------
    float or None
        Where the glow passes 5% of the reflected light, in micron. None if there is no such
        rise, or if the spectrum ends before 2.3 micron.
    """
    if not len(spectrum.wavelength) or spectrum.wavelength[-1] < _EARLIEST_END:
        return None
    whole = binned(spectrum, _BIN_WIDTH, without_tellurics=True)
    points = _fitted_part(whole)
    if points is None:
        return None

    x = points.wavelength
    glow = _glow(x)
    amount, amount_error = fit_over_a_line(points, glow)
    reflected = true_median(points.values - amount * glow)
    if reflected <= 0 or amount < _SIGNIFICANT * amount_error:
        return None
    excess = amount * glow / reflected
    shoulder = silicate_shoulder(whole.wavelength, whole.values) or 0.0
    if excess[-1] < max(_SMALLEST_EXCESS, _EXCESS_PER_SHOULDER * shoulder / 100):
        return None
    return float(np.interp(_EXCESS_AT_ONSET, excess, x))


def red_end(spectrum: Spectrum) -> Binned | None:
    """Return the bins in which a tail is fitted, or None if the spectrum does not cover them."""
    return _fitted_part(binned(spectrum, _BIN_WIDTH, without_tellurics=True))


def _fitted_part(whole: Binned) -> Binned | None:
    points = whole.between(*_FITTED)
    x = points.wavelength
    if len(x) < _FEWEST_BINS or x[0] > _LATEST_START or x[-1] < _EARLIEST_END:
        return None
    return points


def _glow(wavelength: Floats) -> Floats:
    """Return a warm surface's Planck function over the Sun's, as 1 at the last wavelength."""
    ratio = planck(wavelength, _SURFACE_KELVIN) / planck(wavelength, SUN_KELVIN)
    return np.asarray(ratio / ratio[-1])


def fit_over_a_line(points: Binned, shape: Floats) -> tuple[float, float]:
    """Return how much of `shape` fits best, and that amount's error."""
    x = points.wavelength
    design = np.column_stack([np.ones_like(x), x - x.mean(), shape])
    inverse = np.linalg.inv(design.T @ design)
    terms = inverse @ design.T @ points.values
    misfit = float(np.sum((points.values - design @ terms) ** 2))
    variance = misfit / (len(x) - len(terms))
    return float(terms[2]), float(np.sqrt(variance * inverse[2, 2]))
