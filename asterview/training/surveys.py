"""The spectra, labels and credits of the data sets that the user holds, as training reads them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from asterview.catalog.contents import held_labels, read_contents
from asterview.catalog.datasets import DATASETS
from asterview.readers import read_inputs
from asterview.spectra.asteroid import Asteroid, designation, tidy_name
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.spectrum import Spectrum
from asterview.training.label_book import LabelBook


def survey_spectra(key: str) -> Iterable[Spectrum]:
    """Return a data set's spectra. DeMeo's splined ones stand in if the originals are not held."""
    if key == "mahlke":
        return _one_to_a_row(key, are_logarithms=True)
    if key == "demeo" and not DATASETS[key].files():
        return _one_to_a_row("demeo-splined", are_logarithms=False)
    return read_inputs(DATASETS[key].files()).spectra


def held_label_book() -> LabelBook:
    """Return every label held. The surveys' logs say which number a designation now has."""
    aliases = []
    for file in DATASETS["logs"].files():
        log = read_contents(DATASETS["logs"], file).bodies
        if log is None:
            continue
        for number, name in zip(log["number"].tolist(), log["name"], strict=True):
            if designation(name):
                aliases.append(Asteroid(number, name))
    return LabelBook(held_labels(), aliases)


def credits_of(*keys: str) -> tuple[str, ...]:
    """Return the title and credit of these data sets and of all sets of labels, if held."""
    return tuple(
        f"{dataset.title} ({dataset.credit})"
        for dataset in DATASETS.values()
        if (dataset.key in keys or dataset.kind == "labels") and dataset.files()
    )


def _one_to_a_row(key: str, are_logarithms: bool) -> Iterator[Spectrum]:
    """Yield the spectra of tables with a row for each asteroid and a column for each channel."""
    for file in DATASETS[key].files():
        table = pd.read_csv(file)
        values = table.filter(regex=r"^\d\.\d+$")
        wavelength = values.columns.to_numpy(float)
        no_errors = np.full(len(wavelength), np.nan)
        numbers = table["number"].fillna(0)
        for number, name, row in zip(numbers, table["name"], values.to_numpy(), strict=True):
            reflectance = np.exp(row) if are_logarithms else row
            spectrum = cleaned_spectrum(wavelength, reflectance, no_errors)
            yield replace(spectrum, asteroid=Asteroid(int(number) or None, tidy_name(name)))
