"""Find the table in rows of cells, below whatever titles and comments people put above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import cells, limits
from asterview.readers.cells import Row, is_number, is_text
from asterview.readers.headings import Role
from asterview.readers.preamble import comments_in, headings_in, keywords_in, roles_of, uncommented
from asterview.readers.table import Column, Table
from asterview.readers.units import plausible_units

COMMENT_MARKS = ("#", "%", "!", "//", "\\")
_SAMPLE_ROWS = 5
_FEWEST_WAVELENGTHS_IN_A_ROW = 8
_FEWEST_ROWS_IN_A_BLOCK = 3
_PADDED_NUMBER = re.compile(r"0\d{3,6}")


@dataclass(frozen=True)
class Layout:
    """Where the data start, what each column is, and the keywords found above them."""

    first_row: int
    names: list[str]
    units: list[str]
    numeric: list[bool]
    decimal: str
    header: dict[str, str]
    comments: tuple[str, ...]
    notes: tuple[str, ...]


def is_comment(row: Row) -> bool:
    return not any(row) or (row[0].startswith(COMMENT_MARKS) and is_text(row[0]))


def holds_data(row: Row) -> bool:
    if is_comment(row):
        return False
    return sum(map(is_number, row)) >= 2 or any(map(cells.is_array, row))


def is_mostly_numbers(row: Row) -> bool:
    """Return whether a row is one of data, and not a sentence or a keyword with numbers in it."""
    numbers = sum(map(is_number, row))
    return numbers >= 2 and numbers > sum(map(is_text, row)) and not is_comment(row)


def table_from_rows(rows: Sequence[Row], split_at_blanks: bool = False) -> Table:
    """Return the one table in rows of cells."""
    if _is_transposed(rows):
        rows = list(zip_longest(*(row for row in rows if not is_comment(row)), fillvalue=""))
    layout = find_layout(rows, split_at_blanks)
    width = len(layout.names)
    body = [_closed_up(row, width) for row in rows[layout.first_row :] if not is_comment(row)]
    if len(body) > 1 and body[-1][0].lower() in ("total", "sum"):
        body.pop()
        layout = replace(layout, notes=(*layout.notes, "the row of totals is not used"))
    overlong = sum(any(map(is_number, row[width:])) for row in body if len(row) > width)
    if overlong:
        note = f"rows with numbers beyond the last column, which are not used: {overlong}"
        layout = replace(layout, notes=(*layout.notes, note))
    table = build_table(layout, list(zip_longest(*(row[:width] for row in body), fillvalue="")))
    return replace(table, ragged=split_at_blanks and any(1 < len(row) < width for row in body))


def find_layout(rows: Sequence[Row], split_at_blanks: bool) -> Layout:
    """With `split_at_blanks`, any sentence looks like a row of headings, so fewer are believed."""
    sample = _sample_of_data(rows)
    counts = [
        (sum(map(is_number, column)), sum(map(is_text, column)))
        for column in zip_longest(*sample, fillvalue="")
    ]
    numeric = [numbers >= max(words, 1) for numbers, words in counts]
    decimal = cells.decimal_mark(cell for row in sample for cell in row)
    first = _first_data_row(rows, numeric, decimal)
    above = [row for row in rows[:first] if not _is_ruler(row)]
    names, units = headings_in(above, len(numeric), split_at_blanks)
    if not names and _is_row_of_wavelengths(rows[first], decimal):
        names, first = list(rows[first]), first + 1
    elif not names and _has_padded_key(rows[first:]):
        names = ["number"]
    preamble = [row for row in above if any(row) and uncommented(row) != names]
    names = _two_level_headings(rows[:first], decimal) or names
    unused = sum(map(is_mostly_numbers, preamble))
    is_block = unused >= _FEWEST_ROWS_IN_A_BLOCK
    notes = (f"rows of numbers above the table, which are not used: {unused}",) if is_block else ()
    width = max(len(numeric), len(names))
    names, units = ([*row, *[""] * (width - len(row))] for row in (names, units))
    # A column that is empty in every sampled row is judged by its heading.
    numeric = [
        numeric[i] if i < len(counts) and any(counts[i]) else role not in (Role.NAME, Role.TIME)
        for i, role in enumerate(roles_of(names))
    ]
    header, comments = keywords_in(preamble), comments_in(preamble)
    return Layout(first, names, units, numeric, decimal, header, comments, notes)


def build_table(layout: Layout, by_column: Sequence[Row | NDArray[Any]]) -> Table:
    columns = []
    unreadable = 0
    described = zip(layout.names, layout.units, layout.numeric, by_column, strict=False)
    for name, unit, numeric, column in described:
        if numeric:
            values, failures = cells.to_numbers(column, layout.decimal)
            unreadable = max(unreadable, failures)
        else:
            values = cells.text_or_arrays(column)
        columns.append(Column(name, values, unit))
    if not columns:
        raise NotASpectrumError("not a spectrum: it has a heading but no rows")
    notes = list(layout.notes)
    if unreadable:
        notes.append(f"rows with text in place of a number: {unreadable}")
    return Table(columns, layout.header, notes=tuple(notes), comments=layout.comments)


def _closed_up(row: Row, width: int) -> Row:
    """A row that doubled separators made too long loses its empty cells."""
    if len(row) <= width:
        return row
    filled = [cell for cell in row if cell]
    return filled if len(filled) == width else row


def _sample_of_data(rows: Sequence[Row]) -> list[Row]:
    """A few rows from the last half, and from the first those that cannot be a preamble."""
    if max(map(len, rows), default=0) > limits.MAX_COLUMNS:
        raise ReadError(f"it has more than {limits.MAX_COLUMNS:,} columns")
    rows = [row for row in rows if not is_comment(row)]
    half = len(rows) // 2
    step = max(1, half // _SAMPLE_ROWS)
    early = [row for row in rows[min(3, half) : half : step] if not any(map(is_text, row))]
    spread = [*early, *rows[half::step]]
    if sample := list(filter(holds_data, spread)) or list(filter(holds_data, rows)):
        return sample
    raise NotASpectrumError("not a spectrum: it has no columns of numbers")


def _first_data_row(rows: Sequence[Row], numeric: list[bool], decimal: str) -> int:
    def is_clean(row: Row) -> bool:
        stray_text = any(n and is_text(cell) for n, cell in zip(numeric, row, strict=False))
        return holds_data(row) and not stray_text and not _is_ruler(row)

    def is_damaged(row: Row) -> bool:
        numbers = list(filter(is_number, row))
        if len(row) != len(numeric) or 2 * len(numbers) < len(row) or is_comment(row):
            return False
        # A title such as `4 Vesta 2004` has whole numbers only.
        is_heading = _is_row_of_wavelengths(row, decimal) or _is_row_of_bands(row, decimal)
        return any(decimal in cell for cell in numbers) and not is_heading

    for position, row in enumerate(rows):
        below = rows[position + 1] if position + 1 < len(rows) else ()
        # Column numbers, or a date, can stand on a line above the headings.
        if is_clean(row) and (is_clean(below) or Role.WAVELENGTH not in roles_of(below)):
            if position and _two_level_headings([rows[position - 1], row], decimal):
                continue
            while position and is_damaged(rows[position - 1]):
                position -= 1
            return position
    raise NotASpectrumError("not a spectrum: its numbers do not line up in columns")


def _is_row_of_wavelengths(row: Row, decimal: str) -> bool:
    """In a table of one spectrum per row, the headings are themselves numbers."""
    if len(row) < _FEWEST_WAVELENGTHS_IN_A_ROW:
        return False
    values, _ = cells.to_numbers(list(filter(is_number, row)), decimal)
    return _are_wavelengths(values)


def _is_row_of_bands(row: Row, decimal: str) -> bool:
    """As `_is_row_of_wavelengths`, where they stand once for the values and once for the errors."""
    if len(row) < _FEWEST_WAVELENGTHS_IN_A_ROW:
        return False
    bands, _ = cells.to_numbers(list(filter(is_number, row)), decimal)
    return _are_wavelengths(np.array(list(dict.fromkeys(bands.tolist()))))


def _are_wavelengths(values: NDArray[np.float64]) -> bool:
    is_rising = len(values) >= _FEWEST_WAVELENGTHS_IN_A_ROW and np.all(np.diff(values) > 0)
    return bool(is_rising and plausible_units(values))


def _two_level_headings(preamble: Sequence[Row], decimal: str) -> list[str]:
    """Join the headings of a pivot table: quantities over bands, over the names of its index."""
    lines = [row for row in preamble if any(row)][-3:]
    for position, (above, bands) in enumerate(pairwise(lines)):
        if Role.REFLECTANCE not in roles_of(above) or not _is_row_of_bands(bands, decimal):
            continue
        index_names = lines[position + 2] if position + 2 < len(lines) else ()
        names, quantity = [], ""
        for top, band, index_name in zip_longest(above, bands, index_names, fillvalue=""):
            quantity = top or quantity  # A spreadsheet merges the cells of one quantity.
            if is_number(band):
                names.append(f"{quantity} {cells.to_numbers([band], decimal)[0][0]:f}")
            else:
                names.append(index_name or top)
        return names
    return []


def _is_ruler(row: Row) -> bool:
    """Such as the `0,1,2` that pandas writes above columns which have no headings."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2 or filled[0] not in ("0", "1"):
        return False
    return filled == [str(int(filled[0]) + step) for step in range(len(filled))]


def _has_padded_key(body: Sequence[Row]) -> bool:
    """A first column such as `000433`, the same from row to row, is the asteroid's number."""
    first, *below = (row[0] for row in body[:_SAMPLE_ROWS] if any(row))
    return _PADDED_NUMBER.fullmatch(first) is not None and first in below


def _is_transposed(rows: Sequence[Row]) -> bool:
    """Wavelength, reflectance and error each along a row, named in its first cell or not at all."""
    if len(rows) > 50:
        return False
    firsts = [row[0] for row in rows if len(row) > _FEWEST_WAVELENGTHS_IN_A_ROW and holds_data(row)]
    named = {Role.WAVELENGTH, Role.REFLECTANCE} <= set(roles_of(firsts))
    unnamed = len(firsts) in (2, 3) and all(is_number(c) for row in rows for c in row if c)
    return named or unnamed
