"""Tell asteroid reflectance spectra from everything else that reads as one.

A classifier gives a class to anything, so each test here looks at the spectrum itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.classification.model import Model
from asterview.classification.result import Refusal, Result
from asterview.spectra.cleaning import median, off_line_noise
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats, Spectrum

_DIVIDE = "divide it by a solar analog, with `asterview reflectance` or Tools > Flux to reflectance"
_REDDEST = 1.6  # As a power of wavelength: beyond the reddest centaurs, short of a cool star.
_SUN_KELVIN = 5772
_SECOND_RADIATION_CONSTANT = 14388  # micron kelvin


@dataclass(frozen=True)
class Reason:
    """Why a spectrum is refused: the kind, and the words for the user."""

    kind: Refusal
    words: str


_NOISE = Reason(Refusal.NOISE, "it cannot be told from noise")
_NO_ASTEROID = Reason(Refusal.NONSENSE, "its shape is not that of any asteroid's reflectance")
_JAGGED = Reason(Refusal.NONSENSE, "its bands jump about far more than their errors allow")
_RIPPLES = Reason(Refusal.NONSENSE, "it is full of lines or ripples, which no asteroid has")
_SUNLIGHT = Reason(Refusal.FLUX, f"it has the shape of sunlight, not of reflectance: {_DIVIDE}")
_OXYGEN = Reason(
    Refusal.FLUX, f"the air's oxygen band at 0.76 micron is still in it, as in flux: {_DIVIDE}"
)


@dataclass(frozen=True)
class _Limits:
    """The pairs are limits on what `_strangeness` returns. `coverage` is in micron."""

    coverage: float
    systematic_error: float
    unusual: tuple[float, float]
    impossible: tuple[float, float]


_LIMITS = {
    "gaia": _Limits(0.3, 0.02, unusual=(1.7, 4.0), impossible=(2.2, 5.5)),
    "visible": _Limits(0.25, 0.01, unusual=(1.6, 6.0), impossible=(2.3, 9.0)),
    "visnir": _Limits(0.55, 0.02, unusual=(1.7, 6.0), impossible=(2.3, 9.0)),
}


def screen(
    spectra: Sequence[Spectrum], resampled: Resampled, model: Model
) -> tuple[dict[int, Reason], Bools]:
    """Return the reason for each refused row, and which rows are unusual."""
    limits, at = _LIMITS[model.card.kind], model.wavelengths

    residual, distance = _strangeness(resampled, model)
    unusual = (residual > limits.unusual[0]) | (distance > limits.unusual[1])
    impossible = (residual > limits.impossible[0]) | (distance > limits.impossible[1])
    coverage = resampled.covered @ np.gradient(at)

    # Later reasons overwrite earlier ones, so they run from the vaguest to the most exact.
    reasons = np.full(len(spectra), None, dtype=object)
    for row in np.flatnonzero(impossible).tolist():
        if not _exaggerates_a_class(resampled[row : row + 1], model):
            reasons[row] = _NO_ASTEROID
    suspects = np.flatnonzero(distance > 0.7 * limits.unusual[1])
    far = distance[suspects] > 0.8 * limits.unusual[1]
    closer = _distance_as_flux(resampled[suspects], model) < 0.7 * distance[suspects]
    flux = suspects[(far & closer) | _falls_like_sunlight(resampled[suspects], at)]
    reasons[flux] = _SUNLIGHT
    reasons[resampled.signal_to_noise() < 5] = _NOISE
    if model.card.kind == "gaia":
        reasons[_is_jagged(resampled)] = _JAGGED
    for row, spectrum in enumerate(spectra):
        if coverage[row] < limits.coverage:
            reasons[row] = Reason(
                Refusal.COVERAGE,
                f"too little coverage: {coverage[row]:.2f} micron between {at[0]:.2f} and "
                f"{at[-1]:.2f}, and the {model.name} model needs {limits.coverage}",
            )
        elif spectrum.instrument == "ground":
            one = resampled[row : row + 1]
            reasons[row] = _fault_in_points(spectrum, one, at) or reasons[row]
        if spectrum.flux_unit:
            reasons[row] = Reason(
                Refusal.FLUX, f"it is flux ({spectrum.flux_unit}), not reflectance: {_DIVIDE}"
            )
    return {row: reason for row, reason in enumerate(reasons) if reason}, unusual


def _distance_as_flux(spectra: Resampled, model: Model) -> Floats:
    """The distance from asteroids once sunlight, as energy or as photons, is divided out."""
    relative = model.wavelengths / model.card.grid.anchor
    sun = relative**-5 / np.expm1(_SECOND_RADIATION_CONSTANT / (_SUN_KELVIN * model.wavelengths))
    sun /= np.interp(1, relative, sun)
    energy, photons = (
        _strangeness(Resampled(spectra.values / light, spectra.errors / light), model)[1]
        for light in (sun, sun * relative)
    )
    return np.asarray(np.minimum(energy, photons))


def _exaggerates_a_class(spectrum: Resampled, model: Model) -> bool:
    """A class's mean with deeper bands or a redder slope is odd, but is still an asteroid."""
    covered = spectrum.covered[0]
    logs = np.log(np.maximum(spectrum.values[0, covered], 0.02))
    redness = np.log(model.wavelengths[covered])
    if len(logs) < 4 or logs[-1] - logs[0] > _REDDEST * np.ptp(redness):
        return False
    for template in model.card.templates.values():
        basis = np.stack([np.log(template.mean)[covered], redness, np.ones(len(logs))], axis=1)
        amounts = np.linalg.lstsq(basis, logs)[0]
        fits = np.std(logs - basis @ amounts) < 0.3 * np.std(logs)
        if fits and 0 <= amounts[0] < 3 and amounts[1] > -0.6:
            return True
    return False


