"""Accuracy, balanced accuracy and calibration error, with bootstrap intervals."""

import numpy as np
from numpy.typing import NDArray

from asterview.classification.card import Score, Trial
from asterview.spectra.spectrum import Bools, Floats
from asterview.training.trials import TrialSet

_BINS = 10
_RESAMPLES = 500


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


def score(truth: NDArray[np.str_], predicted: NDArray[np.str_], confidence: Floats) -> Score:
    right = truth == predicted
    classes = np.unique(truth, return_inverse=True)[1]
    draws = np.random.default_rng(0).integers(len(truth), size=(_RESAMPLES, len(truth)))
    resampled = [_measures(classes[rows], right[rows], confidence[rows]) for rows in draws]
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0).round(4).tolist()
    accuracy, balanced, calibration = np.round(_measures(classes, right, confidence), 4).tolist()
    return Score(
        count=len(truth),
        accuracy=accuracy,
        accuracy_interval=(low[0], high[0]),
        balanced_accuracy=balanced,
        balanced_interval=(low[1], high[1]),
        calibration_error=calibration,
        calibration_interval=(low[2], high[2]),
    )


def confidence_bins(confidence: Floats) -> NDArray[np.intp]:
    return np.minimum((confidence * _BINS).astype(np.intp), _BINS - 1)


def _measures(classes: NDArray[np.intp], right: Bools, confidence: Floats) -> list[float]:
    counts = np.bincount(classes)
    recalls = np.bincount(classes, right)[counts > 0] / counts[counts > 0]
    gaps = np.bincount(confidence_bins(confidence), confidence - right)
    return [right.mean(), recalls.mean(), np.abs(gaps).sum() / len(right)]
