"""`asterview similar`."""

from typing import Annotated

import typer

from asterview.cli.console import complain, progress_line
from asterview.cli.inputs import Filters, Inputs, Offline, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, emit
from asterview.errors import AsterViewError, DataError
from asterview.outputs import OutputKind, check_output

_LIKENESSES = OutputKind.table("table of similar asteroids", ("like", "rank", "difference"))


def similar(
    inputs: Inputs,
    count: Annotated[
        int, typer.Option(min=1, max=100, help="How many to list for each spectrum.")
    ] = 10,
    format: Format = None,
    output: Output = None,
    overwrite: Overwrite = False,
    offline: Offline = False,
    filters: Filters = None,
) -> None:
    """Print the asteroids of the downloaded surveys that look most like each spectrum."""
    from asterview.readers import ReadOptions
    from asterview.workspace.likeness import likeness_rows, likenesses_of

    classified = classify_inputs(inputs, offline, ReadOptions(filters=filters or ""))
    if output:
        check_output(output, _LIKENESSES, classified.paths, overwrite)
    workspace = classified.workspace
    found = []
    problems = []
    with progress_line() as progress:
        for result in workspace.results:
            try:
                found += likenesses_of(result, count, workspace.document.choices, progress)
            except DataError:  # It would be the same for every spectrum.
                raise
            except AsterViewError as error:
                problems.append(f"{result.spectrum.source}: {error}")
    for problem in problems:
        complain(problem)
    if found:
        table = likeness_rows(found)
        emit(table, format, output, list(table.columns))
    if problems:
        raise typer.Exit(1)
    classified.exit()
