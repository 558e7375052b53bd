"""The examples in the manual's pages, and how their output is compared. See `docs/manual.md`."""

import doctest
import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

COMMAND_STARTS = ("asterview ", "python -c ")
# A number with a decimal point, or a percentage. Other numbers are counts and names, and are exact.
INEXACT_NUMBER = r"\d+(?:\.\d+)?%|\d+\.\d+"
# Networks round differently from one processor to the next.
PROBABILITY_TOLERANCE = 0.02
PERCENTAGE_TOLERANCE = 2
RELATIVE_TOLERANCE = 0.02


@dataclass
class Example:
    """A command or some Python, at a line of its page, with the output shown for it."""

    line: int
    language: str  # "shell", "python", or "pycon" for one statement at Python's prompt.
    source: str
    output: str = ""


def examples_in(text):
    """List the examples in the fenced blocks of a page."""
    examples = []
    for block in MarkdownIt().parse(text):
        if block.type != "fence":
            continue
        first_line = block.map[0] + 2
        if block.info == "python":
            examples.append(Example(first_line, "python", block.content))
        elif block.info == "pycon":
            for one in doctest.DocTestParser().get_examples(block.content):
                examples.append(Example(first_line + one.lineno, "pycon", one.source, one.want))
        else:
            examples += _commands_in(block.content, first_line, block.info == "console")
    return examples


def _commands_in(block, first_line, shows_output):
    commands = []
    for number, line in enumerate(block.replace("\\\n", "").splitlines(), first_line):
        if shows_output and not line.startswith("$ "):
            commands[-1].output += line + "\n"
        else:
            commands.append(Example(number, "shell", line.removeprefix("$ ")))
    return [one for one in commands if f"{one.source} ".startswith(COMMAND_STARTS)]


def is_shown_by(shown, printed):
    """Whether a page's lines are those printed. `...` is any text, or alone any number of lines."""
    return _lines_agree(_tidy_lines(shown), _tidy_lines(printed))


def _tidy_lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _lines_agree(shown, printed):
    if not shown:
        return not printed
    if shown[0] == "...":
        return any(_lines_agree(shown[1:], printed[start:]) for start in range(len(printed) + 1))
    if not printed or not _line_agrees(shown[0], printed[0]):
        return False
    return _lines_agree(shown[1:], printed[1:])


def _line_agrees(shown, printed):
    pattern = ""
    numbers = []
    for part in re.split(rf"( ?\.\.\. ?|{INEXACT_NUMBER})", shown):
        if part.strip() == "...":
            # A blank beside the dots still ends a word, so that S does not pass for Sq.
            pattern += part.replace(" ", r"(?:(?<!\S)|(?!\S))").replace("...", ".*?")
        elif re.fullmatch(INEXACT_NUMBER, part):
            pattern += f"({INEXACT_NUMBER})"
            numbers.append(part)
        else:
            pattern += re.escape(part)
    match = re.fullmatch(pattern, printed)
    return bool(match) and all(map(_is_close, numbers, match.groups()))


def _is_close(shown, printed):
    expected = float(shown.removesuffix("%"))
    difference = round(abs(float(printed.removesuffix("%")) - expected), 9)
    if shown.endswith("%"):
        return difference <= PERCENTAGE_TOLERANCE
    return difference <= max(PROBABILITY_TOLERANCE, RELATIVE_TOLERANCE * expected)
