"""The download of one file, which goes on from any part that came before."""

import re
from http import HTTPStatus

import requests

from asterview.catalog.partial_downloads import PartialDownload, Version
from asterview.catalog.services.complaints import refuse_web_page
from asterview.catalog.services.http import PIECE, Fault, PassingError, Reply, Service
from asterview.errors import ServiceError
from asterview.progress import Progress
from asterview.readers import limits

_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class FileTransfer:
    """A file from a web server, which is resumed with `Range` and `If-Range`."""

    def __init__(
        self, download: PartialDownload, timeout: float, stage: str, progress: Progress
    ) -> None:
        self._download = download
        self._stage = stage
        self._progress = progress
        host = download.address.split("/")[2].rpartition("@")[2]
        self._service = Service(host, timeout, self._report)
        self._position = self._size = 0

    def run(self) -> None:
        """Complete the download's file. It goes on for as long as its tries bring more."""
        furthest = self._download.resumable_bytes
        while True:
            try:
                self._service.with_retries(self._attempt)
                return
            except PassingError as error:
                has_advanced = self._download.resumable_bytes >= furthest + PIECE
                if error.fault is Fault.BUSY or not has_advanced:
                    raise
                furthest = self._download.resumable_bytes

    def _report(self) -> None:
        stage = f"{self._stage}: kB" if self._size else self._stage
        self._progress(stage, min(self._position, self._size) // 1000, self._size // 1000)

    def _attempt(self) -> None:
        if not self._resume():
            with self._service.opened(self._download.address, headers=_headers()) as reply:
                self._start_afresh(reply)
        with self._download.file.open("rb") as stream:
            refuse_web_page(stream.read(PIECE), self._service.name)

    def _resume(self) -> bool:
        """Return whether the file could be completed in answer to a request for its rest."""
        version = self._download.version
        if version is None or not self._download.resumable_bytes:
            return False
        # Of a whole file the last byte is asked for, which shows whether it is still current.
        start = min(self._download.resumable_bytes, version.size - 1)
        headers = _headers() | {"Range": f"bytes={start}-", "If-Range": version.mark}
        with self._service.opened(self._download.address, headers=headers) as reply:
            response = reply.response
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return False
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                self._start_afresh(reply)
                return True
            # Some servers honour the range and ignore its condition.
            span = _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
            if not span or int(span[1]) != start:
                return False
            if Version(_mark(response), int(span[2])) != version:
                return False
            self._write(reply, start, version.size)
        return True

    def _start_afresh(self, reply: Reply) -> None:
        self._service.refuse_error(reply)
        response = reply.response
        if response.status_code != HTTPStatus.OK:
            raise self._service.not_as_asked("it is not the whole file")
        length = response.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() and not _is_encoded(response) else 0
        if size > limits.MAX_FILE_BYTES:
            limit = limits.gigabytes(limits.MAX_FILE_BYTES)
            raise ServiceError(f"{self._service.name} sent over {limit}")
        self._download.begin(Version(_mark(response) if size else "", size))
        self._download.file.touch()
        self._write(reply, 0, size)

    def _write(self, reply: Reply, start: int, size: int) -> None:
        self._position = start
        self._size = size
        with self._download.file.open("r+b") as stream:
            stream.seek(start)
            for piece in reply.pieces:
                self._position += stream.write(piece)
        if self._position < size:
            raise self._service.cut_short()


def _headers() -> dict[str, str]:
    """Ask for the bytes as they are stored, since a range counts them as they are sent."""
    return {"Accept-Encoding": "identity"}


def _is_encoded(response: requests.Response) -> bool:
    return response.headers.get("Content-Encoding", "identity") != "identity"


def _mark(response: requests.Response) -> str:
    """Return what `If-Range` can name this version by. A weak tag promises too little."""
    tag = response.headers.get("ETag", "")
    if tag.startswith("W/") or _is_encoded(response):
        return ""
    return tag or response.headers.get("Last-Modified", "")
