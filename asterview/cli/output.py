"""The options that say where a table goes, and in which format."""

import io
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from asterview.cli.console import print_table

if TYPE_CHECKING:
    from asterview.workspace.tables import Rows

Format = Annotated[
    Literal["table", "csv", "json", "ecsv", "votable"] | None,
    typer.Option(help="By default a table, or what -o's suffix says."),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")]


def emit(
    table: "Rows",
    format: str | None,
    output: Path | None,
    inputs: Iterable[str],
    shown: Sequence[str],
) -> None:
    """`shown` are the columns of the table format, which is for reading."""
    from asterview.workspace import tables

    format = format or (output.suffix.lower()[1:] if output else "table")
    write: Callable[[Rows, TextIO], None] = tables.WRITERS.get(format, partial(_write_table, shown))
    if output:
        tables.save(table, output, inputs, write)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    write(table, sys.stdout)


def _write_table(shown: Sequence[str], table: "Rows", stream: TextIO) -> None:
    places = list(map(list(table.columns).index, shown))
    if rows := [[_cell(row[place]) for place in places] for row in table.rows]:
        print_table([shown, *rows], stream)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
