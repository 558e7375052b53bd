"""Which keys a text box keeps for editing, and which it leaves to the window's shortcuts."""

import re

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCompleter, QLineEdit, QWidget

_Standard = QKeySequence.StandardKey
# No list of asteroids has a decimal point, or two numbers with decimal commas in a line.
_MEASURED_VALUES = re.compile(r"\d\.\d|\d,\d+[ \t;]+-?\d+,\d")
_ENOUGH_TO_TELL = 10_000  # Characters of the clipboard. Our choice.


class TextBoxKeys(QObject):
    """A filter that keeps a window's shortcuts working while one of its text boxes has the focus.

    By itself a box takes Ctrl+Z with nothing to undo, takes Ctrl+E on Linux to go to the end of
    its line, and blocks every shortcut while its list of completions is open.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._box: QLineEdit | None = None
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        # A filter on the whole application would run for every event, and slow the painting.
        application.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep a box from claiming a key that is the window's."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if self._box is None or _edits(self._box, event) or not self._is_shortcut(event):
            return False
        completions = QApplication.activePopupWidget()
        if completions:
            completions.hide()
        event.ignore()
        return True

    def _follow_focus(self, before: QWidget | None, now: QWidget | None) -> None:
        self._box = None
        if now is None or now.window() is not self._window:
            return
        # A spin box or a list that can be typed in has its text box inside it.
        is_box = isinstance(now, QLineEdit)
        for box in [now] if is_box else now.findChildren(QLineEdit):
            if isinstance(box, QLineEdit) and box.hasFocus():
                self._box = box
                now.installEventFilter(self)
                for completer in box.findChildren(QCompleter):
                    if completions := completer.popup():
                        completions.installEventFilter(self)

    def _is_shortcut(self, event: QKeyEvent) -> bool:
        keys = QKeySequence(event.keyCombination())
        for action in self._window.findChildren(QAction):
            is_for_the_window = action.shortcutContext() == Qt.ShortcutContext.WindowShortcut
            if is_for_the_window and action.isEnabled() and keys in action.shortcuts():
                return True
        return False


def _edits(box: QLineEdit, event: QKeyEvent) -> bool:
    """Return whether a key is the box's own, even if the window has a use for it too."""
    if event.matches(_Standard.Undo):
        return box.isModified() and box.isUndoAvailable()
    if event.matches(_Standard.Redo):
        return box.isRedoAvailable()
    if event.matches(_Standard.Paste):
        return not _clipboard_holds_spectra()
    return QKeySequence(event.keyCombination()) in (QKeySequence("Del"), QKeySequence("Esc"))


def _clipboard_holds_spectra() -> bool:
    data = QApplication.clipboard().mimeData()
    if data is None:
        return False
    if any(url.isLocalFile() for url in data.urls()):
        return True
    text = data.text()[:_ENOUGH_TO_TELL].strip()
    return "\n" in text and bool(_MEASURED_VALUES.search(text))
