"""Numbers as people and spreadsheets spell them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview.errors import ReadError

Row = Sequence[str]

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!")
NULLS = (
    *("", "-", "--", "---", "nan", "null", "none", "na", "n/a", "indef", "?"),
    *(error.lower() for error in SPREADSHEET_ERRORS),
)
_LONGEST_NUMBER = 39  # In characters. The limit keeps the pattern quick on any text.
_LONGEST_ERROR_BAR = 100
_SAMPLE_ROWS = 10
_GROUPING = "' \xa0\u202f"
_NUMBER = re.compile(
    rf"[-+−]?(\d+([.,{_GROUPING}]\d{{3}})*([.,]\d*)?(?<!,)|[.,]\d+)([eEdD][-+−]?\d+)?( ?%)?"
)
_PLUS_OR_MINUS = re.compile(r" ?(?:±|\+/?-) ?")
_ARRAY = re.compile(r"[(\[{]\s*+(?:(?:[-+.\de]++|nan|null)[,\s]*+){5,}+[)\]}]", re.I)


def is_number(cell: str) -> bool:
    """Return whether a cell is a number, with either decimal mark."""
    if len(cell) > _LONGEST_NUMBER:
        return False
    is_plain = cell.replace(".", "", 1).isdecimal()  # As most are, and this test is quicker.
    return is_plain or _NUMBER.fullmatch(cell) is not None


def is_array(cell: str) -> bool:
    """Return whether a cell holds a whole array, such as `[0.9, 1.0, 1.1, 1.1, 1.0]`."""
    return _ARRAY.fullmatch(cell) is not None


def is_text(cell: str) -> bool:
    """Return whether a cell is neither a number nor a way to say that there is none."""
    return not is_number(cell) and cell.lower() not in NULLS


def with_error_bars_apart(rows: Sequence[Row]) -> Sequence[Row]:
    """Return the rows with each column of cells such as `0.95 ± 0.01` split in two."""
    sample = rows[len(rows) // 2 :: max(1, len(rows) // _SAMPLE_ROWS)]
    places = {i for row in sample for i, cell in enumerate(row) if _has_error_bar(cell)}
    if not places:
        return rows
    split_rows = []
    for row in rows:
        split = list(row)
        for place in sorted(places, reverse=True):
            if place < len(row) and len(row) > 1:
                split[place : place + 1] = _value_and_error(row[place])
        split_rows.append(split)
    return split_rows


def _has_error_bar(cell: str) -> bool:
    parts = _PLUS_OR_MINUS.split(cell[:_LONGEST_ERROR_BAR])
    return len(parts) == 2 and all(map(is_number, parts))


def _value_and_error(cell: str) -> list[str]:
    if _has_error_bar(cell):
        return _PLUS_OR_MINUS.split(cell)
    heading = _PLUS_OR_MINUS.split(cell[:_LONGEST_ERROR_BAR])[0]
    return [heading, f"{heading} error" if is_text(cell) else ""]


def decimal_mark(cells: Iterable[str]) -> str:
    """Return the mark that cannot be grouping thousands. `4,350` and `4.350` leave it open."""
    cells = list(cells)
    if not any("," in cell and is_number(cell) for cell in cells):
        return "."
    numbers = [cell for cell in cells if is_number(cell)]
    with_point = sum(_fits_mark(cell, ".") for cell in numbers)
    with_comma = sum(_fits_mark(cell, ",") for cell in numbers)
    return "." if with_point > with_comma else ","


def to_numbers(cells: Row | NDArray[Any], decimal: str) -> tuple[NDArray[np.float64], int]:
    """Return the values, and how many cells were neither numbers nor empty."""
    already_numbers = isinstance(cells, np.ndarray) and cells.dtype == np.float64
    if already_numbers or decimal == ".":
        try:
            return np.asarray(cells, dtype=np.float64), 0
        except ValueError:
            pass
    other_mark = "." if decimal == "," else ","
    spelling = str.maketrans(f"{decimal}−dD", ".-ee", f"{other_mark}{_GROUPING}%")
    values = np.full(len(cells), np.nan)
    failures = 0
    for row, cell in enumerate(cells):
        if isinstance(cell, float):  # pandas has already parsed part of this column.
            values[row] = cell
            continue
        text = str(cell).strip()
        if is_number(text) and _fits_mark(text, decimal):
            values[row] = float(text.translate(spelling))
            if text.endswith("%"):
                values[row] /= 100
        elif text.lower() not in NULLS:
            failures += 1
    return values, failures


def text_or_arrays(cells: Row | NDArray[Any]) -> NDArray[Any]:
    """Return cells as text, or as rows of numbers if each holds an array."""
    if not (len(cells) and is_array(str(cells[0]))):
        return np.asarray(cells, dtype=object)
    arrays = [re.split(r"\s*,\s*|\s+", str(cell).strip("()[]{} ")) for cell in cells]
    width = len(arrays[0])
    if any(len(array) != width for array in arrays):
        raise ReadError("the arrays in one column differ in length")
    numbers, _ = to_numbers([item for array in arrays for item in array], ".")
    return numbers.reshape(-1, width)


def _fits_mark(cell: str, decimal: str) -> bool:
    """The other mark may only group thousands: `0,95` among points is not 95."""
    other = "." if decimal == "," else ","
    grouped = rf"[-+−]?[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{decimal}\d*)?"
    return other not in cell or re.fullmatch(grouped, cell) is not None
