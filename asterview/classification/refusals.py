"""The tests that tell asteroid reflectance spectra from everything else that reads as one.

A classifier gives a class to anything, so each test here looks at the spectrum itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.classification import shapes
from asterview.classification.disguises import UPSIDE_DOWN
from asterview.classification.model import Model
from asterview.classification.result import Refusal, Result
from asterview.spectra.filters import FEWEST_BANDS, MOST_BANDS
from asterview.spectra.joined_points import JoinedPoints, joined_points
from asterview.spectra.medians import median, off_line_noise
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra

_DIVIDE = "divide it by a solar analog, with `asterview reflectance` or Tools > Flux to reflectance"

# Set on every second spectrum of the ground surveys, as published and times sunlight.
_BETTER_AS_FLUX = 1.8
_REST_BETTER_AS_FLUX = 1.3  # Without the blue end.
_REDDEST_FLUX = 0.75  # As a power of wavelength. An S type's photon counts stay below it.

# The rest are our own choices. Wavelengths are in micron.
_LEAST_SIGNAL_TO_NOISE = 5
_END_OF_THE_BLUE = 0.5
_START_OF_THE_BAND = 0.76
_BLUEST_ASTEROID = 0.1  # In the logarithm. It refuses none of ECAS's asteroids.
_TOO_BLUE_SIGMAS = 2.5
_USELESS_BAND_ERROR = 0.3  # Relative. It is more than C and S types differ by.
# The bluest asteroids lose a tenth by the infrared point, and a V type falls only after the red.
_GREEN_RED_INFRARED = (0.55, 0.72, 0.85)
_MOST_RED_IN_SUNLIGHT = 0.9  # Over the green.
_MOST_INFRARED_IN_SUNLIGHT = 0.78
_BAND_SYSTEMATIC_ERROR = 0.01
_LARGEST_JUMP = 5  # In sigmas. The cap keeps one bad band from deciding.
_FEWEST_POINTS_TO_JUDGE = 30
_SMALLEST_CURVE = 1e-3
_NOISY = 0.075  # The points' relative scatter.
_FEATURELESS_SIGMAS = 1.6
# A ripple, or the oxygen band, must pass a relative depth and so many times the noise.
_RIPPLE_DEPTH = 0.025
_RIPPLE_TIMES_NOISE = 1.3
_OXYGEN_DEPTH = 0.25
_OXYGEN_TIMES_NOISE = 2
_OXYGEN_CENTRE = 0.7625
_OXYGEN_HALF_WIDTH = 0.0035
_OXYGEN_SIDES = (0.01, 0.025)  # From the centre.
_FEWEST_IN_THE_BAND = 2
_FEWEST_AT_THE_SIDES = 4


@dataclass(frozen=True)
class Reason:
    """Why a spectrum is refused: the kind, and the words for the user."""

    kind: Refusal
    words: str


_NOISE = Reason(Refusal.NOISE, "it cannot be told from noise")
_NO_ASTEROID = Reason(Refusal.NONSENSE, "its shape is not that of any asteroid's reflectance")
_INVERTED = Reason(Refusal.NONSENSE, UPSIDE_DOWN)
_JAGGED = Reason(Refusal.NONSENSE, "its bands jump about far more than their errors allow")
_RIPPLES = Reason(Refusal.NONSENSE, "it is full of lines or ripples, which no asteroid has")
_SUNLIGHT = Reason(Refusal.FLUX, f"it has the shape of sunlight, not of reflectance: {_DIVIDE}")
_OXYGEN = Reason(
    Refusal.FLUX, f"the air's oxygen band at 0.76 micron is still in it, as in flux: {_DIVIDE}"
)
_IMPOSSIBLE_COLOURS = Reason(
    Refusal.NONSENSE,
    "no asteroid has these colours: check their signs and filters, and whether the Sun is in them",
)
_USELESS_ERRORS = Reason(Refusal.NOISE, "its errors are too large for a colour to say anything")
_NO_COLOUR = Reason(Refusal.COVERAGE, "it has no colour: that takes two bands")
_NOT_COLOURS = Reason(Refusal.COVERAGE, "this is a spectrum, and the model is for colours")


def refusals(
    spectra: Spectra, fits: Resampled, strangeness: shapes.Strangeness, model: Model
) -> dict[int, Reason]:
    """Return the reason for each row that is refused. `fits` are on the model's grid."""
    if model.accepts.instrument == "colours":
        return _refusals_of_colours(spectra, fits, strangeness, model)
    # Later reasons overwrite earlier ones, so they run from the vaguest to the most exact.
    reasons: dict[int, Reason] = {}
    for row in np.flatnonzero(strangeness.exceeds(model.limits.impossible)).tolist():
        if not shapes.exaggerates_a_class(fits[row : row + 1], model):
            reasons[row] = _NO_ASTEROID
    reasons |= sunlit(fits, strangeness, model)
    for row in np.flatnonzero(fits.signal_to_noise() < _LEAST_SIGNAL_TO_NOISE).tolist():
        reasons[row] = _NOISE
    for row in _jagged_rows(fits, model.limits.jagged_sigmas):
        reasons[row] = _JAGGED

    flux_units = spectra.column("flux_unit").tolist()
    instruments = spectra.column("instrument").tolist()
    ground_rows = []
    for row, coverage in enumerate(shapes.coverage(fits, model).tolist()):
        if flux_units[row]:
            words = f"it is flux ({flux_units[row]}), not reflectance: {_DIVIDE}"
            reasons[row] = Reason(Refusal.FLUX, words)
        elif instruments[row] == "colours":
            words = f"these are colours, and the {model.name} model is for spectra"
            reasons[row] = Reason(Refusal.COVERAGE, words)
        elif coverage < model.accepts.coverage:
            reasons[row] = _too_little_coverage(coverage, model)
        elif instruments[row] == "ground":
            ground_rows.append(row)
    ground = [spectra[row] for row in ground_rows]
    for place, fault in _faults_in_points(ground, fits[ground_rows], model.wavelengths).items():
        reasons[ground_rows[place]] = fault
    for row, reason in reasons.items():
        if instruments[row] == "ground":
            reasons[row] = _with_advice_on_filters(reason, spectra[row])
    return reasons


