"""How a model did, in cross-validation, on spectra like a given one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.classification.card import Trial
from asterview.classification.result import Result
from asterview.spectra.filters import bands_at
from asterview.spectra.spectrum import Bools, Floats

# All of these are our own choices.
_SHARE_OF_SPAN = 0.82  # Of the range that a test's spectra measure, for it to speak for another.
_NEAR_PROBABILITY = 0.1
_FARTHEST_PROBABILITY = 0.2
_MOST_NEIGHBOURS = 150
_WANTED_NEIGHBOURS = 20
_FEWEST_FOR_A_SHARE = 10
_LEAST_CHANCE = 1e-6


@dataclass(frozen=True)
class TrackRecord:
    """A model's cross-validated accuracy on the spectra that are most like a given one.

    They cover about the same range, and are the nearest in probability and in S/N.

    Attributes
    ----------
    trial
        The title of the test that they are from.
    accuracy, count
        The fraction of them that it classified correctly, and their number.
    class_accuracy, class_count
        The same for those that it gave this class. The share is None if they are too few.
    signal_to_noise, probability
        The lowest and the highest value among them.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visnir_A"))
    >>> record = asterview.explain(result).track_record
    >>> print(f"{record.trial}: {record.accuracy:.0%} right of {record.count}")
    Other observers' infrared spectra...: ...% right of ...
    >>> len(record.signal_to_noise), len(record.probability)
    (2, 2)
    >>> record.class_count < 10, record.class_accuracy  # A types are too rare to say.
    (True, None)
    """

    trial: str
    accuracy: float
    count: int
    signal_to_noise: tuple[float, float]
    class_accuracy: float | None
    class_count: int
    probability: tuple[float, float]


def track_record(result: Result, covered: Bools) -> TrackRecord | None:
    """Return the model's record on spectra like a result's, or None if no test had enough.

    `covered` marks the channels of the model's grid that the spectrum measures.
    """
    trial = _trial_for(result, covered)
    if trial is None or result.doubted or result.probability is None:
        return None
    near = _neighbours(trial, result.probability, result.signal_to_noise)
    if len(near) < _FEWEST_FOR_A_SHARE:
        return None
    chances = np.array(trial.probability)[near]
    signal_to_noise = np.array(trial.signal_to_noise)[near]
    predicted = np.array(trial.predicted)[near]
    is_right = predicted == np.array(trial.truth)[near]
    is_right_in_class = is_right[predicted == result.class_]
    class_accuracy = None
    if len(is_right_in_class) >= _FEWEST_FOR_A_SHARE:
        class_accuracy = float(is_right_in_class.mean())
    return TrackRecord(
        trial=trial.title,
        accuracy=float(is_right.mean()),
        count=len(near),
        signal_to_noise=(float(signal_to_noise.min()), float(signal_to_noise.max())),
        class_accuracy=class_accuracy,
        class_count=len(is_right_in_class),
        probability=(float(chances.min()), float(chances.max())),
    )


def log_odds(chance: Floats) -> Floats:
    """Return the logarithm of the odds of probabilities, kept finite at 0 and 1."""
    chance = chance.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    return np.log(chance / (1 - chance))


def _trial_for(result: Result, covered: Bools) -> Trial | None:
    """Return the test that the card names for the spectrum, if that covers enough of its span."""
    card = result.model.card
    wavelengths = result.model.wavelengths
    first, last = wavelengths[covered][[0, -1]]
    bands = bands_at(wavelengths[covered]) if result.spectrum.filters else []
    measured = {band.name for band in bands}
    for rule in card.specification.trial_rules:
        trial = card.trial(rule.trial) if set(rule.bands).issubset(measured) else None
        if trial and rule.applies_to(result.signal_to_noise, first, last, bool(result.parameters)):
            return trial if rule.bands or _covers(rule.span, wavelengths, covered) else None
    return None


def _covers(span: tuple[float, float], wavelengths: Floats, covered: Bools) -> bool:
    low, high = span
    inside = (wavelengths >= low) & (wavelengths <= high)
    if not inside.any():
        return False
    widths = np.gradient(wavelengths)
    return bool(np.average(covered[inside], weights=widths[inside]) >= _SHARE_OF_SPAN)


def _neighbours(trial: Trial, probability: float, signal_to_noise: float) -> NDArray[np.intp]:
    """Return the rows of a test that are near in probability, those most alike first."""
    chances = np.array(trial.probability)
    gaps = np.abs(chances - probability)
    near = np.flatnonzero(gaps <= _NEAR_PROBABILITY)
    if len(near) < _WANTED_NEIGHBOURS:
        nearest = np.argsort(gaps)[:_WANTED_NEIGHBOURS]
        near = nearest[gaps[nearest] <= _FARTHEST_PROBABILITY]
    noise_ratios = (np.array(trial.signal_to_noise)[near] + 1) / (signal_to_noise + 1)
    unlikeness = np.abs(np.log(noise_ratios))
    # Nearly all results are sure ones, so among those that are near, the odds must be alike too.
    unlikeness += np.abs(log_odds(chances[near]) - log_odds(np.array(probability)))
    return near[np.argsort(unlikeness)[:_MOST_NEIGHBOURS]]
