"""Light times and solar phase angles of observations, for which JPL has to be asked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.errors import ServiceError
from asterview.progress import Progress
from asterview.settings import load_settings
from asterview.spectra.asteroid import Asteroid, designation
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.times import julian_date


@dataclass(frozen=True)
class Geometry:
    """How an asteroid stood at each of its observations. The values are NaN where unknown.

    Attributes
    ----------
    light_minutes
        The light time to the Earth.
    phase_angles
        The solar phase angle, in degrees.
    why_missing
        Why JPL has not given the light times. It is empty if JPL has.
    could_ask
        Whether asking JPL, or asking again, might give them.
    was_asked
        Whether a request was made.
    """

    light_minutes: Floats
    phase_angles: Floats
    why_missing: str = ""
    could_ask: bool = False
    was_asked: bool = False


def find_geometry(
    asteroid: Asteroid, spectra: Sequence[Spectrum], offline: bool, progress: Progress
) -> Geometry:
    """Return what the spectra state, and unless `offline` what JPL Horizons adds to it."""
    days = np.array([julian_date(spectrum.time) for spectrum in spectra])
    timed = np.isfinite(days)
    minutes = np.full(len(spectra), np.nan)
    stated_angles = np.array([spectrum.phase_angle for spectrum in spectra])
    target = target_of(asteroid)
    settings = load_settings()
    if not timed.any():
        return Geometry(minutes, stated_angles, "no spectrum has a time of day")
    if not target:
        return Geometry(minutes, stated_angles, "the asteroid is not known")
    if settings.offline:
        return Geometry(minutes, stated_angles, "offline")
    if offline:
        return Geometry(minutes, stated_angles, "JPL was not asked", could_ask=True)

    from asterview.catalog.services.horizons import fetch_geometry  # It loads astroquery.

    angles = np.full(len(spectra), np.nan)
    try:
        answer = fetch_geometry(target, days[timed].tolist(), settings, progress)
    except ServiceError as error:
        return Geometry(minutes, stated_angles, str(error), could_ask=True, was_asked=True)
    minutes[timed], angles[timed] = answer
    angles = np.where(np.isnan(stated_angles), angles, stated_angles)
    return Geometry(minutes, angles, was_asked=True)


def target_of(asteroid: Asteroid) -> str:
    """Return what JPL is told of an asteroid: a number or a designation, and never free text."""
    return str(asteroid.number or designation(asteroid.name) or "")
