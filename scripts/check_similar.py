"""Count how often similar asteroids share a published Bus class.

    python scripts/check_similar.py

Gaia, SMASS II and the table of published classes must be held. Any other survey that is held is
searched too. No class has a part in the search.
"""

from collections import defaultdict

import numpy as np

from asterview.catalog.datasets import DATASETS
from asterview.catalog.held_classes import classes_of
from asterview.catalog.held_spectra import gaia_spectra_of
from asterview.catalog.look_alikes import look_alikes
from asterview.catalog.names import identified
from asterview.progress import silent
from asterview.readers import read_inputs
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Spectrum

MOST_PER_CLASS = 20  # Or S, C and X types would decide the score.
SEARCHED = 20
SCORED = 3


def bus_letters(asteroids: list[Asteroid]) -> list[str]:
    """Return the first letter of each asteroid's Bus class, or an empty string."""
    return [
        next((one.class_[0] for one in published if one.taxonomy == "Bus"), "")
        for published in classes_of(asteroids)
    ]


def smass_sample() -> list[Spectrum]:
    spectra = identified(read_inputs(DATASETS["smass2"].files()).spectra)
    one_each = {spectrum.asteroid: spectrum for spectrum in spectra if spectrum.asteroid.number}
    by_letter = defaultdict(list)
    for spectrum, letter in zip(one_each.values(), bus_letters(list(one_each)), strict=True):
        if letter:
            by_letter[letter].append(spectrum)
    random = np.random.default_rng(0)
    sample = []
    for _, own in sorted(by_letter.items()):
        sample += [own[row] for row in random.permutation(len(own))[:MOST_PER_CLASS]]
    return sample


def print_agreement(title: str, spectra: list[Spectrum]) -> None:
    letters = bus_letters([spectrum.asteroid for spectrum in spectra])
    agree = []
    for spectrum, letter in zip(spectra, letters, strict=True):
        matches = look_alikes(spectrum, SEARCHED, silent)
        theirs = bus_letters([match.spectrum.asteroid for match in matches])
        agree += [other == letter for other in theirs if other][:SCORED]
    print(
        f"{title}: {len(spectra)} asteroids of {len(set(letters))} classes; "
        f"{np.mean(agree):.0%} of {len(agree)} matches have the same class"
    )


if __name__ == "__main__":
    sample = smass_sample()
    print_agreement("SMASS II", sample)
    print_agreement("Gaia", list(gaia_spectra_of(one.asteroid.number for one in sample)))
