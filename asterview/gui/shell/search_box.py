"""The search box, which completes names from the tables held."""

import re

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from asterview.catalog.names import suggestions
from asterview.gui.jobs import JobRunner

_LANE = "completion"
_LONGEST_SEARCH = 1_000_000  # Characters: room for a pasted column of numbers.
_LONGEST_TERM = 200  # Only this much of the end is looked at for completion.


class SearchBox(QLineEdit):
    """The field for numbers, names, designations and ranges."""

    searched = Signal(str)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(placeholderText="Search: 4, Vesta, 1998 KY26, 1-100")
        self.setAccessibleName("Search")
        self.setClearButtonEnabled(True)
        self.setMaxLength(_LONGEST_SEARCH)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(self.placeholderText()) + 50)
        self._jobs = jobs
        self.offered = QStringListModel(self)
        self.completion = QCompleter(self.offered, self)
        self.completion.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completion.setWidget(self)
        self.completion.activated.connect(self._choose)
        self.textEdited.connect(self._complete)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Search at Return: for the chosen completion, or else for the text."""
        popup = self.completion.popup()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif popup and popup.isVisible() and popup.selectionModel().hasSelection():
            self._choose(popup.currentIndex().data())
        else:
            self._search()

    def _split(self) -> tuple[str, str]:
        """Return the earlier terms of a list, and the one being typed."""
        last = re.split(r"[,;]", self.text()[-_LONGEST_TERM:])[-1].lstrip()
        return self.text().removesuffix(last), last

    def _complete(self) -> None:
        _, term = self._split()
        self._jobs.replace(_LANE, lambda _: suggestions(term), self._offer)

    def _offer(self, names: list[str]) -> None:
        self.offered.setStringList(names)
        popup = self.completion.popup()
        if names:
            self.completion.complete()
        elif popup:
            popup.hide()

    def _choose(self, name: str) -> None:
        earlier_terms, _ = self._split()
        self.setText(earlier_terms + name)
        self._search()

    def _search(self) -> None:
        self._jobs.cancel(_LANE)
        self._offer([])
        if self.text().strip():
            self.selectAll()
            self.setModified(False)  # So that Ctrl+Z takes back the search, and not its typing.
            self.searched.emit(self.text())
