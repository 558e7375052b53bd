"""Tell asteroid reflectance spectra from everything else that reads as one.

A classifier gives a class to anything, so each test here looks at the spectrum itself.
"""

from dataclasses import dataclass

import numpy as np

from asterview.classification import shapes
from asterview.classification.disguises import UPSIDE_DOWN
from asterview.classification.model import Model
from asterview.classification.result import Refusal, Result
from asterview.spectra.cleaning import median, off_line_noise
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra

_DIVIDE = "divide it by a solar analog, with `asterview reflectance` or Tools > Flux to reflectance"
# Set on every second spectrum of the ground surveys, as published and times sunlight.
_BETTER_AS_FLUX, _REST_BETTER_AS_FLUX = 1.8, 1.3
_REDDEST_FLUX = 0.75  # As a power of wavelength. An S type's photon counts stay below it.
_LEAST_SIGNAL_TO_NOISE = 5


@dataclass(frozen=True)
class Reason:
    """Why a spectrum is refused: the kind, and the words for the user."""

    kind: Refusal
    words: str


_NOISE = Reason(Refusal.NOISE, "it cannot be told from noise")
_NO_ASTEROID = Reason(Refusal.NONSENSE, "its shape is not that of any asteroid's reflectance")
_INVERTED = Reason(Refusal.NONSENSE, UPSIDE_DOWN)
_JAGGED = Reason(Refusal.NONSENSE, "its bands jump about far more than their errors allow")
_RIPPLES = Reason(Refusal.NONSENSE, "it is full of lines or ripples, which no asteroid has")
_SUNLIGHT = Reason(Refusal.FLUX, f"it has the shape of sunlight, not of reflectance: {_DIVIDE}")
_OXYGEN = Reason(
    Refusal.FLUX, f"the air's oxygen band at 0.76 micron is still in it, as in flux: {_DIVIDE}"
)


def refusals(
    spectra: Spectra, fits: Resampled, strangeness: shapes.Strangeness, model: Model
) -> dict[int, Reason]:
    """The reason for each row that is refused. `fits` are the spectra on the model's grid."""
    limits, at = model.limits, model.wavelengths

    # Later reasons overwrite earlier ones, so they run from the vaguest to the most exact.
    reasons: dict[int, Reason] = {}
    for row in np.flatnonzero(strangeness.exceeds(limits.impossible)).tolist():
        if not shapes.exaggerates_a_class(fits[row : row + 1], model):
            reasons[row] = _NO_ASTEROID
    reasons |= sunlit(fits, strangeness, model)
    for row in np.flatnonzero(fits.signal_to_noise() < _LEAST_SIGNAL_TO_NOISE).tolist():
        reasons[row] = _NOISE
    if limits.jagged_sigmas:
        # A deep band bends sharply from one channel to the next, but smoothly.
        jagged = np.flatnonzero(_is_jagged(fits, 2, limits.jagged_sigmas))
        for row in jagged[_is_jagged(fits[jagged], 4, limits.jagged_sigmas)].tolist():
            reasons[row] = _JAGGED
    coverages = shapes.coverage(fits, model).tolist()
    flux_units = spectra.column("flux_unit").tolist()
    instruments = spectra.column("instrument").tolist()
    for row, coverage in enumerate(coverages):
        if flux_units[row]:
            words = f"it is flux ({flux_units[row]}), not reflectance: {_DIVIDE}"
            reasons[row] = Reason(Refusal.FLUX, words)
        elif coverage < model.accepts.coverage:
            words = (
                f"too little coverage: {coverage:.2f} micron between {at[0]:.2f} and "
                f"{at[-1]:.2f}, and the {model.name} model needs {model.accepts.coverage}"
            )
            reasons[row] = Reason(Refusal.COVERAGE, words)
        elif instruments[row] == "ground":
            fault = _fault_in_points(spectra[row], fits[row : row + 1], at)
            if fault:
                reasons[row] = fault
    return reasons


