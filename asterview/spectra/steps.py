"""Steps inside a spectrum, such as a dichroic or a careless splice leaves.

The limits were set on every second spectrum of the ground surveys, with and without added steps.
Sizes are in the logarithm of reflectance, so 0.035 is 3.5%.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from asterview.spectra.medians import MEDIAN_DEVIATION, median
from asterview.spectra.outliers import STEEPEST_BAND
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum
from asterview.spectra.stretches import Rise, Stretch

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


class Levelled(NamedTuple):
    """A spectrum with its steps taken out, and those steps.

    It is the spectrum given if there is none, or if there are more than three segments could leave.
    """

    spectrum: Spectrum
    steps: tuple[Step, ...]


class _Curve(NamedTuple):
    """A spectrum's points in use, with the logarithms of their values."""

    wavelength: Floats
    logs: Floats


_Found = tuple[Step, Bools]
"""A step, and which of a curve's points lie on its red side."""


def levelled(spectra: Sequence[Spectrum]) -> list[Levelled]:
    """Return each spectrum with its steps taken out."""
    levels = [_with_overlap_unmasked(spectrum) for spectrum in spectra]
    steps: dict[int, list[Step]] = defaultdict(list)
    searched = dict(enumerate(levels))
    for _ in range(_MOST_STEPS + 1):
        found = _clearest_steps(searched)
        for row, (step, red_side) in found.items():
            levels[row] = _without_step(levels[row], step, red_side)
            steps[row].append(step)
        searched = {row: levels[row] for row in found}

    outcomes = [Levelled(level, ()) for level in levels]
    for row, own in steps.items():
        level = levels[row] if len(own) <= _MOST_STEPS else spectra[row]
        outcomes[row] = Levelled(level, tuple(sorted(own, key=lambda step: step.low)))
    return outcomes


def _clearest_steps(spectra: Mapping[int, Spectrum]) -> dict[int, _Found]:
    """Return one step of each spectrum that has any."""
    found = {}
    unmixed = {}
    for row, spectrum in spectra.items():
        curve = _curve_of(spectrum, ~spectrum.mask)
        if len(curve.logs) < _FEWEST_POINTS:
            continue
        if overlap := _mixed_overlap(*curve):
            found[row] = overlap
        else:
            unmixed[row] = curve
    return found | _sharp_steps(unmixed)


def _curve_of(spectrum: Spectrum, used: Bools) -> _Curve:
    return _Curve(spectrum.wavelength[used], np.log(spectrum.reflectance[used]))


def _without_step(spectrum: Spectrum, step: Step, red_side: Bools) -> Spectrum:
    moved = spectrum.wavelength > step.high
    moved[~spectrum.mask] = red_side
    divisor = np.where(moved, step.factor, 1)
    return replace(
        spectrum, reflectance=spectrum.reflectance / divisor, error=spectrum.error / divisor
    )


def _with_overlap_unmasked(spectrum: Spectrum) -> Spectrum:
    """Unmask wild ends if mixed rows, which look wild on reading, were the cause."""
    wild = spectrum.quality == Quality.WILD_END.value
    if not np.count_nonzero(wild):
        return spectrum
    curve = _curve_of(spectrum, wild | ~spectrum.mask)
    if len(curve.logs) < _FEWEST_POINTS or not _mixed_overlap(*curve):
        return spectrum
    quality = np.where(wild, Quality.GOOD.value, spectrum.quality)
    return replace(spectrum, quality=quality.astype(np.uint8))


def _points_beside(count: int) -> int:
    """Return how many of a spectrum's points on each side of a step show the level there."""
    return min(max(int(_SIDE_SHARE * count), _FEWEST_POINTS_BESIDE), _MOST_POINTS_BESIDE)


def _sharp_steps(curves: Mapping[int, _Curve]) -> dict[int, _Found]:
    """Find each curve's clearest step between two neighbouring points, if it has any."""
    # The stretches of one length are fitted together.
    by_side: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for row, curve in curves.items():
        side = _points_beside(len(curve.logs))
        for first_red in _candidates(curve.logs, side):
            by_side[side].append((row, first_red))

    found = {}
    for side, candidates in by_side.items():
        nearby = [(curves[row], slice(red - side, red + side)) for row, red in candidates]
        wavelength = np.array([curve.wavelength[near] for curve, near in nearby])
        logs = np.array([curve.logs[near] for curve, near in nearby])
        for number, step in _steps_in_the_middle(wavelength, logs):
            row, first_red = candidates[number]
            if row not in found:
                found[row] = step, np.arange(len(curves[row].logs)) >= first_red
    return found


