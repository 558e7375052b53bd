"""Score merging and the thermal fit on the surveys, which must be held with their tables.

    python scripts/check_preparation.py

Asteroids in even folds were used to set the limits. Those in odd folds are held out.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

import numpy as np

from asterview.analysis.slope_and_bands import measure_reflectance
from asterview.analysis.thermal import thermal_onset
from asterview.analysis.thermal_fit import ThermalError
from asterview.catalog.datasets import DATASETS
from asterview.catalog.held_classes import classes_of
from asterview.catalog.held_positions import listed_position, orbital_position
from asterview.catalog.names import identified
from asterview.catalog.parameters import tabled_values
from asterview.readers import read_inputs
from asterview.spectra import merging
from asterview.spectra.bins import binned
from asterview.spectra.duplicates import is_copy, without_shared_parts
from asterview.spectra.overlaps import overlap_of, usable_points
from asterview.spectra.spectrum import Spectrum
from asterview.training.examples import fold_of
from asterview.workspace.preparation import lacks_the_visible, remove_tail

Pair = tuple[Spectrum, Spectrum]
VISIBLE = ("smass2", "s3os2", "smass-neo")
INFRARED = ("mithneos", "irtf")
SPLICED = ("demeo", "binzel", "marsset")
MOST_PER_ASTEROID = 3  # Or a few much-observed asteroids would make most of the pairs.
COMPLEXES = {"C": "BCXTD", "S": "SQKL", "V": "VRAO"}


def survey_spectra(keys: tuple[str, ...]) -> dict[str, list[Spectrum]]:
    by_asteroid: dict[str, list[Spectrum]] = defaultdict(list)
    files = [path for key in keys for path in DATASETS[key].files()]
    for spectrum in identified(read_inputs(files).spectra):
        is_spline = "spfit" in spectrum.source
        if spectrum.asteroid.key and spectrum.instrument == "ground" and not is_spline:
            by_asteroid[spectrum.asteroid.key].append(spectrum)
    return by_asteroid


def is_held_out(spectrum: Spectrum) -> bool:
    return fold_of(spectrum.asteroid.key) % 2 == 1


def complex_of(spectrum: Spectrum) -> str:
    (published,) = classes_of([spectrum.asteroid])
    letters = [one.class_[0] for one in published if one.taxonomy.startswith("Bus")]
    return next((name for name, own in COMPLEXES.items() if letters and letters[0] in own), "")


def strangers(pairs: list[Pair]) -> Iterator[Pair]:
    """Yield each pair's first spectrum with the second of a pair in another complex."""
    complexes = np.array([complex_of(first) for first, _ in pairs])
    halves = np.array([is_held_out(first) for first, _ in pairs])
    random = np.random.default_rng(0)
    for (first, _), own, half in zip(pairs, complexes, halves, strict=True):
        if own:
            others = np.flatnonzero((complexes != own) & (complexes != "") & (halves == half))
            yield first, pairs[random.choice(others)][1]


def print_refusals(title: str, pairs: list[Pair]) -> None:
    for kind, chosen in (("one asteroid", pairs), ("two complexes", list(strangers(pairs)))):
        for held_out in (False, True):
            half = [pair for pair in chosen if is_held_out(pair[0]) == held_out]
            overlaps = [overlap_of(*map(usable_points, pair)) for pair in half]
            found = [one.mismatch > merging.most_mismatch(one) for one in overlaps if one]
            print(
                f"{title}, {kind}, {'held out' if held_out else 'tuning'}: "
                f"{np.mean(found):.1%} of {len(found)} refused; "
                f"{len(half) - len(found)} more do not overlap"
            )


def holds(spliced: Spectrum, visible: Spectrum) -> bool:
    whole, part = (binned(one, 1e-3).between(0, 0.75) for one in (spliced, visible))
    return 2 * len(without_shared_parts([whole, part], 1e-3)[1].values) < len(part.values)


def red_over_blue(spectrum: Spectrum) -> float:
    points = binned(spectrum, 0.01)
    return float(points.between(1.2, 1.7).values.mean() / points.between(0.5, 0.7).values.mean())


