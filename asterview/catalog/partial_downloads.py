"""The part of a download that has come, kept in the cache so that a later try can go on from it."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from asterview import folders

FORMAT = 1
_RECORD = "version.json"


@dataclass(frozen=True)
class Version:
    """One state of what an address serves.

    Attributes
    ----------
    mark
        What changes when the content does. Without one, nothing can be resumed.
    size
        Its whole length in bytes or rows, or 0 where that is unknown.
    """

    mark: str
    size: int


class PartialDownload:
    """What has come from one address.

    Each version has a folder of its own, so that two are never joined, even by two copies of
    AsterView that download at once.
    """

    def __init__(self, address: str, name: str) -> None:
        self.address = address
        self.name = name
        self._root = folders.user_cache() / "partial-downloads" / _digest(address, name)
        self.version = self._recorded_version()

    @property
    def folder(self) -> Path:
        """Where the parts of the present version lie."""
        return self._root / _digest(self.version)

    @property
    def file(self) -> Path:
        """The file that the download becomes."""
        return self.folder / self.name

    @property
    def resumable_bytes(self) -> int:
        """How much of `file` need not be fetched again."""
        if self.version and self.version.mark and self.file.exists():
            return self.file.stat().st_size
        return 0

    def begin(self, version: Version) -> None:
        """Start afresh with this version."""
        self.discard()
        self.version = version
        self.folder.mkdir(parents=True, exist_ok=True)
        (self._root / _RECORD).write_text(json.dumps({"format": FORMAT, **asdict(version)}))

    def discard(self) -> None:
        """Delete all that has come."""
        self.version = None
        shutil.rmtree(self._root, ignore_errors=True)

    def _recorded_version(self) -> Version | None:
        try:
            record = json.loads((self._root / _RECORD).read_bytes())
            return Version(record["mark"], record["size"]) if record["format"] == FORMAT else None
        except (KeyError, OSError, TypeError, ValueError):
            return None


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
