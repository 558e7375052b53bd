"""What the dialogs of the Tools menu share."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QWidget

from asterview.gui.widgets.status import JobStatus

TALLEST = 640  # Pixels. A screen of 720 then has room for a title bar and a task bar.
_MOST_STATUS_LINES = 4  # Our choice.


class ToolDialog(QDialog):
    """A dialog that fits a small screen, with a `close_button` for its last row."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int = TALLEST) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(width, height)
        self.close_button = QPushButton("Close", autoDefault=False)
        self.close_button.clicked.connect(self.reject)


class Messages(QPlainTextEdit):
    """A box that scrolls, for the messages of a job when they are too many for a status line."""

    def __init__(self, status: JobStatus) -> None:
        super().__init__(readOnly=True)
        self._status = status
        self.setAccessibleName("Messages")
        self.setFixedHeight((_MOST_STATUS_LINES + 1) * self.fontMetrics().lineSpacing())
        self.hide()

    def say(self, lines: Sequence[str]) -> None:
        """Show some lines in the status line, or only the first there and the others here."""
        are_many = len(lines) > _MOST_STATUS_LINES
        self._status.say("\n".join(lines[:1] if are_many else lines))
        self.setPlainText("\n".join(lines[1:]))
        self.setVisible(are_many)
