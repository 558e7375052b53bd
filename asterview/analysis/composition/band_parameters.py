"""Band centres and the area ratio at room temperature, and the diagram that they are read in."""

from dataclasses import replace
from math import isnan

import numpy as np

from asterview.analysis.composition.adjustments import TEMPERATURES
from asterview.analysis.measurements import Measured, Measurements
from asterview.analysis.neatm import equilibrium_temperature
from asterview.spectra.orbits import NEAR_EARTH_PERIHELION

BAND_1 = "band_1_centre"
BAND_2 = "band_2_centre"
AREA_RATIO = "area_ratio"

REGIONS = {
    "olivine": ((0, 1.05), (0.2, 1.05), (0.2, 1.10), (0, 1.10)),
    "S(IV)": (
        (0.25, 1.002),
        (0.41, 0.945),
        (0.62, 0.92),
        (1.16, 0.925),
        (1.15, 0.94),
        (0.72, 0.96),
        (0.52, 0.981),
        (0.40, 1.029),
    ),
    "basaltic": ((1.5, 0.92), (2.7, 0.92), (2.7, 0.96), (1.5, 0.96)),
}
"""The corners of the regions of Gaffey et al. 1993, as Lindsay's SARA gives them.

Each is an area ratio and a Band I centre in micron. S(IV) is that of the ordinary chondrites.
"""

# These are our choice. Distances are in au.
_USUAL_ALBEDO = 0.2
_NEAR_EARTH_DISTANCE = 1.2


def surface_temperature(a: float, e: float, albedo: float) -> float | None:
    """Return the mean temperature in kelvin of a sphere on an orbit, or None without one.

    A near-Earth asteroid is bright enough only near the Earth, so it is taken to be there.
    """
    if isnan(a):
        return None
    distance = a
    if a * (1 - e) < NEAR_EARTH_PERIHELION:
        distance = min(max(_NEAR_EARTH_DISTANCE, a * (1 - e)), a * (1 + e))
    if isnan(albedo):
        albedo = _USUAL_ALBEDO
    kelvin = equilibrium_temperature(albedo, distance, beaming=4)
    return float(np.clip(kelvin, *TEMPERATURES))


def band_parameters(found: Measurements, temperature: float | None) -> dict[str, Measured]:
    """Return those of the three parameters that were measured, as they would be in a laboratory.

    The corrections are those of Sanchez et al. 2012. Without a temperature there are none.
    """
    parameters = {}
    if band := found.bands.get("1"):
        parameters[BAND_1] = band.centre
    if band := found.bands.get("2"):
        shift = 0.06 - 0.0002 * temperature if temperature else 0
        parameters[BAND_2] = replace(band.centre, value=band.centre.value + shift)
    if ratio := found.area_ratio:
        shift = 0.00075 * temperature - 0.23 if temperature else 0
        parameters[AREA_RATIO] = replace(ratio, value=max(ratio.value + shift, 0))
    return parameters


def is_mainly_olivine(parameters: dict[str, Measured]) -> bool:
    """Return whether band parameters lie in olivine's region, or beyond it."""
    ratios, centres = np.transpose(REGIONS["olivine"])
    if BAND_1 not in parameters or parameters[BAND_1].value < centres.min():
        return False
    return AREA_RATIO not in parameters or bool(parameters[AREA_RATIO].value <= ratios.max())
