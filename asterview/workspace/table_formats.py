"""The formats in which a table can be written, and the suffixes that name them."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache, partial
from io import BytesIO
from itertools import groupby, islice, repeat
from math import isfinite
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from asterview.errors import AsterViewError
from asterview.scratch import written_atomically
from asterview.spectra.block_sequence import object_array
from asterview.spectra.spectrum import Floats
from asterview.workspace.latex_text import latex_row, latex_text

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | None
Cells = Sequence[Cell] | Floats
"""Those of one column. In an array, NaN is an empty cell."""
PROBABILITY_DIGITS = 4
"""How many decimals a probability has in every table. It is our choice."""
ROWS_AT_ONCE = 8192
"""How many rows of a long table are made and written together. It is our choice."""

_PROBABILITY_STEPS = 10**PROBABILITY_DIGITS
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MOST_TEXTS_KEPT = 50_000
_PANDAS_TYPES = {int: "Int64", float: "float64", str: "str"}
_BINARY_SUFFIXES = (".fits", ".pdf", ".png", ".svg", ".xls", ".xlsx", ".zip", ".gz", ".asterview")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class ColumnNote(NamedTuple):
    """What ECSV and VOTable say of a column. The unit is as astropy spells it."""

    description: str
    unit: str = ""


@dataclass(frozen=True)
class Rows:
    """A table that is about to be written, which can be done only once.

    Attributes
    ----------
    columns
        The type of each column's cells, by its heading.
    rows
        The cells of each row. None is an empty cell.
    notes
        By heading, for any of the columns.
    """

    columns: Mapping[str, type]
    rows: Iterable[Sequence[Cell]]
    notes: Mapping[str, ColumnNote] = field(default_factory=dict)


@dataclass(frozen=True)
class ColumnBatches:
    """The rows of a long table, held as batches of columns, which are quicker to write."""

    batches: Iterable[Sequence[Cells]]

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        for columns in self.batches:
            yield from zip(*map(_listed, columns), strict=True)


Writer = Callable[[Rows, TextIO], None]


def number_cell(value: float, digits: int) -> float | None:
    """Return a number rounded to some decimals, or an empty cell if it is not finite."""
    return round(float(value), digits) if isfinite(value) else None


def probability_cell(probability: float | None) -> float | None:
    """Return a probability as tables give it, or an empty cell if there is none."""
    return None if probability is None else round(probability, PROBABILITY_DIGITS)


def _listed(cells: Cells) -> Sequence[Cell]:
    if not isinstance(cells, np.ndarray):
        return cells
    listed = cells.astype(object)
    listed[np.isnan(cells)] = None
    return list(listed.tolist())


def write_delimited(table: Rows, stream: TextIO, delimiter: str) -> None:
    """Write a heading and a line for each row. Text that holds the delimiter is quoted."""
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerow(table.columns)
    writers: dict[type, Callable[[Any], list[str]]] = {
        int: _whole_numbers,
        float: _CellTexts(delimiter).of_numbers,
        str: _CellTexts(delimiter).of,
    }
    for columns in _column_batches(table):
        count = len(columns[0])
        texts: list[Iterable[str]] = []
        # Neighbouring columns that have one value each are joined once, and not in every row.
        typed = zip(table.columns.values(), columns, strict=True)
        for is_uniform, run in groupby(typed, lambda column: _is_uniform(column[1])):
            if is_uniform:
                joined = delimiter.join(writers[kind](_listed(cells[:1]))[0] for kind, cells in run)
                texts.append(repeat(joined, count))
            else:
                texts += [writers[kind](cells) for kind, cells in run]
        stream.write("\n".join(map(delimiter.join, zip(*texts, strict=True))))
        stream.write("\n")


def _is_uniform(cells: Cells) -> bool:
    if isinstance(cells, np.ndarray):
        return len(cells) == 1 or bool(np.isnan(cells).all())
    return cells[0] == cells[-1] and cells.count(cells[0]) == len(cells)


def _whole_numbers(cells: Sequence[Cell]) -> list[str]:
    return ["" if cell is None else f"{cell}" for cell in cells]


class _CellTexts(dict[Cell, str]):
    """Cells as they are written. Most repeat from row to row, and are worked out only once."""

    def __init__(self, delimiter: str) -> None:
        self._delimiter = delimiter

    def of(self, cells: Sequence[Cell]) -> list[str]:
        if len(self) > _MOST_TEXTS_KEPT:
            self.clear()
        return list(map(self.__getitem__, cells))

    def of_numbers(self, cells: Cells) -> list[str]:
        """Most are probabilities, whose texts are looked up for a whole array at once."""
        if not isinstance(cells, np.ndarray):
            return self.of(cells)
        steps = np.rint(cells * _PROBABILITY_STEPS)
        is_probability = (steps / _PROBABILITY_STEPS == cells) & ~np.signbit(cells) & (cells <= 1)
        texts = _probability_texts()[np.where(is_probability, steps, 0).astype(np.intp)]
        texts[~is_probability] = self.of(_listed(cells[~is_probability]))
        return list(texts.tolist())

    def __missing__(self, cell: Cell) -> str:
        text = "" if cell is None else str(cell)
        if isinstance(cell, str) and text.startswith(_FORMULA_STARTS):
            text = f"'{text}"
        if self._delimiter in text or '"' in text or "\n" in text or "\r" in text:
            text = '"' + text.replace('"', '""') + '"'
        self[cell] = text
        return text


@cache
def _probability_texts() -> NDArray[np.object_]:
    return object_array(str(step / _PROBABILITY_STEPS) for step in range(_PROBABILITY_STEPS + 1))


def write_json(table: Rows, stream: TextIO) -> None:
    """Write a list that has an object for each row, on a line of its own."""
    stream.write("[\n")
    separator = ""
    for row in table.rows:
        record = dict(zip(table.columns, row, strict=True))
        stream.write(separator + json.dumps(record))
        separator = ",\n"
    stream.write("\n]\n")


def write_ecsv(table: Rows, stream: TextIO) -> None:
    """Write CSV under a header that gives each column's type."""
    safe = _for_astropy(replace(table, rows=_without_formulas(table)))
    safe.write(stream, format="ascii.ecsv", delimiter=",")


