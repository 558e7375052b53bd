"""The first layers of every member, which turn model inputs into features.

They are exported with the member, so training and classifying cannot come to differ. Their scales
and limits are our own choices, which bring each feature to a size of about 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from asterview.spectra.parameters import ANGLES
from asterview.spectra.spectrum import Floats
from asterview.training.examples import Inputs

_TINY = 1e-6  # Keeps divisions and logarithms finite.


def as_tensor(array: np.typing.ArrayLike) -> Tensor:
    """Return a copy of an array as a tensor of 32-bit floats."""
    return torch.tensor(np.asarray(array), dtype=torch.float32)


def apply(module: nn.Module, inputs: Inputs) -> Inputs:
    """Return what a module makes of an array, as an array."""
    with torch.no_grad():
        return np.asarray(module(torch.tensor(inputs)).numpy())


def split_inputs(inputs: Tensor, channels: int) -> tuple[Tensor, Tensor, Tensor]:
    """Return the values, the errors and the parameters of model inputs."""
    return inputs[:, :channels], inputs[:, channels : 2 * channels], inputs[:, 2 * channels :]


def known_and_filled(values: Tensor, fill: float) -> tuple[Tensor, Tensor]:
    """Return 1 or 0 for whether each value is known, and the values with NaN filled."""
    missing = values.isnan()
    return (~missing).float(), torch.where(missing, fill, values)


def hat_functions(positions: Floats, count: int) -> Floats:
    """Return channels by `count` overlapping triangles, evenly spread over the positions."""
    scaled = (positions - positions[0]) / (positions[-1] - positions[0]) * (count - 1)
    return np.asarray(np.maximum(1 - np.abs(scaled[:, None] - np.arange(count)), 0))


class Standardised(nn.Module):
    """The papers' input: Z-scores of some columns, with no regard to errors. Unknown is 0."""

    _LEAST_SPREAD = 1e-3

    mean: Tensor
    spread: Tensor
    channels: Tensor

    def __init__(self, values: Floats, channels: np.typing.NDArray[np.intp]) -> None:
        super().__init__()
        self.register_buffer("channels", torch.tensor(channels))
        known = np.ma.masked_invalid(values[:, channels])
        self.register_buffer("mean", as_tensor(known.mean(axis=0).filled(0)))
        self.register_buffer("spread", as_tensor(known.std(axis=0).filled(1) + self._LEAST_SPREAD))
        self.size = len(channels)

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the features of each row of model inputs."""
        scores = (inputs.index_select(1, self.channels) - self.mean) / self.spread
        _, filled = known_and_filled(scores, 0.0)
        return filled


class _Scale(NamedTuple):
    """A parameter's rough centre and spread in the main belt, or those of its logarithm."""

    as_logarithm: bool
    centre: float
    spread: float


_SCALES = {
    "albedo": _Scale(True, -2.1, 0.8),
    "H": _Scale(False, 12, 2.5),
    "G": _Scale(False, 0.18, 0.15),
    "diameter": _Scale(True, 2.8, 1.3),
    "period": _Scale(True, 2.2, 1),
    "amplitude": _Scale(False, 0.35, 0.25),
    "a": _Scale(True, 1, 0.15),
    "e": _Scale(False, 0.14, 0.08),
    "i": _Scale(False, 9, 6),
    "q": _Scale(True, 0.85, 0.2),
    "Q": _Scale(True, 1.12, 0.15),
    "orbital_period": _Scale(True, 1.5, 0.22),
    "orbit_type": _Scale(False, 0, 3),
    "mean_motion": _Scale(True, -1.5, 0.22),
    "semilatus_rectum": _Scale(True, 0.97, 0.15),
    "synodic_period": _Scale(True, 0.26, 0.1),
} | dict.fromkeys(ANGLES, _Scale(False, 180, 100))


