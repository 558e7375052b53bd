"""A Legendre wavelength solution from an arc, once some of its lines are identified."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.polynomial import Legendre, legendre

from asterview.errors import ReadError
from asterview.reduction.lamps import LineList, lamps_in, line_list
from asterview.reduction.peaks import Peaks, find_peaks
from asterview.reduction.profiles import Profile
from asterview.spectra.medians import SIGMAS_PER_MEDIAN_DEVIATION
from asterview.spectra.spectrum import Bools, Floats

# All the limits below are our choice. Distances are in pixels.
GOOD_RESIDUAL = 0.5
"""The largest root mean square, in pixels."""
SPARE_LINES = 3
"""How many more lines than its degree a fit needs."""

_FEWEST_FIRST_LINES = 3
_HIGHEST_FIRST_DEGREE = 4
_LARGEST_DRIFT = 50
_DRIFT_STEP = 0.25
_DRIFT_PENALTY = 0.01  # Of two drifts that fit alike, the smaller wins.

_MATCHED = 2.0  # A peak this near to a lamp's line is that line.
_LOOSELY_MATCHED = 2 * _MATCHED
_TOLERANCES = (_LOOSELY_MATCHED, _MATCHED, _MATCHED, _MATCHED)  # One for each round of the fit.
_OUTLIER_SIGMAS = 3
_NEVER_AN_OUTLIER = 0.25
_EXTRAPOLATED = 0.08  # How far a solution holds past its lines, as a share of the columns.
_LEAST_CENTRE_ERROR = 0.1
_LEAST_EXPLAINED_LIGHT = 0.7  # The share of the peaks' light that must be in matched lines.


@dataclass(frozen=True)
class Solution:
    """The wavelength of every column, with the `lines` that it was fitted to.

    `angstrom` is NaN too far from any line. `residuals` are in pixels, and `pixels` are where
    the lines were found. `lamps` are the elements that the lines were sought among.
    """

    angstrom: Floats
    lines: Floats
    residuals: Floats
    pixels: Floats = field(default_factory=lambda: np.empty(0))
    lamps: tuple[str, ...] = ()
    degree: int = 3

    @property
    def scatter(self) -> float:
        """The root mean square of the residuals, in pixels."""
        return float(np.sqrt(np.mean(self.residuals**2)))

    def as_profile(self, profile: Profile) -> Profile:
        """Return a profile with this solution's lamps, degree and lines in place of its own."""
        lines = list(zip(self.pixels.round(1).tolist(), self.lines.tolist(), strict=True))
        found = {"lamp": "".join(self.lamps), "degree": self.degree, "lines": lines}
        return profile.model_copy(update=found)


class PoorSolutionError(ReadError):
    """A wavelength solution that is too poor to use. It is kept, so that it can be drawn."""

    def __init__(self, cause: str, solution: Solution) -> None:
        super().__init__(cause)
        self.solution = solution


def solve(arc: Floats, saturated: Bools, profile: Profile) -> Solution:
    """Fit wavelengths to an arc, from a profile's lines. Raise `ReadError` if they fit badly."""
    if len(profile.lines) < _FEWEST_FIRST_LINES:
        raise ReadError("the profile must identify at least three arc lines")
    peaks = find_peaks(arc)
    pixels, typed = np.array(sorted(profile.lines)).T
    if len(peaks) < len(pixels):
        raise ReadError(f"this arc shows only {len(peaks)} lines")
    drifted = pixels + _drift(pixels, peaks.centres)
    identified = np.abs(drifted[:, None] - peaks.centres).argmin(axis=1)
    is_seen = np.abs(peaks.centres[identified] - drifted) < _LOOSELY_MATCHED
    if len(set(identified[is_seen])) < _FEWEST_FIRST_LINES:
        raise ReadError("its lines are not where the profile has them: check the profile's lines")
    identified, typed = identified[is_seen], typed[is_seen]

    lamps = lamps_in([profile.lamp])
    lines = line_list(lamps, typed)
    is_typed = np.isin(np.arange(len(peaks)), identified)
    usable = is_typed | ~saturated[peaks.centres.round().astype(int)]
    # Enough typed lines check each other, so the lamp may be one whose other lines are unknown.
    typed_suffice = is_typed.sum() >= profile.degree + SPARE_LINES
    highest_degree = profile.degree if typed_suffice else _HIGHEST_FIRST_DEGREE
    first_degree = min(profile.degree, is_typed.sum() - 1, highest_degree)
    fit = Legendre.fit(peaks.centres[identified], typed, first_degree)
    for tolerance in _TOLERANCES:
        angstrom = matched_lines(fit, peaks, lines, tolerance)
        angstrom[identified] = lines.angstrom[lines.nearest(typed)]
        used = usable & (is_typed | is_single(fit, peaks, angstrom, lines))
        if used.sum() < profile.degree + SPARE_LINES:
            raise ReadError(
                f"only {used.sum()} of its lines match {profile.lamp or 'the profile'}, and degree "
                f"{profile.degree} needs {profile.degree + SPARE_LINES}: check the profile's lines"
            )
        fit, used = clipped_fit(peaks.centres, angstrom, used, profile.degree, kept=is_typed)

    solution = solution_of(fit, peaks.centres[used], angstrom[used], len(arc), lamps)
    # Few lines always fit well, so the bright ones that do not fit count too.
    explained = peaks.heights[np.isfinite(angstrom)].sum() / peaks.heights.sum()
    if not is_sound(solution) or (explained < _LEAST_EXPLAINED_LIGHT and not typed_suffice):
        raise PoorSolutionError(
            f"its wavelength solution is poor: {used.sum()} lines, with {explained:.0%} of its "
            f"light, scatter by {solution.scatter:.2f} pixels. Check the profile's lamp and lines",
            solution,
        )
    return solution


