"""Part rows of cells into tables, where new headings or a new object interrupt the data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from asterview.errors import NotASpectrumError
from asterview.readers.cells import Row, is_number, with_error_bars_apart
from asterview.readers.headings import Role
from asterview.readers.layout import is_mostly_numbers, table_from_rows
from asterview.readers.preamble import keywords_in, roles_of
from asterview.readers.table import Table

_FEWEST_ROWS = 3
# `Arm: red` or `Order: 3` starts another segment of the same spectrum, and these do not.
_STARTS_A_SPECTRUM = re.compile(r"OBJ|TARG|ASTEROID|NAME|DATE|TIME|JD|UNIT|^UTC?$")


def tables_from_rows(rows: Sequence[Row], split_at_blanks: bool = False) -> list[Table]:
    """Return a table for each block of rows.

    A later block has the first one's keywords and the previous one's headings, unless it gives
    its own.

    Parameters
    ----------
    rows : sequence of sequence of str
        The cells of a text file or a sheet.
    split_at_blanks : bool
        Whether blanks parted the cells, so that any sentence looks like a row of headings.
    """
    rows = with_error_bars_apart(rows)
    starts = list(_block_starts(rows))
    if not starts:
        return [table_from_rows(rows, split_at_blanks)]

    tables: list[Table] = []
    for number, (start, stop) in enumerate(zip([0, *starts], [*starts, None], strict=True), 1):
        try:
            table = table_from_rows(rows[start:stop], split_at_blanks)
        except NotASpectrumError:
            table = Table([])
        if tables:
            table = _continuing(table, tables[0], tables[-1])
        tables.append(replace(table, part=str(number)))
    return tables


def _block_starts(rows: Sequence[Row]) -> Iterator[int]:
    """Yield the first row of each block after the first."""
    heading: Row = ()
    keywords: dict[str, str] = {}
    is_first = True
    for start, text in _text_before_data(rows):
        new_heading = next((row for row in reversed(text) if _is_heading(row)), heading)
        new_keywords = keywords_in(text)
        is_another = any(
            _STARTS_A_SPECTRUM.search(key) and keywords.get(key, value) != value
            for key, value in new_keywords.items()
        )
        if not is_first and (is_another or list(new_heading) != list(heading)):
            yield start
        heading, is_first = new_heading, False
        keywords |= new_keywords


def _text_before_data(rows: Sequence[Row]) -> Iterator[tuple[int, list[Row]]]:
    """Yield, for each run of data, where the text above it starts, and that text."""
    text: list[Row] = []
    start = data_rows = 0
    for position, row in enumerate(rows):
        if not any(row):
            continue
        if is_number(row[0]) or is_mostly_numbers(row):
            data_rows += 1
            if data_rows == _FEWEST_ROWS:
                yield start, text
                text = []
            continue
        if not text:
            start = position
        text.append(row)
        data_rows = 0


def _is_heading(row: Row) -> bool:
    roles = roles_of(row[:20])
    return Role.WAVELENGTH in roles and Role.REFLECTANCE in roles


def _continuing(table: Table, first: Table, previous: Table) -> Table:
    columns = table.columns
    if len(columns) == len(previous.columns) and not any(column.name for column in columns):
        pairs = zip(previous.columns, columns, strict=True)
        columns = [replace(above, values=own.values) for above, own in pairs]
    return replace(table, columns=columns, header={**first.header, **table.header})
