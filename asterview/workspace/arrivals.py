"""Rows on their way into a workspace, from files, searches, saved workspaces or a program.

Nothing here changes a workspace, so a job can do it. Reading a file never uses the network.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from asterview.analysis.rotation.phases import Spin
from asterview.catalog.held_observations import with_circumstances_of_files
from asterview.catalog.names import identified
from asterview.catalog.queries import is_search
from asterview.errors import AsterViewError, NoSpectrumError, SearchError
from asterview.progress import Progress, silent
from asterview.readers import Input, ReadOptions, read_inputs
from asterview.readers.files import paths_of
from asterview.readers.table import Table
from asterview.readers.table_spectra import build_spectra
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.spectrum_columns import Spectra
from asterview.wording import counted
from asterview.workspace.batch import INFERRED, Batch, Origin
from asterview.workspace.entries import Entry
from asterview.workspace.listing import Failure, Listing
from asterview.workspace.storage.file_names import is_workspace

_FOUND = Origin(was_found=True)


@dataclass(frozen=True)
class Arrival:
    """The rows that some inputs give, and what else reading them gave.

    Attributes
    ----------
    absences
        A line on each asteroid that has spectra, but none of Gaia's.
    paths
        The files that were read.
    spins
        Those of saved workspaces.
    could_ask
        Whether an online search might find more.
    """

    listing: Listing = field(default_factory=Listing)
    warnings: tuple[str, ...] = ()
    absences: tuple[str, ...] = ()
    paths: frozenset[str] = frozenset()
    spins: Mapping[str, Spin] = field(default_factory=dict)
    could_ask: bool = False

    @classmethod
    def joined(cls, arrivals: Sequence["Arrival"]) -> "Arrival":
        """Return the rows of several arrivals, one after the other."""
        return cls(
            Listing.joined([arrival.listing for arrival in arrivals]),
            tuple(line for arrival in arrivals for line in arrival.warnings),
            tuple(line for arrival in arrivals for line in arrival.absences),
            frozenset(path for arrival in arrivals for path in arrival.paths),
            {key: spin for arrival in arrivals for key, spin in arrival.spins.items()},
            any(arrival.could_ask for arrival in arrivals),
        )

    @property
    def failures(self) -> list[Failure]:
        """The inputs that gave no spectrum."""
        return list(self.listing.failures.values())

    def only_spectra(self) -> "Arrival":
        """Return the spectra alone, without a word on what is missing."""
        return Arrival(self.listing.with_rows(self.listing.ids[self.listing.has_spectrum]))

    def of_asteroid(self, asteroid: Asteroid) -> "Arrival":
        """Return the same rows as spectra of one asteroid, whatever their files and groups say."""

        def renamed(spectra: Spectra) -> Spectra:
            return identified(spectra.with_asteroids([asteroid] * len(spectra)))

        return replace(self, listing=replace(self.listing.with_spectra(renamed), groups={}))

    def classified_anyway(self) -> "Arrival":
        """Return the same rows, marked to get a class even if they are refused."""
        return replace(self, listing=self.listing.with_spectra(Spectra.classified_anyway))


def gather(
    inputs: Iterable[Input | int | Spectrum],
    options: ReadOptions = INFERRED,
    offline: bool = False,
    progress: Progress = silent,
) -> Arrival:
    """Return the rows of any mix of inputs, in the order given."""
    arrivals = []
    for kind, neighbours in groupby(inputs, _kind_of):
        run: list[Any] = list(neighbours)
        if kind == "spectrum":
            arrivals.append(Arrival(Listing.of_batch(Batch.of(run, Origin()))))
        elif kind == "search":
            arrivals.append(from_search([str(given) for given in run], offline, progress))
        else:
            arrivals += [_from_saved(Path(given), progress) for given in run if is_workspace(given)]
            files = [given for given in run if not is_workspace(given)]
            arrivals.append(from_files(files, options, progress))
    return Arrival.joined(arrivals)


def _kind_of(given: object) -> str:
    if isinstance(given, Spectrum):
        return "spectrum"
    if isinstance(given, Integral) or is_search(given):
        return "search"
    return "file"


def from_files(
    inputs: Sequence[Input],
    options: ReadOptions = INFERRED,
    progress: Progress = silent,
    by_number: bool = False,
) -> Arrival:
    """Return the rows of files, folders and archives, with the failures first.

    `by_number` sorts the spectra, so that one asteroid's stand together.
    """
    reading = read_inputs(inputs, options, progress)
    spectra = with_circumstances_of_files(identified(reading.spectra))
    batch = Batch.of_files(spectra, reading.files, options)
    if by_number:
        batch = _sorted_by_asteroid(batch)
    failures = [Failure(problem.error, problem.file) for problem in reading.problems]
    warnings = []
    if reading.skipped:
        skipped = counted(len(reading.skipped), "index, readme or duplicate file")
        warnings.append(f"skipped {skipped}")
    return Arrival(
        Listing.joined([Listing.of_failures(failures), Listing.of_batch(batch)]),
        tuple(warnings),
        paths=frozenset({*map(str, inputs), *paths_of(reading.files)}),
    )


def _sorted_by_asteroid(batch: Batch) -> Batch:
    """Numbered asteroids come first. Only the others' names are sorted, which is far slower."""
    numbered = np.flatnonzero(batch.numbers > 0)
    by_number = numbered[np.argsort(batch.numbers[numbered], stable=True)]
    others = np.flatnonzero(batch.numbers <= 0)
    names = [asteroid.name for asteroid in batch.spectra.take(others).asteroids]
    by_name = others[sorted(range(len(others)), key=names.__getitem__)]
    return batch.take(np.concatenate([by_number, by_name]))


