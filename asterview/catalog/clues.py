"""The rules by which the catalogue confirms, completes or drops what a file says of its object."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from asterview.catalog.first_names import FIRST_NAMES, FIRST_NUMBERS
from asterview.catalog.index import indexes, key_of
from asterview.catalog.parameters import tabled_values
from asterview.spectra.asteroid import Asteroid, Clue, Trust, designation, folded
from asterview.spectra.orbits import NEAR_EARTH_PERIHELION
from asterview.spectra.spectrum import Spectrum

_ARCHIVE_FOLDER = re.compile(r"(^|[/\\])(gbo[._]ast|ear[_-]a[_-]|ast_spectra|classy[/\\])", re.I)
# The limits below are our choice, unless they name a source.
# As difflib rates it, one wrong letter in five.
_LEAST_LIKENESS = 0.8
_SHORTEST_ABBREVIATION = 4
_MOST_WORDS = 4
# Vilas's spectra have names from the days of DOS, such as `euphrosy.tab` and `sisyphu1.tab`.
_CUT_LENGTHS = (7, 8)
# Later asteroids are named after people, places and everyday words: Field, Zero, Short and Bias.
_LAST_CLASSICAL_NUMBER = 1000
_LAST_FAMILIAR_NUMBER = 10_000
_SHORTEST_UNMISTAKABLE_NAME = 6


@dataclass(frozen=True)
class Tables:
    """What the tables held say of some clues.

    Attributes
    ----------
    names
        The name of each number that they list.
    bearers
        The asteroids that each of the `spellings_in` the clues may mean.
    bearers_of_start
        A function that gives the asteroids whose names begin with a word.
    are_held
        Whether there is any table at all.
    """

    names: Mapping[int, str]
    bearers: Mapping[str, Sequence[Asteroid]]
    bearers_of_start: Callable[[str], Sequence[Asteroid]]
    are_held: bool


@dataclass(frozen=True)
class Judgement:
    """An asteroid once it has been checked, and a note for the user if one is due."""

    asteroid: Asteroid
    note: str = ""
    is_contradicted: bool = False


def spellings_in(clue: Clue) -> list[str]:
    """Return the names that a clue may spell."""
    return [*_whole_names(clue), *clue.words[1:]]


def judge(read: Asteroid, source: str, tables: Tables) -> Judgement:
    """Return the asteroid that the first decisive clue gives, or else the one that was read.

    Parameters
    ----------
    read
        The asteroid as a reader gave it, with its clues.
    source
        The file's path, whose folders may show that it belongs to an archive.
    """
    in_archive = bool(_ARCHIVE_FOLDER.search(source))
    stated = read.clues[0].stated
    for clue in read.clues:
        if in_archive:
            clue = _as_archival(clue)
        judgement = _by_number(clue, read, tables) or _by_name(clue, tables)
        if judgement is None:
            continue
        if judgement.is_contradicted and not judgement.asteroid.key:
            return replace(judgement, asteroid=Asteroid(None, stated))
        if clue.stated:
            return judgement
        stated_number = FIRST_NUMBERS.get(folded(stated))
        if stated_number and stated_number != judgement.asteroid.number:
            return Judgement(Asteroid(None, stated))
        return _as_guess(judgement)
    if stated:
        return Judgement(Asteroid(read.number, read.name))
    if read.name and (designation(read.name) or not tables.are_held):
        return _as_guess(Judgement(Asteroid(None, read.name)))
    return Judgement(Asteroid())


def without_running_numbers(spectra: Sequence[Spectrum]) -> Sequence[Spectrum]:
    """Drop the asteroids of files that are only numbered in turn, as `101.txt` to `103.txt` are."""
    bare_numbers = {}
    for spectrum in spectra:
        if spectrum.asteroid.number and spectrum.asteroid.clues and _is_bare_number(spectrum):
            bare_numbers[spectrum] = spectrum.asteroid.number
    numbers = set(bare_numbers.values())
    running: set[int] = set()
    for number in numbers:
        if number - 1 in numbers and number + 1 in numbers:
            running.update((number - 1, number, number + 1))
    if not running:
        return spectra
    return [one.of(Asteroid()) if bare_numbers.get(one) in running else one for one in spectra]


def _is_bare_number(spectrum: Spectrum) -> bool:
    clue = spectrum.asteroid.clues[0]
    if clue.words or clue.archival or clue.trust is not Trust.LIKELY:
        return False
    return not _ARCHIVE_FOLDER.search(spectrum.source)


def _as_archival(clue: Clue) -> Clue:
    """Trust a clue more, since in an archive's folder even `4.csv` is an asteroid."""
    if clue.trust is Trust.DOUBTFUL and not clue.words:
        return replace(clue, trust=Trust.LIKELY, archival=True)
    return replace(clue, archival=True)


def _as_guess(judgement: Judgement) -> Judgement:
    note = f"object guessed from the file name as {judgement.asteroid}"
    return replace(judgement, note=f"{note}: {judgement.note}" if judgement.note else note)


