"""A button whose menu puts the means of subclasses on a plot."""

from collections.abc import Container, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton


class SubclassMenu(QToolButton):
    """A menu with a check mark for each subclass. `switched` gives a name and its new state."""

    switched = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.setText("Subclasses")
        self.setAccessibleName("Means of subclasses")
        self.setToolTip("Plot the mean of a subclass")
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.choices = QMenu(self)
        self.choices.triggered.connect(self._on_choice)
        self.setMenu(self.choices)

    @property
    def checked(self) -> list[str]:
        """The names of the subclasses that are switched on."""
        return [action.data() for action in self.choices.actions() if action.isChecked()]

    def offer(self, names: Sequence[str], checked: Container[str]) -> None:
        """List these subclasses, and turn on those in `checked`. Without any, the button hides."""
        self.choices.clear()
        for name in names:
            action = self.choices.addAction(name)
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in checked)
        self.setVisible(bool(names))

    def _on_choice(self, action: QAction) -> None:
        self.switched.emit(action.data(), action.isChecked())
