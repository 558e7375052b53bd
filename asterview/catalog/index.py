"""The SQLite index beside each data set's files, which makes a search take milliseconds.

Every table is keyed by the asteroid's number or, if it has none, its folded name. The services'
replies are cached in one more index of the same form. A Gaia spectrum's `file` is its
`other_release`. A body's `errors` are a JSON object, by parameter, or NULL.

An index has only those of the `OPTIONAL_TABLES` for which it has rows. In them a family is keyed by
its folded name, and an observation by its file's name in lower case. The `details` of a
collection's spectrum are keyed by its rowid.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from asterview import folders
from asterview.catalog.datasets import DATASETS, INDEX_FILE
from asterview.catalog.own_collections import own_collections
from asterview.catalog.own_tables import own_tables
from asterview.errors import DataError
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid, folded
from asterview.spectra.parameters import STORED

FORMAT = 2
RELEASES_APART = "PRAGMA application_id"
"""It is 1 in an index whose Gaia files were told apart by release, and 0 in an older one."""
TABLES = {
    "bodies": ("key", "name", "folded", "alias", "assumed", "period_note", *STORED, "errors"),
    "classes": ("key", "scheme", "class", "reference"),
    "spectra": ("key", "name", "file", "instrument", "time", "notes", "points", "quality"),
}
OPTIONAL_TABLES = {
    "sources": ("key", "sources"),
    "proper": ("key", "a", "e", "i", "stands_in"),
    "members": ("key", "name", "family"),
    "families": ("key", "name", "size"),
    "observations": ("file", "time", "airmass", "phase_angle"),
    "details": ("spectrum", "fields"),
}
CACHE = "cache"
COLLECTION = "collection"
# The names under which the cache notes what each service was asked.
GAIA = gaia.TABLE
SBDB = "sbdb"
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes the place of any number of placeholders; its argument comes from `as_list`."""
_CACHE_FILE = "replies-1.sqlite"
# These are our choices.
_SECONDS_TO_WAIT_FOR_A_WRITER = 20
_MANY_VALUES = 5000
_MOST_ROWS_IN_A_SMALL_TABLE = 100_000

Key = int | str


def key_of(asteroid: Asteroid) -> Key:
    """Return what an asteroid is filed under."""
    return asteroid.number or folded(asteroid.name)


def asteroid_at(key: Key, name: str) -> Asteroid:
    """Return the asteroid that is filed under a key, with this name."""
    return Asteroid(key if isinstance(key, int) else None, name)


def as_list(keys: Iterable[Key]) -> str:
    """Return keys as the argument of `IN_LIST`."""
    return json.dumps(list(keys))


def cache_path() -> Path:
    """Return the file in which the services' replies are cached."""
    return folders.user_cache() / _CACHE_FILE