def _candidates(logs: Floats, side: int) -> Iterator[int]:
    """Yield the first point beyond each place that may be a step, the likeliest first."""
    heights = np.abs(np.correlate(logs, _step_filter(side)))
    if heights[heights.argmax()] < _SMALLEST_STEP:
        return
    # Judged against the filter's own scatter, which includes noise that neighbours share.
    least = max(_SMALLEST_STEP, _CANDIDATE_SIGMAS * median(heights) / MEDIAN_DEVIATION)
    for _ in range(_MOST_CANDIDATES):
        start = int(heights.argmax())
        if heights[start] < least:
            return
        heights[max(start - side // 2, 0) : start + side // 2] = 0
        yield start + side


@cache
def _step_filter(side: int) -> Floats:
    """Return the weights that give the height of a step in the middle of a smooth stretch."""
    at = np.linspace(-1, 1, 2 * side)
    step_and_parabola = np.column_stack([at > 0, np.vander(at, 3)])
    return np.asarray(np.linalg.pinv(step_and_parabola)[0])


def _steps_in_the_middle(wavelength: Floats, logs: Floats) -> Iterator[tuple[int, Step]]:
    """Yield the number of each row that has a step between its two middle points, and the step."""
    side = logs.shape[1] // 2

    def rise_over(reach: int, degree: int) -> Rise:
        near = slice(side - reach, side + reach)
        stretch = Stretch(wavelength[:, near], logs[:, near], degree)
        return stretch.rise(np.arange(2 * reach) >= reach)

    low, high = wavelength[:, side - 1], wavelength[:, side]
    rise = rise_over(side, degree=2)
    height = np.abs(rise.size)
    is_step = height >= _SMALLEST_STEP + STEEPEST_BAND * (high - low)
    is_step &= height >= _STEP_SIGMAS * rise.error()
    if not is_step.any():
        return
    # The flank of a band can pass for a step under a parabola, but a cubic follows it.
    sharp = rise_over(side, degree=3)
    is_step &= np.abs(sharp.size) >= _SHARP_SIGMAS * sharp.error()
    is_step &= np.abs(sharp.size) >= _SHARP_SHARE * height
    # And most of a step's height is gained between the points right next to it.
    close = rise_over(max(side // 3, _FEWEST_POINTS_BESIDE), degree=1)
    is_step &= close.size * np.sign(rise.size) > _CLOSE_SHARE * height
    for row in np.flatnonzero(is_step).tolist():
        size = min(rise.size[row], sharp.size[row], key=abs)
        yield row, Step(float(low[row]), float(high[row]), float(np.exp(size)))


def _mixed_overlap(wavelength: Floats, logs: Floats) -> _Found | None:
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
    stretch = Stretch(wavelength, logs, degree)

    # The first jump leads from the blue segment to the red one, which gives a first guess.
    towards_red = np.sign(logs[mixed.start] - logs[mixed.start - 1])
    off_curve = Stretch(wavelength[mixed], logs[mixed], degree=3).residuals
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
    if abs(float(rise.size)) < max(_SMALLEST_STEP, _BRANCH_SIGMAS * worst_scatter):
        return None
    # The air's bands scatter points too, but the level is the same on both sides of them.
    for are_flanks_raised in (False, True):
        as_outliers = np.full(len(logs), are_flanks_raised)
        as_outliers[mixed] = is_red[mixed]
        if stretch.rise(as_outliers).residuals.std() <= _BETTER_THAN_OUTLIERS * scatter:
            return None
    return float(rise.size), is_red


def _zigzags(logs: Floats) -> Iterator[tuple[int, int]]:
    """Yield the first and last row of each stretch that jumps far more than its flanks do."""
    jumps = np.abs(logs[1:] - logs[:-1])
    if np.count_nonzero(jumps > _SMALLEST_STEP) < _FEWEST_JUMPS:
        return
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
