"""Divide asteroids' flux by solar analogs, with each step in view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import isnan, nan
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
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

_LANE, _READING_LANE = "reflectance", "fluxes"
_ROLES = _ASTEROID, _ANALOG, _UNUSED = "asteroid", "analog", "left out"
_HEADING = ("File", "Object", "Role", "Airmass", "Correct for extinction")
_ROLE, _AIRMASS, _CORRECT = 2, 3, 4
_FORMATS = {"txt": "Text", "csv": "CSV", "tsv": "TSV", "ecsv": "ECSV"}


class ReflectanceDialog(QDialog):
    made = Signal(object)  # files

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent)
        self.setWindowTitle("Flux to reflectance")
        self.setAcceptDrops(True)
        self.resize(980, 680)
        self._jobs, self.status = jobs, JobStatus(jobs, _LANE, _READING_LANE)
        self._fluxes: dict[str, Flux] = {}
        self._roles: dict[str, str] = {}
        self.results: dict[str, Reflectance] = {}
        self.table, self.canvas = TextTable("Flux files"), Canvas()
        self.table.setFixedHeight(6 * (self.fontMetrics().height() + 7))
        self.table.setEditTriggers(TextTable.EditTrigger.AllEditTriggers)
        self.extinction = QComboBox()
        self.extinction.addItem("Model for the altitude", "")
        for site in fluxes.SITES:
            self.extinction.addItem(f"Site {site} (online)", site)
        self.extinction.addItem("A file…", None)
        self.altitude = QSpinBox(maximum=6000, singleStep=100, suffix=" m", value=2000)
        self.add_button, self.save_button, self.list_button = (
            QPushButton(text, autoDefault=False)
            for text in ("&Add files…", "&Save…", "Add to the &list")
        )
        layout = QVBoxLayout(self)
        layout.addLayout(
            row_of(
                self.add_button, None, "&Extinction", self.extinction, "Al&titude", self.altitude
            )
        )
        layout.addWidget(self.table)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(row_of(self.status, self.save_button, self.list_button))
        self.status.setSizePolicy(self.status.label.sizePolicy())

        self.add_button.clicked.connect(
            lambda: self.add(QFileDialog.getOpenFileNames(self, "Add 1-D flux")[0])
        )
        self.table.itemChanged.connect(self._on_edit)
        self.table.itemSelectionChanged.connect(self._draw)
        self.extinction.activated.connect(self._on_extinction)
        self.altitude.valueChanged.connect(lambda: self._divide())
        self.save_button.clicked.connect(self._choose_where)
        self.list_button.clicked.connect(self._add_to_list)
        self._divide()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        self.add([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def add(self, inputs: Sequence[Input]) -> None:
        if inputs:
            read = partial(fluxes.read_fluxes, inputs)
            self._jobs.submit(_READING_LANE, lambda _: read(), self._list, self.status.complain)

    def save(self, path: Path) -> None:
        def work(found: Reflectance, _: Progress) -> str:
            refuse_to_overwrite(path, self._fluxes)
            save_spectrum(found.spectrum, path)
            return f"Saved {path}"

        if shown := self._shown:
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
            self._fluxes.setdefault(source := flux.spectrum.source, flux)
            self._roles.setdefault(source, _ANALOG if fluxes.is_star(flux) else _ASTEROID)
        rows = [
            [
                f.name,
                str(f.spectrum.asteroid),
                "",
                "" if isnan(x := f.spectrum.airmass) else f"{x:g}",
                f.why,
            ]
            for f in self._fluxes.values()
        ]
        self.table.blockSignals(True)
        self.table.show_rows(_HEADING, rows, editable=[_AIRMASS])
        for row, (source, flux) in enumerate(self._fluxes.items()):
            self.table.put_choice(
                row, _ROLE, _ROLES, self._roles[source], partial(self._on_role, source)
            )
            if item := self.table.item(row, _CORRECT):
                item.setCheckState(Qt.CheckState(2 * flux.needs_correction))
        self.table.blockSignals(False)
        self._divide()

    def _on_role(self, source: str, role: str) -> None:
        self._roles[source] = role
        self._divide()

    def _on_edit(self, item: QTableWidgetItem) -> None:
        source, flux = list(self._fluxes.items())[item.row()]
        if item.column() == _CORRECT:
            flux = replace(flux, needs_correction=item.checkState() == Qt.CheckState.Checked)
        else:
            text = item.text().replace(",", ".")
            flux = fluxes.with_airmass(
                flux, float(text) if text.replace(".", "", 1).isdecimal() else nan
            )
        self._fluxes[source] = flux
        self._divide()

    def _on_extinction(self) -> None:
        if self.extinction.currentData() is None:
            path = QFileDialog.getOpenFileName(self, "An extinction curve")[0]
            if path:
                self.extinction.insertItem(1, Path(path).name, path)
            self.extinction.setCurrentIndex(1 if path else 0)
        self._divide()

    def _divide(self) -> None:
        targets, analogs = (
            {source: flux for source, flux in self._fluxes.items() if self._roles[source] == role}
            for role in (_ASTEROID, _ANALOG)
        )
        given = self.extinction.currentData(), self.altitude.value()

        def work(_: Progress) -> dict[str, Reflectance]:
            curve, stars = fluxes.find_extinction(*given), list(analogs.values())
            return {source: to_reflectance(flux, stars, curve) for source, flux in targets.items()}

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
        self.canvas.show_chart(reflectance_chart(found) if found else Chart("", []))
        if found:
            self.status.say(sentence("; ".join(found.spectrum.notes[1:])))

    def _choose_where(self) -> None:
        if (found := self._shown) and (
            path := ask_where_to_save(self, "Save the reflectance", _name_of(found), _FORMATS)
        ):
            self.save(path)

    def _add_to_list(self) -> None:
        self.made.emit(
            [
                File.from_text(
                    as_text(found.spectrum), str(Path(source).with_name(_name_of(found)))
                )
                for source, found in self.results.items()
            ]
        )
        self.hide()


def _name_of(found: Reflectance) -> str:
    return f"{found.target.flux.name.rpartition('.')[0] or 'flux'}_reflectance.txt"
