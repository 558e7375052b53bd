"""Cross-validation by asteroid, and the calibration that comes from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.classification import ensemble
from asterview.classification.card import Trial
from asterview.classification.scores import score
from asterview.spectra.spectrum import Bools, Floats
from asterview.training.examples import Inputs, TrainingSet
from asterview.training.network_fit import Fitted
from asterview.training.recipes import Recipe
from asterview.training.run import Run
from asterview.training.trials import CALIBRATING_TRIALS, TrialSet

_TEMPERATURES = np.geomspace(0.5, 2, 41)


@dataclass(frozen=True)
class Calibration:
    weights: list[float]
    temperature: float


@dataclass(frozen=True)
class Validation:
    trials: list[Trial]
    calibration: Calibration


def predict(members: Sequence[Fitted], inputs: Inputs) -> Floats:
    """Members by spectra by classes."""
    return np.concatenate([member.predict(inputs) for member in members], axis=1).swapaxes(0, 1)


def cross_validate(
    recipe: Recipe, data: TrainingSet, trials: Sequence[TrialSet], run: Run
) -> Validation:
    """Each asteroid is predicted by members, weights and a temperature fitted without its fold."""
    has_subclasses = len(data.taxonomy.main_names(data.classes)) < len(data.classes)
    trials = [trial for trial in trials if has_subclasses or not trial.subclass]
    inputs = np.concatenate([t.examples.inputs for t in trials])
    folds = np.concatenate([trial.examples.folds for trial in trials])
    members = out_of_fold(recipe, data, inputs, folds, run)

    letters = data.taxonomy.main_names(data.classes)
    truth = np.concatenate([trial.examples.truth for trial in trials]).astype("U1")
    is_truth = truth[:, None] == np.array(letters)
    shares = np.concatenate(
        [np.full(len(t.examples), (t.key in CALIBRATING_TRIALS) / len(t.examples)) for t in trials]
    )

    def calibration_from(rows: Bools) -> Calibration:
        rows = rows & (shares > 0)
        return _calibrate(recipe, members[:, rows], is_truth[rows], shares[rows], data.membership)

    probabilities = np.empty(members.shape[1:])
    for fold in np.unique(folds):
        others = calibration_from(folds != fold)
        combined = ensemble.combine(members[:, folds == fold], others.weights, recipe.combine)
        probabilities[folds == fold] = ensemble.calibrate(combined, others.temperature)

    ends = np.cumsum([len(trial.examples) for trial in trials])
    parts = zip(trials, np.split(probabilities, ends[:-1]), strict=True)
    scored = [_scored(trial, part, data) for trial, part in parts]
    return Validation(scored, calibration_from(folds >= 0))


def _scored(trial: TrialSet, probabilities: Floats, data: TrainingSet) -> Trial:
    classes = data.classes
    if trial.choices:
        probabilities = ensemble.calibrate(probabilities * np.isin(classes, trial.choices), 1.0)
    if trial.subclass:
        return make_trial(trial, probabilities, classes)
    letters = probabilities @ data.membership
    return make_trial(trial, letters, data.taxonomy.main_names(classes))


def make_trial(trial: TrialSet, probabilities: Floats, classes: tuple[str, ...]) -> Trial:
    examples = trial.examples
    predicted = np.array(classes)[probabilities.argmax(axis=1)]
    confidence = probabilities.max(axis=1)
    return Trial(
        key=trial.key,
        title=trial.title,
        score=score(examples.truth, predicted, confidence),
        asteroid=examples.asteroid.tolist(),
        truth=examples.truth.tolist(),
        predicted=predicted.tolist(),
        probability=confidence.round(3).tolist(),
        signal_to_noise=examples.resampled.signal_to_noise().round(1).tolist(),
    )


def out_of_fold(
    recipe: Recipe, data: TrainingSet, inputs: Inputs, folds: np.ndarray, run: Run
) -> Floats:
    """Members by spectra by classes, each from members that were fitted without its fold."""
    training_folds, present = data.examples.folds, np.unique(folds)
    groups = [present] if run.together else present[:, None]
    parts = []
    for done, group in enumerate(groups):
        name = "All folds" if run.together else f"Fold {done + 1} of {len(groups)}"
        part = run.part(done / len(groups), (done + 1) / len(groups), name)
        models = recipe.fit([data.only(training_folds != fold) for fold in group], part)
        parts += [predict(m, inputs[folds == f]) for m, f in zip(models, group, strict=True)]
    in_fold_order = np.argsort(folds, kind="stable")
    return np.concatenate(parts, axis=1)[:, np.argsort(in_fold_order)]


def _calibrate(
    recipe: Recipe, members: Floats, is_truth: Bools, shares: Floats, membership: Floats
) -> Calibration:
    """Weigh members by their accuracy, as Ge et al. do, and find the likeliest temperature."""
    choices = (members @ membership).argmax(axis=2)
    accuracies = is_truth[np.arange(len(is_truth)), choices] @ shares + 1e-3
    weights = (accuracies / accuracies.sum()).round(4).tolist()
    if not recipe.calibrated:
        return Calibration(weights, 1.0)
    combined = ensemble.combine(members, weights, recipe.combine)

    def surprise(temperature: float) -> float:
        letters = ensemble.calibrate(combined, temperature) @ membership
        return float(-np.log((letters * is_truth).sum(axis=1) + 1e-3) @ shares)

    return Calibration(weights, round(float(min(_TEMPERATURES, key=surprise)), 3))
