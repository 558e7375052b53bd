"""Everything shown about the current row: its plot and answer, or its problem."""

from PySide6.QtWidgets import QPushButton, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from asterview.classification.explanation import Explanation, explain
from asterview.classification.result import Result
from asterview.gui.answer import AnswerPanel
from asterview.gui.details import DetailsBar
from asterview.gui.jobs import JobRunner
from asterview.gui.pages import MessagePage
from asterview.gui.plot import SpectrumPlot
from asterview.workspace.entries import Entry

_LANE = "explain"


class EntryView(QStackedWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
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
        self.columns_button = QPushButton("Choose columns and unit…")
        self.message_page = MessagePage(self.columns_button)
        self.addWidget(self.result_page)
        self.addWidget(self.message_page)

    def show_entry(self, entry: Entry | None) -> None:
        self._jobs.cancel(_LANE)
        if entry is None or entry.result is None:
            if entry is None:
                self.message_page.say("Nothing matches the filter", "")
            else:
                cause = str(entry.problem)
                self.message_page.say(
                    entry.file.name, f"{cause[0].upper()}{cause[1:]}.\n\n{entry.source}"
                )
            self.columns_button.setVisible(entry is not None)
            self.setCurrentWidget(self.message_page)
            return
        result = entry.result
        self.details.show_entry(entry)
        self.plot.show_result(result)
        self.answer.show_result(result)
        self.setCurrentWidget(self.result_page)
        if result.class_:
            self._jobs.submit(
                _LANE, lambda _: explain(result), lambda why: self._show_why(result, why)
            )

    def _show_why(self, result: Result, explanation: Explanation) -> None:
        self.plot.show_explanation(explanation)
        self.answer.show_explanation(result, explanation)
