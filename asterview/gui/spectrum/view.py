"""Everything shown about the current row: its plot and answer, or its problem."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from asterview.catalog.asteroid_record import record_of
from asterview.classification.asteroid_answer import Combined, combine_results
from asterview.classification.explanation import Explanation, explain
from asterview.classification.result import Result
from asterview.gui.jobs import JobRunner
from asterview.gui.spectrum.answer import AnswerPanel
from asterview.gui.spectrum.details import DetailsBar
from asterview.gui.spectrum.pages import ProblemPage
from asterview.gui.spectrum.plot import SpectrumPlot
from asterview.workspace.entries import Entry, group_of
from asterview.workspace.result_measurements import is_reflectance, measure

_LANE = "explain"


class EntryView(QStackedWidget):
    edited = Signal(object)  # entry

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self._entry: Entry | None = None
        self.details, self.plot, self.answer = DetailsBar(), SpectrumPlot(), AnswerPanel()
        middle = QWidget()
        layout = QVBoxLayout(middle)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.details)
        layout.addWidget(self.plot, 1)
        self.answer.setMinimumWidth(270)
        self.result_page = QSplitter(childrenCollapsible=False)
        self.result_page.addWidget(middle)
        self.result_page.addWidget(self.answer)
        self.result_page.setStretchFactor(0, 1)
        self.result_page.setSizes([700, 320])
        self.problem_page = ProblemPage()
        self.addWidget(self.result_page)
        self.addWidget(self.problem_page)
        self.answer.anyway_button.clicked.connect(self._classify_anyway)

    def show_entry(self, entry: Entry | None, listed: Sequence[Entry]) -> None:
        self._jobs.cancel(_LANE)
        self._entry = entry
        result = entry and entry.result
        if entry and result:
            self.details.show_entry(entry)
            self.plot.edits.show_entry(entry)
            self.plot.show_result(result)
            self.answer.show_result(result)
        else:
            self.problem_page.show_entry(entry)
        self.setCurrentWidget(self.result_page if result else self.problem_page)
        if entry:
            facts = self.answer.facts if result else self.problem_page.facts
            facts.show_known(entry, record_of(entry.asteroid))
        if result and result.class_:
            self._jobs.submit(_LANE, lambda _: explain(result), partial(self._show_why, result))
        if result and is_reflectance(result):
            self._jobs.submit(
                _LANE,
                lambda _: (measure(result), _together(entry, listed)),
                lambda found: self.answer.show_context(*found),
            )

    def _classify_anyway(self) -> None:
        if self._entry:
            self._entry.edit(anyway=True)
            self.edited.emit(self._entry)

    def _show_why(self, result: Result, explanation: Explanation) -> None:
        self.plot.show_explanation(explanation)
        self.answer.show_explanation(result, explanation)


def _together(entry: Entry | None, listed: Sequence[Entry]) -> Combined | None:
    results = [member.result for member in group_of(entry, listed) if member.result]
    return combine_results(results) if len(results) > 1 else None
