"""FITS: tables, PypeIt spec1d, Spextool arrays, and IRAF's one-dimensional images."""

import io
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from astropy.io import fits
from astropy.table import Table as AstropyTable

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import limits
from asterview.readers.files import File
from asterview.readers.formats import iraf
from asterview.readers.formats.astropy_tables import columns_of
from asterview.readers.table import Column, Table

_MOST_ROWS_OF_ARRAYS = 5
_MOST_APERTURES = 200
_FRAME = (
    "a two-dimensional frame, not a spectrum: extract it first, with `asterview reduce` or "
    "Tools > Reduce a night"
)


def read(file: File, data: bytes) -> list[Table]:
    with fits.open(io.BytesIO(data), lazy_load_hdus=False) as units:
        primary = keywords_of(units[0].header)
        tables = [
            replace(table, header=primary | keywords_of(unit.header), part=table.part or unit.name)
            for unit in units
            if isinstance(unit, fits.BinTableHDU | fits.TableHDU)
            for table in _table(unit, "PYPELINE" in primary or "PYPEIT" in primary)
        ]
        images = [unit for unit in units if unit.is_image and unit.shape and all(unit.shape)]
        # The Gaia archive keeps a table's description in the primary unit, as bytes.
        if images and "VOTMETA" not in primary:
            header = primary | keywords_of(images[0].header)
            try:
                tables = [replace(t, header=header) for t in _image(images, header)] + tables
            except NotASpectrumError:
                if not any(len(table.columns[0].values) for table in tables):
                    raise
                if math.prod(images[0].shape[:-1]) > _MOST_APERTURES:
                    raise
    return [replace(tables[0], part="")] if len(tables) == 1 else tables


def keywords_of(header: Any) -> dict[str, str]:
    keywords = {}
    for card in header.cards:
        card.verify("silentfix+ignore")
        if not isinstance(card.value, fits.card.Undefined):
            keywords[card.keyword] = str(card.value).strip()
    keywords.pop("DATE", None)  # In FITS it is when the file was written.
    return keywords


def _table(unit: Any, from_pypeit: bool) -> Iterator[Table]:
    columns = columns_of(AstropyTable.read(unit, unit_parse_strict="silent"))
    named = {column.name.upper(): column for column in columns}
    extraction = next((x for x in ("OPT", "BOX") if f"{x}_WAVE" in named), None)
    if extraction:
        yield _pypeit(named, extraction)
    elif columns and not (from_pypeit and "DETECTOR" in unit.name):
        yield Table(columns)


def _pypeit(named: dict[str, Column], extraction: str) -> Table:
    """Optimal extraction before boxcar, and flux before counts. Its mask is true where good."""
    calibrated = f"{extraction}_FLAM" in named
    prefix = f"{extraction}_{'FLAM' if calibrated else 'COUNTS'}"
    values = named[prefix].values
    if mask := named.get(f"{extraction}_MASK"):
        values = np.where(mask.values > 0, values, np.nan)
    columns = [
        Column("wavelength", named[f"{extraction}_WAVE"].values, "Angstrom"),
        Column("flux", values, "1e-17 erg/s/cm2/A" if calibrated else "counts"),
    ]
    if error := named.get(f"{prefix}_SIG"):
        columns.append(Column("error", error.values))
    return Table(columns)


def _image(images: list[Any], header: dict[str, str]) -> list[Table]:
    unit = images[0]
    *rows, points = unit.shape
    has_apertures = any(word in header.get("WAT0_001", "") for word in ("equispec", "multispec"))
    most_rows = _MOST_APERTURES if has_apertures or "XUNITS" in header else _MOST_ROWS_OF_ARRAYS
    lying = len(rows) == 1 and points <= _MOST_ROWS_OF_ARRAYS < rows[0]
    if not lying and (len(rows) > 2 or math.prod(rows) > most_rows):
        raise NotASpectrumError(_FRAME)
    if max(unit.shape) > limits.MAX_POINTS:
        raise ReadError(f"it has more than {limits.MAX_POINTS:,} points in one spectrum")
    data = np.array(unit.data, dtype=np.float64, ndmin=3)
    if lying:
        data = data.swapaxes(1, 2)
    if not lying and "XUNITS" not in header and iraf.has_solution(header):
        errors = next((u for u in images[1:] if u.name in ("ERR", "ERROR", "SIGMA")), None)
        return iraf.spectra(data, unit.header, header, errors and np.array(errors.data, np.float64))
    if data.shape[1] < 2:
        raise NotASpectrumError("it has no wavelength solution: calibrate it against an arc first")
    return _rows_of_arrays(data, header)


def _rows_of_arrays(data: np.ndarray, header: dict[str, str]) -> list[Table]:
    """Spextool stacks wavelength, flux, error and flags, once for each order and aperture."""
    if "XUNITS" not in header:
        return [Table([Column("", row) for row in plane]) for plane in data]
    apertures = int(header.get("NAPS", 1))
    names = ("wavelength", "flux", "error")
    return [
        Table(
            [
                Column(name, data[start::apertures, row].ravel())
                for row, name in enumerate(names[: data.shape[1]])
            ],
            part=f"aperture {start + 1}",
        )
        for start in range(min(apertures, len(data)))
    ]
