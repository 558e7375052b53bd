"""Cross-validation by asteroid, and the calibration that comes from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from asterview.classification import ensemble
from asterview.classification.answer_sets import answer_sets
from asterview.classification.card import Trial
from asterview.classification.priors import Factors, with_factors
from asterview.classification.scores import score, set_score
from asterview.spectra.spectrum import Bools, Floats
from asterview.training.examples import Examples, Inputs, TrainingSet
from asterview.training.network_fit import Fitted, predict
from asterview.training.prior_fit import factors_for
from asterview.training.recipes.recipe import Recipe
from asterview.training.run import Run
from asterview.training.trial_set import TrialSet

T = TypeVar("T")

# Our own choices.
_TEMPERATURES = np.geomspace(0.5, 2, 41).round(3)
_LEAST_ACCURACY = 1e-3  # Added, so that every member keeps a weight.
_LEAST_PROBABILITY = 1e-3  # Added, so that one wrong label cannot set the temperature.


@dataclass(frozen=True)
class Calibration:
    """The weight of each member, and the temperature of their joint probabilities."""

    weights: list[float]
    temperature: float


@dataclass(frozen=True)
class Validation:
    """The outcome of each test, and the calibration from all folds together."""

    trials: list[Trial]
    calibration: Calibration


def cross_validate(
    recipe: Recipe, data: TrainingSet, trials: Sequence[TrialSet], run: Run
) -> Validation:
    """Score a recipe on each test, and calibrate it.

    Each asteroid is predicted by members, priors and a calibration fitted without its fold.
    """
    if data.classes == data.main_classes:
        trials = [trial for trial in trials if not trial.subclass]
    examples = Examples.joined([trial.examples for trial in trials])
    folds = examples.folds
    members, factors = _members_and_factors(recipe, data, examples, run)

    truth = np.concatenate([trial.examples.by_main_class(data.taxonomy).truth for trial in trials])
    stand_ins = [data.taxonomy.without_albedo.get(name, name) for name in data.main_classes]
    is_truth = (truth[:, None] == np.array(data.main_classes)) | (truth[:, None] == stand_ins)
    shares = np.concatenate([_shares_in_calibration(trial, recipe) for trial in trials])

    def calibration_from(rows: Bools) -> Calibration:
        rows = rows & (shares > 0)
        return _calibrate(recipe, members[:, rows], is_truth[rows], shares[rows], data.membership)

    probabilities = np.empty(members.shape[1:])
    for fold in np.unique(folds):
        held_out = folds == fold
        calibration = calibration_from(~held_out)
        combined = ensemble.combine(members[:, held_out], calibration.weights, recipe.combine)
        probabilities[held_out] = ensemble.calibrate(combined, calibration.temperature)
    probabilities = ensemble.calibrate_subclasses(
        probabilities, data.membership, recipe.subclass_temperature
    )
    if recipe.with_priors:
        probabilities = with_factors(probabilities, factors, examples.resampled.signal_to_noise())

    ends = np.cumsum([len(trial.examples) for trial in trials])
    parts = np.split(probabilities, ends[:-1])
    scored = [_scored(trial, part, data) for trial, part in zip(trials, parts, strict=True)]
    return Validation(scored, calibration_from(np.ones(len(folds), dtype=bool)))


def make_trial(trial: TrialSet, probabilities: Floats, classes: tuple[str, ...]) -> Trial:
    """Return a test as a card holds it, from the probabilities of its spectra by classes."""
    examples = trial.examples
    predicted = np.array(classes)[probabilities.argmax(axis=1)]
    confidence = probabilities.max(axis=1)
    truth = examples.truth
    if trial.alike:
        either = " or ".join(trial.alike)
        is_either = np.isin(predicted, trial.alike)
        confidence = np.where(is_either, probabilities @ np.isin(classes, trial.alike), confidence)
        predicted = np.where(is_either, either, predicted)
        truth = np.where(np.isin(truth, trial.alike), either, truth)
    return Trial(
        key=trial.key,
        title=trial.title,
        score=score(truth, predicted, confidence),
        asteroid=examples.asteroid.tolist(),
        truth=truth.tolist(),
        predicted=predicted.tolist(),
        probability=confidence.round(3).tolist(),
        signal_to_noise=examples.resampled.signal_to_noise().round(1).tolist(),
    )


def out_of_fold(
    recipe: Recipe, data: TrainingSet, inputs: Inputs, folds: NDArray[np.intp], run: Run
) -> Floats:
    """Return members by spectra by classes, each from members that were fitted without its fold.

    `folds` has the fold of each row of `inputs`.
    """

    def held_out(fold: int, training: TrainingSet, members: list[Fitted]) -> Floats:
        return predict(members, inputs[folds == fold])

    return _in_row_order(_for_each_fold(held_out, recipe, data, folds, run), folds)


def _members_and_factors(
    recipe: Recipe, data: TrainingSet, examples: Examples, run: Run
) -> tuple[Floats, Factors]:
    """Return what `out_of_fold` does, and the factors of priors fitted without each row's fold."""
    folds = examples.folds
    factors = Factors.neutral(len(examples), len(data.classes))

    def held_out(fold: int, training: TrainingSet, members: list[Fitted]) -> Floats:
        rows = folds == fold
        if recipe.with_priors:
            priors = recipe.fit_priors(members, training, run.seed)
            factors.albedo[rows], factors.orbit[rows] = factors_for(priors, examples[rows], data)
        return predict(members, recipe.inputs_of(examples[rows]))

    return _in_row_order(_for_each_fold(held_out, recipe, data, folds, run), folds), factors


