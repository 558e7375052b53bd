"""The label of plain text that every panel uses. It never wraps in the middle of a value."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPalette,
)
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy

# A tone has a role to itself, so that the roles which it is made from still follow the theme.
_TONED = QPalette.ColorRole.PlaceholderText
_NO_BREAK_SPACE = "\u00a0"
_WORD_JOINER = "\u2060"  # It has no width, and forbids a break.
_QT_LINE_ENDS = dict.fromkeys("\u2028\u2029", "\n")
_AS_GIVEN = str.maketrans({_NO_BREAK_SPACE: " ", _WORD_JOINER: "", **_QT_LINE_ENDS})
_UNITS = "%|µm|nm|Å|K|h|s|min|au|km|mag|mol|[kMG]B|degrees|micron|pixels|px"
_SPACES_IN_A_VALUE = re.compile(
    rf"""
    [ ](?=[±=<>][ ]) | (?<=[ ][±=<>])[ ]                    # 0.95 ± 0.02, p = 0.6
    | (?<=\d)[ ](?=(?:{_UNITS})(?!\w))                      # 0.95 µm
    | (?<=mol)[ ](?=%) | (?<=%)[ ](?=deep|rms)              # 25 mol %, 6 % deep
    | (?<=\b[A-Z])[ ](?=\d+(?:%|[ ]±))                      # a class and its share: S 45%
    | (?<=\d\))[ ](?=[A-Z])                                 # (433) Eros
    """,
    re.VERBOSE,
)
_SIGNS_IN_A_VALUE = re.compile(r"(?<=\d)–(?=\d)|(?<=%)/|(?<=\bS)/(?=N\b)")  # 1–2, %/µm, S/N


class WrappingLabel(QLabel):
    """A label that wraps, can be copied from, and never reads its text as markup.

    `tone` gives the colour of its text in a theme, if that is not the usual one.
    """

    def __init__(self, tone: Callable[[QPalette], QColor] | None = None) -> None:
        self._tone = tone
        self._text = ""
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)  # A long path must not widen it.
        self.setSizePolicy(policy)
        if tone:
            self.setForegroundRole(_TONED)
            self._take_tone()

    def setText(self, text: str) -> None:
        """Show text, with each number kept on one line with its error and its unit."""
        self._text = text
        joined = _SPACES_IN_A_VALUE.sub(_NO_BREAK_SPACE, text)
        super().setText(_SIGNS_IN_A_VALUE.sub(rf"\g<0>{_WORD_JOINER}", joined))

    def text(self) -> str:
        """Return the text as it was given."""
        return self._text

    def clear(self) -> None:
        """Show nothing."""
        self.setText("")

    def changeEvent(self, event: QEvent) -> None:
        """Follow a change of the theme."""
        if event.type() == QEvent.Type.PaletteChange:
            self._take_tone()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Copy at the usual key."""
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Offer to copy."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Copy").triggered.connect(self._copy)
        menu.popup(event.globalPos())

    def _copy(self) -> None:
        """Copy the selection, or else all the text, without the signs that hold it together."""
        selected = self.selectedText().translate(_AS_GIVEN)
        QGuiApplication.clipboard().setText(selected or self._text)

    def _take_tone(self) -> None:
        if self._tone:
            own = QPalette()
            own.setColor(_TONED, self._tone(self.palette()))
            self.setPalette(own)
