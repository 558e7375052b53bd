"""A spectrum as an astropy table, or as a spectrum of specutils."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import numpy as np
from astropy import units
from astropy.nddata import StdDevUncertainty
from astropy.table import QTable

from asterview.errors import MissingLibraryError
from asterview.spectra.spectrum import Spectrum

if TYPE_CHECKING:
    import specutils

META_KEY = "asterview"
"""Where `meta` holds the fields that have no FITS keyword, so that a round trip keeps them."""
KEPT_FIELDS = ("source", "instrument", "other_release", "flux_unit", "phase_angle", "notes")


def table_of(spectrum: Spectrum) -> QTable:
    """Return a copy of the points, with their units."""
    unit = _unit_of_values(spectrum)
    columns = {
        "wavelength": units.Quantity(spectrum.wavelength, units.micron),
        "reflectance": units.Quantity(spectrum.reflectance, unit),
        "error": units.Quantity(spectrum.error, unit),
        "mask": spectrum.mask,
    }
    return QTable(columns, meta=_header_of(spectrum))


def specutils_spectrum_of(spectrum: Spectrum) -> "specutils.Spectrum":
    """Return a copy of the points, with the uncertainty, the mask and what else is known."""
    try:
        from specutils import Spectrum as SpecutilsSpectrum
    except ImportError as error:
        cause = "this needs specutils 2 or newer: install it with `pip install -U specutils`"
        raise MissingLibraryError(cause) from error

    table = table_of(spectrum)
    uncertainty = None
    if np.isfinite(spectrum.error).any():
        uncertainty = StdDevUncertainty(table["error"])
    kept = {name: getattr(spectrum, name) for name in KEPT_FIELDS}
    kept["parameters"] = dict(spectrum.parameters)
    kept["wavelength"] = spectrum.wavelength
    kept["quality"] = spectrum.quality
    return SpecutilsSpectrum(
        spectral_axis=table["wavelength"],
        flux=table["reflectance"],
        uncertainty=uncertainty,
        mask=spectrum.mask,
        meta={"header": _header_of(spectrum), META_KEY: kept},
    )


def _unit_of_values(spectrum: Spectrum) -> Any:
    """Return the unit of a flux where astropy knows it, and else no unit."""
    unit = units.Unit(spectrum.flux_unit, parse_strict="silent")
    if isinstance(unit, units.UnrecognizedUnit):
        return units.dimensionless_unscaled
    return unit


def _header_of(spectrum: Spectrum) -> dict[str, Any]:
    """Return what is known of the observation, under its FITS keywords."""
    header: dict[str, Any] = {}
    if spectrum.asteroid.key:
        header["OBJECT"] = str(spectrum.asteroid)
    if isinstance(spectrum.time, datetime):
        header["DATE-OBS"] = spectrum.time.astimezone(UTC).replace(tzinfo=None).isoformat()
    elif spectrum.time:
        header["DATE-OBS"] = spectrum.time.isoformat()
    if np.isfinite(spectrum.airmass):
        header["AIRMASS"] = spectrum.airmass
    return header
