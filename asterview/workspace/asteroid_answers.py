"""The rows of a list, taken together by asteroid."""

import numpy as np

from asterview.classification.asteroid.answer import AsteroidAnswer, answers_in
from asterview.classification.asteroid.weighing import USUAL_TAXONOMY, weigh
from asterview.progress import Progress, silent
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import Positions, numbered
from asterview.workspace.asteroid_codes import asteroid_codes, have_a_part
from asterview.workspace.choices import Choices
from asterview.workspace.entries import Entries


def asteroid_numbers(entries: Entries) -> Positions:
    """Number the rows' asteroids in order of appearance. A row that has no part in one gets -1.

    Rows go together if they are of one asteroid, or in one of the user's groups. An unknown
    object stands alone.
    """
    has_a_part = have_a_part(entries.listing)
    numbers = np.full(len(entries), -1, np.intp)
    numbers[has_a_part] = numbered(asteroid_codes(entries.listing)[has_a_part].tolist())[1]
    return numbers


def choices_for_observations(choices: Choices) -> Choices:
    """Return how to classify spectra of which only `answers_of` with these choices is wanted.

    The albedo and the orbit count once, for the asteroid, and not for each observation.
    """
    return Choices(choices.model, False, choices.taxonomy or USUAL_TAXONOMY)


def answers_of(
    entries: Entries, choices: Choices, progress: Progress = silent
) -> list[AsteroidAnswer]:
    """Return an answer for each of the rows' asteroids, in the order of `asteroid_numbers`."""
    numbers = asteroid_numbers(entries)
    has_spectrum = entries.listing.has_spectrum
    owners = numbers[has_spectrum]
    asteroids = [Asteroid()] * (numbers.max(initial=-1) + 1)
    for position in np.flatnonzero(~has_spectrum & (numbers >= 0)).tolist():
        asteroids[numbers[position]] = entries[position].sought
    for owner, asteroid in zip(owners.tolist(), entries.results.spectra.asteroids, strict=True):
        if not asteroids[owner].key:
            asteroids[owner] = asteroid
    weighing = weigh(
        asteroids,
        entries.results,
        owners,
        choices.taxonomy,
        choices.model,
        choices.use_parameters,
        progress,
    )
    return answers_in(weighing)
