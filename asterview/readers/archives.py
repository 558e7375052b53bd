"""The files inside a zip or tar archive, held in memory. Nothing is ever written to disk."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from asterview.errors import ReadError
from asterview.readers import limits
from asterview.readers.files import (
    ARCHIVE_SUFFIX,
    File,
    Folder,
    plain_errors,
    read_at_most,
    unzipped,
)

_ARCHIVE = re.compile(f"{ARCHIVE_SUFFIX}$", re.IGNORECASE)
_ENCRYPTED = 0x1  # The bit of a zip entry's flags that says so.


def is_archive(file: File) -> bool:
    """Return whether a file is named as an archive."""
    return bool(_ARCHIVE.search(file.source))


def unpack(archive: File) -> list[File]:
    """Return an archive's files, in order of name."""
    folders: dict[PurePosixPath, Folder] = {}
    files = []
    room = limits.MAX_ARCHIVE_BYTES
    with plain_errors():
        for name, stream in _members(archive):
            data = unzipped(read_at_most(stream, room), room)
            room -= len(data)
            path = PurePosixPath(name)
            folder = folders.setdefault(path.parent, Folder())
            file = File(f"{archive.source}/{path}", partial(bytes, data), folder)
            folder.members[file.name.lower()] = file
            files.append(file)
    return sorted(files, key=lambda file: file.source)


def _members(archive: File) -> Iterator[tuple[str, IO[bytes]]]:
    packed = io.BytesIO(archive.load())
    if archive.suffix == ".zip":
        return _zip_members(packed)
    return _tar_members(packed)


def _zip_members(packed: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(packed) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        check_expansion(sum(entry.file_size for entry in entries), len(entries))
        for entry in entries:
            if entry.flag_bits & _ENCRYPTED:
                raise ReadError("the archive needs a password: unpack it first")
            yield entry.filename, archive.open(entry)


def _tar_members(packed: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    size = 0
    with tarfile.open(fileobj=packed) as archive:
        for count, member in enumerate(archive, 1):
            size += member.size
            check_expansion(size, count)
            stream = archive.extractfile(member) if member.isfile() else None
            if stream:
                yield member.name, stream


def check_expansion(size: int, count: int) -> None:
    """Raise `ReadError` if an archive of this unpacked size and count of files is too large."""
    if size > limits.MAX_ARCHIVE_BYTES or count > limits.MAX_ARCHIVE_FILES:
        raise ReadError(
            f"the archive unpacks to more than {limits.gigabytes(limits.MAX_ARCHIVE_BYTES)} "
            f"or {limits.MAX_ARCHIVE_FILES:,} files"
        )
