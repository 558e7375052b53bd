"""Save and open workspaces, and keep a copy of unsaved work so that nothing ever has to ask."""

from datetime import datetime
from functools import partial
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer, Signal

from asterview import folders
from asterview.analysis.rotation.phases import Spin
from asterview.gui.shell.loader import MAIN_LANE, ONLINE_LANE, SEARCH_LANE, Loader
from asterview.gui.shell.window_state import Memory
from asterview.progress import counted
from asterview.workspace.file_format import Workspace, save_workspace
from asterview.workspace.gathering import WORKSPACE_SUFFIX
from asterview.workspace.workspace_file import WorkspaceFile

_LANE, _SAVING_LANE = "autosave", "saving"
_AUTOSAVE_MILLISECONDS = 2000


class SavedWork(QObject):
    said = Signal(str)
    state_changed = Signal()

    def __init__(self, loader: Loader, spins: dict[str, Spin], memory: Memory) -> None:
        super().__init__(loader)
        self._loader, self._list, self._jobs = loader, loader.list, loader.jobs
        self._spins, self._memory = spins, memory
        self._file: WorkspaceFile | None = None
        self._changes = self._saved_changes = 0
        self._copy = _new_copy()
        self._restored: Path | None = None
        self.timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self.timer.timeout.connect(self._autosave)
        self._list.changed.connect(self.note_change)

    @property
    def path(self) -> Path | None:
        """The workspace file that was last opened or saved."""
        return self._file.path if self._file else None

    @property
    def is_modified(self) -> bool:
        return self._changes != self._saved_changes

    def offers(self) -> dict[str, Path]:
        """Unsaved work and then recent files, by title."""
        copies = sorted(folders.unsaved_work().glob(f"*{WORKSPACE_SUFFIX}"), reverse=True)
        titles = {
            f"Unsaved work of {datetime.fromtimestamp(copy.stat().st_mtime):%d %b, %H:%M:%S}": copy
            for copy in copies
            if copy not in (self._copy, self._restored)
        }
        return titles | {
            str(Path(path.parent.name, path.name)): path for path in self._memory.recent
        }

    def note_change(self) -> None:
        self._changes += 1
        if not self.timer.isActive():
            self.timer.start()
        self.state_changed.emit()

    def save(self, path: Path) -> None:
        """What is listed now. Nothing cancels a save, and `close` waits for it."""
        workspace, changes = self._workspace(), self._changes
        file = self._file if self._file and self._file.is_at(path) else WorkspaceFile(path)

        def done(message: str) -> None:
            self._file, self._saved_changes = file, changes
            self._memory.note_recent(file.path)
            self._autosave()
            self.said.emit(message)
            self.state_changed.emit()

        self.said.emit("Saving…")
        self._jobs.submit(_SAVING_LANE, lambda _: file.save(workspace), done)

    def open(self, path: Path) -> None:
        file = WorkspaceFile(path)

        def show(workspace: Workspace) -> None:
            self.close()
            self._spins.update(workspace.spins)
            self._loader.applied = workspace.choices
            self._list.replace_all(workspace.entries)
            if path.parent == folders.unsaved_work():
                self._restored = path
            else:
                self._file, self._saved_changes = file, self._changes
                self._memory.note_recent(path)
            opened = f"Opened {counted(len(workspace.entries), 'spectrum', 'spectra')}"
            self.said.emit("; ".join([opened, *workspace.remarks]))
            self.state_changed.emit()

        self._jobs.submit(MAIN_LANE, file.open, show)

    def start_anew(self) -> None:
        self._jobs.cancel(MAIN_LANE)
        self.close()
        self._list.replace_all([])
        self._saved_changes = self._changes
        self.state_changed.emit()

    def close(self) -> None:
        """The copy stays only if it holds what dropping the same files again would not bring back.

        Raises if that cannot be written, and then changes nothing.
        """
        self._jobs.wait_for(_SAVING_LANE)
        self.timer.stop()
        for lane in (SEARCH_LANE, ONLINE_LANE):
            self._jobs.cancel(lane)
        self._jobs.finish(_LANE)
        own = self.path or self._spins or any(entry.is_own_work for entry in self._list.entries)
        _keep(self._workspace() if self.is_modified and own else None, self._copy, self._restored)
        self._file, self._copy, self._restored = None, _new_copy(), None
        self._saved_changes = self._changes
        self._spins.clear()

    def _autosave(self) -> None:
        unsaved = self._workspace() if self.is_modified else None
        work = partial(_keep, unsaved, self._copy, self._restored)
        self._jobs.replace(_LANE, lambda _: work(), lambda _: None)

    def _workspace(self) -> Workspace:
        return Workspace(self._list.entries, self._loader.applied, dict(self._spins))


def _keep(workspace: Workspace | None, copy: Path, superseded: Path | None) -> None:
    if workspace and workspace.entries:
        save_workspace(workspace, copy)
    else:
        copy.unlink(missing_ok=True)
    if superseded:
        superseded.unlink(missing_ok=True)


def _new_copy() -> Path:
    name = f"{datetime.now():%Y%m%d-%H%M%S}-{uuid4().hex[:8]}{WORKSPACE_SUFFIX}"
    return folders.unsaved_work() / name
