"""The population's table. It holds row numbers only, so 60,000 rows cost no more than ten."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from asterview.gui.shell.entry_list import Index
from asterview.spectra.block_sequence import Positions
from asterview.workspace.population import AXES, Population

COLUMNS = ("number", "name", "class", *AXES)
_Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PopulationModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.population = Population([])
        self.rows: Positions = np.empty(0, np.intp)

    def show(self, population: Population, rows: Positions) -> None:
        self.beginResetModel()
        self.population, self.rows = population, rows
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (0, _Role.ToolTipRole):
            if quantity := AXES.get(COLUMNS[section]):
                return quantity.label if role else quantity.heading
            return COLUMNS[section].capitalize()
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (0, _Role.DecorationRole, _Role.TextAlignmentRole):
            return None
        key, row = COLUMNS[index.column()], self.rows[index.row()]
        result = self.population.results[row]
        if role == _Role.DecorationRole:
            return QColor(result.colour) if key == "class" else None
        if role == _Role.TextAlignmentRole:
            return None if key in ("name", "class") else _RIGHT
        if key == "name":
            return result.spectrum.asteroid.name or result.spectrum.short_source
        if key == "class":
            return result.class_ + "?" * (result.status in ("uncertain", "forced")) or "–"
        value = self.population.values[key][row]
        digits = AXES[key].digits if key in AXES else 0
        return "" if np.isnan(value) else f"{value:.{digits}f}"


class PopulationTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.cells = PopulationModel(self)
        self.setModel(self.cells)
        self.setAccessibleName("Population")
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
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
        header = self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return COLUMNS[header.sortIndicatorSection()], descending

    def selected_rows(self) -> Positions:
        """In the population."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = self.cells.rows
        return np.concatenate([rows[:0], *(rows[s.top() : s.bottom() + 1] for s in spans)])

    def show_rows(self, population: Population, rows: Positions, selected: Positions) -> None:
        """Several selected rows move to the top, where they can be seen together."""
        chosen = np.isin(rows, selected)
        if chosen.sum() > 1:
            rows, chosen = np.append(rows[chosen], rows[~chosen]), np.sort(chosen)[::-1]
        self.cells.show(population, rows)
        if len(places := np.flatnonzero(chosen).tolist()):
            first = self.cells.index(places[0], 0)
            span = QItemSelection(first, self.cells.index(places[-1], len(COLUMNS) - 1))
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.selectionModel().select(span, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self.scrollTo(first)
