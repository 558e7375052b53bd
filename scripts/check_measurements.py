"""Score the measurements on the surveys: which classes get which band, and how repeats differ.

    python scripts/check_measurements.py DATA_FOLDER

The folder holds `gaia`, `ground` and `labels`, as the archives give them. Asteroids in even folds
were used to choose the limits and fit the errors. Those in odd folds are held out.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from asterview.analysis import repeatability
from asterview.analysis.measurements import Measured, Measurements
from asterview.analysis.slope_and_bands import measure_reflectance
from asterview.catalog import published_classes
from asterview.readers import read_inputs
from asterview.spectra import edits as editing
from asterview.spectra.bins import binned
from asterview.spectra.duplicates import without_shared_parts
from asterview.spectra.spectrum import Spectrum
from asterview.training.examples import fold_of
from asterview.training.label_book import LabelBook

VISIBLE, INFRARED = (0.5, 0.9), (0.95, 2.4)
BIN_WIDTH = 0.01
MOST_PER_ASTEROID = 5  # Or a few much-observed asteroids would make most of the pairs.


@dataclass(frozen=True)
class Sample:
    spectrum: Spectrum
    found: Measurements
    key: str
    bus_class: str
    infrared_class: str

    @property
    def is_held_out(self) -> bool:
        return fold_of(self.key) % 2 == 1

    @property
    def is_gaia(self) -> bool:
        return self.spectrum.instrument == "gaia"


def read_samples(folder: Path) -> list[Sample]:
    tables = folder / "labels"
    book = LabelBook(
        [
            *published_classes.read_taxonomy((tables / "taxonomy10.tab").read_bytes()),
            *published_classes.read_demeo((tables / "demeotax.tab").read_bytes()),
            *published_classes.read_marsset((tables / "marsset2022_table7.txt").read_bytes()),
        ]
    )
    archives = sorted([*folder.glob("ground/*.zip"), *folder.glob("ground/*.tar.gz")])
    samples = []
    for spectrum in read_inputs([*archives, folder / "gaia"]).spectra:
        key, published = book.key(spectrum.asteroid), book.of(spectrum.asteroid)
        if key and (published or spectrum.instrument == "ground"):
            infrared_class = published.get("Bus-DeMeo") or published.get("Marsset", "")
            found = measure_reflectance(spectrum)
            samples.append(Sample(spectrum, found, key, published.get("Bus", ""), infrared_class))
    return samples


def print_detections(samples: list[Sample]) -> None:
    groups: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    for sample in samples:
        instrument = sample.spectrum.instrument
        if sample.bus_class in ("Ch", "Cgh"):
            groups["0.7", f"{instrument} Ch, Cgh"].append(sample)
        elif sample.bus_class.startswith(tuple("XTBD")):
            groups["0.7", f"{instrument} X, T, B, D"].append(sample)
        for name in ("1", "2"):
            for letters in ("BCDTX", "SQ", "V"):
                if sample.infrared_class.startswith(tuple(letters)):
                    groups[name, ", ".join(letters)].append(sample)

    print("Band  Classes             Found: tuning     held out")
    for (name, title), group in sorted(groups.items()):
        # Gaia covers this band in every asteroid, so one lost to its flags counts as missed.
        covered = [s for s in group if name in s.found.bands or (s.is_gaia and name == "0.7")]
        shares = []
        for held_out in (False, True):
            found = [bool(s.found.bands.get(name)) for s in covered if s.is_held_out == held_out]
            shares.append(f"{np.mean(found):6.1%} of {len(found):3}")
        print(f"{name:5} {title:19}", *shares)


def are_separate(one: Spectrum, other: Spectrum, span: tuple[float, float]) -> bool:
    """Whether both cover the span, with points of their own and on different nights."""
    if one.time and other.time and abs(one.time.toordinal() - other.time.toordinal()) <= 1:
        return False
    parts = [binned(spectrum, BIN_WIDTH).between(*span) for spectrum in (one, other)]
    for part in parts:
        if len(part.wavelength) < 6 or np.ptp(part.wavelength) < 0.8 * (span[1] - span[0]):
            return False
    return len(without_shared_parts(parts, BIN_WIDTH)[1].values) == len(parts[1].values)


def repeats(samples: list[Sample], span: tuple[float, float]) -> Iterator[tuple[Sample, Sample]]:
    by_asteroid: dict[str, list[Sample]] = defaultdict(list)
    # Of two copies the one that starts bluer is kept, and Gaia's spectrum comes last.
    for sample in sorted(samples, key=lambda s: (s.is_gaia, s.spectrum.wavelength[0])):
        low, high = sample.found.slope_range
        # The visible part of a spliced spectrum is mostly a smoothed copy of a visible survey's.
        is_visible = high < 1.2
        if low < span[0] + 0.1 and is_visible == (span == VISIBLE):
            kept = by_asteroid[sample.key]
            is_new = all(are_separate(k.spectrum, sample.spectrum, span) for k in kept)
            if is_new and len(kept) < MOST_PER_ASTEROID:
                kept.append(sample)
    for kept in by_asteroid.values():
        yield from combinations(kept, 2)


Pairs = dict[str, list[tuple[bool, Measured, Measured]]]


def paired_values(samples: list[Sample]) -> Pairs:
    """By quantity: whether the pair is held out, and its two values. Gaia's comes second."""
    pairs: Pairs = defaultdict(list)
    for span, names in ((VISIBLE, ["0.7"]), (INFRARED, ["1", "2"])):
        for one, other in repeats(samples, span):
            low = max(one.found.slope_range[0], other.found.slope_range[0])
            high = min(one.found.slope_range[1], other.found.slope_range[1])
            slopes = [
                measure_reflectance(editing.trimmed(sample.spectrum, low, high)).slope
                for sample in (one, other)
            ]
            kind = repeatability.slope_kind(low, high, other.is_gaia)
            values = {
                f"slope, {kind}": slopes,
                "area ratio": [one.found.area_ratio, other.found.area_ratio],
            }
            for name in names:
                first, second = one.found.bands.get(name), other.found.bands.get(name)
                title = f"{name} band, gaia" if other.is_gaia else f"{name} band"
                if first and second:
                    values[f"{title}, centre"] = [first.centre, second.centre]
                    values[f"{title}, depth"] = [first.depth, second.depth]
            for title, (mine, theirs) in values.items():
                if mine and theirs:
                    pairs[title].append((one.is_held_out, mine, theirs))
    return pairs


