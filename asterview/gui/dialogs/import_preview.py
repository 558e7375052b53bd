"""A file's table as it was parsed, for choosing its columns and unit, or its filters."""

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
from asterview.gui.widgets.style import plain_label, sentence
from asterview.readers import ReadOptions
from asterview.readers.colour_headings import possible_systems
from asterview.readers.colour_tables import photometry_of
from asterview.readers.series import find_series, series_labels
from asterview.readers.table import Column, Table
from asterview.spectra.filters import MOST_BANDS, filter_systems
from asterview.workspace.entries import Entry

# How much of the table the preview holds. Both are our choice.
_ROWS_SHOWN = 50
_COLUMNS_SHOWN = 100


class ImportPreview(QDialog):
    """The dialog that shows a table's first rows and asks how to read it.

    A table of colours needs only its filter system. A few points may be filters too.
    """

    def __init__(self, parent: QWidget, entry: Entry, table: Table) -> None:
        super().__init__(parent)
        photometry = photometry_of(table, entry.options)
        self._is_of_colours = bool(photometry)
        self.setWindowTitle("Filters" if photometry else "Columns and unit")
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

        self.filters = QComboBox(placeholderText="Choose the filter system")
        if not photometry:
            self.filters.addItem("none: it is a spectrum", "")
        for system in possible_systems(photometry) or filter_systems().values():
            self.filters.addItem(system.title, system.key)
        known = entry.spectrum.filters if entry.spectrum else ""
        self.filters.setCurrentIndex(self.filters.findData(known))
        self._lay_out(entry, may_be_filters=len(columns[0].values) <= MOST_BANDS)

    def _lay_out(self, entry: Entry, may_be_filters: bool) -> None:
        form = QFormLayout()
        if not self._is_of_colours:
            form.addRow("&Wavelength", self.wavelength)
            form.addRow("&Unit", self.unit)
            form.addRow("&Reflectance", self.reflectance)
            form.addRow("&Error", self.error)
        if self._is_of_colours or may_be_filters:
            form.addRow("&Filters", self.filters)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        # No system is offered as a default, since a wrong one gives wrong classes.
        ok = buttons.button(standard.Ok)
        ok.setEnabled(self.filters.currentIndex() >= 0)
        self.filters.currentIndexChanged.connect(lambda: ok.setEnabled(True))
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(f"Choose how to read {entry.short_source}", bold=True))
        if entry.problem:
            layout.addWidget(plain_label(sentence(str(entry.problem))))
        layout.addWidget(self.cells)
        layout.addLayout(form)
        layout.addWidget(buttons)

    def options(self) -> ReadOptions:
        """Return the columns, the unit and the filters that are chosen."""
        filters = self.filters.currentData() or ""
        if self._is_of_colours:
            return ReadOptions(filters=filters)
        boxes = (self.wavelength, self.reflectance, self.error)
        columns = tuple(box.currentData() for box in boxes if box.currentData())
        return ReadOptions(columns, self.unit.currentData(), filters=filters)


def _title_of(column: Column, position: int) -> str:
    return f"{position}: {column.name}" if column.name else f"column {position}"


def _first_rows(columns: Sequence[Column], titles: list[str]) -> QTableWidget:
    cells = QTableWidget(min(len(columns[0].values), _ROWS_SHOWN), len(columns))
    cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    cells.setHorizontalHeaderLabels(titles)
    cells.setAccessibleName("The first rows")
    cells.setTabKeyNavigation(False)  # Or Tab would never reach the choices below.
    cells.verticalHeader().setDefaultSectionSize(cells.fontMetrics().height() + 6)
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
