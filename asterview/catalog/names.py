"""Numbers for names and names for numbers, from the tables held."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from asterview.catalog.clues import Judgement, Tables, judge, spellings_in, without_running_numbers
from asterview.catalog.index import IN_LIST, Key, as_list, asteroid_at, indexes, key_of
from asterview.catalog.queries import family_in
from asterview.spectra.asteroid import Asteroid, designation, folded, plainly_typed
from asterview.spectra.parameters import STORED
from asterview.spectra.spectrum import Spectrum, with_details
from asterview.spectra.spectrum_columns import Spectra

_KINDS = ("parameters", "spectra", "labels")
# These limits are our choice.
_MOST_NAMESAKES = 20
_MOST_DIGITS = 8
_MOST_NAMES_RANKED = 2000  # It bounds the work for a start such as `2001 a`, which thousands share.


def names_of(numbers: Iterable[int]) -> dict[int, str]:
    """Return each number's name, or else its designation. One that no table lists is left out."""
    wanted = set(numbers)
    names: dict[int, str] = {}
    if not wanted:
        return names
    query = f"SELECT key, name FROM bodies WHERE key {IN_LIST}"
    for index in indexes(*_KINDS):
        for number, name in index.rows(query, as_list(index.may_list("key", wanted))):
            if is_proper(name):
                wanted.discard(number)
            if number not in names or _rank(name) > _rank(names[number]):
                names[number] = name
        if not wanted:
            break
    return names


def bearers_of(names: Iterable[str]) -> dict[str, list[Asteroid]]:
    """Return the asteroids that each name or designation may mean: usually one, or none."""
    names = list(names)
    known = _known_bearers(names)
    return {name: known.get(name, []) for name in names}


def _known_bearers(names: Collection[str]) -> dict[str, list[Asteroid]]:
    """Return what `bearers_of` does, for only those names that a table lists."""
    held = indexes(*_KINDS, own_tables_giving=STORED) if names else []
    if not held:
        return {}
    spellings = list(map(folded, names))
    listed: dict[str, dict[Key, str]] = defaultdict(dict)
    wanted = set(spellings)
    numbers = set()
    # The user's tables come last, since they add only the designations of unnumbered asteroids.
    for index in sorted(held, key=lambda one: one.is_own):
        for column in ("folded", "alias"):
            query = f"SELECT {column}, key, name FROM bodies WHERE {column} {IN_LIST}"
            for spelling, key, name in index.rows(query, as_list(index.may_list(column, wanted))):
                listed[spelling].setdefault(key, name)
                if isinstance(key, int):
                    numbers.add(key)
    best_names = names_of(numbers)
    return {
        name: _likeliest_bearers(name, listed[spelling], best_names)
        for name, spelling in zip(names, spellings, strict=True)
        if spelling in listed
    }


def _likeliest_bearers(
    name: str, listed: dict[Key, str], best_names: dict[int, str]
) -> list[Asteroid]:
    """Prefer those that are spelt just so, then any with a number, and last one without."""
    numbered = [Asteroid(key, best_names[key]) for key in listed if isinstance(key, int)]
    exact = [asteroid for asteroid in numbered if asteroid.name.lower() == name.lower()]
    unnumbered = [Asteroid(None, known) for known in listed.values()]
    return exact or numbered or unnumbered[:1]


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


def numbers_once_filed_under(former_keys: Collection[str]) -> set[int]:
    """Return the numbers that `present_keys` would map these keys to."""
    query = f"SELECT key FROM bodies WHERE folded {IN_LIST} OR alias {IN_LIST}"
    asked = as_list(former_keys)
    keys = {key for index in indexes(*_KINDS) for (key,) in index.rows(query, asked, asked)}
    return {key for key in keys if isinstance(key, int)}


def completed(asteroids: Iterable[Asteroid]) -> dict[Asteroid, Asteroid]:
    """Map those that lack a number or a name which the tables have to the whole asteroid."""
    by_number, by_name = _completions(asteroids)
    whole = {Asteroid(number): asteroid for number, asteroid in by_number.items()}
    return whole | {Asteroid(None, name): asteroid for name, asteroid in by_name.items()}


def _completions(asteroids: Iterable[Asteroid]) -> tuple[dict[int, Asteroid], dict[str, Asteroid]]:
    """Return the whole asteroids that the tables have for lone numbers, and for lone names."""
    lone_numbers = set()
    lone_names = set()
    for asteroid in asteroids:
        if asteroid.number and not asteroid.name:
            lone_numbers.add(asteroid.number)
        elif asteroid.name and not asteroid.number:
            lone_names.add(asteroid.name)
    by_number = {number: Asteroid(number, name) for number, name in names_of(lone_numbers).items()}
    bearers = _known_bearers(lone_names)
    return by_number, {name: found[0] for name, found in bearers.items() if len(found) == 1}


