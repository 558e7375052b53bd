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
    """The program's entry point. `arguments` are by default those of the command line."""
    prepare_streams()
    if arguments is None:
        arguments = sys.argv[1:]
        if sys.platform == "win32":
            arguments = expand_wildcards(arguments)
        # Spares the collector from walking the libraries again and again, and once more at exit.
        gc.set_threshold(100_000, 20, 1000)
        atexit.register(gc.freeze)
        # Our matrices are small, and idle BLAS threads spin on the cores that the models need.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments == ["--version"]:
        print(f"AsterView {__version__}")
        return
    commands = {c.name or getattr(c.callback, "__name__", "") for c in app.registered_commands}
    if not arguments or arguments[0] not in {*commands, "data", "-h", "--help"}:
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
