"""Files and folders, wherever their bytes lie."""

import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from asterview.errors import ReadError
from asterview.progress import WHOLE, Progress
from asterview.readers import limits

ARCHIVE_SUFFIX = r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))"
"""The pattern of the end of an archive's name."""
GZIP_MAGIC = b"\x1f\x8b"
_ARCHIVE_AROUND = re.compile(f".*{ARCHIVE_SUFFIX}(?=/)", re.IGNORECASE)
_FOLDERS_AND_GZ = re.compile(r"^.*[/\\]|\.gz$", re.IGNORECASE)
_MOST_GZIP_EXPANSION = 1032  # In deflate, a run of 258 bytes takes at least two bits.
_BYTES_AT_ONCE = 64 * 1024


@dataclass(frozen=True, eq=False)
class File:
    """A file on disk, in an archive or in memory. Nothing is read until it is asked for.

    Attributes
    ----------
    source
        What messages and results call it.
    load
        The function that gives its bytes.
    folder
        The files that lie beside it.
    label
        The PDS label that describes it.
    path
        Where it lies, if it is a file of its own on disk.
    """

    source: str
    load: Callable[[], bytes]
    folder: "Folder | None" = None
    label: "File | None" = None
    path: Path | None = None

    @classmethod
    def from_text(cls, text: str, source: str) -> "File":
        """Return a file in memory that holds this text."""
        return cls(source, lambda: text.encode(errors="replace"))

    @cached_property
    def name(self) -> str:
        """Its name, without folders and without `.gz`."""
        return _FOLDERS_AND_GZ.sub("", self.source)

    @cached_property
    def suffix(self) -> str:
        """The suffix of `name`, in lower case."""
        stem, dot, ending = self.name.rpartition(".")
        return dot + ending.lower() if stem and ending else ""

    def sibling(self, name: str) -> "File | None":
        """Return the file of this name beside it, in any letter case, as PDS labels need."""
        return self.folder.find(name) if self.folder else None

    def read(self) -> bytes:
        """Return its content, with any gzip undone.

        Raises
        ------
        ReadError
            If it is missing, damaged, empty or too large.
        """
        with plain_errors():
            data = unzipped(self.load(), limits.MAX_FILE_BYTES)
        if not data or data.isspace():
            raise ReadError("the file is empty")
        return data

    def size_on_disk(self) -> int:
        """Return its size in bytes, or 0 if it has no `path`."""
        if self.path is None:
            return 0
        with plain_errors():
            return self.path.stat().st_size

    def chunks(self, size: int, progress: Progress) -> Iterator[bytes]:
        """Yield what `read` returns in runs of whole lines, for a file that has a `path`.

        Each has at least `size` bytes, if the file has.
        """
        assert self.path
        with plain_errors():
            _check_readable(self.path)
            with self.path.open("rb") as raw:
                is_zipped = raw.peek().startswith(GZIP_MAGIC)
                stream = gzip.GzipFile(fileobj=raw) if is_zipped else raw
                total = self.size_on_disk()
                chunk = b""
                while following := stream.read(size) + stream.readline(limits.MAX_FILE_BYTES):
                    _check_unpacked(stream.tell(), limits.MAX_FILE_BYTES)
                    progress("Reading", WHOLE * raw.tell() // total, WHOLE)
                    if chunk and len(following) >= size:
                        yield chunk
                        chunk = b""
                    chunk += following
                yield chunk


@dataclass(eq=False)
class Folder:
    """The files that lie together: below `path` on disk, or as `members` of an archive."""

    path: Path | None = None
    members: dict[str, File] = field(default_factory=dict)

    def find(self, name: str) -> File | None:
        """Return its file of this name, in any letter case and with or without `.gz`."""
        if self.path is None:
            return self.members.get(name.lower())
        found = self._names.get(name.lower())
        return self.file(self.path / found) if found else None

    @cached_property
    def _names(self) -> Mapping[str, str]:
        """They are listed only if a reader asks for a sibling."""
        with plain_errors():
            names = os.listdir(self.path)  # noqa: PTH208 (a Path for each would cost ten times more)
        return {name.lower().removesuffix(".gz"): name for name in names}

    def file(self, path: Path) -> File:
        """Return the file at a path, as one of this folder's."""
        return File(str(path), partial(_read_from_disk, path), self, path=path)


def paths_of(files: Iterable[File]) -> set[str]:
    """Return every path that was read for these: their own, their labels' and their archives'."""
    sources = set()
    for file in set(files):
        sources.add(file.source)
        if file.label:
            sources.add(file.label.source)
    archives = filter(None, map(_ARCHIVE_AROUND.match, sources))
    return sources | {archive[0] for archive in archives}


def walk(folder: Path) -> Iterator[File]:
    """Yield every file below a folder, in order of name, except in hidden and linked folders."""
    here = Folder(folder)
    with plain_errors():
        entries = sorted(os.scandir(folder), key=lambda entry: os.path.normcase(entry.name))
    for entry in entries:
        path = folder / entry.name
        # A plain file is known from the listing, without another question to the disk.
        if entry.is_file(follow_symlinks=False) or not path.is_dir():
            yield here.file(path)
        elif not path.is_symlink() and not path.name.startswith("."):
            try:
                yield from walk(path)
            except ReadError:
                yield here.file(path)  # Reading it reports the cause, and the walk goes on.


def _read_from_disk(path: Path) -> bytes:
    _check_readable(path)
    with path.open("rb", buffering=0) as stream:
        return stream.readall()


def _check_readable(path: Path) -> None:
    status = path.stat()
    if status.st_size > limits.MAX_FILE_BYTES:
        raise ReadError(f"the file is larger than {limits.gigabytes(limits.MAX_FILE_BYTES)}")
    if not stat.S_ISREG(status.st_mode):  # A pipe or a device would block for ever.
        raise ReadError("not a readable file")


def unzipped(data: bytes, limit: int) -> bytes:
    """Return bytes with any gzip undone. Raise `ReadError` if they then number over `limit`."""
    if not data.startswith(GZIP_MAGIC):
        return data
    if len(data) * _MOST_GZIP_EXPANSION <= limit:
        return gzip.decompress(data)  # In one call, which lets other threads run meanwhile.
    return read_at_most(gzip.GzipFile(fileobj=io.BytesIO(data)), limit)


def read_at_most(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    """Read a stream to its end, or raise `ReadError` as soon as it passes `limit` bytes."""
    data = io.BytesIO()
    while piece := stream.read(_BYTES_AT_ONCE):
        data.write(piece)
        _check_unpacked(data.tell(), limit)
    return data.getvalue()


def _check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise ReadError(f"it unpacks to more than {limits.gigabytes(limits.MAX_FILE_BYTES)}")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn the errors of the disk and of the unpackers into `ReadError`."""
    try:
        yield
    except FileNotFoundError as error:
        raise ReadError("no such file or folder") from error
    except (
        EOFError,
        NotImplementedError,
        OSError,
        ValueError,
        lzma.LZMAError,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = getattr(error, "strerror", None) or "the compressed data is damaged or cut short"
        raise ReadError(cause[0].lower() + cause[1:]) from error
