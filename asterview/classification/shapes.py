"""How well the shapes that asteroids have can account for a spectrum."""

from dataclasses import dataclass

import numpy as np

from asterview.analysis.black_body import SUN_KELVIN, planck
from asterview.classification.model import Model
from asterview.classification.specification import StrangenessLimit
from asterview.spectra.block_sequence import Positions
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats

BLUE_DROOP = 0.1
"""The share of its range over which a real spectrum often falls off at the blue end."""

# These two tell real survey spectra best from the same ones inverted or times sunlight.
_RESIDUAL_WEIGHT = 20
_LEAST_MISFIT = 6

# The rest are our own choices.
_SMALLEST_VALUE = 0.02
_LEAST_VALUE_FOR_AN_ERROR = 0.5  # An error is taken relative to at least this.
_SPREAD_OF_SCALE = 100.0  # So wide that a spectrum's level costs nothing.
_LEAST_VARIANCE = 1e-12
_VARIANCE_OF_THE_UNKNOWN = 1e8
# How far a class may be exaggerated. Slopes are powers of wavelength.
_FEWEST_CHANNELS = 4
_REDDEST = 1.6  # Beyond the reddest centaurs, short of a cool star.
_BLUEST_ADDED_SLOPE = -0.6
_DEEPEST = 3  # Times the class's own relief.
_LARGEST_SHARE_UNEXPLAINED = 0.3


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

    def __getitem__(self, rows: Positions) -> "Strangeness":
        return Strangeness(self.residual[rows], self.distance[rows])

    @property
    def misfit(self) -> Floats:
        """Both in one number, whose ratios compare two readings of a spectrum."""
        return np.asarray(_LEAST_MISFIT + self.distance**2 + _RESIDUAL_WEIGHT * self.residual**2)

    def exceeds(self, limit: StrangenessLimit) -> Bools:
        """Return which spectra pass the limit on the residual or that on the distance."""
        return (self.residual > limit.residual) | (self.distance > limit.distance)


def strangeness(spectra: Resampled, model: Model) -> Strangeness:
    """Return how far each spectrum is from those that the model learned from.

    Its logarithm is fitted by weighted least squares, with a Gaussian prior of one standard
    deviation on the amount of each component.
    """
    if model.accepts.instrument == "colours":
        return _strangeness_of_colours(spectra, model)
    shapes = model.card.shapes
    values = np.maximum(spectra.values, _SMALLEST_VALUE)
    offsets = np.log(values) - shapes.mean
    relative_errors = spectra.errors / np.maximum(values, _LEAST_VALUE_FOR_AN_ERROR)
    covered = spectra.covered
    weights = np.where(covered, 1 / (relative_errors**2 + model.limits.systematic_error**2), 0)
    basis = np.vstack([shapes.components, np.full(values.shape[1], _SPREAD_OF_SCALE)])

    # The normal equations of all spectra come from one matrix product.
    size = len(basis)
    products = (basis[:, None] * basis[None]).reshape(size * size, -1)
    normal_matrices = (weights @ products.T).reshape(-1, size, size) + np.eye(size)
    projections = (offsets * weights) @ basis.T
    amounts = np.linalg.solve(normal_matrices, projections[..., None])[..., 0]

    squares = (weights * (offsets - amounts @ basis) ** 2).sum(axis=1)
    residual = np.sqrt(squares / np.maximum(covered.sum(axis=1), 1))
    return Strangeness(residual, distance=np.linalg.norm(amounts, axis=1))


def _strangeness_of_colours(colours: Resampled, model: Model) -> Strangeness:
    """Make the same fit in the space of the bands, which are fewer than the components."""
    shapes = model.card.shapes
    used = np.flatnonzero(colours.covered.any(axis=0))
    values = np.maximum(colours.values[:, used], _SMALLEST_VALUE)
    offsets = np.log(values) - np.take(shapes.mean, used)
    variances = (colours.errors[:, used] / values) ** 2 + model.limits.systematic_error**2
    is_measured = np.isfinite(variances)
    variances[~is_measured] = _VARIANCE_OF_THE_UNKNOWN
    components = np.array(shapes.components)[:, used]

    covariances = np.tile(components.T @ components + _SPREAD_OF_SCALE**2, (len(values), 1, 1))
    diagonal = np.arange(len(used))
    covariances[:, diagonal, diagonal] += variances
    pulls = np.linalg.solve(covariances, offsets[..., None])[..., 0]
    squares = (variances * pulls**2).sum(axis=1)
    residual = np.sqrt(squares / np.maximum(is_measured.sum(axis=1), 1))
    return Strangeness(residual, distance=np.linalg.norm(pulls @ components.T, axis=1))


