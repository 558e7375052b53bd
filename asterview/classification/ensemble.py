"""The arithmetic between a model's members and its answer. Training uses it too."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from asterview.classification.taxonomy import letter_of
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats


def model_inputs(spectra: Resampled, parameters: Floats) -> NDArray[np.float32]:
    """What every member takes: values, errors and parameters side by side, NaN where unknown."""
    return np.concatenate([spectra.values, spectra.errors, parameters], axis=1, dtype=np.float32)


def combine(members: Floats, weights: Sequence[float], rule: str) -> Floats:
    """Members by spectra by classes, to spectra by classes."""
    mean = np.asarray(np.average(members, axis=0, weights=weights))
    if rule == "mean":
        return mean
    votes = (members == members.max(axis=2, keepdims=True)).sum(axis=0)
    return np.asarray((votes + mean) / (len(members) + 1))  # The mean only breaks ties.


def calibrate(probabilities: Floats, temperature: float) -> Floats:
    powered = np.maximum(probabilities, 1e-9) ** (1 / temperature)
    return np.asarray(powered / powered.sum(axis=-1, keepdims=True))


def letters_of(outputs: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({letter_of(name) for name in outputs}))


def sum_to_letters(probabilities: Floats, outputs: Sequence[str]) -> Floats:
    """Add up each letter's subclasses, along the last axis."""
    belongs = [[letter_of(name) == x for x in letters_of(outputs)] for name in outputs]
    return probabilities @ np.array(belongs, dtype=np.float64)
