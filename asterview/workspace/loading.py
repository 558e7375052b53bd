"""Jobs that make entries: from files, from a search, or from the whole catalogue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.catalog.names import identified
from asterview.catalog.records import gaia_shortfall, whole_gaia
from asterview.catalog.search import search
from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.progress import Progress, counted, silent
from asterview.readers import Input, ReadOptions, read_inputs
from asterview.readers.table import Table
from asterview.readers.table_spectra import build_spectra
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Quality, Spectrum
from asterview.workspace.entries import INFERRED, Entry
from asterview.workspace.gathering import without_any_spectrum


@dataclass(frozen=True)
class Choices:
    """How the user wants spectra classified. No `model` means the one that suits each."""

    model: str | None = None
    use_parameters: bool = True

    def classify(self, spectra: Sequence[Spectrum], progress: Progress) -> list[Result]:
        return list(classify_spectra(spectra, self.model, self.use_parameters, progress))


@dataclass(frozen=True)
class Loaded:
    """`could_ask` says that an online search might find more."""

    entries: list[Entry]
    choices: Choices
    remarks: Sequence[str] = ()
    could_ask: bool = False

    @property
    def summary(self) -> str:
        results = [entry.result for entry in self.entries if entry.result]
        return "; ".join([tally(results), *self.remarks])


def tally(results: Sequence[Result], again: bool = False) -> str:
    """How many spectra got a class and how many were refused, as the status bar says it."""
    if not results:
        return "No spectrum"
    refused = sum(result.status == "refused" for result in results)
    if refused == len(results):
        return f"Refused {counted(refused, 'spectrum', 'spectra')}"
    words = f"Classified {counted(len(results) - refused, 'spectrum', 'spectra')}"
    if again:
        words += " again"
    if refused:
        words += f" and refused {refused:,}"
    return words


def load(inputs: Iterable[Input], choices: Choices, progress: Progress = silent) -> Loaded:
    """Problems come first, then the spectra by number, so that one asteroid's stand together."""
    reading = read_inputs(inputs, INFERRED, progress)
    files = dict(zip(identified(reading.spectra), reading.files, strict=True))
    spectra = sorted(files, key=lambda s: (s.asteroid.number or 10**9, s.asteroid.name))
    entries = [Entry(p.file, problem=p.error) for p in reading.problems]
    entries += [Entry.classified(files[r.spectrum], r) for r in choices.classify(spectra, progress)]
    remarks = []
    if reading.problems:
        remarks.append(f"{counted(len(reading.problems), 'file')} could not be read")
    if reading.skipped:
        remarks.append(
            f"skipped {counted(len(reading.skipped), 'index, readme or duplicate file')}"
        )
    return Loaded(entries, choices, remarks)


def find(text: str, offline: bool, choices: Choices, progress: Progress = silent) -> Loaded:
    outcome = search([text], offline, progress)
    spectra = [spectrum for found in outcome.found for spectrum in found.spectra]
    entries = [
        Entry(None, problem=e, sought=Asteroid(None, t)) for t, e in outcome.problems.items()
    ]
    entries += [Entry.classified(None, result) for result in choices.classify(spectra, progress)]
    remarks = []
    for found in outcome.found:
        if found.absence and found.spectra:
            remarks.append(f"{found.asteroid}: {found.absence}")
        elif found.absence:
            problem = without_any_spectrum(found.absence)
            entries.append(Entry(None, problem=problem, sought=found.asteroid))
    return Loaded(entries, choices, [*remarks[:2], *outcome.warnings], outcome.could_ask)


def load_catalogue(choices: Choices, progress: Progress = silent) -> Loaded:
    results = choices.classify(whole_gaia(progress), progress)
    entries = [Entry.classified(None, result) for result in results]
    shortfall = gaia_shortfall()
    return Loaded(entries, choices, [shortfall] if shortfall else [])


def reread(
    entry: Entry, table: Table, options: ReadOptions, choices: Choices, progress: Progress = silent
) -> list[Entry]:
    """An entry's table, read with other columns. A single spectrum keeps what the user gave it."""
    assert entry.file
    spectra = identified(list(build_spectra(entry.file, table, options)))
    if len(spectra) > 1 or not (old := entry.spectrum):
        results = choices.classify(spectra, progress)
        return [Entry.classified(entry.file, result, options) for result in results]
    (new,) = spectra
    by_user = np.isin(new.wavelength, old.wavelength[old.quality == Quality.BY_USER.value])
    quality = np.where(by_user, Quality.BY_USER.value, new.quality).astype(np.uint8)
    kept = {name: getattr(old, name) for name in ("source", "asteroid", "time", "parameters")}
    (result,) = choices.classify([replace(new, quality=quality, **kept)], progress)
    changed = replace(
        entry, as_read=replace(new, source=old.source), result=result, options=options
    )
    changed.change_to(result.spectrum)
    return [changed]


def reclassify(
    entries: Sequence[Entry], choices: Choices, progress: Progress = silent
) -> dict[Entry, Result]:
    spectra = {entry: entry.spectrum for entry in entries if entry.spectrum}
    return dict(zip(spectra, choices.classify(list(spectra.values()), progress), strict=True))
