"""The INPUT arguments that several commands take."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from asterview.cli.console import complain
from asterview.errors import AmbiguousError
from asterview.progress import Progress

if TYPE_CHECKING:
    from asterview.readers import ReadOptions
    from asterview.workspace.gathering import Gathered

Offline = Annotated[bool, typer.Option("--offline", help="Never use the network.")]

_HINTS = {
    "columns": "choose with --columns WAVELENGTH,REFLECTANCE[,ERROR], as in --columns 1,2,3",
    "unit": "choose with --unit micron, nm or Angstrom",
}


def gather_inputs(
    inputs: list[str], options: "ReadOptions", offline: bool, asteroid: str, progress: Progress
) -> "Gathered":
    from asterview.catalog.names import identified
    from asterview.catalog.queries import rejoin
    from asterview.readers import File
    from asterview.spectra.asteroid import Asteroid
    from asterview.workspace.gathering import gather

    given = [
        File("standard input", sys.stdin.buffer.read) if i == "-" else i for i in rejoin(inputs)
    ]
    gathered = gather(given, options, offline, progress)
    if asteroid:
        gathered.spectra = identified([s.of(Asteroid.parse(asteroid)) for s in gathered.spectra])
    return gathered


def report_inputs(gathered: "Gathered") -> None:
    from asterview.workspace.gathering import describe

    for subject, error in gathered.problems:
        hint = f"; {_HINTS[error.option]}" if isinstance(error, AmbiguousError) else ""
        complain(describe(subject, error) + hint)
    for warning in gathered.warnings:
        complain(warning)
