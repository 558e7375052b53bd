"""Steps inside a spectrum, such as a dichroic or a careless splice leaves.

The limits were set on every second spectrum of the ground surveys, with and without added steps.
Sizes are in the logarithm of reflectance, so 0.035 is 3.5%.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from asterview.spectra.medians import MEDIAN_DEVIATION, median
from asterview.spectra.outliers import STEEPEST_BAND
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

_FEWEST_POINTS = 30
_MOST_STEPS = 2
_SMALLEST_STEP = 0.035
_NARROW_STEP = 0.015  # Micron. A narrower one is said to lie at one wavelength.

# The points on each side of a step that show the level there.
_SIDE_SHARE = 1 / 13
_FEWEST_POINTS_BESIDE = 6
_MOST_POINTS_BESIDE = 400

# A sharp step, between two neighbouring points.
_MOST_CANDIDATES = 3
_CANDIDATE_SIGMAS = 3.0
_STEP_SIGMAS = 6.2
_SHARP_SIGMAS = 4.0
_SHARP_SHARE = 0.75
_CLOSE_SHARE = 0.7

# A zigzag between two levels, where the rows of two segments are mixed.
_JUMP_SIGMAS = 2.0
_FEWEST_JUMPS = 4
_LONGEST_PAUSE = 8  # Points.
_ZIGZAG_TIMES_BESIDE = 3.0
_JUMP_SPREAD = 0.55
_FEWEST_CROSSINGS = 5
_BRANCH_SIGMAS = 4.0
_WIDE_STRETCH = 0.25  # Micron.
_BETTER_THAN_OUTLIERS = 1.15

_MOST_CORRELATION = 0.9  # Between the residuals of neighbouring points.
_RIDGE = 1e-9  # Keeps a fit with too few points solvable.


@dataclass(frozen=True)
class Step:
    """A sudden change of level, which no mineral's band could make.

    Attributes
    ----------
    low, high
        In micron. They lie apart where two segments overlap and their rows are mixed.
    factor
        The level on the red side over that on the blue side.
    """

    low: float
    high: float
    factor: float

    def in_words(self) -> str:
        """Return its size and place, as in "a step of -10% at 0.70 micron"."""
        if self.high - self.low < _NARROW_STEP:
            place = f"at {self.low:.2f}"
        else:
            place = f"between {self.low:.2f} and {self.high:.2f}"
        return f"a step of {self.factor - 1:+.0%} {place} micron"


def levelled(spectrum: Spectrum) -> tuple[Spectrum, tuple[Step, ...]]:
    """Return a spectrum with its steps taken out, and those steps.

    It is the spectrum given if there is none, or if there are more than three segments could leave.
    """
    level = _with_overlap_unmasked(spectrum)
    used = ~level.mask
    wavelength = level.wavelength[used]
    if len(wavelength) < _FEWEST_POINTS:
        return spectrum, ()
    steps: list[Step] = []
    while len(steps) <= _MOST_STEPS:
        logs = np.log(level.reflectance[used])
        found = _mixed_overlap(wavelength, logs) or _sharp_step(wavelength, logs)
        if found is None:
            break
        step, red_side = found
        moved = level.wavelength > step.high
        moved[used] = red_side
        divisor = np.where(moved, step.factor, 1)
        level = replace(level, reflectance=level.reflectance / divisor, error=level.error / divisor)
        steps.append(step)
    steps.sort(key=lambda step: step.low)
    if len(steps) > _MOST_STEPS:
        return spectrum, tuple(steps)
    return level, tuple(steps)


def _with_overlap_unmasked(spectrum: Spectrum) -> Spectrum:
    """Unmask wild ends if mixed rows, which look wild on reading, were the cause."""
    wild = spectrum.quality == Quality.WILD_END.value
    if not np.count_nonzero(wild):
        return spectrum
    used = wild | ~spectrum.mask
    if not _mixed_overlap(spectrum.wavelength[used], np.log(spectrum.reflectance[used])):
        return spectrum
    quality = np.where(wild, Quality.GOOD.value, spectrum.quality)
    return replace(spectrum, quality=quality.astype(np.uint8))


@dataclass(slots=True)
class _Rise:
    """How far some points of a stretch are raised above the curve through all of them."""

    size: float
    residuals: Floats
    precision: float  # One over the size's variance, if the points' variance were 1.
    freedom: int

    def error(self) -> float:
        """Return the standard error of the size."""
        squares = float(self.residuals @ self.residuals)
        # Oversampled spectra have fewer independent points than rows.
        correlation = float(self.residuals[1:] @ self.residuals[:-1]) / max(squares, 1e-12)
        correlation = min(max(correlation, 0), _MOST_CORRELATION)
        variance = squares / self.freedom * (1 + correlation) / (1 - correlation)
        return float(abs(variance / self.precision) ** 0.5)


class _Stretch:
    """Neighbouring points and a polynomial through them, on which a rise can be tried."""

    def __init__(self, wavelength: Floats, logs: Floats, degree: int) -> None:
        centre = wavelength.sum() / len(wavelength)
        half_width = max((wavelength[-1] - wavelength[0]) / 2, 1e-6)
        at = (wavelength - centre) / half_width
        self._powers = np.ones((degree + 1, len(at)))
        for power in range(degree):
            self._powers[power + 1] = self._powers[power] * at
        self._inverse = np.linalg.inv(self._powers @ self._powers.T + _ridge(degree + 1))
        self._freedom = max(len(logs) - degree - 2, 1)
        self.residuals = self._off_curve(logs)

    def rise(self, raised: Bools) -> _Rise:
        """Fit the polynomial together with a rise of the points that are `raised`."""
        # Only the part of a rise that the polynomial cannot follow tells its size.
        shape = raised.astype(float)
        off_curve = self._off_curve(shape)
        precision = float(shape @ off_curve) + _RIDGE
        size = float(shape @ self.residuals) / precision
        return _Rise(size, self.residuals - size * off_curve, precision, self._freedom)

    def _off_curve(self, values: Floats) -> Floats:
        coefficients = self._inverse.dot(self._powers.dot(values))
        return np.asarray(values - coefficients.dot(self._powers))


@cache
def _ridge(size: int) -> Floats:
    return _RIDGE * np.eye(size)


def _points_beside(count: int) -> int:
    """Return how many of a spectrum's points on each side of a step show the level there."""
    return min(max(int(_SIDE_SHARE * count), _FEWEST_POINTS_BESIDE), _MOST_POINTS_BESIDE)


