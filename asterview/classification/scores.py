"""Accuracy, balanced accuracy and calibration error, with bootstrap intervals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from asterview.classification.card import Score
from asterview.spectra.spectrum import Bools, Floats

_BINS = 10
_RESAMPLES = 500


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


def confusion(
    truth: Sequence[str], predicted: Sequence[str], classes: Sequence[str] = ()
) -> tuple[list[str], NDArray[np.intp]]:
    """The classes, and the counts by published class and by predicted class."""
    names = sorted({*truth, *predicted, *classes})
    counts = np.zeros((len(names), len(names)), np.intp)
    np.add.at(counts, (np.searchsorted(names, truth), np.searchsorted(names, predicted)), 1)
    return names, counts
