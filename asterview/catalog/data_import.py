"""Take data sets from disk into the user's data folder."""

import filecmp
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from asterview.catalog.contents import read_contents
from asterview.catalog.datasets import DATASETS, OTHER_GAIA, Dataset
from asterview.catalog.incoming_file import IncomingFile, store
from asterview.catalog.release_migration import refile_gaia
from asterview.catalog.truncation import refuse_cut_file
from asterview.errors import DataError, cause_of
from asterview.progress import Progress, prefixed, silent
from asterview.scratch import sweep_scratch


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
    accepted: dict[Dataset, dict[str, IncomingFile]] = defaultdict(dict)
    for done, (file, title) in enumerate(files.items()):
        progress("Checking", done, len(files))
        try:
            # What is held already must stay fit to rebuild its index from.
            if file.parent.resolve() != dataset.folder.resolve():
                refuse_cut_file(dataset, file)
            arrival = IncomingFile.read(dataset, file, progress if len(files) == 1 else silent)
        except DataError as error:
            report.problems.append(f"{title}: {error}")
            continue
        count = len(arrival.contents)
        held = 0 if allow_shrink else _records_replaced_by(arrival)
        if count < held:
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
            report.records[destination.key] = sum(len(one.contents) for one in arrivals.values())
        except (DataError, OSError) as error:
            report.problems.append(f"{destination.title} was not stored: {cause_of(error)}")


def _records_replaced_by(arrival: IncomingFile) -> int:
    """Count the records of the held file in its slot, or give 0 where nothing can be lost."""
    dataset = arrival.dataset
    for file in dataset.files():
        if dataset.slot(file.name) == arrival.slot:
            try:
                is_same = filecmp.cmp(file, arrival.path, shallow=False)
                return 0 if is_same else len(read_contents(dataset, file))
            except (DataError, OSError):
                return 0
    return 0
