"""The networks that each architecture's name stands for."""

from torch import nn

from asterview.training.features import BandFeatures, Standardised
from asterview.training.kinds import GAIA_ARCHITECTURES, KINDS
from asterview.training.network_fit import Networks
from asterview.training.networks import A2Net, AsterNet, dense_ensemble
from asterview.training.plan import Plan

_DROPOUT = 0.2
_MLP_LAYERS = (30, 30)  # Ge et al. 2024.


def architecture_title(plan: Plan) -> str:
    """Return the title of a plan's architecture, such as `AsterRF`."""
    return KINDS[plan.kind].architectures[plan.body]


def has_forest(plan: Plan) -> bool:
    """Return whether a random forest is among the members."""
    return plan.body in ("asterrf", "forest")


def gaia_network(
    plan: Plan,
    features: BandFeatures | Standardised,
    bands: int,
    planes: int,
    classes: int,
    asternet_dropout: float = _DROPOUT,
) -> Networks | None:
    """Return the network of one of Ge et al.'s architectures, or None for the forest alone.

    The features begin with `planes` rows of `bands` values each.
    """
    name = "asternet" if plan.body == "asterrf" else plan.body
    body: nn.Module
    if name == "asternet":
        extras = features.size - planes * bands
        body = AsterNet(bands, planes, extras, classes, asternet_dropout)
    elif name == "a2net":
        body = A2Net(bands, features.size, classes, _DROPOUT)
    elif name == "mlp":
        body = dense_ensemble(1, (features.size, *_MLP_LAYERS, classes), nn.ReLU, _DROPOUT)
    else:
        return None
    return Networks(name, [GAIA_ARCHITECTURES[name]], features, body)


def dense_networks(
    plan: Plan, features: nn.Module, sizes: tuple[int, ...], activation: type, dropout: float
) -> Networks:
    """Return Luo et al.'s five dense networks, or just one. `sizes` are those of the layers."""
    count = 5 if plan.body == "five-anns" else 1
    names = [f"ANN {number}" for number in range(1, count + 1)]
    return Networks("networks", names, features, dense_ensemble(count, sizes, activation, dropout))
