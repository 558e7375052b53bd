"""The file behind an open workspace, which another window or computer may be saving too."""

import hashlib
from contextlib import suppress
from itertools import count
from pathlib import Path

from asterview.folders import remove_abandoned_scratch
from asterview.outputs import is_read_only
from asterview.progress import Progress, silent
from asterview.workspace.file_format import Workspace, open_workspace, save_workspace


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

    def open(self, progress: Progress = silent) -> Workspace:
        """Read the workspace."""
        remove_abandoned_scratch(self.path.parent)
        # Before it is read, so that a save in between counts as a change.
        self._last_seen = _fingerprint(self.path)
        return open_workspace(self.path, progress)

    def save(self, workspace: Workspace) -> str:
        """Write the workspace, beside its file if that must stay, and say what was done."""
        obstacle = self._obstacle()
        target = _unused_name_beside(self.path) if obstacle else self.path
        save_workspace(workspace, target)
        message = f"Saved {target}"
        if obstacle:
            message = f"{self.path.name} {obstacle}, so it is kept, and yours is saved as {target}"
        self.path, self._last_seen = target, _fingerprint(target)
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
    """Of the content, since a synchronised folder changes times and keeps sizes."""
    with suppress(OSError), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


def _unused_name_beside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(name for name in names if not name.exists())