def _for_each_fold(
    use: Callable[[int, TrainingSet, list[Fitted]], T],
    recipe: Recipe,
    data: TrainingSet,
    folds: NDArray[np.intp],
    run: Run,
) -> list[T]:
    """Return what `use` makes of each fold, the set without it, and the members fitted to that."""
    results = []
    present = np.unique(folds).tolist()
    rounds = [present] if run.together else [[fold] for fold in present]
    for done, own_folds in enumerate(rounds):
        name = "All folds" if run.together else f"Fold {done + 1} of {len(rounds)}"
        part_of_run = run.part(done / len(rounds), (done + 1) / len(rounds), name)
        sets = [data.without_fold(fold) for fold in own_folds]
        fits = zip(own_folds, sets, recipe.fit(sets, part_of_run), strict=True)
        tasks = [partial(use, *fit) for fit in fits]
        results += part_of_run.part(1, 1).side_by_side("Scoring", tasks)
    return results


def _in_row_order(parts: Sequence[Floats], folds: NDArray[np.intp]) -> Floats:
    in_fold_order = np.argsort(folds, kind="stable")
    return np.concatenate(parts, axis=1)[:, np.argsort(in_fold_order)]


def _shares_in_calibration(trial: TrialSet, recipe: Recipe) -> Floats:
    # Priors come after the temperature, so a test of them would only repeat the spectrum's.
    calibrates = trial.calibrates and not (trial.with_parameters and recipe.with_priors)
    count = len(trial.examples)
    return np.full(count, 1 / count if calibrates else 0.0)


def _scored(trial: TrialSet, probabilities: Floats, data: TrainingSet) -> Trial:
    if trial.choices:
        offered = probabilities * np.isin(data.classes, trial.choices)
        probabilities = ensemble.calibrate(offered, temperature=1.0)
    if trial.subclass:
        return scored_as_answered(trial, probabilities, data.classes, data)
    return scored_as_answered(trial, probabilities @ data.membership, data.main_classes, data)


def scored_as_answered(
    trial: TrialSet, probabilities: Floats, classes: tuple[str, ...], data: TrainingSet
) -> Trial:
    """Return a test of the answers that a user would get, with the score of their sets."""
    if trial.folded:
        return make_trial(*_folded(trial, probabilities, classes))
    are_finest = classes == data.classes and not (trial.choices or trial.alike)
    taxonomy = data.taxonomy
    if taxonomy.without_albedo:
        trial, probabilities, classes = _merged(trial, probabilities, classes, data)
    found = make_trial(trial, probabilities, classes)
    if not are_finest:
        return found
    sets = answer_sets(probabilities, classes, taxonomy)
    holds_truth = (sets.members & (trial.examples.truth[:, None] == classes)).any(axis=1)
    outcome = set_score(holds_truth, sets.probabilities, sets.members.sum(axis=1))
    return found.model_copy(update={"sets": outcome})


_Answers = tuple[TrialSet, Floats, tuple[str, ...]]


def _merged(
    trial: TrialSet, probabilities: Floats, classes: tuple[str, ...], data: TrainingSet
) -> _Answers:
    """Make E, M and P an X, in truth and answer, where the model or the label had no albedo."""
    taxonomy = data.taxonomy
    examples = trial.examples
    albedos = examples.parameters[:, np.array(data.parameter_keys) == "albedo"]
    are_apart = np.isfinite(albedos).any(axis=1) & np.isin(examples.truth, taxonomy.learned_names)
    stand_ins = [taxonomy.without_albedo.get(name, name) for name in examples.truth.tolist()]
    examples = replace(examples, truth=np.where(are_apart, examples.truth, stand_ins))
    merged = taxonomy.merged(probabilities, classes, are_apart)
    return replace(trial, examples=examples), merged, taxonomy.with_stand_ins(classes)


def _folded(trial: TrialSet, probabilities: Floats, classes: tuple[str, ...]) -> _Answers:
    places = np.array([trial.folded.get(name, name) for name in classes])
    names = np.unique(places)
    truth = np.array([trial.folded.get(name, name) for name in trial.examples.truth.tolist()])
    trial = replace(trial, examples=replace(trial.examples, truth=truth))
    return trial, probabilities @ (places[:, None] == names), tuple(names.tolist())


def _calibrate(
    recipe: Recipe, members: Floats, is_truth: Bools, shares: Floats, membership: Floats
) -> Calibration:
    """Weigh members by their accuracy, as Ge et al. do, and find the likeliest temperature."""
    choices = (members @ membership).argmax(axis=2)
    is_right = is_truth[np.arange(len(is_truth)), choices]
    accuracies = is_right @ shares + _LEAST_ACCURACY
    weights = (accuracies / accuracies.sum()).round(4).tolist()
    if not recipe.calibrated:
        return Calibration(weights, 1.0)
    combined = ensemble.combine(members, weights, recipe.combine)

    def surprise(temperature: float) -> float:
        by_main_class = ensemble.calibrate(combined, temperature) @ membership
        of_truth = (by_main_class * is_truth).sum(axis=1)
        return float(-np.log(of_truth + _LEAST_PROBABILITY) @ shares)

    best = min(_TEMPERATURES[recipe.least_temperature <= _TEMPERATURES], key=surprise)
    return Calibration(weights, float(best))
