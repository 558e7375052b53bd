"""`asterview family`."""

from typing import TYPE_CHECKING, Annotated

import typer

from asterview.cli.console import complain, print_table, printable, progress_line
from asterview.cli.inputs import TaxonomyName
from asterview.cli.output import Format, Output, Overwrite, Plot, emit
from asterview.outputs import MEMBERS, PLOT, SHARES, check_output

if TYPE_CHECKING:
    from asterview.workspace.population.family import FamilyStudy

_MOST_INTERLOPERS_PRINTED = 10  # Our choice.


def family(
    names: Annotated[list[str], typer.Argument(help="Families, such as Themis Eos.")],
    shares: Annotated[
        bool,
        typer.Option("--shares", help="Give a table of the class shares, in place of the members."),
    ] = False,
    format: Format = None,
    output: Output = None,
    plot: Plot = None,
    overwrite: Overwrite = False,
    taxonomy: TaxonomyName = None,
    no_parameters: Annotated[
        bool, typer.Option("--no-parameters", help="Use the spectra without the albedos.")
    ] = False,
) -> None:
    """Print families' class shares, albedos and likely interlopers.

    With -o or --format, give a table of every member.
    """
    from asterview.workspace.choices import Choices
    from asterview.workspace.population.exports import member_rows, share_rows
    from asterview.workspace.population.family import MEMBER_COLUMNS, study_family

    if output:
        check_output(output, SHARES if shares else MEMBERS, overwrite=overwrite)
    if plot:
        check_output(plot, PLOT, overwrite=overwrite)
    choices = Choices(None, not no_parameters, taxonomy)
    with progress_line() as progress:
        studies = [study_family(name, choices, progress) for name in names]
    if shares or output or format:
        table = share_rows(studies) if shares else member_rows(studies)
        shown = list(table.columns) if shares else ["studied_family", *MEMBER_COLUMNS]
        emit(table, format, output, shown)
        for study in studies:
            for caution in study.cautions:
                complain(f"{study.name}: {caution}")
    else:
        for study in studies:
            _print_study(study)
    if plot:
        from asterview.charts.family_figure import save_families

        save_families(studies, plot)


def _print_study(study: "FamilyStudy") -> None:
    from asterview.workspace.population.family import MEMBER_COLUMNS

    for line in study.summary.splitlines():
        print(printable(line))
    population = study.population
    columns = {key: population.columns[key] for key in MEMBER_COLUMNS}
    count = min(len(study.interlopers), _MOST_INTERLOPERS_PRINTED)
    if count:
        print("\nThe least likely members:")
        rows = [[population.shown_at(key, row) for key in columns] for row in range(count)]
        print_table([list(columns), *rows])
    print()
