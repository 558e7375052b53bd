"""`asterview classify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from asterview.cli.inputs import Classified, Filters, Inputs, Offline, TaxonomyName, classify_inputs
from asterview.cli.output import Format, Output, Overwrite, emit
from asterview.outputs import CLASSES, check_output

if TYPE_CHECKING:
    from asterview.workspace.choices import Choices


def classify(
    inputs: Inputs,
    format: Format = None,
    output: Output = None,
    overwrite: Overwrite = False,
    taxonomy: TaxonomyName = None,
    by_asteroid: Annotated[
        bool,
        typer.Option(
            "--by-asteroid",
            help="One row for each asteroid, from all its evidence; by default in mahlke.",
        ),
    ] = False,
    model: Annotated[str | None, typer.Option(help="Use this model for every spectrum.")] = None,
    no_parameters: Annotated[
        bool, typer.Option("--no-parameters", help="Use the spectrum alone.")
    ] = False,
    offline: Offline = False,
    columns: Annotated[
        str, typer.Option(help="Wavelength,reflectance[,error], as headings or positions from 1.")
    ] = "",
    unit: Annotated[str, typer.Option(help="Of the wavelengths: micron, nm or Angstrom.")] = "",
    filters: Filters = None,
    keep_outliers: Annotated[
        bool, typer.Option("--keep-outliers", help="Do not mask spikes and wild ends.")
    ] = False,
    anyway: Annotated[
        bool,
        typer.Option(
            "--classify-anyway", help="Give a refused spectrum a class, marked as forced."
        ),
    ] = False,
    asteroid: Annotated[
        str, typer.Option("--object", help="The asteroid observed, in place of the file's.")
    ] = "",
) -> None:
    """Print a class and its probability for each spectrum, or row of colours."""
    from asterview.readers import ReadOptions
    from asterview.workspace.choices import Choices
    from asterview.workspace.result_tables import VERDICT_COLUMNS, result_rows

    chosen_columns = tuple(column for column in columns.split(",") if column)
    options = ReadOptions(chosen_columns, unit, keep_outliers, filters or "")
    choices = Choices(model, not no_parameters, taxonomy)
    for_each = choices
    if by_asteroid:
        from asterview.workspace.asteroid_answers import choices_for_observations

        for_each = choices_for_observations(choices)
    classified = classify_inputs(
        inputs,
        offline,
        options,
        asteroid,
        model,
        for_each.use_parameters,
        anyway,
        for_each.taxonomy,
    )
    if output:
        check_output(output, CLASSES, classified.paths, overwrite)
    if by_asteroid:
        _print_answers(classified, choices, format, output)
    results = classified.workspace.results
    if results or not output:
        emit(result_rows(results), format, output, list(VERDICT_COLUMNS))
    classified.exit()


def _print_answers(
    classified: Classified, choices: "Choices", format: str | None, output: Path | None
) -> NoReturn:
    """Print a row for each asteroid, and end with status 1 if any input gave no evidence."""
    from asterview.workspace.asteroid_answers import answers_of, asteroid_numbers
    from asterview.workspace.asteroid_tables import READABLE_COLUMNS, answer_rows

    entries = classified.workspace.entries
    answers = answers_of(entries, choices)
    if answers or not output:
        emit(answer_rows(answers), format, output, READABLE_COLUMNS)
    unobserved = asteroid_numbers(entries)[~entries.listing.has_spectrum].tolist()
    all_gave_evidence = all(number >= 0 and answers[number].class_ for number in unobserved)
    raise typer.Exit(0 if answers and all_gave_evidence else 1)
