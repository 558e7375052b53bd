"""A Legendre wavelength solution from an arc, starting from the profile's first lines."""

import re
import tomllib
from dataclasses import dataclass

import numpy as np
from astropy.stats import sigma_clip
from numpy.polynomial import Legendre
from scipy import signal

from asterview import folders
from asterview.errors import ReadError
from asterview.reduction.profiles import Profile
from asterview.spectra.medians import SIGMAS_PER_MEDIAN_DEVIATION
from asterview.spectra.spectrum import Bools, Floats

# All the limits below are our choice. Distances are in pixels.
GOOD_RESIDUAL = 0.5
"""The largest root mean square, in pixels."""
_LEAST_SIGNAL_TO_NOISE = 10
_LEAST_PROMINENCE = 1e-9  # For an arc with no noise.
_NARROWEST_LINE = 1.2
_PROMINENCE_WINDOW = 41

_FEWEST_FIRST_LINES = 3
_HIGHEST_FIRST_DEGREE = 4
_LARGEST_DRIFT = 50
_DRIFT_STEP = 0.25
_DRIFT_PENALTY = 0.01  # Of two drifts that fit alike, the smaller wins.

_MATCHED = 2.0  # A peak this near to a lamp's line is that line.
_LOOSELY_MATCHED = 2 * _MATCHED
_TOLERANCES = (_LOOSELY_MATCHED, _MATCHED, _MATCHED, _MATCHED)  # One for each round of the fit.
_SPARE_LINES = 3  # A fit needs this many more lines than its degree.
_BLEND_SIGMAS = 2.5
_BLEND_PASSES = 2
_EXTRAPOLATED = 0.08  # How far a solution holds past its lines, as a share of the columns.
_LEAST_EXPLAINED_LIGHT = 0.7  # The share of the peaks' light that must be in matched lines.


@dataclass(frozen=True)
class Solution:
    """The wavelength of every column, with the `lines` that it was fitted to.

    `angstrom` is NaN too far from any line. `residuals` are in pixels.
    """

    angstrom: Floats
    lines: Floats
    residuals: Floats

    @property
    def scatter(self) -> float:
        """The root mean square of the residuals, in pixels."""
        return float(np.sqrt(np.mean(self.residuals**2)))


def find_peaks(arc: Floats) -> tuple[Floats, Floats]:
    """Return the lines' centres and heights.

    A centre is taken at half height, which suits flat-topped lines too.
    """
    # A second difference has six times the variance of one pixel.
    noise = SIGMAS_PER_MEDIAN_DEVIATION * np.median(np.abs(np.diff(arc, 2))) / 6**0.5
    _, found = signal.find_peaks(
        arc,
        prominence=max(_LEAST_SIGNAL_TO_NOISE * noise, _LEAST_PROMINENCE),
        width=_NARROWEST_LINE,
        wlen=_PROMINENCE_WINDOW,
    )
    centres = (found["left_ips"] + found["right_ips"]) / 2
    return centres, found["prominences"]


def solve(arc: Floats, saturated: Bools, profile: Profile) -> Solution:
    """Fit wavelengths to an arc's lines. Raise `ReadError` if they fit badly."""
    if len(profile.lines) < _FEWEST_FIRST_LINES:
        raise ReadError("the profile must identify at least three arc lines")
    peaks, heights = find_peaks(arc)
    fit = _first_fit(peaks, profile)

    catalogue = lines_of(profile.lamp)
    usable = ~saturated[peaks.round().astype(int)]
    for tolerance in _TOLERANCES:
        lines = _nearest(fit(peaks), catalogue)
        residuals = _residuals(fit, peaks, lines)
        matched = np.abs(residuals) < tolerance
        used = matched & usable
        if used.sum() < profile.degree + _SPARE_LINES:
            raise ReadError(
                f"only {used.sum()} of its lines match {profile.lamp}: check the profile's lines"
            )
        blended = sigma_clip(residuals[used], _BLEND_SIGMAS, maxiters=_BLEND_PASSES).mask
        used[used] = ~blended
        fit = Legendre.fit(peaks[used], lines[used], profile.degree)

    columns = np.arange(len(arc))
    margin = _EXTRAPOLATED * len(arc)
    covered = (columns > peaks[used].min() - margin) & (columns < peaks[used].max() + margin)
    residuals = _residuals(fit, peaks, lines)[used]
    solution = Solution(np.where(covered, fit(columns), np.nan), lines[used], residuals)

    degrees_of_freedom = max(len(residuals) - profile.degree - 1, 1)
    unbiased_scatter = solution.scatter * np.sqrt(len(residuals) / degrees_of_freedom)
    # Few lines always fit well, so the bright ones that do not fit count too.
    explained = heights[matched].sum() / heights.sum()
    dispersion = fit.deriv()(columns[covered])
    is_monotonic = len(np.unique(np.sign(dispersion))) == 1
    if unbiased_scatter > GOOD_RESIDUAL or explained < _LEAST_EXPLAINED_LIGHT or not is_monotonic:
        raise PoorSolutionError(
            f"its wavelength solution is poor: {len(residuals)} lines, with {explained:.0%} of its "
            f"light, scatter by {solution.scatter:.2f} pixels. Check the profile's lamp and lines",
            solution,
        )
    return solution


class PoorSolutionError(ReadError):
    """A wavelength solution that is too poor to use. It is kept, so that it can be drawn."""

    def __init__(self, cause: str, solution: Solution) -> None:
        super().__init__(cause)
        self.solution = solution


def lines_of(lamp: str) -> Floats:
    """Return the wavelengths of a lamp's lines, in Angstrom and in order."""
    by_gas = tomllib.loads((folders.RESOURCES / "arc_lines.toml").read_text("utf-8"))
    gases = re.findall("..", lamp)  # A lamp's name is a row of two-letter symbols.
    lines = []
    for gas in gases:
        lines.extend(by_gas[gas])
    return np.sort(lines)


def _first_fit(peaks: Floats, profile: Profile) -> Legendre:
    """Return a fit to only the lines that the profile identifies."""
    pixels, angstrom = np.array(sorted(profile.lines)).T
    if len(peaks) < len(pixels):
        raise ReadError(f"this arc shows only {len(peaks)} lines")
    identified = _nearest(pixels + _drift(pixels, peaks), peaks)
    degree = min(profile.degree, len(pixels) - 1, _HIGHEST_FIRST_DEGREE)
    fit: Legendre = Legendre.fit(identified, angstrom, degree)
    return fit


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


def _nearest(values: Floats, choices: Floats) -> Floats:
    """Return the nearest choice to each value."""
    distances = np.abs(values[:, None] - choices)
    return np.asarray(choices[distances.argmin(axis=1)])