def _refusals_of_colours(
    spectra: Spectra, fits: Resampled, strangeness: shapes.Strangeness, model: Model
) -> dict[int, Reason]:
    """Noisy colours get a broad answer. They are refused only if no colour says anything."""
    used = fits.covered.any(axis=0)
    fits = Resampled(fits.values[:, used], fits.errors[:, used])
    is_too_blue = _too_blue(fits, model.wavelengths[used])
    is_telling = fits.errors < _USELESS_BAND_ERROR * fits.values
    is_spectrum = spectra.column("instrument") != "colours"
    reasons: dict[int, Reason] = {}
    for reason, is_met in (
        (
            _IMPOSSIBLE_COLOURS,
            strangeness.exceeds(model.limits.impossible) | is_too_blue,
        ),
        (_USELESS_ERRORS, np.count_nonzero(is_telling, axis=1) < FEWEST_BANDS),
        (_NO_COLOUR, np.count_nonzero(fits.covered, axis=1) < FEWEST_BANDS),
        (_NOT_COLOURS, is_spectrum),
    ):
        reasons |= dict.fromkeys(np.flatnonzero(is_met).tolist(), reason)
    return reasons


def _too_blue(colours: Resampled, wavelengths: Floats) -> Bools:
    """Whether a blue band stands over the next redder one, as with a wrong sign or no Sun."""
    covered = colours.covered
    blue = np.flatnonzero(wavelengths < _END_OF_THE_BLUE)
    red = np.flatnonzero(wavelengths >= _END_OF_THE_BLUE)
    if not len(blue) or not len(red):
        return np.zeros(len(covered), dtype=bool)
    rows = np.arange(len(covered))[:, None]
    first_red = red[covered[:, red].argmax(axis=1)][:, None]
    # Further out, a deep band would make any blue one stand high.
    is_before_the_band = wavelengths[first_red] < _START_OF_THE_BAND
    level, its_error = colours.values[rows, first_red], colours.errors[rows, first_red]
    errors = np.hypot(colours.errors[:, blue] / colours.values[:, blue], its_error / level)
    excess = np.log(colours.values[:, blue] / level) - _TOO_BLUE_SIGMAS * errors
    return np.asarray(((excess > _BLUEST_ASTEROID) & is_before_the_band).any(axis=1))


