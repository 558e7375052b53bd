"""The population's table. It holds row numbers only, so 60,000 rows cost no more than ten."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView, QWidget

from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import Positions
from asterview.workspace.population.table import Population

_Index = QModelIndex | QPersistentModelIndex
_TEXT = Qt.ItemDataRole.DisplayRole
_TIP = Qt.ItemDataRole.ToolTipRole
_SWATCH = Qt.ItemDataRole.DecorationRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CLASS_COLUMNS = ("class", "own_class")
_ROW_PADDING = 6  # Pixels.
_COLUMN_PADDING = 20  # Pixels, with room for the mark of the order.
_WIDE_CELLS = {
    "name": "Simulated V type",
    "published": "M, X, Xk, Xc",
    "family": "Flora, Baptistina",
    "status": "uncertain",
}
_USUAL_CELL = "0.000"


class PopulationModel(QAbstractTableModel):
    """The cells of some `rows` of a `population`, in the order in which they are shown."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.population = Population([])
        self.rows: Positions = np.empty(0, np.intp)
        self.keys: list[str] = []

    def show(self, population: Population, rows: Positions, keys: list[str]) -> None:
        """Replace all the rows and columns."""
        self.beginResetModel()
        self.population = population
        self.rows = rows
        self.keys = keys
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        """Count the rows that are shown."""
        return len(self.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        """Count the columns."""
        return len(self.keys)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        """Return a column's heading, or its label as a tool tip."""
        if role not in (_TEXT, _TIP) or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.population.columns[self.keys[section]]
        return column.heading if role == _TEXT else column.label

    def data(self, index: _Index, role: int = _TEXT) -> Any:
        """Return a cell's text, its alignment or its class's colour."""
        if role not in (_TEXT, _SWATCH, _ALIGNMENT):
            return None
        population = self.population
        key = self.keys[index.column()]
        if role == _ALIGNMENT:
            return _RIGHT if key in population.values else None
        if role == _SWATCH and key not in _CLASS_COLUMNS:
            return None
        row = int(self.rows[index.row()])
        text = population.shown_at(key, row)
        if role == _SWATCH:
            return QColor(population.colour_of(text))
        if key == "class" and population.shown_at("status", row) != "ok":
            return f"{text}?" if text else "–"
        return text


class PopulationTable(QTableView):
    """A table of a population's rows. The columns with the keys in `first` lead the others."""

    def __init__(self, first: Sequence[str] = ()) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._first = first
        self._order = ("number", False)
        self.cells = PopulationModel(self)
        self.setModel(self.cells)
        self.setAccessibleName("Population")
        self.setToolTip("Return, or a double click, opens a row")
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + _ROW_PADDING)

        header = self.horizontalHeader()
        # With the table's own, it would ask about every selected cell each time that it is painted.
        header.setSelectionModel(QItemSelectionModel(self.cells, self))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._note_order)

    def set_order(self, key: str, descending: bool) -> None:
        """Choose the column that the next `show_rows` sorts by."""
        self._order = (key, descending)

    def _note_order(self, section: int, order: Qt.SortOrder) -> None:
        self._order = (self.cells.keys[section], order == Qt.SortOrder.DescendingOrder)

    def asteroid_at(self, index: QModelIndex) -> Asteroid:
        """Return the asteroid of a cell's row."""
        return self.cells.population.results[int(self.cells.rows[index.row()])].spectrum.asteroid

    def selected_rows(self) -> Positions:
        """Return the selected rows, as the population numbers them."""
        selection = self.selectionModel().selection()
        runs = [np.empty(0, np.intp)]
        for place in range(selection.count()):
            span = selection.at(place)
            runs.append(self.cells.rows[span.top() : span.bottom() + 1])
        return np.concatenate(runs)

    def show_rows(self, population: Population, rows: Positions, selected: Positions) -> None:
        """Show rows, sorted. If several are selected they move to the top, to be seen together."""
        if self._order[0] not in population.columns:
            self._order = ("number", False)
        rows = population.ordered(rows, *self._order)
        is_selected = np.isin(rows, selected)
        places = np.flatnonzero(is_selected)
        if len(places) > 1:
            rows = np.concatenate([rows[is_selected], rows[~is_selected]])
            places = np.arange(len(places))
        keys = list(dict.fromkeys([*self._first, *population.columns]))
        has_new_columns = keys != self.cells.keys
        self.cells.show(population, rows, keys)
        if has_new_columns:
            self._fit_columns()
        self._show_order()
        if len(places):
            self._select(int(places[0]), int(places[-1]))

    def _fit_columns(self) -> None:
        """Size each by its heading and a typical cell, since Qt would ask about a thousand rows."""
        width_of = self.fontMetrics().horizontalAdvance
        for place, key in enumerate(self.cells.keys):
            texts = (self.cells.population.columns[key].heading, _WIDE_CELLS.get(key, _USUAL_CELL))
            self.setColumnWidth(place, max(map(width_of, texts)) + _COLUMN_PADDING)

    def _show_order(self) -> None:
        key, descending = self._order
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        with QSignalBlocker(self.horizontalHeader()):
            self.horizontalHeader().setSortIndicator(self.cells.keys.index(key), order)

    def _select(self, top: int, bottom: int) -> None:
        first = self.cells.index(top, max(self.columnAt(0), 0))  # So it does not scroll sideways.
        span = QItemSelection(
            self.cells.index(top, 0), self.cells.index(bottom, len(self.cells.keys) - 1)
        )
        self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(span, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(first)
