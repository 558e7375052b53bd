"""The download of JPL's table, which goes on from any pages that came before."""

import json
from datetime import date
from typing import Any

from asterview.catalog.partial_downloads import PartialDownload, Version
from asterview.catalog.services import sbdb
from asterview.catalog.services.http import Service
from asterview.errors import ServiceError
from asterview.progress import Progress
from asterview.scratch import written_atomically

# Both are our choice.
_SBDB_PAGE = 50_000
_TRIES = 2


class SbdbTransfer:
    """JPL's numbered asteroids, fetched page by page and saved as one reply.

    JPL names no version, so pages are joined only if they are of one day and one total.
    """

    def __init__(
        self, download: PartialDownload, timeout: float, stage: str, progress: Progress
    ) -> None:
        self._download = download
        self._stage = stage
        self._progress = progress
        self._service = Service(sbdb.SERVICE, timeout, self._report)
        self._today = date.today().isoformat()
        self._done = self._total = 0

    def run(self) -> None:
        """Complete the download's file."""
        if self._download.version and self._download.version.mark != self._today:
            self._download.discard()
        for _ in range(_TRIES):
            if self._join_pages():
                return
        raise ServiceError(f"{self._service.name} kept changing during the download")

    def _report(self) -> None:
        stage = f"{self._stage}: rows" if self._total else self._stage
        self._progress(stage, self._done, self._total)

    def _join_pages(self) -> bool:
        """Return False, with nothing kept, if the table changed between two pages."""
        self._done = 0
        names: set[str] = set()
        pages: list[str] = []
        while not pages or self._done < self._total:
            rows = self._next_page()
            if rows is None:
                self._download.discard()
                return False
            self._done += len(rows)
            names.update(row[0] for row in rows)
            if len(names) < self._done:
                self._download.discard()
                raise self._service.not_as_asked("its pages repeat each other")
            pages.append(json.dumps(rows, separators=(",", ":"))[1:-1])
        with self._download.file.open("w", encoding="utf-8") as stream:
            stream.write(f'{{"fields":{json.dumps(sbdb.FIELDS)},"data":[')
            print(*pages, sep=",", end="]}", file=stream)
        return True

    def _next_page(self) -> list[list[Any]] | None:
        """Return the rows from `_done` on, as kept or from JPL, or None if the table changed."""
        download = self._download
        name = f"from-{self._done}.json"
        if download.version and (download.folder / name).exists():
            self._total = download.version.size
            self._report()
            return list(json.loads((download.folder / name).read_bytes()))
        page = {"sb-ns": "n", "sort": "spkid", "limit": _SBDB_PAGE, "limit-from": self._done}
        rows, self._total = sbdb.fetch_rows(self._service, download.address, page)
        version = Version(self._today, self._total)
        if not self._done:
            download.begin(version)
        if version != download.version:
            return None
        if not rows:
            raise self._service.cut_short()
        with written_atomically(download.folder / name) as draft:
            draft.write_text(json.dumps(rows), "utf-8")
        return rows
