"""The INPUT arguments that several commands take."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from asterview.cli.console import complain, progress_line
from asterview.errors import AmbiguousError

if TYPE_CHECKING:
    from asterview.classification.result import Result
    from asterview.readers import ReadOptions
    from asterview.workspace.gathering import Gathered

Inputs = Annotated[
    list[str], typer.Argument(help="Files, folders, archives or asteroids; - is standard input.")
]
Offline = Annotated[bool, typer.Option("--offline", help="Never use the network.")]

_HINTS = {
    "columns": "choose with --columns WAVELENGTH,REFLECTANCE[,ERROR], as in --columns 1,2,3",
    "unit": "choose with --unit micron, nm or Angstrom",
}


def classify_inputs(
    inputs: list[str],
    offline: bool,
    options: "ReadOptions | None" = None,
    asteroid: str = "",
    model: str | None = None,
    use_parameters: bool = True,
    anyway: bool = False,
) -> tuple[list["Result"], "Gathered"]:
    """Each input that fails gets its line on standard error."""
    from asterview.catalog.names import identified
    from asterview.catalog.queries import rejoin
    from asterview.classification.model import load_model
    from asterview.readers import File
    from asterview.spectra.asteroid import Asteroid
    from asterview.workspace.gathering import describe, gather

    if model:
        load_model(model)
    given = [
        File("standard input", sys.stdin.buffer.read) if i == "-" else i for i in rejoin(inputs)
    ]
    with progress_line() as progress:
        gathered = gather(given, options, offline, progress)
        if asteroid:
            gathered.spectra = list(
                identified([s.of(Asteroid.parse(asteroid)) for s in gathered.spectra])
            )
        results = gathered.classify(model, use_parameters, progress, anyway)
    for subject, error in gathered.problems:
        hint = f"; {_HINTS[error.option]}" if isinstance(error, AmbiguousError) else ""
        complain(describe(subject, error) + hint)
    for warning in gathered.warnings:
        complain(warning)
    return results, gathered
