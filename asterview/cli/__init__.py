"""The command line. `commands.py` lists the commands."""

import sys

from asterview import __version__
from asterview.cli.console import complain, prepare_streams
from asterview.cli.wildcards import expand_wildcards
from asterview.errors import AsterViewError, cause_of
from asterview.process_tuning import tune_process


def main(arguments: list[str] | None = None) -> None:
    """Run the program. `arguments` are by default those of the command line."""
    prepare_streams()
    if arguments is None:
        tune_process()
        arguments = sys.argv[1:]
        if sys.platform == "win32":
            arguments = expand_wildcards(arguments)
    if arguments == ["--version"]:
        print(f"AsterView {__version__}")
        return
    try:
        _run(arguments)
    except AsterViewError as error:
        for line in str(error).splitlines():
            complain(line)
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename or 'output'}: {cause_of(error)}")
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    if not arguments:  # The window need not wait for typer, which has nothing to parse.
        from asterview.gui import run

        sys.exit(run([]))
    if arguments in (["--self-test"], ["open", "--self-test"]):
        from asterview.self_test.checks import self_test

        self_test()
        return
    from asterview.cli.commands import app_for, with_command

    arguments = with_command(arguments)
    app_for(arguments[0])(arguments, prog_name="asterview")
