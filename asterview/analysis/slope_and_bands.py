"""A spectrum's slope and absorption bands, with errors that repeated observations bear out.

The limits here were chosen on half of the surveys' asteroids. `scripts/check_measurements.py`
scores them on the other half.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from asterview.analysis import repeatability
from asterview.analysis.bands import (
    BANDS,
    Absence,
    BandDraws,
    BandFitter,
    BandShape,
    Window,
    covers,
    height_over_chord,
    shoulder_of,
)
from asterview.analysis.join_errors import Join, join_factors, joins_in
from asterview.analysis.measurements import Band, Measured, Measurements, band_title
from asterview.analysis.thermal import thermal_onset
from asterview.spectra.bins import Binned, binned, scatter, smoother
from asterview.spectra.medians import true_median
from asterview.spectra.spectrum import Floats, Quality, Spectrum

_RANGE = (0.4, 2.46)  # Micron.
_BIN_WIDTH = 0.005
_FEWEST_BINS = 4
_FEWEST_FOR_SCATTER = 30
_DRAWS = 200

# Our choice: a slope is relative to the first of these anchors that the spectrum covers.
_ANCHORS = (0.55, 1.2)  # Micron.
_ANCHOR_SMOOTHING = 0.02  # Micron, but no less than the next figure.
_LEAST_ANCHOR_SMOOTHING = 0.6  # In spacings of the points.

# Noise alone gives a dip of 1 to 2 errors. The 2 micron band has its shoulder as a second witness.
_NOISE_ERRORS = {"0.7": 4.0, "1": 4.0, "2": 3.0}
_SHALLOWEST = {"0.7": 1.2, "1": 2.0, "2": 1.5}  # Percent.
_LOWEST_SHOULDER = {"1": 1.5, "2": 4.0}  # Percent.
_SHOULDER_ERRORS = 3.0
# Percent. In a coarse diogenite the climb out of the 2 micron band passes for a thermal tail, but
# a surface with so deep a 1 micron band is too bright to have one.
_DEEPEST_WITH_A_TAIL = 45.0

# Gaia's two photometers meet at 0.64 micron and leave a false dip, which reaches 0.68 in the
# brightest asteroids. So its 0.7 micron band is judged by the two points beyond them.
_GAIA_JOIN = (0.62, 0.66)
_GAIA_WINDOWS = ((0.53, 0.61), (0.71, 0.79), (0.84, 0.92))
_GAIA_SMOOTHING = 0.06  # Micron: wide enough to bridge the join.
_GAIA_SHALLOWEST = 2.1
_GAIA_NOISE_ERRORS = 2.5


def measure_reflectance(
    spectrum: Spectrum, onset: float | None = None, shoulders: Mapping[str, Window] | None = None
) -> Measurements:
    """Measure the slope and bands of a spectrum that is known to be a reflectance.

    `onset` is where a thermal tail begins, in micron, if it has been found and masked already.
    `shoulders` fixes the ends of some bands' continua, by the bands' names.
    """
    points = _points_of(spectrum)
    onset = onset or thermal_onset(spectrum)
    if onset and _has_very_deep_band(points):
        onset = None
    reflected = points.between(0, onset) if onset else points
    if len(reflected.wavelength) < _FEWEST_BINS:
        titles = ["slope", *map(band_title, BANDS), "area ratio"]
        return Measurements(absences=dict.fromkeys(titles, Absence.NOT_COVERED))
    is_gaia = spectrum.instrument == "gaia"
    draws = _draws_of(points, joins_in(spectrum.history))

    bands: dict[str, Band | None] = {}
    absences: dict[str, Absence] = {}
    for name, shape in BANDS.items():
        if shoulders and name in shoulders:
            shape = shape.with_shoulders(shoulders[name])
        found: Band | Absence
        if onset and name == "2":
            found = Absence.THERMAL
        elif not covers(points, shape):
            found = Absence.NOT_COVERED
        elif is_gaia:
            found = _gaia_band(spectrum)
        else:
            found = _ground_band(points.wavelength, draws, name, shape)
        if isinstance(found, Band):
            bands[name] = found
        else:
            absences[band_title(name)] = found
            if found is not Absence.NOT_COVERED:
                bands[name] = None

    area_ratio = _area_ratio(bands.get("1"), bands.get("2"))
    if area_ratio is None:
        absences["area ratio"] = Absence.NEEDS_BOTH_BANDS

    slope, anchor = _slope(reflected.wavelength, draws[:, : len(reflected.wavelength)], is_gaia)
    return Measurements(
        slope=slope,
        slope_range=(float(reflected.wavelength[0]), float(reflected.wavelength[-1])),
        anchor=anchor,
        bands=bands,
        area_ratio=area_ratio,
        absences=absences,
        thermal_onset=onset,
    )


def _has_very_deep_band(points: Binned) -> bool:
    if not covers(points, BANDS["1"]):
        return False
    fitted = BandFitter(points.wavelength, BANDS["1"]).fit(points.values[None])
    return bool(fitted.depths[0] > _DEEPEST_WITH_A_TAIL)


def _points_of(spectrum: Spectrum) -> Binned:
    """Return the binned points, with errors that are no smaller than their scatter."""
    points = binned(spectrum, _BIN_WIDTH).between(*_RANGE)
    if len(points.values) < _FEWEST_FOR_SCATTER:
        return points
    return replace(points, errors=np.maximum(points.errors, scatter(points.values)))


def _draws_of(points: Binned, joins: Sequence[Join] = ()) -> Floats:
    """Return the spectrum itself in the first row, and draws from its errors in the rest."""
    draws = _unit_noise()[:, : len(points.values)] * points.errors
    draws += points.values
    if joins:
        draws *= join_factors(joins, points.wavelength, len(draws))
    return draws


@cache
def _unit_noise() -> Floats:
    """Return the same draws every time, for as many bins as a spectrum can have."""
    bins = round(_RANGE[1] / _BIN_WIDTH)
    noise = np.random.default_rng(0).normal(size=(1 + _DRAWS, bins))
    noise[0] = 0
    return noise


def _summary(draws: Floats, between_repeats: float) -> Measured:
    noise = float(draws[1:].std())
    return Measured(float(draws[0]), math.hypot(noise, between_repeats), noise)


def _slope(x: Floats, draws: Floats, is_gaia: bool) -> tuple[Measured, float]:
    """Return the slope, and the wavelength whose reflectance it is a percentage of."""
    anchor = _anchor_between(x[0], x[-1])
    spacing = true_median(np.diff(x))
    width = max(_ANCHOR_SMOOTHING, _LEAST_ANCHOR_SMOOTHING * spacing)
    levels = draws @ smoother(x, np.array([anchor]), width)[0]
    # The least-squares line of every draw at once.
    slopes = 100 * (draws @ (x - x.mean())) / (len(x) * x.var()) / levels
    between_repeats = repeatability.SLOPES[repeatability.slope_kind(x[0], x[-1], is_gaia)]
    return _summary(slopes, between_repeats), anchor


def _anchor_between(low: float, high: float) -> float:
    for anchor in _ANCHORS:
        if low <= anchor <= high:
            return anchor
    return float(low + high) / 2


def _ground_band(x: Floats, draws: Floats, name: str, shape: BandShape) -> Band | Absence:
    fitter = BandFitter(x, shape)
    # The spectrum alone often rules a band out, and is far quicker to fit than all its draws.
    alone = fitter.fit(draws[:1])
    is_inside = shape.centre[0] < alone.centres[0] < shape.centre[1]
    if not is_inside or alone.depths[0] < _SHALLOWEST[name]:
        return Absence.NOT_DETECTED
    fitted = fitter.fit(draws)
    if fitted.depths[0] < _NOISE_ERRORS[name] * fitted.depths[1:].std():
        return Absence.NOT_DETECTED
    shoulders = shoulder_of(name, x, draws, fitted.centres[0])
    if shoulders is not None:
        lowest = max(_LOWEST_SHOULDER[name], _SHOULDER_ERRORS * shoulders[1:].std())
        if shoulders[0] < lowest:
            return Absence.NO_SHOULDER
    elif name == "2":
        return Absence.NOT_COVERED
    return _band(fitted, repeatability.BANDS[name])


def _gaia_band(spectrum: Spectrum) -> Band | Absence:
    """Measure the 0.7 micron band, which is the only one that Gaia covers."""
    at_the_join = (spectrum.wavelength > _GAIA_JOIN[0]) & (spectrum.wavelength < _GAIA_JOIN[1])
    doubtful = at_the_join | (spectrum.quality == Quality.POOR)
    quality = np.where(doubtful, Quality.FLAGGED.value, spectrum.quality).astype(np.uint8)
    points = _points_of(replace(spectrum, quality=quality))
    x = points.wavelength
    draws = _draws_of(points)
    heights = height_over_chord(x, draws, _GAIA_WINDOWS)
    if heights is None or x[0] > BANDS["0.7"].left[1]:
        return Absence.NOT_COVERED
    depths = -heights
    if depths[0] < max(_GAIA_SHALLOWEST, _GAIA_NOISE_ERRORS * depths[1:].std()):
        return Absence.NOT_DETECTED
    fitted = BandFitter(x, replace(BANDS["0.7"], smoothing=_GAIA_SMOOTHING)).fit(draws)
    return _band(replace(fitted, depths=depths), repeatability.BANDS["0.7"])


def _band(fitted: BandDraws, repeats: repeatability.BandScatter) -> Band:
    depth = float(fitted.depths[0])
    depth_error = repeats.depth_error(depth)
    return Band(
        centre=_summary(fitted.centres, repeats.centre_error(depth)),
        depth=_summary(fitted.depths, depth_error),
        area=_summary(fitted.areas, fitted.areas[0] * depth_error / depth),
        shoulders=fitted.shoulders,
        levels=fitted.levels,
    )


def _area_ratio(one: Band | None, two: Band | None) -> Measured | None:
    if one is None or two is None or min(one.area.value, two.area.value) <= 0:
        return None
    ratio = two.area.value / one.area.value
    noise = ratio * math.hypot(one.area.noise / one.area.value, two.area.noise / two.area.value)
    return Measured(ratio, math.hypot(noise, repeatability.AREA_RATIO * ratio**0.5), noise)
