"""Asteroid families and proper elements, from the tables held."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from asterview.catalog.index import IN_LIST, Index, Key, as_list, asteroid_at, indexes, key_of
from asterview.catalog.keyed_numbers import Wanted, keyed_numbers
from asterview.catalog.parameters import Fact
from asterview.errors import SearchError
from asterview.spectra.asteroid import Asteroid, folded
from asterview.spectra.parameters import ORBIT, PARAMETERS
from asterview.spectra.spectrum import Floats

PREFIX = "family:"
"""What names a family where an asteroid could stand."""
_NEAREST_NAMES = 6  # Our choice.
_LEAST_LIKENESS = 0.5  # As difflib rates it. Our choice.


@dataclass(frozen=True)
class Family:
    """A family, with its number of members and the table that says so."""

    name: str
    size: int
    source: str


def _indexes(gives: str) -> list[Index]:
    return indexes("families", own_tables_giving=[gives])


def held_families() -> dict[str, Family]:
    """Return every family by its folded name. Of two tables, that with more members speaks."""
    families: dict[str, Family] = {}
    for index in _indexes("family"):
        for key, name, size in index.rows("SELECT key, name, size FROM families"):
            if key not in families or size > families[key].size:
                families[key] = Family(name, int(size), index.title)
    return families


def families_of(asteroids: Sequence[Asteroid]) -> list[tuple[Family, ...]]:
    """Return each asteroid's families. Where they are nested, the smallest comes first.

    The family that is named after an asteroid comes before all others.
    """
    families = held_families()
    keys = [key_of(asteroid) for asteroid in asteroids]
    found: dict[Key, set[str]] = defaultdict(set)
    for index in _indexes("family"):
        query = f"SELECT key, family FROM members WHERE key {IN_LIST}"
        for key, family in index.rows(query, as_list(keys)):
            found[key].add(family)

    by_size = sorted(families, key=lambda family: (families[family].size, family))
    place = {family: position for position, family in enumerate(by_size)}
    ordered = {
        key: tuple(families[family] for family in sorted(own, key=place.__getitem__))
        for key, own in found.items()
    }
    return [
        _namesake_first(ordered.get(key, ()), asteroid)
        for key, asteroid in zip(keys, asteroids, strict=True)
    ]


def _namesake_first(families: tuple[Family, ...], asteroid: Asteroid) -> tuple[Family, ...]:
    if len(families) < 2:
        return families
    name = folded(asteroid.name)
    return tuple(sorted(families, key=lambda family: folded(family.name) != name))


def family_names_of(asteroids: Sequence[Asteroid]) -> list[str]:
    """Return the name of each asteroid's most specific family, or an empty string."""
    return [families[0].name if families else "" for families in families_of(asteroids)]


def members_of(name: str) -> list[Asteroid]:
    """Return the asteroids that any table lists in a family, by number.

    Raises
    ------
    SearchError
        If no table has that family. Its choices are the nearest names.
    """
    members = member_names(family_called(name))
    in_order = sorted(members, key=lambda key: (isinstance(key, str), key))
    return [asteroid_at(key, members[key]) for key in in_order]


def member_names(family: Family) -> dict[Key, str]:
    """Return the names of a family's members, by the keys that they are filed under."""
    members: dict[Key, str] = {}
    query = "SELECT key, name FROM members WHERE family = ?"
    for index in _indexes("family"):
        members.update(index.rows(query, folded(family.name)))
    return members


def family_called(name: str) -> Family:
    """Return the family that has a name, in any spelling. It raises as `members_of` does."""
    families = held_families()
    if not families:
        remedy = "`asterview data download families` fetches them"
        raise SearchError(f"there is no table of families yet: {remedy}")
    spellings = (folded(name), folded(Asteroid.parse(name).name))  # As in `24 Themis`.
    family = next((spelling for spelling in spellings if spelling in families), None)
    if family is None:
        raise SearchError("no table on this computer has that family", _nearest(name, families))
    return families[family]


def _nearest(name: str, families: dict[str, Family]) -> tuple[str, ...]:
    """Return the families whose names hold this one, as Nysa-Polana does, and then similar ones."""
    typed = folded(name)
    holding = _largest_first([key for key in families if typed in key], families)
    similar = difflib.get_close_matches(typed, families, _NEAREST_NAMES, _LEAST_LIKENESS)
    nearest = list(dict.fromkeys(holding + similar))[:_NEAREST_NAMES]
    return tuple(PREFIX + families[key].name for key in nearest)


def family_suggestions(start: str, count: int) -> list[str]:
    """Return search terms for the largest families whose names begin with `start`."""
    families = held_families()
    starting = [key for key in families if key.startswith(folded(start))]
    return [PREFIX + families[key].name for key in _largest_first(starting, families)[:count]]


def _largest_first(keys: list[str], families: dict[str, Family]) -> list[str]:
    return sorted(keys, key=lambda key: -families[key].size)


def proper_elements_of(asteroids: Sequence[Asteroid]) -> Floats:
    """Return asteroids by their proper a, e and i, with i in degrees and NaN where unknown."""
    elements = np.full((len(asteroids), len(ORBIT)), np.nan)
    for _, positions, values in _proper_elements(asteroids):
        elements[positions] = values
    return elements


def proper_facts_of(asteroids: Sequence[Asteroid]) -> list[dict[str, Fact]]:
    """Return each asteroid's proper a, e and i with their source, or nothing."""
    facts: list[dict[str, Fact]] = [{} for _ in asteroids]
    for source, positions, values in _proper_elements(asteroids):
        for position, elements in zip(positions, values.tolist(), strict=True):
            for key, value in zip(ORBIT, elements, strict=True):
                facts[position][key] = Fact(value, source, unit=PARAMETERS[key].unit)
    return facts


def _proper_elements(asteroids: Sequence[Asteroid]) -> Iterator[tuple[str, list[int], Floats]]:
    """Yield each table's title, the positions that it lists, and their elements. The last wins."""
    keys = [key_of(asteroid) for asteroid in asteroids]
    for index in reversed(_indexes("proper elements")):
        positions, elements = keyed_numbers(index, Wanted("proper", ORBIT, "TRUE"), keys)
        yield index.title, positions.tolist(), elements
