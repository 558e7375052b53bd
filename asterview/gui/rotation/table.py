"""The spectra of one series. Their times and their group can be edited in place."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QTableWidgetItem

from asterview.catalog.names import asteroid_called
from asterview.charts.chart import Ids
from asterview.errors import AsterViewError
from asterview.gui.widgets.style import percent
from asterview.gui.widgets.text_table import TextTable
from asterview.spectra.times import format_time, parse_time
from asterview.workspace.entries import Entry
from asterview.workspace.rotation import Rotation

_HEADING = ("Phase", "Class", "UTC", "Group", "Airmass", "Sun (°)", "Spectrum")
_PHASE, _TIME, _GROUP = map(_HEADING.index, ("Phase", "UTC", "Group"))


class RotationTable(TextTable):
    edited = Signal(object)  # entry
    refused = Signal(object)  # error

    def __init__(self) -> None:
        super().__init__("Spectra of this asteroid")
        self._entries: Sequence[Entry] = ()
        self.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.setEditTriggers(
            TextTable.EditTrigger.DoubleClicked | TextTable.EditTrigger.EditKeyPressed
        )
        self.setToolTip("Double-click a time or a group to change it")
        self.itemChanged.connect(self._on_edit)

    def show_series(self, entries: Sequence[Entry], rotation: Rotation) -> None:
        self._entries, series = entries, rotation.series
        conditions = series.conditions.airmass, series.conditions.phase_angle
        rows = [
            [
                "0.000?",
                f"{result.class_} {percent(result.probability)}" if result.probability else "–",
                format_time(result.spectrum.time),
                entry.group_name,
                *("" if np.isnan(value) else f"{value:.2f}" for value in values),
                entry.short_source,
            ]
            for entry, result, *values in zip(entries, series.results, *conditions, strict=True)
        ]
        self.blockSignals(True)
        self.show_rows(_HEADING, rows, editable=(_TIME, _GROUP))
        for column, values in enumerate(conditions, _GROUP + 1):
            self.setColumnHidden(column, bool(np.isnan(values).all()))
        self.blockSignals(False)

    def show_phases(self, rotation: Rotation) -> None:
        self.blockSignals(True)
        phases = rotation.phases
        for row, (phase, linked) in enumerate(zip(phases.values, phases.linked, strict=True)):
            if item := self.item(row, _PHASE):
                item.setText("" if np.isnan(phase) else f"{phase:.3f}" + "?" * (not linked))
        self.blockSignals(False)

    def selected_rows(self) -> Ids:
        return np.array([index.row() for index in self.selectionModel().selectedRows()], np.intp)

    def select_rows(self, rows: Ids) -> None:
        how = QItemSelectionModel.SelectionFlag
        self.blockSignals(True)
        self.clearSelection()
        for row in rows.tolist():
            self.selectionModel().select(self.model().index(row, 0), how.Select | how.Rows)
        self.blockSignals(False)
        if len(rows):
            self.scrollTo(self.model().index(int(rows[0]), 0))
        self.itemSelectionChanged.emit()

    def _on_edit(self, item: QTableWidgetItem) -> None:
        entry, text = self._entries[item.row()], item.data(Qt.ItemDataRole.EditRole).strip()
        if item.column() == _GROUP:
            named = asteroid_called(text)
            name = named.key if named.number else text
            entry.group = "" if name.upper() == entry.asteroid.key else name
        elif text and parse_time(text) is None:
            self.refused.emit(AsterViewError(f"“{text}” is not a time: write 2005-05-10 09:03:46"))
        else:
            entry.edit(time=parse_time(text))
        self.edited.emit(entry)