@dataclass(frozen=True)
class Index:
    """The index of one data set, or of the cache.

    Attributes
    ----------
    dataset
        A key of `DATASETS`, that of a table of the user's own, `COLLECTION` or `CACHE`.
    title
        What the user is shown as the source of its values.
    """

    dataset: str
    title: str
    path: Path
    is_own: bool = False

    def rows(self, query: str, *arguments: Any) -> list[Any]:
        """Run a query. No connection outlives it, so an import can replace the file at any time."""
        with self.connected() as database:
            return database.execute(query, arguments).fetchall()

    def is_small(self, table: str) -> bool:
        """Return whether a table can be read whole in a moment."""
        ((count,),) = self.rows(f"SELECT max(rowid) FROM {table}")
        return not count or count <= _MOST_ROWS_IN_A_SMALL_TABLE

    def may_list(self, column: str, values: Collection[Key]) -> Collection[Key]:
        """Return those of some keys or names that a column of `bodies` may hold.

        Of a million rows few are in a small table, and SQLite would be slow to say so.
        """
        if len(values) < _MANY_VALUES:
            return values
        listed = _all_of_small_table(self, column, self.path.stat().st_mtime_ns)
        return values if listed is None else listed.intersection(values)

    def rows_if_held(self, table: str, query: str, *arguments: Any) -> list[Any]:
        """Run a query on one of the `OPTIONAL_TABLES`. An index that lacks it gives no rows."""
        with self.connected() as database:
            if not database.execute(
                "SELECT 1 FROM sqlite_master WHERE name = ?", [table]
            ).fetchall():
                return []
            return database.execute(query, arguments).fetchall()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """Give a connection to the index in its present format, or raise a `DataError`."""
        try:
            database = sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER)
            with closing(database):
                version = _format_of(database)
                if version == 1:
                    self._migrate_from_format_1(database)
                elif version != FORMAT:
                    raise sqlite3.DatabaseError(f"it is in format {version}, not {FORMAT}")
                yield database
        except sqlite3.Error as error:
            if self.dataset == COLLECTION:
                remedy = f'rebuild it with: asterview data collection refresh "{self.title}"'
            elif self.dataset != CACHE:
                remedy = f'rebuild it with: asterview data import "{self.path.parent}"'
            elif type(error) is sqlite3.DatabaseError:  # It is damaged, and not merely locked.
                self.path.unlink(missing_ok=True)
                remedy = "it has been emptied, so try again"
            else:
                raise DataError(f"{self.path}: {error}") from error
            raise DataError(f"{self.path} cannot be read ({error}): {remedy}") from error

    def _migrate_from_format_1(self, database: sqlite3.Connection) -> None:
        """Add the column `errors`, which format 1 lacks."""
        if self.dataset != CACHE:
            # A data set may lie in a read-only folder, so only this connection sees the change.
            database.execute(
                "CREATE TEMP VIEW bodies AS SELECT rowid, *, NULL AS errors FROM main.bodies"
            )
            return
        with database:
            database.execute("BEGIN IMMEDIATE")
            if _format_of(database) == 1:  # Another thread may have been faster.
                database.execute("ALTER TABLE bodies ADD COLUMN errors")
                database.execute(f"PRAGMA user_version = {FORMAT}")


@lru_cache(maxsize=64)
def _all_of_small_table(index: Index, column: str, modified: int) -> frozenset[Key] | None:
    """Return a column's values, or None for a large table. `modified` is for the cache's key."""
    if not index.is_small("bodies"):
        return None
    return frozenset(value for (value,) in index.rows(f"SELECT {column} FROM bodies"))


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def indexes(*kinds: str, own_tables_giving: Collection[str] = ()) -> list[Index]:
    """Return the indexes that are held, in order of priority.

    First come those of the user's tables that give any of `own_tables_giving`, then the data sets
    of these kinds, the user's collections among those of spectra, and last the cache, which has no
    families.
    """
    own = []
    for table in own_tables() if own_tables_giving else ():
        if any(part in own_tables_giving for part in table.gives):
            own.append(Index(table.key, table.file, table.folder / INDEX_FILE, is_own=True))
    cache = [cache_index()] if set(kinds) - {"families"} else []
    known = _known_indexes(folders.user_data(), kinds)
    collections = []
    for collection in own_collections() if "spectra" in kinds else ():
        collections.append(Index(COLLECTION, collection.name, collection.folder / INDEX_FILE))
    return [index for index in (*own, *known, *collections, *cache) if index.path.exists()]


@lru_cache  # A search lists them often, and joining paths takes longer than its queries.
def _known_indexes(data: Path, kinds: tuple[str, ...]) -> tuple[Index, ...]:
    return tuple(
        Index(key, dataset.title, data / key / INDEX_FILE)
        for key, dataset in DATASETS.items()
        if dataset.kind in kinds
    )


def cache_index() -> Index:
    """Return the index of the cached replies, which need not exist yet."""
    return Index(CACHE, DATASETS["sbdb"].title, cache_path())
