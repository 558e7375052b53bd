"""The spectra of one series. Their times and their group can be edited in place."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTableWidgetItem

from asterview.charts.chart import Ids
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.gui.widgets.style import percent
from asterview.gui.widgets.text_table import TextTable
from asterview.spectra.times import format_time
from asterview.workspace.entries import Entry
from asterview.workspace.rotation import Rotation
from asterview.workspace.workspace import Workspace

_HEADING = ("Phase", "Class", "UTC", "Group", "Airmass", "Sun (°)", "Spectrum")
_PHASE = _HEADING.index("Phase")
_TIME = _HEADING.index("UTC")
_GROUP = _HEADING.index("Group")
_AIRMASS = _HEADING.index("Airmass")
_PHASE_ANGLE = _HEADING.index("Sun (°)")
_TIPS = {
    _PHASE: "Rotational phase. One with ? is too uncertain to be compared with the others",
    _GROUP: "Spectra are compared if they have the same group",
    _PHASE_ANGLE: "Solar phase angle",
}
_WIDEST_PHASE = "0.000?"  # It sets the column's width until the phases are shown.


class RotationTable(TextTable):
    """A row for each spectrum that the Rotation tab compares."""

    refused = Signal(object)  # error

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Spectra of this asteroid")
        self._workspace = workspace
        self._entries: Sequence[Entry] = ()
        self.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.setEditTriggers(
            TextTable.EditTrigger.DoubleClicked | TextTable.EditTrigger.EditKeyPressed
        )
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setToolTip("Double-click a time or a group to change it")
        self.itemChanged.connect(self._on_edit)

    def show_series(self, entries: Sequence[Entry], rotation: Rotation) -> None:
        """Fill every column but that of the phases."""
        self._entries = entries
        series = rotation.series
        airmasses = series.conditions.airmass
        phase_angles = series.conditions.phase_angle
        rows = []
        for row, (entry, result) in enumerate(zip(entries, series.results, strict=True)):
            cells = [
                _WIDEST_PHASE,
                _class_of(result),
                format_time(result.spectrum.time),
                entry.group_name,
                _number(airmasses[row]),
                _number(phase_angles[row]),
                entry.short_source,
            ]
            rows.append(cells)
        with QSignalBlocker(self):
            for column in (_AIRMASS, _PHASE_ANGLE):
                self.showColumn(column)  # A hidden one would not be given its width.
            self.show_rows(_HEADING, rows, editable=(_TIME, _GROUP))
            for column, tip in _TIPS.items():
                if heading := self.horizontalHeaderItem(column):
                    heading.setToolTip(tip)
            self.setColumnHidden(_AIRMASS, bool(np.isnan(airmasses).all()))
            self.setColumnHidden(_PHASE_ANGLE, bool(np.isnan(phase_angles).all()))

    def show_phases(self, rotation: Rotation) -> None:
        """Fill the column of the phases. One that is too unsure to be compared gets a `?`."""
        phases = rotation.phases
        with QSignalBlocker(self):
            for row, (phase, linked) in enumerate(zip(phases.values, phases.linked, strict=True)):
                item = self.item(row, _PHASE)
                if item:
                    item.setText(_phase(phase, linked))

    def selected_rows(self) -> Ids:
        """Return the positions of the selected rows."""
        return np.array([index.row() for index in self.selectionModel().selectedRows()], np.intp)

    def select_rows(self, rows: Ids) -> None:
        """Select just these rows, and scroll to the first."""
        with QSignalBlocker(self):
            self.clearSelection()
            for row in rows.tolist():
                self.add_to_selection(row)
        if len(rows):
            self.scrollTo(self.model().index(int(rows[0]), 0))
        self.itemSelectionChanged.emit()

    def _on_edit(self, item: QTableWidgetItem) -> None:
        entry = self._entries[item.row()]
        text = item.data(Qt.ItemDataRole.EditRole).strip()
        try:
            if item.column() == _GROUP:
                self._workspace.group(entry, text)
            else:
                self._workspace.edit(entry, time=text)
        except AsterViewError as error:
            self.refused.emit(error)
        self._show_what_was_kept(item, entry)

    def _show_what_was_kept(self, item: QTableWidgetItem, edited: Entry) -> None:
        entry = self._workspace.entries.with_id(edited.id)
        if entry and entry.spectrum:
            is_group = item.column() == _GROUP
            with QSignalBlocker(self):
                item.setText(entry.group_name if is_group else format_time(entry.spectrum.time))


def _class_of(result: Result) -> str:
    if result.probability is None:
        return "–"
    return f"{result.class_} {percent(result.probability)}"


def _number(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.2f}"


def _phase(phase: float, linked: bool) -> str:
    if np.isnan(phase):
        return ""
    return f"{phase:.3f}" if linked else f"{phase:.3f}?"
