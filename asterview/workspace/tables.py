"""Write rows as CSV, JSON, ECSV or VOTable."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, TextIO

from asterview.errors import AsterViewError
from asterview.folders import written_atomically

Cell = str | int | float | None
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NO_TEXT = (".fits", ".pdf", ".png", ".svg", ".xls", ".xlsx", ".zip", ".gz", ".asterview")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Rows:
    """`columns` gives each one's type. None is an empty cell. It can be written only once."""

    columns: Mapping[str, type]
    rows: Iterable[list[Cell]]


Writer = Callable[[Rows, TextIO], None]


def write_csv(table: Rows, stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(table.columns)
    writer.writerows(_without_formulas(table))


def write_json(table: Rows, stream: TextIO) -> None:
    records = (json.dumps(dict(zip(table.columns, row, strict=True))) for row in table.rows)
    stream.write("[\n" + ",\n".join(records) + "\n]\n")


def write_ecsv(table: Rows, stream: TextIO) -> None:
    safe = _for_astropy(Rows(table.columns, _without_formulas(table)))
    safe.write(stream, format="ascii.ecsv", delimiter=",")


def write_votable(table: Rows, stream: TextIO) -> None:
    _for_astropy(table).write(encoded := BytesIO(), format="votable")
    stream.write(encoded.getvalue().decode())


WRITERS: dict[str, Writer] = {
    **{"csv": write_csv, "json": write_json, "ecsv": write_ecsv},
    **dict.fromkeys(("votable", "vot", "xml"), write_votable),
}
"""By format, and by a file's suffix."""


def save(table: Rows, path: Path, inputs: Iterable[str], write: Writer | None = None) -> None:
    """Replace `path` only once the whole table is written."""
    refuse_to_overwrite(path, inputs)
    if path.suffix.lower() in _NO_TEXT:
        raise AsterViewError(f"{path}: a table's name must end in .csv, .json, .ecsv or .vot")
    write = write or WRITERS.get(path.suffix.lower()[1:], write_csv)
    is_device = path.exists() and not path.is_file()  # Such as /dev/null, which must stay.
    with (
        nullcontext(path) if is_device else written_atomically(path.resolve()) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace") as stream,
    ):
        write(table, stream)


def refuse_to_overwrite(path: Path, inputs: Iterable[str]) -> None:
    if path.exists() and path.resolve() in {Path(name).resolve() for name in inputs}:
        raise AsterViewError(f"{path} is one of the inputs: choose another output file")


def _without_formulas(table: Rows) -> Iterator[list[Cell]]:
    texts = [place for place, kind in enumerate(table.columns.values()) if kind is str]
    for row in table.rows:
        for place in texts:
            if (text := row[place]) and text.startswith(_FORMULA_STARTS):  # type: ignore[union-attr]
                row[place] = f"'{text}"  # Or a spreadsheet would run it.
        yield row


def _for_astropy(table: Rows) -> Any:
    from astropy.table import MaskedColumn, Table

    rows, columns = list(table.rows), []
    for place, (name, kind) in enumerate(table.columns.items()):
        cells: list[Any] = [kind() if row[place] is None else row[place] for row in rows]
        if kind is str:
            # A line that starts with `#` would be a comment in ECSV.
            cells = [_CONTROL_CHARACTERS.sub("?", re.sub(r"^#", "'#", cell)) for cell in cells]
        columns.append(MaskedColumn(cells, name, [row[place] is None for row in rows], dtype=kind))
    return Table(columns)
