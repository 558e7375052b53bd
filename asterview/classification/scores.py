"""Accuracy, balanced accuracy and calibration error, with bootstrap intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asterview.classification.card import Score
from asterview.spectra.spectrum import Bools, Floats

# Our own choices.
_BINS = 10
_RESAMPLES = 500
_DIGITS = 4
_INTERVAL_PERCENTILES = (2.5, 97.5)


class Confusion(NamedTuple):
    """A confusion matrix: `counts` by published class and by predicted class."""

    classes: list[str]
    counts: NDArray[np.intp]


def score(truth: NDArray[np.str_], predicted: NDArray[np.str_], confidence: Floats) -> Score:
    """Return the score of predicted classes, given the probability that was stated for each."""
    is_right = truth == predicted
    _, classes = np.unique(truth, return_inverse=True)
    measures = np.round(_measures(classes, is_right, confidence), _DIGITS)
    draws = np.random.default_rng(0).integers(len(truth), size=(_RESAMPLES, len(truth)))
    resampled = [_measures(classes[rows], is_right[rows], confidence[rows]) for rows in draws]
    intervals = np.percentile(resampled, _INTERVAL_PERCENTILES, axis=0).round(_DIGITS).T
    accuracy, balanced_accuracy, calibration_error = measures.tolist()
    accuracy_interval, balanced_interval, calibration_interval = intervals.tolist()
    return Score(
        count=len(truth),
        accuracy=accuracy,
        accuracy_interval=accuracy_interval,
        balanced_accuracy=balanced_accuracy,
        balanced_interval=balanced_interval,
        calibration_error=calibration_error,
        calibration_interval=calibration_interval,
    )


def confidence_bins(confidence: Floats) -> NDArray[np.intp]:
    """Return which of ten equal bins each probability falls in."""
    return np.minimum((confidence * _BINS).astype(np.intp), _BINS - 1)


def confusion(
    truth: Sequence[str], predicted: Sequence[str], classes: Sequence[str] = ()
) -> Confusion:
    """Return the confusion matrix over the classes that occur, and any further `classes`."""
    names = sorted({*truth, *predicted, *classes})
    counts = np.zeros((len(names), len(names)), np.intp)
    np.add.at(counts, (np.searchsorted(names, truth), np.searchsorted(names, predicted)), 1)
    return Confusion(names, counts)


def _measures(classes: NDArray[np.intp], is_right: Bools, confidence: Floats) -> list[float]:
    """Return the accuracy, the balanced accuracy and the expected calibration error."""
    counts = np.bincount(classes)
    occurs = counts > 0
    recalls = np.bincount(classes, is_right)[occurs] / counts[occurs]
    overconfidence = np.bincount(confidence_bins(confidence), confidence - is_right)
    return [is_right.mean(), recalls.mean(), np.abs(overconfidence).sum() / len(is_right)]
