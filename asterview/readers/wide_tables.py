"""Turn tables of one spectrum per row into tables of one point per row."""

import re
from dataclasses import replace

import numpy as np

from asterview.errors import ReadError
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.readers.units import canonical_unit, plausible_units
from asterview.spectra import gaia
from asterview.wording import listed

_FEWEST_BANDS = 5  # Our choice. Fewer numbered headings are more likely numbered spectra.
_LONGEST_HEADING = 100
_BAND_HEADING = re.compile(r"(\D*?)[ _]*(\d+(?:[.,]\d+)?)[ _]*(\D*)")
_BAND_LABELS = {"": "spectrum", "e": "error", "f": "flag", "q": "flag"}


def one_point_per_row(table: Table) -> Table:
    """Return the table with each cell that holds an array unrolled into rows."""
    columns = _gather_bands(table.columns)
    arrays = [column for column in columns if column.values.ndim == 2]
    if not arrays:
        return table
    widths = {column.values.shape[1] for column in arrays if _is_spectral(column)}
    unused = [column.name for column in arrays if not _is_spectral(column)]
    if unused:
        noun = "column" if len(unused) == 1 else "columns"
        table = replace(table, notes=(*table.notes, f"{noun} {listed(unused)} not used"))
    if not widths:
        return replace(table, columns=[column for column in columns if column.values.ndim == 1])
    if len(widths) > 1:
        raise ReadError("its wavelength, reflectance and error arrays differ in length")
    return replace(table, columns=_unrolled(_without_footer(columns), widths.pop()))


def _unrolled(columns: list[Column], width: int) -> list[Column]:
    """Give each of a row's `width` points a row, and number the spectra."""
    count = len(columns[0].values)
    unrolled = [Column("spectrum id", np.repeat(np.arange(1.0, count + 1), width))]
    for column in columns:
        if column.values.ndim == 1:
            unrolled.append(replace(column, values=np.repeat(column.values, width)))
        elif _is_spectral(column):
            unrolled.append(replace(column, values=column.values.ravel()))
    if not _has_wavelengths(columns) and width == len(gaia.BANDS):
        unrolled.append(Column("wavelength", np.tile(gaia.BANDS, count), "micron"))
    return unrolled


def _has_wavelengths(columns: list[Column]) -> bool:
    return any(parse_heading(column.name).role is Role.WAVELENGTH for column in columns)


def _without_footer(columns: list[Column]) -> list[Column]:
    """A row that has no number at all is a remark, and not an empty spectrum."""
    has_number = np.zeros(len(columns[0].values), dtype=bool)
    for column in columns:
        if column.numeric and parse_heading(column.name).role is not Role.WAVELENGTH:
            has_number |= np.isfinite(column.values).reshape(len(has_number), -1).any(axis=1)
    return [replace(column, values=column.values[has_number]) for column in columns]


def _is_spectral(column: Column) -> bool:
    spectral = (Role.WAVELENGTH, Role.BIN_EDGE, Role.REFLECTANCE, Role.ERROR, Role.FLAG)
    return column.numeric and parse_heading(column.name).role in spectral


def _gather_bands(columns: list[Column]) -> list[Column]:
    """Stack columns such as `0.45`, `refl_374` and `err_374` into one array column per label."""
    if len(columns) < _FEWEST_BANDS:
        return columns
    bands: dict[str, dict[float, Column]] = {}
    others = []
    for column in columns:
        match = _BAND_HEADING.fullmatch(column.name[:_LONGEST_HEADING]) if column.numeric else None
        if match and column.values.ndim == 1:
            words = re.findall(r"[^\W_]+", f"{match[1]} {match[3]}")
            label = " ".join(word for word in words if not canonical_unit(word))
            label = _BAND_LABELS.get(label.lower(), label)
            bands.setdefault(label, {})[float(match[2].replace(",", "."))] = column
        else:
            others.append(column)
    spectra = [bands[label] for label in bands if parse_heading(label).role is Role.REFLECTANCE]
    wavelengths = np.array(max(map(sorted, spectra), key=len) if spectra else [])
    are_bands = len(wavelengths) >= _FEWEST_BANDS and plausible_units(wavelengths)
    if not are_bands or _has_wavelengths(columns):
        return columns

    rows = len(columns[0].values)
    stacked = [Column("wavelength", np.tile(wavelengths, (rows, 1)))]
    missing = Column("", np.full(rows, np.nan))
    for label, found in bands.items():
        others += [column for band, column in found.items() if band not in wavelengths]
        if any(band in found for band in wavelengths):
            values = [found.get(band, missing).values for band in wavelengths]
            stacked.append(Column(label, np.stack(values, axis=1)))
    return [*others, *stacked]
