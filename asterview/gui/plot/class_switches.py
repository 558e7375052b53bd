"""One button for each class, which puts it on a plot."""

from collections.abc import Container

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from asterview.classification.taxonomy import LETTERS, MEANINGS
from asterview.gui.widgets import style


class _Switch(QAbstractButton):
    def __init__(self, letter: str) -> None:
        super().__init__()
        self.setText(letter)
        self.setCheckable(True)
        self.setToolTip(f"{letter}: {MEANINGS[letter]}")
        side = self.fontMetrics().height() + 10
        self.setFixedSize(QSize(side, side))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().windowText().color())
            box = QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
            style.paint_badge(painter, box, self.text(), self.isChecked())
            if self.hasFocus():
                painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 5, 5)


class ClassSwitches(QWidget):
    switched = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {letter: _Switch(letter) for letter in LETTERS}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for letter, button in self.buttons.items():
            layout.addWidget(button)
            button.clicked.connect(lambda on, letter=letter: self.switched.emit(letter, on))

    @property
    def checked(self) -> list[str]:
        return [letter for letter, button in self.buttons.items() if button.isChecked()]

    def offer(self, letters: Container[str], checked: Container[str]) -> None:
        for letter, button in self.buttons.items():
            button.setVisible(letter in letters)
            button.setChecked(letter in letters and letter in checked)
