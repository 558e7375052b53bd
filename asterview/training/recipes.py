"""How each model is trained. `paper` follows the publication; `default` is what ships."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from torch import nn

from asterview.classification.card import Kind
from asterview.classification.ensemble import model_inputs
from asterview.classification.taxonomy import LUO_CLASSES
from asterview.errors import ModelError
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.training import datasets
from asterview.training.augmentation import FaintGaia, RoughGround, with_clones
from asterview.training.examples import Examples, TrainingSet
from asterview.training.features import BandFeatures, CurveFeatures, Standardised, WithProjections
from asterview.training.fitting import (
    Batchable,
    Fitted,
    Forest,
    Inputs,
    Networks,
    Run,
    Schedule,
    apply,
)
from asterview.training.networks import AsterNet, dense_ensemble

_FIVE = [f"ANN {number}" for number in range(1, 6)]
_GE_UNUSED_BANDS = (0.374, 0.55, 1.034)


@dataclass(frozen=True)
class Recipe:
    """`select` narrows the kind's training set to the rows and classes that `fit` learns from."""

    title: str
    taxonomy: str
    fit: Callable[[TrainingSet, Run], list[Fitted]]
    select: Callable[[TrainingSet], TrainingSet] = lambda data: data
    uses_parameters: bool = False
    combine: Literal["mean", "vote"] = "mean"
    calibrated: bool = True

    @property
    def parameters(self) -> list[str]:
        return list(ALBEDO_AND_ORBIT) if self.uses_parameters else []


def inputs_of(examples: Examples, uses_parameters: bool) -> Inputs:
    return model_inputs(
        examples.resampled, examples.parameters[:, : None if uses_parameters else 0]
    )


def _batchable(data: TrainingSet, uses_parameters: bool = False, balance: float = 0.0) -> Batchable:
    """`balance` runs from 0, classes as common as they are, to 1, all equally common."""
    examples = data.examples
    shares = examples.allowed / examples.allowed.sum(axis=1, keepdims=True)
    boost = np.maximum(examples.weight @ shares, 1) ** -balance
    weights = examples.weight * (shares @ boost)
    return Batchable(inputs_of(examples, uses_parameters), examples.allowed, weights, data.classes)


def _fit_gaia(data: TrainingSet, run: Run) -> list[Fitted]:
    from sklearn.linear_model import LogisticRegression

    rows = _batchable(data, uses_parameters=True, balance=0.15)
    # The few labelled asteroids that are really faint show what simulated noise cannot.
    faint = data.examples.resampled.signal_to_noise() < 40
    rows = replace(rows, weights=rows.weights * np.where(faint, 2.5, 1))
    features = BandFeatures(data.examples.values)
    augment = FaintGaia(np.array(data.grid.wavelengths), data.faint_errors)
    body = AsterNet(features.bands, 2, 8, len(data.classes), dropout=0.2)
    net = Networks("asternet", ["AsterNet"], features, body)
    net.fit(rows, augment, Schedule(2500, 256, 3e-3, weight_decay=0.1), run)

    rng = np.random.default_rng(run.seed)
    count = round(80_000 * min(run.effort, 1))
    drawn = rng.choice(len(rows.weights), count, p=rows.weights / rows.weights.sum())
    variants = apply(augment.cpu(), rows.inputs[drawn])
    labels = (rows.allowed[drawn] * rng.uniform(1, 2, (count, len(data.classes)))).argmax(axis=1)
    linear = LogisticRegression(C=0.05, max_iter=500, tol=1e-3).fit(
        apply(features, variants), labels
    )
    forest = Forest(
        WithProjections(features, _with_differences(linear.coef_).T),
        len(data.classes),
        max_leaf_nodes=256,
        min_samples_leaf=30,
        max_samples=0.4,
    )
    return [net, forest.fit(variants, labels, run)]


def _with_differences(directions: np.ndarray) -> np.ndarray:
    """Each class's direction, and those that separate each pair of classes."""
    first, second = np.triu_indices(len(directions), 1)
    return np.vstack([directions, directions[first] - directions[second]])


def _fit_visible(data: TrainingSet, run: Run) -> list[Fitted]:
    wavelengths = np.array(data.grid.wavelengths)
    features = CurveFeatures(data.examples.values, wavelengths, bins=26, gains=(60, 40, 30))
    augment = RoughGround(
        wavelengths,
        data.grid.knot_spacing,
        tilt=0.003,
        starts=[(0.44, 0.53, 0.22), (0.5, 0.66, 0.07)],
        ends=[(0.79, 0.92, 0.25), (0.68, 0.8, 0.06)],
    )
    body = dense_ensemble(5, (features.size, 128, 128, len(data.classes)), nn.SiLU, dropout=0.1)
    schedule = Schedule(2500, 128, 5e-3, weight_decay=0.05, letter_weight=1.0)
    return [
        Networks("networks", _FIVE, features, body).fit(_batchable(data), augment, schedule, run)
    ]


