"""The jobs that save and open the workspace, and keep a copy so that nothing ever has to ask."""

from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from asterview.gui.jobs import JobRunner
from asterview.gui.shell.loader import MAIN_LANE, ONLINE_LANE, SEARCH_LANE
from asterview.gui.shell.window_state import Memory
from asterview.progress import Progress
from asterview.wording import counted
from asterview.workspace.document import Document
from asterview.workspace.history import Snapshot
from asterview.workspace.outline import Folding, unfiltered_layout
from asterview.workspace.storage.unsaved_copy import UnsavedCopy, is_unsaved_copy, unsaved_copies
from asterview.workspace.workspace import Workspace

_AUTOSAVE_LANE = "autosave"
_SAVING_LANE = "saving"
_AUTOSAVE_MILLISECONDS = 2000  # Our choice: soon, but not at each key.


class SavedWork(QObject):
    """The File menu's New, Open and Save, and the autosave."""

    said = Signal(str)
    saved = Signal()

    def __init__(
        self, parent: QObject, workspace: Workspace, jobs: JobRunner, memory: Memory
    ) -> None:
        super().__init__(parent)
        self._document = workspace.document
        self._jobs = jobs
        self._memory = memory
        self._copy = UnsavedCopy()
        self.timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self.timer.timeout.connect(self._autosave)
        workspace.document.watch(self._on_change)

    def offers(self) -> dict[str, Path]:
        """Return the copies of unsaved work and then the recent files, by title."""
        offers = {}
        for path in unsaved_copies():
            if path not in (self._copy.path, self._copy.superseded):
                written = datetime.fromtimestamp(path.stat().st_mtime)
                offers[f"Unsaved work of {written:%d %b, %H:%M:%S}"] = path
        for path in self._memory.recent:
            offers[str(Path(path.parent.name, path.name))] = path
        return offers

    def save(self, path: Path) -> None:
        """Save what is listed now. Nothing cancels a save, and `close` waits for it."""
        write = self._document.prepare_save(path)

        def on_saved(message: str) -> None:
            self._memory.note_recent(self._document.path or path)
            self._autosave()
            self.said.emit(message)
            self.saved.emit()

        self.said.emit("Saving…")
        self._jobs.submit(_SAVING_LANE, lambda _: write(), on_saved)

    def open(self, path: Path) -> None:
        """Put a saved workspace, or a copy of unsaved work, in the place of the present one."""

        def read(progress: Progress) -> Document:
            opened = Document.open(path, progress)
            # Here, so that the list finds it made.
            unfiltered_layout(opened.contents.listing, Folding())
            return opened

        def show(opened: Document) -> None:
            self.close()
            self._copy = UnsavedCopy()
            if is_unsaved_copy(path):
                self._copy.superseded = path
            else:
                self._memory.note_recent(path)
            self._document.become(opened)
            count = counted(len(opened.entries), "spectrum", "spectra")
            self.said.emit("; ".join([f"Opened {count}", *opened.remarks]))

        self._jobs.submit(MAIN_LANE, read, show)

    def start_anew(self) -> None:
        """Put an empty workspace in the place of the present one, and keep the choice of model."""
        self._jobs.cancel(MAIN_LANE)
        self.close()
        self._copy = UnsavedCopy()
        self._document.become(Document(Snapshot(choices=self._document.choices)))
        self.said.emit("")

    def close(self) -> None:
        """Leave the copy only if it holds what dropping the same files would not bring back.

        Raises
        ------
        AsterViewError
            If the copy cannot be written. The workspace is then as it was.
        """
        self._jobs.wait_for(_SAVING_LANE)
        self.timer.stop()
        self._jobs.cancel(SEARCH_LANE)
        self._jobs.cancel(ONLINE_LANE)
        self._jobs.finish(_AUTOSAVE_LANE)
        if self._document.has_unsaved_work:
            self._copy.keep(self._document.contents)
        else:
            self._copy.withdraw()
        self._copy.close()

    def _on_change(self, id_to_show: int | None) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _autosave(self) -> None:
        copy = self._copy
        contents = self._document.contents
        is_wanted = self._document.is_modified and bool(self._document.entries)

        def work(progress: Progress) -> None:
            if is_wanted:
                copy.keep(contents)
            else:
                copy.withdraw()

        self._jobs.replace(_AUTOSAVE_LANE, work, lambda _: None)
