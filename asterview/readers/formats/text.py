"""Delimited text: survey files, CSV, TSV, ECSV, M4AST and Spextool text, pasted columns.

The parsers of anything but bare numbers are imported when a file needs them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from asterview.errors import ReadError
from asterview.readers.files import File
from asterview.readers.table import Column, Table
from asterview.spectra.spectrum import Floats

# These are our choices.
# pandas parses ten times faster, but takes longer to import than a small file takes to read.
_FEWEST_BYTES_FOR_PANDAS = 1024**2
# A table of bare numbers that is shorter or wider may hold one spectrum to a row.
_FEWEST_BARE_ROWS = 50
_MOST_BARE_COLUMNS = 4
_ROWS_READ_WITH_THE_HEAD = 8  # And one more for each of its lines, which they must outnumber.

_BYTES_OF_NUMBERS = b"0123456789.eE+-, \t\r\n"
_NOT_A_MEASUREMENT = re.compile(rb"\s*(0\d|[01][\s,]+[12][\s,])")  # A padded number, or a ruler.


def read(file: File, data: bytes) -> list[Table]:
    """Return a table for each block of rows."""
    if len(data) > _FEWEST_BYTES_FOR_PANDAS:
        from asterview.readers.formats.large_text import read_long_table

        table = read_long_table(data)
    else:
        table = _plain_table(data)
    return [table] if table else _tables_cell_by_cell(data)


def read_chunks(first: bytes, rest: Iterator[bytes]) -> Iterator[Table | None]:
    """Yield one long table a chunk at a time, as `large_text.read_chunks` does."""
    from asterview.readers.formats import large_text

    return large_text.read_chunks(first, rest)


def _tables_cell_by_cell(data: bytes) -> list[Table]:
    from asterview.readers.blocks import tables_from_rows
    from asterview.readers.formats.text_rows import BLANKS, open_text, rows_of

    rows, separator = rows_of(list(open_text(data)))
    return tables_from_rows(rows, separator == BLANKS)


def _plain_table(data: bytes) -> Table | None:
    """Most files end in even columns of numbers and nothing else, which numpy reads at once."""
    head, body = _head_and_body(data)
    lines = body.decode().splitlines()
    if len(lines) <= _FEWEST_BARE_ROWS or _NOT_A_MEASUREMENT.match(body):
        return None
    try:
        rows = np.loadtxt(lines, comments=None, delimiter="," if b"," in body else None, ndmin=2)
    except ValueError:
        return None
    if len(rows) <= _FEWEST_BARE_ROWS:
        return None
    columns = list(rows.T.copy())
    if head:
        return _under_head(head, lines, columns)
    if not 1 < len(columns) <= _MOST_BARE_COLUMNS:
        return None
    return Table([Column("", values) for values in columns])


def _head_and_body(data: bytes) -> tuple[bytes, bytes]:
    """Part a file below its last line that holds anything but numbers."""
    others = data.translate(None, delete=_BYTES_OF_NUMBERS)
    if not others:
        return b"", data
    _, _, body = data[data.rfind(others[-1]) :].partition(b"\n")
    return data[: len(data) - len(body)], body


def _under_head(head: bytes, lines: list[str], columns: list[Floats]) -> Table | None:
    """Return the table that a head and its first rows make, with all the rows in their place.

    It is None unless those first rows are read just as numpy read them.
    """
    count = _ROWS_READ_WITH_THE_HEAD + head.count(b"\n")
    first_rows = list(islice(filter(str.strip, lines), count))
    try:
        table, *others = _tables_cell_by_cell(head + "\n".join(first_rows).encode())
    except ReadError:
        return None
    if others or table.ragged or len(table.columns) != len(columns):
        return None
    whole = []
    for column, values in zip(table.columns, columns, strict=True):
        if column.values.tolist() != values[:count].tolist():
            return None
        whole.append(replace(column, values=values))
    return replace(table, columns=whole)
