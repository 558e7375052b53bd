"""Take data sets from disk into the user's data folder."""

import filecmp
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from asterview.catalog.contents import Contents, read_contents
from asterview.catalog.datasets import DATASETS, INDEX_FILE, OTHER_GAIA, Dataset
from asterview.catalog.index_writer import write_index
from asterview.catalog.release_migration import refile_gaia
from asterview.catalog.truncation import refuse_cut_file
from asterview.errors import DataError, cause_of
from asterview.folders import sweep_scratch, written_atomically
from asterview.progress import Progress, prefixed, silent


@dataclass
class Report:
    """What came of an import or a download.

    Attributes
    ----------
    records
        How many were taken in, by data set.
    problems
        A line for each thing that was not stored.
    shrinking
        By data set, those of the problems that the user's consent would overcome.
    """

    records: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    shrinking: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Arrival:
    """A file that has been read, with the data set and the name that it is to be kept under."""

    path: Path
    contents: Contents
    dataset: Dataset
    name: str

    @classmethod
    def read(cls, dataset: Dataset, path: Path, progress: Progress = silent) -> "Arrival":
        """Read a file that has the name of one of `dataset`. Gaia's releases share their names."""
        contents = read_contents(dataset, path, progress)
        releases = {spectrum.other_release for spectrum in contents.spectra}
        if len(releases) > 1:
            raise DataError("it mixes the spectra of several Gaia releases")
        if not any(releases):
            return cls(path, contents, dataset, path.name)
        stem, _, suffixes = path.name.partition(".")
        tag = "_" + "-".join(re.findall(r"\w+", releases.pop().lower()))
        return cls(path, contents, OTHER_GAIA, f"{stem.removesuffix(tag)}{tag}.{suffixes}")

    @property
    def slot(self) -> str:
        """The place in its data set that it takes from any other file."""
        return self.dataset.slot(self.name)


def import_data(
    path: str | Path, progress: Progress = silent, allow_shrink: bool = False
) -> Report:
    """Copy every known file at or below `path`. A file that fails its check replaces nothing.

    Only with `allow_shrink` may a file replace one that has more records.
    """
    path = Path(path)
    if not path.exists():
        raise DataError(f"{path}: no such file or folder")
    refile_gaia()
    candidates = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    found = {}
    for dataset in DATASETS.values():
        files = {file: str(file) for file in candidates if dataset.matches(file)}
        if files and dataset is not OTHER_GAIA:
            found[dataset] = files
    if not found:
        raise DataError(f"{path}: no known data set; `asterview data status` lists their files")
    report = Report()
    for dataset, files in found.items():
        take_in(dataset, files, report, progress, allow_shrink)
    return report


def take_in(
    dataset: Dataset, files: dict[Path, str], report: Report, progress: Progress, allow_shrink: bool
) -> None:
    """Check and store files of one data set. Each comes with its name for messages."""
    sweep_scratch()
    progress = prefixed(progress, dataset.title)
    accepted: dict[Dataset, dict[str, Arrival]] = defaultdict(dict)
    for done, (file, title) in enumerate(files.items()):
        progress("Checking", done, len(files))
        try:
            # What is held already must stay fit to rebuild its index from.
            if file.parent.resolve() != dataset.folder.resolve():
                refuse_cut_file(dataset, file)
            arrival = Arrival.read(dataset, file, progress if len(files) == 1 else silent)
        except DataError as error:
            report.problems.append(f"{title}: {error}")
            continue
        count = len(arrival.contents)
        if not allow_shrink and count < (held := _records_replaced_by(arrival)):
            problem = f"{title}: it has {count:,} records, and would replace a file with {held:,}"
            report.problems.append(problem)
            report.shrinking.setdefault(dataset.key, []).append(problem)
            continue
        rival = accepted[arrival.dataset].get(arrival.slot)
        if rival is None or count >= len(rival.contents):
            accepted[arrival.dataset][arrival.slot] = arrival

    for destination, arrivals in accepted.items():
        try:
            store(destination, list(arrivals.values()), progress)
            report.records[destination.key] = sum(len(x.contents) for x in arrivals.values())
        except (DataError, OSError) as error:
            report.problems.append(f"{destination.title} was not stored: {cause_of(error)}")


def _records_replaced_by(arrival: Arrival) -> int:
    """The records of the held file in its slot, or 0 where nothing can be lost."""
    dataset = arrival.dataset
    for file in dataset.files():
        if dataset.slot(file.name) == arrival.slot:
            try:
                is_same = filecmp.cmp(file, arrival.path, shallow=False)
                return 0 if is_same else len(read_contents(dataset, file))
            except (DataError, OSError):
                return 0
    return 0


def store(dataset: Dataset, new: Sequence[Arrival], progress: Progress = silent) -> None:
    """Add files to a data set, and index it.

    Everything is written aside first, so a failure or a cancel leaves what was held.
    """
    slots = {arrival.slot for arrival in new}
    names = {arrival.name.lower() for arrival in new}
    held = dataset.files()
    kept = [read_contents(dataset, f) for f in held if dataset.slot(f.name) not in slots]
    with ExitStack() as stack:
        index = stack.enter_context(written_atomically(dataset.folder / INDEX_FILE))
        write_index(index, [*(arrival.contents for arrival in new), *kept], progress)
        for arrival in new:
            draft = stack.enter_context(written_atomically(dataset.folder / arrival.name))
            shutil.copyfile(arrival.path, draft)
    for file in held:
        if dataset.slot(file.name) in slots and file.name.lower() not in names:
            file.unlink()
