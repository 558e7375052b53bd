"""Turn what the user gave into files: walk folders, open archives, undo gzip."""

import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from asterview.errors import ReadError
from asterview.readers import limits

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.I)
_INSIDE_ARCHIVE = re.compile(f".*{_ARCHIVE.pattern[:-1]}/", re.I)
_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 16


@dataclass(frozen=True, eq=False)
class File:
    """A file on disk, in an archive or in memory. Nothing is read until `read` is called."""

    source: str
    load: Callable[[], bytes]
    folder: "Folder | None" = None
    label: "File | None" = None

    @classmethod
    def from_text(cls, text: str, source: str) -> "File":
        return cls(source, lambda: text.encode(errors="replace"))

    @cached_property
    def name(self) -> str:
        return re.sub(r"^.*[/\\]|\.gz$", "", self.source, flags=re.I)

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def sibling(self, name: str) -> "File | None":
        """The file of this name beside this one. PDS labels do not keep to its letter case."""
        return self.folder.files.get(name.lower()) if self.folder else None

    def read(self) -> bytes:
        with _plain_errors():
            data = self.load()
            if data.startswith(_GZIP_MAGIC):
                data = _read_at_most(gzip.GzipFile(fileobj=io.BytesIO(data)), limits.MAX_FILE_BYTES)
        if not data or data.isspace():
            raise ReadError("the file is empty")
        return data


@dataclass(eq=False)
class Folder:
    """The files that lie together, listed only if a reader asks for a sibling."""

    path: Path | None = None
    members: dict[str, File] = field(default_factory=dict)

    @cached_property
    def files(self) -> Mapping[str, File]:
        if self.path is None:
            return self.members
        with _plain_errors():
            files = [self.file(path) for path in self.path.iterdir()]
        return {file.name.lower(): file for file in files}

    def file(self, path: Path) -> File:
        return File(str(path), partial(_read_from_disk, path), self)


def paths_of(files: Iterable[File]) -> set[str]:
    """Every path that was read for these: their own, their labels', and their archives'."""
    sources = {part.source for file in set(files) for part in (file, file.label) if part}
    return sources | {found[0][:-1] for s in sources if (found := _INSIDE_ARCHIVE.match(s))}


def is_archive(file: File) -> bool:
    return bool(_ARCHIVE.search(file.source))


def walk(folder: Path) -> Iterator[File]:
    """Every file below a folder, in order of name. Hidden folders and linked ones are left out."""
    here = Folder(folder)
    with _plain_errors():
        paths = sorted(folder.iterdir())
    for path in paths:
        if not path.is_dir():
            yield here.file(path)
        elif not path.is_symlink() and not path.name.startswith("."):
            try:
                yield from walk(path)
            except ReadError:
                yield here.file(path)  # Reading it reports the cause, and the walk goes on.


def unpack(archive: File) -> list[File]:
    """An archive's files, held in memory. Nothing is ever written to disk."""
    folders: dict[PurePosixPath, Folder] = {}
    files: list[File] = []
    room = limits.MAX_ARCHIVE_BYTES
    with _plain_errors():
        for name, stream in _members(archive):
            data = _read_at_most(stream, room)
            if data.startswith(_GZIP_MAGIC):
                data = _read_at_most(gzip.GzipFile(fileobj=io.BytesIO(data)), room)
            room -= len(data)
            path = PurePosixPath(name)
            folder = folders.setdefault(path.parent, Folder())
            files.append(File(f"{archive.source}/{path}", partial(bytes, data), folder))
            folder.members[files[-1].name.lower()] = files[-1]
    return sorted(files, key=lambda file: file.source)


def _members(archive: File) -> Iterator[tuple[str, IO[bytes]]]:
    packed = io.BytesIO(archive.load())
    if archive.suffix == ".zip":
        with zipfile.ZipFile(packed) as zipped:
            entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
            check_expansion(sum(entry.file_size for entry in entries), len(entries))
            for entry in entries:
                if entry.flag_bits & 1:
                    raise ReadError("the archive needs a password: unpack it first")
                yield entry.filename, zipped.open(entry)
        return
    size = 0
    with tarfile.open(fileobj=packed) as tarred:
        for count, member in enumerate(tarred, 1):
            size += member.size
            check_expansion(size, count)
            if member.isfile() and (stream := tarred.extractfile(member)):
                yield member.name, stream


def check_expansion(size: int, count: int) -> None:
    if size > limits.MAX_ARCHIVE_BYTES or count > limits.MAX_ARCHIVE_FILES:
        raise ReadError(
            f"the archive unpacks to more than {limits.gigabytes(limits.MAX_ARCHIVE_BYTES)} "
            f"or {limits.MAX_ARCHIVE_FILES:,} files"
        )


def _read_from_disk(path: Path) -> bytes:
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        raise ReadError(f"the file is larger than {limits.gigabytes(limits.MAX_FILE_BYTES)}")
    if not path.is_file():  # A pipe or a device would block for ever.
        raise ReadError("not a readable file")
    return path.read_bytes()


def _read_at_most(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        if data.write(chunk) and data.tell() > limit:
            raise ReadError(f"it unpacks to more than {limits.gigabytes(limits.MAX_FILE_BYTES)}")
    return data.getvalue()


@contextmanager
def _plain_errors() -> Iterator[None]:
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