def _sharp_step(wavelength: Floats, logs: Floats) -> tuple[Step, Bools] | None:
    """Find the clearest step between two neighbouring points, and which points lie beyond it."""
    side = _points_beside(len(logs))
    heights = np.abs(np.correlate(logs, _step_filter(side)))
    # Judged against the filter's own scatter, which includes noise that neighbours share.
    least = max(_SMALLEST_STEP, _CANDIDATE_SIGMAS * median(heights) / MEDIAN_DEVIATION)
    for _ in range(_MOST_CANDIDATES):
        start = int(heights.argmax())
        if heights[start] < least:
            break
        heights[max(start - side // 2, 0) : start + side // 2] = 0
        first_red = start + side
        step = _step_before(wavelength, logs, first_red, side)
        if step:
            return step, np.arange(len(logs)) >= first_red
    return None


@cache
def _step_filter(side: int) -> Floats:
    """Return the weights that give the height of a step in the middle of a smooth stretch."""
    at = np.linspace(-1, 1, 2 * side)
    step_and_parabola = np.column_stack([at > 0, np.vander(at, 3)])
    return np.asarray(np.linalg.pinv(step_and_parabola)[0])


def _step_before(wavelength: Floats, logs: Floats, first_red: int, side: int) -> Step | None:
    """Return the step between the point `first_red` and the one before it, if there is one."""

    def rise_over(reach: int, degree: int) -> _Rise:
        near = slice(first_red - reach, first_red + reach)
        return _Stretch(wavelength[near], logs[near], degree).rise(np.arange(2 * reach) >= reach)

    low, high = wavelength[first_red - 1 : first_red + 1].tolist()
    rise = rise_over(side, degree=2)
    if abs(rise.size) < _SMALLEST_STEP + STEEPEST_BAND * (high - low):
        return None
    if abs(rise.size) < _STEP_SIGMAS * rise.error():
        return None
    # The flank of a band can pass for a step under a parabola, but a cubic follows it.
    sharp = rise_over(side, degree=3)
    if abs(sharp.size) < max(_SHARP_SIGMAS * sharp.error(), _SHARP_SHARE * abs(rise.size)):
        return None
    # And most of a step's height is gained between the points right next to it.
    close = rise_over(max(side // 3, _FEWEST_POINTS_BESIDE), degree=1)
    if close.size / rise.size <= _CLOSE_SHARE:
        return None
    return Step(low, high, float(np.exp(min(rise.size, sharp.size, key=abs))))


def _mixed_overlap(wavelength: Floats, logs: Floats) -> tuple[Step, Bools] | None:
    """Find two overlapping segments whose rows were sorted together, and the red one's points."""
    for first, last in _zigzags(logs):
        side = max(_points_beside(len(logs)), (last - first) // 3)
        start = max(first - side, 0)
        near = slice(start, last + side)
        mixed = slice(first - start, last - start)
        branches = _two_branches(wavelength[near], logs[near], mixed)
        if branches is None:
            continue
        size, is_red = branches
        red_side = np.arange(len(logs)) >= last
        red_side[near] = is_red
        step = Step(float(wavelength[first]), float(wavelength[last]), float(np.exp(size)))
        return step, red_side
    return None


def _two_branches(wavelength: Floats, logs: Floats, mixed: slice) -> tuple[float, Bools] | None:
    """Return how far the red segment lies above the blue, and its points, if there are two."""
    # A wide stretch may hold the whole 1 micron band, where most splices lie.
    degree = 5 if wavelength[-1] - wavelength[0] > _WIDE_STRETCH else 3
    stretch = _Stretch(wavelength, logs, degree)

    # The first jump leads from the blue segment to the red one, which gives a first guess.
    towards_red = np.sign(logs[mixed.start] - logs[mixed.start - 1])
    off_curve = _Stretch(wavelength[mixed], logs[mixed], degree=3).residuals
    is_red: Bools = np.arange(len(logs)) >= mixed.stop
    is_red[mixed] = towards_red * off_curve > 0
    for _ in range(2):
        rise = stretch.rise(is_red)
        above_blue = rise.residuals[mixed] + rise.size * is_red[mixed]
        is_red[mixed] = np.abs(above_blue - rise.size) < np.abs(above_blue)
    if np.count_nonzero(is_red[1:] != is_red[:-1]) < _FEWEST_CROSSINGS:
        return None

    rise = stretch.rise(is_red)
    scatter = rise.residuals.std()
    worst_scatter = max(scatter, rise.residuals[mixed].std())
    if abs(rise.size) < max(_SMALLEST_STEP, _BRANCH_SIGMAS * worst_scatter):
        return None
    # The air's bands scatter points too, but the level is the same on both sides of them.
    for are_flanks_raised in (False, True):
        as_outliers = np.full(len(logs), are_flanks_raised)
        as_outliers[mixed] = is_red[mixed]
        if stretch.rise(as_outliers).residuals.std() <= _BETTER_THAN_OUTLIERS * scatter:
            return None
    return rise.size, is_red


def _zigzags(logs: Floats) -> Iterator[tuple[int, int]]:
    """Yield the first and last row of each stretch that jumps far more than its flanks do."""
    jumps = np.abs(logs[1:] - logs[:-1])
    least = max(_SMALLEST_STEP, _JUMP_SIGMAS * median(jumps) / MEDIAN_DEVIATION)
    (large,) = (jumps > least).nonzero()
    if len(large) < _FEWEST_JUMPS:
        return
    (pauses,) = (large[1:] - large[:-1] > _LONGEST_PAUSE).nonzero()
    bounds = [0, *(pauses + 1).tolist(), len(large)]
    side = 2 * _FEWEST_POINTS_BESIDE
    for start, stop in pairwise(bounds):
        count = stop - start
        if count < _FEWEST_JUMPS:
            continue
        first, last = int(large[start]), int(large[stop - 1])
        blue_flank = jumps[max(first - side, 0) : first]
        red_flank = jumps[last + 1 : last + 1 + side]
        if min(len(blue_flank), len(red_flank)) < _FEWEST_JUMPS:
            continue
        # Noise gives jumps of all sizes, and two levels give jumps of one size.
        sizes = sorted(jumps[large[start:stop]].tolist())
        typical = sizes[count // 2]
        spread = sizes[3 * count // 4] - sizes[count // 4]
        if spread >= _JUMP_SPREAD * typical:
            continue
        if typical > _ZIGZAG_TIMES_BESIDE * max(median(blue_flank), median(red_flank)):
            yield first + 1, last + 1