def _by_number(clue: Clue, read: Asteroid, tables: Tables) -> Judgement | None:
    """Judge a clue by its number, and by whether the words beside it are that asteroid's name.

    Return None where the clue has no number, or one too doubtful to stand without its name.
    """
    number = clue.number
    if not number:
        return None
    as_read = read.name if read.number == number else ""
    listed = tables.names.get(number, "")
    if not clue.words:
        if clue.trust is Trust.DOUBTFUL:
            return None
        return Judgement(Asteroid(number, listed or as_read))

    own = Asteroid(number, listed or FIRST_NAMES.get(number, ""))
    bearers = _bearers(clue, tables) or _among_the_first(clue)
    if any(bearer.number == number for bearer in bearers):
        return Judgement(own)
    is_anothers = any(bearer.number for bearer in bearers)
    if _spells(clue, own.name) and not (is_anothers and clue.stated):
        return Judgement(own)
    if clue.trust is Trust.DOUBTFUL:
        return None
    given = clue.words[0]
    # An archive's number is believed over the words beside it.
    number_is_sure = clue.archival and clue.trust is Trust.FIRM and bool(own.name)
    if is_anothers and not number_is_sure:
        note = f"the number {number} and the name {given} are those of two asteroids"
        return Judgement(Asteroid(), note, is_contradicted=True)
    if not own.name:
        return Judgement(Asteroid(number, as_read))
    return _with_unlisted_name(clue, own)


def _with_unlisted_name(clue: Clue, own: Asteroid) -> Judgement:
    """Judge a number that the tables know under another name than the clue's."""
    given = clue.words[0]
    is_designation = bool(designation(given))
    if is_designation and not designation(own.name):
        return Judgement(own)  # The tables lack the old designations of many named asteroids.
    if clue.stated and designation(own.name) and not is_designation:
        return Judgement(Asteroid(own.number, given))  # It may have been named since.
    note = f"({own.number}) is {own.name}, and not {given}"
    # Stars such as 16 Cyg B have low numbers too.
    number_stands = clue.trust is Trust.FIRM and (clue.archival or own.number not in FIRST_NAMES)
    return Judgement(own if number_stands else Asteroid(), note, is_contradicted=True)


def _by_name(clue: Clue, tables: Tables) -> Judgement | None:
    if not clue.words and not clue.stated:
        return None
    bearers = _bearers(clue, tables)
    if not bearers and clue.archival and not clue.stated and len(clue.words[0]) in _CUT_LENGTHS:
        starting = tables.bearers_of_start(clue.words[0])
        bearers = [one for one in starting if (one.number or 0) <= _LAST_FAMILIAR_NUMBER]
    if len(bearers) == 1 and _is_meant(bearers[0], clue, tables):
        return Judgement(bearers[0])
    if clue.words and designation(clue.words[0]):
        return Judgement(Asteroid(None, clue.words[0]))
    return None


def _is_meant(bearer: Asteroid, clue: Clue, tables: Tables) -> bool:
    """Tell whether a word that is an asteroid's name was written as one."""
    if folded(clue.stated) == folded(bearer.name) or not clue.words or designation(clue.words[0]):
        return True
    for word in clue.words[1:]:
        for rival in tables.bearers.get(word, ()):
            if rival != bearer and (rival.number or 0) <= _LAST_CLASSICAL_NUMBER:
                return False
    number = bearer.number or 0
    if clue.archival or number <= _LAST_CLASSICAL_NUMBER:
        return True
    if number <= _LAST_FAMILIAR_NUMBER and len(bearer.name) >= _SHORTEST_UNMISTAKABLE_NAME:
        return True
    return _is_often_observed(bearer)


def _is_often_observed(asteroid: Asteroid) -> bool:
    """Tell whether it comes near the Earth, or a survey from the ground has a spectrum of it."""
    [[axis, eccentricity]] = tabled_values([asteroid], ("a", "e"))
    if axis * (1 - eccentricity) < NEAR_EARTH_PERIHELION:
        return True
    query = "SELECT 1 FROM spectra WHERE key = ? AND instrument = 'ground' LIMIT 1"
    return any(index.rows(query, key_of(asteroid)) for index in indexes("spectra"))


def _bearers(clue: Clue, tables: Tables) -> Sequence[Asteroid]:
    for name in _whole_names(clue):
        if tables.bearers[name]:
            return tables.bearers[name]
    return []


def _whole_names(clue: Clue) -> list[str]:
    """Return the clue's words, then all but the last, and so on down to the first."""
    words = " ".join(clue.words).split()
    if clue.words and designation(clue.words[0]):
        words = [clue.words[0]]
    names = [" ".join(words[:count]) for count in range(min(len(words), _MOST_WORDS), 0, -1)]
    return [clue.stated, *names] if clue.stated and not clue.number else names


def _among_the_first(clue: Clue) -> list[Asteroid]:
    number = FIRST_NUMBERS.get(folded(clue.words[0]))
    return [Asteroid(number, FIRST_NAMES[number])] if number else []


def _spells(clue: Clue, name: str) -> bool:
    """Tell whether the words are this name, though cut short, run on or a little misspelt."""
    known = folded(name)
    first = folded(clue.words[0])
    if not known or designation(name):
        return known == first
    return (
        folded("".join(clue.words)).startswith(known)
        or first == folded(name.split()[0])
        or (len(first) >= _SHORTEST_ABBREVIATION and known.startswith(first))
        or SequenceMatcher(None, known, first).ratio() >= _LEAST_LIKENESS
    )
