"""Spectra for any mix of inputs: files, folders, archives and asteroids' numbers or names."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from asterview.catalog.names import identified
from asterview.catalog.queries import is_search
from asterview.errors import AsterViewError, NoSpectrumError, SearchError
from asterview.progress import Progress, silent
from asterview.readers import Input, ReadOptions, read_inputs
from asterview.spectra.spectrum import Spectrum

WORKSPACE_SUFFIX = ".asterview"


@dataclass
class Gathered:
    """`problems` pair an input with its fault. `paths` are the files that were read."""

    spectra: list[Spectrum] = field(default_factory=list)
    problems: list[tuple[str, AsterViewError]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)


def gather(
    inputs: Iterable[Input | int],
    options: ReadOptions | None = None,
    offline: bool = False,
    progress: Progress = silent,
) -> Gathered:
    """In the order given. Reading a file never uses the network."""
    gathered = Gathered()
    for searching, run in groupby(inputs, is_search):
        if searching:
            _search(list(map(str, run)), offline, progress, gathered)
            continue
        files = [given for given in run if not isinstance(given, int)]
        for path in filter(is_workspace, files):
            _open(Path(str(path)), progress, gathered)
        files = [given for given in files if not is_workspace(given)]
        reading = read_inputs(files, options, progress)
        gathered.spectra += identified(reading.spectra)
        gathered.problems += [(problem.file.source, problem.error) for problem in reading.problems]
        gathered.paths |= {*map(str, files), *(file.source for file in reading.files.values())}
        if skipped := len(reading.skipped):
            gathered.warnings.append(f"skipped {skipped:,} index, readme or duplicate files")
    return gathered


def is_workspace(given: object) -> bool:
    return isinstance(given, str | Path) and str(given).lower().endswith(WORKSPACE_SUFFIX)


def _open(path: Path, progress: Progress, gathered: Gathered) -> None:
    from asterview.workspace.storing import open_workspace

    gathered.paths.add(str(path))
    try:
        entries = open_workspace(path, progress).entries
        gathered.spectra += (entry.spectrum for entry in entries if entry.spectrum)
    except AsterViewError as error:
        gathered.problems.append(("workspace", error))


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