def _falls_like_sunlight(spectra: Resampled, at: Floats) -> Bools:
    """The bluest asteroids lose a tenth by 0.85 micron, and a V type falls only after 0.75."""
    channels = [np.abs(at - wavelength).argmin() for wavelength in (0.55, 0.72, 0.85)]
    green, red, infrared = spectra.values[:, channels].T
    falls = (red < 0.9 * green) & (infrared < 0.78 * green)
    return np.asarray(falls & spectra.covered[:, channels[:2]].all(axis=1))


def _is_jagged(spectra: Resampled) -> Bools:
    variances = spectra.errors**2 + 0.01**2
    expected = np.sqrt(variances[:, :-2] + 4 * variances[:, 1:-1] + variances[:, 2:])
    # Capped, so that one bad band cannot decide it.
    jumps = np.minimum(np.abs(np.diff(spectra.values, 2)) / expected, 5)
    return np.asarray(np.nansum(jumps, axis=1) > 2.1 * np.isfinite(jumps).sum(axis=1))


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


def _strangeness(spectra: Resampled, model: Model) -> tuple[Floats, Floats]:
    """Fit each spectrum with the shapes that asteroids have.

    Return the residual's size in units of the noise, and the fit's distance from the mean
    asteroid in standard deviations.
    """
    shapes, systematic = model.card.shapes, _LIMITS[model.card.kind].systematic_error
    values = np.maximum(spectra.values, 0.02)
    offsets = np.log(values) - shapes.mean
    weights = np.nan_to_num(1 / ((spectra.errors / np.maximum(values, 0.5)) ** 2 + systematic**2))
    basis = np.vstack([shapes.components, np.full(values.shape[1], 100.0)])  # The last is scale.
    size = len(basis)
    products = (basis[:, None] * basis[None]).reshape(size * size, -1)
    normal = (weights @ products.T).reshape(-1, size, size) + np.eye(size)
    amounts = np.linalg.solve(normal, ((offsets * weights) @ basis.T)[..., None])[..., 0]
    squares = (weights * (offsets - amounts @ basis) ** 2).sum(axis=1)
    residual = np.sqrt(squares / np.maximum(spectra.covered.sum(axis=1), 1))
    return residual, np.linalg.norm(amounts, axis=1)


def is_flux(result: Result) -> bool:
    return result.refusal is Refusal.FLUX
