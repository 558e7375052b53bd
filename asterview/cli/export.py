"""`asterview measure` and `asterview export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from asterview.cli.console import complain, progress_line
from asterview.cli.inputs import Inputs, Offline, TaxonomyName, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, emit
from asterview.errors import AsterViewError
from asterview.outputs import MEASUREMENTS, PAPER_TABLE, PLOT, REFERENCES, RESAMPLED, check_output
from asterview.wording import listed

if TYPE_CHECKING:
    from asterview.charts.paper_options import FigureOptions
    from asterview.workspace.paper.targets import Order
    from asterview.workspace.workspace import Workspace

What = Literal[
    "figure",
    "table",
    "references",
    "spectra",
    "plot",
    "report",
    "demeo",
    "a-e",
    "a-i",
    "slope-depth",
    "shares",
]
_OF_A_PAPER = ("figure", "table", "references")
_TABLES = ("table", "spectra")
_KINDS = {"table": PAPER_TABLE, "references": REFERENCES, "spectra": RESAMPLED}
_ONLY_FOR: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("layout", "width", "means", "normalise", "style"), ("figure",)),
    "sort": _OF_A_PAPER,
    "format": _TABLES,
    "caption": ("table",),
}


def measure(
    inputs: Inputs,
    format: Format = None,
    output: Output = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
) -> None:
    """Print each spectrum's slope, band centres and depths, and band area ratio."""
    from asterview.workspace.measurement_tables import measurement_rows, readable_measurement_rows

    classified = classify_inputs(inputs, offline)
    results = classified.workspace.results
    if output:
        check_output(output, MEASUREMENTS, classified.paths, overwrite)
    is_for_reading = format == "table" or (format is None and output is None)
    rows_of = readable_measurement_rows if is_for_reading else measurement_rows
    with progress_line() as progress:
        table = rows_of(results, progress)
        if results:
            emit(table, format, output, list(table.columns))
    classified.exit()


def export(
    context: typer.Context,
    what: Annotated[
        What,
        typer.Argument(help="What to write. See the list above."),
    ],
    inputs: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write. Its suffix gives the format.")
    ],
    format: Format = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
    taxonomy: TaxonomyName = None,
    no_parameters: Annotated[
        bool, typer.Option("--no-parameters", help="Use no albedo or orbit.")
    ] = False,
    sort: Annotated[
        Literal["given", "number", "class"], typer.Option(help="The order of the asteroids.")
    ] = "given",
    layout: Annotated[
        Literal["grid", "stack"],
        typer.Option(help="For a figure: a grid of panels, or a stack of curves."),
    ] = "grid",
    width: Annotated[
        str, typer.Option(help="For a figure: one or two (columns), or a length such as 120mm.")
    ] = "two",
    means: Annotated[
        bool, typer.Option("--means", help="For a figure: also draw the class means.")
    ] = False,
    normalise: Annotated[
        float | None,
        typer.Option(help="For a figure: the wavelength in micron at which spectra are 1."),
    ] = None,
    style: Annotated[
        Path | None, typer.Option(help="For a figure: a matplotlib style file.")
    ] = None,
    caption: Annotated[
        str, typer.Option(help="For a LaTeX table: its caption, as plain text.")
    ] = "",
    ask_jpl: Annotated[
        bool,
        typer.Option(
            "--ask-jpl",
            help="For a report: send the times of observation to JPL, to correct for light time.",
        ),
    ] = False,
) -> None:
    """Write a figure, a table or a report on some spectra.

    \b
    figure       Many asteroids in one figure, in a journal's style
    table        Their classes, measurements and compositions
    references   BibTeX for the methods and the data that were used
    spectra      The spectra, resampled as the models see them
    plot         One spectrum against the class means
    report       One page on one asteroid
    demeo        The diagram of Bus-DeMeo's principal components
    a-e, a-i     The classes by semi-major axis and eccentricity or inclination
    slope-depth  The classes by slope and band depth
    shares       The share of each class by semi-major axis
    """
    from asterview.charts.paper_options import FigureOptions

    _refuse_others_options(context, what)
    options = FigureOptions(layout, width, means, normalise, style)
    _check_name(what, output, format)
    classified = classify_inputs(
        inputs, offline, use_parameters=not no_parameters, taxonomy=taxonomy
    )
    workspace = classified.workspace
    check_output(output, _KINDS.get(what, PLOT), classified.paths, overwrite)
    if not workspace.results:
        classified.exit()
    if what in _OF_A_PAPER:
        _write_for_paper(what, workspace, output, format, sort, options, caption)
    elif what == "spectra":
        from asterview.workspace import result_tables, table_formats

        write = table_formats.WRITERS[table_formats.format_for(output, format)]
        table_formats.save(result_tables.spectrum_rows(workspace.results), output, write)
    else:
        _draw(what, workspace, output, offline or not ask_jpl)
    classified.exit()


