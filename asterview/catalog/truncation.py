"""The signs that a data set's file was cut short.

A cut gzip or zip shows when it is unpacked. Text and tar have to be looked at.
"""

import csv
import re
import tarfile
from pathlib import Path

from asterview.catalog.datasets import Dataset
from asterview.errors import DataError, ReadError
from asterview.readers.files import Folder
from asterview.spectra import gaia

_END_OF_TAR = bytes(2 * tarfile.BLOCKSIZE)
# How much of a file's end is looked at. Both are our choice.
_TAIL_BYTES = 100_000
_ROWS_COMPARED = 100


def refuse_cut_file(dataset: Dataset, path: Path) -> None:
    """Raise a `DataError` if the file shows that its end is missing."""
    file = Folder(path.parent).file(path)
    if file.suffix == ".zip":
        return
    try:
        data = file.read()
    except ReadError as error:
        raise DataError(str(error)) from error

    if file.suffix == ".tar":
        sign = "" if data.endswith(_END_OF_TAR) else "the archive lacks its end"
    elif data.endswith(b"\0"):
        sign = "its end was never written"
    elif data[:_TAIL_BYTES].lstrip().startswith(b"{"):
        sign = _sign_in_json(data)
    elif file.suffix == ".csv":
        sign = _sign_in_delimited(data)
    else:
        sign = _sign_in_fixed_width(data)
    if not sign and dataset.key == "gaia":
        sign = _sign_in_gaia(data, dataset.slot(path.name))
    if sign:
        raise DataError(f"it is cut short: {sign}")


def _sign_in_json(data: bytes) -> str:
    """Look for the closing brace. A cut that leaves one last is met when the text is parsed."""
    return "" if data[-_TAIL_BYTES:].rstrip().endswith(b"}") else "its JSON is not closed"


def _last_lines(data: bytes) -> list[str]:
    lines = [line.decode("latin-1") for line in data[-_TAIL_BYTES:].splitlines()]
    if len(data) > _TAIL_BYTES:
        del lines[0]  # It is only the end of a line.
    rows = [line for line in lines if line and not line.startswith("#")]
    return rows[-_ROWS_COMPARED:]


def _sign_in_delimited(data: bytes) -> str:
    lines = list(filter(str.strip, _last_lines(data)))
    cells = [len(next(csv.reader([line]))) for line in lines]
    if len(lines) > 1 and (cells[-1] < min(cells[:-1]) or lines[-1].count('"') % 2):
        return "its last row is incomplete"
    return ""


def _sign_in_fixed_width(data: bytes) -> str:
    widths = list(map(len, _last_lines(data)))
    if len(widths) > 1 and widths[-1] < min(widths[:-1]) and not data.endswith((b"\n", b"\r")):
        return "its last line is shorter than the others, and has no line break"
    return ""


def _sign_in_gaia(data: bytes, slot: str) -> str:
    """Count the last asteroid's bands, and the asteroids of a file whose length is known."""
    heading = re.search(rb"^[^#\r\n].*", data, re.M)
    if heading is None:
        return "it has no rows"
    names = next(csv.reader([heading[0].decode("latin-1")]))
    rows = [dict(zip(names, row, strict=False)) for row in csv.reader(_last_lines(data))]
    last = rows[-1] if rows else {}
    bands = sum(row.get("number_mp") == last.get("number_mp") for row in rows)
    stated = last.get("nb_samples", "")
    if stated.isdecimal() and bands < min(int(stated), _ROWS_COMPARED):
        return f"its last asteroid has {bands} of its {stated} bands"

    preamble = data[: heading.start()].decode("latin-1")
    is_archives_own = gaia.release_named_in(preamble) == gaia.RELEASE
    if is_archives_own and last.get("solution_id") == str(gaia.SOLUTION_ID):
        asteroids = len(data[heading.end() :].strip().splitlines()) // len(gaia.BANDS)
        expected = gaia.BULK_ASTEROIDS.get(slot, 0)
        if asteroids < expected:
            return f"it has {asteroids:,} of the {expected:,} asteroids of the archive's file"
    return ""
