"""Fresh variants of the training spectra at every step, made on the training device."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from asterview.spectra.spectrum import Floats
from asterview.training.examples import TrainingSet
from asterview.training.features import as_tensor, hat_functions, split_inputs

_PHYSICAL = ("albedo", "H", "G", "diameter", "period", "amplitude")
_RELATIVE_JITTER = {
    **{"albedo": 0.15, "a": 0.01, "e": 0.15, "i": 0.12, "orbit_type": 0.0},
    **dict.fromkeys(("G", "diameter", "period", "amplitude"), 0.15),
}
# Ge et al.'s table of bounds is lost, except for the orbit's 0.001. As (absolute, relative):
_GE_JITTER = {
    **{"H": (0.1, 0), "G": (0.05, 0), "albedo": (0.02, 0), "amplitude": (0.02, 0)},
    **{"period": (0, 0.001), "diameter": (0, 0.05), "orbit_type": (0, 0)},
}


class _Augmentation(nn.Module):
    ramp: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.channels = channels
        self.register_buffer("ramp", torch.linspace(-1, 1, channels))

    def uniform(self, like: Tensor, width: int = 1) -> Tensor:
        return torch.rand(len(like), width, device=like.device)

    def normal(self, like: Tensor, width: int = 1) -> Tensor:
        return torch.randn(len(like), width, device=like.device)


class FaintGaia(_Augmentation):
    """Make bright labelled asteroids look like the faint rest of the catalogue."""

    faint_errors: Tensor
    upturn: Tensor
    jitter: Tensor
    red_arm: Tensor
    of_orbit: Tensor
    own_draw: Tensor

    def __init__(
        self, wavelengths: Floats, faint_errors: Floats, parameter_keys: Sequence[str]
    ) -> None:
        super().__init__(len(wavelengths))
        self.register_buffer("faint_errors", as_tensor(faint_errors))
        # Faint spectra turn up at both ends, by about this many error bars (micron: sigmas).
        upturn = {0.374: 1.1, 0.418: 1.3, 0.462: 0.4, 0.506: 0, 0.902: 0, 0.99: 0.7, 1.034: 1.4}
        self.register_buffer(
            "upturn", as_tensor(np.interp(wavelengths, list(upturn), list(upturn.values())))
        )
        self.register_buffer("red_arm", as_tensor(wavelengths > 0.66))
        jitter = [_RELATIVE_JITTER.get(key, 0.02) for key in parameter_keys]
        self.register_buffer("jitter", as_tensor(jitter))
        self.register_buffer("of_orbit", as_tensor([k not in _PHYSICAL for k in parameter_keys]))
        # The orbit is known, or not, as a whole. Each other parameter has a draw of its own.
        physical = np.cumsum([key in _PHYSICAL for key in parameter_keys], dtype=np.int64)
        self.register_buffer("own_draw", torch.tensor((physical - 1).clip(0)))
        self.draws = int(physical.max(initial=1))

    def forward(self, inputs: Tensor) -> Tensor:
        values, errors, parameters = split_inputs(inputs, self.channels)
        n = self.channels
        donors = torch.randint(len(self.faint_errors), (len(inputs),), device=inputs.device)
        strength = torch.where(self.uniform(inputs) < 0.6, 1.0, self.uniform(inputs))
        borrowed = torch.where(self.uniform(inputs) < 0.6, self.faint_errors[donors] * strength, 0)
        noise = borrowed.nan_to_num(0)

        values = values * (1 + 0.005 * self.normal(inputs) * self.ramp)
        values = values + torch.hypot(noise, 0.7 * errors.nan_to_num(0)) * self.normal(inputs, n)
        turns_up = 2 * self.uniform(inputs) * (self.uniform(inputs) < 0.6)
        values = values + noise * self.upturn * turns_up * (1 + 0.4 * self.normal(inputs, n))
        # Real noise is also shared between bands: as a tilt, and as a step where Gaia's blue and
        # red photometers are joined.
        values = values + 0.7 * turns_up * noise[:, n // 2, None] * self.normal(inputs) * self.ramp
        values = values + 0.4 * noise[:, n // 2, None] * self.normal(inputs) * self.red_arm

        errors = torch.maximum(errors, borrowed)  # A band masked in either stays masked.
        lost = self.uniform(inputs, n) < torch.where(self.uniform(inputs) < 0.05, 0.3, 0.005)
        return torch.cat([values, errors.masked_fill(lost, torch.nan), self._thin(parameters)], 1)

    def _thin(self, parameters: Tensor) -> Tensor:
        """Jitter the parameters, and hide any mix of them."""
        count = len(self.jitter)
        unmeasured = (self.uniform(parameters, self.draws) < 0.3)[:, self.own_draw]
        hidden = torch.where(self.of_orbit > 0, self.uniform(parameters) < 0.15, unmeasured)
        hidden |= (self.uniform(parameters) < 0.4) | (self.uniform(parameters, count) < 0.03)
        jittered = parameters * (self.jitter * self.normal(parameters, count)).exp()
        return jittered.masked_fill(hidden, torch.nan)


class RoughGround(_Augmentation):
    """Tilt, blur, add noise to, cut short and break up survey spectra.

    `starts` and `ends` are ranges (micron) from which a cut is drawn, each with its probability.
    """

    wavelengths: Tensor
    noise_shapes: Tensor
    blur: Tensor

    def __init__(
        self,
        wavelengths: Floats,
        knot_spacing: float,
        tilt: float,
        starts: list[tuple[float, float, float]],
        ends: list[tuple[float, float, float]],
    ) -> None:
        super().__init__(len(wavelengths))
        self.tilt, self.starts, self.ends, self.knot_spacing = tilt, starts, ends, knot_spacing
        self.register_buffer("wavelengths", as_tensor(wavelengths))
        # The spline fit leaves noise that is smooth over one knot interval.
        hats = hat_functions(wavelengths, round(np.ptp(wavelengths) / knot_spacing) + 1)
        self.register_buffer("noise_shapes", as_tensor(hats.T / np.linalg.norm(hats, axis=1)))
        coarse = hat_functions(wavelengths, round(np.ptp(wavelengths) / knot_spacing / 2))
        self.register_buffer("blur", as_tensor(coarse @ np.linalg.pinv(coarse)))

    def forward(self, inputs: Tensor) -> Tensor:
        values, errors, _ = split_inputs(inputs, self.channels)
        bend = 0.6 * self.tilt * self.normal(inputs) * (self.ramp**2 - 0.4)
        tilt = self.tilt * self.normal(inputs) * torch.where(self.uniform(inputs) < 0.1, 3, 1)
        values = values * (tilt * self.ramp + bend).exp()
        values = torch.where(self.uniform(inputs) < 0.07, values @ self.blur, values)

        noise = 0.002 * 25 ** self.uniform(inputs) * (self.uniform(inputs) < 0.35)
        wiggles = self.normal(inputs, len(self.noise_shapes)) @ self.noise_shapes
        values = values + wiggles * (noise + 0.5 * errors.nan_to_num(0))
        errors = torch.hypot(errors, noise)
        # Smoothed or splined files look noiseless, so noise must not give a survey away.
        errors = torch.where(self.uniform(inputs) < 0.1, errors.clamp(max=1e-3 + noise), errors)

        at = self.wavelengths
        gap = at[0] + self.uniform(inputs) * (at[-1] - at[0])
        gap_width = 4 * self.knot_spacing * self.uniform(inputs) * (self.uniform(inputs) < 0.12)
        lost = (at - gap).abs() < gap_width
        lost |= (at < self._cut(inputs, self.starts, 0)) | (at > self._cut(inputs, self.ends, 99))
        return torch.cat([values, errors.masked_fill(lost, torch.nan)], 1)

    def _cut(self, like: Tensor, ranges: list[tuple[float, float, float]], none: float) -> Tensor:
        cut = torch.full((len(like), 1), float(none), device=like.device)
        for low, high, probability in ranges:
            drawn = low + (high - low) * self.uniform(like)
            cut = torch.where(self.uniform(like) < probability, drawn, cut)
        return cut


def with_clones(data: TrainingSet, per_class: int, rng: np.random.Generator) -> TrainingSet:
    """Both papers' balancing: fill each class with Gaussian draws about its mean, band by band.

    A clone takes the parameters of a random member of its class, jittered.
    """
    examples = data.examples
    rows, values = [np.arange(len(examples))], [examples.values]
    for members in map(np.flatnonzero, examples.allowed.T):
        if 0 < len(members) < per_class:
            real = examples.values[members]
            shape = (per_class - len(members), real.shape[1])
            rows.append(rng.choice(members, shape[0]))
            values.append(rng.normal(real.mean(axis=0), real.std(axis=0), shape))
    cloned = replace(examples[np.concatenate(rows)], values=np.concatenate(values))
    bounds = [_GE_JITTER.get(key, (0.001, 0)) for key in data.parameter_keys]
    absolute, relative = np.reshape(bounds, (-1, 2)).T
    copied = cloned.parameters[len(examples) :]
    copied += (absolute + relative * copied) * rng.normal(0, 0.5, copied.shape).clip(-1, 1)
    return replace(data, examples=cloned)
