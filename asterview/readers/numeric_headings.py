"""Rows of headings that are numbers, and would otherwise pass for data."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np

from asterview.readers.cells import Row, is_number, to_numbers
from asterview.readers.headings import Role
from asterview.readers.preamble import is_rule, roles_of
from asterview.readers.units import plausible_units
from asterview.spectra.spectrum import Floats

FEWEST_WAVELENGTHS_IN_A_ROW = 8
"""Our choice. ECAS has eight bands, and a shorter rising row may well be data."""
_ROWS_OF_PIVOT_HEADINGS = 3


def is_row_of_wavelengths(row: Row, decimal: str) -> bool:
    """Return whether a row heads a table of one spectrum per row."""
    if len(row) < FEWEST_WAVELENGTHS_IN_A_ROW:
        return False
    return _are_wavelengths(_numbers_in(row, decimal))


def is_row_of_bands(row: Row, decimal: str) -> bool:
    """Return whether a row holds wavelengths, once for the values and again for the errors."""
    if len(row) < FEWEST_WAVELENGTHS_IN_A_ROW:
        return False
    numbers = _numbers_in(row, decimal)
    distinct = np.array(list(dict.fromkeys(numbers.tolist())))
    # A falling row could be data, unless it repeats as bands do.
    repeats = len(numbers) >= 2 * len(distinct)
    return _are_wavelengths(distinct) or (repeats and _are_wavelengths(distinct[::-1]))


def pivot_headings(preamble: Sequence[Row], decimal: str) -> list[str]:
    """Return one heading for each column of a pivot table, or none for any other table.

    Such a table has quantities in one row, bands in the next, and the names of its index below.
    """
    lines = [row for row in preamble if not is_rule(row)][-_ROWS_OF_PIVOT_HEADINGS:]
    for position, (quantities, bands) in enumerate(pairwise(lines)):
        if Role.REFLECTANCE in roles_of(quantities) and is_row_of_bands(bands, decimal):
            below = lines[position + 2 :]
            return _joined(quantities, bands, below[0] if below else (), decimal)
    return []


def is_ruler(row: Row) -> bool:
    """Return whether a row is like the `0,1,2` that pandas writes in place of headings."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2 or filled[0] not in ("0", "1"):
        return False
    start = int(filled[0])
    return filled == [str(number) for number in range(start, start + len(filled))]


def _joined(quantities: Row, bands: Row, index_names: Row, decimal: str) -> list[str]:
    names = []
    quantity = ""
    for top, band, index_name in zip_longest(quantities, bands, index_names, fillvalue=""):
        quantity = top or quantity  # A spreadsheet merges the cells of one quantity.
        if is_number(band):
            (wavelength,) = _numbers_in([band], decimal)
            names.append(f"{quantity} {wavelength:f}")
        else:
            names.append(index_name or top)
    return names


def _numbers_in(row: Row, decimal: str) -> Floats:
    numbers, _ = to_numbers([cell for cell in row if is_number(cell)], decimal)
    return numbers


def _are_wavelengths(values: Floats) -> bool:
    is_rising = len(values) >= FEWEST_WAVELENGTHS_IN_A_ROW and np.all(np.diff(values) > 0)
    return bool(is_rising and plausible_units(values))
