"""Numbers for names and names for numbers, from the tables held."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from asterview.catalog.clues import Tables, Verdict, judge, spellings_in, without_running_numbers
from asterview.catalog.index import IN_LIST, Index, Key, as_list, indexes, key_of
from asterview.spectra.asteroid import Asteroid, designation, folded, plainly_typed
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.spectrum_columns import Spectra

_KINDS = ("parameters", "spectra", "labels")
_MOST_NAMESAKES = 20


def names_of(numbers: Iterable[int]) -> dict[int, str]:
    """A name where a table has one, else a designation. Numbers that none lists are left out."""
    wanted, names = set(numbers), dict[int, str]()
    for index in indexes(*_KINDS) if wanted else ():
        query = f"SELECT key, name FROM bodies WHERE key {IN_LIST}"
        for number, name in index.rows(query, as_list(wanted)):
            if is_proper(name):
                wanted.discard(number)
            if number not in names or _rank(name) > _rank(names[number]):
                names[number] = name
        if not wanted:
            break
    return names


def bearers_of(names: Iterable[str]) -> dict[str, list[Asteroid]]:
    """The asteroids that each name or designation may mean: usually one, or none."""
    spellings = {name: folded(name) for name in names}
    found: dict[str, dict[Key, str]] = defaultdict(dict)
    for index in indexes(*_KINDS) if spellings else ():
        for column in ("folded", "alias"):
            query = f"SELECT {column}, key, name FROM bodies WHERE {column} {IN_LIST}"
            for spelling, key, name in index.rows(query, as_list(spellings.values())):
                found[spelling].setdefault(key, name)
    proper = names_of(key for keys in found.values() for key in keys if isinstance(key, int))
    bearers = {}
    for name, spelling in spellings.items():
        numbered = [Asteroid(key, proper[key]) for key in found[spelling] if isinstance(key, int)]
        exact = [asteroid for asteroid in numbered if asteroid.name.lower() == name.lower()]
        unnumbered = [Asteroid(None, known) for known in found[spelling].values()][:1]
        bearers[name] = exact or numbered or unnumbered
    return bearers


def present_keys(asteroids: Sequence[Asteroid]) -> dict[Key, Key]:
    """Map each key that these asteroids may be filed under to the one that they have now.

    An asteroid was filed under its designation before it had a number.
    """
    present = {key: key for key in map(key_of, asteroids)}
    numbers = as_list(asteroid.number for asteroid in asteroids if asteroid.number)
    query = f"SELECT key, folded, alias FROM bodies WHERE key {IN_LIST}"
    for index in indexes(*_KINDS):
        for number, *former_keys in index.rows(query, numbers):
            for former in filter(None, former_keys):
                present[former] = number
    return present


def completed(asteroids: Iterable[Asteroid]) -> dict[Asteroid, Asteroid]:
    """For those that lack a number or a name which the tables have, the whole asteroid."""
    partial = {a for a in asteroids if bool(a.number) != bool(a.name)}
    names = names_of(asteroid.number for asteroid in partial if asteroid.number)
    bearers = bearers_of(asteroid.name for asteroid in partial if asteroid.name)
    whole = {Asteroid(number): Asteroid(number, name) for number, name in names.items()}
    return whole | {Asteroid(None, name): one[0] for name, one in bearers.items() if len(one) == 1}


def bearers_of_start(start: str) -> list[Asteroid]:
    """The numbered asteroids whose names begin with `start`."""
    found: dict[Key, str] = {}
    for index in indexes(*_KINDS):
        found = dict(_starting_with(index, folded(start), _MOST_NAMESAKES)) | found
    return [Asteroid(key, name) for key, name in found.items() if isinstance(key, int)]


def checked(text: str) -> Verdict:
    """The asteroid that the user typed, with what the tables add to it or say against it."""
    typed = Asteroid.parse(text)
    if typed.clues:
        return judge(typed, "", _tables_for([typed]))
    return Verdict(completed([typed]).get(typed, typed))


def asteroid_called(text: str) -> Asteroid:
    """What the user typed, completed. A number with another's name stays mere text."""
    return checked(text).asteroid


def identified(spectra: Sequence[Spectrum]) -> Spectra:
    """The spectra with their asteroids checked against the tables, and completed from them.

    A note says where the object was guessed from the file's name, or is contradicted.
    """
    spectra = Spectra.of(spectra)
    asteroids = spectra.asteroids
    whole = completed(asteroid for asteroid in asteroids if not asteroid.clues)
    in_doubt = [position for position, asteroid in enumerate(asteroids) if asteroid.clues]
    judged = _judged(list(spectra.take(in_doubt)))
    if whole:
        spectra = spectra.with_asteroids(whole.get(asteroid, asteroid) for asteroid in asteroids)
    return spectra.replaced(in_doubt, judged)


def _judged(spectra: Sequence[Spectrum]) -> Spectra:
    """Return spectra whose asteroids came with clues, as the tables settle them."""
    spectra = without_running_numbers(spectra)
    tables = _tables_for([spectrum.asteroid for spectrum in spectra])
    named = []
    for spectrum in spectra:
        if spectrum.asteroid.clues:
            verdict = judge(spectrum.asteroid, spectrum.source, tables)
            notes = (*spectrum.notes, verdict.note) if verdict.note else spectrum.notes
            spectrum = replace(spectrum, asteroid=verdict.asteroid, notes=notes)
        named.append(spectrum)
    return Spectra.of(named)


def _tables_for(asteroids: Sequence[Asteroid]) -> Tables:
    """All that the clues need is fetched at once, since a survey has a thousand files."""
    clues = {clue for asteroid in asteroids for clue in asteroid.clues}
    return Tables(
        names=names_of(clue.number for clue in clues if clue.number),
        bearers=bearers_of({spelling for clue in clues for spelling in spellings_in(clue)}),
        bearers_of_start=bearers_of_start,
        are_held=bool(indexes(*_KINDS)),
    )


def suggestions(text: str, count: int = 12) -> list[str]:
    """Asteroids whose number is `text`, or whose name starts with it: lowest number first."""
    text = plainly_typed(text)
    start, digits = folded(text), text.strip("()")
    found: dict[Key, str] = {}
    if digits.isdecimal() and len(digits) < 9:
        found.update(names_of([int(digits)]).items())
    elif start:
        for index in indexes(*_KINDS):
            found = dict(_starting_with(index, start, count)) | found
    ordered = sorted(found, key=lambda k: (folded(found[k]) != start, isinstance(k, str), k))
    return [str(Asteroid(k if isinstance(k, int) else None, found[k])) for k in ordered[:count]]


def _starting_with(index: Index, start: str, count: int) -> list[tuple[Key, str]]:
    # The inner limit bounds the work for a start such as `2001 a`, which thousands share.
    inner = (
        "SELECT key, name, folded FROM bodies WHERE folded >= ?1 AND folded < ?1 || '~' LIMIT 2000"
    )
    query = f"SELECT key, name FROM ({inner}) ORDER BY folded != ?1, key LIMIT ?2"
    return index.rows(query, start, count)


def is_proper(name: str) -> bool:
    """Whether this is a name, as opposed to a provisional designation or nothing."""
    return bool(name) and designation(name) is None


def _rank(name: str) -> int:
    return bool(name) + is_proper(name)
