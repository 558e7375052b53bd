"""Labelled spectra, before and as they are put on a model's grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.catalog.parameters import parameters_of
from asterview.classification.taxonomy import Taxonomy
from asterview.errors import DataError
from asterview.spectra.resampling import Grid
from asterview.spectra.spectrum import Spectrum
from asterview.training.examples import OWN, Examples
from asterview.training.label_book import (
    LabelBook,
)


@dataclass(frozen=True)
class Row:
    """One row of `Examples`, before its spectrum is resampled."""

    spectrum: Spectrum
    survey: str
    allowed: Sequence[str]
    weight: float = 1.0
    truth: str = ""


def examples_of(
    rows: Sequence[Row],
    book: LabelBook,
    taxonomy: Taxonomy,
    grid: Grid,
    least_coverage: float,
    parameter_keys: Sequence[str] = (),
) -> Examples:
    """Return the rows that measure at least the share `least_coverage` of the grid."""
    spectra = [row.spectrum for row in rows]
    resampled = grid.resample(spectra)
    usable = resampled.covered.mean(axis=1) >= least_coverage
    for row, is_usable in zip(rows, usable, strict=True):
        if row.survey == OWN and not is_usable:
            source = row.spectrum.source
            raise DataError(f"{source} covers too little of the model's range to train")
    if not usable.any():
        raise DataError("none of the spectra on disk has a label: see `asterview data status`")
    classes = taxonomy.names
    examples = Examples(
        spectrum=np.array(spectra, dtype=object),
        asteroid=np.array([book.key(spectrum.asteroid) for spectrum in spectra]),
        survey=np.array([row.survey for row in rows]),
        values=resampled.values,
        errors=resampled.errors,
        parameters=parameters_of(spectra, parameter_keys),
        allowed=np.array([[name in row.allowed for name in classes] for row in rows]),
        weight=np.array([row.weight for row in rows]),
        truth=np.array([row.truth for row in rows]),
    )
    return examples[usable]
