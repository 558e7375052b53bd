"""Messages and progress on standard error, and plain tables on standard output."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import TextWrapper
from time import monotonic
from typing import TextIO

from asterview.progress import Progress, in_words, silent

_SECONDS_BETWEEN_REPORTS = 0.2
_GAP = "  "


def prepare_streams() -> None:
    """Make standard output and error exist, and write UTF-8 wherever they are redirected."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # As in a Windows program that has no console.
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            # astropy writes Windows' line ends itself, and translating would double their returns.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


def printable(text: str) -> str:
    """Return text that cannot break a line or steer the terminal, as a file's name could."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else "?" for character in text)


def complain(message: str) -> None:
    """Write one line to standard error."""
    print(f"asterview: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Give a callback that shows progress on one line, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    last = monotonic()
    width = 0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last, width
        if monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            line = in_words(stage, done, total)
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
            last = monotonic()
            width = len(line)

    try:
        yield report
    finally:
        print("\r" + " " * width, end="\r", file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[str]], stream: TextIO | None = None) -> None:
    """Print rows in aligned columns, under the first. rich would take a minute over a catalogue."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print("\n".join(_aligned(widths, row) for row in rows), file=stream)


def print_table_within(width: int, rows: Sequence[Sequence[str]], stream: TextIO) -> None:
    """Print a table in lines of `width`, less its empty columns. The widest go under each row."""
    headings, *body = [list(map(printable, row)) for row in rows]
    columns = dict(zip(headings, zip(*body, strict=True), strict=True))
    widths = {}
    for heading, cells in columns.items():
        if any(cells):
            widths[heading] = max(len(heading), *map(len, cells))
    moved = set()
    while len(widths) > 1 and sum(widths.values()) + len(_GAP) * (len(widths) - 1) > width:
        widest = max(widths, key=widths.__getitem__)
        moved.add(widest)
        del widths[widest]

    wrapper = TextWrapper(width, initial_indent="    ", subsequent_indent="      ")
    lines = [_aligned(widths.values(), widths)]
    for row in body:
        cells_of_row = dict(zip(headings, row, strict=True))
        lines.append(_aligned(widths.values(), [cells_of_row[heading] for heading in widths]))
        for heading, cell in cells_of_row.items():
            if cell and heading in moved:
                lines += wrapper.wrap(f"{heading}: {cell}")
    print("\n".join(lines), file=stream)


def _aligned(widths: Iterable[int], row: Iterable[str]) -> str:
    return _GAP.join(map(str.ljust, row, widths)).rstrip()
