"""A spectrum from arrays in memory, with the masks and the units that they carry."""

from typing import Any

import numpy as np

from asterview.errors import ReadError
from asterview.readers.files import File
from asterview.readers.table import Column, ReadOptions, Table
from asterview.readers.table_spectra import build_spectra
from asterview.spectra.spectrum import Bools, Floats, Spectrum


def spectrum_from_arrays(wavelength: Any, values: Any, error: Any, unit: str) -> Spectrum:
    """Return the spectrum that a file of these columns would give.

    Parameters
    ----------
    wavelength, values : array_like
        Plain or masked arrays, astropy quantities or table columns.
    error : array_like or astropy.nddata.NDUncertainty or None
        One standard deviation for each point.
    unit : str
        The unit of wavelengths that carry none, or an empty string to infer it.

    Raises
    ------
    ReadError
        If the arrays are not those of one spectrum.
    """
    try:
        columns = _columns(wavelength, values, error)
    except (TypeError, ValueError) as cause:  # astropy's errors of units are among these.
        raise ReadError(f"the arrays cannot be used: {cause}") from cause
    if any(column.values.shape != (columns[0].values.size,) for column in columns):
        raise ReadError("the arrays must have one dimension, and the same length")
    chosen = ("1", "2") if error is None else ("1", "2", "4")
    options = ReadOptions(chosen, unit="" if columns[0].unit else unit)
    spectra = list(build_spectra(File.from_text("", "arrays"), Table(columns), options))
    if len(spectra) > 1:
        raise ReadError(f"the arrays hold {len(spectra)} spectra, one after the other")
    return spectra[0]


def _columns(wavelength: Any, values: Any, error: Any) -> list[Column]:
    axis, axis_unit = _filled(wavelength), ""
    if _unit_of(wavelength):
        from astropy import units

        axis = wavelength.unit.to(units.micron, axis, equivalencies=units.spectral())
        axis_unit = "micron"
    numbers, is_masked = _numbers_and_mask(values)
    columns = [
        Column("wavelength", axis, axis_unit),
        Column("spectrum", numbers, _unit_of(values)),
        Column("bad", is_masked.astype(np.float64) if is_masked.any() else numbers * np.nan),
    ]
    if error is not None:
        columns.append(Column("error", _errors(error, values)))
    return columns


def _errors(error: Any, values: Any) -> Floats:
    if hasattr(error, "represent_as"):
        from astropy.nddata import StdDevUncertainty

        error = error.represent_as(StdDevUncertainty).quantity
    errors = _filled(error)
    is_magnitude = "mag" in _unit_of(error)
    if _unit_of(error) and not is_magnitude:
        return np.asarray(error.unit.to(_unit_of(values), errors))
    return errors


def _unit_of(array: Any) -> str:
    return str(getattr(array, "unit", None) or "")


def _numbers_and_mask(array: Any) -> tuple[Floats, Bools]:
    # astropy's masked quantities have a mask, but are not numpy's masked arrays.
    has_mask = isinstance(array, np.ma.MaskedArray) or hasattr(array, "unmasked")
    numbers = np.array(getattr(array, "unmasked", array), dtype=np.float64)
    return numbers, np.broadcast_to(array.mask if has_mask else False, numbers.shape)


def _filled(array: Any) -> Floats:
    numbers, is_masked = _numbers_and_mask(array)
    return np.where(is_masked, np.nan, numbers)
