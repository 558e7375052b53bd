"""A file's table as it was parsed, for choosing its columns and unit."""

from contextlib import suppress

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
from asterview.readers.table import Table
from asterview.workspace.entries import Entry

_ROWS_SHOWN = 50
_COLUMNS_SHOWN = 100


class ImportPreview(QDialog):
    def __init__(self, parent: QWidget, entry: Entry, table: Table) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns and unit")
        self.resize(620, 480)
        columns = table.columns[:_COLUMNS_SHOWN]
        titles = [f"{i}: {c.name}" if c.name else f"column {i}" for i, c in enumerate(columns, 1)]
        self.cells = QTableWidget(min(len(columns[0].values), _ROWS_SHOWN), len(columns))
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setHorizontalHeaderLabels(titles)
        for position, column in enumerate(columns):
            for row, value in enumerate(column.values[:_ROWS_SHOWN]):
                text = (
                    str(value) if not column.numeric else "" if np.isnan(value) else f"{value:.7g}"
                )
                self.cells.setItem(row, position, QTableWidgetItem(text))
        self.cells.resizeColumnsToContents()

        self.wavelength, self.reflectance, self.error, self.unit = (QComboBox() for _ in range(4))
        self.error.addItem("none", "")
        boxes = (self.wavelength, self.reflectance, self.error)
        for box in boxes:
            for position, (title, column) in enumerate(zip(titles, columns, strict=True), 1):
                if column.numeric:
                    box.addItem(title, str(position))
        for box, key in zip(boxes, entry.options.columns or _inferred(table, entry), strict=False):
            box.setCurrentIndex(max(box.findData(key), 0))
        self.unit.addItem("infer from the values", "")
        for unit in ("micron", "nm", "Angstrom"):
            self.unit.addItem(unit, unit)
        self.unit.setCurrentIndex(max(self.unit.findData(entry.options.unit), 0))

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
        chosen = (box.currentData() for box in (self.wavelength, self.reflectance, self.error))
        return ReadOptions(tuple(filter(None, chosen)), self.unit.currentData())


def _inferred(table: Table, entry: Entry) -> list[str]:
    with suppress(ReadError):
        found = find_series(table)
        labelled = zip(found, series_labels(found), strict=True)
        series = next((s for s, label in labelled if f"{label}]" in entry.short_source), found[0])
        positions = {id(column): str(i) for i, column in enumerate(table.columns, 1)}
        chosen = (series.wavelength, series.reflectance, series.error)
        return [positions.get(id(column), "") for column in chosen]
    return ["1", "2"]
