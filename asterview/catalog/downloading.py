"""Fetch data sets from their archives. They are then checked and stored as an import is."""

import json
from collections.abc import Container, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from asterview import folders
from asterview.catalog.datasets import DATASETS, Dataset
from asterview.catalog.importing import Report, take_in
from asterview.catalog.services.http import plain_errors, refuse_web_page, waiting_for
from asterview.errors import DataError, ServiceError, cause_of
from asterview.progress import Progress, silent
from asterview.readers import limits
from asterview.settings import Settings, load_settings

_SBDB_PAGE = 50_000
_CHUNK = 1 << 16


def download(
    keys: Sequence[str], again: Container[str] = (), progress: Progress = silent
) -> Report:
    """Files that are held are fetched only for the keys in `again`, so a retry resumes."""
    settings, report = load_settings(), Report()
    if settings.offline:
        raise DataError("the `offline` setting is on, so nothing is downloaded")
    for dataset in [_downloadable(key) for key in keys]:
        wanted = (dataset.downloads or {}) if dataset.key in again else dataset.missing_downloads()
        try:
            folders.user_data().mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=folders.user_data(), prefix=folders.SCRATCH) as scratch:
                files = _fetch_files(dataset, wanted, Path(scratch), settings, report, progress)
                take_in(dataset, files, report, progress)
        except OSError as error:
            report.problems.append(f"{dataset.title} was not stored: {cause_of(error)}")
    return report


def _downloadable(key: str) -> Dataset:
    if key not in DATASETS:
        raise DataError(f"there is no data set called {key!r}: see `asterview data status`")
    if not DATASETS[key].downloads:
        raise DataError(f"{DATASETS[key].title} has no public address: it can only be imported")
    return DATASETS[key]


def _fetch_files(
    dataset: Dataset,
    wanted: dict[str, str],
    scratch: Path,
    settings: Settings,
    report: Report,
    progress: Progress,
) -> dict[Path, str]:
    """Stop at the first failure, and keep the files that came before it."""
    files: dict[Path, str] = {}
    for position, (name, path) in enumerate(wanted.items(), 1):
        stage = f"Downloading {dataset.title}"
        stage += f", file {position} of {len(wanted)}" if len(wanted) > 1 else ""
        try:
            if dataset.service == "sbdb_query":
                _fetch_sbdb(scratch / name, settings, stage, progress)
            else:
                address = f"{getattr(settings, dataset.service).rstrip('/')}/{path}"
                _fetch(address, scratch / name, settings.timeout, stage, progress)
        except ServiceError as error:
            report.problems.append(f"{dataset.title}: {error}")
            break
        files[scratch / name] = f"{dataset.title}: {name}"
    return files


def _fetch(address: str, target: Path, timeout: float, stage: str, progress: Progress) -> None:
    host = address.split("/")[2].rpartition("@")[2]
    request = partial(requests.get, address, stream=True, timeout=timeout)
    with (
        plain_errors(host, timeout),
        waiting_for(request, stage, progress) as response,
        target.open("wb") as stream,
    ):
        response.raise_for_status()
        size = response.raw.length_remaining or 0
        for chunk in response.iter_content(_CHUNK):
            if not stream.tell():
                refuse_web_page(chunk, host)
            if max(size, stream.tell()) > limits.MAX_FILE_BYTES:
                raise ServiceError(f"{host} sent over {limits.gigabytes(limits.MAX_FILE_BYTES)}")
            stream.write(chunk)
            progress(f"{stage}: kB", min(stream.tell(), size) // 1000, size // 1000)


def _fetch_sbdb(target: Path, settings: Settings, stage: str, progress: Progress) -> None:
    """The numbered asteroids, page by page, saved as one reply."""
    from asterview.catalog.services import sbdb

    done, total = 0, 1
    with target.open("w", encoding="utf-8") as stream:
        stream.write(f'{{"fields":{json.dumps(sbdb.FIELDS)},"data":[')
        while done < total:
            page = {"sb-ns": "n", "sort": "spkid", "limit": _SBDB_PAGE, "limit-from": done}
            report = partial(_report_rows, progress, done, total)
            rows, total = waiting_for(partial(sbdb.fetch_rows, page, settings), stage, report)
            if not rows:
                raise ServiceError(f"the reply of {sbdb.SERVICE} was cut short")
            stream.write("," * bool(done) + json.dumps(rows, separators=(",", ":"))[1:-1])
            done += len(rows)
        stream.write("]}")


def _report_rows(progress: Progress, done: int, total: int, stage: str, *_: int) -> None:
    progress(f"{stage}: rows", done, total)
