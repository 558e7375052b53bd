"""The options that say where a table goes, and in which format."""

import io
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from asterview.cli.console import print_table, print_table_within

if TYPE_CHECKING:
    from asterview.workspace.table_formats import Rows


def _check_table_name(context: typer.Context, path: Path | None) -> Path | None:
    from asterview.workspace.table_formats import format_for

    if path:
        format_for(path, context.params.get("format"))
    return path


def _check_plot_name(path: Path | None) -> Path | None:
    if path:
        from asterview.charts.picture_files import check_picture_name

        check_picture_name(path)
    return path


# The names are checked as the options are read, so that a wrong one wastes no work.
Format = Annotated[
    Literal["table", "csv", "tsv", "json", "ecsv", "votable", "latex"] | None,
    typer.Option(help="By default a table, or what -o's suffix says.", is_eager=True),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write to a file.", callback=_check_table_name)
]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Replace a file that is read-only or of another kind."),
]
Plot = Annotated[
    Path | None, typer.Option(help="Also draw a plot: PNG, SVG or PDF.", callback=_check_plot_name)
]


def emit(
    table: "Rows",
    format: str | None,
    output: Path | None,
    shown: Sequence[str],
) -> None:
    """Write a table to `output`, or else to standard output.

    `shown` are the columns of the table format, which is for reading. The others have every column.
    """
    from asterview.workspace import table_formats

    if output:
        format = table_formats.format_for(output, format, default="table")
    write: table_formats.Writer = partial(_write_table, shown)
    if format and format != "table":
        write = table_formats.WRITERS[format]
    if output:
        table_formats.save(table, output, write)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    write(table, sys.stdout)


def _write_table(shown: Sequence[str], table: "Rows", stream: TextIO) -> None:
    places = list(map(list(table.columns).index, shown))
    rows = [[_cell(row[place]) for place in places] for row in table.rows]
    if not rows:
        return
    if stream.isatty():
        print_table_within(shutil.get_terminal_size().columns, [shown, *rows], stream)
    else:
        print_table([shown, *rows], stream)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
