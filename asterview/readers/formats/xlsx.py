"""Excel workbooks: every sheet that holds a table."""

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from openpyxl import load_workbook

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import limits
from asterview.readers.archives import check_expansion
from asterview.readers.blocks import tables_from_rows
from asterview.readers.files import File
from asterview.readers.table import Table
from asterview.spectra.asteroid import Asteroid, designation


def read(file: File, data: bytes) -> list[Table]:
    """Return the tables of every sheet. A sheet that holds only text gives one with no columns."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = package.infolist()
        check_expansion(sum(part.file_size for part in parts), len(parts))
        if "xl/workbook.xml" not in package.namelist():
            raise NotASpectrumError("a zip archive that is inside another, or not named .zip")
    sheets: dict[str, list[Table]] = {}
    without_table = []
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs write the wrong ones.
            rows = _rows(sheet.iter_rows(values_only=True))
            try:
                sheets[sheet.title] = tables_from_rows(rows)
            except NotASpectrumError:
                if any(map(any, rows)):
                    without_table.append(Table([], part=sheet.title))

    several = len(sheets) > 1
    tables = []
    for title, blocks in sheets.items():
        for table in blocks:
            header = _named(title, several) | dict(table.header)
            part = f"{title} {table.part}".strip() if several else table.part
            tables.append(replace(table, header=header, part=part))
    return tables + without_table


def _named(title: str, several: bool) -> dict[str, str]:
    """In a workbook of several spectra, sheets are named after their asteroids."""
    asteroid = Asteroid.parse(title)
    is_asteroid = designation(asteroid.name) or (asteroid.number and asteroid.name)
    generic = re.search(r"\d$|data|spectr", title, re.I)
    return {"OBJECT": title} if is_asteroid or (several and not generic) else {}


def _rows(values: Iterable[tuple[object, ...]]) -> list[list[str]]:
    rows = []
    room = limits.MAX_SHEET_CELLS
    for row in values:
        room -= len(row) + 1
        if room < 0:
            raise ReadError(f"a sheet has more than {limits.MAX_SHEET_CELLS:,} cells")
        rows.append(["" if cell is None else str(cell).strip() for cell in row])
    return rows