def sunlit(fits: Resampled, strangeness: shapes.Strangeness, model: Model) -> dict[int, Reason]:
    """The reason for each row that falls with wavelength as sunlight does."""
    rows = np.flatnonzero(strangeness.distance > model.limits.sunlit_distance)
    if not len(rows):
        return {}
    suspects = fits[rows]
    as_flux = shapes.misfit_as_flux(suspects, model)
    rest = shapes.without_ends(suspects, shapes.BLUE_DROOP, 0)
    rest_gain = shapes.strangeness(rest, model).misfit / shapes.misfit_as_flux(rest, model)
    falling = strangeness.misfit[rows] > _BETTER_AS_FLUX * as_flux
    falling &= rest_gain > _REST_BETTER_AS_FLUX
    falling &= shapes.redness(suspects, model) < _REDDEST_FLUX
    if model.limits.sunlit_by_both_tests:
        falling &= _falls_like_sunlight(suspects, model.wavelengths)
    else:
        falling |= _falls_like_sunlight(suspects, model.wavelengths)
    inverted = _BETTER_AS_FLUX * shapes.misfit_upside_down(suspects, model) < as_flux
    return {
        int(row): _INVERTED if is_inverted else _SUNLIGHT
        for row, is_inverted in zip(rows[falling], inverted[falling], strict=True)
    }


def _falls_like_sunlight(spectra: Resampled, at: Floats) -> Bools:
    """The bluest asteroids lose a tenth by 0.85 micron, and a V type falls only after 0.75."""
    channels = [np.abs(at - wavelength).argmin() for wavelength in (0.55, 0.72, 0.85)]
    green, red, infrared = spectra.values[:, channels].T
    falls = (red < 0.9 * green) & (infrared < 0.78 * green)
    return np.asarray(falls & spectra.covered[:, channels[:2]].all(axis=1))


def _is_jagged(spectra: Resampled, order: int, sigmas: float) -> Bools:
    """Whether the differences of this order between bands far exceed what their errors allow."""
    differences = np.diff(np.eye(spectra.values.shape[1]), order)
    variances = np.nan_to_num(spectra.errors**2 + 0.01**2)
    measured = ~spectra.covered @ np.abs(differences) == 0
    expected = np.sqrt(np.where(measured, variances @ differences**2, np.nan))
    # Capped, so that one bad band cannot decide it.
    jumps = np.minimum(np.abs(spectra.values @ differences) / expected, 5)
    return np.asarray(np.nansum(jumps, axis=1) > sigmas * measured.sum(axis=1))


def _fault_in_points(spectrum: Spectrum, fit: Resampled, at: Floats) -> Reason | None:
    """What the smooth fit hides: noise, lines and ripples."""
    covered = fit.covered[0]
    at, curve, errors = at[covered], fit.values[0, covered], fit.errors[0, covered]
    inside = ~spectrum.mask & (spectrum.wavelength >= at[0]) & (spectrum.wavelength <= at[-1])
    if inside.sum() < 30:
        return None
    wavelength = spectrum.wavelength[inside]
    ratio = spectrum.reflectance[inside] / np.maximum(np.interp(wavelength, at, curve), 1e-3)
    ratio /= median(ratio)
    noise = median(off_line_noise(ratio))
    featureless = median(np.abs(curve - median(curve)) / errors) < 1.6
    if noise > 0.075 and featureless:
        return _NOISE
    if median(np.abs(ratio - 1)) > 0.025 + 1.3 * noise:
        return _RIPPLES
    if _oxygen_band_depth(spectrum) > 0.25 + 2 * noise:
        return _OXYGEN
    return None


def _oxygen_band_depth(spectrum: Spectrum) -> float:
    """Masked spikes count here, because a sharp band is easily taken for one."""
    offset = np.abs(spectrum.wavelength - 0.7625)
    real = spectrum.reflectance > 0
    band = spectrum.reflectance[real & (offset < 0.0035)]
    sides = spectrum.reflectance[real & (offset > 0.01) & (offset < 0.025)]
    return 1 - median(band) / median(sides) if len(band) > 1 and len(sides) > 3 else 0.0


def is_flux(result: Result) -> bool:
    """Whether the spectrum has yet to be divided by the Sun."""
    return result.refusal is Refusal.FLUX
