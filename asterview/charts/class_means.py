"""A spectrum on one scale with its model's class means."""

from dataclasses import dataclass

import numpy as np

from asterview.analysis.measurements import continuum_of
from asterview.classification.result import Result
from asterview.spectra.medians import median
from asterview.spectra.spectrum import Floats


@dataclass(frozen=True)
class Comparison:
    """`values`, `errors` and `residuals` are at the spectrum's own wavelengths.

    `means` has each class's mean and spread on the model's grid. `residuals` are against the
    spectrum's own class, and NaN where there is none. `anchor` is where the values are 1, or None
    if they were scaled otherwise. `unmeasured` holds the ranges of the grid that are not covered.
    """

    values: Floats
    errors: Floats
    residuals: Floats
    means: dict[str, tuple[Floats, Floats]]
    anchor: float | None
    unmeasured: list[tuple[float, float]]


def compare(result: Result, without_continuum: bool = False) -> Comparison:
    """Put a spectrum and the class means on one scale."""
    spectrum, model, name = result.spectrum, result.model, result.class_
    at, fit = model.wavelengths, model.card.grid.resample([result.seen])
    covered = fit.covered[0]
    chosen = np.isfinite(spectrum.anchor)
    anchor = spectrum.anchor if chosen else model.card.grid.anchor
    without_continuum = without_continuum and covered.sum() > 2

    def at_points(curve: Floats) -> Floats:
        return np.interp(spectrum.wavelength, at, curve, left=np.nan, right=np.nan)

    def divisor(curve: Floats) -> Floats:
        if without_continuum:
            # Over the spectrum's range for the means too, to compare like with like.
            hull = continuum_of(at[covered], curve[covered])
            return np.asarray(np.interp(at, at[covered], hull, left=np.nan, right=np.nan))
        return np.full(len(at), np.interp(anchor, at, curve))

    means = {}
    for letter, template in model.card.templates.items():
        mean, spread = np.array(template.mean), np.array(template.spread)
        level = divisor(mean)
        # Most of a class's spread is that of its continuum.
        means[letter] = mean / level, 0 * spread if without_continuum else spread / level
    own_mean = at_points(means[name][0] if name else np.full(len(at), np.nan))
    anchored = bool(name) and covered[np.abs(at - anchor).argmin()]
    if without_continuum:
        scale = _scale(result, at_points(fit.values[0])) * at_points(divisor(fit.values[0]))
    elif chosen:
        scale = np.ones(len(own_mean))
    else:
        fitted = at_points(np.where(covered, fit.values[0], np.nan))
        reference = fitted if anchored else own_mean if name else np.ones(len(own_mean))
        scale = np.full(len(own_mean), _scale(result, reference))

    edges = np.concatenate([at[:1], (at[1:] + at[:-1]) / 2, at[-1:]])
    changes = np.flatnonzero(np.diff(np.concatenate([[True], covered, [True]])))
    unmeasured = [(float(a), float(b)) for a, b in edges[changes].reshape(-1, 2)]
    values, shown_anchor = spectrum.reflectance / scale, anchor if anchored or chosen else None
    return Comparison(
        values, spectrum.error / scale, values - own_mean, means, shown_anchor, unmeasured
    )


def _scale(result: Result, reference: Floats) -> float:
    ratios = (result.seen.reflectance / reference)[~result.seen.mask]
    ratios = ratios[ratios > 0]
    return median(ratios) if len(ratios) else 1.0
