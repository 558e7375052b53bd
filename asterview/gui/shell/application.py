"""Qt's application object, which is where macOS sends the files that it wants opened."""

import sys

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    """An application that passes on the files of Open With and of drops on the Dock."""

    files_opened = Signal(list)

    def __init__(self) -> None:
        self._waiting_files: list[str] = []
        # At launch macOS sends the command line's words as files too. Qt would hold them back only
        # if it were given the command line, and it would then read options of its own there.
        self._command_line = {*sys.argv, *sys.orig_argv}
        super().__init__(["asterview"])

    def event(self, event: QEvent) -> bool:
        """Collect the files that the system asks for, and pass other events on."""
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        file = event.file()
        if file in self._command_line:
            self._command_line.remove(file)
        elif file:  # A web address has none.
            # Each file has an event of its own. Those that came together are opened together.
            self._waiting_files.append(file)
            QTimer.singleShot(0, self._pass_files_on)
        return True

    def _pass_files_on(self) -> None:
        files = self._waiting_files
        self._waiting_files = []
        if files:
            self.files_opened.emit(files)
