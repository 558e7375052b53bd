"""The copy of unsaved work: a workspace's parts in SQLite, so that a change rewrites only its own.

Each update is one transaction, so a kill at any moment leaves the state before it or after it.
"""

import sqlite3
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from asterview import folders
from asterview.errors import AsterViewError, cause_of
from asterview.workspace.history import Snapshot
from asterview.workspace.storage.file_format import (
    INDEX,
    contents_from,
    faults_explained,
    index_of,
    name_of,
)
from asterview.workspace.storage.file_names import UNSAVED_SUFFIX, is_workspace
from asterview.workspace.storage.stored_spectra import parts_of_batch

_SPARE_SUFFIX = ".spare"
_SECONDS_IN_A_DAY = 86400


class UnsavedCopy:
    """One window's copy of its unsaved work.

    Until the copy is whole, and while there is nothing unsaved, it has a spare name and is not
    offered. So an edit after a save does not write every spectrum again.

    Attributes
    ----------
    superseded
        An earlier copy that this work was restored from. It is deleted once this one replaces it.
    """

    def __init__(self) -> None:
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:8]}"
        self.path = folders.unsaved_work() / f"{name}{UNSAVED_SUFFIX}"
        self.superseded: Path | None = None
        self._spare = self.path.with_suffix(_SPARE_SUFFIX)

    def keep(self, contents: Snapshot) -> None:
        """Bring the copy up to date, and offer it."""
        target = self.path if self.path.exists() else self._spare
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(target)) as database:
                _update(database, contents)
            target.replace(self.path)
        except (OSError, sqlite3.Error) as error:
            message = f"the copy of unsaved work was not written: {cause_of(error)}"
            raise AsterViewError(message) from error
        self._delete_superseded()

    def withdraw(self) -> None:
        """Stop offering the copy, because nothing is unsaved."""
        with suppress(FileNotFoundError):
            self.path.replace(self._spare)
        self._delete_superseded()

    def close(self) -> None:
        """Delete what is not offered, and any spare that a killed window left a day ago."""
        _delete(self._spare)
        for spare in folders.unsaved_work().glob(f"*{_SPARE_SUFFIX}"):
            with suppress(OSError):
                if time.time() - spare.stat().st_mtime > _SECONDS_IN_A_DAY:
                    _delete(spare)

    def _delete_superseded(self) -> None:
        if self.superseded:
            _delete(self.superseded)


def unsaved_copies() -> list[Path]:
    """Return the copies that are offered, newest first. The first release's are saved files."""
    return sorted(filter(is_workspace, folders.unsaved_work().glob("*")), reverse=True)


def is_unsaved_copy(path: Path) -> bool:
    """Return whether a path is one of this computer's copies of unsaved work."""
    return path.resolve().parent == folders.unsaved_work().resolve()


def open_copy(path: Path) -> Snapshot:
    """Return what a copy of unsaved work holds."""
    with faults_explained(path, sqlite3.Error):
        path.stat()
        # Writable, so that SQLite can roll back an update that was killed half way.
        address = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.execute("BEGIN")  # Its window may still be open, and must wait.

            def read_part(name: str) -> bytes:
                found = database.execute("SELECT data FROM parts WHERE name = ?", (name,))
                data: bytes = found.fetchall()[0][0]
                return data

            return contents_from(read_part, path)


def _update(database: sqlite3.Connection, contents: Snapshot) -> None:
    """Write the index and the batches that are new, and delete those that are no longer used."""
    listing = contents.listing
    wanted = {name_of(batch): batch for batch in listing.all_batches}
    with database:
        database.execute("BEGIN IMMEDIATE")
        database.execute("CREATE TABLE IF NOT EXISTS parts (name TEXT PRIMARY KEY, data BLOB)")
        held = set()
        for (part,) in database.execute("SELECT name FROM parts").fetchall():
            batch_name = part.partition(".")[0]
            if batch_name in wanted:
                held.add(batch_name)
            else:
                database.execute("DELETE FROM parts WHERE name = ?", (part,))
        insert = "INSERT INTO parts VALUES (?, ?)"
        for name, batch in wanted.items():
            if name not in held:
                database.executemany(insert, parts_of_batch(name, batch))
        index = index_of(contents, listing.batches, listing.places(as_read=True))
        database.execute(insert, (INDEX, index))


def _delete(copy: Path) -> None:
    copy.unlink(missing_ok=True)
    Path(f"{copy}-journal").unlink(missing_ok=True)
