"""Score a recipe beside the paper's and logistic regression, on the same folds and spectra."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from asterview.classification.card import Score, Trial
from asterview.classification.scores import score
from asterview.progress import Progress
from asterview.training.examples import TUNING_FOLDS, fold_of
from asterview.training.plan import RECIPES, Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from asterview.training.trials import TrialSet, trial_sets
from asterview.training.validation import cross_validate, make_trial

Methods = dict[str, dict[str, Trial]]
"""Trials by method and by key."""
Figure = tuple[float, tuple[float, float]]

_ALSO_BALANCED = ("gaia",)
_ALSO_CALIBRATION = ("gaia", "faint", "really-faint", "smass2", "s3os2", "noisy", "demeo", "neo")


@dataclass(frozen=True)
class Line:
    title: str
    count: int
    figures: list[Figure | None]


def compare(plan: Plan, run: Run) -> Methods:
    data = training_set(Plan(plan.kind))
    methods = {"logistic": [_logistic(t, run.progress) for t in trial_sets(plan.kind, data)]}
    for name in dict.fromkeys(("paper", plan.recipe)):
        if name in RECIPES[plan.kind]:
            usual = Plan(plan.kind, name)
            recipe, own = recipe_of(usual), data.with_parameters(usual.parameter_keys)
            trials = trial_sets(plan.kind, own)
            methods[name] = cross_validate(recipe, recipe.select(own), trials, run).trials
    return {name: {trial.key: trial for trial in found} for name, found in methods.items()}


def table(methods: Methods, recipe_name: str) -> Iterator[Line]:
    """A figure for each method, and one for the recipe on the folds that tuning never saw."""
    for key, trial in methods["logistic"].items():
        scores = [trials[key].score if key in trials else None for trials in methods.values()]
        scores.append(_on_untuned_folds(methods[recipe_name].get(key)))
        measures = [("", "accuracy", "accuracy_interval")]
        if key in _ALSO_BALANCED:
            measures.append((": balanced accuracy", "balanced_accuracy", "balanced_interval"))
        if key in _ALSO_CALIBRATION:
            measures.append((": ECE", "calibration_error", "calibration_interval"))
        for suffix, value, interval in measures:
            figures = [(getattr(s, value), getattr(s, interval)) if s else None for s in scores]
            yield Line(trial.title + suffix, trial.score.count, figures)


def _on_untuned_folds(trial: Trial | None) -> Score | None:
    rows = np.array([fold_of(key) >= TUNING_FOLDS for key in trial.asteroid] if trial else [])
    if trial is None or not rows.any():
        return None
    return score(*(np.array(x)[rows] for x in (trial.truth, trial.predicted, trial.probability)))


def _logistic(trial: TrialSet, progress: Progress) -> Trial:
    """The baseline has the advantage of being fitted afresh to each test's own kind of spectra."""
    examples = trial.examples
    usual = examples.resampled.covered.mean(axis=0) > 0.5
    values = examples.values[:, usual]
    features = [values / values.mean(axis=1, keepdims=True)]
    if "+parameters" in trial.key:
        features.append(np.log(examples.parameters))
    inputs, folds = np.hstack(features), examples.folds
    classes, labels = np.unique(examples.truth, return_inverse=True)
    probabilities = np.zeros((len(examples), len(classes)))
    for fold in np.unique(folds):
        progress(f"Logistic regression: {trial.title}", int(fold), len(np.unique(folds)))
        train = folds != fold
        pipeline = make_pipeline(
            SimpleImputer(keep_empty_features=True),
            StandardScaler(),
            PCA(min(25, inputs.shape[1], train.sum() // 2), svd_solver="covariance_eigh"),
            LogisticRegression(solver="newton-cholesky"),
        )
        search = GridSearchCV(pipeline, {"logisticregression__C": [0.1, 1, 10]}, cv=GroupKFold(3))
        search.fit(inputs[train], labels[train], groups=examples.asteroid[train])
        probabilities[np.ix_(~train, search.classes_)] = search.predict_proba(inputs[~train])
    return make_trial(trial, probabilities, tuple(classes))