def _with_advice_on_filters(reason: Reason, spectrum: Spectrum) -> Reason:
    if spectrum.flux_unit or len(spectrum.wavelength) > MOST_BANDS:
        return reason
    advice = "if its points are filters, name their system with `--filters` or Columns"
    return Reason(reason.kind, f"{reason.words}; {advice}")


def sunlit(fits: Resampled, strangeness: shapes.Strangeness, model: Model) -> dict[int, Reason]:
    """Return the reason for each row that falls with wavelength as sunlight does."""
    rows = np.flatnonzero(strangeness.distance > (model.limits.sunlit_distance or np.inf))
    if not len(rows):
        return {}
    suspects = fits[rows]
    as_flux = shapes.misfit_as_flux(suspects, model)
    rest = shapes.without_ends(suspects, shapes.BLUE_DROOP, 0)
    rest_gain = shapes.strangeness(rest, model).misfit / shapes.misfit_as_flux(rest, model)
    fits_as_flux = strangeness.misfit[rows] > _BETTER_AS_FLUX * as_flux
    fits_as_flux &= rest_gain > _REST_BETTER_AS_FLUX
    fits_as_flux &= shapes.redness(suspects, model) < _REDDEST_FLUX
    falls = _falls_like_sunlight(suspects, model.wavelengths)
    is_sunlit = fits_as_flux & falls if model.limits.sunlit_by_both_tests else fits_as_flux | falls
    is_inverted = _BETTER_AS_FLUX * shapes.misfit_upside_down(suspects, model) < as_flux

    reasons = dict.fromkeys(rows[is_sunlit].tolist(), _SUNLIGHT)
    for row in rows[is_sunlit & is_inverted].tolist():
        reasons[row] = _INVERTED
    return reasons


def is_flux(result: Result) -> bool:
    """Return whether the spectrum has yet to be divided by the Sun."""
    return result.refusal is Refusal.FLUX


def _too_little_coverage(coverage: float, model: Model) -> Reason:
    words = (
        f"too little coverage: {coverage:.2f} micron between {model.wavelengths[0]:.2f} and "
        f"{model.wavelengths[-1]:.2f}, and the {model.name} model needs {model.accepts.coverage}"
    )
    return Reason(Refusal.COVERAGE, words)


def _falls_like_sunlight(spectra: Resampled, wavelengths: Floats) -> Bools:
    channels = [np.abs(wavelengths - wanted).argmin() for wanted in _GREEN_RED_INFRARED]
    green, red, infrared = spectra.values[:, channels].T
    has_green, has_red, _ = spectra.covered[:, channels].T
    falls = (red < _MOST_RED_IN_SUNLIGHT * green) & (infrared < _MOST_INFRARED_IN_SUNLIGHT * green)
    return np.asarray(falls & has_green & has_red)


def _jagged_rows(fits: Resampled, sigmas: float | None) -> list[int]:
    if sigmas is None:
        return []
    # A deep band bends sharply from one channel to the next, but smoothly.
    bent = np.flatnonzero(_is_jagged(fits, sigmas, order=2))
    return list(bent[_is_jagged(fits[bent], sigmas, order=4)].tolist())


