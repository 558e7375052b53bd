"""Take data sets from disk into the user's data folder."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from asterview.catalog import labels, parameter_tables
from asterview.catalog.datasets import DATASETS, Dataset, held
from asterview.catalog.parameters import INDEX_FORMAT, index_path
from asterview.errors import DataError
from asterview.folders import written_atomically
from asterview.progress import Progress, silent
from asterview.readers import read_inputs
from asterview.spectra.parameters import PARAMETERS


@dataclass
class ImportReport:
    records: dict[Dataset, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def import_data(path: Path, progress: Progress = silent) -> ImportReport:
    """Copy every known file at or below `path`. A file that fails its check replaces nothing."""
    if not path.exists():
        raise DataError(f"{path}: no such file or folder")
    candidates = sorted(path.rglob("*")) if path.is_dir() else [path]
    found = [(d, f) for d in DATASETS.values() for f in candidates if d.matches(f) and f.is_file()]
    if not found:
        raise DataError(f"{path}: no known data set; `asterview data status` lists their files")
    report = ImportReport()
    for done, (dataset, file) in enumerate(found):
        progress(f"Importing {dataset.title}", done, len(found))
        try:
            count = _count_records(dataset, file)
            with written_atomically(dataset.folder / file.name) as draft:
                shutil.copyfile(file, draft)
        except (DataError, OSError) as error:
            report.problems.append(f"{file}: {getattr(error, 'strerror', None) or error}")
        else:
            report.records[dataset] = report.records.get(dataset, 0) + count
    _rebuild_parameter_index()
    return report


def held_labels() -> list[labels.Label]:
    return [
        label
        for dataset in held("labels")
        for file in dataset.files()
        for label in getattr(labels, dataset.reader)(file)
    ]


def _count_records(dataset: Dataset, file: Path) -> int:
    """Judge a file by its content, since copies of one data set differ in their bytes."""
    if dataset.kind == "spectra":
        reading = read_inputs([file])
        if reading.problems and not reading.spectra:
            raise DataError(str(reading.problems[0].error))
        count = len(reading.spectra)
    else:
        try:
            if dataset.kind == "labels":
                count = len({label.asteroid for label in getattr(labels, dataset.reader)(file)})
            elif dataset.kind == "log":
                count = len(labels.read_numbered_designations(file))
            else:
                count = len(getattr(parameter_tables, dataset.reader)(file))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise DataError(f"its content is not that of {dataset.title}") from error
    if not count:
        raise DataError(f"it holds no records of {dataset.title}")
    return count


def _rebuild_parameter_index() -> None:
    datasets = held("parameters")
    tables = []
    for position, dataset in enumerate(datasets, 1):
        for file in dataset.files():
            table = getattr(parameter_tables, dataset.reader)(file)
            sources = {f"{key} source": table[key] * 0 + position for key in PARAMETERS}
            tables.append(table.assign(**sources))
    if not tables:
        return
    merged = pd.concat(tables, ignore_index=True)
    merged["name"] = merged["name"].str.upper()
    merged["designation"] = merged["name"].where(merged["number"] == 0, "")
    merged["name"] = merged["name"].where(merged["name"] != "")
    merged = merged.groupby(["number", "designation"]).first().reset_index()
    names = np.array([name.encode() for name in merged["name"].fillna("")])
    with written_atomically(index_path()) as draft:
        np.savez(
            draft,
            format=INDEX_FORMAT,
            number=merged["number"].to_numpy(),
            name=names,
            name_order=np.argsort(names),
            values=merged[list(PARAMETERS)].to_numpy(),
            sources=merged[[f"{key} source" for key in PARAMETERS]].fillna(0).to_numpy(np.uint8),
            titles=np.array(["", *(dataset.title for dataset in datasets)]),
        )
