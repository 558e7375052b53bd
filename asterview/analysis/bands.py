"""Absorption bands: where each is sought, whether it is there, and its centre, depth and area."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.bins import Binned, smoother
from asterview.spectra.medians import true_median
from asterview.spectra.spectrum import Floats

Window = tuple[float, float]

# The limits and windows in this module are our choice. Wavelengths are in micron.
_FEWEST_POINTS = 6
_BEYOND_SHOULDERS = 0.05
_ENOUGH_OF_RED_SHOULDER = 0.25
_WIDEST_GAP = 0.25
_GAP_PER_WINDOW = 0.6  # A gap must also be narrower than this share of the centre's window,
_GAP_SLACK = 0.01  # plus this.

_SAMPLES = 250
# The curve is smoothed in parts, each from only the points that have any weight in it.
_PARTS = 3
_REACH_IN_SIGMAS = 8.5  # Where the weight is below a float's precision.
_POINTS_BEYOND_REACH = 3  # They hold the parabola beside a gap.
_TANGENT_STEPS = 4
_LEAST_SMOOTHING = 0.8  # In spacings of the points.
_LOWEST_CONTINUUM = 1e-9  # Of the highest value. This and the next prevent a division by zero.
_LEAST_CURVATURE = 1e-12

_VISIBLE_FOOT = (0.5, 0.6)
_VISIBLE_SHOULDER = (0.68, 0.78)
_FLOOR_HALF_WIDTH = 0.05
_FIRST_FLOOR_START = 0.95
_FIRST_FLOOR_LATEST_START = 1.3
_FIRST_FLOOR_WIDTH = 0.15
_SILICATE_SHOULDER = (1.45, 1.65)
_SECOND_FLOOR = (1.95, 2.15)


class Absence(Enum):
    """Why a quantity has no value. Each value is the words for it."""

    NOT_COVERED = "not covered"
    NOT_DETECTED = "not detected"
    NO_SHOULDER = "not detected: the curve there has no shoulder"
    THERMAL = "hidden by the thermal tail"
    NEEDS_BOTH_BANDS = "needs the 1 and 2 µm bands"


@dataclass(frozen=True)
class BandShape:
    """Where a band is sought, in micron.

    The continuum is the line that touches the spectrum once in `left` and once in `right`, after
    smoothing over a σ of `smoothing`.
    """

    left: Window
    centre: Window
    right: Window
    smoothing: float

    def with_shoulders(self, shoulders: Window) -> "BandShape":
        """Return the shape whose continuum touches the spectrum at just these two wavelengths."""
        left, right = shoulders
        return replace(self, left=(left, left), right=(right, right))


BANDS = {
    "0.7": BandShape((0.53, 0.58), (0.63, 0.78), (0.82, 0.88), 0.025),
    "1": BandShape((0.68, 0.80), (0.84, 1.15), (1.25, 1.70), 0.035),
    "2": BandShape((1.25, 1.70), (1.75, 2.25), (2.36, 2.42), 0.08),
}


@dataclass(frozen=True)
class BandDraws:
    """A band's centre (micron), depth (percent) and area (micron) in each draw of a spectrum.

    `shoulders` are where the first draw's continuum touches it, and `levels` its values there.
    """

    centres: Floats
    depths: Floats
    areas: Floats
    shoulders: Window
    levels: tuple[float, float]


def covers(points: Binned, shape: BandShape) -> bool:
    """Return whether both shoulders lie well inside the spectrum, with no wide gap between."""
    low = shape.left[0] - _BEYOND_SHOULDERS
    high = shape.right[1] + _BEYOND_SHOULDERS
    x = points.between(low, high).wavelength
    if len(x) < _FEWEST_POINTS:
        return False
    latest_start = sum(shape.left) / 2
    earliest_end = min(sum(shape.right) / 2, shape.right[0] + _ENOUGH_OF_RED_SHOULDER)
    window_width = shape.centre[1] - shape.centre[0]
    widest_gap = min(_WIDEST_GAP, _GAP_PER_WINDOW * window_width + _GAP_SLACK)
    return bool(x[0] <= latest_start and x[-1] >= earliest_end and np.diff(x).max() < widest_gap)


class BandFitter:
    """Measures one band in spectra that have their points at the wavelengths `x`."""

    def __init__(self, x: Floats, shape: BandShape) -> None:
        self._shape = shape
        self._at = np.linspace(max(shape.left[0], x[0]), min(shape.right[1], x[-1]), _SAMPLES)
        width = max(shape.smoothing, _LEAST_SMOOTHING * true_median(np.diff(x)))
        reach = _REACH_IN_SIGMAS * width
        self._smoothers = []
        for part in np.array_split(self._at, _PARTS):
            start, stop = x.searchsorted([part[0] - reach, part[-1] + reach]).tolist()
            near = slice(max(start - _POINTS_BEYOND_REACH, 0), stop + _POINTS_BEYOND_REACH)
            self._smoothers.append((near, smoother(x[near], part, width)))

    def fit(self, draws: Floats) -> BandDraws:
        """Measure the deepest point under the tangent continuum, in each row of `draws`."""
        curves = np.hstack([draws[:, near] @ weights.T for near, weights in self._smoothers])
        return _band_in(self._at, curves, self._shape)


def _band_in(at: Floats, curves: Floats, shape: BandShape) -> BandDraws:
    step = at[1] - at[0]
    rows = np.arange(len(curves))
    rise = np.zeros(len(curves))
    for _ in range(_TANGENT_STEPS):
        left = _highest(at, curves, shape.left, over_slope=rise)
        right = _highest(at, curves, shape.right, over_slope=rise)
        rise = (curves[rows, right] - curves[rows, left]) / (at[right] - at[left])
    intercept = curves[rows, left] - rise * at[left]
    continuum = np.column_stack([intercept, rise]) @ np.array([np.ones(len(at)), at])
    depths = 1 - curves / continuum.clip(_LOWEST_CONTINUUM * curves.max(), np.inf, out=continuum)

    # One step wider than the window, so that a dip which lies outside it can be told.
    deepest = _highest(at, depths, (shape.centre[0] - step, shape.centre[1] + step))
    deepest = deepest.clip(1, len(at) - 2)
    # The centre is the vertex of the parabola through the deepest sample and its neighbours.
    before = depths[rows, deepest - 1]
    middle = depths[rows, deepest]
    after = depths[rows, deepest + 1]
    curvature = 2 * middle - before - after
    shift = (after - before) / np.maximum(2 * curvature, _LEAST_CURVATURE)
    inside = (at >= at[left, None]) & (at <= at[right, None])
    return BandDraws(
        centres=at[deepest] + step * shift.clip(-1, 1),
        depths=100 * middle,
        areas=depths.sum(axis=1, where=inside) * step,
        shoulders=(float(at[left[0]]), float(at[right[0]])),
        levels=(float(curves[0, left[0]]), float(curves[0, right[0]])),
    )


def _highest(
    at: Floats, values: Floats, window: Window, over_slope: Floats | None = None
) -> NDArray[np.intp]:
    """Return the position of each row's highest value in a window, or highest over a slope."""
    inside = slice(at.searchsorted(window[0]), at.searchsorted(window[1], "right"))
    heights = values[:, inside]
    if over_slope is not None:
        heights = heights - over_slope[:, None] * at[inside]
    return np.asarray(inside.start + heights.argmax(axis=1))


