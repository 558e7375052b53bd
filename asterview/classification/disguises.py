"""Signs that values are made from a reflectance spectrum, but are not one as they stand.

A real asteroid can show each of them by chance, so they raise a doubt and refuse nothing. The
limits were set on every second spectrum of the ground surveys, as published and in each disguise.
"""

from dataclasses import replace

import numpy as np

from asterview.classification import shapes
from asterview.classification.model import Model, load_model
from asterview.classification.model_choice import suitable_kind
from asterview.spectra.joined_points import JoinedPoints, joined_points
from asterview.spectra.medians import median
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra

UPSIDE_DOWN = "it looks upside down, as if the Sun were divided by the asteroid"
_WAVENUMBER = "it looks more like an asteroid if its axis is wavenumber, and not wavelength"
_NO_CONTINUUM = "its continuum seems to have been removed, and a class rests on the slope"

_BETTER_UPSIDE_DOWN = 1.42
_BETTER_WHEN_EVEN = 0.9
_DISTANCE_WORTH_A_SECOND_FIT = 3.0
_FEWEST_POINTS = 10
_EVEN_SPACING = 0.03
_SHORTEST_EVEN_SPAN = 1.3  # The last wavelength over the first.
_EXACTLY_ONE = 5e-4
_NEARLY_ONE = 0.015
_TOP_QUANTILE = 0.85
_CHANNELS_IN_AN_END = 3
_LEVEL_LINE = 0.002
_SHALLOWEST_BAND = 0.05
_DEEPEST_HYDRATION = 0.075  # A Ch type's band at 0.7 micron can lie under a level hull.
_LEAST_RELIEF = 1.2  # A flat spectrum looks alike on either axis.


def disguises(
    spectra: Spectra, fits: Resampled, strangeness: shapes.Strangeness, model: Model
) -> dict[int, str]:
    """Return the doubt, in words, for each row that raises one. `fits` are on the model's grid."""
    rows = np.flatnonzero(spectra.column("instrument") == "ground")
    if not len(rows) or model.accepts.instrument == "colours":
        return {}
    fits = fits[rows]
    misfits = strangeness.misfit[rows]
    is_upside_down = misfits / shapes.misfit_upside_down(fits, model) > _BETTER_UPSIDE_DOWN

    ground = [spectra[row] for row in rows.tolist()]
    is_judged = np.zeros(len(rows), dtype=bool)
    lacks_continuum = is_judged.copy()
    is_even = is_judged.copy()
    is_fitted = np.count_nonzero(fits.covered, axis=1) > 0
    for batch in joined_points(ground):
        is_used = batch.is_used & batch.runs.spread(is_fitted[batch.rows])
        points = batch.where(is_used, _FEWEST_POINTS)
        if not points:
            continue
        is_judged[points.rows] = True
        lacks_continuum[points.rows] = _lack_continuum(points, model.wavelengths, fits[points.rows])
        whole = batch.where(batch.runs.spread(is_judged[batch.rows]), _FEWEST_POINTS)
        is_even[whole.rows] = _are_even_in_reciprocal(whole)

    doubts = dict.fromkeys(rows[is_judged & is_upside_down].tolist(), UPSIDE_DOWN)
    doubts |= dict.fromkeys(rows[lacks_continuum].tolist(), _NO_CONTINUUM)
    is_far = strangeness.distance[rows] >= _DISTANCE_WORTH_A_SECOND_FIT
    lowest, highest = _extremes(fits)
    is_suspect = is_even | (is_far & (highest >= _LEAST_RELIEF * lowest))
    chosen = np.flatnonzero(is_suspect & is_judged & ~lacks_continuum)
    if len(chosen):
        # Many real spectra droop at their blue end, which says nothing about their axis.
        without_blue = shapes.without_ends(fits[chosen], shapes.BLUE_DROOP, 0)
        as_given = np.minimum(misfits[chosen], shapes.strangeness(without_blue, model).misfit)
        as_wavenumber = _misfits_as_wavenumber([ground[place] for place in chosen.tolist()])
        usual_gain = model.limits.better_as_wavenumber or np.inf
        gains_needed = np.where(is_even[chosen], _BETTER_WHEN_EVEN, usual_gain)
        for row in rows[chosen[as_given > gains_needed * as_wavenumber]].tolist():
            doubts[row] = _WAVENUMBER
    return doubts