def rough_solution(lines: Sequence[tuple[float, float]], degree: int, columns: int) -> Solution:
    """Return the curve through two or more `(pixel, Angstrom)` pairs alone, with no check."""
    pixels, angstrom = np.array(lines).T
    fit = Legendre.fit(pixels, angstrom, min(degree, len(set(pixels)) - 1))
    return solution_of(fit, pixels, angstrom, columns, ())


def matched_lines(
    fit: Legendre, peaks: Peaks, lines: LineList, tolerance: float = _MATCHED
) -> Floats:
    """Return each peak's line, or NaN. Of several within `tolerance`, the likeliest is taken."""
    misses = np.abs(_residuals(fit, peaks.centres[:, None], lines.angstrom))
    likelihood = lines.weights * np.exp(-2 * (misses / tolerance) ** 2) * (misses < tolerance)
    return np.where(likelihood.any(axis=1), lines.angstrom[likelihood.argmax(axis=1)], np.nan)


def is_single(fit: Legendre, peaks: Peaks, angstrom: Floats, lines: LineList) -> Bools:
    """Return which peaks have a line, with no other as bright near enough to pull its centre."""
    gaps = np.abs((lines.angstrom - angstrom[:, None]) / fit.deriv()(peaks.centres)[:, None])
    own_weights = lines.weights[lines.nearest(angstrom)]
    pulls = (gaps > GOOD_RESIDUAL) & (gaps < peaks.width) & (lines.weights >= own_weights[:, None])
    return np.asarray(np.isfinite(angstrom) & ~pulls.any(axis=1))


def clipped_fit(
    pixels: Floats, angstrom: Floats, used: Bools, degree: int, kept: Bools | None = None
) -> tuple[Legendre, Bools]:
    """Return a fit and the lines in it, once outliers that are not `kept` are left out."""
    used = used.copy()
    while True:
        fit = Legendre.fit(pixels[used], angstrom[used], degree)
        misses = np.abs(_residuals(fit, pixels, angstrom))
        sigma = SIGMAS_PER_MEDIAN_DEVIATION * np.median(misses[used])
        droppable = used if kept is None else used & ~kept
        worst = np.where(droppable, misses, 0)
        is_clean = worst.max() < max(_OUTLIER_SIGMAS * sigma, _NEVER_AN_OUTLIER)
        if is_clean or used.sum() <= degree + SPARE_LINES:
            return fit, used
        used[worst.argmax()] = False


def solution_of(
    fit: Legendre, pixels: Floats, lines: Floats, columns: int, lamps: Sequence[str]
) -> Solution:
    """Return the solution that a fit to some lines gives."""
    every = np.arange(columns)
    margin = _EXTRAPOLATED * columns
    covered = (every > pixels.min() - margin) & (every < pixels.max() + margin)
    residuals = _residuals(fit, pixels, lines)
    # A high degree on few lines goes astray soon after the last of them.
    is_between = (every >= pixels.min()) & (every <= pixels.max())
    is_certain = _errors(pixels, residuals, fit.degree(), columns) < GOOD_RESIDUAL
    angstrom = np.where(is_between | (covered & is_certain), fit(every), np.nan)
    return Solution(angstrom, lines, residuals, pixels, tuple(lamps), fit.degree())


def is_sound(solution: Solution) -> bool:
    """Return whether a solution fits its lines, and runs in one direction throughout."""
    count = len(solution.lines)
    degrees_of_freedom = max(count - solution.degree - 1, 1)
    unbiased_scatter = solution.scatter * np.sqrt(count / degrees_of_freedom)
    steps = np.diff(solution.angstrom[np.isfinite(solution.angstrom)])
    return bool(unbiased_scatter <= GOOD_RESIDUAL and len(np.unique(np.sign(steps))) == 1)


def _errors(pixels: Floats, residuals: Floats, degree: int, columns: int) -> Floats:
    """Return the standard error of a fit in each column, in pixels."""
    at_lines = legendre.legvander(2 * pixels / columns - 1, degree)
    everywhere = legendre.legvander(2 * np.arange(columns) / columns - 1, degree)
    scatter = np.sqrt((residuals**2).sum() / max(len(pixels) - degree - 1, 1))
    growth = np.linalg.norm(everywhere @ np.linalg.pinv(at_lines), axis=1)
    return np.asarray(max(scatter, _LEAST_CENTRE_ERROR) * growth)


def _drift(pixels: Floats, peaks: Floats) -> float:
    """Return the shift that best lays the profile's lines on the arc's peaks.

    The spectrum moves between nights, and along the slit.
    """
    drifts = np.arange(-_LARGEST_DRIFT, _LARGEST_DRIFT, _DRIFT_STEP)
    # The axes are drift, line and peak.
    distances = np.abs(pixels[:, None] + drifts[:, None, None] - peaks)
    misses = distances.min(axis=2).clip(0, _LOOSELY_MATCHED)
    costs = misses.sum(axis=1) + _DRIFT_PENALTY * np.abs(drifts)
    return float(drifts[costs.argmin()])


def _residuals(fit: Legendre, peaks: Floats, lines: Floats) -> Floats:
    """Return how far each peak is from its line, in pixels."""
    angstrom_per_pixel = fit.deriv()(peaks)
    return np.asarray((lines - fit(peaks)) / angstrom_per_pixel)
