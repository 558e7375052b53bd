"""The INPUT arguments that several commands take."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from asterview.cli.console import complain, progress_line
from asterview.errors import AmbiguousError

if TYPE_CHECKING:
    from asterview.readers import ReadOptions
    from asterview.workspace.workspace import Workspace

Inputs = Annotated[
    list[str],
    typer.Argument(
        help="Files, folders, archives, or asteroids' numbers or names. - is standard input."
    ),
]
Offline = Annotated[bool, typer.Option("--offline", help="Never use the network.")]
TaxonomyName = Annotated[
    Literal["ge", "bus", "bus-demeo", "tholen", "mahlke"] | None,
    typer.Option(case_sensitive=False, help="The taxonomy to use. By default, each model's own."),
]
Filters = Annotated[
    Literal["sdss", "lsst", "panstarrs", "johnson", "ecas"] | None,
    typer.Option(help="The filter system of a table of colours.", case_sensitive=False),
]

_HINTS = {
    "columns": "choose with --columns WAVELENGTH,REFLECTANCE[,ERROR], as in --columns 1,2,3",
    "unit": "choose with --unit micron, nm or Angstrom",
    "filters": "choose with --filters sdss, lsst, panstarrs, johnson or ecas",
}


@dataclass(frozen=True)
class Classified:
    """A workspace of a command's inputs, and the paths that were read, which no output may take."""

    workspace: "Workspace"
    paths: frozenset[str]

    def exit(self) -> NoReturn:
        """End the command: with status 1 if any input gave no spectrum, and else with 0."""
        entries = self.workspace.entries
        all_gave_spectra = 0 < len(entries.classified()) == len(entries)
        raise typer.Exit(0 if all_gave_spectra else 1)


def classify_inputs(
    inputs: list[str],
    offline: bool,
    options: "ReadOptions | None" = None,
    asteroid: str = "",
    model: str | None = None,
    use_parameters: bool = True,
    anyway: bool = False,
    taxonomy: str | None = None,
) -> Classified:
    """Read and classify the inputs. Each that fails gets its line on standard error."""
    from asterview.catalog.queries import rejoin
    from asterview.readers import File, ReadOptions
    from asterview.spectra.asteroid import Asteroid
    from asterview.workspace.arrivals import describe, gather
    from asterview.workspace.workspace import Workspace

    workspace = Workspace(model=model, parameters=use_parameters, taxonomy=taxonomy)
    standard_input = File("standard input", lambda: sys.stdin.buffer.read())
    given = [standard_input if word == "-" else word for word in rejoin(inputs)]
    with progress_line() as progress:
        arrival = gather(given, options or ReadOptions(), offline, progress)
        if asteroid:
            arrival = arrival.of_asteroid(Asteroid.parse(asteroid))
        if anyway:
            arrival = arrival.classified_anyway()
        workspace.document.prepare(arrival, progress)
    workspace.document.include(arrival)
    for failure in arrival.failures:
        line = describe(failure.subject, failure.error)
        if isinstance(failure.error, AmbiguousError):
            line += f"; {_HINTS[failure.error.option]}"
        complain(line)
    for warning in (*arrival.warnings, *arrival.absences):
        complain(warning)
    return Classified(workspace, arrival.paths)
