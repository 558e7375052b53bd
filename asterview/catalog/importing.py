"""Take data sets from disk into the user's data folder."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from asterview.catalog.contents import Contents, read_contents
from asterview.catalog.datasets import DATASETS, INDEX_FILE, Dataset
from asterview.catalog.indexing import write_index
from asterview.errors import DataError, cause_of
from asterview.folders import sweep_scratch, written_atomically
from asterview.progress import Progress, prefixed, silent


@dataclass
class Report:
    """`records` counts what was taken in, by data set."""

    records: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def import_data(path: str | Path, progress: Progress = silent) -> Report:
    """Copy every known file at or below `path`. A file that fails its check replaces nothing."""
    path = Path(path)
    if not path.exists():
        raise DataError(f"{path}: no such file or folder")
    candidates = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    found = {d: files for d in DATASETS.values() if (files := list(filter(d.matches, candidates)))}
    if not found:
        raise DataError(f"{path}: no known data set; `asterview data status` lists their files")
    report = Report()
    for dataset, files in found.items():
        take_in(dataset, {file: str(file) for file in files}, report, progress)
    return report


def take_in(dataset: Dataset, files: dict[Path, str], report: Report, progress: Progress) -> None:
    """Check and store files of one data set. Each comes with its name for messages."""
    sweep_scratch()
    progress = prefixed(progress, dataset.title)
    good: dict[str, tuple[Path, Contents]] = {}
    for done, (file, name) in enumerate(files.items()):
        progress("Checking", done, len(files))
        try:
            inner = progress if len(files) == 1 else silent
            good[dataset.slot(file.name)] = file, read_contents(dataset, file, inner)
        except DataError as error:
            report.problems.append(f"{name}: {error}")
    try:
        if good:
            _store(dataset, list(good.values()), progress)
            report.records[dataset.key] = sum(len(contents) for _, contents in good.values())
    except (DataError, OSError) as error:
        report.problems.append(f"{dataset.title} was not stored: {cause_of(error)}")


def _store(dataset: Dataset, new: Sequence[tuple[Path, Contents]], progress: Progress) -> None:
    """Everything is written aside first, so a failure or a cancel leaves what was held."""
    slots, names = {dataset.slot(file.name) for file, _ in new}, {file.name for file, _ in new}
    held = dataset.files()
    kept = [read_contents(dataset, f) for f in held if dataset.slot(f.name) not in slots]
    with ExitStack() as stack:
        index = stack.enter_context(written_atomically(dataset.folder / INDEX_FILE))
        write_index(index, [*(contents for _, contents in new), *kept], progress)
        for file, _ in new:
            shutil.copyfile(
                file, stack.enter_context(written_atomically(dataset.folder / file.name))
            )
    for file in held:
        if dataset.slot(file.name) in slots and file.name.lower() not in map(str.lower, names):
            file.unlink()
