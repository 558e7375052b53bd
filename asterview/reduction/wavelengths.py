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
from asterview.spectra.spectrum import Bools, Floats

GOOD_RESIDUAL = 0.5
"""The largest root mean square, in pixels."""
_LARGEST_DRIFT, _MATCHED = 50, 2.0  # In pixels.
_SPARE_LINES = 3
_EXTRAPOLATED = 0.08


@dataclass(frozen=True)
class Solution:
    """`angstrom` is for every column, and NaN too far from any line. `residuals` are in pixels."""

    angstrom: Floats
    lines: Floats
    residuals: Floats

    @property
    def scatter(self) -> float:
        """The root mean square of the residuals, in pixels."""
        return float(np.sqrt(np.mean(self.residuals**2)))


def find_peaks(arc: Floats) -> tuple[Floats, Floats]:
    """The lines' centres at half height, which suits flat-topped ones too, and their heights."""
    noise = 1.48 * np.median(np.abs(np.diff(arc, 2))) / 6**0.5
    _, found = signal.find_peaks(arc, prominence=max(10 * noise, 1e-9), width=1.2, wlen=41)
    return (found["left_ips"] + found["right_ips"]) / 2, found["prominences"]


def solve(arc: Floats, saturated: Bools, profile: Profile) -> Solution:
    """Fit wavelengths to an arc's lines. Raise `ReadError` if they fit badly."""
    if len(profile.lines) < 3:
        raise ReadError("the profile must identify at least three arc lines")
    peaks, heights = find_peaks(arc)
    pixels, known = np.array(sorted(profile.lines)).T
    if len(peaks) < len(pixels):
        raise ReadError(f"this arc shows only {len(peaks)} lines")
    # The spectrum moves between nights, and along the slit.
    drifts = np.arange(-_LARGEST_DRIFT, _LARGEST_DRIFT, 0.25)
    misses = (
        np.abs(pixels[:, None] + drifts[:, None, None] - peaks).min(axis=2).clip(0, 2 * _MATCHED)
    )
    pixels = pixels + drifts[(misses.sum(axis=1) + 0.01 * np.abs(drifts)).argmin()]
    fit = Legendre.fit(_nearest(pixels, peaks), known, min(profile.degree, len(pixels) - 1, 4))

    catalogue, columns = lines_of(profile.lamp), np.arange(len(arc))
    usable = ~saturated[peaks.round().astype(int)]
    for tolerance in (2 * _MATCHED, _MATCHED, _MATCHED, _MATCHED):
        lines = _nearest(fit(peaks), catalogue)
        residuals = (lines - fit(peaks)) / fit.deriv()(peaks)
        matched = np.abs(residuals) < tolerance
        used = matched & usable
        if used.sum() < profile.degree + _SPARE_LINES:
            raise ReadError(
                f"only {used.sum()} of its lines match {profile.lamp}: check the profile's lines"
            )
        used[used] = ~sigma_clip(residuals[used], 2.5, maxiters=2).mask  # Blends.
        fit = Legendre.fit(peaks[used], lines[used], profile.degree)

    margin = _EXTRAPOLATED * len(arc)
    covered = (columns > peaks[used].min() - margin) & (columns < peaks[used].max() + margin)
    residuals = ((lines - fit(peaks)) / fit.deriv()(peaks))[used]
    solution = Solution(np.where(covered, fit(columns), np.nan), lines[used], residuals)
    # Few lines always fit well, so the bright ones that do not fit count too.
    explained = heights[matched].sum() / heights.sum()
    is_monotonic = len(np.unique(np.sign(fit.deriv()(columns[covered])))) == 1
    freedom = np.sqrt(len(residuals) / max(len(residuals) - profile.degree - 1, 1))
    if solution.scatter * freedom > GOOD_RESIDUAL or explained < 0.7 or not is_monotonic:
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
    return np.sort([line for gas in re.findall("..", lamp) for line in by_gas[gas]])


def _nearest(values: Floats, choices: Floats) -> Floats:
    return np.asarray(choices[np.abs(values[:, None] - choices).argmin(axis=1)])
