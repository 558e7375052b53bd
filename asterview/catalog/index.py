"""The SQLite index beside each data set's files, which makes a search take milliseconds.

Every table is keyed by the asteroid's number or, if it has none, its folded name. The services'
replies are cached in one more index of the same form. A Gaia spectrum's `file` is its
`other_release`.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asterview import folders
from asterview.catalog.datasets import DATASETS, INDEX_FILE
from asterview.errors import DataError
from asterview.spectra.asteroid import Asteroid, folded
from asterview.spectra.parameters import STORED

FORMAT = 1
RELEASES_APART = "PRAGMA application_id"
"""It is 1 in an index whose Gaia files were told apart by release, and 0 in an older one."""
TABLES = {
    "bodies": ("key", "name", "folded", "alias", "assumed", "period_note", *STORED),
    "classes": ("key", "scheme", "class", "reference"),
    "spectra": ("key", "name", "file", "instrument", "time", "notes", "points", "quality"),
}
CACHE = "cache"
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes the place of any number of placeholders; its argument comes from `as_list`."""

Key = int | str


def key_of(asteroid: Asteroid) -> Key:
    return asteroid.number or folded(asteroid.name)


def as_list(keys: Iterable[Key]) -> str:
    return json.dumps(list(keys))


def cache_path() -> Path:
    return folders.user_cache() / f"replies-{FORMAT}.sqlite"


@dataclass(frozen=True)
class Index:
    """`dataset` is a key of `DATASETS`, or `CACHE`."""

    dataset: str
    title: str
    path: Path

    def rows(self, query: str, *arguments: Any) -> list[Any]:
        """No connection outlives a query, so an import can replace the file at any time."""
        with self.connected() as database:
            return database.execute(query, arguments).fetchall()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=20)) as database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version != FORMAT:
                    raise sqlite3.DatabaseError(f"it is in format {version}, not {FORMAT}")
                yield database
        except sqlite3.Error as error:
            if self.dataset != CACHE:
                mend = f'rebuild it with: asterview data import "{self.path.parent}"'
            elif type(error) is sqlite3.DatabaseError:
                self.path.unlink(missing_ok=True)
                mend = "it has been emptied, so try again"
            else:
                raise DataError(f"{self.path}: {error}") from error
            raise DataError(f"{self.path} cannot be read ({error}): {mend}") from error


def indexes(*kinds: str) -> list[Index]:
    """Those of the data sets held, in order of priority, and last the cache."""
    data = folders.user_data()
    known = [
        Index(key, dataset.title, data / key / INDEX_FILE)
        for key, dataset in DATASETS.items()
        if dataset.kind in kinds
    ]
    return [index for index in (*known, cache_index()) if index.path.exists()]


def cache_index() -> Index:
    return Index(CACHE, DATASETS["sbdb"].title, cache_path())
