"""The command line. Commands import what they need when they run, so that start-up stays short."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from asterview import __version__
from asterview.cli import (
    classify,
    data,
    desktop,
    export,
    lookup,
    models,
    papers,
    phase,
    reduction,
    training,
)
from asterview.cli.console import complain, prepare_streams
from asterview.cli.inputs import Offline
from asterview.cli.wildcards import expand_wildcards
from asterview.errors import AsterViewError, cause_of

_RARE_COLLECTIONS = (100_000, 20, 1000)  # Our choice of the garbage collector's thresholds.

app = typer.Typer(
    help="Classify asteroid reflectance spectra. With no command, open the window. "
    "--version and --self-test check this copy.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command("open")
def open_window(
    inputs: Annotated[list[str] | None, typer.Argument(help="Files, folders, asteroids.")] = None,
    offline: Offline = False,
) -> None:
    """Open the window. `asterview FILE` is short for `asterview open FILE`."""
    from asterview.catalog.queries import rejoin
    from asterview.gui import run

    raise typer.Exit(run(rejoin(inputs or []), offline))


app.command()(classify.classify)
app.command()(lookup.lookup)
app.command()(phase.phase)
app.command()(export.measure)
app.command()(export.export)
app.command()(reduction.reflectance)
app.command()(reduction.reduce)
app.command()(models.models)
app.add_typer(data.app, name="data")
app.command()(data.settings)
app.command()(training.train)
app.command()(training.evaluate)
app.command()(papers.features)
app.command()(papers.reproduce)
app.command("desktop-entry")(desktop.desktop_entry)


def main(arguments: list[str] | None = None) -> None:
    """Run the program. `arguments` are by default those of the command line."""
    prepare_streams()
    if arguments is None:
        _tune_process()
        arguments = sys.argv[1:]
        if sys.platform == "win32":
            arguments = expand_wildcards(arguments)
    if arguments == ["--version"]:
        print(f"AsterView {__version__}")
        return
    if not arguments or not _is_command(arguments[0]):
        arguments = ["open", *arguments]
    try:
        if arguments == ["open", "--self-test"]:
            from asterview.self_test.checks import self_test

            self_test()
            return
        app(arguments, prog_name="asterview")
    except AsterViewError as error:
        for line in str(error).splitlines():
            complain(line)
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename or 'output'}: {cause_of(error)}")
        sys.exit(1)


def _tune_process() -> None:
    # Spares the collector from walking the libraries again and again, and once more at exit.
    gc.set_threshold(*_RARE_COLLECTIONS)
    atexit.register(gc.freeze)
    # Our matrices are small, and idle BLAS threads spin on the cores that the models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _is_command(word: str) -> bool:
    names = {"data", "-h", "--help"}
    for command in app.registered_commands:
        names.add(command.name or getattr(command.callback, "__name__", ""))
    return word in names