def write_votable(table: Rows, stream: TextIO) -> None:
    """Write a VOTable."""
    encoded = BytesIO()
    _for_astropy(table).write(encoded, format="votable")
    stream.write(encoded.getvalue().decode())


def write_text(table: Rows, stream: TextIO) -> None:
    """Write columns with blanks between them. An empty cell is a pair of quotation marks."""
    safe = _for_astropy(replace(table, rows=_without_formulas(table)))
    safe.write(stream, format="ascii.basic")


def write_latex(table: Rows, stream: TextIO) -> None:
    """Write a `tabular` that needs no package, and in which all text is set as it stands."""
    alignment = "".join("l" if kind is str else "r" for kind in table.columns.values())
    stream.write(f"\\begin{{tabular}}{{{alignment}}}\n\\hline\n")
    stream.write(_latex_row(table.columns) + "\\hline\n")
    stream.writelines(map(_latex_row, table.rows))
    stream.write("\\hline\n\\end{tabular}\n")


def _latex_row(cells: Iterable[Cell]) -> str:
    return latex_row(["" if cell is None else latex_text(str(cell)) for cell in cells])


WRITERS: dict[str, Writer] = {
    "table": write_text,
    "csv": partial(write_delimited, delimiter=","),
    "tsv": partial(write_delimited, delimiter="\t"),
    "json": write_json,
    "ecsv": write_ecsv,
    "votable": write_votable,
    "latex": write_latex,
}
"""The function that writes each format."""

FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".ecsv": "ecsv",
    ".vot": "votable",
    ".votable": "votable",
    ".xml": "votable",
    ".tex": "latex",
    ".txt": "table",
    ".dat": "table",
}