def deviations(
    pairs: list[tuple[Measured, Measured]], error: Callable[[Measured, int], float]
) -> np.ndarray:
    return np.array([abs(a.value - b.value) / np.hypot(error(a, 0), error(b, 1)) for a, b in pairs])


def best_factor(pairs: list[tuple[Measured, Measured]], only_second: bool) -> float:
    """By how much the scatter between repeats must grow for 68% of the pairs to agree."""
    for factor in np.geomspace(0.1, 10, 200):

        def error(measured: Measured, place: int, factor: float = factor) -> float:
            if only_second and place == 0:
                return measured.error
            between_repeats = np.sqrt(measured.error**2 - measured.noise**2)
            return float(np.hypot(measured.noise, factor * between_repeats))

        if np.mean(deviations(pairs, error) < 1) >= 0.68:
            break
    return float(factor)


def print_repeats(samples: list[Sample]) -> None:
    print("\nQuantity                 Tuning: pairs, factor | Held out: pairs, within 1 and 2")
    print(" " * 49 + "errors, within 1 of noise alone, median error")
    for title, pairs in sorted(paired_values(samples).items()):
        tuning = [(a, b) for held_out, a, b in pairs if not held_out]
        scored = [(a, b) for held_out, a, b in pairs if held_out]
        full = deviations(scored, lambda measured, _: measured.error)
        bare = deviations(scored, lambda measured, _: measured.noise)
        print(
            f"{title:32} {len(tuning):4} {best_factor(tuning, 'gaia' in title):6.2f}    |"
            f"{len(scored):5} {np.mean(full < 1):5.0%} {np.mean(full < 2):5.0%}"
            f"{np.mean(bare < 1):5.0%} {np.median([b.error for _, b in scored]):8.2g}"
        )


if __name__ == "__main__":
    everything = read_samples(Path(sys.argv[1]))
    print_detections(everything)
    print_repeats(everything)
