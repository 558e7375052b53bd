"""One button for each class, which puts its mean on the plot."""

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QLabel, QWidget

from asterview.classification.result import Result
from asterview.classification.taxonomy import LETTERS, MEANINGS
from asterview.gui import style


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
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {letter: _Switch(letter) for letter in LETTERS}
        self._pinned: set[str] = set()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(QLabel("Mean ± 1σ: "))
        for button in self.buttons.values():
            layout.addWidget(button)
            button.clicked.connect(self._on_click)

    @property
    def checked(self) -> list[str]:
        return [letter for letter, button in self.buttons.items() if button.isChecked()]

    def offer(self, result: Result) -> None:
        """Switch on the likeliest classes, and those that the user switched on before."""
        chances = result.probabilities
        likeliest = sorted(chances, key=chances.__getitem__, reverse=True)
        wanted = {*likeliest[:2], *result.plausible, *self._pinned}
        for letter, button in self.buttons.items():
            known = letter in result.model.classes
            button.setVisible(known)
            button.setChecked(known and letter in wanted)

    def _on_click(self, checked: bool) -> None:
        button = self.sender()
        assert isinstance(button, _Switch)
        (self._pinned.add if checked else self._pinned.discard)(button.text())
        self.changed.emit()
