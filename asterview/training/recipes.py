"""How each model is trained. `paper` follows the publication; `default` is what ships."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from sklearn.linear_model import LogisticRegression
from torch import nn

from asterview.training.augmentation import FaintGaia, RoughGround, with_clones
from asterview.training.examples import OWN, TrainingSet
from asterview.training.features import (
    BandFeatures,
    CurveFeatures,
    Standardised,
    WithProjections,
    apply,
)
from asterview.training.forest import Forest
from asterview.training.network_fit import Batchable, Fitted, Networks, Schedule, fit_networks
from asterview.training.networks import A2Net, AsterNet, dense_ensemble
from asterview.training.plan import ARCHITECTURES, Plan
from asterview.training.run import Run, repeatable
from asterview.training.training_sets import LUO_CLASSES

GE_CLONES, LUO_CLONES = 2500, 400
_GE_UNUSED_BANDS = (0.374, 0.55, 1.034)
_WITH_FOREST = ("asterrf", "forest")


@dataclass(frozen=True)
class Untrained:
    rows: Batchable
    augment: nn.Module
    networks: Networks | None
    schedule: Schedule
    grow_forest: Callable[[Run], Forest] | None = None


@dataclass(frozen=True)
class Recipe:
    """`select` narrows the kind's training set to the rows and classes that are learned from."""

    title: str
    prepare: Callable[[TrainingSet, Run], Untrained]
    select: Callable[[TrainingSet], TrainingSet] = lambda data: data
    combine: Literal["mean", "vote"] = "mean"
    calibrated: bool = True

    def fit(self, sets: Sequence[TrainingSet], run: Run) -> list[list[Fitted]]:
        """The members of one model for each set."""
        with repeatable(run.seed):
            models = [self.prepare(data, run) for data in sets]
            nets = [model.networks for model in models if model.networks]
            share = 0.0 if not nets else 0.65 if models[0].grow_forest else 1.0
            if nets:
                rows, first = [model.rows for model in models], models[0]
                fit_networks(nets, rows, first.augment, first.schedule, run.part(0, share))
            members: list[list[Fitted]] = [[m.networks] if m.networks else [] for m in models]
            edges = np.linspace(share, 1, len(models) + 1)
            for position, model in enumerate(models):
                if model.grow_forest:
                    forest = model.grow_forest(run.part(*edges[position : position + 2]))
                    members[position].append(forest)
        return members


def recipe_of(plan: Plan, cloned_already: bool = False) -> Recipe:
    title = ARCHITECTURES[plan.kind][plan.body]
    if plan.recipe == "paper":
        title += " as published"
        if plan.kind == "gaia":
            prepare = partial(_ge, plan, 0 if cloned_already else GE_CLONES)
            return Recipe(title, prepare, _select_ge, calibrated=False)
        prepare = partial(_luo, plan, 0 if cloned_already else LUO_CLONES)
        return Recipe(title, prepare, _select_luo, combine="vote", calibrated=False)
    if plan.kind == "gaia":
        return Recipe(f"{title} for Gaia", partial(_gaia, plan))
    if plan.kind == "visible":
        return Recipe(f"{title}, visible", partial(_visible, plan))
    return Recipe(f"{title}, visible and infrared", partial(_visnir, plan))


def _batchable(data: TrainingSet, balance: float = 0.0) -> Batchable:
    """`balance` runs from 0, classes as common as they are, to 1, all equally common."""
    examples = data.examples
    shares = examples.allowed / examples.allowed.sum(axis=1, keepdims=True)
    boost = np.maximum(examples.weight @ shares, 1) ** -balance
    weights = examples.weight * (shares @ boost)
    return Batchable(examples.inputs, examples.allowed, weights, data.membership)


def _gaia_network(
    plan: Plan, features: BandFeatures | Standardised, bands: int, planes: int, classes: int
) -> Networks | None:
    name = "asternet" if plan.body == "asterrf" else plan.body
    if name == "asternet":
        dropout = 0.3 if plan.recipe == "paper" else 0.2
        body: nn.Module = AsterNet(bands, planes, features.size - planes * bands, classes, dropout)
    elif name == "a2net":
        body = A2Net(bands, features.size, classes, dropout=0.2)
    elif name == "mlp":
        body = dense_ensemble(1, (features.size, 30, 30, classes), nn.ReLU, dropout=0.2)
    else:
        return None
    return Networks(name, [ARCHITECTURES["gaia"][name]], features, body)


