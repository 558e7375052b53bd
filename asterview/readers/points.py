"""The numbers of one series: wavelengths in micron, values, and errors as standard deviations."""

from dataclasses import dataclass

import numpy as np

from asterview.readers.axes import wavelengths_of
from asterview.readers.headings import parse_heading
from asterview.readers.quantities import Kind, flux_from_magnitudes, flux_unit
from asterview.readers.series import Series
from asterview.readers.table import Column, Table
from asterview.spectra.spectrum import Bools, Floats

# Sizes that no measurement has are fill values or damage, and would overflow later.
_SMALLEST, _LARGEST = 1e-35, 1e30
_RELATIVE_WORDS = {"rel", "relative", "frac", "fractional"}
_PERCENT_WORDS = {"percent", "pct"}


@dataclass(frozen=True)
class Points:
    """A series' rows, in the file's order. NaN stands for what a row lacks.

    Attributes
    ----------
    wavelength, values, errors, flags : ndarray
        The flags are the file's own codes.
    has_no_weight : ndarray of bool
        The rows whose inverse variance is zero.
    flux_unit : str
        The unit of the values if the file says that they are flux, or an empty string.
    notes : tuple of str
        What was inferred or left out.
    """

    wavelength: Floats
    values: Floats
    errors: Floats
    flags: Floats
    has_no_weight: Bools
    flux_unit: str
    notes: tuple[str, ...]


def points_of(series: Series, table: Table, chosen_unit: str) -> Points:
    """Convert a series' columns as their headings and units say."""
    wavelength, notes = wavelengths_of(series.wavelength, table, chosen_unit)
    values = _sane(series.reflectance.values)
    nothing = np.full(len(values), np.nan)
    errors = _standard_deviations(series.error, series.reflectance) if series.error else nothing
    has_no_weight = np.zeros(len(values), dtype=bool)
    if series.error and _is_inverse_variance(series.error):
        has_no_weight = series.error.values == 0

    unit = ""
    if series.quantity.kind is Kind.MAGNITUDE:
        values, errors, unit = flux_from_magnitudes(values, errors, series.quantity)
    elif series.quantity.kind is Kind.FLUX:
        unit = flux_unit(series.quantity)

    if unplaced := np.count_nonzero(np.isnan(series.wavelength.values) & (values > 0)):
        notes.append(f"rows left out for having no wavelength: {unplaced}")
    flags = series.flag.values if series.flag else nothing
    all_notes = (*table.notes, *series.notes, *notes)
    return Points(wavelength, values, errors, flags, has_no_weight, unit, all_notes)


def _standard_deviations(error: Column, spectrum: Column) -> Floats:
    words = set(parse_heading(error.name).words)
    if _is_inverse_variance(error):
        return np.where(error.values > 0, error.values, np.nan) ** -0.5
    if words & {"var", "variance", "stat"}:
        return np.where(error.values > 0, error.values, np.nan) ** 0.5
    errors = _sane(error.values)
    if _is_in_percent(error) and not _is_in_percent(spectrum):
        return errors * _sane(spectrum.values) / 100
    # In `relative reflectance error`, it is the reflectance that is relative.
    if words & _RELATIVE_WORDS and not _RELATIVE_WORDS & set(parse_heading(spectrum.name).words):
        return errors * _sane(spectrum.values)
    return errors


def _is_inverse_variance(error: Column) -> bool:
    words = parse_heading(error.name).words
    return "ivar" in words or "inverse" in words or "inv" in words


def _is_in_percent(column: Column) -> bool:
    words = parse_heading(column.name).words
    return "%" in column.name + column.unit or not _PERCENT_WORDS.isdisjoint(words)


def _sane(values: Floats) -> Floats:
    if len(values) and values[values.argmin()] > _SMALLEST and values[values.argmax()] < _LARGEST:
        return values  # As nearly all are, and this test is quicker.
    size = np.abs(values)
    return np.where((size < _LARGEST) & ((size > _SMALLEST) | (size == 0)), values, np.nan)
