"""The first layers of every member, which turn model inputs into features.

They are exported with the member, so training and classifying cannot come to differ.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from asterview.spectra.parameters import ANGLES
from asterview.spectra.spectrum import Floats
from asterview.training.examples import Inputs


def as_tensor(array: np.typing.ArrayLike) -> Tensor:
    return torch.tensor(np.asarray(array), dtype=torch.float32)


def apply(module: nn.Module, inputs: Inputs) -> Inputs:
    with torch.no_grad():
        return np.asarray(module(torch.tensor(inputs)).numpy())


def split_inputs(inputs: Tensor, channels: int) -> tuple[Tensor, Tensor, Tensor]:
    """Values, errors and parameters."""
    return inputs[:, :channels], inputs[:, channels : 2 * channels], inputs[:, 2 * channels :]


def known_and_filled(values: Tensor, fill: float) -> tuple[Tensor, Tensor]:
    missing = values.isnan()
    return (~missing).float(), torch.where(missing, fill, values)


def hat_functions(positions: Floats, count: int) -> Floats:
    """Channels by `count` overlapping triangles, evenly spread over the positions."""
    scaled = (positions - positions[0]) / (positions[-1] - positions[0]) * (count - 1)
    return np.asarray(np.maximum(1 - np.abs(scaled[:, None] - np.arange(count)), 0))


class Standardised(nn.Module):
    """The papers' input: Z-scores of some columns, with no regard to errors. Unknown is 0."""

    mean: Tensor
    spread: Tensor
    channels: Tensor

    def __init__(self, values: Floats, channels: np.typing.NDArray[np.intp]) -> None:
        super().__init__()
        self.register_buffer("channels", torch.tensor(channels))
        known = np.ma.masked_invalid(values[:, channels])
        self.register_buffer("mean", as_tensor(known.mean(axis=0).filled(0)))
        self.register_buffer("spread", as_tensor(known.std(axis=0).filled(1) + 1e-3))
        self.size = len(channels)

    def forward(self, inputs: Tensor) -> Tensor:
        scores = (inputs.index_select(1, self.channels) - self.mean) / self.spread
        return known_and_filled(scores, 0.0)[1]


# Whether a parameter's logarithm is taken, and then its centre and spread in the main belt.
_SCALES = {
    **{"albedo": (True, -2.1, 0.8), "a": (True, 1, 0.15), "e": (False, 0.14, 0.08)},
    **{"i": (False, 9, 6), "H": (False, 12, 2.5), "G": (False, 0.18, 0.15)},
    **{"diameter": (True, 2.8, 1.3), "period": (True, 2.2, 1), "amplitude": (False, 0.35, 0.25)},
    **dict.fromkeys(ANGLES, (False, 180, 100)),
    **{"q": (True, 0.85, 0.2), "Q": (True, 1.12, 0.15), "orbital_period": (True, 1.5, 0.22)},
    **{"orbit_type": (False, 0, 3), "mean_motion": (True, -1.5, 0.22)},
    **{"semilatus_rectum": (True, 0.97, 0.15), "synodic_period": (True, 0.26, 0.1)},
}


class BandFeatures(nn.Module):
    """Gaia's bands, each shrunk towards the mean asteroid by its error bar, then the parameters.

    The output is the shrunk bands, the trust in each, the parameters and which of them are known.
    """

    mean: Tensor
    level_weights: Tensor
    scales: Tensor

    _SPREAD_OF_ASTEROIDS = 0.05

    def __init__(self, values: Floats, parameter_keys: Sequence[str]) -> None:
        super().__init__()
        self.bands = values.shape[1]
        level_weights = np.ones(self.bands)
        level_weights[[0, -2, -1]] = 0.1  # The edge bands turn up in faint asteroids.
        levels = np.average(values, axis=1, weights=level_weights)[:, None]
        self.register_buffer("level_weights", as_tensor(level_weights))
        self.register_buffer("mean", as_tensor(np.median(values / levels, axis=0)))
        scales = np.reshape([_SCALES[key] for key in parameter_keys], (-1, 3))
        self.register_buffer("scales", as_tensor(scales.T))
        self.size = 2 * self.bands + 2 * len(parameter_keys)

    def forward(self, inputs: Tensor) -> Tensor:
        values, errors, parameters = split_inputs(inputs, self.bands)
        measured, errors = known_and_filled(errors, 1.0)
        # Normalising by all bands keeps the noise of the 550 nm band out of the others.
        weights = measured * self.level_weights / (errors**2 + 0.02**2)
        total = (weights * self.mean).sum(1, keepdim=True).clamp(min=1e-6)
        level = ((weights * values).sum(1, keepdim=True) / total).clamp(min=0.1)
        trust = measured / (1 + (errors / self._SPREAD_OF_ASTEROIDS) ** 2)
        shape = (values / level - self.mean).clamp(-0.7, 0.7)

        parts = [10 * shape * trust, trust]
        if parameters.shape[1]:
            known, filled = known_and_filled(parameters, 1.0)
            as_logarithm, centre, spread = self.scales.unbind(0)
            filled = torch.where(as_logarithm > 0, filled.clamp(min=1e-6).log(), filled)
            parts += [((filled - centre) / spread).clamp(-4, 4) * known, known / 2]
        return torch.cat(parts, 1)


class CurveFeatures(nn.Module):
    """A ground spectrum's slope, its shape without the slope, its steps, coverage and noise.

    All come from the measured channels alone: an extrapolated end is never looked at.
    """

    mean: Tensor
    fine: Tensor
    coarse: Tensor
    ramp: Tensor

    def __init__(
        self, values: Floats, positions: Floats, bins: int, gains: tuple[float, float, float]
    ) -> None:
        super().__init__()
        self.channels = len(positions)
        self.slope_gain, self.shape_gain, self.step_gain = gains
        self.register_buffer("mean", as_tensor(np.log(np.median(values, axis=0))))
        for name, count in (("fine", bins), ("coarse", 10)):
            hats = hat_functions(positions, count)
            self.register_buffer(name, as_tensor(hats / hats.sum(axis=0)))
        self.register_buffer("ramp", torch.linspace(-1, 1, bins))
        self.size = 2 * bins + 20

    def forward(self, inputs: Tensor) -> Tensor:
        values, errors, _ = split_inputs(inputs, self.channels)
        measured, errors = known_and_filled(errors, 1.0)
        share = measured @ self.fine
        used = (share > 0.3).float()
        logs = (values.clamp(min=0.05).log() - self.mean) * measured
        curve = _centred(logs @ self.fine / share.clamp(min=1e-3), used)
        ramp = _centred(self.ramp.expand_as(curve), used)
        slope = (ramp * curve).sum(1, keepdim=True) / ramp.square().sum(1, keepdim=True).clamp(1e-3)
        steps = (curve[:, 1:] - curve[:, :-1]) * used[:, 1:] * used[:, :-1]
        noise = ((errors.log() + 5.5) * measured) @ self.coarse
        parts = [
            slope * self.slope_gain,
            (curve - slope * ramp) * self.shape_gain,
            steps * self.step_gain,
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
        features = self.features(inputs)
        return torch.cat([features, features @ self.directions], 1)
