"""The lines from band parameters to minerals, fitted with AsterView's own band routine."""

import numpy as np

from asterview.analysis.composition.band_parameters import (
    AREA_RATIO,
    BAND_1,
    BAND_2,
    band_parameters,
)
from asterview.analysis.composition.groups import CHONDRITES, GROUPS, HED
from asterview.analysis.composition.model import Equation
from asterview.analysis.slope_and_bands import measure_reflectance
from asterview.catalog.meteorite_library import sample_spectrum
from asterview.spectra.spectrum import Floats
from asterview.training.meteorites.samples import Samples

# Chosen on the tuned folds. An infrared spectrum may lack Band I, and takes the last.
_WANTED = (
    (CHONDRITES, "olivine", (AREA_RATIO, "fa")),
    (HED, "fs", (BAND_2,)),
    (HED, "wo", (BAND_1,)),
    (HED, "wo", (BAND_2,)),
)


def fit_equations(samples: Samples, fa: Floats) -> list[Equation]:
    """Return the equations. `fa` is each sample's regressed Fa, out of fold."""
    columns = _band_columns(samples) | {"fa": fa}
    equations = []
    for group, quantity, names in _WANTED:
        inputs = np.column_stack([columns[name] for name in names])
        values = samples.analysis(quantity)
        used = samples.groups == list(GROUPS).index(group)
        used &= np.isfinite(values) & np.isfinite(inputs).all(axis=1)
        used &= ~samples.is_dunite
        folds = samples.folds[used]
        if len(set(folds)) < 2:
            continue
        inputs = inputs[used]
        values = values[used]
        design = np.column_stack([np.ones(len(inputs)), inputs])
        misses = np.zeros(len(values))
        for fold in np.unique(folds):
            out = folds == fold
            misses[out] = design[out] @ np.linalg.lstsq(design[~out], values[~out])[0] - values[out]
        intercept, *slopes = np.linalg.lstsq(design, values)[0].tolist()
        ranges = np.column_stack([inputs.min(axis=0), inputs.max(axis=0)]).tolist()
        equation = Equation(
            group,
            quantity,
            intercept,
            dict(zip(names, slopes, strict=True)),
            dict(zip(names, ranges, strict=True)),
            error=float(np.sqrt(np.mean(misses**2))),
        )
        equations.append(equation)
    return equations


def _band_columns(samples: Samples) -> dict[str, Floats]:
    """Return the band parameters of the samples that have an analysis, and NaN for the rest."""
    columns = {name: np.full(len(samples), np.nan) for name in (BAND_1, BAND_2, AREA_RATIO)}
    for row in np.flatnonzero(np.isfinite(samples.library.analyses).any(axis=1)):
        found = measure_reflectance(sample_spectrum(samples.library.reflectance[row]))
        for name, parameter in band_parameters(found, temperature=None).items():
            columns[name][row] = parameter.value
    return columns
