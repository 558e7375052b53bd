"""Wildcards on Windows, whose shells leave them to the program."""

import glob
from collections.abc import Iterable


def expand_wildcards(arguments: Iterable[str]) -> list[str]:
    """The arguments, with the files that it matches in place of each that holds `*` or `?`.

    Windows allows neither sign in a name, so no file can be mistaken for a pattern. Brackets stand
    for themselves, as in SMASS's `a000004.[2]`. A pattern that matches nothing is kept.
    """
    expanded: list[str] = []
    for argument in arguments:
        matches = []
        if "*" in argument or "?" in argument:
            # `Path.glob` takes no absolute pattern.
            matches = glob.glob(argument.replace("[", "[[]"))  # noqa: PTH207
        expanded += sorted(matches) or [argument]
    return expanded
