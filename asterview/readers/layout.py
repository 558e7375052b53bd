"""Find the table in rows of cells, below whatever titles and comments people put above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from typing import Any

from numpy.typing import NDArray

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import cells, limits
from asterview.readers.cells import Row, is_number, is_text
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.readers.units import canonical_unit, plausible_units

COMMENT_MARKS = ("#", "%", "!", "//", "\\")
_COMMENT_CHARACTERS = "#%!/\\ \t"
_SAMPLE_ROWS = 5
_HEADING_LINES = 4
_FEWEST_WAVELENGTHS_IN_A_ROW = 8
_KEY_AND_VALUE = re.compile(r"([^=:]+)[=:]\s*(?:'([^']*)'|(.*?)(?: /.*)?$)")


@dataclass(frozen=True)
class Layout:
    """Where the data start, what each column is, and the keywords found above them."""

    first_row: int
    names: list[str]
    units: list[str]
    numeric: list[bool]
    decimal: str
    header: dict[str, str]


def is_comment(row: Row) -> bool:
    return not any(row) or (row[0].startswith(COMMENT_MARKS) and is_text(row[0]))


def holds_data(row: Row) -> bool:
    if is_comment(row):
        return False
    return sum(map(is_number, row)) >= 2 or any(map(cells.is_array, row))


def table_from_rows(rows: Sequence[Row], split_at_blanks: bool = False) -> Table:
    if _is_transposed(rows):
        rows = list(zip_longest(*(row for row in rows if not is_comment(row)), fillvalue=""))
    layout = find_layout(rows, split_at_blanks)
    width = len(layout.names)
    body = [_fitted(row, width) for row in rows[layout.first_row :] if not is_comment(row)]
    table = build_table(layout, list(zip_longest(*body, fillvalue="")))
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
    names, units = _headings(rows[:first], len(numeric), split_at_blanks)
    if not names and _is_row_of_wavelengths(rows[first], decimal):
        names, first = list(rows[first]), first + 1
    header = _keywords([row for row in rows[:first] if any(row) and _uncommented(row) != names])
    width = max(len(numeric), len(names))
    names, units = ([*row, *[""] * (width - len(row))] for row in (names, units))
    # A column that is empty in every sampled row is judged by its heading.
    numeric = [
        numeric[i] if i < len(counts) and any(counts[i]) else role not in (Role.NAME, Role.TIME)
        for i, role in enumerate(_roles(names))
    ]
    return Layout(first, names, units, numeric, decimal, header)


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
    notes = (f"rows with text in place of a number: {unreadable}",) if unreadable else ()
    return Table(columns, layout.header, notes=notes)


def _fitted(row: Row, width: int) -> Row:
    """A row that doubled separators made too long closes up; any other is cut."""
    if len(row) <= width:
        return row
    filled = [cell for cell in row if cell]
    return filled if len(filled) == width else row[:width]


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
        return holds_data(row) and not stray_text

    def is_damaged(row: Row) -> bool:
        numbers = list(filter(is_number, row))
        if len(row) != len(numeric) or 2 * len(numbers) < len(row) or is_comment(row):
            return False
        # A title such as `4 Vesta 2004` has whole numbers only.
        return any(decimal in cell for cell in numbers) and not _is_row_of_wavelengths(row, decimal)

    for position, row in enumerate(rows):
        below = rows[position + 1] if position + 1 < len(rows) else ()
        # Column numbers, or a date, can stand on a line above the headings.
        if is_clean(row) and (is_clean(below) or Role.WAVELENGTH not in _roles(below)):
            while position and is_damaged(rows[position - 1]):
                position -= 1
            return position
    raise NotASpectrumError("not a spectrum: its numbers do not line up in columns")


def _headings(preamble: Sequence[Row], width: int, doubtful: bool) -> tuple[list[str], list[str]]:
    """The nearest line above the data that reads as headings, and a line of units below it."""
    lines = [_uncommented(row) for row in preamble if any(row)][-_HEADING_LINES:]
    lines = [line for line in lines if any(cell.strip("-=_: ") for cell in line)]
    units: list[str] = []
    for line in reversed(lines):
        roles = _roles(line)
        known = not {Role.WAVELENGTH, Role.REFLECTANCE, Role.NUMBER}.isdisjoint(roles)
        if not units and line is not lines[0] and _is_units(line):
            units = [cell.strip("()[] ") for cell in line]
        elif any(cell.endswith(":") or cell == "=" for cell in line):
            continue
        elif doubtful:
            if len(line) == width and _cannot_be_a_sentence(roles):
                return line, units[:width]
        elif (known and len(line) >= width) or (
            line is lines[-1] and len(line) == width and all(line[1:])
        ):
            return line, units[: len(line)]
    return [], units[:width]


def _cannot_be_a_sentence(roles: list[Role]) -> bool:
    """Unlike `Vesta wavelength reflectance`, or `wavelength normalised reflectance`."""
    if len(roles) > 5:
        return True
    if Role.WAVELENGTH not in roles:
        return False
    last_named = max(i for i, r in enumerate(roles) if r in (Role.WAVELENGTH, Role.REFLECTANCE))
    return Role.UNKNOWN not in roles[:last_named]


def _roles(row: Row) -> list[Role]:
    return [parse_heading(cell).role for cell in row]


def _uncommented(row: Row) -> list[str]:
    first = row[0].lstrip(_COMMENT_CHARACTERS)
    return [first, *row[1:]] if first or not row[0] else list(row[1:])


def _is_units(line: Row) -> bool:
    """Such as VizieR's `nm` under `lambda`, or `(um) (-) (-)`."""
    words = [cell.strip("()[] ") for cell in line]
    names_a_column = {Role.REFLECTANCE, Role.NUMBER, Role.ERROR}.intersection(_roles(words))
    return any(map(canonical_unit, words)) and not names_a_column


def _keywords(preamble: Sequence[Row]) -> dict[str, str]:
    """Collect `key = value` and `key: value` lines, FITS cards, and rows of two cells."""
    header: dict[str, str] = {}
    for row in preamble:
        filled = [cell for cell in _uncommented(row) if cell]
        line = " ".join(filled)[:500]
        two_cells = len(filled) == 2 and not re.search("[=:]", filled[0] + filled[1][0])
        if entry := _KEY_AND_VALUE.match(": ".join(filled)[:500] if two_cells else line):
            value = entry[2] if entry[2] is not None else entry[3]
            header.setdefault(" ".join(entry[1].upper().split()), value.strip(' "'))
    return header


def _is_row_of_wavelengths(row: Row, decimal: str) -> bool:
    """In a table of one spectrum per row, the headings are themselves numbers."""
    if len(row) < _FEWEST_WAVELENGTHS_IN_A_ROW:
        return False
    values, _ = cells.to_numbers(list(filter(is_number, row)), decimal)
    rising = len(values) >= _FEWEST_WAVELENGTHS_IN_A_ROW and all(a < b for a, b in pairwise(values))
    return rising and bool(plausible_units(values))


def _is_transposed(rows: Sequence[Row]) -> bool:
    """Wavelength, reflectance and error each along a row, named in its first cell or not at all."""
    if len(rows) > 50:
        return False
    firsts = [row[0] for row in rows if len(row) > _FEWEST_WAVELENGTHS_IN_A_ROW and holds_data(row)]
    named = {Role.WAVELENGTH, Role.REFLECTANCE} <= set(_roles(firsts))
    unnamed = len(firsts) in (2, 3) and all(is_number(c) for row in rows for c in row if c)
    return named or unnamed
