"""A spectrum from one of specutils, with its uncertainty, mask, object and time."""

import sys
from dataclasses import replace
from datetime import UTC, date, datetime
from math import nan
from typing import Any

import numpy as np

from asterview.errors import ReadError
from asterview.readers.arrays import spectrum_from_arrays
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Quality, Spectrum
from asterview.spectra.times import parse_time


def is_from_specutils(given: object) -> bool:
    """Tell whether this is a spectrum of specutils, without importing that library."""
    specutils = sys.modules.get("specutils")
    return specutils is not None and isinstance(given, specutils.Spectrum)


def spectrum_from_specutils(given: Any) -> Spectrum:
    """Return the spectrum. Its asteroid has yet to be checked against the tables."""
    from astropy.utils.masked import Masked

    from asterview.spectra.astropy_objects import KEPT_FIELDS, META_KEY

    if not is_from_specutils(given):
        raise ReadError(f"a specutils.Spectrum is needed, and this is a {type(given).__name__}")
    mask = False if given.mask is None else given.mask
    values = Masked(given.flux, mask=mask)
    spectrum = spectrum_from_arrays(given.spectral_axis, values, given.uncertainty, unit="")
    spectrum = replace(spectrum, source="specutils")

    kept = given.meta.get(META_KEY, {})
    if kept:
        spectrum = replace(spectrum, **{name: kept[name] for name in (*KEPT_FIELDS, "parameters")})
    if kept and _has_the_same_bands(given, kept):
        # These points were cleaned when they were first read, and are taken as they are.
        quality = np.where(mask, Quality.FLAGGED.value, Quality.GOOD.value)
        is_unchanged = (kept["quality"] >= Quality.FLAGGED.value) == mask
        quality = np.where(is_unchanged, kept["quality"], quality)
        quality[~(given.flux.value > 0)] = Quality.PLACEHOLDER.value
        spectrum = replace(spectrum, quality=quality)

    header = given.meta.get("header") or given.meta
    return replace(
        spectrum,
        asteroid=Asteroid.parse(str(header.get("OBJECT", ""))),
        time=parse_time(str(header.get("DATE-OBS", ""))),
        airmass=_number_in(header.get("AIRMASS")),
    )


def _has_the_same_bands(given: Any, kept: dict[str, Any]) -> bool:
    return np.array_equal(given.spectral_axis.value, kept["wavelength"])


def _number_in(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return nan


def in_utc(time: Any) -> date | None:
    """Return a date, a `datetime`, an astropy `Time` or text as the time of a spectrum.

    A `datetime` without a zone is taken to be in UTC.
    """
    if isinstance(time, str):
        parsed = parse_time(time)
        if parsed is None:
            raise ReadError(f"{time!r} is no time: write one as 2024-01-31 22:15")
        return parsed
    if hasattr(time, "utc"):
        time = time.utc.to_datetime()
    if isinstance(time, datetime):
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    if time is None or isinstance(time, date):
        return time
    raise ReadError(f"a {type(time).__name__} is no time: give a datetime or an astropy Time")
