"""The recipes of the shipped models.

Every number here is our own choice, made on the tuning folds (`examples.TUNING_FOLDS`).
"""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from torch import nn

from asterview.spectra.spectrum import Floats
from asterview.training.augmentation import Cut, FaintGaia, RoughGround
from asterview.training.examples import TrainingSet
from asterview.training.features import BandFeatures, CurveFeatures, Gains, WithProjections, apply
from asterview.training.forest import Forest
from asterview.training.network_fit import Batchable, Schedule
from asterview.training.plan import Plan
from asterview.training.recipes.architectures import (
    architecture_title,
    dense_networks,
    gaia_network,
    has_forest,
)
from asterview.training.recipes.recipe import Recipe, Untrained
from asterview.training.run import Run

_GAIA_BALANCE = 0.15
# The few labelled asteroids that are really faint show what simulated noise cannot.
_FAINT_SIGNAL_TO_NOISE = 40
_FAINT_WEIGHT = 2.5
_VARIANTS_FOR_THE_FOREST = 80_000


def gaia_recipe(plan: Plan) -> Recipe:
    """Return the recipe that learns from bright Gaia spectra made to look like faint ones."""
    return Recipe(f"{architecture_title(plan)} for Gaia", partial(_gaia, plan))


def visible_recipe(plan: Plan) -> Recipe:
    """Return the recipe for visible spectra from the ground."""
    return Recipe(f"{architecture_title(plan)}, visible", partial(_visible, plan))


def visnir_recipe(plan: Plan) -> Recipe:
    """Return the recipe for spectra that reach into the near infrared."""
    return Recipe(f"{architecture_title(plan)}, visible and infrared", partial(_visnir, plan))


def _gaia(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    rows = _batchable(data, _GAIA_BALANCE)
    is_faint = data.examples.resampled.signal_to_noise() < _FAINT_SIGNAL_TO_NOISE
    rows = replace(rows, weights=rows.weights * np.where(is_faint, _FAINT_WEIGHT, 1))
    features = BandFeatures(data.examples.values, data.parameter_keys)
    augment = FaintGaia(np.array(data.grid.wavelengths), data.faint_errors, data.parameter_keys)
    network = gaia_network(plan, features, features.bands, planes=2, classes=len(data.classes))
    schedule = Schedule(
        steps=2500, epochs=plan.usual_epochs, batch=256, learning_rate=3e-3, weight_decay=0.1
    )
    grow_forest = None
    if has_forest(plan):
        grow_forest = partial(_noise_aware_forest, rows, features, augment)
    return Untrained(rows, augment, network, schedule, grow_forest)


def _visible(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    wavelengths = np.array(data.grid.wavelengths)
    gains = Gains(slope=60, shape=40, steps=30)
    features = CurveFeatures(data.examples.values, wavelengths, bins=26, gains=gains)
    augment = RoughGround(
        wavelengths,
        data.grid.knot_spacing,
        tilt=0.003,
        starts=[Cut(0.44, 0.53, chance=0.22), Cut(0.5, 0.66, chance=0.07)],
        ends=[Cut(0.79, 0.92, chance=0.25), Cut(0.68, 0.8, chance=0.06)],
    )
    sizes = (features.size, 128, 128, len(data.classes))
    networks = dense_networks(plan, features, sizes, nn.SiLU, dropout=0.1)
    schedule = Schedule(
        steps=2500,
        epochs=plan.usual_epochs,
        batch=128,
        learning_rate=5e-3,
        weight_decay=0.05,
        main_class_weight=1.0,
    )
    return Untrained(_batchable(data), augment, networks, schedule)


def _visnir(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    wavelengths = np.array(data.grid.wavelengths)
    gains = Gains(slope=5, shape=6, steps=15)
    features = CurveFeatures(data.examples.values, np.log(wavelengths), bins=36, gains=gains)
    augment = RoughGround(
        wavelengths,
        data.grid.knot_spacing,
        tilt=0.025,
        starts=[Cut(0.45, 1.0, chance=0.15), Cut(0.78, 0.88, chance=0.28)],
        ends=[Cut(2.2, 2.45, chance=0.12), Cut(1.3, 2.2, chance=0.08)],
    )
    sizes = (features.size, 128, 96, len(data.classes))
    networks = dense_networks(plan, features, sizes, nn.SiLU, dropout=0.35)
    schedule = Schedule(
        steps=3000,
        epochs=plan.usual_epochs,
        batch=128,
        learning_rate=5e-3,
        weight_decay=0.2,
        main_class_weight=0.5,
    )
    return Untrained(_batchable(data), augment, networks, schedule)


def _batchable(data: TrainingSet, balance: float = 0.0) -> Batchable:
    """`balance` runs from 0, classes as common as they are, to 1, all equally common."""
    examples = data.examples
    shares = examples.allowed / examples.allowed.sum(axis=1, keepdims=True)
    class_sizes = np.maximum(examples.weight @ shares, 1)
    weights = examples.weight * (shares @ class_sizes**-balance)
    return Batchable(examples.inputs, examples.allowed, weights, data.membership)


def _noise_aware_forest(
    rows: Batchable, features: nn.Module, augment: nn.Module, run: Run
) -> Forest:
    """Grow a forest on many variants at once, as it cannot draw fresh ones at each step."""
    rng = np.random.default_rng(run.seed)
    class_count = rows.allowed.shape[1]
    count = round(_VARIANTS_FOR_THE_FOREST * min(run.effort, 1))
    drawn = rng.choice(len(rows.weights), count, p=rows.weights / rows.weights.sum())
    variants = apply(augment.cpu(), rows.inputs[drawn])
    # A tree takes one label for a row, so one of those allowed is picked at random.
    lots = rng.uniform(1, 2, (count, class_count))
    labels = (rows.allowed[drawn] * lots).argmax(axis=1)
    linear = LogisticRegression(C=0.05, max_iter=500, tol=1e-3)
    linear.fit(apply(features, variants), labels)
    forest = Forest(
        WithProjections(features, _with_differences(linear.coef_).T),
        class_count,
        max_leaf_nodes=256,
        min_samples_leaf=30,
        max_samples=0.4,
    )
    return forest.fit(variants, labels, run)


def _with_differences(directions: Floats) -> Floats:
    """Each class's direction, and those that separate each pair of classes."""
    first, second = np.triu_indices(len(directions), 1)
    return np.vstack([directions, directions[first] - directions[second]])
