"""What `--help` tells a newcomer."""

import shlex

import pytest
from typer.main import get_command

from asterview.cli.commands import app, with_command

COMMANDS = get_command(app).commands


@pytest.mark.parametrize("group", [[], ["data"], ["data", "collection"]])
def test_no_summary_is_cut_short(cli, group):
    _, listed, _ = cli(*group, "--help")
    assert "..." not in listed.partition("Commands:")[2]


@pytest.mark.parametrize("name", [name for name, command in COMMANDS.items() if command.epilog])
def test_the_examples_are_understood(name):
    examples = COMMANDS[name].epilog.splitlines()[2:]
    for example in examples:
        assert len(example) < 78
        assert COMMANDS[name].make_context(name, shlex.split(example)[2:]).args == []


def test_a_misspelt_command_is_not_taken_for_an_asteroid(cli):
    status, _, message = cli("clasify", "4", "--format", "csv")
    assert status == 1 and "did you mean `asterview classify`" in message
    assert with_command(["help", "reduce"]) == ["reduce", "--help"]
    for name in ("vesta", "merxia", "Model", "4", "models.txt"):
        assert with_command([name]) == ["open", name]
