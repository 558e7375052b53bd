"""The Spectrum tab: the current row, the current heading, or the rows that are selected."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from asterview.catalog.asteroid_record import AsteroidRecord
from asterview.charts.chart import Chart
from asterview.classification.explanation import Explanation, explain
from asterview.classification.result import Result
from asterview.gui.jobs import JobRunner
from asterview.gui.shell.entry_list import EntryList
from asterview.gui.spectrum.answer import AnswerPanel
from asterview.gui.spectrum.details import DetailsBar
from asterview.gui.spectrum.pages import ProblemPage
from asterview.gui.spectrum.plot import SpectrumPlot
from asterview.gui.spectrum.preparation_bar import PreparationBar
from asterview.spectra.parameters import stored_behind
from asterview.workspace.dossiers import Dossier
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.outline import Line
from asterview.workspace.result_measurements import is_reflectance, measure
from asterview.workspace.workspace import Workspace

if TYPE_CHECKING:
    from asterview.gui.spectrum.asteroid_panel import AsteroidPanel
    from asterview.gui.spectrum.overlay_plot import OverlayPlot

_LANE = "explain"


class EntryView(QWidget):
    """The Spectrum tab. What shows several rows is made when it is first needed."""

    def __init__(self, workspace: Workspace, jobs: JobRunner, entry_list: EntryList) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self._list = entry_list
        self._entry: Entry | None = None  # The row that is shown by itself.
        self._listed: Entries | None = None  # The workspace's rows when `_entry` was shown.
        self._dossier: Dossier | None = None  # The one that is shown with it.
        self.details = DetailsBar(workspace)
        self.preparation = PreparationBar(jobs)
        self.plot = SpectrumPlot(workspace)
        self.answer = AnswerPanel()
        self.problem_page = ProblemPage()

        self._row_page = QWidget()
        layout = QVBoxLayout(self._row_page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.details)
        layout.addWidget(self.preparation)
        layout.addWidget(self.plot, 1)
        self._middle = QStackedWidget()
        self._middle.addWidget(self._row_page)
        self._middle.addWidget(self.problem_page)
        self._side = QStackedWidget()
        self._side.setMinimumWidth(270)
        self._side.addWidget(self.answer)
        self.result_page = QSplitter(childrenCollapsible=False)
        self.result_page.addWidget(self._middle)
        self.result_page.addWidget(self._side)
        self.result_page.setStretchFactor(0, 1)
        self.result_page.setSizes([700, 320])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(self.result_page)
        self.answer.anyway_button.clicked.connect(self._classify_anyway)
        self.answer.facts.parameter_changed.connect(self._set_parameter)
        entry_list.selection_changed.connect(self._catch_up)
        entry_list.dossiers.arrived.connect(self._catch_up)

    @cached_property
    def overlay(self) -> "OverlayPlot":
        """The plot of a heading's rows, or of the selected ones."""
        from asterview.gui.spectrum.overlay_plot import OverlayPlot

        overlay = OverlayPlot(self._workspace, self._jobs)
        self._middle.addWidget(overlay)
        return overlay

    @cached_property
    def asteroid(self) -> "AsteroidPanel":
        """The panel with the answer of a heading, or of an asteroid that has no spectrum."""
        from asterview.gui.spectrum.asteroid_panel import AsteroidPanel

        panel = AsteroidPanel()
        panel.row_chosen.connect(self._go_to_row)
        panel.facts.parameter_changed.connect(self._set_parameter)
        self._side.addWidget(panel)
        return panel

    @property
    def overlay_chart(self) -> Chart | None:
        """The chart of several rows as it is zoomed, if that can be seen."""
        is_in_front = self._middle.currentWidget() not in (self._row_page, self.problem_page)
        return self.overlay.canvas.as_viewed() if is_in_front and self.isVisible() else None

    def show_entry(self, entry: Entry | None) -> None:
        """Show the list's current row, or the several rows that it stands for."""
        line = self._list.current_line
        dossier = self._list.dossiers.of(line) if line else None
        if self._list.has_several_selected:
            self._leave_row()
            self.overlay.show_rows("", self._list.selected)
            self._turn_to(self.overlay, None)
        elif line and line.kind == "heading":
            self._leave_row()
            self._show_heading(line, dossier)
        elif entry and entry.result:
            self._show_result(entry, entry.result)
            self._show_what_is_known(entry, entry.result, dossier)
        else:
            self._leave_row()
            self._show_problem(entry, dossier)

    def showEvent(self, event: QShowEvent) -> None:
        """Catch up with what happened to the selection and the dossiers out of sight."""
        super().showEvent(event)
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._list.current_line:
            self.show_entry(self._list.current)

    def _turn_to(self, middle: QWidget, side: QWidget | None) -> None:
        self._middle.setCurrentWidget(middle)
        self._side.setVisible(side is not None)
        if side:
            self._side.setCurrentWidget(side)

    def _leave_row(self) -> None:
        self._jobs.cancel(_LANE)
        self._entry = None
        self.details.show_entry(None)

    def _show_heading(self, line: Line, dossier: Dossier | None) -> None:
        from asterview.charts.overlay import ClassMean

        mean = None
        if dossier and dossier.answer and dossier.model:
            mean = ClassMean(dossier.answer.class_, dossier.model)
        self.overlay.show_rows(line.title, line.shown_rows.classified(), mean)
        self.asteroid.show_dossier(dossier)
        self._turn_to(self.overlay, self.asteroid)

    def _show_problem(self, entry: Entry | None, dossier: Dossier | None) -> None:
        self.problem_page.show_entry(entry)
        if dossier and dossier.answer and dossier.answer.class_:
            self.asteroid.show_dossier(dossier)
            self._turn_to(self.problem_page, self.asteroid)
        else:
            self._turn_to(self.problem_page, None)

    def _show_result(self, entry: Entry, result: Result) -> None:
        """Show a row at once, and its explanation and measurements when a job has made them."""
        listed = self._workspace.entries
        if self._entry and entry.id == self._entry.id and listed is self._listed:
            return
        has_just_come = self._listed is None or entry not in self._listed
        self._jobs.cancel(_LANE)
        self._entry = entry
        self._listed = listed
        self._dossier = None
        self.details.show_entry(entry)
        self.plot.edits.show_entry(entry)
        self.preparation.show_entry(entry, listed)
        if has_just_come:
            # This turn of the event loop has the list to renew too, so the plot gets the next.
            self.plot.canvas.clear_marks()
            self._jobs.submit(_LANE, lambda _: result, self.plot.show_result)
        else:
            self.plot.show_result(result)
        self.answer.show_result(result)
        self._turn_to(self._row_page, self.answer)
        if is_reflectance(result):
            self._jobs.submit(_LANE, lambda _: measure(result), self.answer.show_measurements)
        if result.class_:
            self._jobs.submit(_LANE, lambda _: explain(result), partial(self._show_why, result))

    def _show_what_is_known(self, entry: Entry, result: Result, dossier: Dossier | None) -> None:
        if dossier and dossier is self._dossier:
            return
        self._dossier = dossier
        record = dossier.record_of(entry.asteroid) if dossier else AsteroidRecord(entry.asteroid)
        self.answer.facts.show_known([entry], record, stored_behind(result.model.card.parameters))
        leads = dossier and dossier.says_more_than_its_row and entry in dossier.rows
        self.answer.show_lead(result, dossier.answer if dossier and leads else None)

    def _show_why(self, result: Result, explanation: Explanation) -> None:
        self.plot.show_explanation(explanation)
        self.answer.show_explanation(result, explanation)

    def _go_to_row(self, entry: Entry) -> None:
        self._list.view.setFocus()
        self._list.go_to_row(entry)

    def _classify_anyway(self) -> None:
        if self._entry:
            self._workspace.edit(self._entry, anyway=True)

    def _set_parameter(self, entry: Entry, key: str, value: float | None) -> None:
        if entry in self._workspace.entries:  # A field also ends its editing when its row goes.
            self._workspace.edit(entry, parameters={key: value})
