"""The search box, which completes names from the tables held."""

import re
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from asterview.catalog.names import suggestions
from asterview.gui.jobs import JobRunner

_LANE = "completion"


class SearchBox(QLineEdit):
    searched = Signal(str)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(placeholderText="Search: 4, Vesta, 1998 KY26, 1-100")
        self.setAccessibleName("Search")
        self.setClearButtonEnabled(True)
        self.setMaxLength(1_000_000)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(self.placeholderText()) + 50)
        self._jobs, self.offered = jobs, QStringListModel(self)
        self.completion = QCompleter(self.offered, self)
        self.completion.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completion.setWidget(self)
        self.completion.activated.connect(self._choose)
        self.textEdited.connect(self._complete)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completion.popup()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif popup and popup.isVisible() and popup.selectionModel().hasSelection():
            self._choose(popup.currentIndex().data())
        else:
            self._search()

    def _split(self) -> tuple[str, str]:
        """The earlier terms of a list, and the one being typed."""
        last = re.split(r"[,;]", self.text()[-200:])[-1].lstrip()
        return self.text().removesuffix(last), last

    def _complete(self) -> None:
        self._jobs.replace(
            _LANE, partial(lambda t, _: suggestions(t), self._split()[1]), self._offer
        )

    def _offer(self, names: list[str]) -> None:
        self.offered.setStringList(names)
        if names:
            self.completion.complete()
        elif popup := self.completion.popup():
            popup.hide()

    def _choose(self, name: str) -> None:
        self.setText(self._split()[0] + name)
        self._search()

    def _search(self) -> None:
        self._jobs.cancel(_LANE)
        self._offer([])
        if self.text().strip():
            self.selectAll()
            self.searched.emit(self.text())
