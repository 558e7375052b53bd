"""What one search asks of the services, and what it need not ask again."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from asterview.catalog.held_spectra import gaia_asteroids_held
from asterview.catalog.index import GAIA, IN_LIST, SBDB, Key, as_list, cache_index, indexes, key_of
from asterview.catalog.parameters import tabled_values
from asterview.errors import SearchError, ServiceError
from asterview.progress import Progress
from asterview.settings import load_settings
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import ALBEDO_AND_ORBIT

# These three limits are our choice, to spare the services.
MOST_ONLINE = 10_000
_MOST_ASKED_SINGLY = 5
_SBDB_FRESH_SECONDS = 30 * 86400


class Inquiry:
    """The online part of one search. The replies go into the cache, where look-ups find them.

    A service that has failed is not asked again. `reply_cache` takes seconds to import, so that
    happens only when there is something to ask.

    Attributes
    ----------
    could_ask
        Whether a question was left out only because this search is offline.
    warnings
        What the user should know of a failure that did not stop the search.
    """

    def __init__(self, offline: bool, progress: Progress) -> None:
        self._settings = load_settings()
        self._progress = progress
        self._failures: dict[str, ServiceError] = {}
        self.offline = offline or self._settings.offline
        self.could_ask = False
        self.warnings: list[str] = []

    @property
    def gaia_failure(self) -> ServiceError | None:
        """Why the Gaia archive gave no answer, if it was to be asked."""
        return self._failures.get(GAIA)

    def ask_who_is(self, typed: Asteroid) -> Asteroid:
        """Return the asteroid that JPL knows by a name, or raise what kept it from saying."""
        if self._may_ask(SBDB, 1):
            with self._asking(SBDB):
                from asterview.catalog import reply_cache

                return reply_cache.ask_sbdb(typed, self._settings, self._progress)
        if SBDB in self._failures:
            raise self._failures[SBDB]
        raise SearchError("no table on this computer lists it, and the search is offline")

    def ask_for_spectra(self, numbers: Sequence[int]) -> set[int]:
        """Ask Gaia, and return the numbers of which it is still unknown whether it has one."""
        if not numbers or gaia_asteroids_held() >= gaia.ASTEROIDS:
            return set()
        unasked = sorted(_never_asked(numbers))
        if unasked and self._may_ask(GAIA, len(unasked)):
            with self._asking(GAIA):
                from asterview.catalog import reply_cache

                reply_cache.ask_gaia(unasked, self._settings, self._progress)
        return _never_asked(numbers)

    def ask_for_parameters(self, asteroids: Sequence[Asteroid]) -> dict[Asteroid, SearchError]:
        """Ask JPL where it may know more than the tables, and return those it does not know."""
        unknown = {}
        wanted = _without_sbdb_record(asteroids)
        if wanted and self._may_ask(SBDB, len(wanted)):
            with self._asking(SBDB):
                from asterview.catalog import reply_cache

                singly = wanted
                if len(wanted) > _MOST_ASKED_SINGLY:
                    numbers = [asteroid.number for asteroid in wanted if asteroid.number]
                    reply_cache.ask_sbdb_in_batches(numbers, self._settings, self._progress)
                    singly = [asteroid for asteroid in wanted if not asteroid.number]
                for asteroid in singly:
                    try:
                        reply_cache.ask_sbdb(asteroid, self._settings, self._progress)
                    except SearchError as error:
                        unknown[asteroid] = error
        if wanted and SBDB in self._failures:
            self.warnings.append(f"{self._failures[SBDB]}; parameters may be missing")
        return unknown

    def _may_ask(self, service: str, count: int) -> bool:
        if self.offline:
            self.could_ask = not self._settings.offline
            return False
        if count > MOST_ONLINE:
            cause = f"at most {MOST_ONLINE:,} asteroids are looked up online at once"
            self._failures[service] = ServiceError(f"{cause}: download the data first")
        return service not in self._failures

    @contextmanager
    def _asking(self, service: str) -> Iterator[None]:
        """Note a failure of the service, and go on."""
        self._progress("Going online", 0, 0)
        try:
            yield
        except ServiceError as error:
            self._failures[service] = error


def _times_asked(service: str, keys: Iterable[Key]) -> dict[Key, float]:
    """Return when the service last answered about each."""
    cache = cache_index()
    if not cache.path.exists():
        return {}
    query = f"SELECT key, time FROM asked WHERE service = ? AND key {IN_LIST}"
    return dict(cache.rows(query, service, as_list(keys)))


def _never_asked(numbers: Sequence[int]) -> set[int]:
    """Return the numbers about which the Gaia archive has not answered yet."""
    return set(numbers) - _times_asked(GAIA, numbers).keys()


def _without_sbdb_record(asteroids: Sequence[Asteroid]) -> list[Asteroid]:
    """Return the asteroids of which JPL may know more than this computer does."""
    keys = [key_of(asteroid) for asteroid in asteroids]
    asked = _times_asked(SBDB, keys)
    current = {key for key, when in asked.items() if time.time() - when < _SBDB_FRESH_SECONDS}
    for index in indexes("parameters"):
        if index.dataset == "sbdb":
            rows = index.rows(f"SELECT key FROM bodies WHERE key {IN_LIST}", as_list(keys))
            current.update(key for (key,) in rows)

    others = [asteroid for asteroid in asteroids if key_of(asteroid) not in current]
    lacks_a_value = np.isnan(tabled_values(others, ALBEDO_AND_ORBIT).sum(axis=1))
    wanted = []
    for asteroid, is_lacking in zip(others, lacks_a_value, strict=True):
        is_outdated = key_of(asteroid) in asked
        if is_lacking or is_outdated:
            wanted.append(asteroid)
    return wanted