def format_for(path: Path, asked: str | None = None, default: str = "csv") -> str:
    """Return the format in which a table is written to `path`.

    Parameters
    ----------
    asked
        A format that the user named. It overrules any suffix that a text file can have.
    default
        The format for a name with no suffix.

    Raises
    ------
    AsterViewError
        If the suffix names no format of table.
    """
    suffix = path.suffix.lower()
    if asked and suffix not in _BINARY_SUFFIXES:
        return asked
    if not suffix:
        return default
    if suffix not in FORMAT_OF_SUFFIX:
        endings = ".csv, .tsv, .json, .ecsv, .vot, .tex, .txt or .dat"
        raise AsterViewError(f"{path}: a table's name must end in {endings}")
    return FORMAT_OF_SUFFIX[suffix]


def save(table: Rows, path: Path, write: Writer | None = None) -> None:
    """Write a table, by default as its suffix says. `path` is replaced only once it is whole."""
    write = write or WRITERS[format_for(path)]
    with text_file(path) as stream:
        write(table, stream)


@contextmanager
def text_file(path: Path) -> Iterator[TextIO]:
    """Yield a stream, whose text replaces `path` only once it is whole."""
    is_device = path.exists() and not path.is_file()  # Such as /dev/null, which must stay.
    destination = nullcontext(path) if is_device else written_atomically(path.resolve())
    with (
        destination as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def as_frame(table: Rows, row_count: int) -> "pd.DataFrame":
    """Return a table as a pandas frame, in which whole numbers may be missing too."""
    import pandas as pd

    # The columns are filled in place, because joining parts would take twice the memory.
    arrays = {}
    for name, kind in table.columns.items():
        arrays[name] = np.empty(row_count, object if kind is str else np.float64)
    start = 0
    for batch in _column_batches(table):
        for array, cells in zip(arrays.values(), batch, strict=True):
            array[start : start + len(cells)] = cells
        start += len(batch[0])
    columns = {}
    for name, kind in table.columns.items():
        columns[name] = pd.Series(arrays.pop(name), dtype=_PANDAS_TYPES[kind], copy=False)
    return pd.DataFrame(columns, copy=False)


def _column_batches(table: Rows) -> Iterable[Sequence[Cells]]:
    if isinstance(table.rows, ColumnBatches):
        return table.rows.batches
    return (list(zip(*batch, strict=True)) for batch in _batches(table))


def _batches(table: Rows) -> Iterator[list[Sequence[Cell]]]:
    rows = iter(table.rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        yield batch


def _without_formulas(table: Rows) -> Iterator[Sequence[Cell]]:
    """Yield the rows, with a quotation mark before each text that a spreadsheet would run."""
    text_places = [place for place, kind in enumerate(table.columns.values()) if kind is str]
    for batch in _batches(table):
        # Most texts repeat from row to row, and are looked at only once.
        texts: set[Any] = set()
        for place in text_places:
            texts.update(map(itemgetter(place), batch))
        quoted = {text: f"'{text}" for text in texts if text and text.startswith(_FORMULA_STARTS)}
        if quoted:
            batch = [[quoted.get(cell, cell) for cell in row] for row in batch]
        yield from batch


def _for_astropy(table: Rows) -> Any:
    from astropy.table import MaskedColumn, Table

    rows = list(table.rows)
    columns = []
    for place, (name, kind) in enumerate(table.columns.items()):
        cells: list[Any] = [row[place] for row in rows]
        is_empty = [cell is None for cell in cells]
        cells = [kind() if cell is None else cell for cell in cells]
        if kind is str:
            cells = list(map(_safe_for_astropy, cells))
        column = MaskedColumn(cells, name, is_empty, dtype=kind)
        if name in table.notes:
            column.description = table.notes[name].description
            column.unit = table.notes[name].unit or None
        columns.append(column)
    return Table(columns)


def _safe_for_astropy(text: str) -> str:
    if text.startswith("#"):
        text = f"'{text}"  # Or its line would be a comment in ECSV.
    return _CONTROL_CHARACTERS.sub("?", text)
