"""Results as rows, CSV and JSON."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TextIO

from asterview.classification.result import Result
from asterview.classification.taxonomy import LETTERS
from asterview.errors import AsterViewError
from asterview.folders import written_atomically

Cell = str | int | float | None
Writer = Callable[[Sequence[Result], TextIO], None]

COLUMNS = (
    *("source", "number", "name", "model", "taxonomy", "status", "class", "probability"),
    *("subclass", "group", "parameters", "note"),
    *(f"p_{letter}" for letter in LETTERS),
)
_DIGITS = 4
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_USER_TEXT = [COLUMNS.index(name) for name in ("source", "name", "model", "note")]


def rows(results: Sequence[Result]) -> Iterator[list[Cell]]:
    """One list for each result, in the order of `COLUMNS`. None is an empty cell."""
    for result in results:
        refused = result.status == "refused"
        rounded = [] if refused else result.class_probabilities.round(_DIGITS).tolist()
        chances = dict(zip(result.model.classes, rounded, strict=False))
        yield [
            result.spectrum.source,
            result.spectrum.asteroid.number,
            result.spectrum.asteroid.name,
            result.model.name,
            result.model.card.taxonomy,
            result.status,
            result.class_,
            chances.get(result.class_),
            result.subclass,
            result.group,
            " ".join(result.parameters),
            result.note,
            *map(chances.get, LETTERS),
        ]


def write_csv(results: Sequence[Result], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows(results):
        for column in _USER_TEXT:
            if str(row[column]).startswith(_FORMULA_STARTS):
                row[column] = f"'{row[column]}"  # Or a spreadsheet would run it.
        writer.writerow(row)


def save(results: Sequence[Result], path: Path, write: Writer, inputs: Iterable[str]) -> None:
    """Replace `path` only once the whole table is written, and never if it is one of `inputs`."""
    if path.exists() and path.resolve() in {Path(name).resolve() for name in inputs}:
        raise AsterViewError(f"{path} is one of the inputs: choose another output file")
    is_device = path.exists() and not path.is_file()  # Such as /dev/null, which must stay.
    with (
        nullcontext(path) if is_device else written_atomically(path.resolve()) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace") as stream,
    ):
        write(results, stream)


def write_json(results: Sequence[Result], stream: TextIO) -> None:
    records = (json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in rows(results))
    stream.write("[\n" + ",\n".join(records) + "\n]\n")
