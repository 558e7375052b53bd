"""Points in even bins with their errors, and the wavelengths that the air spoils."""

from dataclasses import dataclass

import numpy as np

from asterview.spectra.medians import local_scatter, median
from asterview.spectra.runs import Runs
from asterview.spectra.spectrum import Bools, Floats, Spectrum

TELLURIC_BANDS = (
    (0.686, 0.695),  # oxygen
    (0.758, 0.770),  # oxygen
    (0.928, 0.955),  # water
    (1.11, 1.15),  # water
    (1.35, 1.46),  # water
    (1.80, 1.96),  # water
    (1.995, 2.025),  # carbon dioxide
    (2.46, 30.0),  # the thermal sky
)

BIN_OF_ONE_POINT = 1e-7
"""In micron: the precision to which wavelengths are kept."""

# These are our choice. Errors are shares of the value.
_UNKNOWN_ERROR = 0.03
_DUMMY_ERROR = 0.5
_FEWEST_POINTS_FOR_SCATTER = 30
_SCATTER_WINDOW = 41


@dataclass(frozen=True)
class Binned:
    """A spectrum in even bins: only those that hold points, each at their mean wavelength."""

    wavelength: Floats
    values: Floats
    errors: Floats

    def between(self, low: float, high: float) -> "Binned":
        """Return the bins from `low` to `high` micron."""
        inside = (self.wavelength >= low) & (self.wavelength <= high)
        return Binned(self.wavelength[inside], self.values[inside], self.errors[inside])


def is_telluric(wavelength: Floats) -> Bools:
    """Return which wavelengths, in micron, lie in the air's absorption bands."""
    return np.asarray(np.searchsorted(np.ravel(TELLURIC_BANDS), wavelength) % 2 == 1)


def binned(spectrum: Spectrum, width: float, without_tellurics: bool = False) -> Binned:
    """Return a spectrum's unmasked points in bins that are `width` micron wide.

    Where a point has no error bar, or a survey's dummy one, its scatter stands in.
    """
    used = ~spectrum.mask
    wavelength, values = spectrum.wavelength[used], spectrum.reflectance[used]
    errors = spectrum.error[used]
    has_error = errors < _DUMMY_ERROR * values
    if not has_error.all():
        errors = np.where(has_error, errors, scatter(values))
    if without_tellurics and spectrum.instrument == "ground":
        clear = ~is_telluric(wavelength)
        wavelength, values, errors = wavelength[clear], values[clear], errors[clear]
    numbers = (wavelength + 1e-7) // width  # Rounding must not move a point on an edge down.
    bins = np.zeros(len(numbers), np.intp)
    bins[1:] = (numbers[1:] != numbers[:-1]).cumsum()
    counts = np.bincount(bins)
    return Binned(
        wavelength=np.bincount(bins, wavelength) / counts,
        values=np.bincount(bins, values) / counts,
        errors=np.sqrt(np.bincount(bins, errors**2)) / counts,
    )


def scatter(values: Floats) -> Floats:
    """Each point's noise, from how far its neighbours lie off a line."""
    if len(values) < _FEWEST_POINTS_FOR_SCATTER:
        return _UNKNOWN_ERROR * values
    local = local_scatter(values, Runs([len(values)]), _SCATTER_WINDOW)
    return np.maximum(local, 1e-4 * median(values))


def smoother(x: Floats, at: Floats, width: float) -> Floats:
    """The matrix that fits a parabola around each of `at`, with Gaussian weights of σ `width`."""
    # The arrays are large, so each step works in place.
    offsets = x / width - at[:, None] / width
    weights = offsets * offsets
    weights -= weights.min(axis=1, keepdims=True)
    weights *= -0.5
    # The floor keeps the far weights from becoming denormal numbers, which are slow.
    np.exp(weights.clip(-100, 0, out=weights), out=weights)

    moments = [weights.sum(axis=1), np.vecdot(weights, offsets)]
    term = weights.copy()
    for _ in range(3):
        term *= offsets
        moments.append(np.vecdot(term, offsets))
    normal = np.transpose(moments)[:, [[0, 1, 2], [1, 2, 3], [2, 3, 4]]] + np.diag([0, 1e-6, 1e-3])
    level, slope, bend = np.linalg.inv(normal)[:, 0].T[..., None]

    parabolas = np.multiply(bend, offsets, out=term)
    parabolas += slope
    parabolas *= offsets
    parabolas += level
    weights *= parabolas
    return np.asarray(weights)


def running_mean(x: Floats, values: Floats, width: float) -> Floats:
    """Return each point's mean over `width` micron.

    The window narrows towards the ends, where a one-sided mean would flatten the slope.
    """
    reach = np.minimum(width / 2, np.minimum(x - x[:1], x[-1:] - x)) + 1e-9
    start, stop = np.searchsorted(x, x - reach), np.searchsorted(x, x + reach)
    sums = np.concatenate([[0], np.cumsum(values)])
    return np.asarray((sums[stop] - sums[start]) / (stop - start))