def from_search(texts: Sequence[str], offline: bool, progress: Progress = silent) -> Arrival:
    """Return the rows of asteroids that are given by number, name or range."""
    from asterview.catalog.search import search

    outcome = search(texts, offline, progress)
    unknown = []
    for typed, error in outcome.problems.items():
        unknown.append(Failure(error, sought=Asteroid(None, typed)))
    spectra: list[Spectrum] = []
    absences = []
    without_spectra = []
    for found in outcome.found:
        spectra += found.spectra
        if found.absence and found.spectra:
            absences.append(f"{found.asteroid}: {found.absence}")
        elif found.absence:
            without_spectra.append(Failure(_lack_of_any(found.absence), sought=found.asteroid))
    parts = [
        Listing.of_failures(unknown),
        Listing.of_batch(Batch.of(spectra, _FOUND)),
        Listing.of_failures(without_spectra),
    ]
    return Arrival(
        Listing.joined(parts), tuple(outcome.warnings), tuple(absences), could_ask=outcome.could_ask
    )


def _lack_of_any(absence: AsterViewError) -> AsterViewError:
    if isinstance(absence, NoSpectrumError):
        return NoSpectrumError(f"{absence}, and nor has any survey on this computer")
    return absence


def from_table(entry: Entry, table: Table, options: ReadOptions) -> Arrival:
    """Return the rows that an entry's table gives when it is read with other options."""
    assert entry.file
    spectra = with_circumstances_of_files(identified(build_spectra(entry.file, table, options)))
    if len(spectra) == 1 and entry.spectrum:
        spectra = Spectra.of([replace(spectra[0], source=entry.source)])
    return Arrival(Listing.of_batch(Batch.of(spectra, Origin(entry.file, options))))


def _from_saved(path: Path, progress: Progress) -> Arrival:
    """Return a saved workspace's rows. Its choices go with them, and apply to no others."""
    from asterview.workspace.storage.workspace_file import read_snapshot

    progress("Opening", 0, 0)
    paths = frozenset([str(path)])
    try:
        contents, remarks = read_snapshot(path)
    except AsterViewError as error:
        failure = Failure(error, sought=Asteroid(None, "workspace"))
        return Arrival(Listing.of_failures([failure]), paths=paths)

    def with_choices(batch: Batch) -> Batch:
        return replace(batch, choices=contents.choices.over(batch.choices))

    warnings = tuple(f"{path}: {remark}" for remark in remarks)
    listing = contents.listing.with_batches(with_choices)
    return Arrival(listing, warnings, paths=paths, spins=contents.spins)


def describe(subject: str, error: AsterViewError) -> str:
    """Return one line on an input that gave no spectrum, with any searches to try in its place."""
    line = f"{subject}: {error}"
    if isinstance(error, SearchError) and error.choices:
        line += f"; try {' or '.join(error.choices)}"
    return line
