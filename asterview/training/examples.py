"""Labelled spectra as arrays, and the folds that keep each asteroid on one side of a split."""

import hashlib
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from asterview.classification.ensemble import model_inputs
from asterview.classification.taxonomy import Taxonomy
from asterview.spectra.resampling import Grid, Resampled
from asterview.spectra.spectrum import Bools, Floats

Inputs = NDArray[np.float32]
OWN = "own"
"""The survey of the spectra that the user labelled."""
FOLDS = 10
TUNING_FOLDS = 7
"""The default recipes' settings were chosen on the folds below this one alone."""


def fold_of(asteroid_key: str) -> int:
    """The same for an asteroid in every collection, on every machine."""
    return int.from_bytes(hashlib.sha256(asteroid_key.encode()).digest()[:8]) % FOLDS


@dataclass(frozen=True)
class Examples:
    """One row for each pairing of a spectrum with a published label.

    `allowed` marks the classes that agree with the label: several for `C;X`, or for a letter
    without its subclass. `truth` is the class to score against; it is empty in rows that only
    train, so that no spectrum is scored twice.
    """

    spectrum: NDArray[np.object_]
    asteroid: NDArray[np.str_]
    survey: NDArray[np.str_]
    values: Floats
    errors: Floats
    parameters: Floats
    allowed: Bools
    weight: Floats
    truth: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.asteroid)

    def __getitem__(self, rows: Bools | NDArray[np.intp]) -> "Examples":
        return Examples(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def resampled(self) -> Resampled:
        return Resampled(self.values, self.errors)

    @property
    def inputs(self) -> Inputs:
        return model_inputs(self.resampled, self.parameters)

    @property
    def scored(self) -> Bools:
        return np.asarray(self.truth != "")

    @property
    def folds(self) -> NDArray[np.intp]:
        return np.array([fold_of(key) for key in self.asteroid], dtype=np.intp)


@dataclass(frozen=True)
class TrainingSet:
    """`faint_errors` are the error bars of Gaia's unlabelled asteroids, to copy their noise."""

    examples: Examples
    taxonomy: Taxonomy
    classes: tuple[str, ...]
    grid: Grid
    sources: tuple[str, ...]
    faint_errors: Floats
    parameter_keys: tuple[str, ...] = ()

    @property
    def membership(self) -> Floats:
        return self.taxonomy.membership(self.classes)

    def only(self, rows: Bools) -> "TrainingSet":
        return replace(self, examples=self.examples[rows])

    def with_parameters(self, keys: tuple[str, ...]) -> "TrainingSet":
        columns = self.examples.parameters[:, list(map(self.parameter_keys.index, keys))]
        examples = replace(self.examples, parameters=columns)
        return replace(self, examples=examples, parameter_keys=keys)

    def with_classes(self, classes: tuple[str, ...]) -> "TrainingSet":
        """Drop the other classes, and the rows that then have none."""
        allowed = self.examples.allowed[:, [self.classes.index(name) for name in classes]]
        examples = replace(self.examples, allowed=allowed)[np.flatnonzero(allowed.any(axis=1))]
        return replace(self, examples=examples, classes=classes)
