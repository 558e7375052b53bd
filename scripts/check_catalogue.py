"""Count the classes that the Gaia models give to the whole catalogue, and to one family.

Run `python scripts/check_catalogue.py [FAMILY]`, with Gaia's spectra, the orbits, the albedos and
the families downloaded or imported. docs/models.md and docs/priors.md give the figures.
"""

import sys
from collections import Counter

import numpy as np

from asterview.catalog.families import family_names_of
from asterview.catalog.held_spectra import whole_gaia
from asterview.catalog.parameters import parameters_of
from asterview.classification.classifier import classify_spectra
from asterview.classification.model_kinds import TAXONOMIES_BY_INPUT
from asterview.classification.result_columns import Results
from asterview.spectra.parameters import ORBIT


def describe(title: str, results: Results) -> None:
    statuses = Counter(results.statuses.tolist())
    conflicts = sum("orbit" in found for found in results.column("conflicts"))
    print(
        f"  {title}: {len(results):,} asteroids, {statuses['uncertain'] / len(results):.1%} "
        f"uncertain, {statuses['refused']} refused, {conflicts} in conflict with the orbit"
    )
    counts = Counter(filter(None, results.classes.tolist())).most_common()
    print("    " + ", ".join(f"{name} {n} ({n / len(results):.1%})" for name, n in counts))


def main(family: str = "Eos") -> None:
    spectra = whole_gaia()
    is_member = np.array(family_names_of(spectra.asteroids)) == family
    has_orbit = np.isfinite(parameters_of(spectra, ORBIT)).all(axis=1)
    alone = classify_spectra(spectra, use_parameters=False)
    print(f"Median S/N {np.median(alone.signal_to_noise):.0f}; {has_orbit.sum():,} with an orbit")
    describe("Spectrum only", alone)
    for taxonomy in TAXONOMIES_BY_INPUT["gaia"]:
        print(taxonomy)
        results = classify_spectra(spectra, taxonomy=taxonomy)
        describe("With albedo and orbit", results)
        if is_member.any():
            describe(f"The {family} family", results.take(is_member))


if __name__ == "__main__":
    main(*sys.argv[1:])
