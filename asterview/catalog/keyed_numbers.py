"""The numbers that a table of an index has for some keys, be they three or a million."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asterview.catalog.index import Index, Key, as_list
from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Floats

_reading_a_table = Lock()  # Or each of several threads would read it.


class Wanted(NamedTuple):
    """What is wanted of a table, in SQL: columns of numbers, and a condition on the rows."""

    table: str
    columns: tuple[str, ...]
    condition: str


def keyed_numbers(
    index: Index, wanted: Wanted, keys: Sequence[Key], in_bulk: bool = False
) -> tuple[Positions, Floats]:
    """Return, for each row that has one of the keys, its key's position and its numbers or NaN.

    One key's rows are in the table's order. `in_bulk` says that these are some of very many keys.
    A small table is then read whole and kept, which is quicker than asking about each.
    """
    if in_bulk:
        with _reading_a_table:
            whole = _small_table(index, wanted, index.path.stat().st_mtime_ns)
        if whole is not None:
            return whole.rows_with(keys)
    table, columns, condition = wanted
    query = (
        f"SELECT asked.key, {', '.join(columns)} FROM json_each(?) AS asked CROSS JOIN {table} "
        f"ON {table}.key = asked.value WHERE {condition} ORDER BY {table}.rowid"
    )
    found = np.array(index.rows(query, as_list(keys)), np.float64).reshape(-1, 1 + len(columns))
    return found[:, 0].astype(np.intp), found[:, 1:]


class _WholeTable(NamedTuple):
    """A table's rows in the order of their keys' codes."""

    codes: NDArray[np.int64]
    numbers: Floats

    def rows_with(self, keys: Sequence[Key]) -> tuple[Positions, Floats]:
        codes = _codes_of(keys)
        positions = np.argsort(codes)  # Searching in order is several times quicker.
        firsts = np.searchsorted(self.codes, codes[positions])
        counts = np.searchsorted(self.codes, codes[positions], side="right") - firsts
        # A key that has several rows takes them one after the other.
        steps = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        return positions.repeat(counts), self.numbers[firsts.repeat(counts) + steps]


def _codes_of(keys: Iterable[Key]) -> NDArray[np.int64]:
    """A number is its own hash, and 64 bits keep names apart."""
    return np.fromiter(map(hash, keys), np.int64)


@lru_cache(maxsize=32)
def _small_table(index: Index, wanted: Wanted, modified: int) -> _WholeTable | None:
    """Return None for a large table. `modified` is for the cache's key."""
    table, columns, condition = wanted
    if not index.is_small(table):
        return None
    query = f"SELECT key, {', '.join(columns)} FROM {table} WHERE {condition} ORDER BY rowid"
    found = np.array(index.rows(query), object).reshape(-1, 1 + len(columns))
    codes = _codes_of(found[:, 0])
    order = np.argsort(codes, stable=True)
    return _WholeTable(codes[order], found[:, 1:].astype(np.float64)[order])
