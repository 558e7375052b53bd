"""What the window remembers between runs: recent files and its layout."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QMainWindow, QSplitter

from asterview import folders

FORMAT = 1
_MOST_RECENT = 10


class Memory:
    """QSettings merges what two running copies write, and keeps keys that it does not know."""

    def __init__(self) -> None:
        self._store = QSettings(str(folders.home() / "window.ini"), QSettings.Format.IniFormat)
        if not self._store.contains("format"):
            self._store.setValue("format", FORMAT)

    @property
    def recent(self) -> list[Path]:
        self._store.sync()
        names = self._store.value("recent", [], list)
        return [Path(str(name)) for name in names] if isinstance(names, list) else []

    def note_recent(self, path: Path) -> None:
        newest_first = dict.fromkeys((path.absolute(), *self.recent))
        self._store.setValue("recent", list(map(str, newest_first))[:_MOST_RECENT])
        self._store.sync()

    def save_layout(self, window: QMainWindow, splitters: Mapping[str, QSplitter]) -> None:
        self._store.setValue("layout/window", window.saveGeometry())
        for name, splitter in splitters.items():
            self._store.setValue(f"layout/{name}", splitter.saveState())
        self._store.sync()

    def restore_layout(self, window: QMainWindow, splitters: Mapping[str, QSplitter]) -> None:
        restorers = {name: splitter.restoreState for name, splitter in splitters.items()}
        for name, restore in {"window": window.restoreGeometry, **restorers}.items():
            if isinstance(state := self._store.value(f"layout/{name}"), QByteArray):
                restore(state)
