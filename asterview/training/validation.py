"""Cross-validation by asteroid, and the calibration that comes from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.classification import ensemble
from asterview.classification.card import Trial
from asterview.spectra.spectrum import Bools, Floats
from asterview.training.examples import TrainingSet
from asterview.training.fitting import Fitted, Inputs, Run, repeatable
from asterview.training.recipes import Recipe, inputs_of
from asterview.training.scoring import make_trial
from asterview.training.trials import TrialSet

_TEMPERATURES = np.geomspace(0.5, 2, 41)


@dataclass(frozen=True)
class Calibration:
    weights: list[float]
    temperature: float


@dataclass(frozen=True)
class Validation:
    trials: list[Trial]
    calibration: Calibration


def fit_members(recipe: Recipe, data: TrainingSet, run: Run) -> list[Fitted]:
    with repeatable(run.seed):
        return recipe.fit(data, run)


def predict(members: Sequence[Fitted], inputs: Inputs) -> Floats:
    """Members by spectra by classes."""
    return np.concatenate([member.predict(inputs) for member in members], axis=1).swapaxes(0, 1)


def cross_validate(
    recipe: Recipe, data: TrainingSet, trials: Sequence[TrialSet], run: Run
) -> Validation:
    """Each asteroid is predicted by members, weights and a temperature fitted without its fold."""
    has_subclasses = len(ensemble.letters_of(data.classes)) < len(data.classes)
    trials = [trial for trial in trials if has_subclasses or not trial.subclass]
    inputs = np.concatenate([inputs_of(t.examples, recipe.uses_parameters) for t in trials])
    folds = np.concatenate([trial.examples.folds for trial in trials])
    members = _out_of_fold(recipe, data, inputs, folds, run)

    letters = ensemble.letters_of(data.classes)
    truth = np.concatenate([trial.examples.truth for trial in trials]).astype("U1")
    is_truth = truth[:, None] == np.array(letters)
    probabilities = np.empty(members.shape[1:])
    for fold in np.unique(folds):
        held_out = folds == fold
        others = _calibrate(recipe, members[:, ~held_out], is_truth[~held_out], data.classes)
        combined = ensemble.combine(members[:, held_out], others.weights, recipe.combine)
        probabilities[held_out] = ensemble.calibrate(combined, others.temperature)

    ends = np.cumsum([len(trial.examples) for trial in trials])
    scored = [
        make_trial(trial, part, data.classes)
        if trial.subclass
        else make_trial(trial, ensemble.sum_to_letters(part, data.classes), letters)
        for trial, part in zip(trials, np.split(probabilities, ends[:-1]), strict=True)
    ]
    return Validation(scored, _calibrate(recipe, members, is_truth, data.classes))


def _out_of_fold(
    recipe: Recipe, data: TrainingSet, inputs: Inputs, folds: np.ndarray, run: Run
) -> Floats:
    training_folds = data.examples.folds
    present = np.unique(folds)
    parts = []
    for position, fold in enumerate(present, 1):

        def progress(stage: str, done: int, total: int, position: int = position) -> None:
            run.progress(f"Fold {position} of {len(present)}: {stage.lower()}", done, total)

        members = fit_members(
            recipe, data.only(training_folds != fold), replace(run, progress=progress)
        )
        parts.append(predict(members, inputs[folds == fold]))
    in_fold_order = np.argsort(folds, kind="stable")
    return np.concatenate(parts, axis=1)[:, np.argsort(in_fold_order)]


def _calibrate(
    recipe: Recipe, members: Floats, is_truth: Bools, classes: Sequence[str]
) -> Calibration:
    """Weigh members by their accuracy, as Ge et al. do, and find the likeliest temperature."""
    choices = ensemble.sum_to_letters(members, classes).argmax(axis=2)
    accuracies = is_truth[np.arange(len(is_truth)), choices].mean(axis=1) + 1e-3
    weights = (accuracies / accuracies.sum()).round(4).tolist()
    if not recipe.calibrated:
        return Calibration(weights, 1.0)
    combined = ensemble.combine(members, weights, recipe.combine)

    def surprise(temperature: float) -> float:
        letters = ensemble.sum_to_letters(ensemble.calibrate(combined, temperature), classes)
        return float(-np.log(letters[is_truth] + 1e-3).mean())

    return Calibration(weights, round(float(min(_TEMPERATURES, key=surprise)), 3))
