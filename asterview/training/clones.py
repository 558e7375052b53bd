"""Clones: the made-up spectra with which both papers fill their classes to one size."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from asterview.training.examples import TrainingSet


class _Bound(NamedTuple):
    """How far a clone's parameter may lie from its parent's."""

    absolute: float = 0
    relative: float = 0


# Ge et al.'s table of bounds is lost, except for the orbit's. The others are our own choices.
_ORBIT_BOUND = _Bound(absolute=0.001)
_BOUNDS = {
    "H": _Bound(absolute=0.1),
    "G": _Bound(absolute=0.05),
    "albedo": _Bound(absolute=0.02),
    "amplitude": _Bound(absolute=0.02),
    "period": _Bound(relative=0.001),
    "diameter": _Bound(relative=0.05),
    "orbit_type": _Bound(),
}
_SIGMA_OF_A_BOUND = 0.5


def with_clones(data: TrainingSet, per_class: int, rng: np.random.Generator) -> TrainingSet:
    """Return the set with each class filled by Gaussian draws about its mean, band by band.

    A clone takes the parameters of a random member of its class, jittered.
    """
    examples = data.examples
    parents = [np.arange(len(examples))]
    values = [examples.values]
    for is_member in examples.allowed.T:
        members = np.flatnonzero(is_member)
        if 0 < len(members) < per_class:
            real = examples.values[members]
            count = per_class - len(members)
            parents.append(rng.choice(members, count))
            values.append(rng.normal(real.mean(axis=0), real.std(axis=0), (count, real.shape[1])))
    cloned = replace(examples[np.concatenate(parents)], values=np.concatenate(values))

    bounds = [_BOUNDS.get(key, _ORBIT_BOUND) for key in data.parameter_keys]
    absolute = np.array([bound.absolute for bound in bounds])
    relative = np.array([bound.relative for bound in bounds])
    inherited = cloned.parameters[len(examples) :]
    shifts = rng.normal(0, _SIGMA_OF_A_BOUND, inherited.shape).clip(-1, 1)
    inherited += (absolute + relative * inherited) * shifts
    return replace(data, examples=cloned)


def cloned_and_shuffled(data: TrainingSet, per_class: int, seed: int) -> TrainingSet:
    """Return the set as the papers split it: cloned first, and with each row in a random fold."""
    data = with_clones(data, per_class, np.random.default_rng(seed))
    keys = np.array([f"row {row}" for row in range(len(data.examples))])
    return replace(data, examples=replace(data.examples, asteroid=keys))
