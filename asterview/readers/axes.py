"""A table's spectral axis, as wavelengths in micron."""

import re
from dataclasses import replace

import numpy as np

from asterview.errors import AmbiguousError, NotASpectrumError
from asterview.readers.headings import parse_heading
from asterview.readers.table import Column, Table
from asterview.readers.units import PER_MICRON, canonical_unit, plausible_units, settle_unit
from asterview.spectra import gaia
from asterview.spectra.spectrum import Floats

_UNIT_KEYS = ("XUNITS", "XUNIT", "X UNITS", "WAVELENGTH UNIT", "WAVELENGTH UNITS", "WAVEUNIT")
_SHORTEST, _LONGEST = 0.1, 30.0  # Micron. No reflectance is measured outside them.
_LIGHT_SPEED = 2.99792458e14  # Micron per second.


def _per(length: str) -> str:
    """The spellings of one over a length: `cm-1`, `cm^-1`, `1/cm` and `per cm`."""
    return rf"(?<![a-zµμ]){length}[ ^*_(]*(?:[-−⁻_] ?[1¹])|(?:1 ?/|per|inv(?:erse)?)[ _]?{length}\b"


# For each unit that falls with wavelength: its spellings, and micron times its value.
_RECIPROCAL_UNITS = (
    (_per("cm") + "|kayser", "cm-1", 1e4),
    (_per("(?:[uµμ]m|microns?)"), "micron-1", 1.0),
    (_per("m"), "m-1", 1e6),
    (r"thz", "THz", _LIGHT_SPEED / 1e12),
    (r"ghz", "GHz", _LIGHT_SPEED / 1e9),
    (r"(?<![a-z])hz", "Hz", _LIGHT_SPEED),
    (r"(?<![a-z])ev\b", "eV", 1.239841984),
)
# Without a unit, the one of these is taken that gives visible or infrared wavelengths.
_RECIPROCAL_AXES = (
    (r"wave[ _]?number|wavn|\bwn\b", ("cm-1", "micron-1", "m-1")),
    (r"freq", ("THz", "GHz", "Hz")),
    (r"energy", ("eV",)),
)
_WAVENUMBER_REMARK = re.compile(r"wave[ _]?numbers?", re.IGNORECASE)
_NOT_SPECTRAL = re.compile(r"pix(el)?s?|channels?|k?m ?/ ?s|deg(rees?)?", re.IGNORECASE)


def wavelengths_of(column: Column, table: Table, chosen_unit: str) -> tuple[Floats, list[str]]:
    """Convert an axis column to micron.

    Parameters
    ----------
    column : Column
        Wavelength, its logarithm, wavenumber, frequency or energy, as its heading and unit say.
    table : Table
        The column's table, whose header may give the unit.
    chosen_unit : str
        The user's word that the values are wavelengths in this unit, or an empty string.

    Returns
    -------
    wavelength : ndarray
        In micron, and NaN in the rows that have none.
    notes : list of str
        What was inferred or left out.
    """
    unit = _stated_unit(column, table)
    column = _without_logarithm(column)
    notes: list[str] = []
    if _NOT_SPECTRAL.fullmatch(unit) and not chosen_unit:
        raise NotASpectrumError(f"not a spectrum: its axis is in {unit}, and not in wavelength")

    microns = None if chosen_unit else _from_reciprocal(column, table, unit, notes)
    if microns is None:
        settled, is_inferred = settle_unit(column, unit, chosen_unit)
        microns = column.values / PER_MICRON[settled]
        # Gaia's bands leave no doubt about the unit.
        if is_inferred and not gaia.on_gaia_bands(microns[microns > 0]):
            notes.append(f"wavelengths taken as {settled}")

    is_real = (microns >= _SHORTEST) & (microns <= _LONGEST)
    if strays := np.count_nonzero(microns > 0) - np.count_nonzero(is_real):
        span = f"{_SHORTEST:g} to {_LONGEST:g} micron"
        notes.append(f"rows left out for lying outside {span}: {strays}")
    microns = np.where(is_real, microns, np.nan)
    # Rounding hides the last-digit differences between units, and those of 32-bit files.
    return microns.round(7), notes


def _stated_unit(column: Column, table: Table) -> str:
    own = column.unit or parse_heading(column.name).unit
    return own or next(filter(None, map(table.header.get, _UNIT_KEYS)), "")


def _without_logarithm(column: Column) -> Column:
    words = parse_heading(column.name).words
    values: Floats = column.values
    is_decimal = any(word.startswith("log") for word in words)
    # The floor and the ceiling keep fill values from overflowing.
    if "ln" in words:
        return replace(column, values=np.exp(np.clip(values, -50, 50)))
    # `WAVE_LOG` may be plain wavelengths in logarithmic steps, which no logarithm is as large as.
    if is_decimal and np.nanmax(values) < 10:
        return replace(column, values=np.power(10, np.clip(values, -20, 20)))
    is_fill = np.abs(values) >= 1e30
    if np.count_nonzero(is_fill):
        return replace(column, values=np.where(is_fill, np.nan, values))
    return column


def _from_reciprocal(column: Column, table: Table, unit: str, notes: list[str]) -> Floats | None:
    """Return micron if the axis is stated to be wavenumber, frequency or energy."""
    if canonical_unit(unit):
        return None
    statement = f"{column.name} {unit}"
    if parse_heading(column.name).is_blank:
        statement += _remark_on_wavenumber(table.comments)
    if statement.isspace():
        return None
    candidates = []
    for spellings, name, _ in _RECIPROCAL_UNITS:
        if re.search(spellings, statement, re.IGNORECASE):
            candidates.append(name)
    for axis, usual_units in _RECIPROCAL_AXES:
        if not candidates and re.search(axis, statement, re.IGNORECASE):
            candidates = list(usual_units)
    if not candidates:
        return None

    positive = np.where(column.values > 1e-30, column.values, np.nan)
    for _, name, product in _RECIPROCAL_UNITS:
        if name in candidates and "micron" in plausible_units(product / positive):
            notes.append(f"wavelengths converted from {name}")
            return product / positive
    cause = f"its axis is marked {statement.strip()}, which gives no visible or infrared range"
    raise AmbiguousError(cause, "unit")


def _remark_on_wavenumber(comments: tuple[str, ...]) -> str:
    for line in comments:
        if _WAVENUMBER_REMARK.search(line) and "wavelength" not in line.lower():
            return line
    return ""