def coverage(spectra: Resampled, model: Model) -> Floats:
    """Return how much of the model's range each spectrum measures, in micron."""
    return np.asarray(spectra.covered @ np.gradient(model.wavelengths))


def without_ends(spectra: Resampled, blue: float | Floats, red: float | Floats) -> Resampled:
    """Return spectra with these shares of their measured channels hidden at the two ends."""
    position = np.cumsum(spectra.covered, axis=1)
    count = position[:, -1:]
    kept = (position > blue * count) & (position <= (1 - red) * count)
    errors = np.where(kept, spectra.errors, np.nan)
    return Resampled(np.broadcast_to(spectra.values, errors.shape), errors)


def misfit_as_flux(spectra: Resampled, model: Model) -> Floats:
    """Return the misfit once sunlight is divided out, as energy or as photons if that is better."""
    relative = model.wavelengths / model.card.grid.anchor
    energy = relative**-5 * planck(model.wavelengths, SUN_KELVIN)
    energy /= np.interp(1, relative, energy)
    photons = energy * relative

    def misfit_without(light: Floats) -> Floats:
        return strangeness(Resampled(spectra.values / light, spectra.errors / light), model).misfit

    return np.asarray(np.minimum(misfit_without(energy), misfit_without(photons)))


def misfit_upside_down(spectra: Resampled, model: Model) -> Floats:
    """Return the misfit of one over each spectrum."""
    values = np.maximum(spectra.values, _SMALLEST_VALUE)
    return strangeness(Resampled(1 / values, spectra.errors / values**2), model).misfit


def redness(spectra: Resampled, model: Model) -> Floats:
    """Return the power of wavelength that follows each spectrum best."""
    weights = spectra.covered / np.maximum(spectra.covered.sum(axis=1, keepdims=True), 1)
    log_wavelengths = np.log(model.wavelengths)
    offsets = log_wavelengths - (weights @ log_wavelengths)[:, None]
    logs = np.log(np.maximum(spectra.values, _SMALLEST_VALUE))
    variance = np.maximum((weights * offsets**2).sum(axis=1), _LEAST_VARIANCE)
    return np.asarray((weights * offsets * logs).sum(axis=1) / variance)


def exaggerates_a_class(spectrum: Resampled, model: Model) -> bool:
    """Return whether one spectrum is a class's mean with deeper bands or a redder slope.

    Such a spectrum is odd, but an asteroid's.
    """
    covered = spectrum.covered[0]
    logs = np.log(np.maximum(spectrum.values[0, covered], _SMALLEST_VALUE))
    log_wavelengths = np.log(model.wavelengths[covered])
    if len(logs) < _FEWEST_CHANNELS or logs[-1] - logs[0] > _REDDEST * np.ptp(log_wavelengths):
        return False
    class_logs = np.log([model.card.templates[name].mean for name in model.classes])[:, covered]
    # For each class, its channels by the three things that are fitted.
    bases = np.stack(np.broadcast_arrays(class_logs, log_wavelengths, 1.0), axis=2)
    amounts = np.linalg.pinv(bases) @ logs
    depths, added_slopes, _ = amounts.T
    unexplained = np.std(logs - np.vecdot(bases, amounts[:, None]), axis=1)
    fits = unexplained < _LARGEST_SHARE_UNEXPLAINED * np.std(logs)
    is_plausible = (depths >= 0) & (depths < _DEEPEST) & (added_slopes > _BLUEST_ADDED_SLOPE)
    return bool((fits & is_plausible).any())
