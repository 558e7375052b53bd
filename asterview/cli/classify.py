"""`asterview classify`."""

import gc
import io
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from asterview.cli.console import print_table, progress_line
from asterview.cli.inputs import Offline, gather_inputs, report_inputs

if TYPE_CHECKING:
    from asterview.classification.result import Result


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def classify(
    inputs: Annotated[
        list[str],
        typer.Argument(help="Files, folders, archives or asteroids; - is standard input."),
    ],
    format: Annotated[
        Format | None, typer.Option(help="By default a table, or what -o's suffix says.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to a file.")] = None,
    model: Annotated[str | None, typer.Option(help="Use this model for every spectrum.")] = None,
    no_parameters: Annotated[
        bool, typer.Option("--no-parameters", help="Use the spectrum alone.")
    ] = False,
    offline: Offline = False,
    columns: Annotated[
        str, typer.Option(help="Wavelength,reflectance[,error], as headings or positions from 1.")
    ] = "",
    unit: Annotated[str, typer.Option(help="Of the wavelengths: micron, nm or Angstrom.")] = "",
    keep_outliers: Annotated[
        bool, typer.Option("--keep-outliers", help="Do not mask spikes and wild ends.")
    ] = False,
    asteroid: Annotated[
        str, typer.Option("--object", help="The asteroid observed, in place of the file's.")
    ] = "",
) -> None:
    """Print a class and its probability for each spectrum."""
    from asterview.classification.classifier import classify_spectra
    from asterview.classification.model import load_model
    from asterview.readers import ReadOptions
    from asterview.workspace import export

    if model:
        load_model(model)
    options = ReadOptions(tuple(filter(None, columns.split(","))), unit, keep_outliers)
    gc.freeze()  # Spares the collector from walking the libraries again and again.
    with progress_line() as progress:
        gathered = gather_inputs(inputs, options, offline, asteroid, progress)
        results = classify_spectra(gathered.spectra, model, not no_parameters, progress)
    report_inputs(gathered)

    by_suffix = Format.__members__.get(output.suffix.lower()[1:]) if output else None
    writers = {Format.csv: export.write_csv, Format.json: export.write_json}
    write = writers.get(format or by_suffix or Format.table, _write_table)
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        write(results, sys.stdout)
    elif results:
        export.save(results, output, write, gathered.paths)
    raise typer.Exit(1 if gathered.problems or not results else 0)


def _write_table(results: Sequence["Result"], stream: TextIO) -> None:
    from asterview.workspace import export

    if results:
        shown = export.COLUMNS[: export.COLUMNS.index("note") + 1]
        rows = (list(map(_cell, row[: len(shown)])) for row in export.rows(results))
        print_table([shown, *rows], stream)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
