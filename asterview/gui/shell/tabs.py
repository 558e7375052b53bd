"""The views of the list. Each is brought up to date only when it can be seen."""

from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from asterview.analysis.rotation.phases import Spin
from asterview.charts.chart import Chart
from asterview.gui.jobs import JobRunner
from asterview.gui.population.view import PopulationView
from asterview.gui.rotation.view import RotationView
from asterview.gui.shell.entry_list import EntryList
from asterview.gui.spectrum.view import EntryView
from asterview.workspace.consent import JplConsent
from asterview.workspace.entries import Entry

SPECTRUM, ROTATION, POPULATION = TITLES = "Spectrum", "Rotation", "Population"


class Tabs(QTabWidget):
    data_wanted = Signal(object)  # keys of data sets
    edited = Signal(object)  # entry
    refused = Signal(object)  # error
    spin_changed = Signal()

    def __init__(self, jobs: JobRunner, entries: EntryList) -> None:
        super().__init__(documentMode=True)
        self._jobs, self._list = jobs, entries
        self._outdated = set(TITLES)
        self.spins: dict[str, Spin] = {}
        self.jpl_consent = JplConsent()
        self._pages = {title: QVBoxLayout() for title in TITLES}
        for title, layout in self._pages.items():
            page = QWidget()
            page.setLayout(layout)
            layout.setContentsMargins(0, 0, 0, 0)
            self.addTab(page, title)
        self.spectrum = EntryView(jobs)
        self._pages[SPECTRUM].addWidget(self.spectrum)
        self.currentChanged.connect(lambda: self._refresh())
        entries.current_changed.connect(self._on_current)
        entries.changed.connect(lambda: self._refresh(ROTATION, POPULATION))
        for editor in (self.spectrum.details, self.spectrum.answer.facts, self.spectrum.plot.edits):
            editor.edited.connect(self.edited)
        self.spectrum.edited.connect(self.edited)
        self.spectrum.plot.edits.refused.connect(self.refused)

    @cached_property
    def rotation(self) -> RotationView:
        view = RotationView(self._jobs, self.spins, self.jpl_consent)
        view.chosen.connect(self._list.select)
        view.spin_changed.connect(self.spin_changed)
        view.table.edited.connect(self.edited)
        view.table.refused.connect(self.refused)
        self._pages[ROTATION].addWidget(view)
        return view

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
        if self.title == SPECTRUM:
            return self._list.model.shown
        return self.rotation.entries if self.title == ROTATION else self.population.shown_entries

    @property
    def selected_entries(self) -> list[Entry]:
        if self.title == ROTATION:
            return [self.rotation.entries[row] for row in self.rotation.table.selected_rows()]
        return self.population.selected_entries if self.title == POPULATION else self._list.selected

    @property
    def chart(self) -> Chart | None:
        """As it is zoomed."""
        if self.title != SPECTRUM:
            return (self.rotation if self.title == ROTATION else self.population).canvas.as_viewed()
        return self.spectrum.plot.canvas.as_viewed() if self.spectrum.plot.isVisible() else None

    def turn_to(self, title: str) -> None:
        self.setCurrentIndex(TITLES.index(title))

    def _on_current(self) -> None:
        if self.title == ROTATION and self._list.current in self.rotation.entries:
            self.rotation.select(self._list.current)
            self._refresh(SPECTRUM)
        else:
            self._refresh(SPECTRUM, ROTATION)

    def _refresh(self, *outdated: str) -> None:
        self._outdated.update(outdated)
        if self.title in self._outdated:
            self._outdated.remove(self.title)
            if self.title == SPECTRUM:
                self.spectrum.show_entry(self._list.current, self._list.entries)
            elif self.title == ROTATION:
                self.rotation.show_group(self._list.entries, self._list.current)
            else:
                self.population.show_entries(self._list.entries)
