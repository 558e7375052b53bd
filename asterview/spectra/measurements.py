"""A spectrum's slope and absorption bands. Their errors come from its error bars."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from asterview.spectra.binning import Binned, binned, smoother
from asterview.spectra.spectrum import Floats, Spectrum

Window = tuple[float, float]
_DRAWS = 200
_SIGNIFICANT, _SHALLOWEST = 4.0, 0.5  # In errors, and in percent. Noise alone gives 1 to 2 errors.
_WIDEST_GAP = 0.25


@dataclass(frozen=True)
class Measured:
    value: float
    error: float

    def __str__(self) -> str:
        digits = int(np.clip(-np.floor(np.log10(max(self.error, 1e-9))), 0, 3))
        return f"{self.value:.{digits}f} ± {max(self.error, 1e-3):.{digits}f}"


@dataclass(frozen=True)
class BandShape:
    """The continuum is the line that touches the spectrum once in `left` and once in `right`."""

    left: Window
    centre: Window
    right: Window
    smoothing: float


BANDS = {
    "0.7": BandShape((0.53, 0.58), (0.63, 0.78), (0.82, 0.88), 0.025),
    "1": BandShape((0.68, 0.80), (0.84, 1.15), (1.25, 1.70), 0.035),
    "2": BandShape((1.25, 1.70), (1.75, 2.25), (2.36, 2.42), 0.08),
}


@dataclass(frozen=True)
class Band:
    """The centre is in micron, the depth in percent of the continuum, and the area in micron."""

    centre: Measured
    depth: Measured
    area: Measured


@dataclass(frozen=True)
class Measurements:
    """`slope` is in percent per micron, over `slope_range`, of the reflectance at `anchor`.

    `bands` has those that are covered: None for one that is not detected.
    """

    slope: Measured | None
    slope_range: Window
    anchor: float
    bands: dict[str, Band | None]
    area_ratio: Measured | None

    def in_words(self) -> list[str]:
        lines = []
        if self.slope:
            span = "{:.2f}–{:.2f} µm".format(*self.slope_range)
            lines.append(f"Slope {self.slope} %/µm ({span}; 1 at {self.anchor:.2f})")
        for name, band in self.bands.items():
            found = f"at {band.centre} µm, {band.depth} % deep" if band else "not detected"
            lines.append(f"{name} µm band {found}")
        return lines + [f"Band area ratio {self.area_ratio}"] * bool(self.area_ratio)


def measure(spectrum: Spectrum) -> Measurements:
    points = binned(spectrum, 0.005).between(0.4, 2.46)
    x = points.wavelength
    if len(x) < 4:
        return Measurements(None, (np.nan, np.nan), np.nan, {}, None)
    # The first row is the spectrum itself, and the rest are draws from its error bars.
    noise = _noise()[:, : len(x)] * points.errors
    draws = points.values + np.vstack([0 * x, noise])
    anchor = next((at for at in (0.55, 1.2) if x[0] <= at <= x[-1]), (x[0] + x[-1]) / 2)
    level = draws @ smoother(x, np.array([anchor]), max(0.02, 0.6 * _spacing(x)))[0]
    slopes = 100 * draws @ (x - x.mean()) / (len(x) * x.var()) / level
    bands, areas = dict[str, Band | None](), {}
    for name, shape in BANDS.items():
        if _covers(points, shape):
            centres, depths, areas[name] = _band(x, draws, shape)
            band = Band(*map(_summary, (centres, depths, areas[name])))
            deep = band.depth.value > max(_SHALLOWEST, _SIGNIFICANT * band.depth.error)
            bands[name] = band if deep and shape.centre[0] < centres[0] < shape.centre[1] else None
    ratio = _summary(areas["2"] / areas["1"]) if bands.get("1") and bands.get("2") else None
    return Measurements(_summary(slopes), (x[0], x[-1]), anchor, bands, ratio)


@cache
def _noise() -> Floats:
    """The same draws every time, for as many bins as a spectrum can have."""
    return np.random.default_rng(0).normal(size=(_DRAWS, 420))


def _covers(points: Binned, shape: BandShape) -> bool:
    """A shoulder must lie well inside the spectrum, or the continuum would be a guess."""
    x = points.between(shape.left[0] - 0.05, shape.right[1] + 0.05).wavelength
    first, last = np.mean(shape.left), min(np.mean(shape.right), shape.right[0] + 0.25)
    widest = min(_WIDEST_GAP, 0.6 * (shape.centre[1] - shape.centre[0]) + 0.01)
    return bool(len(x) > 5 and x[0] <= first and x[-1] >= last and np.diff(x).max() < widest)


def _band(x: Floats, draws: Floats, shape: BandShape) -> tuple[Floats, Floats, Floats]:
    at = np.linspace(max(shape.left[0], x[0]), min(shape.right[1], x[-1]), 250)
    curves = draws @ smoother(x, at, max(shape.smoothing, 0.8 * _spacing(x))).T
    rows = np.arange(len(curves))

    def peak(values: Floats, window: Window) -> np.ndarray:
        start, stop = np.searchsorted(at, window[0]), np.searchsorted(at, window[1], "right")
        return np.asarray(start + values[:, start:stop].argmax(axis=1))

    continuum = np.zeros_like(curves)
    for _ in range(4):
        left, right = (peak(curves - continuum, side) for side in (shape.left, shape.right))
        rise = (curves[rows, right] - curves[rows, left]) / (at[right] - at[left])
        continuum = curves[rows, left, None] + rise[:, None] * (at - at[left, None])
    depths = 1 - curves / np.maximum(continuum, 1e-9 * curves.max())
    step = at[1] - at[0]
    deepest = peak(depths, (shape.centre[0] - step, shape.centre[1] + step)).clip(1, len(at) - 2)
    before, middle, after = (depths[rows, deepest + side] for side in (-1, 0, 1))
    shift = (after - before) / np.maximum(2 * (2 * middle - before - after), 1e-12)
    inside = (at >= at[left, None]) & (at <= at[right, None])
    return at[deepest] + step * shift.clip(-1, 1), 100 * middle, (depths * inside).sum(1) * step


def _spacing(x: Floats) -> float:
    return float(np.median(np.diff(x)))


def _summary(draws: Floats) -> Measured:
    return Measured(float(draws[0]), float(draws[1:].std()))


def continuum_of(x: Floats, values: Floats) -> Floats:
    """The upper convex hull of a smooth curve."""
    hull: list[tuple[float, float]] = []
    for point in zip(x.tolist(), values.tolist(), strict=True):
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (y1 - y0) * (point[0] - x0) > (point[1] - y0) * (x1 - x0):
                break
            hull.pop()
        hull.append(point)
    return np.asarray(np.interp(x, *np.transpose(hull)))
