"""The few numbers by which one asteroid's spectra are compared, and how far observing moves them.

All are linear in the logarithm of reflectance, so a tilt of the spectrum leaves the depths alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.spectra.bins import Binned
from asterview.spectra.spectrum import Floats

# These limits are our choice.
_FEWEST_POINTS = 4
_LEAST_SHARE_OF_RANGE = 0.55
_RANGE_SLACK = 0.005  # Micron.
_WINDOW_HALF_WIDTH = 0.04  # Of the wavelength.


@dataclass(frozen=True)
class Allowance:
    """How far observing moves a trait.

    Each is a standard deviation in the trait's unit. `phase_angle` is for each degree.
    """

    exposure: float
    night: float
    phase_angle: float
    gaia: float


_VISIBLE_SLOPE = Allowance(exposure=3, night=8, phase_angle=0.6, gaia=20)
_INFRARED_SLOPE = Allowance(exposure=1, night=4, phase_angle=0.25, gaia=20)
_DEPTH = Allowance(exposure=0.25, night=1, phase_angle=0.05, gaia=3)
_SLOPES = {(0.50, 0.90): _VISIBLE_SLOPE, (0.85, 2.40): _INFRARED_SLOPE}
# Shoulder, centre and shoulder. Of each band's forms, the one that most spectra cover is taken.
_DEPTHS = (
    [(0.56, 0.71, 0.85), (0.55, 0.70, 0.80)],
    [(0.73, 0.91, 1.55), (0.85, 0.98, 1.55), (0.73, 0.90, 1.03)],
    [(1.55, 2.07, 2.35)],
)


@dataclass(frozen=True)
class Trait:
    """A slope or a depth, with a value for each spectrum: NaN for those that do not cover it."""

    name: str
    unit: str
    values: Floats
    errors: Floats
    allowance: Allowance

    @property
    def count(self) -> int:
        """How many spectra cover it."""
        return int(np.isfinite(self.values).sum())


def traits_of(spectra: Sequence[Binned]) -> tuple[list[Trait], list[Trait]]:
    """Return the slopes and the band depths that any spectrum has, the best covered first."""
    slopes = [_slope(spectra, *span, allowance) for span, allowance in _SLOPES.items()]
    depths = []
    for forms in _DEPTHS:
        candidates = [_depth(spectra, *wavelengths) for wavelengths in forms]
        depths.append(max(candidates, key=_count))
    return _best_covered_first(slopes), _best_covered_first(depths)


def _best_covered_first(traits: list[Trait]) -> list[Trait]:
    covered = [trait for trait in traits if trait.count]
    return sorted(covered, key=_count, reverse=True)


def _count(trait: Trait) -> int:
    return trait.count


def _slope(spectra: Sequence[Binned], low: float, high: float, allowance: Allowance) -> Trait:
    """Return the slope over the range that the spectra share, leaving out the short ones."""
    parts = [spectrum.between(low, high).wavelength for spectrum in spectra]
    narrowest = _LEAST_SHARE_OF_RANGE * (high - low)
    wide_rows = [
        row for row, x in enumerate(parts) if len(x) >= _FEWEST_POINTS and np.ptp(x) > narrowest
    ]
    if wide_rows:
        low = max(parts[row][0] for row in wide_rows)
        high = min(parts[row][-1] for row in wide_rows)
    found = np.full((len(spectra), 2), np.nan)
    for row in wide_rows:
        part = spectra[row].between(low - _RANGE_SLACK, high + _RANGE_SLACK)
        if len(part.wavelength) >= _FEWEST_POINTS:
            x = part.wavelength - part.wavelength.mean()
            found[row] = _weighted_sum(part, 100 * x / (x @ x))
    name = f"log slope at {low:.2f}–{high:.2f} µm"
    return Trait(name, "%/µm", found[:, 0], found[:, 1], allowance)


def _depth(spectra: Sequence[Binned], left: float, centre: float, right: float) -> Trait:
    at = np.array([left, centre, right])[:, None]
    found = np.full((len(spectra), 2), np.nan)
    for row, spectrum in enumerate(spectra):
        near = np.abs(spectrum.wavelength - at) < _WINDOW_HALF_WIDTH * at
        if near.any(axis=1).all():
            means = near / near.sum(axis=1, keepdims=True)
            # The points' own mean wavelengths, or a steep slope would pass for a band.
            x = means @ spectrum.wavelength
            share = (x[1] - x[0]) / (x[2] - x[0])
            found[row] = _weighted_sum(spectrum, 100 * np.array([1 - share, -1, share]) @ means)
    return Trait(f"depth at {centre:.2f} µm", "%", found[:, 0], found[:, 1], _DEPTH)


def _weighted_sum(points: Binned, weights: Floats) -> tuple[float, float]:
    error = np.linalg.norm(weights * points.errors / points.values)
    return float(weights @ np.log(points.values)), float(error)
