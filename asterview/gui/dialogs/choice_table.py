"""A table with drop-down lists, which can be scrolled without changing them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject

from asterview.gui.widgets.text_table import TextTable


class ChoiceTable(TextTable):
    """A table in which the wheel scrolls the rows, even with the pointer on a drop-down list."""

    def put_choice(
        self,
        row: int,
        column: int,
        choices: Sequence[str],
        chosen: str,
        on_choice: Callable[[str], object],
    ) -> None:
        """Put a drop-down list in a cell. `on_choice` gets the text that the user picks."""
        super().put_choice(row, column, choices, chosen, on_choice)
        box = self.cellWidget(row, column)
        box.installEventFilter(_WheelPasser(box))


class _WheelPasser(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep a turn of the wheel from a widget, and leave it to the widget's parent."""
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True
