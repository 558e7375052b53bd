"""The networks. Each takes members by spectra by features, and gives the same by class logits.

Ge et al. give no layer sizes for AsterNet and A2-Net, so those here are our own choices.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

_FILTERS = 12
_TOKENS = 3  # That attend to each other.
_TOKEN_WIDTH = 48
_HEAD_WIDTH = 96
_ATTENTION_HEADS = 4
_LEAK = 0.1


class StackedLinear(nn.Module):
    """One dense layer for each member, so that an ensemble trains in the time of one network."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, features: Tensor) -> Tensor:
        """Return each member's outputs from its own features."""
        return features @ self.weight + self.bias


def dense_ensemble(
    members: int, sizes: tuple[int, ...], activation: type[nn.Module], dropout: float
) -> nn.Module:
    """Return several dense networks as one module.

    `sizes` runs from the inputs to the classes. Dropout follows the first hidden layer.
    """
    layers: list[nn.Module] = [
        StackedLinear(members, *sizes[:2]),
        activation(),
        nn.Dropout(dropout),
    ]
    for inputs, outputs in pairwise(sizes[1:]):
        layers += [StackedLinear(members, inputs, outputs), activation()]
    return nn.Sequential(*layers[:-1])  # The logits take no activation.


class AsterNet(nn.Module):
    """Ge et al.'s network: a convolutional and a dense branch, fused by self-attention.

    The features are `planes` rows of `bands` values, followed by `extras` for the dense branch.
    """

    def __init__(self, bands: int, planes: int, extras: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.bands = bands
        self.planes = planes
        self.convolution = _BandConvolution(planes, _FILTERS)
        self.bottleneck = nn.Sequential(
            nn.Linear(_FILTERS, _FILTERS // 3),
            nn.LeakyReLU(_LEAK),
            _BandConvolution(_FILTERS // 3, _FILTERS),
        )
        # A learned pooling: averaging would forget at which wavelength a feature lies.
        # It gives all tokens but one, which comes from the dense branch.
        self.pool = nn.Linear(bands * _FILTERS, (_TOKENS - 1) * _TOKEN_WIDTH)
        self.dense = nn.Sequential(
            nn.Linear(extras + 1, _TOKEN_WIDTH), nn.SiLU(), nn.Linear(_TOKEN_WIDTH, _TOKEN_WIDTH)
        )
        self.attention = _SelfAttention(_TOKEN_WIDTH)
        self.head = nn.Sequential(
            nn.SiLU(),
            nn.Dropout(dropout),
            nn.Linear(_TOKENS * _TOKEN_WIDTH, _HEAD_WIDTH),
            nn.SiLU(),
            nn.Linear(_HEAD_WIDTH, classes),
        )

    def forward(self, stacked: Tensor) -> Tensor:
        """Return the logits of the one member."""
        features = stacked[0]
        size = self.bands * self.planes
        bands_by_planes = torch.unflatten(features[:, :size], 1, (self.planes, -1)).mT
        local = self.convolution(bands_by_planes)
        local = local + self.bottleneck(local)
        spectrum = self.pool(local.flatten(1)).unflatten(1, (_TOKENS - 1, -1))
        # The constant gives the branch an input when the model has no parameters.
        extras = torch.cat([features[:, size:], torch.ones_like(features[:, :1])], 1)
        tokens = torch.cat([spectrum, self.dense(extras)[:, None]], 1)
        logits: Tensor = self.head(self.attention(tokens).flatten(1))
        return logits[None]


class A2Net(nn.Module):
    """Ge et al.'s single-branch network: convolutions, a dense layer, then self-attention.

    Its second input plane holds the steps between the first `bands` features, filled with ones.
    """

    def __init__(self, bands: int, size: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.bands = bands
        self.layers = nn.Sequential(
            _BandConvolution(2, _FILTERS),
            nn.LeakyReLU(_LEAK),
            _BandConvolution(_FILTERS, _FILTERS),
            nn.LeakyReLU(_LEAK),
            nn.Flatten(),
            nn.Linear(size * _FILTERS, _TOKENS * _TOKEN_WIDTH),
            nn.LeakyReLU(_LEAK),
            nn.Unflatten(1, (_TOKENS, _TOKEN_WIDTH)),
            _SelfAttention(_TOKEN_WIDTH),
            nn.Flatten(),
            nn.Dropout(dropout),
            nn.Linear(_TOKENS * _TOKEN_WIDTH, classes),
        )

    def forward(self, stacked: Tensor) -> Tensor:
        """Return the logits of the one member."""
        features = stacked[0]
        bands = self.bands
        steps = features[:, 1:bands] - features[:, : bands - 1]
        steps = torch.cat([steps, torch.ones_like(features[:, bands - 1 :])], 1)
        logits: Tensor = self.layers(torch.stack([features, steps], 2))
        return logits[None]


class _SelfAttention(nn.Module):
    """Attention between tokens, added to its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(width, 3 * width)

    def forward(self, tokens: Tensor) -> Tensor:
        heads = self.query_key_value(tokens).unflatten(2, (3, _ATTENTION_HEADS, -1))
        query, key, value = heads.permute(2, 0, 3, 1, 4).unbind(0)
        attention = (query @ key.mT * query.shape[-1] ** -0.5).softmax(-1)
        return tokens + torch.transpose(attention @ value, 1, 2).flatten(2)


class _BandConvolution(nn.Module):
    """A convolution over three neighbouring bands, as a matrix product: far faster at this size."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.kernel = nn.Linear(3 * inputs, outputs)

    def forward(self, bands: Tensor) -> Tensor:
        padded = functional.pad(bands, (0, 0, 1, 1))
        mixed: Tensor = self.kernel(torch.cat([padded[:, :-2], bands, padded[:, 2:]], 2))
        return mixed
