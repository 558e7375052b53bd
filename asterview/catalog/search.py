"""Find asteroids and their spectra: in the tables held first, and then online."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from asterview.catalog.index import IN_LIST, Key, as_list, cache_index, indexes, key_of
from asterview.catalog.names import bearers_of, is_proper, names_of, suggestions
from asterview.catalog.parameters import Fact, facts_of, tabled_values
from asterview.catalog.queries import Query, parse_search
from asterview.catalog.records import (
    Published,
    gaia_asteroids_held,
    gaia_shortfall,
    held_spectra,
    published_classes,
)
from asterview.errors import AsterViewError, NoSpectrumError, SearchError, ServiceError
from asterview.progress import Progress, silent
from asterview.settings import load_settings
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid, designation, folded
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.spectra.spectrum import Spectrum

MOST_ONLINE = 10_000
_MOST_ASKED_SINGLY = 5
_SBDB_FRESH_SECONDS = 30 * 86400
_GAIA, _SBDB = gaia.TABLE, "sbdb"


@dataclass(frozen=True)
class Found:
    """An asteroid, and what is known of it. `absence` says why it has no Gaia spectrum."""

    asteroid: Asteroid
    spectra: tuple[Spectrum, ...]
    absence: AsterViewError | None = None

    @cached_property
    def parameters(self) -> dict[str, Fact]:
        return facts_of(self.asteroid)

    @cached_property
    def classes(self) -> list[Published]:
        return published_classes(self.asteroid)


@dataclass
class Search:
    """`problems` are by the text typed. `could_ask` says that going online might add something."""

    found: list[Found] = field(default_factory=list)
    problems: dict[str, AsterViewError] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    could_ask: bool = False


def search(texts: Iterable[str], offline: bool = False, progress: Progress = silent) -> Search:
    """An asteroid that is named twice is found once."""
    searcher = _Searcher(offline, progress)
    wanted: dict[Key, Query] = {}
    for query in searcher.identified(searcher.parsed(texts)):
        if not query.in_range or key_of(query.asteroid) not in wanted:
            wanted[key_of(query.asteroid)] = query
    queries = list(wanted.values())

    spectra = held_spectra([query.asteroid for query in queries])
    lacking = [
        query.asteroid.number
        for query in queries
        if query.asteroid.number and not _has_gaia(spectra.get(key_of(query.asteroid), ()))
    ]
    unasked = searcher.ask_gaia(lacking)
    if lacking and not searcher.offline:
        spectra = held_spectra([query.asteroid for query in queries])
    listed = [q for q in queries if key_of(q.asteroid) in spectra or not q.in_range]
    unknown = searcher.ask_sbdb([query.asteroid for query in listed])
    searcher.report(listed, spectra, unasked, unknown)
    searcher.report_ranges(queries, listed, unasked)
    return searcher.outcome


def _has_gaia(spectra: Sequence[Spectrum]) -> bool:
    return any(map(gaia.is_of_known_release, spectra))


def _name_is_confirmed(typed: Asteroid, bearers: Sequence[Asteroid]) -> bool:
    """Whether the tables give this name to this number. Raise if they show that it is not so."""
    assert typed.number
    own = Asteroid(typed.number, names_of([typed.number]).get(typed.number, ""))
    if own in bearers or folded(own.name) == folded(typed.name):
        return True
    if others := [str(bearer) for bearer in bearers if bearer.number]:
        raise SearchError("that number and that name are two asteroids", (str(own), *others))
    # An asteroid may have been named since the tables were made, and they lack many designations.
    if own.name and is_proper(own.name) == is_proper(typed.name):
        raise SearchError(f"({own.number}) is {own.name}, and not {typed.name}", (str(own),))
    return False


class _Searcher:
    """It imports `online`, which takes seconds, only when there is something to ask."""

    def __init__(self, offline: bool, progress: Progress) -> None:
        self.outcome, self.progress, self.settings = Search(), progress, load_settings()
        self.offline = offline or self.settings.offline
        self.failures: dict[str, ServiceError] = {}
        self.unconfirmed: dict[Key, Asteroid] = {}
        """Numbers that were typed with a name which no table has confirmed yet."""

    def parsed(self, texts: Iterable[str]) -> list[Query]:
        queries: list[Query] = []
        for text in texts:
            found, problems = parse_search(text)
            queries += found
            self.outcome.problems |= problems
        return queries

    def identified(self, queries: Sequence[Query]) -> Iterator[Query]:
        bearers = bearers_of({query.asteroid.name for query in queries} - {""})
        for query in queries:
            try:
                known = bearers.get(query.asteroid.name, [])
                yield Query(query.text, self._identify(query.asteroid, known), query.in_range)
            except (SearchError, ServiceError) as error:
                self.outcome.problems[query.text] = error

    def _identify(self, typed: Asteroid, bearers: list[Asteroid]) -> Asteroid:
        if typed.number:
            if typed.name and not _name_is_confirmed(typed, bearers):
                self.unconfirmed[typed.number] = typed
            return Asteroid(typed.number)
        if len(bearers) > 1:
            raise SearchError(f"it matches {len(bearers)} asteroids", tuple(map(str, bearers)))
        if bearers and not typed.name.endswith("*"):
            return bearers[0]
        try:
            if self._may_ask(_SBDB, 1):
                with self._asking(_SBDB):
                    from asterview.catalog import reply_cache

                    return reply_cache.ask_sbdb(typed, self.settings, self.progress)
            cause = "no table on this computer lists it, and the search is offline"
            raise self.failures.get(_SBDB) or SearchError(cause)
        except SearchError as error:
            similar = () if designation(typed.name) else tuple(suggestions(typed.name, 6))
            raise SearchError(str(error), error.choices or similar) from None

    def ask_gaia(self, numbers: Sequence[int]) -> set[int]:
        """Return the numbers of which it is still not known whether Gaia has a spectrum."""
        if not numbers or gaia_asteroids_held() >= gaia.ASTEROIDS:
            return set()
        unasked = sorted(set(numbers) - _asked(_GAIA, numbers).keys())
        if unasked and self._may_ask(_GAIA, len(unasked)):
            with self._asking(_GAIA):
                from asterview.catalog import reply_cache

                reply_cache.ask_gaia(unasked, self.settings, self.progress)
        return set(numbers) - _asked(_GAIA, numbers).keys()

    def ask_sbdb(self, asteroids: Sequence[Asteroid]) -> dict[Asteroid, SearchError]:
        """Return the asteroids that JPL does not know."""
        unknown = {}
        wanted = _without_sbdb_record(asteroids)
        if wanted and self._may_ask(_SBDB, len(wanted)):
            with self._asking(_SBDB):
                from asterview.catalog import reply_cache

                if len(wanted) > _MOST_ASKED_SINGLY:
                    numbers = [asteroid.number for asteroid in wanted if asteroid.number]
                    reply_cache.ask_sbdb_in_batches(numbers, self.settings, self.progress)
                    wanted = [asteroid for asteroid in wanted if not asteroid.number]
                for asteroid in wanted:
                    try:
                        reply_cache.ask_sbdb(asteroid, self.settings, self.progress)
                    except SearchError as error:
                        unknown[asteroid] = error
        if wanted and _SBDB in self.failures:
            self.outcome.warnings.append(f"{self.failures[_SBDB]}; parameters may be missing")
        return unknown

    def _may_ask(self, service: str, count: int) -> bool:
        if self.offline:
            self.outcome.could_ask = not self.settings.offline
        elif count > MOST_ONLINE:
            cause = f"at most {MOST_ONLINE:,} asteroids are looked up online at once"
            self.failures[service] = ServiceError(f"{cause}: download the data first")
        return not self.offline and service not in self.failures

    @contextmanager
    def _asking(self, service: str) -> Iterator[None]:
        """A service that has failed is not asked again in this search."""
        self.progress("Going online", 0, 0)
        try:
            yield
        except ServiceError as error:
            self.failures[service] = error

    def report(
        self,
        listed: Sequence[Query],
        spectra: dict[Key, list[Spectrum]],
        unasked: set[int],
        unknown: dict[Asteroid, SearchError],
    ) -> None:
        names = names_of(query.asteroid.number for query in listed if query.asteroid.number)
        for query in listed:
            number, own = query.asteroid.number, spectra.get(key_of(query.asteroid), [])
            asteroid = Asteroid(number, names.get(number or 0, query.asteroid.name))
            if not own and query.asteroid in unknown:
                self.outcome.problems[query.text] = unknown[query.asteroid]
                continue
            if not self._name_stands(query):
                continue
            absence = None if _has_gaia(own) else self._absence(number in unasked)
            named = tuple(spectrum.of(asteroid) for spectrum in own)
            self.outcome.found.append(Found(asteroid, named, absence))

    def _name_stands(self, query: Query) -> bool:
        """Check a typed name once more, since the services may have given the true one."""
        typed = self.unconfirmed.get(key_of(query.asteroid))
        if typed is None:
            return True
        try:
            if not _name_is_confirmed(typed, bearers_of([typed.name])[typed.name]):
                doubt = f"no table on this computer says that ({typed.number}) is {typed.name}"
                self.outcome.warnings.append(f"{doubt}, so only the number was used")
        except SearchError as error:
            self.outcome.problems[query.text] = error
            return False
        return True

    def report_ranges(
        self, queries: Sequence[Query], listed: Sequence[Query], unasked: set[int]
    ) -> None:
        """One line for a range, and not one for each of its asteroids that has no spectrum."""
        in_ranges = [query for query in queries if query.in_range]
        fruitful = {query.text for query in listed}
        unanswered = {query.text for query in in_ranges if query.asteroid.number in unasked}
        for text in dict.fromkeys(query.text for query in in_ranges):
            if text in unanswered:
                self.outcome.problems[text] = self._absence(unasked=True)
            elif text not in fruitful:
                self.outcome.problems[text] = NoSpectrumError("none of these has a spectrum")
        if missing := len(queries) - len(listed):
            self.outcome.warnings.append(f"no spectrum was found for {missing:,} in the range")

    def _absence(self, unasked: bool) -> AsterViewError:
        if not unasked:
            return NoSpectrumError(f"{gaia.RELEASE} has no spectrum of it")
        cause = f"{self._gaia_lack}, and the search is offline"
        return self.failures.get(_GAIA) or ServiceError(cause)

    @cached_property
    def _gaia_lack(self) -> str:
        return gaia_shortfall() or f"{gaia.RELEASE} is not downloaded"


def _asked(service: str, keys: Iterable[Key]) -> dict[Key, float]:
    """When the service last answered about each."""
    cache = cache_index()
    query = f"SELECT key, time FROM asked WHERE service = ? AND key {IN_LIST}"
    return dict(cache.rows(query, service, as_list(keys))) if cache.path.exists() else {}


def _without_sbdb_record(asteroids: Sequence[Asteroid]) -> list[Asteroid]:
    """Those of which JPL may know more than this computer does."""
    keys = list(map(key_of, asteroids))
    asked = _asked(_SBDB, keys)
    known = {key for key, when in asked.items() if time.time() - when < _SBDB_FRESH_SECONDS}
    for index in indexes("parameters"):
        if index.dataset == "sbdb":
            rows = index.rows(f"SELECT key FROM bodies WHERE key {IN_LIST}", as_list(keys))
            known.update(key for (key,) in rows)
    rest = [asteroid for asteroid, key in zip(asteroids, keys, strict=True) if key not in known]
    lacks = np.isnan(tabled_values(rest, ALBEDO_AND_ORBIT).sum(axis=1))
    return [a for a, lacking in zip(rest, lacks, strict=True) if lacking or key_of(a) in asked]