def height_over_chord(
    x: Floats, values: Floats, windows: tuple[Window, Window, Window]
) -> Floats | None:
    """Return how far the middle window's mean stands over the line between the outer two.

    Parameters
    ----------
    x
        Wavelengths in micron.
    values
        One spectrum, or one in each row.
    windows
        Three ranges of wavelength, in rising order.

    Returns
    -------
    ndarray or None
        The height in percent of the line, negative in a band. None if a window has no point.
    """
    inside = np.array([(x >= low) & (x <= high) for low, high in windows])
    if not inside.any(axis=1).all():
        return None
    weights = inside / inside.sum(axis=1, keepdims=True)  # Each row takes one window's mean.
    blue, middle, red = weights @ x
    share = (middle - blue) / (red - blue)
    chord = values @ ((1 - share) * weights[0] + share * weights[2])
    return np.asarray(100 * (values @ weights[1] / chord - 1))


def silicate_shoulder(x: Floats, values: Floats) -> Floats | None:
    """Return the height, in percent, near 1.55 micron over the line from 1 to 2 micron.

    A 2 micron band falls away from such a shoulder. A gentle curve or a thermal tail has none.
    """
    # A spectrum that starts after the 1 micron band gives its own first points instead.
    first = float(x[np.searchsorted(x[:-1], _FIRST_FLOOR_START)])
    if first > _FIRST_FLOOR_LATEST_START:
        return None
    first_floor = (first, first + _FIRST_FLOOR_WIDTH)
    return height_over_chord(x, values, (first_floor, _SILICATE_SHOULDER, _SECOND_FLOOR))


def shoulder_of(name: str, x: Floats, values: Floats, centre: float) -> Floats | None:
    """Return the height, in percent, of the shoulder that tells a band from a gentle curve.

    The 1 micron band's is near 0.75 micron, or else the one that it shares with the 2 micron
    band. None for the 0.7 micron band, or where the spectrum is too short to show one.
    """
    if name == "0.7":
        return None
    if name == "1":
        floor = (centre - _FLOOR_HALF_WIDTH, centre + _FLOOR_HALF_WIDTH)
        heights = height_over_chord(x, values, (_VISIBLE_FOOT, _VISIBLE_SHOULDER, floor))
        if heights is not None:
            return heights
    return silicate_shoulder(x, values)
