"""What the window remembers between runs: recent files and its layout."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QMainWindow, QSplitter

from asterview import folders

FORMAT = 1
_MOST_RECENT = 10


class Memory:
    """The file `window.ini`.

    QSettings merges what two running copies write, and keeps keys that it does not know.
    """

    def __init__(self) -> None:
        self._store = QSettings(str(folders.home() / "window.ini"), QSettings.Format.IniFormat)
        if not self._store.contains("format"):
            self._store.setValue("format", FORMAT)

    @property
    def recent(self) -> list[Path]:
        """The files that were last opened or saved, newest first."""
        self._store.sync()
        names = self._store.value("recent", [], list)
        return [Path(str(name)) for name in names] if isinstance(names, list) else []

    def note_recent(self, path: Path) -> None:
        """Put a file first among the recent ones."""
        newest_first = dict.fromkeys((path.absolute(), *self.recent))
        self._store.setValue("recent", list(map(str, newest_first))[:_MOST_RECENT])
        self._store.sync()

    def save_layout(self, window: QMainWindow, splitters: Mapping[str, QSplitter]) -> None:
        """Store the window's size and place, and the positions of its splitters."""
        self._store.setValue("layout/window", window.saveGeometry())
        for name, splitter in splitters.items():
            self._store.setValue(f"layout/{name}", splitter.saveState())
        self._store.sync()

    def restore_layout(self, window: QMainWindow, splitters: Mapping[str, QSplitter]) -> None:
        """Apply whatever `save_layout` has stored."""
        geometry = self._store.value("layout/window")
        if isinstance(geometry, QByteArray):
            window.restoreGeometry(geometry)
        for name, splitter in splitters.items():
            state = self._store.value(f"layout/{name}")
            if isinstance(state, QByteArray):
                splitter.restoreState(state)
