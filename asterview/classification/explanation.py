"""Why a model gave its answer, and how far such an answer can be trusted."""

from dataclasses import dataclass

import numpy as np

from asterview.classification.card import Trial
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats

_RANGES = 16
_NEIGHBOURS = 150
_FEWEST_NEIGHBOURS = 20
_NEAR_PROBABILITY = 0.1
_SHARE_OF_RANGE = 0.82
_FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True)
class TrackRecord:
    """How the model did, in cross-validation, on spectra like this one.

    They cover about the same range, and are the nearest in probability and in S/N. The two pairs
    give the lowest and the highest value among them.
    """

    trial: str
    accuracy: float
    count: int
    signal_to_noise: tuple[float, float]
    class_accuracy: float | None
    class_count: int
    probability: tuple[float, float]


@dataclass(frozen=True)
class Explanation:
    """Support is the log-odds of the class that are lost when a range or parameter is hidden."""

    range_edges: Floats
    range_support: Floats
    parameter_support: dict[str, float]
    track_record: TrackRecord | None
    in_training_set: bool | None


def explain(result: Result) -> Explanation:
    """The wavelengths and parameters that drove a result, and the model's record on such ones.

    `track_record` is None if no test of the model had spectra like this one.
    """
    if result.status == "refused":
        raise AsterViewError(f"a refused spectrum has no class to explain: {result.remarks[0]}")
    model, asteroid = result.model, result.spectrum.asteroid
    spectrum = model.card.grid.resample([result.seen])
    at = model.wavelengths
    ranges = np.array_split(np.arange(len(at)), _RANGES)
    used = list(result.parameters)

    # The first row hides nothing; each later one hides a range or a parameter.
    rows = 1 + len(ranges) + len(used)
    errors = np.repeat(spectrum.errors, rows, axis=0)
    parameters = np.tile(result.parameter_values, (rows, 1))
    for row, channels in enumerate(ranges, 1):
        errors[row, channels] = np.nan
    for row, key in enumerate(used, 1 + len(ranges)):
        parameters[row, model.card.parameters.index(key)] = np.nan
    variants = Resampled(np.repeat(spectrum.values, rows, axis=0), errors)
    letters = model.sum_to_classes(model.combine(model.run_members(variants, parameters)))
    odds = _log_odds(letters[:, model.classes.index(result.class_)])
    support = odds[0] - odds[1:]

    half_step = np.gradient(at) / 2
    edges = [*(at[r[0]] - half_step[r[0]] for r in ranges), at[-1] + half_step[-1]]
    # A name alone cannot be matched with the numbers that the card lists.
    known = asteroid.number is not None or asteroid.key in model.trained_on
    return Explanation(
        np.array(edges),
        support[: len(ranges)],
        dict(zip(used, support[len(ranges) :].tolist(), strict=True)),
        _track_record(result, spectrum.covered[0]),
        asteroid.key in model.trained_on if known else None,
    )


def _track_record(result: Result, covered: Bools) -> TrackRecord | None:
    trial = _likest_trial(result, covered)
    if trial is None or result.doubted or result.probability is None:
        return None
    chances, noise = np.array(trial.probability), np.array(trial.signal_to_noise)
    right = np.array(trial.truth) == np.array(trial.predicted)

    gaps = np.abs(chances - result.probability)
    near = np.flatnonzero(gaps <= _NEAR_PROBABILITY)
    if len(near) < _FEWEST_NEIGHBOURS:
        near = np.argsort(gaps)[:_FEWEST_NEIGHBOURS]
        near = near[gaps[near] <= 2 * _NEAR_PROBABILITY]
    if len(near) < _FEWEST_OF_A_CLASS:
        return None
    # Nearly all results are sure ones, so among those that are near, the odds must be alike too.
    unlikeness = np.abs(np.log((noise[near] + 1) / (result.signal_to_noise + 1)))
    unlikeness += np.abs(_log_odds(chances[near]) - _log_odds(np.array(result.probability)))
    near = near[np.argsort(unlikeness)[:_NEIGHBOURS]]
    same_class = near[np.array(trial.predicted)[near] == result.class_]
    return TrackRecord(
        trial.title,
        float(right[near].mean()),
        len(near),
        (float(noise[near].min()), float(noise[near].max())),
        float(right[same_class].mean()) if len(same_class) >= _FEWEST_OF_A_CLASS else None,
        len(same_class),
        (float(chances[near].min()), float(chances[near].max())),
    )


def _log_odds(chance: Floats) -> Floats:
    chance = chance.clip(1e-6, 1 - 1e-6)
    return np.log(chance / (1 - chance))


def _likest_trial(result: Result, covered: Bools) -> Trial | None:
    """The test that suits the spectrum's noise and range, if the spectrum covers enough of it."""
    card, at = result.model.card, result.model.wavelengths
    first, last = at[covered][[0, -1]]
    for rule in card.specification.trial_rules:
        if rule.applies_to(result.signal_to_noise, first, last, bool(result.parameters)):
            return card.trial(rule.trial) if _covers(rule.span, at, covered) else None
    return None


def _covers(span: tuple[float, float], at: Floats, covered: Bools) -> bool:
    low, high = span
    inside = (at >= low) & (at <= high)
    if not inside.any():
        return False
    return bool(np.average(covered[inside], weights=np.gradient(at)[inside]) >= _SHARE_OF_RANGE)
