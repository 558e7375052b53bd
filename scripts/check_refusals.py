"""Count how often real spectra are refused or doubted, and how often a spoilt one slips through.

Run `python scripts/check_refusals.py`, with the ground surveys downloaded or imported.
docs/models.md gives the figures.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from asterview.analysis.continuum import continuum_of
from asterview.catalog.datasets import DATASETS
from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.readers import read_inputs
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.spectrum import Floats, Spectrum

Points = tuple[Floats, Floats]
"""Wavelengths and values, in the order of a file's rows."""
Fault = Callable[[Floats, Floats, Generator], Points]

SAMPLED = {"visible": ("smass2", "s3os2", "primass"), "visnir": ("demeo", "marsset")}
SAMPLE_SIZE = 200  # For each model.
JUMPS = (1.05, 1.5)  # The smallest and the largest ratio of two segments' scales.
SUN_KELVIN = 5772
SECOND_RADIATION_CONSTANT = 14388  # micron kelvin


def jump(random: Generator) -> float:
    return float(random.uniform(*JUMPS) ** random.choice((-1, 1)))


def middle_row(values: Floats, random: Generator) -> int:
    return round(random.uniform(0.3, 0.7) * len(values))


def overlapping_segments(wavelength: Floats, values: Floats, random: Generator) -> Points:
    """List a blue and a red segment that share a tenth of the points, on two scales."""
    start = middle_row(values, random)
    end = start + len(values) // 10
    return (
        np.append(wavelength[:end], wavelength[start:]),
        np.append(values[:end], jump(random) * values[start:]),
    )


def sorted_segments(wavelength: Floats, values: Floats, random: Generator) -> Points:
    wavelength, values = overlapping_segments(wavelength, values, random)
    order = np.argsort(wavelength, stable=True)
    return wavelength[order], values[order]


def step(wavelength: Floats, values: Floats, random: Generator) -> Points:
    is_beyond = np.arange(len(values)) >= middle_row(values, random)
    return wavelength, np.where(is_beyond, jump(random) * values, values)


def fringed_end(wavelength: Floats, values: Floats, random: Generator) -> Points:
    """Add eight fringes to the reddest fifth, which grow to between 10% and 40%."""
    into_the_end = np.linspace(-4, 1, len(values)).clip(min=0)
    fringes = random.uniform(0.1, 0.4) * into_the_end * np.sin(16 * np.pi * into_the_end)
    return wavelength, values * (1 + fringes)


def energy(wavelength: Floats, values: Floats, random: Generator) -> Points:
    planck = wavelength**-5 / np.expm1(SECOND_RADIATION_CONSTANT / (SUN_KELVIN * wavelength))
    return wavelength, values * planck


def photons(wavelength: Floats, values: Floats, random: Generator) -> Points:
    return energy(wavelength, values * wavelength, random)


def upside_down(wavelength: Floats, values: Floats, random: Generator) -> Points:
    return wavelength, 1 / values


def wavenumber(wavelength: Floats, values: Floats, random: Generator) -> Points:
    return 1 / wavelength, values


def over_hull(wavelength: Floats, values: Floats, random: Generator) -> Points:
    return wavelength, values / continuum_of(wavelength, values)


def over_smooth_hull(wavelength: Floats, values: Floats, random: Generator) -> Points:
    curve = np.polynomial.Chebyshev.fit(wavelength, values, 10)(wavelength)
    return wavelength, values / continuum_of(wavelength, curve)


def over_line(wavelength: Floats, values: Floats, random: Generator) -> Points:
    return wavelength, values / np.polynomial.Polynomial.fit(wavelength, values, 1)(wavelength)


FAULTS: dict[str, Fault] = {
    "Overlapping segments that differ by 5% to 50%": overlapping_segments,
    "The same, with their rows sorted together": sorted_segments,
    "A step of 5% to 50%": step,
    "Fringes at the red end": fringed_end,
    "Not divided by the Sun, in energy units": energy,
    "Not divided by the Sun, in photon counts": photons,
    "Upside down": upside_down,
    "Wavenumber taken for Angstrom": wavenumber,
    "Divided by the convex hull of its points": over_hull,
    "Divided by the convex hull of a smooth fit": over_smooth_hull,
    "Divided by a straight line": over_line,
}


def plain_points(spectrum: Spectrum) -> Points:
    """Return the usable points, with one for each wavelength."""
    used = ~spectrum.mask
    wavelength, rows = np.unique(spectrum.wavelength[used], return_index=True)
    return wavelength, spectrum.reflectance[used][rows]


def classified(all_points: list[Points]) -> list[Result]:
    """Classify points as if each set were a file of two columns."""
    spectra = [cleaned_spectrum(*points, np.full(len(points[0]), np.nan)) for points in all_points]
    return list(classify_spectra(spectra))


def count_as_published(surveys: dict[str, list[Spectrum]]) -> None:
    total: Counter[str] = Counter()
    for key, spectra in surveys.items():
        counts = Counter(spectra=len(spectra))
        for result in classify_spectra(spectra):
            counts["refused"] += result.status == "refused"
            counts["doubted"] += result.doubted
            counts["with a step"] += bool(result.steps)
            counts["unusual"] += result.unusual
        print(f"{DATASETS[key].title}: {dict(counts)}")
        total.update(counts)
    print(f"All {len(surveys)} collections: {dict(total)}")


def count_with_faults(spectra: list[Spectrum]) -> None:
    random = np.random.default_rng(0)
    sample = [plain_points(spectra[row]) for row in random.permutation(len(spectra))[:SAMPLE_SIZE]]
    before = classified(sample)
    print(f"{len(sample)} spectra. Refused, uncertain, and ok with another class than before:")
    for title, fault in FAULTS.items():
        after = classified([fault(*points, random) for points in sample])
        statuses = np.array([result.status for result in after])
        has_changed = np.array([a.class_ != b.class_ for a, b in zip(after, before, strict=True)])
        print(
            f"  {np.mean(statuses == 'refused'):6.1%} {np.mean(statuses == 'uncertain'):6.1%} "
            f"{np.mean((statuses == 'ok') & has_changed):6.1%}  {title}"
        )


def main() -> None:
    surveys = {}
    for key, dataset in DATASETS.items():
        if dataset.kind == "spectra" and dataset.instrument == "ground" and dataset.files():
            surveys[key] = list(read_inputs(dataset.files()).spectra)
    count_as_published(surveys)
    for model, keys in SAMPLED.items():
        print(f"\nFaults added to spectra for the {model} model, from {', '.join(keys)}")
        count_with_faults([spectrum for key in keys for spectrum in surveys.get(key, [])])


if __name__ == "__main__":
    main()
