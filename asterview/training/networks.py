"""The networks. Each takes members by spectra by features, and gives the same by class logits."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional


class StackedLinear(nn.Module):
    """One dense layer for each member, so that an ensemble trains in the time of one network."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, features: Tensor) -> Tensor:
        return features @ self.weight + self.bias


def dense_ensemble(
    members: int, sizes: tuple[int, ...], activation: type[nn.Module], dropout: float
) -> nn.Module:
    """`sizes` runs from the inputs to the classes. Dropout follows the first hidden layer."""
    layers: list[nn.Module] = [
        StackedLinear(members, *sizes[:2]),
        activation(),
        nn.Dropout(dropout),
    ]
    for inputs, outputs in pairwise(sizes[1:]):
        layers += [StackedLinear(members, inputs, outputs), activation()]
    return nn.Sequential(*layers[:-1])


class AsterNet(nn.Module):
    """Ge et al.'s network: a convolutional and a dense branch, fused by self-attention.

    The features are `planes` rows of `bands` values, followed by `extras` for the dense branch.
    The paper gives no layer sizes.
    """

    _FILTERS, _WIDTH = 12, 48

    def __init__(self, bands: int, planes: int, extras: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.bands, self.planes = bands, planes
        filters, width = self._FILTERS, self._WIDTH
        self.convolution = _BandConvolution(planes, filters)
        self.bottleneck = nn.Sequential(
            nn.Linear(filters, filters // 3),
            nn.LeakyReLU(0.1),
            _BandConvolution(filters // 3, filters),
        )
        # A learned pooling: averaging would forget at which wavelength a feature lies.
        self.pool = nn.Linear(bands * filters, 2 * width)
        self.dense = nn.Sequential(nn.Linear(extras + 1, width), nn.SiLU(), nn.Linear(width, width))
        self.attention = _SelfAttention(width)
        self.head = nn.Sequential(
            nn.SiLU(),
            nn.Dropout(dropout),
            nn.Linear(3 * width, 96),
            nn.SiLU(),
            nn.Linear(96, classes),
        )

    def forward(self, stacked: Tensor) -> Tensor:
        features = stacked[0]
        size = self.bands * self.planes
        local = self.convolution(torch.unflatten(features[:, :size], 1, (self.planes, -1)).mT)
        local = local + self.bottleneck(local)
        spectrum = self.pool(local.flatten(1)).unflatten(1, (2, -1))
        # The constant gives the branch an input when the model has no parameters.
        extras = torch.cat([features[:, size:], torch.ones_like(features[:, :1])], 1)
        tokens = torch.cat([spectrum, self.dense(extras)[:, None]], 1)
        logits: Tensor = self.head(self.attention(tokens).flatten(1))
        return logits[None]


class A2Net(nn.Module):
    """Ge et al.'s single-branch network: convolutions, a dense layer, then self-attention.

    Its second input plane holds the steps between the first `bands` features, filled with ones.
    """

    _FILTERS, _WIDTH = 12, 48

    def __init__(self, bands: int, size: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.bands, filters, width = bands, self._FILTERS, self._WIDTH
        self.layers = nn.Sequential(
            _BandConvolution(2, filters),
            nn.LeakyReLU(0.1),
            _BandConvolution(filters, filters),
            nn.LeakyReLU(0.1),
            nn.Flatten(),
            nn.Linear(size * filters, 3 * width),
            nn.LeakyReLU(0.1),
            nn.Unflatten(1, (3, width)),
            _SelfAttention(width),
            nn.Flatten(),
            nn.Dropout(dropout),
            nn.Linear(3 * width, classes),
        )

    def forward(self, stacked: Tensor) -> Tensor:
        features, bands = stacked[0], self.bands
        steps = features[:, 1:bands] - features[:, : bands - 1]
        steps = torch.cat([steps, torch.ones_like(features[:, bands - 1 :])], 1)
        logits: Tensor = self.layers(torch.stack([features, steps], 2))
        return logits[None]


class _SelfAttention(nn.Module):
    """Four heads, added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(width, 3 * width)

    def forward(self, tokens: Tensor) -> Tensor:
        heads = self.query_key_value(tokens).unflatten(2, (3, 4, -1))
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