def _is_jagged(spectra: Resampled, sigmas: float, order: int) -> Bools:
    """Whether the differences of this order between bands far exceed what their errors allow."""
    differences = np.diff(np.eye(spectra.values.shape[1]), order)
    variances = np.nan_to_num(spectra.errors**2 + _BAND_SYSTEMATIC_ERROR**2)
    uses_only_measured = ~spectra.covered @ np.abs(differences) == 0
    expected = np.sqrt(np.where(uses_only_measured, variances @ differences**2, np.nan))
    jumps = np.minimum(np.abs(spectra.values @ differences) / expected, _LARGEST_JUMP)
    return np.asarray(np.nansum(jumps, axis=1) > sigmas * uses_only_measured.sum(axis=1))


def _faults_in_points(
    spectra: Sequence[Spectrum], fits: Resampled, wavelengths: Floats
) -> dict[int, Reason]:
    """Find what the smooth fits hide: noise, lines and ripples."""
    noise = np.full(len(spectra), np.nan)
    ripples = noise.copy()
    oxygen = noise.copy()
    for batch in joined_points(spectra):
        oxygen[batch.rows] = _oxygen_band_depths(batch)
        covered = fits[batch.rows].covered
        first = batch.runs.spread(np.where(covered, wavelengths, np.inf).min(axis=1))
        last = batch.runs.spread(np.where(covered, wavelengths, -np.inf).max(axis=1))
        is_inside = (batch.wavelength >= first) & (batch.wavelength <= last)
        points = batch.where(batch.is_used & is_inside, _FEWEST_POINTS_TO_JUDGE)
        if points:
            curves = fits.values[points.rows]
            noise[points.rows], ripples[points.rows] = _about_curves(points, wavelengths, curves)

    faults = {}
    for row in np.flatnonzero(oxygen > _OXYGEN_DEPTH + _OXYGEN_TIMES_NOISE * noise).tolist():
        faults[row] = _OXYGEN
    for row in np.flatnonzero(ripples > _RIPPLE_DEPTH + _RIPPLE_TIMES_NOISE * noise).tolist():
        faults[row] = _RIPPLES
    for row in np.flatnonzero(noise > _NOISY).tolist():
        if _is_featureless(fits[row : row + 1]):
            faults[row] = _NOISE
    return faults


def _about_curves(points: JoinedPoints, channels: Floats, curves: Floats) -> tuple[Floats, Floats]:
    """Return each spectrum's noise from point to point, and its points' distance from its curve."""
    runs = points.runs
    on_curve = np.empty(len(points.wavelength))
    for own, curve in zip(runs.slices, curves, strict=True):
        on_curve[own] = np.interp(points.wavelength[own], channels, curve)
    ratio = points.reflectance / np.maximum(on_curve, _SMALLEST_CURVE)
    ratio /= runs.spread(runs.medians(ratio))
    noise, inner = runs.within(off_line_noise(ratio), span=3)
    return inner.medians(noise), runs.medians(np.abs(ratio - 1))


def _is_featureless(fit: Resampled) -> bool:
    curve, errors = fit.values[fit.covered], fit.errors[fit.covered]
    return median(np.abs(curve - median(curve)) / errors) < _FEATURELESS_SIGMAS


def _oxygen_band_depths(batch: JoinedPoints) -> Floats:
    """Return the depths, or NaN. Masked spikes count: a sharp band is easily taken for one."""

    def levels(is_chosen: Bools, fewest: int) -> Floats:
        points = batch.where(is_chosen & (batch.reflectance > 0), fewest)
        medians = np.full(len(batch), np.nan)
        medians[batch.rows.searchsorted(points.rows)] = points.runs.medians(points.reflectance)
        return medians

    offset = np.abs(batch.wavelength - _OXYGEN_CENTRE)
    nearest, farthest = _OXYGEN_SIDES
    band = levels(offset < _OXYGEN_HALF_WIDTH, _FEWEST_IN_THE_BAND)
    sides = levels((offset > nearest) & (offset < farthest), _FEWEST_AT_THE_SIDES)
    return 1 - band / sides
