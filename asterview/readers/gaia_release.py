"""Which Gaia release a table is of. Releases may share their files' names, so content decides."""

import re
from dataclasses import dataclass

import numpy as np

from asterview.readers.headings import parse_heading
from asterview.readers.table import Table
from asterview.spectra import gaia
from asterview.spectra.spectrum import Bools

RELEASE_KEYWORD = "RELEASE"
_TELLING_KEYWORDS = (RELEASE_KEYWORD, "TABLE", "QUERY", "TITLE", "EXTNAME")
_TELLING_COMMENT = re.compile(r"\W*(release|table|query|title)\b|.*\bgaiadr\d+\.", re.IGNORECASE)
_BARE_RELEASE = re.compile(r"DR ?\d+", re.IGNORECASE)
_SOLUTION_HEADINGS = ("solutionid", "solid")
# A spreadsheet keeps only the first digits of so long a number, rounded or cut off.
_SPREADSHEET_DIGITS = 15
_SOLUTION_TEXT = str(gaia.SOLUTION_ID)
_KNOWN_SOLUTIONS = [
    *(float(f"{gaia.SOLUTION_ID:.{decimals}e}") for decimals in range(2, len(_SOLUTION_TEXT))),
    float(_SOLUTION_TEXT[:_SPREADSHEET_DIGITS].ljust(len(_SOLUTION_TEXT), "0")),
]
_FLOAT_ROUNDING = 1e-15


@dataclass(frozen=True)
class OtherRelease:
    """A release other than the known one.

    Attributes
    ----------
    name, evidence
        What it is called, and what in the table shows it.
    is_whole_table
        If not, only the `rows_of_other_solutions` are of it.
    """

    name: str
    evidence: str
    is_whole_table: bool = True


def other_release_in(
    table: Table, has_other_solutions: bool, is_on_known_bands: bool
) -> OtherRelease | None:
    """Return what shows that a Gaia table is not of the known release, if anything does."""
    stated = _stated_release(table)
    if stated not in ("", gaia.RELEASE):
        return OtherRelease(stated, "header")
    if has_other_solutions:
        return OtherRelease(gaia.UNKNOWN_RELEASE, "solution_id", is_whole_table=False)
    if not is_on_known_bands:
        return OtherRelease(gaia.UNKNOWN_RELEASE, "bands")
    return None


def rows_of_other_solutions(table: Table) -> Bools:
    """Return, for each row, whether it gives a `solution_id` that is not the known release's."""
    is_other = np.zeros(len(table.columns[0].values), dtype=bool)
    for column in table.columns:
        if column.numeric and parse_heading(column.name).key in _SOLUTION_HEADINGS:
            solutions = np.unique(column.values[np.isfinite(column.values)])
            matches = np.isclose(solutions[:, None], _KNOWN_SOLUTIONS, rtol=_FLOAT_ROUNDING)
            is_other |= np.isin(column.values, solutions[~matches.any(axis=1)])
    return is_other


def states_a_release(table: Table) -> bool:
    """Return whether a table's `RELEASE` keyword says that it is Gaia's."""
    return table.header.get(RELEASE_KEYWORD, "").startswith("Gaia")


def _stated_release(table: Table) -> str:
    """A release that is only mentioned, as in a citation, is not stated."""
    keyword = table.header.get(RELEASE_KEYWORD, "")
    if keyword == gaia.UNKNOWN_RELEASE:
        return keyword
    if _BARE_RELEASE.fullmatch(keyword):
        return gaia.release_named_in(f"Gaia {keyword}")
    texts = [table.header.get(key, "") for key in _TELLING_KEYWORDS]
    texts += filter(_TELLING_COMMENT.match, table.comments)
    return gaia.release_named_in("\n".join(texts))