class BandFeatures(nn.Module):
    """Gaia's bands, each shrunk towards the mean asteroid by its error bar, then the parameters.

    The output is the shrunk bands, the trust in each, the parameters and which of them are known.
    """

    _SPREAD_OF_ASTEROIDS = 0.05  # A band with this error is trusted by half.
    _SYSTEMATIC_ERROR = 0.02
    _EDGE_BANDS = (0, -2, -1)  # They turn up in faint asteroids.
    _EDGE_WEIGHT = 0.1
    _LEAST_LEVEL = 0.1
    _LARGEST_DEPARTURE = 0.7
    _SHAPE_GAIN = 10
    _MOST_SPREADS = 4

    mean: Tensor
    level_weights: Tensor
    scales: Tensor

    def __init__(self, values: Floats, parameter_keys: Sequence[str]) -> None:
        super().__init__()
        self.bands = values.shape[1]
        level_weights = np.ones(self.bands)
        level_weights[list(self._EDGE_BANDS)] = self._EDGE_WEIGHT
        levels = np.average(values, axis=1, weights=level_weights)[:, None]
        self.register_buffer("level_weights", as_tensor(level_weights))
        self.register_buffer("mean", as_tensor(np.median(values / levels, axis=0)))
        scales = np.reshape([_SCALES[key] for key in parameter_keys], (-1, len(_Scale._fields)))
        self.register_buffer("scales", as_tensor(scales.T))
        self.size = 2 * self.bands + 2 * len(parameter_keys)

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the features of each row of model inputs."""
        values, errors, parameters = split_inputs(inputs, self.bands)
        measured, errors = known_and_filled(errors, 1.0)
        # Normalising by all bands keeps the noise of the 550 nm band out of the others.
        weights = measured * self.level_weights / (errors**2 + self._SYSTEMATIC_ERROR**2)
        total = (weights * self.mean).sum(1, keepdim=True).clamp(min=_TINY)
        level = ((weights * values).sum(1, keepdim=True) / total).clamp(min=self._LEAST_LEVEL)
        trust = measured / (1 + (errors / self._SPREAD_OF_ASTEROIDS) ** 2)
        shape = values / level - self.mean
        shape = shape.clamp(-self._LARGEST_DEPARTURE, self._LARGEST_DEPARTURE)

        parts = [self._SHAPE_GAIN * shape * trust, trust]
        if parameters.shape[1]:
            known, filled = known_and_filled(parameters, 1.0)
            as_logarithm, centre, spread = self.scales.unbind(0)
            filled = torch.where(as_logarithm > 0, filled.clamp(min=_TINY).log(), filled)
            scores = ((filled - centre) / spread).clamp(-self._MOST_SPREADS, self._MOST_SPREADS)
            parts += [scores * known, known / 2]
        return torch.cat(parts, 1)


class Gains(NamedTuple):
    """The factors on a spectrum's slope, on its shape, and on the steps between its bins."""

    slope: float
    shape: float
    steps: float


class CurveFeatures(nn.Module):
    """A ground spectrum's slope, its shape without the slope, its steps, coverage and noise.

    All come from the measured channels alone: an extrapolated end is never looked at.

    Parameters
    ----------
    values
        The training spectra, whose median is divided out.
    positions
        Of the channels, on the scale along which the bins are even.
    bins
        How many describe the shape.
    gains
        The factors on the features.
    """

    _COARSE_BINS = 10  # For the coverage and the noise.
    _LEAST_SHARE_OF_A_BIN = 0.3
    _SMALLEST_VALUE = 0.05
    _SMALLEST_DIVISOR = 1e-3
    _MINUS_LOG_OF_A_USUAL_ERROR = 5.5

    mean: Tensor
    fine: Tensor
    coarse: Tensor
    ramp: Tensor

    def __init__(self, values: Floats, positions: Floats, bins: int, gains: Gains) -> None:
        super().__init__()
        self.channels = len(positions)
        self.gains = gains
        self.register_buffer("mean", as_tensor(np.log(np.median(values, axis=0))))
        for name, count in (("fine", bins), ("coarse", self._COARSE_BINS)):
            hats = hat_functions(positions, count)
            self.register_buffer(name, as_tensor(hats / hats.sum(axis=0)))
        self.register_buffer("ramp", torch.linspace(-1, 1, bins))
        self.size = 2 * bins + 2 * self._COARSE_BINS

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the features of each row of model inputs."""
        values, errors, _ = split_inputs(inputs, self.channels)
        measured, errors = known_and_filled(errors, 1.0)
        share = measured @ self.fine
        used = (share > self._LEAST_SHARE_OF_A_BIN).float()
        logs = (values.clamp(min=self._SMALLEST_VALUE).log() - self.mean) * measured
        curve = _centred(logs @ self.fine / share.clamp(min=self._SMALLEST_DIVISOR), used)
        ramp = _centred(self.ramp.expand_as(curve), used)
        covariance = (ramp * curve).sum(1, keepdim=True)
        variance = ramp.square().sum(1, keepdim=True).clamp(self._SMALLEST_DIVISOR)
        slope = covariance / variance
        steps = (curve[:, 1:] - curve[:, :-1]) * used[:, 1:] * used[:, :-1]
        noise = ((errors.log() + self._MINUS_LOG_OF_A_USUAL_ERROR) * measured) @ self.coarse
        parts = [
            slope * self.gains.slope,
            (curve - slope * ramp) * self.gains.shape,
            steps * self.gains.steps,
            measured @ self.coarse - 1,
            noise / 2,
        ]
        return torch.cat(parts, 1)


def _centred(values: Tensor, used: Tensor) -> Tensor:
    mean = (values * used).sum(1, keepdim=True) / used.sum(1, keepdim=True).clamp(min=1)
    return (values - mean) * used


class WithProjections(nn.Module):
    """Features, and sums of them. A tree cuts along one feature, but classes differ along sums."""

    directions: Tensor

    def __init__(self, features: nn.Module, directions: Floats) -> None:
        super().__init__()
        self.features = features
        self.register_buffer("directions", as_tensor(directions))

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the features of each row of model inputs, followed by their sums."""
        features = self.features(inputs)
        return torch.cat([features, features @ self.directions], 1)
