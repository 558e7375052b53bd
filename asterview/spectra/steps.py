"""Steps inside a spectrum, such as a dichroic or a careless splice leaves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from asterview.spectra.cleaning import STEEPEST_BAND, median
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

# The limits were set on every second spectrum of the ground surveys, with and without added steps.
_FEWEST_POINTS = 30
_MOST_STEPS = 2
_MOST_CANDIDATES = 3
_SMALLEST_STEP = 0.035
_FEWEST_POINTS_BESIDE, _MOST_POINTS_BESIDE = 6, 400
_SIDE_SHARE = 1 / 13
_CANDIDATE_SIGMAS = 3.0
_STEP_SIGMAS = 6.2
_SHARP_SIGMAS, _SHARP_SHARE = 4.0, 0.75
_CLOSE_SHARE = 0.7
_JUMP_SIGMAS = 2.0
_LONGEST_PAUSE = 8
_BRANCH_SIGMAS = 4.0
_ZIGZAG_TIMES_BESIDE = 3.0
_FEWEST_JUMPS, _FEWEST_CROSSINGS = 4, 5
_WIDE_STRETCH = 0.25  # Micron.
_JUMP_SPREAD = 0.55
_BETTER_THAN_OUTLIERS = 1.15
_SIGMA_PER_MEDIAN = 1 / 0.6745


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
        """Its size and place, as in "a step of -10% at 0.70 micron"."""
        low, high = f"{self.low:.2f}", f"{self.high:.2f}"
        place = f"at {low}" if self.high - self.low < 0.015 else f"between {low} and {high}"
        return f"a step of {self.factor - 1:+.0%} {place} micron"


def levelled(spectrum: Spectrum) -> tuple[Spectrum, tuple[Step, ...]]:
    """A spectrum with its steps taken out, and those steps.

    It is the spectrum given if there is none, or if there are more than three segments could leave.
    """
    given, spectrum = spectrum, _with_overlap_unmasked(spectrum)
    steps: list[Step] = []
    used = np.flatnonzero(~spectrum.mask)
    if len(used) < _FEWEST_POINTS:
        return given, ()
    wavelength = spectrum.wavelength[used]
    while len(steps) <= _MOST_STEPS:
        logs = np.log(spectrum.reflectance[used])
        found = _mixed_overlap(wavelength, logs) or _sharp_step(wavelength, logs)
        if found is None:
            break
        step, red_side = found
        moved = spectrum.wavelength > step.high
        moved[used] = red_side
        divisor = np.where(moved, step.factor, 1)
        spectrum = replace(
            spectrum, reflectance=spectrum.reflectance / divisor, error=spectrum.error / divisor
        )
        steps.append(step)
    steps.sort(key=lambda step: step.low)
    return given if len(steps) > _MOST_STEPS else spectrum, tuple(steps)


def _with_overlap_unmasked(spectrum: Spectrum) -> Spectrum:
    """Mixed rows near an end look wild, and are masked on reading with all that lies beyond."""
    wild = spectrum.quality == Quality.WILD_END.value
    if not wild.any():
        return spectrum
    used = wild | ~spectrum.mask
    if not _mixed_overlap(spectrum.wavelength[used], np.log(spectrum.reflectance[used])):
        return spectrum
    quality = np.where(wild, Quality.GOOD.value, spectrum.quality)
    return replace(spectrum, quality=quality.astype(np.uint8))


def _sharp_step(wavelength: Floats, logs: Floats) -> tuple[Step, Bools] | None:
    """The clearest step between two neighbouring points, and which points lie beyond it."""
    side = _side(len(logs))
    heights = np.abs(np.correlate(logs, _step_filter(side)))
    # Judged against the filter's own scatter, which includes noise that neighbours share.
    least = max(_SMALLEST_STEP, _CANDIDATE_SIGMAS * _SIGMA_PER_MEDIAN * median(heights))
    for _ in range(_MOST_CANDIDATES):
        start = int(heights.argmax())
        if heights[start] < least:
            break
        heights[max(start - side // 2, 0) : start + side // 2] = 0
        first_red = start + side
        red_side = np.arange(len(logs)) >= first_red
        near = slice(start, first_red + side)
        stretch = wavelength[near], logs[near], red_side[near]
        size, error, _ = _fit(*stretch, degree=2)
        low, high = wavelength[first_red - 1 : first_red + 1].tolist()
        least_size = _SMALLEST_STEP + STEEPEST_BAND * (high - low)
        if abs(size) < max(_STEP_SIGMAS * error, least_size):
            continue
        # The flank of a band can pass for a step under a parabola, but a cubic follows it.
        sharp_size, sharp_error, _ = _fit(*stretch)
        if abs(sharp_size) < max(_SHARP_SIGMAS * sharp_error, _SHARP_SHARE * abs(size)):
            continue
        # And most of a step's height is gained between the points right next to it.
        reach = max(side // 3, _FEWEST_POINTS_BESIDE)
        close = slice(first_red - reach, first_red + reach)
        if _fit(wavelength[close], logs[close], red_side[close], degree=1)[0] / size > _CLOSE_SHARE:
            size = min(size, sharp_size, key=abs)
            return Step(low, high, float(np.exp(size))), red_side
    return None


def _side(count: int) -> int:
    """How many points on each side of a step show the level there."""
    return min(max(int(_SIDE_SHARE * count), _FEWEST_POINTS_BESIDE), _MOST_POINTS_BESIDE)


@cache
def _step_filter(side: int) -> Floats:
    """The weights that give the height of a step in the middle of a smooth stretch."""
    at = np.linspace(-1, 1, 2 * side)
    return np.asarray(np.linalg.pinv(np.column_stack([at > 0, np.vander(at, 3)]))[0])


def _mixed_overlap(wavelength: Floats, logs: Floats) -> tuple[Step, Bools] | None:
    """Two overlapping segments whose rows were sorted together zigzag between two levels."""
    for first, last in _zigzags(logs):
        side = max(_side(len(logs)), (last - first) // 3)
        start = max(first - side, 0)
        near, mixed = slice(start, last + side), slice(first - start, last - start)
        at, levels = wavelength[near], logs[near]
        # A wide stretch may hold the whole 1 micron band, where most splices lie.
        degree = 5 if np.ptp(at) > _WIDE_STRETCH else 3
        is_red = _red_branch(at, levels, mixed, degree)
        size, _, residuals = _fit(at, levels, is_red, degree)
        scatter = max(residuals[mixed].std(), residuals.std())
        crossings = np.count_nonzero(np.diff(is_red))
        if crossings < _FEWEST_CROSSINGS or abs(size) < max(
            _SMALLEST_STEP, _BRANCH_SIGMAS * scatter
        ):
            continue
        # The air's bands scatter points too, but the level is the same on both sides of them.
        as_outliers = []
        for flanks in (False, True):
            branch = np.full(len(at), flanks)
            branch[mixed] = is_red[mixed]
            as_outliers.append(_fit(at, levels, branch, degree)[2].std())
        if min(as_outliers) > _BETTER_THAN_OUTLIERS * residuals.std():
            red_side = np.arange(len(logs)) >= last
            red_side[near] = is_red
            step = Step(float(wavelength[first]), float(wavelength[last]), float(np.exp(size)))
            return step, red_side
    return None


def _red_branch(wavelength: Floats, logs: Floats, mixed: slice, degree: int) -> Bools:
    """Which points belong to the red segment: those after the mixed ones, and some of these."""
    rows = np.arange(len(logs))
    is_red: Bools = rows >= mixed.stop
    # The first jump leads from the blue segment to the red one.
    towards_red = np.sign(logs[mixed.start] - logs[mixed.start - 1])
    off_curve = _fit(wavelength[mixed], logs[mixed], is_red[mixed])[2]
    is_red[mixed] = towards_red * off_curve > 0
    for _ in range(2):
        size, _, residuals = _fit(wavelength, logs, is_red, degree)
        above_blue = (residuals + size * is_red)[mixed]
        is_red[mixed] = np.abs(above_blue - size) < np.abs(above_blue)
    return is_red


def _zigzags(logs: Floats) -> Iterator[tuple[int, int]]:
    """The stretches, as first and last row, whose points jump far more than those beside them."""
    jumps = np.abs(np.diff(logs))
    least = max(_SMALLEST_STEP, _JUMP_SIGMAS * _SIGMA_PER_MEDIAN * median(jumps))
    large = np.flatnonzero(jumps > least)
    if len(large) < _FEWEST_JUMPS:
        return
    pauses = np.flatnonzero(np.diff(large) > _LONGEST_PAUSE).tolist()
    starts, stops = [0, *(pause + 1 for pause in pauses)], [*pauses, len(large) - 1]
    side = 2 * _FEWEST_POINTS_BESIDE
    for start, stop in zip(starts, stops, strict=True):
        first, last = int(large[start]), int(large[stop])
        if stop - start + 1 < _FEWEST_JUMPS:
            continue
        flanks = jumps[max(first - side, 0) : first], jumps[last + 1 : last + 1 + side]
        if min(map(len, flanks)) < _FEWEST_JUMPS:
            continue
        beside = max(map(median, flanks))
        # Noise gives jumps of all sizes, and two levels give jumps of one size.
        sizes = np.sort(jumps[large[start : stop + 1]])
        low, typical, high = (sizes[len(sizes) * quarters // 4] for quarters in (1, 2, 3))
        if typical > _ZIGZAG_TIMES_BESIDE * beside and high - low < _JUMP_SPREAD * typical:
            yield first + 1, last + 1


def _fit(
    wavelength: Floats, logs: Floats, red_side: Bools, degree: int = 3
) -> tuple[float, float, Floats]:
    """Fit a curve that is raised on the red side. Return the rise, its error and the residuals."""
    at = (wavelength - wavelength.mean()) / max(np.ptp(wavelength) / 2, 1e-6)
    design = np.column_stack([red_side, np.vander(at, degree + 1)])
    covariance = np.linalg.inv(design.T @ design + 1e-9 * np.eye(degree + 2))
    amounts = covariance @ (design.T @ logs)
    residuals = logs - design @ amounts
    squares = residuals @ residuals
    # Oversampled spectra have fewer independent points than rows.
    likeness = min(max(residuals[1:] @ residuals[:-1] / max(squares, 1e-12), 0), 0.9)
    variance = squares / max(len(logs) - degree - 2, 1) * (1 + likeness) / (1 - likeness)
    return float(amounts[0]), float(np.sqrt(variance * abs(covariance[0, 0]))), residuals
