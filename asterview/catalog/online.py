"""Ask the services, and keep their replies in the cache, where the other look-ups find them."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from asterview.catalog.contents import Contents
from asterview.catalog.index import IN_LIST, Key, as_list, cache_index, key_of
from asterview.catalog.indexing import insert, write_index
from asterview.catalog.services import gaia_archive, sbdb
from asterview.catalog.services.http import waiting_for
from asterview.folders import written_atomically
from asterview.progress import Progress
from asterview.settings import Settings
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid


def ask_sbdb(asteroid: Asteroid, settings: Settings, progress: Progress) -> Asteroid:
    """Return the asteroid as JPL knows it."""
    request = partial(sbdb.fetch_one, asteroid, settings)
    contents = waiting_for(request, f"Asking JPL about {asteroid}", progress)
    assert contents.bodies is not None
    found = Asteroid(int(contents.bodies["number"][0]) or None, contents.bodies["name"][0])
    _remember("sbdb", [key_of(found)], contents)
    return found


def ask_sbdb_in_batches(numbers: Sequence[int], settings: Settings, progress: Progress) -> None:
    fetch = partial(sbdb.fetch_many, settings=settings)
    _in_batches("sbdb", "JPL", fetch, numbers, sbdb.BATCH, progress)


def ask_gaia(numbers: Sequence[int], settings: Settings, progress: Progress) -> None:
    def fetch(batch: Sequence[int]) -> Contents:
        return Contents(spectra=gaia_archive.fetch_spectra(batch, settings))

    _in_batches(gaia.TABLE, gaia_archive.SERVICE, fetch, numbers, gaia_archive.BATCH, progress)


def _in_batches(
    service: str,
    title: str,
    fetch: Callable[[Sequence[int]], Contents],
    numbers: Sequence[int],
    size: int,
    progress: Progress,
) -> None:
    for start in range(0, len(numbers), size):
        batch = numbers[start : start + size]

        def report(stage: str, *_: int, done: int = start) -> None:
            progress(stage, done, len(numbers))

        _remember(service, batch, waiting_for(partial(fetch, batch), f"Asking {title}", report))


def _remember(service: str, keys: Iterable[Key], contents: Contents) -> None:
    """A new reply replaces the old. That an asteroid has no Gaia spectrum is a reply too."""
    cache, keys = cache_index(), list(keys)
    if not cache.path.exists():
        with written_atomically(cache.path) as draft:
            write_index(draft, [])
    outdated = ("bodies", "classes") if service == "sbdb" else ("spectra",)
    with cache.connected() as database, database:
        for table in outdated:
            database.execute(f"DELETE FROM {table} WHERE key {IN_LIST}", [as_list(keys)])
        insert(database, contents)
        asked = [(service, key, time.time()) for key in keys]
        database.executemany("INSERT OR REPLACE INTO asked VALUES (?, ?, ?)", asked)
