"""The file behind an open workspace, which another window or computer may be saving too."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from asterview.classification.result_columns import Results
from asterview.outputs import is_read_only
from asterview.scratch import remove_abandoned_scratch
from asterview.workspace.history import Snapshot
from asterview.workspace.storage.file_format import open_zip, save_zip
from asterview.workspace.storage.file_names import UNSAVED_SUFFIX
from asterview.workspace.storage.unsaved_copy import is_unsaved_copy, open_copy


def read_snapshot(path: Path) -> tuple[Snapshot, list[str]]:
    """Return what a saved workspace or a copy of unsaved work holds, and remarks for the user."""
    contents = open_copy(path) if path.suffix.lower() == UNSAVED_SUFFIX else open_zip(path)
    choices = contents.choices.available()
    if choices == contents.choices:
        return contents, []
    remark = f"its model {contents.choices.model} is not on this computer"
    return replace(contents, choices=choices), [remark]


class WorkspaceFile:
    """A workspace's path, and what was there when it was last opened or saved.

    Attributes
    ----------
    path : Path
        It moves to a new name when a save would erase work that was saved from elsewhere.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._last_seen: str | None = None

    def is_at(self, path: Path) -> bool:
        """Return whether `path` names this file, however it is spelled."""
        return path.resolve() == self.path.resolve()

    @property
    def can_be_saved_to(self) -> bool:
        """Whether it is a file of the user's, and no copy of unsaved work."""
        return self.path.suffix.lower() != UNSAVED_SUFFIX and not is_unsaved_copy(self.path)

    def open(self) -> tuple[Snapshot, list[str]]:
        """Read the workspace, as `read_snapshot` does, and note what the file was like."""
        remove_abandoned_scratch(self.path.parent)
        # Before it is read, so that a save in between counts as a change.
        self._last_seen = _fingerprint(self.path)
        return read_snapshot(self.path)

    def save(self, contents: Snapshot, results: Results) -> str:
        """Write the workspace, beside its file if that must stay, and say what was done."""
        obstacle = self._obstacle()
        target = _unused_name_beside(self.path) if obstacle else self.path
        save_zip(contents, results, target)
        message = f"Saved {target}"
        if obstacle:
            message = f"{self.path.name} {obstacle}, so it is kept, and yours is saved as {target}"
        self.path = target
        self._last_seen = _fingerprint(target)
        return message

    def _obstacle(self) -> str:
        if not self.path.exists():
            return ""
        if is_read_only(self.path):
            return "is read-only"
        if self._last_seen and self._last_seen != _fingerprint(self.path):
            return "was saved from elsewhere"
        return ""


def _fingerprint(path: Path) -> str | None:
    """Return a digest of the content, since a synchronised folder changes times and keeps sizes."""
    with suppress(OSError), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


def _unused_name_beside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(name for name in names if not name.exists())