def print_splices(pairs: list[Pair], spliced: dict[str, list[Spectrum]]) -> None:
    """Compare our merges with published splices of the same two spectra."""
    rows = defaultdict(list)
    for visible, infrared in pairs:
        for published in spliced.get(visible.asteroid.key, []):
            if published.wavelength[0] < 0.5 and is_copy(published, infrared):
                with suppress(merging.MergeError):
                    if holds(published, visible):
                        ours = merging.merge_spectra([visible, infrared])
                        difference = abs(np.log(red_over_blue(ours) / red_over_blue(published)))
                        error = ours.history[-1].values["error"]
                        rows[is_held_out(visible)].append((difference, error))
                        break
    for held_out, found in sorted(rows.items()):
        differences, errors = np.transpose(found)
        print(
            f"Published splices, {'held out' if held_out else 'tuning'}: {len(found)}; "
            f"the scale differs by {np.median(differences):.1%} (median) "
            f"and {np.quantile(differences, 0.9):.1%} (90%); "
            f"our median error is {np.median(errors):.1%}; "
            f"{np.mean(differences < errors):.0%} lie within it, "
            f"and {np.mean(differences < 2 * errors):.0%} within twice it"
        )


def print_tails(spectra: list[Spectrum]) -> None:
    fits = []
    for spectrum in filter(thermal_onset, spectra):
        with suppress(ThermalError):
            fits.append(remove_tail(spectrum))
    left = sum(bool(thermal_onset(fit.spectrum)) for fit in fits)
    bands = [measure_reflectance(fit.spectrum).bands.get("2") for fit in fits]
    depths = [round(band.depth.value, 1) for band in bands if band]
    print(f"Tails removed: {len(fits)}; still seen: {left}; depths of 2 micron bands: {depths}")
    first_of_each = {fit.spectrum.asteroid.key: fit for fit in fits[::-1] if fit.albedo > 0}
    ratios, inside = [], []
    for fit in first_of_each.values():
        measured = tabled_values([fit.spectrum.asteroid], ["albedo"])[0, 0]
        if measured > 0:
            print(
                f"  {fit.spectrum.asteroid}: excess {fit.excess:.0%}, "
                f"albedo {fit.albedo:.3f}, measured {measured:.3f}"
            )
            ratios.append(fit.albedo / measured)
            inside.append(fit.albedo_low < measured < fit.albedo_high)
    factors = np.exp(np.abs(np.log(ratios)))
    print(
        f"Albedos: {len(ratios)} asteroids; median ratio {np.median(ratios):.2f}; off by a factor "
        f"of {np.median(factors):.2f} (median), {factors.max():.0f} at most; {sum(inside)} in range"
    )


def print_positions(spectra: list[Spectrum]) -> None:
    differences = []
    for spectrum in spectra:
        listed, computed = listed_position(spectrum), orbital_position(spectrum)
        if listed and computed:
            distance = listed.distance - computed.distance
            differences.append((distance, listed.phase_angle - computed.phase_angle))
    quantiles = np.quantile(np.abs(differences), [0.5, 0.9, 1], axis=0).T.round(3).tolist()
    print(f"Orbits against {len(differences)} listed positions (au; degrees): {quantiles}")


def main() -> None:
    visible, infrared, spliced = map(survey_spectra, (VISIBLE, INFRARED, SPLICED))
    joins: list[Pair] = []
    repeats: list[Pair] = []
    for key in sorted({*visible, *infrared}):
        blue = [one for one in visible.get(key, []) if one.wavelength[-1] < 1.2]
        red = list(filter(lacks_the_visible, infrared.get(key, [])))
        joins += list(product(blue, red))[:MOST_PER_ASTEROID]
        for own in (blue, red):
            separate = [pair for pair in combinations(own[:5], 2) if not is_copy(*pair)]
            repeats += separate[:MOST_PER_ASTEROID]
    print_refusals("Joins", joins)
    for title, is_red in (("Visible repeats", False), ("Infrared repeats", True)):
        own_repeats = [pair for pair in repeats if lacks_the_visible(pair[0]) == is_red]
        print_refusals(title, own_repeats)
    print_splices(joins, spliced)
    print_tails([one for survey in (infrared, spliced) for own in survey.values() for one in own])
    print_positions([one for own in infrared.values() for one in own if one.asteroid.number])


if __name__ == "__main__":
    main()
