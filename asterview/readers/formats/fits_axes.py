"""The spectral axis of a FITS image, from its header."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from astropy.io import fits
from astropy.wcs import WCS

from asterview.errors import NotASpectrumError
from asterview.readers.formats.multispec import multispec_wavelengths
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column
from asterview.readers.units import canonical_unit
from asterview.spectra.spectrum import Floats

# The spectral types of Greisen et al. 2006 that can be turned into wavelength.
_STANDARD_AXES = {
    "WAVE": "wavelength",
    "AWAV": "wavelength",
    "WAVN": "wavenumber",
    "FREQ": "frequency",
    "ENER": "energy",
}
_VELOCITIES = ("VELO", "VRAD", "VOPT", "ZOPT", "BETA", "FELO")
_ALGORITHM = re.compile(r"[A-Z]{4}-(LOG|GRI|GRA|TAB|[FWVA]2[FWVA])")
_FITS_UNITS = {"micron": "um"}


def has_solution(header: Mapping[str, str], axis: int) -> bool:
    """Return whether a header says where the pixels along an axis, from 1, lie."""
    kind = header.get(f"CTYPE{axis}", "").upper()
    if kind.startswith("MULTISPE") or kind.endswith("-TAB"):
        return True
    has_step = f"CD{axis}_{axis}" in header or f"CDELT{axis}" in header
    in_pixels = header.get("DC-FLAG") == "-1" or kind == "PIXEL"
    return f"CRVAL{axis}" in header and has_step and not in_pixels


def axis_column(header: Mapping[str, str], axis: int, length: int, line: int, file: Any) -> Column:
    """Return an image's spectral axis, named and with its unit as the header states them.

    Parameters
    ----------
    header : mapping of str to str
        The image's keywords.
    axis : int
        The FITS axis along which the spectrum runs, from 1.
    length : int
        The number of pixels along it.
    line : int
        The image line, from 1. IRAF's multispec gives each its own solution.
    file : astropy.io.fits.HDUList
        The whole file, in which a tabulated axis is looked up.
    """
    kind = header.get(f"CTYPE{axis}", "")
    # IRAF's own unit comes first: CUNIT can be left over from the telescope's sky coordinates.
    iraf_unit = re.search(r"units=(\S+)", header.get(f"WAT{axis}_001", ""))
    unit = iraf_unit[1] if iraf_unit else header.get(f"CUNIT{axis}", "")
    unit = "" if unit.lower().startswith(("deg", "pix")) else canonical_unit(unit) or unit
    if kind[:4] in _VELOCITIES:
        raise NotASpectrumError("not a spectrum: its axis is a velocity")
    if kind.startswith("MULTISPE"):
        return Column("wavelength", multispec_wavelengths(header, line, length), unit)

    name = _STANDARD_AXES.get(kind[:4], "wavelength")
    if kind[:4] not in _STANDARD_AXES and parse_heading(kind).role is Role.WAVELENGTH:
        name = kind  # Such as `log(wavelength)`.
    if header.get("DC-FLAG") == "1":  # IRAF's mark of a logarithm, which wcslib does not know.
        return Column("wavelength", 10 ** _from_wcslib(header, axis, length, file), unit)
    if _ALGORITHM.fullmatch(kind):
        return Column(name, _from_wcslib(header, axis, length, file, kind, unit), unit)
    return Column(name, _from_wcslib(header, axis, length, file), unit)


def _from_wcslib(
    header: Mapping[str, str], axis: int, length: int, file: Any, kind: str = "", unit: str = ""
) -> Floats:
    """Evaluate an axis in its stated unit. Without a `kind`, it is linear."""
    # The axis alone, since the others of a one-dimensional spectrum are often singular.
    cards = fits.Header({"NAXIS": 1, "NAXIS1": length, "CTYPE1": kind})
    cards["CRPIX1"] = 1.0  # Those who leave it out mean CRVAL to be the first pixel's.
    for key, value in header.items():
        if found := re.fullmatch(rf"(CRVAL|CRPIX|CDELT){axis}", key):
            cards[f"{found[1]}1"] = float(value)
        elif found := re.fullmatch(rf"(CD|PC){axis}_{axis}", key):
            cards[f"{found[1]}1_1"] = float(value)
        elif found := re.fullmatch(rf"P([VS]){axis}(_\d+)", key):
            cards[f"P{found[1]}1{found[2]}"] = float(value) if found[1] == "V" else value
    if unit:
        cards["CUNIT1"] = _FITS_UNITS.get(unit, unit)
    solution = WCS(cards, fobj=file)
    values = solution.pixel_to_world_values(np.arange(length))
    if unit:  # wcslib answers in SI units.
        values = solution.wcs.cunit[0].to(cards["CUNIT1"], values)
    return np.asarray(values, dtype=np.float64)
