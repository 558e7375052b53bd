"""The list of commands. Each imports what it needs when it runs, so that start-up stays short."""

import re
from collections.abc import Callable
from copy import copy
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import typer

from asterview.cli import (
    classify,
    composition,
    data,
    desktop,
    export,
    family,
    lookup,
    models,
    papers,
    phase,
    preparation,
    reduction,
    similar,
    training,
)
from asterview.cli.inputs import Offline
from asterview.errors import AsterViewError

_LIKE_A_COMMAND = 0.82  # By difflib's ratio, which is 0.83 for one wrong letter in six.

app = typer.Typer(
    help="Classify asteroid reflectance spectra. With no command, AsterView opens its window.\n\n"
    "To begin, run `asterview data download`, and then `asterview classify Vesta`. "
    "`asterview COMMAND --help` explains a command, `asterview --version` gives the version, and "
    "`asterview --self-test` checks the installation.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command("open")
def open_window(
    inputs: Annotated[list[str] | None, typer.Argument(help="Files, folders or asteroids.")] = None,
    offline: Offline = False,
) -> None:
    """Open the window. `asterview FILE` is short for `asterview open FILE`."""
    from asterview.catalog.queries import rejoin
    from asterview.gui import run

    raise typer.Exit(run(rejoin(inputs or []), offline))


def _add(command: Callable[..., object], summary: str, *examples: str) -> None:
    """Add a command, with its line in the list of commands and the arguments of some examples."""
    name = command.__name__.replace("_", "-")
    lines = [f"  asterview {name} {example}" for example in examples]
    # After a backspace, a paragraph keeps its lines.
    epilog = "\n".join(["\b", "For example:", *lines]) if examples else None
    app.command(name, short_help=summary, epilog=epilog)(command)


_add(
    classify.classify,
    "Classify spectra, colours or asteroids.",
    "4 Eros my_night/ -o classes.csv",
    "Nysa --by-asteroid",
)
_add(lookup.lookup, "Show what is known of an asteroid.", "433")
_add(family.family, "Study a family's classes and interlopers.", "Themis Eos --plot families.pdf")
_add(phase.phase, "Compare spectra by rotational phase.", "my_night/ --period 8.89 --plot a.pdf")
_add(preparation.merge, "Average and join spectra.", "visible.txt infrared.txt -o eros.txt")
_add(preparation.thermal, "Remove thermal tails.", "neo.txt --distance 1.1 -o corrected.txt")
_add(export.measure, "Measure slopes and bands.", "my_night/ -o measurements.csv")
_add(composition.composition, "Find meteorite analogues and minerals.", "433 my_spectrum.txt")
_add(similar.similar, "Find asteroids with similar spectra.", "my_spectrum.txt --count 5")
_add(
    export.export,
    "Write a figure, a table or a report.",
    "figure my_night/ --means -o spectra.pdf",
    "table my_night/ -o classes.tex",
    "report 433 -o eros.pdf",
)
_add(
    reduction.reflectance,
    "Divide an asteroid's flux by solar analogs.",
    "vesta_1d.txt --analog star_1d.txt -o vesta.txt",
)
_add(reduction.reduce, "Reduce a night of raw long-slit frames.", "night/ -o reduced/")
_add(models.models, "List and manage the models.", "visible", "my-model --use")
app.add_typer(data.app, name="data", short_help="Download and import catalogues and surveys.")
_add(data.settings, "Show or change the settings.", "offline true", "timeout default")
_add(training.train, "Train a model.", "visible --name my-model --cross-validate")
_add(training.evaluate, "Cross-validate a method of training.", "gaia --report results/")
_add(training.check_gpu, "Check training on your GPU.", "visible --epochs 10")
_add(papers.features, "Rank the parameters that Ge et al. studied.", "--report results/")
_add(papers.reproduce, "Repeat the experiments of Ge et al. or Luo et al.", "luo")
_add(desktop.desktop_entry, "Add AsterView to a Linux desktop's menu.")


def is_command(word: str) -> bool:
    """Return whether a first argument is a command or asks for help, and so is no input."""
    return word in ("-h", "--help", *_command_names())


def _command_names() -> list[str]:
    return ["data", *(str(command.name) for command in app.registered_commands)]


def with_command(arguments: list[str]) -> list[str]:
    """Return the arguments of a command line, with `open` before them if they are only inputs.

    Raises
    ------
    AsterViewError
        If the first looks like a command that is misspelt.
    """
    first, *rest = arguments
    if is_command(first):
        return arguments
    if re.fullmatch("[a-z]{1,20}", first) and not Path(first).exists():
        if first == "help":
            return [*rest, "--help"]
        if meant := get_close_matches(first, _command_names(), n=1, cutoff=_LIKE_A_COMMAND):
            raise AsterViewError(
                f"there is no command {first}: did you mean `asterview {meant[0]}`? "
                f"`asterview open {first}` searches for an asteroid of that name"
            )
    return ["open", *arguments]


def app_for(name: str) -> typer.Typer:
    """Return the app with only the command of this name, since typer is slow to build each."""
    named = [command for command in app.registered_commands if command.name == name]
    if not named:
        return app
    alone = copy(app)
    alone.registered_commands = named
    alone.registered_groups = []
    alone.callback()(lambda: None)  # Without one, typer would not expect a lone command's name.
    return alone
