"""The recipe of the shipped model for Gaia.

Every number here is our own choice, made on the tuning folds (`examples.TUNING_FOLDS`).
"""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from torch import nn

from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.spectra.spectrum import Floats
from asterview.training.examples import TrainingSet
from asterview.training.features import BandFeatures, WithProjections, apply
from asterview.training.forest import Forest
from asterview.training.gaia.augmentation import FaintGaia
from asterview.training.network_fit import Batchable, Networks, Schedule
from asterview.training.networks import dense_ensemble
from asterview.training.plan import Plan
from asterview.training.recipes.architectures import (
    architecture_title,
    gaia_network,
    has_forest,
)
from asterview.training.recipes.recipe import Recipe, Untrained, batchable
from asterview.training.run import Run
from asterview.training.self_training import can_self_train, with_model_labels

_BALANCE = 0.15
# A rarer class is drawn as if it had this many asteroids. That needs the catalogue's spectra
# beside the labels: they keep noise from being taken for the rare class.
_SMALLEST_CLASS = 130
_TEACHER_LAYERS = (64, 64)
_TEACHER_STEPS = 1200
_TEACHER_DROPOUT = 0.1
# The few labelled asteroids that are really faint show what simulated noise cannot.
_FAINT_SIGNAL_TO_NOISE = 40
_FAINT_WEIGHT = 2.5
_VARIANTS_FOR_THE_FOREST = 80_000


def gaia_recipe(plan: Plan) -> Recipe:
    """Return the recipe that learns from bright Gaia spectra made to look like faint ones."""
    title = f"{architecture_title(plan)} for Gaia"
    with_priors = set(plan.parameter_keys) == set(ALBEDO_AND_ORBIT)
    return Recipe(title, partial(_gaia, plan, with_priors), with_priors=with_priors)


def gaia_reading(data: TrainingSet) -> tuple[BandFeatures, FaintGaia]:
    """Return the features and the augmentation of every model for Gaia."""
    features = BandFeatures(data.examples.values, data.parameter_keys)
    augment = FaintGaia(np.array(data.grid.wavelengths), data.faint_errors, data.parameter_keys)
    return features, augment


def _gaia(plan: Plan, with_priors: bool, data: TrainingSet, run: Run) -> Untrained:
    seen = data.with_parameters(()) if with_priors else data
    features, augment = gaia_reading(seen)
    network = gaia_network(plan, features, features.bands, planes=2, classes=len(data.classes))
    schedule = Schedule(
        steps=2500, epochs=plan.usual_epochs, batch=256, learning_rate=3e-3, weight_decay=0.1
    )

    def learning_from(rows: Batchable) -> Untrained:
        grow_forest = None
        if has_forest(plan):
            grow_forest = partial(_noise_aware_forest, rows, features, augment)
        return Untrained(rows, augment, network, schedule, grow_forest)

    if not (with_priors and can_self_train(data)):
        return learning_from(_labelled_rows(seen, _BALANCE))
    as_they_are = _labelled_rows(seen, balance=0)

    def pupil(teacher: Networks) -> Untrained:
        rows = _with_rare_classes_filled(as_they_are, seen)
        return learning_from(with_model_labels(rows, [teacher], data, run.seed))

    teacher = _teacher(features, len(data.classes))
    shorter = replace(schedule, steps=_TEACHER_STEPS)
    return Untrained(as_they_are, augment, teacher, shorter, pupil=pupil)


def _labelled_rows(data: TrainingSet, balance: float) -> Batchable:
    rows = batchable(data, balance)
    is_faint = data.examples.resampled.signal_to_noise() < _FAINT_SIGNAL_TO_NOISE
    return replace(rows, weights=rows.weights * np.where(is_faint, _FAINT_WEIGHT, 1))


def _with_rare_classes_filled(rows: Batchable, data: TrainingSet) -> Batchable:
    shares = data.examples.label_shares
    class_sizes = np.maximum(data.examples.weight @ shares, 1)
    boosts = np.maximum(_SMALLEST_CLASS / class_sizes, 1)
    return replace(rows, weights=rows.weights * (shares @ boosts))


def _teacher(features: BandFeatures, class_count: int) -> Networks:
    """Return a small network that learns from the labels alone, to label the catalogue."""
    sizes = (features.size, *_TEACHER_LAYERS, class_count)
    body = dense_ensemble(1, sizes, nn.SiLU, _TEACHER_DROPOUT)
    return Networks("a first network", ["Teacher"], features, body)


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
