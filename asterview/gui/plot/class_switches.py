"""One button for each class, which puts it on a plot."""

from collections.abc import Container, Iterable
from html import escape
from itertools import pairwise

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from asterview.classification.taxonomy import MainClass
from asterview.gui.widgets import style


class _Switch(QAbstractButton):
    def __init__(self, main_class: MainClass) -> None:
        super().__init__()
        self.main_class = main_class
        self.setText(main_class.name)
        self.setCheckable(True)
        self.setToolTip(f"<p>{main_class.name}: {escape(main_class.meaning)}</p>")
        height = self.fontMetrics().height() + 10
        width = max(height, self.fontMetrics().horizontalAdvance(main_class.name) + 14)
        self.setFixedSize(QSize(width, height))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the class's badge, filled if it is switched on."""
        with QPainter(self) as painter:
            painter.setPen(self.palette().windowText().color())
            box = QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
            style.paint_badge(painter, box, self.text(), self.main_class.colour, self.isChecked())
            if self.hasFocus():
                painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 5, 5)


class ClassSwitches(QWidget):
    """A row of badges, one for each class on offer. `switched` gives a name and its new state."""

    switched = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, _Switch] = {}
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(2)

    @property
    def checked(self) -> list[str]:
        """The names of the classes that are switched on."""
        return [name for name, button in self.buttons.items() if button.isChecked()]

    def offer(self, classes: Iterable[MainClass], checked: Container[str]) -> None:
        """Show a switch for each of these classes, and turn on those named in `checked`."""
        classes = list(classes)
        if classes != [button.main_class for button in self.buttons.values()]:
            self._replace_buttons(classes)
        for name, button in self.buttons.items():
            button.setChecked(name in checked)

    def _replace_buttons(self, classes: Iterable[MainClass]) -> None:
        for button in self.buttons.values():
            self._layout.removeWidget(button)
            button.hide()
            button.deleteLater()
        self.buttons = {main_class.name: _Switch(main_class) for main_class in classes}
        for name, button in self.buttons.items():
            self._layout.addWidget(button)
            button.clicked.connect(lambda on, name=name: self.switched.emit(name, on))
        # New widgets join the end of the tab order, and Qt moves them only to one that takes focus.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        in_order: list[QWidget] = [self, *self.buttons.values()]
        for earlier, later in pairwise(in_order):
            QWidget.setTabOrder(earlier, later)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
