"""`asterview composition`."""

from typing import Annotated

import typer

from asterview.cli.console import progress_line
from asterview.cli.inputs import Inputs, Offline, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, Plot, emit
from asterview.outputs import PLOT, OutputKind, check_output

COMPOSITIONS = OutputKind.table("table of compositions", ("source", "meteorite", "subgroup"))
_SHOULDERS = "two shoulders in micron, such as {}. By default, they are found."


def composition(
    inputs: Inputs,
    format: Format = None,
    output: Output = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    band_1: Annotated[str, typer.Option(help="Band I's " + _SHOULDERS.format("0.74,1.5"))] = "",
    band_2: Annotated[str, typer.Option(help="Band II's " + _SHOULDERS.format("1.5,2.4"))] = "",
    temperature: Annotated[
        float | None,
        typer.Option(help="The surface's temperature in kelvin. By default, from the orbit."),
    ] = None,
    no_parameters: Annotated[
        bool, typer.Option("--no-parameters", help="Use no albedo or orbit.")
    ] = False,
    offline: Offline = False,
    asteroid: Annotated[
        str,
        typer.Option("--object", help="The asteroid observed, if the file names none or another."),
    ] = "",
) -> None:
    """Print each spectrum's likeliest meteorite group, olivine fraction, Fa, Fs and Wo."""
    from asterview.analysis.composition.adjustments import Adjustments
    from asterview.workspace.composition_tables import composition_rows, readable_composition_rows
    from asterview.workspace.compositions import compositions_of

    given = Adjustments(_pair(band_1, "--band-1"), _pair(band_2, "--band-2"), temperature)
    classified = classify_inputs(
        inputs, offline, asteroid=asteroid, use_parameters=not no_parameters
    )
    if output:
        check_output(output, COMPOSITIONS, classified.paths, overwrite)
    if plot:
        check_output(plot, PLOT, classified.paths, overwrite)
    with progress_line() as progress:
        found = list(compositions_of(classified.workspace.entries, given, progress))
    if not found:
        classified.exit()

    is_for_reading = format == "table" or (format is None and output is None)
    table = readable_composition_rows(found) if is_for_reading else composition_rows(found)
    emit(table, format, output, list(table.columns))
    if plot:
        from asterview.charts.composition import composition_chart, diagram_chart
        from asterview.charts.figure_files import save_chart

        save_chart(composition_chart(found[0]) if len(found) == 1 else diagram_chart(found), plot)
    classified.exit()


def _pair(text: str, option: str) -> tuple[float, float] | None:
    if not text:
        return None
    try:
        left, right = map(float, text.split(","))
    except ValueError:
        raise typer.BadParameter("give two wavelengths, with a comma", param_hint=option) from None
    return left, right
