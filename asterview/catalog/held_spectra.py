"""The spectra that are held for asteroids."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from asterview.catalog.held_observations import with_geometry_of_copies, with_listed_circumstances
from asterview.catalog.index import (
    COLLECTION,
    IN_LIST,
    Index,
    Key,
    as_list,
    asteroid_at,
    indexes,
    key_of,
)
from asterview.catalog.names import present_keys
from asterview.catalog.release_migration import refile_gaia
from asterview.errors import DataError
from asterview.progress import Progress, silent
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import object_array
from asterview.spectra.duplicates import without_copies
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.spectrum_columns import BandBlock, Spectra
from asterview.spectra.times import parse_time

_COLUMNS = "key, name, file, instrument, time, notes, points, quality"
_SPECTRA = f"SELECT {_COLUMNS} FROM spectra"
_WITH_DETAILS = f"SELECT {_COLUMNS}, fields FROM spectra JOIN details ON spectrum = +spectra.rowid"
_BLOCK_ROWS = 8192  # Our choice.


def held_spectra(asteroids: Sequence[Asteroid]) -> dict[Key, list[Spectrum]]:
    """Return each asteroid's spectra, with that of the known Gaia release first.

    A spectrum that several collections repeat is given once, and rather as the user's own than as
    a survey's.
    """
    refile_gaia()
    by_key = present_keys(asteroids)
    found: dict[Key, list[Spectrum]] = defaultdict(list)
    surveys: dict[str, list[Spectrum]] = defaultdict(list)
    own: list[Spectrum] = []
    for index in indexes("spectra"):
        for spectrum in spectra_in(index, list(by_key)):
            if index.dataset == COLLECTION:
                own.append(spectrum)
            elif spectrum.instrument == "gaia":
                found[by_key[key_of(spectrum.asteroid)]].append(spectrum)
            else:
                surveys[index.dataset].append(spectrum)
    for spectra in (own, *with_listed_circumstances(surveys).values()):
        for spectrum in spectra:
            found[by_key[key_of(spectrum.asteroid)]].append(spectrum)
    return {key: _in_order(spectra) for key, spectra in found.items()}


def spectra_in(index: Index, keys: Sequence[Key] | None = None) -> list[Spectrum]:
    """Return the spectra that one index files under some keys, or else all of them."""
    query = _WITH_DETAILS if index.dataset == COLLECTION else _SPECTRA
    if keys is None:
        rows = index.rows(query)
    else:
        rows = index.rows(f"{query} WHERE key {IN_LIST}", as_list(keys))
    if index.dataset == COLLECTION:
        return [replace(_spectrum(index, row), **json.loads(fields)) for *row, fields in rows]
    return [_spectrum(index, row) for row in rows]


def _in_order(spectra: list[Spectrum]) -> list[Spectrum]:
    """Put Gaia first, and drop copies. Two releases are never copies, however alike."""
    distinct = []
    for release in sorted({spectrum.other_release for spectrum in spectra}):
        distinct += without_copies([one for one in spectra if one.other_release == release])
    distinct = [with_geometry_of_copies(spectrum, spectra) for spectrum in distinct]
    return sorted(distinct, key=lambda spectrum: spectrum.instrument != "gaia")


def gaia_asteroids_held() -> int:
    """Return how many asteroids of the known Gaia release are held. Files may hold only some."""
    index = _gaia_index()
    if index:
        return int(index.rows("SELECT count(DISTINCT key) FROM spectra")[0][0])
    return 0


def gaia_shortfall() -> str:
    """Return words for a Gaia release that is held only in part, and else an empty string."""
    held = gaia_asteroids_held()
    if not 0 < held < gaia.ASTEROIDS:
        return ""
    return f"only {held:,} of the {gaia.ASTEROIDS:,} asteroids of {gaia.RELEASE} are on disk"


def _gaia_index() -> Index | None:
    refile_gaia()
    return next((index for index in indexes("spectra") if index.dataset == "gaia"), None)


def whole_gaia(progress: Progress = silent) -> Spectra:
    """Return every spectrum of the known Gaia release that is held, by number."""
    return _gaia_spectra("", [], progress)


def gaia_spectra_of(keys: Iterable[Key]) -> Spectra:
    """Return those of `whole_gaia` that are filed under these keys."""
    return _gaia_spectra(f"WHERE key {IN_LIST}", [as_list(keys)], silent)


def _gaia_spectra(condition: str, arguments: list[str], progress: Progress) -> Spectra:
    index = _gaia_index()
    if index is None:
        raise DataError(
            f"{gaia.RELEASE} is not on disk: get it with `asterview data download gaia`"
        )
    blocks = []
    done = 0
    with index.connected() as database:
        total = database.execute(f"SELECT count(*) FROM spectra {condition}", arguments).fetchone()[
            0
        ]
        # Neighbours that agree in their file, instrument, time, notes and size share a block.
        rows = database.execute(f"{_SPECTRA} {condition} ORDER BY key", arguments)
        while batch := rows.fetchmany(_BLOCK_ROWS):
            progress("Reading", done, total)
            for _, alike in groupby(batch, lambda row: (*row[2:6], len(row[6]))):
                blocks.append(_band_block(index, list(alike)))
            done += len(batch)
    return Spectra(blocks)


def _band_block(index: Index, rows: Sequence[Sequence[Any]]) -> BandBlock:
    """Return spectra of the known Gaia release, which are all on its bands, as one block."""
    keys, names, *_, points, quality = zip(*rows, strict=True)
    arrays = np.frombuffer(b"".join(points), "<f8").reshape(len(rows), 3, -1)
    return BandBlock(
        shared=_spectrum(index, rows[0]),
        reflectance=arrays[:, 1].copy(),
        error=arrays[:, 2].copy(),
        quality=np.frombuffer(b"".join(quality), np.uint8).reshape(len(rows), -1),
        asteroids=object_array(map(asteroid_at, keys, names)),
    )


def _spectrum(index: Index, row: Sequence[Any]) -> Spectrum:
    key, name, file, instrument, time, notes, points, quality = row
    wavelength, reflectance, error = np.frombuffer(points, "<f8").reshape(3, -1)
    is_gaia = instrument == "gaia"
    source = f"{index.title}: {file}"
    if is_gaia:
        source = file or gaia.RELEASE
    return Spectrum(
        wavelength,
        reflectance,
        error,
        np.frombuffer(quality, np.uint8),
        source,
        instrument,
        asteroid_at(key, name),
        parse_time(time) if time else None,
        notes=tuple(json.loads(notes)) if notes else (),
        other_release=file if is_gaia else "",
    )
