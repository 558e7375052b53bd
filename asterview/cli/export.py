"""`asterview measure` and `asterview export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from asterview.cli.console import progress_line
from asterview.cli.inputs import Inputs, Offline, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, emit
from asterview.errors import AsterViewError
from asterview.outputs import MEASUREMENTS, PLOT, RESAMPLED, check_output

if TYPE_CHECKING:
    from asterview.classification.result import Result
    from asterview.workspace.gathering import Gathered


def measure(
    inputs: Inputs,
    format: Format = None,
    output: Output = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
) -> None:
    """Print each spectrum's slope, band centres and depths, and band area ratio."""
    from asterview.workspace.result_tables import measurement_rows, readable_measurement_rows

    results, gathered = classify_inputs(inputs, offline)
    if output:
        check_output(output, MEASUREMENTS, gathered.paths, overwrite)
    is_for_reading = format == "table" or (format is None and output is None)
    rows_of = readable_measurement_rows if is_for_reading else measurement_rows
    with progress_line() as progress:
        table = rows_of(results, progress)
        if results:
            emit(table, format, output, list(table.columns))
    raise typer.Exit(1 if gathered.problems or not results else 0)


def export(
    what: Annotated[
        Literal["spectra", "plot", "report", "a-e", "a-i", "slope-depth", "shares"],
        typer.Argument(
            help="Resampled spectra, one's plot, a page on an asteroid, or a population."
        ),
    ],
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="Its suffix gives the format.")],
    overwrite: Overwrite = False,
    offline: Offline = False,
    ask_jpl: Annotated[
        bool, typer.Option("--ask-jpl", help="Send a report's times to JPL, for light times.")
    ] = False,
) -> None:
    """Write spectra as a table, or a plot or report as PNG, SVG or PDF."""
    from asterview.charts.picture_files import check_picture_name
    from asterview.workspace import table_formats
    from asterview.workspace.result_tables import spectrum_rows

    if what == "spectra":
        table_formats.format_for(output)
    else:
        check_picture_name(output)
    results, gathered = classify_inputs(inputs, offline)
    check_output(output, RESAMPLED if what == "spectra" else PLOT, gathered.paths, overwrite)
    if results and what == "spectra":
        table_formats.save(spectrum_rows(results), output)
    elif results:
        _draw(what, results, gathered, output, offline or not ask_jpl)
    raise typer.Exit(1 if gathered.problems or not results else 0)


def _draw(
    what: str, results: Sequence["Result"], gathered: "Gathered", output: Path, offline: bool
) -> None:
    from asterview.analysis.rotation.phases import Spin
    from asterview.charts import figure_files, population, report, spectrum
    from asterview.classification.explanation import explain
    from asterview.workspace.population import Population
    from asterview.workspace.rotation_series import build_series, by_group

    first = results[0]
    if what in population.POPULATION_CHARTS:
        everything = Population(results)
        chart = population.POPULATION_CHARTS[what].draw(everything, everything.where(""))
        figure_files.save_chart(chart, output)
    elif len(groups := by_group(results, gathered.groups)) > 1:
        raise AsterViewError(f"a {what} is of one asteroid, and these are {len(groups):,}")
    elif what == "report":
        report.save_report(
            build_series(results, offline).phased(gathered.spin_of(next(iter(groups)), Spin())),
            first,
            output,
        )
    else:
        why = explain(first) if first.class_ else None
        figure_files.save_chart(
            spectrum.spectrum_chart(first, spectrum.likeliest(first), why), output
        )
