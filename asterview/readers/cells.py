"""Find the table in rows of cells, below whatever titles and comments people put above it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import limits
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.readers.units import canonical_unit, plausible_units

Row = Sequence[str]

NULLS = ("", "-", "--", "---", "nan", "null", "none", "na", "n/a", "#n/a", "#div/0!", "indef", "?")
COMMENT_MARKS = ("#", "%", "!", "//", "\\")
_NUMBER = re.compile(
    r"[-+−]?(\d+([.,' \xa0\u202f]\d{3})*([.,]\d*)?(?<!,)|[.,]\d+)([eEdD][-+−]?\d+)?"
)
_ARRAY = re.compile(r"[(\[{]([-+\w.,\s]+[,\s][-+\w.\s]+)[)\]}]")
_SAMPLE_ROWS = 12
_HEADING_LINES = 4


@dataclass(frozen=True)
class Layout:
    """Where the data start, and what each column is."""

    first_row: int
    names: list[str]
    units: list[str]
    numeric: list[bool]
    decimal: str


def is_number(cell: str) -> bool:
    return len(cell) < 40 and _NUMBER.fullmatch(cell) is not None


def is_comment(row: Row) -> bool:
    return not any(row) or (row[0].startswith(COMMENT_MARKS) and row[0].lower() not in NULLS)


def holds_data(row: Row) -> bool:
    if is_comment(row):
        return False
    return sum(map(is_number, row)) >= 2 or any(_ARRAY.fullmatch(cell) for cell in row)


def sample_of_data(rows: Sequence[Row]) -> list[Row]:
    """A few rows from all over the table. Its last half is the least likely to be a preamble."""
    for part in (rows[len(rows) // 2 :], rows):
        step = max(1, len(part) // _SAMPLE_ROWS) if part is not rows else 1
        if sample := [row for row in part[::step] if holds_data(row)]:
            return sample
    return []


def find_layout(rows: Sequence[Row]) -> Layout:
    sample = sample_of_data(rows)
    if not sample:
        raise NotASpectrumError("not a spectrum: it has no columns of numbers")
    if max(map(len, sample)) > limits.MAX_COLUMNS:
        raise ReadError(f"it has more than {limits.MAX_COLUMNS:,} columns")
    numeric = [
        sum(map(is_number, cells)) >= sum(map(_is_text, cells))
        for cells in zip_longest(*sample, fillvalue="")
    ]

    def is_data(row: Row) -> bool:
        stray_text = any(n and _is_text(cell) for n, cell in zip(numeric, row, strict=False))
        return holds_data(row) and not stray_text

    first = next((i for i, row in enumerate(rows) if is_data(row)), None)
    if first is None:
        raise NotASpectrumError("not a spectrum: its numbers do not line up in columns")
    if len(rows) > first + 1 and _is_lone_numbers(rows[first], rows[first + 1]):
        first = next((i for i in range(first + 1, len(rows)) if is_data(rows[i])), first)
    decimal = _decimal_mark(sample)
    names, units = _headings(rows[:first], len(numeric))
    if not names and _is_row_of_wavelengths(rows[first], decimal):
        names, first = list(rows[first]), first + 1
    width = max(len(numeric), len(names))
    return Layout(
        first,
        [*names, *[""] * (width - len(names))],
        [*units, *[""] * (width - len(units))],
        [*numeric, *[True] * (width - len(numeric))],
        decimal,
    )


def table_from_rows(rows: Sequence[Row], preamble_separator: str = " ", part: str = "") -> Table:
    if _is_transposed(rows):
        rows = list(zip_longest(*(row for row in rows if not is_comment(row)), fillvalue=""))
    layout = find_layout(rows)
    body = [row for row in rows[layout.first_row :] if not is_comment(row)]
    cells = zip_longest(*body, fillvalue="")
    preamble = [preamble_separator.join(row) for row in rows[: layout.first_row]]
    return build_table(layout, list(cells), preamble, part)


def build_table(
    layout: Layout, cells: Sequence[Row | NDArray[Any]], preamble: Sequence[str], part: str = ""
) -> Table:
    columns = []
    unreadable = 0
    for name, unit, numeric, column in zip(
        layout.names, layout.units, layout.numeric, cells, strict=False
    ):
        if numeric:
            values, failures = to_numbers(column, layout.decimal)
            unreadable = max(unreadable, failures)
        else:
            values = text_or_arrays(column)
        columns.append(Column(name, values, unit))
    if not columns:
        raise NotASpectrumError("not a spectrum: it has a heading but no rows")
    notes = (f"{unreadable} rows have text in place of a number",) if unreadable else ()
    return Table(columns, header_from_preamble(preamble), part, notes)


def to_numbers(cells: Row | NDArray[Any], decimal: str) -> tuple[NDArray[np.float64], int]:
    """Return the values, and how many cells were neither numbers nor empty."""
    already_numbers = isinstance(cells, np.ndarray) and cells.dtype == np.float64
    if already_numbers or decimal == ".":
        try:
            return np.asarray(cells, dtype=np.float64), 0
        except ValueError:
            pass
    grouping = ("." if decimal == "," else ",") + "' \xa0\u202f"
    spelling = str.maketrans(f"{decimal}−dD", ".-ee", grouping)
    values = np.full(len(cells), np.nan)
    failures = 0
    for row, cell in enumerate(cells):
        cell = str(cell).strip()
        if is_number(cell) and _fits_decimal_mark(cell, decimal):
            values[row] = float(cell.translate(spelling))
        else:
            failures += cell.lower() not in NULLS
    return values, failures


def text_or_arrays(cells: Row | NDArray[Any]) -> NDArray[Any]:
    """Text stays text, unless the cells are arrays such as `[0.9, 1.0, 1.1]`."""
    if not (len(cells) and _ARRAY.fullmatch(str(cells[0]))):
        return np.asarray(cells, dtype=object)
    arrays = [re.split(r"\s*,\s*|\s+", str(cell).strip("()[]{} ")) for cell in cells]
    if len(set(map(len, arrays))) > 1:
        raise ReadError("the arrays in one column differ in length")
    values, _ = to_numbers([item for array in arrays for item in array], ".")
    return values.reshape(len(arrays), -1)


def header_from_preamble(lines: Sequence[str]) -> dict[str, str]:
    """Collect `key = value` and `key: value` lines, FITS cards among them."""
    header: dict[str, str] = {}
    for line in lines:
        line = line.lstrip("#%!/\\ \t")[:500]
        if line.startswith("HISTORY"):
            header["HISTORY"] = header.get("HISTORY", "")[-5000:] + line[7:].strip()
        elif entry := re.match(r"([^=:]+)[=:][\s,;]*(?:'([^']*)'|(.*?)(?: /.*)?$)", line):
            value = entry[2] if entry[2] is not None else entry[3]
            header.setdefault(" ".join(entry[1].upper().split()), value.strip(' \t,;"'))
    return header


def _is_text(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in NULLS


def _fits_decimal_mark(cell: str, decimal: str) -> bool:
    """The other mark may only group thousands: `0,95` among points is not 95."""
    other = "." if decimal == "," else ","
    grouped = rf"[-+−]?[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{decimal}\d*)?"
    return other not in cell or re.fullmatch(grouped, cell) is not None


def _decimal_mark(sample: Sequence[Row]) -> str:
    """The mark that cannot be grouping thousands. `4,350` and `4.350` leave it open."""
    cells = [cell for row in sample for cell in row if "," in cell and is_number(cell)]
    if not cells:
        return "."
    cells += [cell for row in sample for cell in row if "." in cell and is_number(cell)]
    fits = Counter(mark for cell in cells for mark in ".," if _fits_decimal_mark(cell, mark))
    return "." if fits["."] > fits[","] else ","


def _is_lone_numbers(row: Row, following: Row) -> bool:
    """Column numbers, or a date, on a line above the headings."""
    return any(parse_heading(cell).role is Role.WAVELENGTH for cell in following if _is_text(cell))


def _headings(preamble: Sequence[Row], width: int) -> tuple[list[str], list[str]]:
    """The nearest line above the data that reads as headings, and a line of units below it."""
    lines = [_uncommented(row) for row in preamble if any(row)][-_HEADING_LINES:]
    lines = [line for line in lines if any(cell.strip("-=_ ") for cell in line)]
    units: list[str] = []
    for line in reversed(lines):
        if not units and len(lines) > 1 and _is_units(line):
            units = [cell.strip("()[] ") for cell in line]
            continue
        roles = [parse_heading(cell).role for cell in line]
        known = Role.WAVELENGTH in roles or Role.REFLECTANCE in roles or Role.NUMBER in roles
        prose = any(cell.endswith(":") or cell == "=" for cell in line)
        if not prose and (len(line) == width or (known and width < len(line) <= width + 2)):
            if known or (line is lines[-1] and all(line[1:])):
                return line, units[: len(line)]
    return [], units[:width]


def _uncommented(row: Row) -> list[str]:
    first = row[0].lstrip("#%!/\\ ")
    return [first, *row[1:]] if first or not row[0] else list(row[1:])


def _is_units(line: Row) -> bool:
    """Such as VizieR's `nm` under `lambda`, or `(um) (-) (-)`."""
    cells = [cell.strip("()[] ") for cell in line]
    roles = {parse_heading(cell).role for cell in cells}
    has_unit = any(canonical_unit(cell) for cell in cells)
    return has_unit and not roles & {Role.REFLECTANCE, Role.NUMBER, Role.ERROR}


def _is_row_of_wavelengths(row: Row, decimal: str) -> bool:
    """In a table of one spectrum per row, the headings are themselves numbers."""
    cells = [cell for cell in row if is_number(cell)]
    if len(cells) < 8:
        return False
    values, _ = to_numbers(cells, decimal)
    return bool(plausible_units(values)) and all(a < b for a, b in pairwise(values))


def _is_transposed(rows: Sequence[Row]) -> bool:
    """Rows that start with `wavelength` and `reflectance`, and go on with numbers."""
    if len(rows) > 50:
        return False
    roles = {parse_heading(row[0]).role for row in rows if len(row) > 8 and holds_data(row)}
    return {Role.WAVELENGTH, Role.REFLECTANCE} <= roles
