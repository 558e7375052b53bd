"""Which points a file's flag column marks as bad."""

import re

import numpy as np

from asterview.errors import AmbiguousError
from asterview.readers.headings import parse_heading
from asterview.readers.table import Column, Table
from asterview.spectra.spectrum import Bools, Floats

_SET_IS_GOOD = {"good", "isgood", "ok", "valid", "use", "used", "keep", "include", "gpm"}
# QUAL is ESO's, DQ is STScI's, and SDSS has `and_mask` and `or_mask`.
_SET_IS_BAD = {
    *("bad", "badpix", "isbad", "invalid", "bpm", "masked", "flagged", "outlier", "outliers"),
    *("reject", "rejected", "exclude", "excluded", "qual", "dq", "and", "or"),
}
_GOOD, _BAD = r"good|ok|valid|usable|use|keep", r"bad|invalid|reject\w*|masked|exclude\w*"
_MEANS = r" ?(?:=|:|->|is|means|marks|for|if) ?(?:a |the )?"
_VALUE = r"(?<![\w.])(?P<value>[01])(?![\w]|\.\d)"
_VERDICT = rf"\b(?:(?P<good>{_GOOD})|{_BAD})\b"
_LEGENDS = (
    re.compile(rf"{_VALUE}(?:{_MEANS}| ){_VERDICT}", re.IGNORECASE),
    re.compile(rf"{_VERDICT}{_MEANS}{_VALUE}", re.IGNORECASE),
)
_TRUE_CELLS, _FALSE_CELLS = ("true", "t", "yes", "y"), ("false", "f", "no", "n", "")
# Our choice. A flag that would take more of a spectrum than this is more likely the other way
# round; ECAS flags five bands of eight.
_MOST_FLAGGED = 0.85
# Our choice. Under the heading `mask`, zeros that are rarer than this mark the bad points.
_RARE = 0.25


def as_flag_column(column: Column) -> Column:
    """Return a column of words such as `True` or `bad` as numbers, and any other unchanged."""
    if column.numeric:
        return column
    cells = np.char.lower(column.values.astype(str))
    if np.isin(cells, _TRUE_CELLS + _FALSE_CELLS).all():
        return Column(column.name, np.isin(cells, _TRUE_CELLS).astype(np.float64))
    if np.isin(cells, ("good", "ok", "bad", "")).all():
        return Column(column.name, (cells == "bad").astype(np.float64), description="1 is bad")
    return column


def flagged_points(flag: Column, table: Table, is_empty: Bools) -> tuple[Bools | None, str]:
    """Read a flag column in the sense that the file gives it.

    Parameters
    ----------
    flag : Column
        A column of numbers whose heading makes it a flag.
    table : Table
        Its table, whose header or comments may explain it.
    is_empty : ndarray of bool
        The rows that have no value, or no weight. They show which way an unexplained flag runs.

    Returns
    -------
    flagged : ndarray of bool, or None
        The bad rows, or None if the column marks none in a way that can be known.
    note : str
        What was inferred, or an empty string.

    Raises
    ------
    AmbiguousError
        If the column could well run either way.
    """
    codes = np.nan_to_num(flag.values)
    is_set = codes != 0
    set_is_good = _stated_sense(flag, table)
    if set_is_good is not None:
        return (~is_set if set_is_good else is_set), ""
    if not is_set.any():
        return is_set, ""

    is_binary = bool(np.isin(codes, (0, 1)).all())
    # `quality` is as often a grade or a weight as a code.
    is_grade = not is_binary and "quality" in parse_heading(flag.name).words
    if is_set.all() or is_grade or not _is_whole(codes):
        return None, f"column {flag.name} not used"
    share = float(is_set.mean())
    is_mask = bool({"mask", "quality"}.intersection(parse_heading(flag.name).words))
    if share <= 0.5 and not _only_zeros_are_empty(is_set, is_empty):
        return is_set, ""
    if _only_zeros_are_empty(is_set, is_empty) or (is_mask and 1 - share < _RARE):
        if not is_binary:
            return None, f"column {flag.name} not used"  # Counts of exposures, as MIT's are.
        return ~is_set, f"0 in column {flag.name} taken as bad"
    if share <= _MOST_FLAGGED and (not is_mask or is_set[is_empty].any()):
        return is_set, ""
    raise AmbiguousError(
        f"column {flag.name} is set in {share:.0%} of the rows, and does not say whether those "
        "are the good or the bad ones: head it `good` or `bad`",
        "columns",
    )


def _stated_sense(flag: Column, table: Table) -> bool | None:
    """Return whether a value other than 0 is good, or None if the file does not say."""
    words = set(parse_heading(flag.name).words)
    remarks = [line for line in table.comments if any(word in line.lower() for word in words)]
    for text in (flag.name, flag.description, *remarks):
        legends = [found for legend in _LEGENDS if (found := legend.search(text))]
        if legends:
            first = min(legends, key=lambda found: found.start())
            return bool(first["good"]) == (first["value"] == "1")
    is_denied = bool(words & {"not", "no", "dont"})
    if words & _SET_IS_BAD:
        return is_denied
    if words & _SET_IS_GOOD:
        return not is_denied
    if any(key in table.header for key in ("PYP_SPEC", "PYPELINE", "PYPEIT")):
        return True
    return None


def _only_zeros_are_empty(is_set: Bools, is_empty: Bools) -> bool:
    """Whether the rows without a value are most of those marked 0, and none of the others."""
    if not is_empty.any() or is_set[is_empty].any():
        return False
    return bool(is_empty[~is_set].mean() > 0.5 or is_set.mean() > 0.5)


def _is_whole(codes: Floats) -> bool:
    return bool(np.all(codes == codes.round()))
