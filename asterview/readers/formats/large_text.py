"""One long table of delimited text, parsed by pandas, whole or a chunk at a time."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from asterview.errors import ReadError
from asterview.readers import cells, limits
from asterview.readers.colour_headings import photometry_in
from asterview.readers.formats.text_rows import BLANKS, REMARK, encoding_of, open_text, rows_of
from asterview.readers.headings import Role
from asterview.readers.layout import Layout, build_table, find_layout
from asterview.readers.preamble import roles_of
from asterview.readers.table import Table
from asterview.threads import in_threads

# These are our choices.
_HEAD_LINES = 2000  # The table's layout is learned from these.
_USUAL_PREAMBLE_LINES = 150
_SAMPLING_STEP = 13  # A prime, so that it meets each of Gaia's 16 bands.

_COMMENT = re.compile(rf"(?:^[ \t]*|(?<=\d)[ \t]+){REMARK}", re.MULTILINE)
_NULLS = [*cells.NULLS, *cells.SPREADSHEET_ERRORS, "NaN", "NULL"]


@dataclass(frozen=True)
class _Head:
    """What the first lines of a file say of its table."""

    encoding: str
    separator: str
    layout: Layout

    @property
    def has_key(self) -> bool:
        """Whether each row says whose it is. What stands between spectra then cannot matter."""
        names = self.layout.names
        has_asteroids = not {Role.NUMBER, Role.NAME}.isdisjoint(roles_of(names))
        return has_asteroids or bool(photometry_in(names))


def read_long_table(data: bytes) -> Table | None:
    """Return a file's one table, or None if the text needs reading line by line."""
    head = _head_of(data)
    if head is None:
        return None
    body, has_comments = _body(data, head.encoding, head.layout.first_row)
    if has_comments and not head.has_key:
        return None
    table = build_table(head.layout, _parse(body, head))
    has_stray_text = table.notes != head.layout.notes
    if has_stray_text and not head.has_key:
        return None
    return table


def read_chunks(first: bytes, rest: Iterator[bytes]) -> Iterator[Table | None]:
    """Yield a table for each chunk of a file, or None on finding that it must be read whole.

    The chunks end at the ends of lines. Each table's notes speak for all the rows so far.
    """
    try:
        head = _head_of(first)
    except ReadError:
        head = None
    # UTF-16 has a byte after the one at which the chunks are cut.
    if head is None or not head.has_key or head.encoding.startswith("utf_16"):
        yield None
        return
    unreadable = [0] * len(head.layout.numeric)
    # No thread starts unless the caller, having seen the first chunk, wants more.
    first_columns = _parse_chunk(first, head, head.layout.first_row)
    for columns in chain([first_columns], in_threads(partial(_parse_chunk, head=head), rest)):
        if columns is None:
            yield None
            return
        for place, is_numeric in enumerate(head.layout.numeric):
            if is_numeric:
                columns[place], failures = cells.to_numbers(columns[place], head.layout.decimal)
                unreadable[place] += failures
        yield build_table(head.layout, columns, max(unreadable))


def _parse_chunk(chunk: bytes, head: _Head, lines_above: int = 0) -> list[NDArray[Any]] | None:
    body, _ = _body(chunk, head.encoding, lines_above)
    try:
        # In pieces, pandas would warn of stray text, and a thread cannot silence it safely.
        return _parse(body, head, in_pieces=False)
    except ReadError:
        return None  # A quoted cell may go on in the next chunk.


def _head_of(data: bytes) -> _Head | None:
    """Return None for a table with cells such as `0.95 ± 0.01`, which pandas cannot part."""
    encoding = encoding_of(data)
    next_line = partial(open_text(data, encoding).readline, limits.MAX_LINE_CHARACTERS)
    lines = list(islice(iter(next_line, ""), _HEAD_LINES))
    if len(lines) == _HEAD_LINES:
        # Of a catalogue with the usual preamble, a sample of the lines says as much as all of them.
        sample = lines[:_USUAL_PREAMBLE_LINES] + lines[_USUAL_PREAMBLE_LINES::_SAMPLING_STEP]
        with suppress(ReadError):
            head = _head_in(sample, encoding)
            if head and head.has_key and head.layout.first_row < _USUAL_PREAMBLE_LINES - 1:
                return head
    return _head_in(lines, encoding)


def _head_in(lines: list[str], encoding: str) -> _Head | None:
    rows, separator = rows_of(lines)
    if cells.with_error_bars_apart(rows) is not rows:
        return None
    return _Head(encoding, separator, find_layout(rows, separator == BLANKS))


def _body(data: bytes, encoding: str, lines_above: int) -> tuple[IO[Any], bool]:
    """Return the text below some lines without its comments, and whether it had any."""
    if encoding.startswith("utf_8") and data.isascii() and b"\r" not in data:
        plain = io.BytesIO(data)  # pandas is quicker with bytes, and these need no decoding.
        for _ in range(lines_above):
            plain.readline()
        if data.find(b"#", plain.tell()) < 0:
            return plain, False
    stream = open_text(data, encoding)
    marks_above = sum(stream.readline().count("#") for _ in range(lines_above))
    if b"#" not in data or data.count(b"#") <= marks_above:
        return stream, False
    text, comment_count = _COMMENT.subn("", stream.read())
    return io.StringIO(text), comment_count > 0


def _parse(body: IO[Any], head: _Head, in_pieces: bool = True) -> list[NDArray[Any]]:
    import pandas as pd

    layout = head.layout
    names = [str(place) for place in range(len(layout.numeric))]
    of_numbers = [name for name, numeric in zip(names, layout.numeric, strict=True) if numeric]
    of_text = set(names).difference(of_numbers)
    try:
        frame = pd.read_csv(
            body,
            sep=r"\s+" if head.separator == BLANKS else head.separator,
            names=names,
            index_col=False,
            usecols=lambda column: True,  # Tolerates rows with extra cells.
            skipinitialspace=True,
            decimal=layout.decimal if layout.decimal != head.separator else ".",
            dtype=dict.fromkeys(of_text, object),
            keep_default_na=False,
            na_values=dict.fromkeys(of_numbers, _NULLS),
            low_memory=in_pieces,
        )
    except ValueError as error:
        raise ReadError(f"the table is damaged: {str(error).strip()}") from error
    columns = []
    for _, column in frame.items():
        is_numbers = column.dtype.kind in "iuf"
        columns.append(column.to_numpy(np.float64 if is_numbers else object))
    return columns
