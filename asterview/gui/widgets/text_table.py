"""A table of a few rows of text."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem

_READ_ONLY = QTableWidgetItem().flags() & ~Qt.ItemFlag.ItemIsEditable


class TextTable(QTableWidget):
    """A table of text whose rows are selected one at a time. `name` is for screen readers."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_rows(
        self, heading: Sequence[str], rows: Sequence[Sequence[str]], editable: Sequence[int] = ()
    ) -> None:
        """Replace the table's text. `editable` numbers the columns that may be edited."""
        self.setRowCount(len(rows))
        self.setColumnCount(len(heading))
        self.setHorizontalHeaderLabels([f"{text}  " for text in heading])
        self.horizontalHeader().setVisible(any(heading))
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                item = QTableWidgetItem(text)
                if column not in editable:
                    item.setFlags(_READ_ONLY)
                self.setItem(row, column, item)
        for column in range(len(heading) - 1):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, self.columnWidth(column) + 8)

    def put_choice(
        self,
        row: int,
        column: int,
        choices: Sequence[str],
        chosen: str,
        on_choice: Callable[[str], object],
    ) -> None:
        """Put a drop-down list in a cell. `on_choice` gets the text that the user picks."""
        box = QComboBox()
        box.addItems(choices)
        box.setCurrentText(chosen)
        box.textActivated.connect(on_choice)
        box.installEventFilter(_WheelPasser(box))  # Scrolling the rows must change no choice.
        self.setCellWidget(row, column, box)
        self.setColumnWidth(column, box.sizeHint().width())

    def add_to_selection(self, row: int) -> None:
        """Select a row, and leave the others as they are."""
        flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
        self.selectionModel().select(self.model().index(row, 0), flags)

    def text_at(self, row: int, column: int) -> str:
        """Return a cell's text, which is empty if there is no such cell."""
        item = self.item(row, column)
        return item.text() if item else ""


class _WheelPasser(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep a turn of the wheel from a widget, and leave it to the widget's parent."""
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True