def _gaia(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    rows = _batchable(data, balance=0.15)
    # The few labelled asteroids that are really faint show what simulated noise cannot.
    faint = data.examples.resampled.signal_to_noise() < 40
    rows = replace(rows, weights=rows.weights * np.where(faint, 2.5, 1))
    features = BandFeatures(data.examples.values, data.parameter_keys)
    augment = FaintGaia(np.array(data.grid.wavelengths), data.faint_errors, data.parameter_keys)
    return Untrained(
        rows,
        augment,
        _gaia_network(plan, features, features.bands, 2, len(data.classes)),
        Schedule(2500, plan.usual_epochs, 256, 3e-3, weight_decay=0.1),
        partial(_noise_aware_forest, rows, features, augment)
        if plan.body in _WITH_FOREST
        else None,
    )


def _noise_aware_forest(
    rows: Batchable, features: nn.Module, augment: nn.Module, run: Run
) -> Forest:
    rng = np.random.default_rng(run.seed)
    count = round(80_000 * min(run.effort, 1))
    drawn = rng.choice(len(rows.weights), count, p=rows.weights / rows.weights.sum())
    variants = apply(augment.cpu(), rows.inputs[drawn])
    labels = (rows.allowed[drawn] * rng.uniform(1, 2, (count, len(rows.membership)))).argmax(axis=1)
    linear = LogisticRegression(C=0.05, max_iter=500, tol=1e-3)
    linear.fit(apply(features, variants), labels)
    forest = Forest(
        WithProjections(features, _with_differences(linear.coef_).T),
        len(rows.membership),
        max_leaf_nodes=256,
        min_samples_leaf=30,
        max_samples=0.4,
    )
    return forest.fit(variants, labels, run)


def _with_differences(directions: np.ndarray) -> np.ndarray:
    """Each class's direction, and those that separate each pair of classes."""
    first, second = np.triu_indices(len(directions), 1)
    return np.vstack([directions, directions[first] - directions[second]])


def _anns(
    plan: Plan, features: nn.Module, sizes: tuple[int, ...], activation: type, dropout: float
) -> Networks:
    names = [f"ANN {number}" for number in range(1, 6 if plan.body == "five-anns" else 2)]
    body = dense_ensemble(len(names), sizes, activation, dropout)
    return Networks("networks", names, features, body)


def _visible(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    wavelengths = np.array(data.grid.wavelengths)
    features = CurveFeatures(data.examples.values, wavelengths, bins=26, gains=(60, 40, 30))
    augment = RoughGround(
        wavelengths,
        data.grid.knot_spacing,
        tilt=0.003,
        starts=[(0.44, 0.53, 0.22), (0.5, 0.66, 0.07)],
        ends=[(0.79, 0.92, 0.25), (0.68, 0.8, 0.06)],
    )
    nets = _anns(plan, features, (features.size, 128, 128, len(data.classes)), nn.SiLU, 0.1)
    schedule = Schedule(2500, plan.usual_epochs, 128, 5e-3, weight_decay=0.05, letter_weight=1.0)
    return Untrained(_batchable(data), augment, nets, schedule)


def _visnir(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    wavelengths = np.array(data.grid.wavelengths)
    features = CurveFeatures(data.examples.values, np.log(wavelengths), bins=36, gains=(5, 6, 15))
    augment = RoughGround(
        wavelengths,
        data.grid.knot_spacing,
        tilt=0.025,
        starts=[(0.45, 1.0, 0.15), (0.78, 0.88, 0.28)],
        ends=[(2.2, 2.45, 0.12), (1.3, 2.2, 0.08)],
    )
    nets = _anns(plan, features, (features.size, 128, 96, len(data.classes)), nn.SiLU, 0.35)
    schedule = Schedule(3000, plan.usual_epochs, 128, 5e-3, weight_decay=0.2, letter_weight=0.5)
    return Untrained(_batchable(data), augment, nets, schedule)


def ge_bands(data: TrainingSet) -> np.typing.NDArray[np.intp]:
    return np.flatnonzero(~np.isin(np.round(data.grid.wavelengths, 3), _GE_UNUSED_BANDS))


def _select_ge(data: TrainingSet) -> TrainingSet:
    """One label for each asteroid, and no asteroid with a compromised band."""
    examples = data.examples
    whole = examples.resampled.covered[:, ge_bands(data)].all(axis=1)
    return data.only(examples.scored & whole & (examples.survey != "Mahlke"))


def _cloned(data: TrainingSet, per_class: int, run: Run) -> Batchable:
    examples = with_clones(data, per_class, np.random.default_rng(run.seed)).examples
    return Batchable(examples.inputs, examples.allowed, np.ones(len(examples)), data.membership)


def _ge(plan: Plan, per_class: int, data: TrainingSet, run: Run) -> Untrained:
    rows, bands = _cloned(data, per_class, run), ge_bands(data)
    parameters = np.arange(2 * len(data.grid.wavelengths), rows.inputs.shape[1])
    features = Standardised(rows.inputs.astype(np.float64), np.append(bands, parameters))
    epochs, rate = plan.usual_epochs, 1e-3 if plan.body == "mlp" else 1e-4
    forest = partial(Forest(features, len(data.classes)).fit, rows.inputs, rows.allowed.argmax(1))
    return Untrained(
        rows,
        nn.Identity(),
        _gaia_network(plan, features, len(bands), 1, len(data.classes)),
        Schedule(epochs * len(rows.inputs) // 128, epochs, 128, rate, anneal=False),
        forest if plan.body in _WITH_FOREST else None,
    )


def _select_luo(data: TrainingSet) -> TrainingSet:
    data = data.only(np.isin(data.examples.survey, ("smass2", OWN)) & data.examples.scored)
    return data.with_classes(tuple(name for name in LUO_CLASSES if name in data.classes))


def _luo(plan: Plan, per_class: int, data: TrainingSet, run: Run) -> Untrained:
    rows, epochs = _cloned(data, per_class, run), plan.usual_epochs
    features = Standardised(rows.inputs.astype(np.float64), np.arange(len(data.grid.wavelengths)))
    nets = _anns(plan, features, (features.size, 45, len(data.classes)), nn.ReLU, 0.2)
    schedule = Schedule(epochs * len(rows.inputs) // 64, epochs, 64, 1e-3, anneal=False)
    return Untrained(rows, nn.Identity(), nets, schedule)