def _extremes(fits: Resampled) -> tuple[Floats, Floats]:
    """Return each curve's lowest and highest value in the channels that were measured."""
    lowest = np.where(fits.covered, fits.values, np.inf).min(axis=1)
    return lowest, _highest(fits, fits.covered)


def _highest(fits: Resampled, channels: Bools) -> Floats:
    return np.asarray(np.where(channels, fits.values, -np.inf).max(axis=1))


def _lack_continuum(points: JoinedPoints, channels: Floats, fits: Resampled) -> Bools:
    """Whether the hull of the points, that of their curve, or their trend lies level at 1."""
    runs, wavelength, values = points.runs, points.wavelength, points.reflectance
    lacks = np.zeros(len(points), dtype=bool)
    for run, own in runs.chosen(np.abs(runs.maxima(values) - 1) < _EXACTLY_ONE):
        touching = wavelength[own][values[own] > 1 - _EXACTLY_ONE]
        touches_widely = np.ptp(touching) > 0.5 * np.ptp(wavelength[own])
        lacks[run] = touches_widely and values[own].min() < 1 - _NEARLY_ONE

    lowest, highest = _extremes(fits)
    has_band = lowest <= (1 - _SHALLOWEST_BAND) * highest
    top, ends = _top_and_ends(fits)
    has_level_hull = ends > (1 - 2 * _NEARLY_ONE) * top
    is_deep = lowest < (1 - _DEEPEST_HYDRATION) * top
    for run, own in runs.chosen(has_band & has_level_hull & is_deep):
        covered = fits[run : run + 1].covered[0]
        curve = np.interp(wavelength[own], channels[covered], fits.values[run, covered])
        lacks[run] |= abs(median(values[own] / curve) * top[run] - 1) < _NEARLY_ONE

    for run, own in runs.chosen(has_band & (np.abs(runs.means(values) - 1) <= _LEVEL_LINE)):
        slope = np.polyfit(wavelength[own], values[own], 1)[0]
        lacks[run] |= abs(slope) * np.ptp(wavelength[own]) < 2 * _LEVEL_LINE
    return lacks


def _top_and_ends(fits: Resampled) -> tuple[Floats, Floats]:
    """Return the level of each curve's higher parts, and the height of the lower of its ends."""
    covered = fits.covered
    places = covered.cumsum(axis=1)
    counts = places[:, -1:]
    ordered = np.sort(np.where(covered, fits.values, np.inf))
    top = np.take_along_axis(ordered, (_TOP_QUANTILE * counts).astype(np.intp), axis=1)
    blue = _highest(fits, covered & (places <= _CHANNELS_IN_AN_END))
    red = _highest(fits, covered & (places > counts - _CHANNELS_IN_AN_END))
    return top[:, 0], np.minimum(blue, red)


def _misfits_as_wavenumber(spectra: list[Spectrum]) -> Floats:
    """Return each spectrum's misfit on a turned axis, or infinity if no model covers that."""
    turned = [_with_turned_axis(spectrum) for spectrum in spectra]
    kinds = np.array([suitable_kind(spectrum) for spectrum in turned])
    misfits = np.empty(len(turned))
    for kind in set(kinds.tolist()):
        rows = np.flatnonzero(kinds == kind)
        model = load_model(kind)
        fits = model.card.grid.resample([turned[row] for row in rows])
        is_covered = shapes.coverage(fits, model) >= model.accepts.coverage
        misfits[rows] = np.where(is_covered, shapes.strangeness(fits, model).misfit, np.inf)
    return misfits


def _with_turned_axis(spectrum: Spectrum) -> Spectrum:
    """Undo the reading of a wavenumber in 1/cm as Angstrom, which gives one over the micron."""
    return replace(
        spectrum,
        wavelength=1 / spectrum.wavelength[::-1],
        reflectance=spectrum.reflectance[::-1],
        error=spectrum.error[::-1],
        quality=spectrum.quality[::-1],
    )


def _are_even_in_reciprocal(points: JoinedPoints) -> Bools:
    """Whether the points would be evenly spaced as wavenumbers, as no grating spaces them."""
    spacing, between = points.runs.within(-np.diff(1 / points.wavelength), span=2)
    typical = between.spread(between.medians(spacing))
    is_typical = np.abs(spacing - typical) < _EVEN_SPACING * typical
    are_even = 2 * between.count(is_typical) > between.lengths
    for run, own in between.chosen(are_even):
        even = points.wavelength[points.runs.slices[run]][1:][is_typical[own]]
        are_even[run] = even[-1] > _SHORTEST_EVEN_SPAN * even[0]
    return are_even