def _fit_visnir(data: TrainingSet, run: Run) -> list[Fitted]:
    wavelengths = np.array(data.grid.wavelengths)
    features = CurveFeatures(data.examples.values, np.log(wavelengths), bins=36, gains=(5, 6, 15))
    augment = RoughGround(
        wavelengths,
        data.grid.knot_spacing,
        tilt=0.025,
        starts=[(0.45, 1.0, 0.15), (0.78, 0.88, 0.28)],
        ends=[(2.2, 2.45, 0.12), (1.3, 2.2, 0.08)],
    )
    body = dense_ensemble(5, (features.size, 128, 96, len(data.classes)), nn.SiLU, dropout=0.35)
    schedule = Schedule(3000, 128, 5e-3, weight_decay=0.2, letter_weight=0.5)
    return [
        Networks("networks", _FIVE, features, body).fit(_batchable(data), augment, schedule, run)
    ]


def _ge_bands(data: TrainingSet) -> np.typing.NDArray[np.intp]:
    return np.flatnonzero(~np.isin(np.round(data.grid.wavelengths, 3), _GE_UNUSED_BANDS))


def _select_ge(data: TrainingSet) -> TrainingSet:
    """One label for each asteroid, and no asteroid with a compromised band."""
    examples = data.examples
    whole = examples.resampled.covered[:, _ge_bands(data)].all(axis=1)
    return data.only(examples.scored & whole & (examples.survey != "Mahlke"))


def _cloned(data: TrainingSet, per_class: int, run: Run) -> Batchable:
    examples = with_clones(data.examples, per_class, np.random.default_rng(run.seed))
    inputs = inputs_of(examples, uses_parameters=False)
    return Batchable(inputs, examples.allowed, np.ones(len(examples)), data.classes)


def _fit_ge(data: TrainingSet, run: Run) -> list[Fitted]:
    rows = _cloned(data, 2500, run)
    features = Standardised(rows.inputs.astype(np.float64), _ge_bands(data))
    body = AsterNet(features.size, 1, 0, len(data.classes), dropout=0.3)
    schedule = Schedule(80 * len(rows.inputs) // 128, 128, 1e-4, anneal=False)
    net = Networks("asternet", ["AsterNet"], features, body).fit(rows, nn.Identity(), schedule, run)
    return [net, Forest(features, len(data.classes)).fit(rows.inputs, rows.allowed.argmax(1), run)]


def _select_luo(data: TrainingSet) -> TrainingSet:
    data = data.only((data.examples.survey == "smass2") & data.examples.scored)
    return data.with_classes(tuple(name for name in LUO_CLASSES if name in data.classes))


def _fit_luo(data: TrainingSet, run: Run) -> list[Fitted]:
    rows = _cloned(data, 400, run)
    channels = np.arange(len(data.grid.wavelengths))
    features = Standardised(rows.inputs.astype(np.float64), channels)
    body = dense_ensemble(5, (features.size, 45, len(data.classes)), nn.ReLU, dropout=0.2)
    schedule = Schedule(100 * len(rows.inputs) // 64, 64, 1e-3, anneal=False)
    return [Networks("networks", _FIVE, features, body).fit(rows, nn.Identity(), schedule, run)]


TRAINING_SETS: dict[Kind, Callable[[], TrainingSet]] = {
    "gaia": datasets.gaia_set,
    "visible": datasets.visible_set,
    "visnir": datasets.visnir_set,
}
RECIPES: dict[tuple[Kind, str], Recipe] = {
    ("gaia", "default"): Recipe("AsterRF for Gaia", "Ge", _fit_gaia, uses_parameters=True),
    ("gaia", "paper"): Recipe("AsterRF as published", "Ge", _fit_ge, _select_ge, calibrated=False),
    ("visible", "default"): Recipe("Five ANNs, visible", "Bus", _fit_visible),
    ("visible", "paper"): Recipe(
        "Five ANNs as published", "Bus", _fit_luo, _select_luo, combine="vote", calibrated=False
    ),
    ("visnir", "default"): Recipe("Five ANNs, visible and infrared", "Bus-DeMeo", _fit_visnir),
}


def find_recipe(kind: Kind, name: str) -> Recipe:
    if (kind, name) not in RECIPES:
        raise ModelError(f"the {kind} model has no {name} recipe")
    return RECIPES[kind, name]
