"""Wavelength solutions of FITS images: linear, logarithmic and IRAF's multispec."""

import re
from typing import Any

import numpy as np
from astropy.io import fits

from asterview.readers.table import Column, Table
from asterview.readers.units import canonical_unit
from asterview.spectra.spectrum import Floats


def has_solution(header: dict[str, str]) -> bool:
    if header.get("CTYPE1", "").startswith("MULTISPE"):
        return True
    has_step = "CD1_1" in header or "CDELT1" in header
    in_pixels = header.get("DC-FLAG") == "-1" or header.get("CTYPE1") == "PIXEL"
    return "CRVAL1" in header and has_step and not in_pixels


def spectra(data: Floats, cards: Any, header: dict[str, str], errors: Floats | None) -> list[Table]:
    """`data` is bands by apertures by pixels. The first band is the spectrum."""
    for band in range(len(data)):
        if header.get(f"BANDID{band + 1}", "").startswith("sigma"):
            errors = data[band]
    wavelengths, unit = _wavelengths(data[0], cards, header)
    tables = []
    for aperture, values in enumerate(data[0]):
        columns = [Column("wavelength", wavelengths[aperture], unit), Column("flux", values)]
        if errors is not None:
            columns.append(Column("error", errors.reshape(data[0].shape)[aperture]))
        tables.append(Table(columns, part=f"aperture {aperture + 1}"))
    return tables


def _wavelengths(values: Floats, cards: Any, header: dict[str, str]) -> tuple[Floats, str]:
    # IRAF's own unit comes first: CUNIT1 can be left over from the telescope's sky coordinates.
    stated = re.search(r"units=(\w+)", header.get("WAT1_001", ""))
    unit = canonical_unit(stated[1] if stated else header.get("CUNIT1", "")) or ""
    axis = header.get("CTYPE1", "")
    if axis.startswith("MULTISPE"):
        return _multispec(values, cards), unit
    step = header.get("CD1_1") or float(header["CDELT1"]) * float(header.get("PC1_1", 1))
    start = float(header["CRVAL1"])
    offsets = float(step) * (np.arange(1, values.shape[1] + 1) - float(header.get("CRPIX1", 1)))
    if header.get("DC-FLAG") == "1":
        wavelengths = 10 ** (start + offsets)
    elif axis.endswith("-LOG"):  # Greisen et al. 2006, equation 5.
        wavelengths = start * np.exp(offsets / start)
    else:
        wavelengths = start + offsets
    return np.broadcast_to(wavelengths, values.shape), unit


def _multispec(values: Floats, cards: Any) -> Floats:
    from specutils import SpectrumCollection

    image = fits.PrimaryHDU(values, cards)
    image.header["WCSDIM"] = 2
    image.header.setdefault("WAT2_002", "")  # specutils misreads a solution that fits on one card.
    collection = SpectrumCollection.read(fits.HDUList([image]), format="iraf", flux_unit="")
    return np.array(collection.spectral_axis.value, dtype=np.float64, ndmin=2)
