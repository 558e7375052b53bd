"""What is taken out of a ground-based spectrum before a model sees it.

The user's spectrum stays as it is, so that plots and measurements still show these things.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import isnan

import numpy as np

from asterview.analysis.thermal import thermal_onset
from asterview.classification import shapes
from asterview.classification.model import Model
from asterview.spectra import gaia
from asterview.spectra.edits import without_smoothing
from asterview.spectra.medians import median
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Quality, Spectrum
from asterview.spectra.spectrum_columns import Spectra
from asterview.spectra.steps import Levelled, Step, levelled

# The limits are our choices, made on the ground surveys (see docs/models.md).
# The shares of the range that may go at the blue and the red end, the smallest cut first.
_SHARES = (0, 0.04, 0.08, 0.12, 0.16, 0.2, 0.25, 0.32, 0.4, 0.5, 0.6)
_LARGEST_CUT = 0.65
_CUTS = np.array(
    sorted((cut for cut in product(_SHARES, _SHARES) if 0 < sum(cut) <= _LARGEST_CUT), key=sum)
)
# An end is to blame if the misfit falls this far without it.
_BETTER_WITHOUT_END = 3.0
_NEARLY_BEST = 1.5
# More than this may go only if it is noisier than the rest. Otherwise anything could be cut to fit.
_LARGEST_QUIET_CUT = 0.3
_NOISIER = 2.0
_STRANGER_WHEN_LEVEL = 1.15
_TAIL_WINDOWS = ((1.2, 1.7), (1.9, 2.15), (2.3, 2.5))  # Micron.
_STRONG_TAIL = 1.15


@dataclass(frozen=True, slots=True)
class Prepared:
    """A spectrum as a model is to see it.

    Attributes
    ----------
    remarks
        What was left out or corrected, and casts no doubt on the class.
    doubts
        What keeps the class from being "ok".
    """

    spectrum: Spectrum
    steps: tuple[Step, ...] = ()
    remarks: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def prepared(spectra: Spectra, model: Model) -> list[Prepared]:
    """Return spectra without the user's smoothing, steps, a thermal tail or phase reddening.

    The rows of a block of bands are neither smoothed nor levelled, so they stay as they are.
    """
    preparations: list[Prepared] = spectra.mapped(lambda one: _unsmoothed(one, model)).tolist()
    ground = {}
    for row in spectra.positions_of_objects().tolist():
        spectrum = preparations[row].spectrum
        if spectrum.instrument == "ground" and not (spectrum.flux_unit or preparations[row].doubts):
            ground[row] = spectrum
    outcomes = _levelled_if_better(list(ground.values()), model)
    for (row, spectrum), (level, steps) in zip(ground.items(), outcomes, strict=True):
        preparations[row] = _at_usual_phase_angle(_without_tail(spectrum, level, steps), model)
    return preparations


def _unsmoothed(spectrum: Spectrum, model: Model) -> Prepared:
    """Return a spectrum as it was measured, with a doubt if it is of another Gaia release."""
    spectrum = without_smoothing(spectrum)
    release = gaia.release_of(spectrum)
    known_release = model.accepts.release or gaia.RELEASE
    if release and release != known_release:
        doubt = f"this is {release}, and the models know only {known_release}"
        return Prepared(spectrum, doubts=(doubt,))
    return Prepared(spectrum)


def _levelled_if_better(spectra: Sequence[Spectrum], model: Model) -> list[Levelled]:
    """Take out steps, unless a spectrum then fits worse: its step was the flank of a deep band."""
    outcomes = levelled(spectra)
    rows = [row for row, spectrum in enumerate(spectra) if outcomes[row].spectrum is not spectrum]
    if not rows:
        return outcomes
    both = [outcomes[row].spectrum for row in rows] + [spectra[row] for row in rows]
    fits = model.card.grid.resample(both)
    # A step passes for noise, which would excuse the spectrum that has it.
    same_noise = np.where(fits.covered, np.tile(fits.errors[: len(rows)], (2, 1)), np.nan)
    misfits = shapes.strangeness(Resampled(fits.values, same_noise), model).misfit
    for row, after, before in zip(rows, *np.split(misfits, 2), strict=True):
        if after > _STRANGER_WHEN_LEVEL * before:
            outcomes[row] = Levelled(spectra[row], ())
    return outcomes


def _without_tail(spectrum: Spectrum, level: Spectrum, steps: tuple[Step, ...]) -> Prepared:
    """Return a spectrum's `level` copy with any thermal tail masked, and its steps as doubts."""
    treatment = "" if level is spectrum else ", which was taken out for the model"
    doubts = tuple(f"it has {step.in_words()}{treatment}" for step in steps)
    onset = thermal_onset(level) if _rises_at_red_end(level) else None
    remarks = []
    if onset is not None:
        level = _masked_outside(level, 0, onset)
        remark = f"the rise beyond {onset:.2f} micron looks thermal, and was masked for the model"
        remarks.append(remark)
    return Prepared(level, steps, tuple(remarks), doubts)


