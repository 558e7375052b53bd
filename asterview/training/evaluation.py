"""A recipe's scores beside the paper's and logistic regression's, on the same folds and spectra."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from asterview.classification.card import Score, Trial
from asterview.classification.scores import score
from asterview.training.baseline import logistic_trial
from asterview.training.examples import TUNING_FOLDS, fold_of
from asterview.training.kinds import KINDS
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets
from asterview.training.validation import cross_validate

Methods = dict[str, dict[str, Trial]]
"""Trials by method and by key."""
Estimate = tuple[float, tuple[float, float]]
"""A fraction, and its 95% interval."""

_ACCURACY = attrgetter("accuracy", "accuracy_interval")
_BALANCED_ACCURACY = attrgetter("balanced_accuracy", "balanced_interval")
_CALIBRATION_ERROR = attrgetter("calibration_error", "calibration_interval")
# The keys of the tests that get more than a line of accuracy.
_ALSO_BALANCED = ("gaia",)
_ALSO_CALIBRATION = ("gaia", "faint", "really-faint", "smass2", "s3os2", "noisy", "demeo", "neo")


@dataclass(frozen=True)
class ScoreLine:
    """One measure on one test of `count` spectra. A method that lacks the test has None."""

    title: str
    count: int
    estimates: list[Estimate | None]


def compare_methods(plan: Plan, run: Run) -> Methods:
    """Cross-validate logistic regression, the paper's recipe if there is one, and the plan's."""
    data = training_set(Plan(plan.kind))
    methods = {
        "logistic": {
            trial.key: logistic_trial(trial, run.progress) for trial in trial_sets(plan.kind, data)
        }
    }
    for name in ("paper", plan.recipe):
        if name in methods or name not in KINDS[plan.kind].recipes:
            continue
        usual = Plan(plan.kind, name)
        recipe = recipe_of(usual)
        own_data = data.with_parameters(usual.parameter_keys)
        found = cross_validate(
            recipe, recipe.select(own_data), trial_sets(plan.kind, own_data), run
        )
        methods[name] = {trial.key: trial for trial in found.trials}
    return methods


def score_lines(methods: Methods, recipe_name: str) -> Iterator[ScoreLine]:
    """Yield each method's scores, and then the recipe's on the folds that tuning never saw."""
    for key, trial in methods["logistic"].items():
        scores = [trials[key].score if key in trials else None for trials in methods.values()]
        scores.append(_on_untuned_folds(methods[recipe_name].get(key)))
        measures = {trial.title: _ACCURACY}
        if key in _ALSO_BALANCED:
            measures[f"{trial.title}: balanced accuracy"] = _BALANCED_ACCURACY
        if key in _ALSO_CALIBRATION:
            measures[f"{trial.title}: ECE"] = _CALIBRATION_ERROR
        for title, measure in measures.items():
            estimates = [measure(one) if one else None for one in scores]
            yield ScoreLine(title, trial.score.count, estimates)


def _on_untuned_folds(trial: Trial | None) -> Score | None:
    if trial is None:
        return None
    rows = np.array([fold_of(key) >= TUNING_FOLDS for key in trial.asteroid])
    if not rows.any():
        return None
    truth = np.array(trial.truth)[rows]
    predicted = np.array(trial.predicted)[rows]
    return score(truth, predicted, np.array(trial.probability)[rows])
