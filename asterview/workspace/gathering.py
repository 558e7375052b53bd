"""Spectra for any mix of inputs: files, folders, archives and asteroids' numbers or names."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from asterview.analysis.rotation.phases import Spin
from asterview.catalog.names import identified
from asterview.catalog.queries import is_search
from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.errors import AsterViewError, NoSpectrumError, SearchError
from asterview.progress import Progress, silent
from asterview.readers import Input, ReadOptions, read_inputs
from asterview.readers.files import paths_of
from asterview.spectra.spectrum import Spectrum

WORKSPACE_SUFFIX = ".asterview"


@dataclass
class Gathered:
    """The spectra of some inputs, and what else reading them gave.

    `problems` pair an input with its fault, and `paths` are the files that were read. The rest is
    what workspaces say of their own spectra. `choices` has, by position in `spectra`, the model
    that a workspace forces and whether it uses parameters.
    """

    spectra: list[Spectrum] = field(default_factory=list)
    problems: list[tuple[str, AsterViewError]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)
    choices: dict[int, tuple[str | None, bool]] = field(default_factory=dict)
    groups: dict[Spectrum, str] = field(default_factory=dict)
    spins: dict[str, Spin] = field(default_factory=dict)

    def classify(
        self,
        model: str | None = None,
        use_parameters: bool = True,
        progress: Progress = silent,
        anyway: bool = False,
    ) -> list[Result]:
        """One result for each spectrum, in order. `model` overrides a workspace's."""
        by_choice: dict[tuple[str | None, bool], list[int]] = defaultdict(list)
        for position in range(len(self.spectra)):
            saved_model, saved_use = self.choices.get(position, (None, True))
            by_choice[model or saved_model, use_parameters and saved_use].append(position)
        results: dict[int, Result] = {}
        for choice, positions in by_choice.items():
            spectra = [self.spectra[position] for position in positions]
            if anyway:
                spectra = [replace(spectrum, anyway=True) for spectrum in spectra]
            answers = classify_spectra(spectra, *choice, progress)
            results.update(zip(positions, answers, strict=True))
        return [results[position] for position in range(len(self.spectra))]

    def spin_of(self, group: str, given: Spin) -> Spin:
        saved = self.spins.get(group, given)
        return Spin(given.period or saved.period, given.epoch or saved.epoch)


def gather(
    inputs: Iterable[Input | int | Spectrum],
    options: ReadOptions | None = None,
    offline: bool = False,
    progress: Progress = silent,
) -> Gathered:
    """In the order given. Reading a file never uses the network."""
    gathered = Gathered()
    for searching, run in groupby(
        inputs, lambda x: None if isinstance(x, Spectrum) else is_search(x)
    ):
        if searching:
            _search(list(map(str, run)), offline, progress, gathered)
            continue
        if searching is None:
            gathered.spectra += (given for given in run if isinstance(given, Spectrum))
            continue
        files = [given for given in run if not isinstance(given, int | Spectrum)]
        for path in filter(is_workspace, files):
            _open(Path(str(path)), progress, gathered)
        files = [given for given in files if not is_workspace(given)]
        reading = read_inputs(files, options, progress)
        gathered.spectra += identified(reading.spectra)
        gathered.problems += [(problem.file.source, problem.error) for problem in reading.problems]
        gathered.paths |= {*map(str, files), *paths_of(reading.files)}
        if skipped := len(reading.skipped):
            gathered.warnings.append(f"skipped {skipped:,} index, readme or duplicate files")
    return gathered


def is_workspace(given: object) -> bool:
    return isinstance(given, str | Path) and str(given).lower().endswith(WORKSPACE_SUFFIX)


def _open(path: Path, progress: Progress, gathered: Gathered) -> None:
    from asterview.workspace.file_format import open_workspace

    gathered.paths.add(str(path))
    try:
        workspace = open_workspace(path, progress)
    except AsterViewError as error:
        gathered.problems.append(("workspace", error))
        return
    groups = {entry.spectrum: entry.spin_key for entry in workspace.entries if entry.spectrum}
    first = len(gathered.spectra)
    gathered.spectra += groups
    for position in range(first, len(gathered.spectra)):
        gathered.choices[position] = workspace.choices.model, workspace.choices.use_parameters
    gathered.groups |= groups
    gathered.spins |= workspace.spins
    gathered.warnings += (f"{path}: {remark}" for remark in workspace.remarks)


def _search(texts: list[str], offline: bool, progress: Progress, gathered: Gathered) -> None:
    from asterview.catalog.search import search

    outcome = search(texts, offline, progress)
    gathered.problems += outcome.problems.items()
    gathered.warnings += outcome.warnings
    for found in outcome.found:
        gathered.spectra += found.spectra
        if found.absence and found.spectra:
            gathered.warnings.append(f"{found.asteroid}: {found.absence}")
        elif found.absence:
            gathered.problems.append((str(found.asteroid), without_any_spectrum(found.absence)))


def without_any_spectrum(absence: AsterViewError) -> AsterViewError:
    if isinstance(absence, NoSpectrumError):
        return NoSpectrumError(f"{absence}, and nor has any survey on this computer")
    return absence


def describe(subject: str, error: AsterViewError) -> str:
    choices = error.choices if isinstance(error, SearchError) else ()
    return f"{subject}: {error}" + (f"; try {' or '.join(choices)}" if choices else "")
