"""The rows of the user's list: each a classified spectrum, or a file that could not be read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.errors import ReadError
from asterview.progress import Progress, silent
from asterview.readers import File, Input, ReadOptions, read_inputs
from asterview.readers.building import build_spectra
from asterview.readers.table import Table
from asterview.spectra.spectrum import Spectrum

_INFERRED = ReadOptions()


@dataclass(frozen=True)
class Choices:
    """How the user wants spectra classified. No `model` means the one that suits each."""

    model: str | None = None
    use_parameters: bool = True


@dataclass(slots=True, eq=False)
class Entry:
    """`spectrum` has the user's edits; `as_read` stays as it was, so that they can be undone."""

    file: File
    as_read: Spectrum | None = None
    spectrum: Spectrum | None = None
    result: Result | None = None
    problem: ReadError | None = None
    options: ReadOptions = _INFERRED

    @classmethod
    def classified(cls, file: File, result: Result, options: ReadOptions = _INFERRED) -> "Entry":
        return cls(file, result.spectrum, result.spectrum, result, options=options)

    def use_masked_points(self, use: bool) -> None:
        if self.as_read and self.spectrum:
            quality = (self.as_read.unmasked() if use else self.as_read).quality
            self.spectrum = replace(self.spectrum, quality=quality)

    @property
    def source(self) -> str:
        return self.as_read.source if self.as_read else self.file.source

    @property
    def short_source(self) -> str:
        return self.file.name + self.source.removeprefix(self.file.source)

    @property
    def title(self) -> str:
        return (self.spectrum and str(self.spectrum.asteroid)) or self.short_source


@dataclass(frozen=True)
class Loaded:
    entries: list[Entry]
    skipped: int


def load(
    inputs: Iterable[Input],
    choices: Choices,
    progress: Progress = silent,
) -> Loaded:
    """Problems come first, then the spectra by number, so that one asteroid's stand together."""
    reading = read_inputs(inputs, _INFERRED, progress)
    spectra = sorted(reading.spectra, key=lambda s: (s.asteroid.number or 10**9, s.asteroid.name))
    results = classify_spectra(spectra, choices.model, choices.use_parameters, progress)
    entries = [Entry(p.file, problem=p.error) for p in reading.problems]
    entries += [Entry.classified(reading.files[r.spectrum], r) for r in results]
    return Loaded(entries, len(reading.skipped))


def reread(
    entry: Entry, table: Table, options: ReadOptions, choices: Choices, progress: Progress = silent
) -> list[Entry]:
    """An entry's table, read with other columns. A single spectrum keeps its object and time."""
    spectra = list(build_spectra(entry.file, table, options))
    if len(spectra) == 1 and (old := entry.spectrum):
        spectra = [replace(spectra[0], source=old.source, asteroid=old.asteroid, time=old.time)]
    results = classify_spectra(spectra, choices.model, choices.use_parameters, progress)
    return [Entry.classified(entry.file, result, options) for result in results]


def reclassify(
    entries: Sequence[Entry], choices: Choices, progress: Progress = silent
) -> dict[Entry, Result]:
    spectra = {entry: entry.spectrum for entry in entries if entry.spectrum}
    results = classify_spectra(
        list(spectra.values()), choices.model, choices.use_parameters, progress
    )
    return dict(zip(spectra, results, strict=True))


def matching(entries: Sequence[Entry], text: str) -> list[Entry]:
    """A number is an asteroid's, a single letter is a class, and other text is searched for."""
    text = text.strip().lower()
    if not text:
        return list(entries)
    if numbered := re.fullmatch(r"(\d{1,9})|\((\d{1,9})\).*", text):
        number = int(numbered[1] or numbered[2])
        return [e for e in entries if e.result and e.result.spectrum.asteroid.number == number]
    if len(text) == 1:
        return [e for e in entries if e.result and e.result.class_ == text.upper()]
    files = {file for file in {entry.file for entry in entries} if text in file.name.lower()}
    return [
        e
        for e in entries
        if e.file in files
        or (
            e.result
            and (text == e.result.status or text in e.result.spectrum.asteroid.name.lower())
        )
    ]
