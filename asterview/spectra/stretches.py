"""Short stretches of a spectrum, and how far some of their points stand above the rest.

The points lie along the last axis, so an array may hold one stretch, or one in each row.
"""

from dataclasses import dataclass

import numpy as np

from asterview.spectra.spectrum import Bools, Floats

# These are our choices.
_MOST_CORRELATION = 0.9  # Between the residuals of neighbouring points.
_RIDGE = 1e-9  # Keeps a fit with too few points solvable.


@dataclass(slots=True)
class Rise:
    """How far some points of a stretch are raised above the curve through all of them."""

    size: Floats
    residuals: Floats
    precision: Floats  # One over the size's variance, if the points' variance were 1.
    freedom: int

    def error(self) -> Floats:
        """Return the standard error of the size."""
        squares = np.vecdot(self.residuals, self.residuals)
        # Oversampled spectra have fewer independent points than rows.
        shared = np.vecdot(self.residuals[..., 1:], self.residuals[..., :-1])
        correlation = (shared / np.maximum(squares, 1e-12)).clip(0, _MOST_CORRELATION)
        variance = squares / self.freedom * (1 + correlation) / (1 - correlation)
        return np.asarray(np.sqrt(np.abs(variance / self.precision)))


class Stretch:
    """Neighbouring points and a polynomial through them, on which a rise can be tried."""

    def __init__(self, wavelength: Floats, logs: Floats, degree: int) -> None:
        count = logs.shape[-1]
        centre = wavelength.sum(axis=-1, keepdims=True) / count
        half_width = np.maximum((wavelength[..., -1:] - wavelength[..., :1]) / 2, 1e-6)
        at = (wavelength - centre) / half_width
        powers = np.ones((*logs.shape[:-1], degree + 1, count))
        for power in range(degree):
            powers[..., power + 1, :] = powers[..., power, :] * at
        self._powers = powers
        self._inverse = np.linalg.inv(powers @ powers.mT + _RIDGE * np.eye(degree + 1))
        self._freedom = max(count - degree - 2, 1)
        self.residuals = self._off_curve(logs)

    def rise(self, raised: Bools) -> Rise:
        """Fit the polynomial together with a rise of the points that are `raised`."""
        # Only the part of a rise that the polynomial cannot follow tells its size.
        shape = raised.astype(float)
        off_curve = self._off_curve(shape)
        precision = np.vecdot(shape, off_curve) + _RIDGE
        size = np.vecdot(shape, self.residuals) / precision
        return Rise(size, self.residuals - size[..., None] * off_curve, precision, self._freedom)

    def _off_curve(self, values: Floats) -> Floats:
        coefficients = self._inverse @ (self._powers @ values[..., None])
        return np.asarray(values - (coefficients.mT @ self._powers)[..., 0, :])
