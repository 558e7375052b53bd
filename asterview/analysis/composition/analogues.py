"""How well a group's spectra, or single samples, fit a spectrum once they are weathered."""

from dataclasses import dataclass

import numpy as np

from asterview.analysis.composition.channels import (
    CHANNELS,
    CONTINUUM,
    OBSERVING_FAULTS,
    Channels,
    amounts_of,
)
from asterview.spectra.spectrum import Floats

# All of these are our choice. Errors and misfits are shares of the reflectance.
_TOLERANCE = 0.01  # So loose that a fit cannot stray far from what the group's samples do.
_USUAL_WEATHERING = -0.15  # Cs, in micron.
_CONTINUUM_SPREAD = np.array([[10.0], [0.15]])
_LEAST_ERROR = 0.01
_MOST_BLUEING = 0.1  # Cs, in micron: what grain size and slit losses may do.
_MOST_WEATHERING = -0.8
_LEAST_SHARE_IN_COMMON = 0.9
_RELIEF_OF_A_FLAT_SPECTRUM = 0.1
_POSSIBLE_WEATHERING = (-1.5, 0.6)  # Cs, in micron. The blue end is that of polished slabs.

STRANGEST = 0.045
"""The `strangeness` beyond which a group is no good analogue.

It was set so that nine in ten of Marsset's S types pass, and nine in ten of the laboratory's
chondrites and eucrites fail when they are turned upside down.
"""


@dataclass(frozen=True, eq=False)
class Analogue:
    """A meteorite's laboratory spectrum, space-weathered and scaled to fit an asteroid's.

    Attributes
    ----------
    name : str
        The sample, or the group whose mean it is.
    wavelength, reflectance : ndarray
        The curve, on the spectrum's scale.
    weathering : float
        Cs of the weathering factor exp(Cs / wavelength), in micron. It is negative if the
        asteroid is redder than the meteorite.
    misfit : float
        The rms difference that is left, in percent.

    Examples
    --------
    >>> (found,) = asterview.composition(asterview.example("visnir_A"))
    >>> mean = found.means[0]
    >>> mean.name, mean.weathering < 0, mean.misfit > 1
    ('OC', True, True)
    >>> len(mean.wavelength), len(mean.reflectance)
    (99, 99)
    """

    name: str
    wavelength: Floats
    reflectance: Floats
    weathering: float
    misfit: float


def nearest(channels: Channels, names: list[str], curves: Floats, count: int) -> list[Analogue]:
    """Return the curves that fit best, each name once. They are logarithms, with NaN in gaps."""
    weights = channels.weights(_LEAST_ERROR) * np.isfinite(curves)
    in_common = np.count_nonzero(weights, axis=1) / np.count_nonzero(channels.is_used)
    rows = np.flatnonzero(in_common >= _LEAST_SHARE_IN_COMMON)
    weights = weights[rows] / weights[rows].sum(axis=1, keepdims=True)

    def mean_of(values: Floats) -> Floats:
        return np.asarray((weights * values).sum(axis=1, keepdims=True))

    differences = np.nan_to_num(channels.logs - curves[rows])
    inverse = CONTINUUM[1] - mean_of(CONTINUUM[1])
    weathering = mean_of(differences * inverse) / mean_of(inverse**2)
    weathering = weathering.clip(_MOST_WEATHERING, _MOST_BLUEING)
    added = mean_of(differences) + weathering * inverse
    misfits = 100 * np.sqrt(mean_of((differences - added) ** 2))

    found: dict[str, Analogue] = {}
    for best in np.argsort(misfits[:, 0]):
        name = names[rows[best]]
        if len(found) == count:
            break
        if name not in found:
            curve = np.exp(curves[rows[best]] + added[best])
            found[name] = Analogue(
                name, CHANNELS, curve, weathering[best].item(), misfits[best].item()
            )
    return list(found.values())


def strangeness(channels: Channels, mean: Floats, variations: Floats) -> float:
    """Return what a group's mean, variations and weathering leave unexplained in one spectrum.

    It is the rms beyond the noise, as a share of the spectrum's own relief, since deep bands
    are matched less closely than a flat curve is. It is infinite if the slope needs more
    reddening or blueing than any surface shows.
    """
    weights = channels.weights(_TOLERANCE)

    def unexplained(shapes: Floats, logs: Floats) -> float:
        left = logs - amounts_of(shapes, logs, weights)[0] @ shapes
        used = channels.is_used
        excess = np.average(left[used] ** 2 - channels.errors[used] ** 2, weights=weights[used])
        return float(np.sqrt(max(excess, 0)))

    logs = channels.logs - np.average(channels.logs, weights=weights)
    weathering = amounts_of(CONTINUUM, logs - mean, weights)[0, 1]
    if not _POSSIBLE_WEATHERING[0] < weathering < _POSSIBLE_WEATHERING[1]:
        return np.inf
    relief = unexplained(CONTINUUM, logs)
    shapes = np.vstack([_CONTINUUM_SPREAD * CONTINUUM, OBSERVING_FAULTS, variations])
    misfit = unexplained(shapes, logs - mean - _USUAL_WEATHERING * CONTINUUM[1])
    return misfit / (relief + _RELIEF_OF_A_FLAT_SPECTRUM)
