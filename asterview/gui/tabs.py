"""The views of the list. Each is brought up to date only when it can be seen."""

from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from asterview.gui.entry_list import EntryList
from asterview.gui.entry_view import EntryView
from asterview.gui.jobs import JobRunner
from asterview.gui.population_view import PopulationView
from asterview.workspace.entries import Entry

SPECTRUM, POPULATION = TITLES = "Spectrum", "Population"


class Tabs(QTabWidget):
    data_wanted = Signal(object)  # keys of data sets

    def __init__(self, jobs: JobRunner, entries: EntryList) -> None:
        super().__init__(documentMode=True)
        self._jobs, self._list = jobs, entries
        self._outdated = set(TITLES)
        self._pages = {title: QVBoxLayout() for title in TITLES}
        for title, layout in self._pages.items():
            page = QWidget()
            page.setLayout(layout)
            layout.setContentsMargins(0, 0, 0, 0)
            self.addTab(page, title)
        self.spectrum = EntryView(jobs)
        self._pages[SPECTRUM].addWidget(self.spectrum)
        self.currentChanged.connect(lambda: self._refresh())
        entries.current_changed.connect(lambda: self._refresh(SPECTRUM))
        entries.changed.connect(lambda: self._refresh(POPULATION))

    @cached_property
    def population(self) -> PopulationView:
        view = PopulationView(self._jobs)
        view.chosen.connect(self._list.select)
        view.table.activated.connect(lambda: self.turn_to(SPECTRUM))
        view.orbits_button.clicked.connect(lambda: self.data_wanted.emit(["sbdb"]))
        self._pages[POPULATION].addWidget(view)
        return view

    @property
    def title(self) -> str:
        return TITLES[self.currentIndex()]

    @property
    def shown_entries(self) -> list[Entry]:
        """What an export takes."""
        return self.population.shown_entries if self.title == POPULATION else self._list.model.shown

    def turn_to(self, title: str) -> None:
        self.setCurrentIndex(TITLES.index(title))

    def _refresh(self, *outdated: str) -> None:
        self._outdated.update(outdated)
        if self.title in self._outdated:
            self._outdated.remove(self.title)
            if self.title == SPECTRUM:
                self.spectrum.show_entry(self._list.current)
            else:
                self.population.show_entries(self._list.entries)