def _at_usual_phase_angle(given: Prepared, model: Model) -> Prepared:
    """Return a spectrum with the slope that it would have at the phase angle of the model's own."""
    reddening = model.card.specification.phase_reddening
    spectrum = given.spectrum
    angle = spectrum.phase_angle
    if reddening is None or isnan(angle) or angle == reddening.usual_angle:
        return given
    # It takes the usual angle, so that it is not corrected twice if it is exported and read again.
    corrected = reddening.moved(spectrum, reddening.usual_angle, model.card.grid.anchor)
    remark = f"its slope was corrected for the model from a phase angle of {angle:.0f} degrees"
    return replace(given, spectrum=corrected, remarks=(*given.remarks, remark))


def _rises_at_red_end(spectrum: Spectrum) -> bool:
    """Whether the last window stands well over the others. The models learned milder tails."""
    if not len(spectrum.wavelength) or spectrum.wavelength[-1] < _TAIL_WINDOWS[-1][0]:
        return False
    used = ~spectrum.mask
    edges = np.searchsorted(spectrum.wavelength[used], _TAIL_WINDOWS).tolist()
    values = spectrum.reflectance[used]
    if any(start == stop for start, stop in edges):
        return False
    *before, tail = (median(values[start:stop]) for start, stop in edges)
    return tail > _STRONG_TAIL * max(before)


def without_bad_ends(given: Prepared, fit: Resampled, model: Model) -> Prepared:
    """Return an unusual spectrum without the ends that make it so, if any end does.

    `fit` is the spectrum on the model's grid.
    """
    limits = model.limits
    whole = shapes.strangeness(fit, model)
    parts = shapes.without_ends(fit, _CUTS[:, :1], _CUTS[:, 1:])
    strangeness = shapes.strangeness(parts, model)
    fitting = shapes.coverage(parts, model) > model.accepts.coverage
    fitting &= ~strangeness.exceeds(limits.unusual)
    is_small = _CUTS.sum(axis=1) <= _LARGEST_QUIET_CUT
    if whole.exceeds(limits.impossible)[0]:
        at_one_end = _CUTS.min(axis=1) == 0
        fitting &= is_small | (at_one_end & _cuts_noise(fit, parts))
    else:
        fitting &= is_small
        fitting &= _BETTER_WITHOUT_END * strangeness.misfit < whole.misfit
    if not fitting.any() or shapes.exaggerates_a_class(fit, model):
        return given

    fitting &= strangeness.misfit < _NEARLY_BEST * strangeness.misfit[fitting].min()
    chosen = fitting.argmax()
    blue, red = _CUTS[chosen]
    kept = model.wavelengths[parts.covered[chosen]]
    low = kept[0] if blue else 0
    high = kept[-1] if red else np.inf
    doubts = list(given.doubts)
    for share, end in ((blue, f"below {low:.2f}"), (red, f"beyond {high:.2f}")):
        if share:
            doubts.append(f"the end {end} micron fits no asteroid, and was masked for the model")
    return replace(given, spectrum=_masked_outside(given.spectrum, low, high), doubts=tuple(doubts))


def _cuts_noise(fit: Resampled, parts: Resampled) -> Bools:
    """For each part of a spectrum, whether what it lacks is far noisier than what it keeps."""
    noise = np.nan_to_num(fit.errors[0] / np.abs(fit.values[0]))
    kept, cut = parts.covered, fit.covered & ~parts.covered
    mean_kept, mean_cut = (part @ noise / np.maximum(part.sum(axis=1), 1) for part in (kept, cut))
    return np.asarray(mean_cut > _NOISIER * mean_kept)


def _masked_outside(spectrum: Spectrum, low: float, high: float) -> Spectrum:
    outside = (spectrum.wavelength < low) | (spectrum.wavelength > high)
    quality = np.where(outside & ~spectrum.mask, Quality.WILD_END.value, spectrum.quality)
    return replace(spectrum, quality=quality.astype(np.uint8))