def bearers_of_start(start: str) -> list[Asteroid]:
    """Return the numbered asteroids whose names begin with `start`."""
    found = _starting_with(folded(start), _MOST_NAMESAKES)
    return [Asteroid(key, name) for key, name in found.items() if isinstance(key, int)]


def checked(text: str) -> Judgement:
    """Return the asteroid that was typed, with what the tables add or say against it."""
    typed = Asteroid.parse(text)
    if typed.clues:
        return judge(typed, "", _tables_for([typed]))
    return Judgement(completed([typed]).get(typed, typed))


def asteroid_called(text: str) -> Asteroid:
    """Return what the user typed, completed. A number with another's name stays mere text."""
    return checked(text).asteroid


def identified(spectra: Sequence[Spectrum]) -> Spectra:
    """Return the spectra with their asteroids checked and completed from the tables.

    A note says where the object was guessed from the file's name, or is contradicted.
    """
    spectra = Spectra.of(spectra)
    asteroids = spectra.asteroids
    by_number, by_name = _completions(asteroid for asteroid in asteroids if not asteroid.clues)
    in_doubt = [position for position, asteroid in enumerate(asteroids) if asteroid.clues]
    judged = _judged(list(spectra.take(in_doubt)))

    def whole(asteroid: Asteroid) -> Asteroid:
        if not asteroid.number:
            return by_name.get(asteroid.name, asteroid)
        return asteroid if asteroid.name else by_number.get(asteroid.number, asteroid)

    if by_number or by_name:
        spectra = spectra.with_asteroids(map(whole, asteroids))
    return spectra.replaced(in_doubt, judged)


def _judged(spectra: Sequence[Spectrum]) -> Spectra:
    """Return spectra whose asteroids came with clues, as the tables settle them."""
    spectra = without_running_numbers(spectra)
    tables = _tables_for([spectrum.asteroid for spectrum in spectra])
    named = []
    for spectrum in spectra:
        if spectrum.asteroid.clues:
            judgement = judge(spectrum.asteroid, spectrum.source, tables)
            notes = (*spectrum.notes, judgement.note) if judgement.note else spectrum.notes
            spectrum = with_details(spectrum, asteroid=judgement.asteroid, notes=notes)
        named.append(spectrum)
    return Spectra.of(named)


def _tables_for(asteroids: Sequence[Asteroid]) -> Tables:
    """Fetch all that the clues need at once, since a survey has a thousand files."""
    clues = {clue for asteroid in asteroids for clue in asteroid.clues}
    return Tables(
        names=names_of(clue.number for clue in clues if clue.number),
        bearers=bearers_of({spelling for clue in clues for spelling in spellings_in(clue)}),
        bearers_of_start=bearers_of_start,
        are_held=bool(indexes(*_KINDS)),
    )


def suggestions(text: str, count: int = 12) -> list[str]:
    """Return asteroids whose number is `text`, or whose name starts with it, or else families."""
    text = plainly_typed(text)
    if (family := family_in(text)) is not None:
        from asterview.catalog.families import family_suggestions

        return family_suggestions(family, count)
    start = folded(text)
    digits = text.strip("()")
    found: dict[Key, str] = {}
    if digits.isdecimal() and len(digits) <= _MOST_DIGITS:
        found.update(names_of([int(digits)]).items())
    elif start:
        found = _starting_with(start, count)

    def place(key: Key) -> tuple[bool, bool, Key]:
        """Put a whole name first, and then the lowest number."""
        return folded(found[key]) != start, isinstance(key, str), key

    return [str(asteroid_at(key, found[key])) for key in sorted(found, key=place)[:count]]


def _starting_with(start: str, count: int) -> dict[Key, str]:
    """Return up to `count` names from each table, by key. An earlier table's spelling wins."""
    candidates = (
        "SELECT key, name, folded FROM bodies WHERE folded >= ?1 AND folded < ?1 || '~' "
        f"LIMIT {_MOST_NAMES_RANKED}"
    )
    query = f"SELECT key, name FROM ({candidates}) ORDER BY folded != ?1, key LIMIT ?2"
    found: dict[Key, str] = {}
    for index in indexes(*_KINDS):
        found = dict(index.rows(query, start, count)) | found
    return found


def is_proper(name: str) -> bool:
    """Tell whether this is a name, as opposed to a provisional designation or nothing."""
    return name.isalpha() or (bool(name) and designation(name) is None)


def _rank(name: str) -> tuple[bool, bool]:
    """Rank a name above a designation, and that above nothing."""
    return is_proper(name), bool(name)
