"""A file's table as it was parsed, for choosing its columns and unit."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asterview.errors import ReadError
from asterview.gui.widgets.style import plain_label
from asterview.readers import ReadOptions
from asterview.readers.series import find_series, series_labels
from asterview.readers.table import Column, Table
from asterview.workspace.entries import Entry

# How much of the table the preview holds. Both are our choice.
_ROWS_SHOWN = 50
_COLUMNS_SHOWN = 100


class ImportPreview(QDialog):
    """The dialog that shows a table's first rows and asks for its columns and unit."""

    def __init__(self, parent: QWidget, entry: Entry, table: Table) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns and unit")
        self.resize(620, 480)
        columns = table.columns[:_COLUMNS_SHOWN]
        titles = [_title_of(column, position) for position, column in enumerate(columns, 1)]
        self.cells = _first_rows(columns, titles)

        self.wavelength = QComboBox()
        self.reflectance = QComboBox()
        self.error = QComboBox()
        self.unit = QComboBox()
        self.error.addItem("none", "")
        boxes = (self.wavelength, self.reflectance, self.error)
        for box in boxes:
            for position, (title, column) in enumerate(zip(titles, columns, strict=True), 1):
                if column.numeric:
                    box.addItem(title, str(position))
        chosen = entry.options.columns or _inferred(table, entry)
        for box, key in zip(boxes, chosen, strict=False):
            _select_or_first(box, key)
        self.unit.addItem("infer from the values", "")
        for unit in ("micron", "nm", "Angstrom"):
            self.unit.addItem(unit, unit)
        _select_or_first(self.unit, entry.options.unit)
        self._lay_out(entry)

    def _lay_out(self, entry: Entry) -> None:
        form = QFormLayout()
        form.addRow("&Wavelength", self.wavelength)
        form.addRow("&Unit", self.unit)
        form.addRow("&Reflectance", self.reflectance)
        form.addRow("&Error", self.error)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        cause = f": {entry.problem}" if entry.problem else ""
        layout.addWidget(plain_label(f"{entry.short_source}{cause}"))
        layout.addWidget(self.cells)
        layout.addLayout(form)
        layout.addWidget(buttons)

    def options(self) -> ReadOptions:
        """Return the columns and the unit that are chosen."""
        boxes = (self.wavelength, self.reflectance, self.error)
        columns = tuple(box.currentData() for box in boxes if box.currentData())
        return ReadOptions(columns, self.unit.currentData())


def _title_of(column: Column, position: int) -> str:
    return f"{position}: {column.name}" if column.name else f"column {position}"


def _first_rows(columns: Sequence[Column], titles: list[str]) -> QTableWidget:
    cells = QTableWidget(min(len(columns[0].values), _ROWS_SHOWN), len(columns))
    cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    cells.setHorizontalHeaderLabels(titles)
    for position, column in enumerate(columns):
        for row, value in enumerate(column.values[:_ROWS_SHOWN]):
            if not column.numeric:
                text = str(value)
            elif np.isnan(value):
                text = ""
            else:
                text = f"{value:.7g}"
            cells.setItem(row, position, QTableWidgetItem(text))
    cells.resizeColumnsToContents()
    return cells


def _select_or_first(box: QComboBox, key: str) -> None:
    box.setCurrentIndex(max(box.findData(key), 0))


def _inferred(table: Table, entry: Entry) -> list[str]:
    """Return the positions, from 1, of the columns that the reader takes for this entry."""
    try:
        found = find_series(table)
        labels = series_labels(found)
    except ReadError:
        return ["1", "2"]
    series = found[0]
    for candidate, label in zip(found, labels, strict=True):
        if f"{label}]" in entry.short_source:
            series = candidate
            break
    positions = {id(column): str(position) for position, column in enumerate(table.columns, 1)}
    chosen = (series.wavelength, series.reflectance, series.error)
    return [positions.get(id(column), "") for column in chosen]
