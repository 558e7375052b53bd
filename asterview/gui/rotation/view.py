"""The Rotation tab: the current asteroid's spectra by phase, and whether they differ."""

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
from asterview.gui.rotation import LANE
from asterview.gui.rotation.table import RotationTable
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.progress import Progress
from asterview.spectra.gaia import is_of_known_release
from asterview.workspace.consent import JplConsent
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.rotation import Rotation, phased
from asterview.workspace.rotation_series import RotationSeries
from asterview.workspace.workspace import Workspace

_CHART_LANE = "rotation chart"
_ALONE = "To compare spectra, select them in the list and choose Edit > Group."


class RotationView(QWidget):
    """The Rotation tab.

    Attributes
    ----------
    entries, rotation
        The rows that are shown, and their comparison. There is none while a job is making it.
    """

    chosen = Signal(object)  # entry

    def __init__(self, workspace: Workspace, jobs: JobRunner, consent: JplConsent) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self._consent = consent
        self._listed = workspace.entries  # The workspace's rows when the group was taken from them.
        self._current: Entry | None = None
        self._spin_shown = Spin()
        self._typing = object()  # The keys of one period make one step of the history.
        self.entries = self._listed[:0]
        self.rotation: Rotation | None = None

        self.canvas = Canvas()
        self.table = RotationTable(workspace)
        self.period = self._spin_field(digits=12)
        self.epoch = self._spin_field(digits=16)
        self.origin = plain_label(dim=True)
        self.headline = plain_label(size=1.1, bold=True)
        self.evidence = plain_label(size=0.9)
        self.evidence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.evidence.setMargin(4)
        self.near_uv = QCheckBox("Correct Gaia's near-UV")
        self.near_uv.setToolTip("In the plots, by up to 7% (Tinaut-Ruano 2023)")
        self.ask_button = QPushButton("Ask &JPL for light times")
        self.ask_button.setToolTip("Sends the asteroid's number and the spectra's times to JPL")
        self.ask_button.hide()
        self._lay_out()

        self.near_uv.clicked.connect(self._draw)
        self.ask_button.clicked.connect(self._ask_jpl)
        self.canvas.picked.connect(self.table.select_rows)
        self.table.itemSelectionChanged.connect(self._on_selection)

    @property
    def selected_entries(self) -> Entries:
        """The rows that are selected in the table."""
        return self.entries.take(self.table.selected_rows())

    def show_group(self, current: Entry | None) -> None:
        """Show the spectra that go with `current`. JPL is asked only at the press of the button."""
        before = self._current
        self._current = current
        listed = self._workspace.entries
        if listed is self._listed and current and before and current in self.entries:
            if current.id != before.id:
                self._select(current)
            self._follow_spin()
            return

        self._listed = listed
        self.entries = listed[:0]
        self.rotation = None
        self.table.clearSelection()
        if current is None or current.result is None:
            self._jobs.cancel(LANE)
            self._show_nothing(AsterViewError("choose a spectrum in the list"))
            return

        def work(progress: Progress) -> tuple[Entries, RotationSeries]:
            entries = listed.grouped_with(current)
            return entries, self._consent.series_of(list(entries.results), progress)

        self._jobs.replace(LANE, work, lambda made: self._show(*made), self._show_nothing)

    def _spin_field(self, digits: int) -> QLineEdit:
        field = QLineEdit(maxLength=20)
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits))
        field.textEdited.connect(self._on_spin_typed)
        field.editingFinished.connect(self._end_typing)
        return field

    def _lay_out(self) -> None:
        words = QScrollArea(widgetResizable=True)
        words.setFrameShape(QFrame.Shape.NoFrame)
        words.setWidget(self.evidence)
        below = QSplitter()
        below.addWidget(self.table)
        below.addWidget(words)
        below.setSizes([610, 400])
        whole = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        whole.addWidget(self.canvas)
        whole.addWidget(below)
        whole.setSizes([420, 140])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 6, 0)
        layout.addWidget(self.headline)
        controls = ("&Period (h)", self.period, self.origin, self.near_uv, self.ask_button)
        layout.addLayout(row_of(*controls, "Phase &0 (JD)", self.epoch))
        layout.addWidget(whole, 1)

    def _ask_jpl(self) -> None:
        if self.rotation is None:
            return
        entries = self.entries
        results = self.rotation.series.results

        def work(progress: Progress) -> RotationSeries:
            return self._consent.ask(results, progress)

        self.ask_button.setEnabled(False)
        self._jobs.replace(LANE, work, lambda found: self._show(entries, found), self._show_nothing)

    def _select(self, entry: Entry) -> None:
        position = self.entries.position_of(entry.id)
        if position is not None:
            self.table.select_rows(np.array([position]))

    def _show_nothing(self, error: Exception) -> None:
        self.headline.setText(sentence(str(error)))
        for label in (self.origin, self.evidence):
            label.clear()
        self.ask_button.hide()
        self.table.setRowCount(0)
        self._jobs.cancel(_CHART_LANE)
        self.canvas.show_chart(Chart("", []))

    def _show(self, entries: Entries, series: RotationSeries) -> None:
        self.entries = entries
        self.rotation = phased(series, self._show_spin())
        self.period.setPlaceholderText(f"{series.period.value:.10g}" if series.period else "")
        correctable = sum(is_of_known_release(result.spectrum) for result in series.results)
        self.near_uv.setVisible(0 < correctable < len(entries))
        self.ask_button.setVisible(series.could_ask)
        self.ask_button.setEnabled(True)
        self.table.show_series(entries, self.rotation)
        self._draw()
        if self._current:
            self._select(self._current)

    def _show_spin(self) -> Spin:
        """Put the workspace's period and epoch in the fields, unless they were just typed."""
        spin = Spin()
        if self._current:
            spin = self._workspace.document.contents.spin_of(self._current.spin_key)
        was_typed = spin == self._spin_shown
        for field, value in ((self.period, spin.period), (self.epoch, spin.epoch)):
            if not (was_typed and field.hasFocus()):
                field.setText(f"{value:.13g}" if value else "")
        self._spin_shown = spin
        return spin

    def _follow_spin(self) -> None:
        """Phase the series again if the workspace has another period, as it has after an undo."""
        if self._current and self._workspace.spin_of(self._current) != self._spin_shown:
            self._phase(self._show_spin())

    def _on_spin_typed(self) -> None:
        try:
            spin = Spin(_number_in(self.period), _number_in(self.epoch))
        except AsterViewError as error:
            self.origin.setText(f"Not used: {error}")
            return
        self._spin_shown = spin
        if self._current:
            self._workspace.set_period(self._current, spin.period, spin.epoch, action=self._typing)
        self._phase(spin)

    def _end_typing(self) -> None:
        self._typing = object()

    def _phase(self, spin: Spin) -> None:
        if self.rotation:
            self.rotation = phased(self.rotation.series, spin)
            self._draw()

    def _draw(self) -> None:
        rotation = self.rotation
        if rotation is None:
            return
        if len(self.entries) == 1:
            self.headline.setText("One spectrum: nothing to compare")
            lines = [_ALONE, *rotation.caveats]
        else:
            self.headline.setText(rotation.headline)
            lines = [rotation.evidence, *rotation.caveats]
        self.evidence.setText("\n".join(sentence(line) for line in lines if line))
        self.origin.setText(rotation.period_origin)
        epoch = rotation.phases.epoch
        self.epoch.setPlaceholderText(f"{epoch:.6f}" if np.isfinite(epoch) else "")
        self.table.show_phases(rotation)
        near_uv = self.near_uv.isChecked()
        self._jobs.replace(
            _CHART_LANE, lambda _: rotation_chart(rotation, near_uv), self.canvas.show_chart
        )

    def _on_selection(self) -> None:
        rows = self.table.selected_rows()
        self.canvas.highlight(rows)
        if len(rows) == 1 and rows[0] < len(self.entries):
            self.chosen.emit(self.entries[int(rows[0])])


def _number_in(field: QLineEdit) -> float | None:
    """Return the number in a field, which may have a decimal comma, or None if it is empty."""
    text = field.text().strip().replace(",", ".")
    try:
        return float(text) if text else None
    except ValueError:
        raise AsterViewError("that is not a number") from None
