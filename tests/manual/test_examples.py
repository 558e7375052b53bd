"""The manual's examples run on real data, and print what their pages show."""

import re
import shlex
import shutil
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from asterview import folders
from asterview.cli import main
from asterview.cli.commands import is_command
from asterview.training.own_labels import own_labels
from asterview.training.plan import Plan
from tests.manual.examples import examples_in, is_shown_by

DOCS = folders.MANUAL_INDEX.parent
PAGES = [
    "../README.md",
    "tutorial.md",
    "python.md",
    "command-line.md",
    *sorted(f"how-to/{page.name}" for page in DOCS.glob("how-to/*.md")),
]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_a_pages_examples_print_what_it_shows(as_a_reader, page):
    text = (DOCS / page).read_text("utf-8")
    examples = examples_in(text)
    assert examples
    names = {}
    differences = []
    for example in examples:
        printed = StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            status = run(example, names, text)
        shown = f"{page}:{example.line}: {example.source}\n{printed.getvalue()}"
        assert status == 0, shown
        if example.output and not is_shown_by(example.output, printed.getvalue()):
            differences.append(shown)
    assert not differences, "These print something else:\n\n" + "\n".join(differences)


def run(example, names, page_text):
    """Run an example, and return its exit status."""
    if example.language != "shell":
        mode = "single" if example.language == "pycon" else "exec"
        exec(compile(example.source, "<example>", mode), names)
        return 0
    program, *arguments = shlex.split(example.source, comments=True)
    if program == "python":
        exec(arguments[1], {})
        return 0
    opens_window = not arguments or not is_command(arguments[0])
    if opens_window or arguments[:2] == ["data", "download"]:
        return 0
    if arguments[0] == "train":
        stand_in_for_training(arguments, page_text)
        return 0
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return stopped.value.code


def stand_in_for_training(arguments, page_text):
    """Read the page's labels, and copy a shipped model, since even one epoch takes too long."""
    name = arguments[arguments.index("--name") + 1]
    shutil.copytree(folders.SHIPPED_MODELS / arguments[1], folders.user_models() / name)
    if "--labels" in arguments:
        table = Path(arguments[arguments.index("--labels") + 1])
        table.write_text(re.search(r"```text\n(.*?)```", page_text, re.DOTALL)[1])
        assert own_labels(Plan(arguments[1], labels_file=str(table)))
