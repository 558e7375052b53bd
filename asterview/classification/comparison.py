"""A spectrum on the scale of its model's class means."""

from dataclasses import dataclass

import numpy as np

from asterview.classification.result import Result
from asterview.spectra.cleaning import median
from asterview.spectra.spectrum import Floats


@dataclass(frozen=True)
class Comparison:
    """`values`, `errors` and `residuals` are at the spectrum's own wavelengths.

    `residuals` are against the mean of its class, and NaN where there is none. `anchor` is where
    the values are 1, or None if they were scaled otherwise. `unmeasured` holds the ranges of the
    model's grid that the spectrum does not cover.
    """

    values: Floats
    errors: Floats
    residuals: Floats
    anchor: float | None
    unmeasured: list[tuple[float, float]]


def compare(result: Result) -> Comparison:
    spectrum, model = result.spectrum, result.model
    at, anchor = model.wavelengths, model.card.grid.anchor
    fit = model.card.grid.resample([spectrum])
    covered = fit.covered[0]

    def at_points(curve: Floats) -> Floats:
        return np.interp(spectrum.wavelength, at, curve, left=np.nan, right=np.nan)

    template = model.card.templates.get(result.class_)
    mean = at_points(np.array(template.mean) if template else np.full(len(at), np.nan))
    anchored = template is not None and covered[np.abs(at - anchor).argmin()]
    reference = at_points(np.where(covered, fit.values[0], np.nan)) if anchored else mean
    ratios = (spectrum.reflectance / (reference if template else 1))[~spectrum.mask]
    ratios = ratios[ratios > 0]
    scale = median(ratios) if len(ratios) else 1.0

    edges = np.concatenate([at[:1], (at[1:] + at[:-1]) / 2, at[-1:]])
    changes = np.flatnonzero(np.diff(np.concatenate([[True], covered, [True]])))
    unmeasured = [(float(a), float(b)) for a, b in edges[changes].reshape(-1, 2)]
    values = spectrum.reflectance / scale
    return Comparison(
        values, spectrum.error / scale, values - mean, anchor if anchored else None, unmeasured
    )
