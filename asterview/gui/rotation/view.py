"""The Rotation tab: the current asteroid's spectra by phase, and whether they differ."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from asterview.analysis.rotation.phases import Spin
from asterview.charts.chart import Chart
from asterview.charts.rotation import rotation_chart
from asterview.errors import AsterViewError
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.rotation.table import RotationTable
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.progress import Progress
from asterview.spectra.gaia import is_of_known_release
from asterview.workspace.consent import JplConsent
from asterview.workspace.entries import Entry, group_of
from asterview.workspace.rotation import Rotation
from asterview.workspace.rotation_series import RotationSeries

LANE = "rotation"
_ALONE = "To compare spectra, select them in the list and choose Edit > Group."


class RotationView(QWidget):
    chosen = Signal(object)  # entry
    spin_changed = Signal()

    def __init__(self, jobs: JobRunner, spins: dict[str, Spin], consent: JplConsent) -> None:
        super().__init__()
        self._jobs, self._spins, self._group = jobs, spins, ""
        self._consent = consent
        self.entries: list[Entry] = []
        self.rotation: Rotation | None = None
        self.canvas, self.table = Canvas(), RotationTable()
        self.period, self.epoch = QLineEdit(maxLength=20), QLineEdit(maxLength=20)
        self.period.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 12))
        self.epoch.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 16))
        self.origin, self.combined = plain_label(dim=True), plain_label(size=1.1)
        self.headline, self.evidence = plain_label(size=1.1, bold=True), plain_label(size=0.9)
        self.near_uv = QCheckBox("Correct Gaia's near-UV")
        self.near_uv.setToolTip("In the plots, by up to 7% (Tinaut-Ruano 2023)")
        self.near_uv.clicked.connect(self._on_near_uv)
        self.ask_button = QPushButton("Ask &JPL for light times")
        self.ask_button.setToolTip("Sends the asteroid's number and the spectra's times to JPL")
        self.ask_button.clicked.connect(self._ask_jpl)
        self.ask_button.hide()
        self.combined.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.evidence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.evidence.setMargin(4)
        words = QScrollArea(widgetResizable=True)
        words.setFrameShape(QFrame.Shape.NoFrame)
        words.setWidget(self.evidence)

        below, whole = QSplitter(), QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for splitter, parts in ((below, (self.table, words)), (whole, (self.canvas, below))):
            for part in parts:
                splitter.addWidget(part)
        below.setSizes([540, 460])
        whole.setSizes([420, 125])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 6, 0)
        layout.addLayout(row_of(self.headline, self.combined))
        controls = ("&Period (h)", self.period, self.origin, self.near_uv, self.ask_button)
        layout.addLayout(row_of(*controls, "Phase &0 (JD)", self.epoch))
        layout.addWidget(whole, 1)

        self.period.textEdited.connect(self._on_spin)
        self.epoch.textEdited.connect(self._on_spin)
        self.canvas.picked.connect(self.table.select_rows)
        self.table.itemSelectionChanged.connect(self._on_selection)

    def show_group(self, listed: Sequence[Entry], current: Entry | None) -> None:
        """Show the spectra that go with `current`. JPL is asked only at the press of the button."""

        def work(progress: Progress) -> tuple[list[Entry], RotationSeries]:
            entries = group_of(current, listed)
            results = [entry.result for entry in entries if entry.result]
            return entries, self._consent.series_of(results, progress)

        self._group = current.spin_key if current else ""
        self.entries, self.rotation = [], None
        self.table.clearSelection()
        if current and current.result:
            self._jobs.replace(LANE, work, partial(self._on_series, current), self._show_nothing)
        else:
            self._jobs.cancel(LANE)
            self._show_nothing(AsterViewError("choose a spectrum in the list"))

    def _ask_jpl(self) -> None:
        if self.rotation is None:
            return
        entries, results = self.entries, self.rotation.series.results

        def work(progress: Progress) -> tuple[list[Entry], RotationSeries]:
            return entries, self._consent.ask(results, progress)

        self.ask_button.setEnabled(False)
        self._jobs.replace(LANE, work, partial(self._on_series, None), self._show_nothing)

    def _on_series(self, current: Entry | None, found: tuple[list[Entry], RotationSeries]) -> None:
        selected = [self.entries[row] for row in self.table.selected_rows()]
        self._show(*found)
        self.select(next((entry for entry in selected if entry in self.entries), current))

    def select(self, entry: Entry | None) -> None:
        if entry in self.entries:
            self.table.select_rows(np.array([self.entries.index(entry)]))

    def _show_nothing(self, error: Exception) -> None:
        self.headline.setText(sentence(str(error)))
        for label in (self.combined, self.origin, self.evidence):
            label.clear()
        self.ask_button.hide()
        self.table.setRowCount(0)
        self.canvas.show_chart(Chart("", []))

    def _show(self, entries: list[Entry], series: RotationSeries) -> None:
        spin = self._spins.get(self._group, Spin())
        self.entries, self.rotation = entries, series.phased(spin)
        for field, value in ((self.period, spin.period), (self.epoch, spin.epoch)):
            if not field.hasFocus():
                field.setText(f"{value:.13g}" if value else "")
        self.period.setPlaceholderText(f"{series.period.value:.10g}" if series.period else "")
        name = f"{series.asteroid}: " if series.asteroid.key else ""
        self.combined.setText(f"{name}{series.combined.in_words()}" if series.combined else "")
        correctable = sum(is_of_known_release(result.spectrum) for result in series.results)
        self.near_uv.setVisible(0 < correctable < len(entries))
        self.ask_button.setVisible(series.could_ask)
        self.ask_button.setEnabled(True)
        self.table.show_series(entries, self.rotation)
        self._draw(self.rotation)

    def _on_spin(self) -> None:
        try:
            texts = (field.text().strip().replace(",", ".") for field in (self.period, self.epoch))
            spin = Spin(*(float(text) if text else None for text in texts))
        except (AsterViewError, ValueError) as error:
            cause = error if isinstance(error, AsterViewError) else "that is not a number"
            self.origin.setText(f"Not used: {cause}")
            return
        self._spins[self._group] = spin
        self.spin_changed.emit()
        if self.rotation:
            self.rotation = self.rotation.series.phased(spin)
            self._draw(self.rotation)

    def _on_near_uv(self) -> None:
        if self.rotation:
            self._draw(self.rotation)

    def _draw(self, rotation: Rotation) -> None:
        alone, epoch = len(self.entries) == 1, rotation.phases.epoch
        self.headline.setText("One spectrum: nothing to compare" if alone else rotation.headline)
        self.origin.setText(rotation.period_origin)
        self.epoch.setPlaceholderText(f"{epoch:.6f}" if np.isfinite(epoch) else "")
        lines = [_ALONE if alone else rotation.evidence, *rotation.caveats]
        self.evidence.setText("\n".join(map(sentence, filter(None, lines))))
        self.table.show_phases(rotation)
        self.canvas.show_chart(rotation_chart(rotation, self.near_uv.isChecked()))

    def _on_selection(self) -> None:
        rows = self.table.selected_rows()
        self.canvas.highlight(rows)
        if len(rows) == 1 and rows[0] < len(self.entries):
            self.chosen.emit(self.entries[rows[0]])
