"""Write contents into an index."""

import errno
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from asterview.catalog.contents import Contents
from asterview.catalog.index import FORMAT, RELEASES_APART, TABLES, key_of
from asterview.catalog.published_classes import REFERENCES
from asterview.progress import Progress, silent
from asterview.spectra.asteroid import Asteroid, folded
from asterview.spectra.parameters import STORED
from asterview.spectra.spectrum import Spectrum

_ROWS_AT_ONCE = 50_000
_LOOKUPS = (
    *(f"CREATE INDEX {table}_by_key ON {table}(key)" for table in TABLES),
    "CREATE INDEX bodies_by_name ON bodies(folded) WHERE folded IS NOT NULL",
    "CREATE INDEX bodies_by_alias ON bodies(alias) WHERE alias IS NOT NULL",
    "CREATE TABLE asked(service, key, time, PRIMARY KEY (service, key))",  # For the cache.
)


def write_index(path: Path, parts: Iterable[Contents], progress: Progress = silent) -> None:
    """Where two parts describe one asteroid, the earlier wins. `path` must be a scratch file."""
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA user_version = {FORMAT}")
            database.execute(f"{RELEASES_APART} = 1")
            for table, columns in TABLES.items():
                database.execute(f"CREATE TABLE {table}({', '.join(columns)})")
            for contents in parts:
                insert(database, contents, progress)
            for statement in _LOOKUPS:
                progress("Indexing", 0, 0)
                database.execute(statement)
    except sqlite3.OperationalError as error:
        code = errno.ENOSPC if error.sqlite_errorcode == sqlite3.SQLITE_FULL else errno.EIO
        raise OSError(code, os.strerror(code), str(path)) from error


def insert(database: sqlite3.Connection, contents: Contents, progress: Progress = silent) -> None:
    spectra = [spectrum for spectrum in contents.spectra if spectrum.asteroid.key]
    # Gaia's names are the MPC's. Those in a survey's file names may be cut short.
    named = [
        (s.asteroid, "") for s in spectra if s.instrument == "gaia" or not s.asteroid.number
    ] + [(label.asteroid, label.provisional) for label in contents.labels]
    tables: dict[str, Iterable[Sequence[Any]]] = {
        "bodies": _named(named) if contents.bodies is None else _bodies(contents.bodies),
        "classes": {
            (key_of(x.asteroid), x.scheme, x.text, x.reference or REFERENCES[x.scheme]): None
            for x in contents.labels
        },
        "spectra": map(_spectrum, spectra),
    }
    done = 0
    for table, rows in tables.items():
        statement = f"INSERT INTO {table} VALUES ({', '.join('?' * len(TABLES[table]))})"
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_AT_ONCE)):
            progress("Indexing", min(done, len(contents)), len(contents))
            database.executemany(statement, batch)
            done += len(batch)


def _bodies(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """SQLite stores NaN as NULL."""
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        names = [folded(name) or None for name in part["name"].tolist()]
        yield from zip(
            [number or name for number, name in zip(part["number"].tolist(), names, strict=True)],
            part["name"].tolist(),
            names,
            [folded(alias) if alias else None for alias in part["alias"].tolist()],
            *(part[column].tolist() for column in ("assumed", "period_note", *STORED)),
            strict=True,
        )


def _named(asteroids: Iterable[tuple[Asteroid, str]]) -> Iterator[tuple[Any, ...]]:
    unknown = (0, "", *[None] * len(STORED))
    for asteroid, alias in dict.fromkeys(asteroids):
        names = (asteroid.name, folded(asteroid.name) or None, folded(alias) or None)
        yield (key_of(asteroid), *names, *unknown)


def _spectrum(spectrum: Spectrum) -> tuple[Any, ...]:
    points = np.concatenate([spectrum.wavelength, spectrum.reflectance, spectrum.error])
    is_gaia = spectrum.instrument == "gaia"
    return (
        key_of(spectrum.asteroid),
        spectrum.asteroid.name,
        spectrum.other_release if is_gaia else spectrum.source.rpartition("/")[2],
        spectrum.instrument,
        spectrum.time and spectrum.time.isoformat(),
        json.dumps(spectrum.notes) if spectrum.notes else None,
        points.astype("<f8").tobytes(),
        spectrum.quality.tobytes(),
    )
