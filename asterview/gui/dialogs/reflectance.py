"""Divide asteroids' flux by solar analogs, with each step in view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import isnan, nan
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QPushButton,
    QSpinBox,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asterview.charts.chart import Chart
from asterview.charts.reduction import reflectance_chart
from asterview.gui.dialogs.file_dialogs import ask_where_to_save
from asterview.gui.dialogs.tool_dialog import ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import row_of, sentence
from asterview.gui.widgets.text_table import TextTable
from asterview.outputs import refuse_to_overwrite
from asterview.progress import Progress
from asterview.readers import File, Input
from asterview.readers.text_output import as_text
from asterview.reduction import fluxes
from asterview.reduction.reflectance import Flux, Reflectance, to_reflectance
from asterview.workspace.spectrum_files import save_spectrum

_LANE = "reflectance"
_READING_LANE = "fluxes"
_ASTEROID = "asteroid"
_ANALOG = "analog"
_ROLES = (_ASTEROID, _ANALOG, "left out")
_HEADING = ("File", "Object", "Role", "Airmass", "Correct for extinction")
_ROLE_COLUMN = 2
_AIRMASS_COLUMN = 3
_CORRECTION_COLUMN = 4
# The range of the altitude field, and its value until a file gives one. Both are our choice.
_HIGHEST_ALTITUDE_METRES = 6000
_FIRST_ALTITUDE_METRES = 2000
_FORMATS = {"txt": "Text", "csv": "CSV", "tsv": "TSV", "ecsv": "ECSV"}


class ReflectanceDialog(ToolDialog):
    """The dialog that turns flux into reflectance. `made` gives the files for the list."""

    made = Signal(object)  # files

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent, "Flux to reflectance", 980)
        self.setAcceptDrops(True)
        self._jobs = jobs
        self.status = JobStatus(jobs, _LANE, _READING_LANE)
        self._fluxes: dict[str, Flux] = {}
        self._roles: dict[str, str] = {}
        self.results: dict[str, Reflectance] = {}
        self.table = TextTable("Flux files")
        self.canvas = Canvas()
        self.table.setFixedHeight(5 * (self.fontMetrics().height() + 7))
        self.table.setEditTriggers(TextTable.EditTrigger.AllEditTriggers)
        self.extinction = QComboBox()
        self.extinction.addItem("Model for the altitude", "")
        for site in fluxes.SITES:
            self.extinction.addItem(f"Site {site} (online)", site)
        self.extinction.addItem("A file…", None)
        self.altitude = QSpinBox(
            maximum=_HIGHEST_ALTITUDE_METRES,
            singleStep=100,
            suffix=" m",
            value=_FIRST_ALTITUDE_METRES,
        )
        self.add_button = QPushButton("&Add files…", autoDefault=False)
        self.clear_button = QPushButton("&Clear", autoDefault=False)
        self.save_button = QPushButton("&Save…", autoDefault=False)
        self.list_button = QPushButton("Add to the &list", autoDefault=False)
        self._lay_out()
        self._connect()
        self._clear()

    def _lay_out(self) -> None:
        layout = QVBoxLayout(self)
        air = ("&Extinction", self.extinction, "Al&titude", self.altitude)
        layout.addLayout(row_of(self.add_button, self.clear_button, None, *air))
        layout.addWidget(self.table)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(row_of(self.status, self.save_button, self.list_button, self.close_button))
        self.status.setSizePolicy(self.status.label.sizePolicy())

    def _connect(self) -> None:
        self.add_button.clicked.connect(
            lambda: self.add(QFileDialog.getOpenFileNames(self, "Add 1-D flux")[0])
        )
        self.clear_button.clicked.connect(self._clear)
        self.table.itemChanged.connect(self._on_edit)
        self.table.itemSelectionChanged.connect(self._draw)
        self.extinction.activated.connect(self._on_extinction)
        self.altitude.valueChanged.connect(lambda: self._divide())
        self.save_button.clicked.connect(self._choose_where)
        self.list_button.clicked.connect(self._add_to_list)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accept a drag of files, as a copy."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        """Add the local files that were dropped."""
        self.add([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def add(self, inputs: Sequence[Input]) -> None:
        """Read files of 1-D flux in the background, and list them in the table."""
        if inputs:
            read = partial(fluxes.read_fluxes, inputs)
            self._jobs.submit(_READING_LANE, lambda _: read(), self._list, self.status.complain)

    def save(self, path: Path) -> None:
        """Write the reflectance that is shown, but never over one of the flux files."""

        def work(found: Reflectance, _: Progress) -> str:
            refuse_to_overwrite(path, self._fluxes)
            save_spectrum(found.spectrum, path)
            return f"Saved {path}"

        shown = self._shown
        if shown:
            self._jobs.submit(
                _READING_LANE, partial(work, shown), self.status.say, self.status.complain
            )

    @property
    def _shown(self) -> Reflectance | None:
        chosen = list(self._fluxes)[self.table.currentRow()] if self._fluxes else ""
        return self.results.get(chosen) or next(iter(self.results.values()), None)

    def _list(self, new: list[Flux]) -> None:
        if not self._fluxes:
            self.altitude.setValue(round(fluxes.altitude_of(new)))
        for flux in new:
            source = flux.spectrum.source
            # A file that is added again keeps the user's corrections, unless it has changed.
            if source not in self._fluxes or not _is_same(flux, self._fluxes[source]):
                self._fluxes[source] = flux
            self._roles.setdefault(source, _ANALOG if fluxes.is_star(flux) else _ASTEROID)
        self._fill_table()
        self._divide()

    def _clear(self) -> None:
        self._fluxes.clear()
        self._roles.clear()
        self._fill_table()
        self._divide()

    def _fill_table(self) -> None:
        rows = [_cells_of(flux) for flux in self._fluxes.values()]
        self.table.blockSignals(True)
        self.table.show_rows(_HEADING, rows, editable=[_AIRMASS_COLUMN])
        for row, (source, flux) in enumerate(self._fluxes.items()):
            on_choice = partial(self._on_role, source)
            self.table.put_choice(row, _ROLE_COLUMN, _ROLES, self._roles[source], on_choice)
            item = self.table.item(row, _CORRECTION_COLUMN)
            if item:
                state = Qt.CheckState.Checked if flux.needs_correction else Qt.CheckState.Unchecked
                item.setCheckState(state)
        self.table.blockSignals(False)
        self.clear_button.setEnabled(bool(rows))

    def _on_role(self, source: str, role: str) -> None:
        self._roles[source] = role
        self._divide()

    def _on_edit(self, item: QTableWidgetItem) -> None:
        source, flux = list(self._fluxes.items())[item.row()]
        if item.column() == _CORRECTION_COLUMN:
            flux = replace(flux, needs_correction=item.checkState() == Qt.CheckState.Checked)
        else:
            flux = fluxes.with_airmass(flux, _typed_airmass(item.text()))
        self._fluxes[source] = flux
        self._divide()

    def _on_extinction(self) -> None:
        if self.extinction.currentData() is None:
            path = QFileDialog.getOpenFileName(self, "An extinction curve")[0]
            if path:
                self.extinction.insertItem(1, Path(path).name, path)
                self.extinction.setCurrentIndex(1)
            else:
                self.extinction.setCurrentIndex(0)
        self._divide()

    def _fluxes_in_role(self, role: str) -> dict[str, Flux]:
        return {
            source: flux for source, flux in self._fluxes.items() if self._roles[source] == role
        }

    def _divide(self) -> None:
        targets = self._fluxes_in_role(_ASTEROID)
        analogs = list(self._fluxes_in_role(_ANALOG).values())
        extinction = self.extinction.currentData()
        altitude = self.altitude.value()

        def work(_: Progress) -> dict[str, Reflectance]:
            curve = fluxes.find_extinction(extinction, altitude)
            return {
                source: to_reflectance(flux, analogs, curve) for source, flux in targets.items()
            }

        def fail(error: Exception) -> None:
            self._show({})
            self.status.complain(error)

        for button in (self.save_button, self.list_button):
            button.setEnabled(False)
        self._jobs.replace(_LANE, work, self._show, fail)

    def _show(self, results: dict[str, Reflectance]) -> None:
        self.results = results
        for button in (self.save_button, self.list_button):
            button.setEnabled(bool(results))
        self.status.say("Drop an asteroid's 1-D flux here, and that of one or more solar analogs.")
        self._draw()

    def _draw(self) -> None:
        found = self._shown
        if found:
            self.canvas.show_chart(reflectance_chart(found))
            self.status.say(sentence("; ".join(found.spectrum.notes[1:])))
        else:
            self.canvas.show_chart(Chart("", []))

    def _choose_where(self) -> None:
        found = self._shown
        if not found:
            return
        path = ask_where_to_save(self, "Save the reflectance", _name_of(found), _FORMATS)
        if path:
            self.save(path)

    def _add_to_list(self) -> None:
        files = []
        for source, found in self.results.items():
            path = Path(source).with_name(_name_of(found))
            files.append(File.from_text(as_text(found.spectrum), str(path)))
        self.made.emit(files)
        self.hide()


def _is_same(first: Flux, second: Flux) -> bool:
    return all(
        np.array_equal(getattr(first.spectrum, name), getattr(second.spectrum, name), True)
        for name in ("wavelength", "reflectance")
    )


def _cells_of(flux: Flux) -> list[str]:
    """Return a file's row of the table. A choice covers the role's cell, so that is empty."""
    airmass = flux.spectrum.airmass
    airmass_text = "" if isnan(airmass) else f"{airmass:.2f}"
    return [flux.name, str(flux.spectrum.asteroid), "", airmass_text, flux.why]


def _typed_airmass(text: str) -> float:
    """Read digits with at most one decimal point or comma. Anything else is NaN."""
    text = text.replace(",", ".")
    digits = text.replace(".", "", 1)
    return float(text) if digits.isdecimal() else nan


def _name_of(found: Reflectance) -> str:
    stem = found.target.flux.name.rpartition(".")[0] or "flux"
    return f"{stem}_reflectance.txt"
