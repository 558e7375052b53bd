"""How well the shapes that asteroids have can account for a spectrum."""

from dataclasses import dataclass

import numpy as np

from asterview.classification.model import Model
from asterview.classification.specification import StrangenessLimit
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats

BLUE_DROOP = 0.1
"""The share of its range over which a real spectrum often falls off at the blue end."""

_SUN_KELVIN = 5772
_SECOND_RADIATION_CONSTANT = 14388  # micron kelvin
_REDDEST = 1.6  # As a power of wavelength: beyond the reddest centaurs, short of a cool star.
_SMALLEST_VALUE = 0.02
# These two tell real survey spectra best from the same ones inverted or times sunlight.
_RESIDUAL_WEIGHT = 20
_LEAST_MISFIT = 6


@dataclass(frozen=True)
class Strangeness:
    """The outcome of fitting spectra with the principal components of a model's training set.

    Attributes
    ----------
    residual
        What the fit leaves, in units of the noise.
    distance
        Of the fit from the mean asteroid, in standard deviations.
    """

    residual: Floats
    distance: Floats

    @property
    def misfit(self) -> Floats:
        """Both in one number, whose ratios compare two readings of a spectrum."""
        return np.asarray(_LEAST_MISFIT + self.distance**2 + _RESIDUAL_WEIGHT * self.residual**2)

    def exceeds(self, limit: StrangenessLimit) -> Bools:
        """Which spectra pass the limit on the residual or that on the distance."""
        return (self.residual > limit.residual) | (self.distance > limit.distance)


def strangeness(spectra: Resampled, model: Model) -> Strangeness:
    """How far each spectrum is from those that the model learned from."""
    shapes, systematic = model.card.shapes, model.limits.systematic_error
    values = np.maximum(spectra.values, _SMALLEST_VALUE)
    offsets = np.log(values) - shapes.mean
    weights = np.nan_to_num(1 / ((spectra.errors / np.maximum(values, 0.5)) ** 2 + systematic**2))
    basis = np.vstack([shapes.components, np.full(values.shape[1], 100.0)])  # The last is scale.
    size = len(basis)
    products = (basis[:, None] * basis[None]).reshape(size * size, -1)
    normal = (weights @ products.T).reshape(-1, size, size) + np.eye(size)
    amounts = np.linalg.solve(normal, ((offsets * weights) @ basis.T)[..., None])[..., 0]
    squares = (weights * (offsets - amounts @ basis) ** 2).sum(axis=1)
    residual = np.sqrt(squares / np.maximum(spectra.covered.sum(axis=1), 1))
    return Strangeness(residual, np.linalg.norm(amounts, axis=1))


def coverage(spectra: Resampled, model: Model) -> Floats:
    """How much of the model's range each spectrum measures, in micron."""
    return np.asarray(spectra.covered @ np.gradient(model.wavelengths))


def without_ends(spectra: Resampled, blue: float | Floats, red: float | Floats) -> Resampled:
    """Spectra with these shares of their measured channels hidden, at the blue and the red end."""
    position = np.cumsum(spectra.covered, axis=1)
    count = position[:, -1:]
    kept = (position > blue * count) & (position <= (1 - red) * count)
    errors = np.where(kept, spectra.errors, np.nan)
    return Resampled(np.broadcast_to(spectra.values, errors.shape), errors)


def misfit_as_flux(spectra: Resampled, model: Model) -> Floats:
    """The misfit once sunlight, as energy or as photons, is divided out."""
    relative = model.wavelengths / model.card.grid.anchor
    sun = relative**-5 / np.expm1(_SECOND_RADIATION_CONSTANT / (_SUN_KELVIN * model.wavelengths))
    sun /= np.interp(1, relative, sun)
    energy, photons = (
        strangeness(Resampled(spectra.values / light, spectra.errors / light), model).misfit
        for light in (sun, sun * relative)
    )
    return np.asarray(np.minimum(energy, photons))


def misfit_upside_down(spectra: Resampled, model: Model) -> Floats:
    """The misfit of one over each spectrum."""
    values = np.maximum(spectra.values, _SMALLEST_VALUE)
    return strangeness(Resampled(1 / values, spectra.errors / values**2), model).misfit


def redness(spectra: Resampled, model: Model) -> Floats:
    """The power of wavelength that follows each spectrum best."""
    weights = spectra.covered / np.maximum(spectra.covered.sum(axis=1, keepdims=True), 1)
    at = np.log(model.wavelengths)
    offsets = at - (weights @ at)[:, None]
    logs = np.log(np.maximum(spectra.values, _SMALLEST_VALUE))
    spread = np.maximum((weights * offsets**2).sum(axis=1), 1e-12)
    return np.asarray((weights * offsets * logs).sum(axis=1) / spread)


def exaggerates_a_class(spectrum: Resampled, model: Model) -> bool:
    """Whether it is a class's mean with deeper bands or a redder slope: odd, but an asteroid."""
    covered = spectrum.covered[0]
    logs = np.log(np.maximum(spectrum.values[0, covered], _SMALLEST_VALUE))
    slope = np.log(model.wavelengths[covered])
    if len(logs) < 4 or logs[-1] - logs[0] > _REDDEST * np.ptp(slope):
        return False
    for template in model.card.templates.values():
        basis = np.stack([np.log(template.mean)[covered], slope, np.ones(len(logs))], axis=1)
        amounts = np.linalg.lstsq(basis, logs)[0]
        fits = np.std(logs - basis @ amounts) < 0.3 * np.std(logs)
        if fits and 0 <= amounts[0] < 3 and amounts[1] > -0.6:
            return True
    return False
