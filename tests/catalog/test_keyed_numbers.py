"""Reading a small table whole gives what asking about each key gives."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from asterview.catalog import index as index_module
from asterview.catalog.index import FORMAT, Index
from asterview.catalog.keyed_numbers import Wanted, keyed_numbers

ROWS = [(7, 0.1, 1), ("2000ab1", 0.2, 2), (7, None, 3), (4, 0.4, -1), (9, 0.5, 4), (7, 0.6, 5)]


@pytest.fixture
def index(tmp_path):
    with closing(sqlite3.connect(tmp_path / "index.sqlite")) as database, database:
        database.execute(f"PRAGMA user_version = {FORMAT}")
        database.execute("CREATE TABLE bodies(key, albedo, a)")
        database.executemany("INSERT INTO bodies VALUES (?, ?, ?)", ROWS)
    return Index("mine", "Mine", tmp_path / "index.sqlite")


@pytest.mark.parametrize(("in_bulk", "most_rows"), [(False, 10), (True, 10), (True, 2)])
def test_each_key_gets_its_rows_in_order(index, in_bulk, most_rows, monkeypatch):
    monkeypatch.setattr(index_module, "_MOST_ROWS_IN_A_SMALL_TABLE", most_rows)
    keys = [9, "", 7, 4, "2000ab1", 100, "7", 9]
    wanted = Wanted("bodies", ("albedo", "a"), "a > 0")
    positions, numbers = keyed_numbers(index, wanted, keys, in_bulk)
    by_key = [numbers[positions == position, 1].tolist() for position in range(len(keys))]
    assert by_key == [[4], [], [1, 3, 5], [], [2], [], [], [4]]
    np.testing.assert_array_equal(numbers[positions == 2, 0], [0.1, np.nan, 0.6])

    positions, numbers = keyed_numbers(index, wanted._replace(condition="a > 9"), keys, in_bulk)
    assert positions.shape == (0,) and numbers.shape == (0, 2)
