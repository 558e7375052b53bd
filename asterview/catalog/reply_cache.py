"""Ask the services, and keep their replies in the cache, where the other look-ups find them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from asterview.catalog.contents import Contents
from asterview.catalog.index import GAIA, IN_LIST, SBDB, Key, as_list, cache_index, key_of
from asterview.catalog.index_writer import insert, write_index
from asterview.catalog.services import gaia_archive, sbdb
from asterview.errors import ServiceError
from asterview.progress import Progress
from asterview.scratch import written_atomically
from asterview.settings import Settings
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid


def ask_sbdb(asteroid: Asteroid, settings: Settings, progress: Progress) -> Asteroid:
    """Return the asteroid as JPL knows it."""
    waiting = partial(progress, f"Asking JPL about {asteroid}", 0, 0)
    contents = sbdb.fetch_one(asteroid, settings, waiting)
    assert contents.bodies is not None
    found = Asteroid(int(contents.bodies["number"][0]) or None, contents.bodies["name"][0])
    _remember(SBDB, [key_of(found)], contents)
    return found


def ask_sbdb_in_batches(numbers: Sequence[int], settings: Settings, progress: Progress) -> None:
    """Cache what JPL knows of these asteroids."""
    for batch, waiting in _batches(numbers, sbdb.BATCH, "Asking JPL", progress):
        _remember(SBDB, batch, sbdb.fetch_many(batch, settings, waiting))


def ask_gaia(numbers: Sequence[int], settings: Settings, progress: Progress) -> None:
    """Cache the Gaia archive's spectra of these asteroids.

    Raises
    ------
    ServiceError
        Also if it sends another release. Those spectra are cached under their own name, and say
        nothing of what the known release has.
    """
    stage = f"Asking {gaia_archive.SERVICE}"
    other_release = ""
    for batch, waiting in _batches(numbers, gaia_archive.BATCH, stage, progress):
        spectra = gaia_archive.fetch_spectra(batch, settings, waiting)
        for spectrum in spectra:
            other_release = other_release or spectrum.other_release
        _remember(other_release or GAIA, batch, Contents(spectra=spectra))
    if other_release:
        raise ServiceError(
            f"{gaia_archive.SERVICE} answered with {other_release} in place of {gaia.RELEASE}"
        )


def _batches(
    numbers: Sequence[int], size: int, stage: str, progress: Progress
) -> Iterator[tuple[Sequence[int], Callable[[], None]]]:
    """Give each batch, with what reports the progress while it is waited for."""
    for start in range(0, len(numbers), size):
        yield numbers[start : start + size], partial(progress, stage, start, len(numbers))


def _remember(service: str, keys: Iterable[Key], contents: Contents) -> None:
    """Cache a reply in the place of the old. That Gaia has no spectrum is a reply too."""
    cache = cache_index()
    keys = list(keys)
    if not cache.path.exists():
        with written_atomically(cache.path) as draft:
            write_index(draft, [])
    outdated = ("bodies", "classes") if service == SBDB else ("spectra",)
    with cache.connected() as database, database:
        for table in outdated:
            database.execute(f"DELETE FROM {table} WHERE key {IN_LIST}", [as_list(keys)])
        insert(database, contents)
        asked = [(service, key, time.time()) for key in keys]
        database.executemany("INSERT OR REPLACE INTO asked VALUES (?, ?, ?)", asked)
