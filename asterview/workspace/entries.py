"""The rows of the user's list: each a classified spectrum, or a file that could not be read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.errors import ReadError
from asterview.progress import Progress, silent
from asterview.readers import File, Input, ReadOptions, read_inputs
from asterview.spectra.spectrum import Spectrum


@dataclass(frozen=True)
class Choices:
    """How the user wants spectra classified. No `model` means the one that suits each."""

    model: str | None = None
    use_parameters: bool = True


@dataclass(slots=True, eq=False)
class Entry:
    """`as_read` stays as the file gave it, so that a change to the mask can be undone."""

    file: File
    as_read: Spectrum | None = None
    result: Result | None = None
    problem: ReadError | None = None
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def source(self) -> str:
        return self.as_read.source if self.as_read else self.file.source

    @property
    def short_source(self) -> str:
        return self.file.name + self.source.removeprefix(self.file.source)

    @property
    def title(self) -> str:
        return (self.result and str(self.result.spectrum.asteroid)) or self.short_source


@dataclass(frozen=True)
class Loaded:
    entries: list[Entry]
    skipped: int


def load(
    inputs: Iterable[Input],
    choices: Choices,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Loaded:
    """Problems come first, then the spectra by number, so that one asteroid's stand together."""
    options = options or ReadOptions()
    reading = read_inputs(inputs, options, progress)
    spectra = sorted(reading.spectra, key=lambda s: (s.asteroid.number or 10**9, s.asteroid.name))
    results = classify_spectra(spectra, choices.model, choices.use_parameters, progress)
    entries = [Entry(p.file, problem=p.error, options=options) for p in reading.problems]
    entries += [Entry(reading.files[r.spectrum], r.spectrum, r, options=options) for r in results]
    return Loaded(entries, len(reading.skipped))


def reclassify(
    entries: Sequence[Entry], choices: Choices, progress: Progress = silent
) -> dict[Entry, Result]:
    spectra = {entry: entry.result.spectrum for entry in entries if entry.result}
    return classify_edited(spectra, choices, progress)


def classify_edited(
    spectra: dict[Entry, Spectrum], choices: Choices, progress: Progress = silent
) -> dict[Entry, Result]:
    results = classify_spectra(
        list(spectra.values()), choices.model, choices.use_parameters, progress
    )
    return dict(zip(spectra, results, strict=True))


def with_mask(entry: Entry, spectrum: Spectrum, masked: bool) -> Spectrum:
    """The spectrum with the reader's mask put back or lifted, and its other edits kept."""
    original = entry.as_read or spectrum
    return replace(spectrum, quality=(original if masked else original.unmasked()).quality)


def matching(entries: Sequence[Entry], text: str) -> list[Entry]:
    """A number is an asteroid's, a single letter is a class, and other text is searched for."""
    text = text.strip().lower()
    if not text:
        return list(entries)
    if text.isdecimal() and len(text) < 10:
        number = int(text)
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
