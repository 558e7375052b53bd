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
_TELLING_COMMENT = re.compile(r"\W*(release|table|query|title)\b|.*\bgaiadr\d+\.", re.I)
_BARE_RELEASE = re.compile(r"DR ?\d+", re.I)
_SOLUTION_HEADINGS = ("solutionid", "solid")
# A spreadsheet keeps only the first digits of so long a number.
_KNOWN_SOLUTION = [float(f"{gaia.SOLUTION_ID:.{digits}e}") for digits in range(2, 19)]
_KNOWN_SOLUTION.append(float(str(gaia.SOLUTION_ID)[:15].ljust(len(str(gaia.SOLUTION_ID)), "0")))
_FLOAT_ROUNDING = 1e-15


@dataclass(frozen=True)
class OtherRelease:
    """A release other than the known one: its name, what shows it, and the rows that are of it."""

    name: str
    evidence: str
    rows: Bools


def other_release_in(table: Table, is_on_known_bands: bool) -> OtherRelease | None:
    """Return what shows that a Gaia table is not of the known release, if anything does."""
    every_row = np.ones(len(table.columns[0].values), dtype=bool)
    stated = _stated_release(table)
    if stated not in ("", gaia.RELEASE):
        return OtherRelease(stated, "header", every_row)
    for column in table.columns:
        if column.numeric and parse_heading(column.name).key in _SOLUTION_HEADINGS:
            solutions = np.unique(column.values[np.isfinite(column.values)])
            known = np.isclose(solutions[:, None], _KNOWN_SOLUTION, rtol=_FLOAT_ROUNDING)
            if len(foreign := solutions[~known.any(axis=1)]):
                rows = np.isin(column.values, foreign)
                return OtherRelease(gaia.UNKNOWN_RELEASE, "solution_id", rows)
    if not is_on_known_bands:
        return OtherRelease(gaia.UNKNOWN_RELEASE, "bands", every_row)
    return None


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
