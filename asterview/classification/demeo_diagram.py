"""A spectrum's slope and place on the principal-component diagram of DeMeo et al. 2009.

`scripts/demeo_components.py` computes the components from the spectra of that paper.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from asterview.folders import RESOURCES
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats

TAXONOMY = "Bus-DeMeo"
COMPONENTS_FILE = RESOURCES / "demeo_components.json"
WAVELENGTHS = np.arange(450, 2451, 50) / 1000
"""Where the spectrum is sampled, in micron."""
_ANCHOR = 2  # The position of 0.55 micron.

# Our choices. Short ends and the water bands are bridged, and anything more would be a guess.
_MUST_MEASURE = (0.55, 2.3)
_LEAST_SHARE_MEASURED = 0.85


class DemeoPlace(NamedTuple):
    """A spectrum's place in Bus-DeMeo's principal components.

    Attributes
    ----------
    slope : float
        The slope per micron from 0.45 to 2.45 micron, with the spectrum normalised at 0.55.
    pc1, pc2 : float
        PC1' and PC2', the first two components once that slope is divided out.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visnir_A"))
    >>> place = result.demeo_place
    >>> place.slope > 0.25, place.pc1 < 0 or place.pc2 < 0
    (True, True)
    """

    slope: float
    pc1: float
    pc2: float

    def __str__(self) -> str:
        return f"slope {self.slope:.2f} per micron, PC1' {self.pc1:.2f}, PC2' {self.pc2:.2f}"


def places(spectra: Resampled, wavelengths: Floats) -> Floats:
    """Return spectra by the fields of `DemeoPlace`, with NaN where too little is measured.

    `wavelengths` are the channels of the spectra.
    """
    found = np.full((len(spectra.values), len(DemeoPlace._fields)), np.nan)
    for row, (values, covered) in enumerate(zip(spectra.values, spectra.covered, strict=True)):
        is_measured = np.interp(WAVELENGTHS, wavelengths, covered, left=0, right=0) > 0
        has_ends = np.interp(_MUST_MEASURE, WAVELENGTHS, is_measured).all()
        if has_ends and is_measured.mean() >= _LEAST_SHARE_MEASURED:
            found[row] = place_of(values, wavelengths)
    return found


def place_of(values: Floats, wavelengths: Floats) -> DemeoPlace:
    """Return the place of one curve that spans the whole range."""
    slope, shape = slope_and_shape(np.interp(WAVELENGTHS, wavelengths, values))
    mean, components = _components()
    first, second = components @ (shape - mean)
    return DemeoPlace(slope, float(first), float(second))


def slope_and_shape(values: Floats) -> tuple[float, Floats]:
    """Return the slope of a curve at `WAVELENGTHS`, and the rest of it without that slope."""
    normalised = values / values[_ANCHOR]
    offsets = WAVELENGTHS - WAVELENGTHS.mean()
    slope = float(normalised @ offsets / (offsets @ offsets))
    line = 1 + slope * (WAVELENGTHS - WAVELENGTHS[_ANCHOR])
    return slope, np.delete(normalised / line, _ANCHOR)


@cache
def _components() -> tuple[Floats, Floats]:
    stored = json.loads(COMPONENTS_FILE.read_text("utf-8"))
    return np.array(stored["mean"]), np.array(stored["components"])