def _refuse_others_options(context: typer.Context, what: str) -> None:
    for parameter in context.command.params:
        name = parameter.name or ""
        users = _ONLY_FOR.get(name)
        if users and what not in users and context.params[name] != parameter.default:
            raise AsterViewError(f"--{name} is for export {listed(users)}")


def _check_name(what: str, output: Path, format: str | None) -> None:
    if what in _TABLES:
        from asterview.workspace.table_formats import format_for

        format_for(output, format)
    elif what == "references":
        from asterview.workspace.paper.files import check_references_name

        check_references_name(output)
    else:
        from asterview.charts.picture_files import check_picture_name

        check_picture_name(output)


def _write_for_paper(
    what: str,
    workspace: "Workspace",
    output: Path,
    format: str | None,
    order: "Order",
    options: "FigureOptions",
    caption: str,
) -> None:
    from asterview.workspace.paper import files
    from asterview.workspace.paper.targets import targets_of

    remarks = []
    with progress_line() as progress:
        targets = targets_of(workspace.entries, workspace.document.choices, order, progress)
        if what == "table":
            _, *beside = files.save_table(targets, output, format, caption, progress)
            remarks = [f"the table's references are in {path}" for path in beside]
        elif what == "references":
            files.save_references(targets, output, progress)
        else:
            from asterview.charts.paper_figure import PaperFigure

            figure = PaperFigure(targets, options)
            figure.save(output, progress)
            remarks = figure.remarks
    for remark in remarks:
        complain(remark)


def _draw(what: str, workspace: "Workspace", output: Path, offline: bool) -> None:
    from asterview.charts.demeo_diagram import demeo_chart
    from asterview.charts.figure_files import save_chart
    from asterview.charts.population import POPULATION_CHARTS
    from asterview.charts.report import save_report
    from asterview.charts.spectrum import likeliest, spectrum_chart
    from asterview.classification.explanation import explain
    from asterview.workspace.paper.targets import one_target_of
    from asterview.workspace.population.table import Population
    from asterview.workspace.rotation import phased
    from asterview.workspace.rotation_series import build_series

    if what == "demeo":
        save_chart(demeo_chart(workspace.results), output)
        return
    if what in POPULATION_CHARTS:
        population = Population(workspace.results)
        save_chart(POPULATION_CHARTS[what].draw(population, population.where("")), output)
        return
    groups = workspace.entries.by_group()
    if len(groups) > 1:
        raise AsterViewError(f"a {what} is of one asteroid, and these are {len(groups):,}")
    name, results = groups.popitem()
    first = results[0]
    if what == "report":
        spin = workspace.document.contents.spin_of(name)
        target = one_target_of(workspace.entries, workspace.document.choices)
        save_report(target, phased(build_series(results, offline), spin), output)
    else:
        why = explain(first) if first.class_ else None
        save_chart(spectrum_chart(first, likeliest(first), why), output)
