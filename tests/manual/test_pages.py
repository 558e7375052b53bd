"""Every page is in the index, and the command line accepts every command that a page shows."""

import re
import shlex

import pytest
import typer

from asterview import folders
from asterview.cli.commands import app, is_command
from asterview.manual_contents import manual_pages
from tests.manual.examples import examples_in, is_shown_by

DOCS = folders.MANUAL_INDEX.parent
# The changelog also quotes the commands of earlier versions.
PAGES = [page for page in manual_pages() if page.name != "CHANGELOG.md"]
COMMANDS = typer.main.get_command(app)
READ_BEFORE_PARSING = (["--version"], ["--self-test"])
# A synopsis has a placeholder in capitals, an optional part, a choice or dots.
SYNOPSIS = re.compile(r"\b[A-Z]{3,}\b|[\[|]|\.\.\.")


def command_of(words):
    """Return the command that some arguments name, and the arguments that are left for it."""
    if not words or not is_command(words[0]):
        words = ["open", *words]
    command = COMMANDS
    while words and hasattr(command, "commands") and words[0] not in ("...", "--help"):
        command = command.commands[words[0]]
        words = words[1:]
    return command, words


def check_command(line, is_whole):
    """Parse a whole command. Of a synopsis or a mention, check the names of the options."""
    line = re.split(r" {2,}| [|>] ", line)[0]  # What follows is a remark, or is for the shell.
    words = shlex.split(line, comments=True)[1:]
    if words in READ_BEFORE_PARSING:
        return
    command, arguments = command_of(words)
    if is_whole and not SYNOPSIS.search(line):
        command.make_context("asterview", arguments)
        return
    known = {"--help"}
    for parameter in command.params:
        known.update(parameter.opts, parameter.secondary_opts)
    assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", line)) <= known, line


def test_the_index_lists_every_page():
    assert set(DOCS.rglob("*.md")) <= set(manual_pages())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(DOCS.parent)))
def test_the_command_line_accepts_a_pages_commands(page):
    text = page.read_text("utf-8")
    for example in examples_in(text):
        if example.language == "python":
            compile(example.source, page.name, "exec")
        elif example.language == "shell" and example.source.startswith("asterview"):
            check_command(example.source, is_whole=True)
    for mention in re.findall(r"(?<!`)`(asterview\s[^`]+)`", text):
        check_command(" ".join(mention.split()), is_whole=False)


@pytest.mark.parametrize(
    "line",
    [
        "asterview classify 4 --by-asteroids",
        "asterview classify 4 --taxonomy mine",
        "asterview classify INPUT... [--by-asteroids]",
        "asterview data fetch",
        "asterview export figure spectra/",
    ],
)
def test_a_wrong_command_is_noticed(line):
    with pytest.raises(Exception, match=r"asteroids|mine|fetch|output"):
        check_command(line, is_whole=True)


@pytest.mark.parametrize(
    ("shown", "agrees"),
    [
        ("name  class\n4 Vesta Sq 0.95 (78%)", True),
        ("...\n... Sq 0.94 (80%)", True),
        ("name ...\n...", True),
        ("...\n... Sq 0.92 (78%)", False),
        ("...\n... Sq 0.95 (81%)", False),
        ("...\n4 Vesta S ...", False),
        ("...\n5 Vesta ...", False),
        ("name class", False),
    ],
)
def test_output_is_compared_within_two_points(shown, agrees):
    assert is_shown_by(shown, "name class\n4   Vesta   Sq   0.951 (78%)\n") == agrees
