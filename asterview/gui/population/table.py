"""The population's table. It holds row numbers only, so 60,000 rows cost no more than ten."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from asterview.spectra.block_sequence import Positions
from asterview.workspace.population import AXES, Population

COLUMNS = ("number", "name", "class", *AXES)
_TEXT_COLUMNS = ("name", "class")
_Index = QModelIndex | QPersistentModelIndex
_TEXT = Qt.ItemDataRole.DisplayRole
_TIP = Qt.ItemDataRole.ToolTipRole
_SWATCH = Qt.ItemDataRole.DecorationRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROW_PADDING = 6  # Pixels.


class PopulationModel(QAbstractTableModel):
    """The cells of some `rows` of a `population`, in the order in which they are shown."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.population = Population([])
        self.rows: Positions = np.empty(0, np.intp)

    def show(self, population: Population, rows: Positions) -> None:
        """Replace all the rows."""
        self.beginResetModel()
        self.population = population
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        """Count the rows that are shown."""
        return len(self.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        """Count the columns."""
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        """Return a column's heading, or its label as a tool tip."""
        if role not in (_TEXT, _TIP) or orientation != Qt.Orientation.Horizontal:
            return None
        key = COLUMNS[section]
        if key not in AXES:
            return key.capitalize()
        return AXES[key].heading if role == _TEXT else AXES[key].label

    def data(self, index: _Index, role: int = _TEXT) -> Any:
        """Return a cell's text, its alignment or its class's colour."""
        if role not in (_TEXT, _SWATCH, _ALIGNMENT):
            return None
        key = COLUMNS[index.column()]
        row = int(self.rows[index.row()])
        if role == _TEXT:
            return self._text(key, row)
        if role == _ALIGNMENT:
            return None if key in _TEXT_COLUMNS else _RIGHT
        if key == "class":
            return QColor(self.population.colour_of(self.population.classes[row]))
        return None

    def _text(self, key: str, row: int) -> str:
        if key not in _TEXT_COLUMNS:
            value = self.population.values[key][row]
            digits = AXES[key].digits if key in AXES else 0
            return "" if np.isnan(value) else f"{value:.{digits}f}"
        result = self.population.results[row]
        if key == "name":
            return result.spectrum.asteroid.name or result.spectrum.short_source
        if result.status == "refused":
            return "–"
        return result.class_ if result.status == "ok" else f"{result.class_}?"


class PopulationTable(QTableView):
    """A table of a population's rows. Its owner sorts them, as `order` says."""

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.cells = PopulationModel(self)
        self.setModel(self.cells)
        self.setAccessibleName("Population")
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
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("Diameter  "))
        header.setSectionResizeMode(COLUMNS.index("name"), QHeaderView.ResizeMode.Stretch)

    @property
    def order(self) -> tuple[str, bool]:
        """The column that the user sorts by, and whether its values are to fall."""
        header = self.horizontalHeader()
        is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return COLUMNS[header.sortIndicatorSection()], is_descending

    def selected_rows(self) -> Positions:
        """Return the selected rows, as the population numbers them."""
        selection = self.selectionModel().selection()
        runs = [np.empty(0, np.intp)]
        for place in range(selection.count()):
            span = selection.at(place)
            runs.append(self.cells.rows[span.top() : span.bottom() + 1])
        return np.concatenate(runs)

    def show_rows(self, population: Population, rows: Positions, selected: Positions) -> None:
        """Show rows. If several are selected they move to the top, to be seen together."""
        is_selected = np.isin(rows, selected)
        places = np.flatnonzero(is_selected)
        if len(places) > 1:
            rows = np.concatenate([rows[is_selected], rows[~is_selected]])
            places = np.arange(len(places))
        self.cells.show(population, rows)
        if len(places):
            self._select(int(places[0]), int(places[-1]))

    def _select(self, top: int, bottom: int) -> None:
        first = self.cells.index(top, 0)
        span = QItemSelection(first, self.cells.index(bottom, len(COLUMNS) - 1))
        self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(span, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(first)
