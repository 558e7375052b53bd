"""The spectra and published classes that are held for asteroids."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from asterview.catalog.datasets import DATASETS
from asterview.catalog.index import IN_LIST, Index, Key, as_list, indexes, key_of
from asterview.catalog.names import former_keys
from asterview.catalog.published_classes import TAXONOMIES
from asterview.catalog.release_migration import refile_gaia
from asterview.errors import DataError
from asterview.progress import Progress, silent
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.duplicates import without_copies
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.times import parse_time

_SPECTRA = "SELECT key, name, file, instrument, time, notes, points, quality FROM spectra"


@dataclass(frozen=True)
class Published:
    taxonomy: str
    class_: str
    reference: str


def published_classes(asteroid: Asteroid) -> list[Published]:
    query = f"SELECT scheme, class, reference FROM classes WHERE key {IN_LIST}"
    keys = as_list(_by_key([asteroid]))
    found: list[Published] = []
    for index in sorted(indexes("labels", "parameters"), key=_is_sbdb):
        for scheme, text, reference in index.rows(query, keys):
            one = Published(TAXONOMIES.get(scheme, scheme), text, reference)
            # The SBDB mostly repeats the surveys.
            repeats = _is_sbdb(index) and any(
                (x.taxonomy, x.class_) == (one.taxonomy, text) for x in found
            )
            if not repeats and one not in found:
                found.append(one)
    return found


def _is_sbdb(index: Index) -> bool:
    return index.title == DATASETS["sbdb"].title


def held_spectra(asteroids: Sequence[Asteroid]) -> dict[Key, list[Spectrum]]:
    """Return each asteroid's spectra, with that of the known Gaia release first.

    A spectrum that several collections repeat is given once.
    """
    refile_gaia()
    by_key = _by_key(asteroids)
    found: dict[Key, list[Spectrum]] = defaultdict(list)
    for index in indexes("spectra"):
        for row in index.rows(f"{_SPECTRA} WHERE key {IN_LIST}", as_list(by_key)):
            found[by_key[row[0]]].append(_spectrum(index, row))
    return {key: _in_order(spectra) for key, spectra in found.items()}


def _in_order(spectra: list[Spectrum]) -> list[Spectrum]:
    """Two releases are never copies of each other, however alike."""
    distinct = []
    for release in sorted({spectrum.other_release for spectrum in spectra}):
        distinct += without_copies([s for s in spectra if s.other_release == release])
    return sorted(distinct, key=lambda spectrum: spectrum.instrument != "gaia")


def gaia_asteroids_held() -> int:
    """Return how many asteroids of the known Gaia release are held. Files may hold only some."""
    if index := _gaia_index():
        return int(index.rows("SELECT count(DISTINCT key) FROM spectra")[0][0])
    return 0


def gaia_shortfall() -> str:
    """Return words for a Gaia release that is held only in part, and else an empty string."""
    held = gaia_asteroids_held()
    if not 0 < held < gaia.ASTEROIDS:
        return ""
    return f"only {held:,} of the {gaia.ASTEROIDS:,} asteroids of {gaia.RELEASE} are held"


def _gaia_index() -> Index | None:
    refile_gaia()
    return next((index for index in indexes("spectra") if index.dataset == "gaia"), None)


def whole_gaia(progress: Progress = silent) -> list[Spectrum]:
    """Every spectrum of the known Gaia release that is held, by number."""
    index = _gaia_index()
    if index is None:
        raise DataError(f"{gaia.RELEASE} is not held: get it with `asterview data download gaia`")
    return list(_all_spectra(index, progress))


def _all_spectra(index: Index, progress: Progress) -> Iterator[Spectrum]:
    with index.connected() as database:
        total = database.execute("SELECT count(*) FROM spectra").fetchone()[0]
        for done, row in enumerate(database.execute(f"{_SPECTRA} ORDER BY key")):
            if done % 1000 == 0:
                progress("Reading", done, total)
            yield _spectrum(index, row)


def _by_key(asteroids: Sequence[Asteroid]) -> dict[Key, Key]:
    """From each key that these asteroids' records may be filed under, to the present one."""
    by_key = {key: key for key in map(key_of, asteroids)}
    by_key.update(former_keys(asteroid.number for asteroid in asteroids if asteroid.number))
    return by_key


def _spectrum(index: Index, row: Sequence[Any]) -> Spectrum:
    key, name, file, instrument, time, notes, points, quality = row
    wavelength, reflectance, error = np.frombuffer(points, "<f8").reshape(3, -1)
    is_gaia = instrument == "gaia"
    return Spectrum(
        wavelength,
        reflectance,
        error,
        np.frombuffer(quality, np.uint8),
        (file or gaia.RELEASE) if is_gaia else f"{index.title}: {file}",
        instrument,
        Asteroid(key if isinstance(key, int) else None, name),
        time and parse_time(time),
        notes=tuple(json.loads(notes)) if notes else (),
        other_release=file if is_gaia else "",
    )
