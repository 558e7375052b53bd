"""Delimited text: survey files, CSV, TSV, ECSV, M4AST and Spextool text, pasted columns."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import TextIO
from unicodedata import normalize

import numpy as np
from charset_normalizer import from_bytes

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import cells, layout, limits
from asterview.readers.blocks import tables_from_rows
from asterview.readers.files import File
from asterview.readers.headings import Role
from asterview.readers.preamble import roles_of
from asterview.readers.table import Column, Table

_BLANKS = " "
_SEPARATORS = (_BLANKS, "\t", ";", ",", "|")
_HEAD_BYTES = 1 << 16
_HEAD_LINES = 2000
_FEWEST_BARE_ROWS, _MOST_BARE_COLUMNS = 50, 4  # Other shapes may hold one spectrum to a row.
# pandas parses ten times faster, but takes longer to import than a small file takes to read.
_LARGE_FILE_BYTES = 1 << 20
_WORD = re.compile(
    r'"([^"]*)"|(\S+(?:\s*[(\[][^)\],]{0,30}[)\]])?)'
)  # A unit stays with its heading.
_REMARK = rf"(?!{'|'.join(map(re.escape, cells.SPREADSHEET_ERRORS))})#.*"
_TRAILING_COMMENT = re.compile(rf"^([-+.,;\deE \t]*\d)[ \t]+{_REMARK}")
_COMMENT = re.compile(rf"(?:^[ \t]*|(?<=\d)[ \t]+){_REMARK}", re.MULTILINE)
_NOT_A_MEASUREMENT = re.compile(rb"\s*(0\d|[01]\s+[12]\s)")  # A padded number, or a ruler.
_SPACED_ERROR_BAR = re.compile(r" (?:±|\+/?-) ")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read(file: File, data: bytes) -> list[Table]:
    """Return a table for each block of rows."""
    is_large = len(data) > _LARGE_FILE_BYTES
    if not is_large and (bare := _bare_numbers(data)):
        return [bare]
    if is_large and (table := _large_table(data)):
        return [table]
    rows, separator = _rows_of(list(open_text(data)))
    return tables_from_rows(rows, separator == _BLANKS)


def _rows_of(lines: list[str]) -> tuple[list[list[str]], str]:
    """Return the lines' cells, and the separator between them."""
    if any("\0" in line for line in lines[:20]):
        raise NotASpectrumError("not a spectrum: it is a binary file")
    if max(map(len, lines), default=0) >= limits.MAX_LINE_CHARACTERS:
        raise ReadError(f"it has a line of more than {limits.MAX_LINE_CHARACTERS:,} characters")
    lines = [line if line.isascii() else normalize("NFKC", line) for line in lines]
    lines = [_TRAILING_COMMENT.sub(r"\1", line) if "#" in line else line for line in lines]
    separator = _find_separator(lines)
    return _split(lines, separator), separator


def _large_table(data: bytes) -> Table | None:
    """Parse one long table with pandas. Return None if the text needs reading line by line."""
    stream = open_text(data)
    next_line = partial(stream.readline, limits.MAX_LINE_CHARACTERS)
    lines = list(islice(iter(next_line, ""), _HEAD_LINES))
    rows, separator = _rows_of(lines)
    if cells.with_error_bars_apart(rows) is not rows:
        return None
    found = layout.find_layout(rows, separator == _BLANKS)
    # A column of asteroids parts the spectra, so what stands between them cannot matter.
    has_key = not {Role.NUMBER, Role.NAME}.isdisjoint(roles_of(found.names))
    stream.seek(0)
    marks_above = sum(stream.readline().count("#") for _ in range(found.first_row))
    body: TextIO = stream
    if data.count(b"#") > marks_above:
        text, comments = _COMMENT.subn("", stream.read())
        if comments and not has_key:
            return None
        body = io.StringIO(text)
    table = layout.build_table(found, _parse_large(body, separator, found))
    has_stray_text = table.notes != found.notes
    return None if has_stray_text and not has_key else table


def _bare_numbers(data: bytes) -> Table | None:
    """Most survey files are even columns of numbers and nothing else, which numpy reads at once."""
    if data.translate(None, b"0123456789.eE+- \t\r\n") or _NOT_A_MEASUREMENT.match(data):
        return None
    try:
        values = np.loadtxt(data.splitlines(), comments=None, ndmin=2)
    except ValueError:
        return None
    is_upright = len(values) > _FEWEST_BARE_ROWS and 1 < values.shape[1] <= _MOST_BARE_COLUMNS
    return Table([Column("", column) for column in values.T.copy()]) if is_upright else None


def open_text(data: bytes) -> io.TextIOWrapper:
    match = from_bytes(data[:_HEAD_BYTES], cp_isolation=_ENCODINGS, steps=1, threshold=1e9).best()
    if match is None:
        raise NotASpectrumError("not a spectrum: it is a binary file")
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")


def _split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == _BLANKS:
        lines = (_SPACED_ERROR_BAR.sub("±", line) for line in lines)
        return [
            [quoted or word for quoted, word in _WORD.findall(line)]
            if '"' in line or "(" in line or "[" in line
            else line.split()
            for line in lines
        ]
    try:
        # Line by line, so that a stray quote in a comment cannot swallow the rows below it.
        return [
            [
                cell.strip()
                for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            for line in lines
        ]
    except csv.Error as error:
        raise NotASpectrumError(f"not a spectrum: {error}") from error


def _find_separator(lines: Sequence[str]) -> str:
    """The separator that leaves the fewest cells which are not numbers."""
    lines = [line for line in lines if not line.startswith(layout.COMMENT_MARKS) and line.strip()]
    sample = lines[len(lines) // 2 :: max(1, len(lines) // 12)]
    present = [s for s in _SEPARATORS[1:] if any(s in line for line in sample)]
    if not present:
        return _BLANKS

    def score(separator: str) -> tuple[int, float]:
        split = cells.with_error_bars_apart(_split(sample, separator))
        rows = [row for row in split if layout.holds_data(row)]
        filled = [cell for row in rows for cell in row if cell]
        words = sum(not (cells.is_number(cell) or cells.is_array(cell)) for cell in filled)
        return len(rows), -words / max(len(filled), 1)

    # On a tie a real separator beats blanks, because only it can mark an empty cell.
    best = max([*present, _BLANKS], key=score)
    if best == "\t" and any(re.match(r"\s*\t|.*\t\t\S", line) for line in sample):
        widths = {len(row) for row in _split(lines, _BLANKS) if layout.holds_data(row)}
        return _BLANKS if len(widths) == 1 else best  # The tabs only align the columns.
    return best


def _parse_large(
    stream: TextIO, separator: str, found: layout.Layout
) -> list[np.typing.NDArray[np.generic]]:
    import pandas as pd

    numeric = {str(position): is_numeric for position, is_numeric in enumerate(found.numeric)}
    nulls = [*cells.NULLS, *cells.SPREADSHEET_ERRORS, "NaN", "NULL"]
    try:
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if separator == _BLANKS else separator,
            names=list(numeric),
            index_col=False,
            usecols=lambda column: True,  # Tolerates rows with extra cells.
            skipinitialspace=True,
            decimal=found.decimal if found.decimal != separator else ".",
            dtype={name: "category" for name in numeric if not numeric[name]},
            keep_default_na=False,
            na_values={name: nulls for name in numeric if numeric[name]},
        )
    except ValueError as error:
        raise ReadError(f"the table is damaged: {str(error).strip()}") from error
    return [
        column.to_numpy(np.float64 if column.dtype.kind in "iuf" else object)
        for _, column in frame.items()
    ]
