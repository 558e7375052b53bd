"""The Population tab: the list's spectra, or all of Gaia's, in one plot and one table."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QSplitter, QVBoxLayout, QWidget

from asterview.catalog.held_spectra import gaia_shortfall
from asterview.charts.chart import Chart
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.plot.class_switches import ClassSwitches
from asterview.gui.population import LANE
from asterview.gui.population.plot_choice import PlotChoice
from asterview.gui.population.problem_label import ProblemLabel
from asterview.gui.population.shown_rows import ShownRows
from asterview.gui.population.table import PopulationTable
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.progress import Progress
from asterview.spectra.block_sequence import Positions
from asterview.wording import counted
from asterview.workspace.choices import Choices
from asterview.workspace.entries import Entries
from asterview.workspace.population.catalogue import DISCOVERIES, gaia_population
from asterview.workspace.population.conditions import ConditionError
from asterview.workspace.population.exports import population_rows
from asterview.workspace.population.published import NOVELTIES
from asterview.workspace.population.table import Population
from asterview.workspace.workspace import Workspace

_LONGEST_FILTER = 300  # In characters. Our choice.
_MOST_PLOTTED_AT_ONCE = 100_000  # Rows. More would take over 10 ms, so a job plots them.
_CHART_LANE = "population chart"
_LIST, _CATALOGUE = range(2)
_NO_ROWS: Positions = np.empty(0, np.intp)


class PopulationView(QWidget):
    """The Population tab. Its plot and its table show the same rows, and share a selection.

    The catalogue is kept here, and never enters the workspace.
    """

    chosen = Signal(object)  # The list's entry, when just one is selected.
    entry_opened = Signal()
    asteroid_opened = Signal(object)  # An asteroid of the catalogue.
    catalogue_wanted = Signal()
    source_changed = Signal()

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self._entries = workspace.entries[:0]
        self.shows_catalogue = False
        self.population = self._of_list = Population([])
        self._catalogue: tuple[Choices, Population] | None = None
        self._shortfall = ""
        self._hidden_classes: set[str] = set()
        self._meeting_filter = _NO_ROWS
        self._rows = _NO_ROWS  # Those of them whose class is not hidden.

        self.canvas = Canvas(shows_keys=False)  # The switches of the classes are its key.
        self.canvas.setToolTip("Click a dot, or drag with Shift, to select")
        self.table = PopulationTable()
        self.switches = ClassSwitches()
        self.plot = PlotChoice()
        self.source_box = QComboBox()
        self.source_box.addItems(["My list", "All of Gaia"])
        self.discovery_box = QComboBox(placeholderText="Ready views")
        self.discovery_box.setAccessibleName("Ready views")
        self.discovery_box.addItems([discovery.title for discovery in DISCOVERIES])
        self.filter = QLineEdit(placeholderText="class=V and a>2.5 and not family=Vesta, or a name")
        self.filter.setMaxLength(_LONGEST_FILTER)
        self.filter.setClearButtonEnabled(True)
        self.filter.setToolTip("Compare any heading of the table. Join with and, or, not, brackets")
        self.filter_problem = ProblemLabel()
        self.count = plain_label()
        self.orbits_button = QPushButton("Get the orbits…")
        self.export_button = QPushButton("Export these rows…")
        self._lay_out()
        self._connect()
        self._show(self._entries, self.population)

    def _lay_out(self) -> None:
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.canvas)
        splitter.addWidget(self.table)
        splitter.setSizes([340, 210])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 6, 2)
        layout.addLayout(
            row_of("&Rows", self.source_box, "&Where", self.filter, self.discovery_box)
        )
        layout.addWidget(self.filter_problem)
        layout.addLayout(row_of(self.plot, None, self.switches))
        layout.addWidget(splitter, 1)
        layout.addLayout(row_of(self.count, self.orbits_button, self.export_button))

    def _connect(self) -> None:
        self.source_box.activated.connect(self._on_source)
        self.discovery_box.activated.connect(self._on_discovery)
        self.plot.changed.connect(lambda: self._draw(keep_view=False))
        self.filter.textChanged.connect(self._on_typing)
        self.switches.switched.connect(self._on_switch)
        self.canvas.picked.connect(self._list_rows)
        self.table.horizontalHeader().sortIndicatorChanged.connect(
            lambda: self._list_rows(self.table.selected_rows())
        )
        self.table.selectionModel().selectionChanged.connect(self._on_selection)
        self.table.activated.connect(self._on_activated)

    @property
    def shown_entries(self) -> Entries:
        """The list's rows that the table shows, in its order."""
        return self._entries.take(self.table.cells.rows if self._entries else _NO_ROWS)

    @property
    def selected_entries(self) -> Entries:
        """The list's rows that are selected in the table."""
        return self._entries.take(self.table.selected_rows() if self._entries else _NO_ROWS)

    def shown_rows(self, only_selected: bool) -> ShownRows:
        """Return the table's rows in its order, and the plot as it is zoomed."""
        rows = self.table.selected_rows() if only_selected else self.table.cells.rows
        return ShownRows(
            self.population.results.take(rows),
            partial(population_rows, self.population, rows),
            partial(_save_chart, self.canvas.as_viewed()),
        )

    def browse(self, catalogue: bool) -> None:
        """Show all of Gaia, or else the list."""
        self.source_box.setCurrentIndex(_CATALOGUE if catalogue else _LIST)
        if catalogue != self.shows_catalogue:
            self.shows_catalogue = catalogue
            self._show(self._entries[:0], Population([]))
        self.refresh()
        self.source_changed.emit()

    def forget_catalogue(self) -> None:
        """Have the catalogue classified anew, because the models or the tables have changed."""
        self._catalogue = None

    def refresh(self) -> None:
        """Bring the rows up to date. Only those that have changed are measured."""
        if self.shows_catalogue:
            self._load_catalogue(self._workspace.document.choices)
            return
        entries = self._workspace.entries
        earlier = self._of_list

        def work(progress: Progress) -> tuple[Entries, Population]:
            return entries.classified(), earlier.updated(entries.results, progress)

        def deliver(made: tuple[Entries, Population]) -> None:
            self._of_list = made[1]
            self._show(*made)

        self._jobs.replace(LANE, work, deliver)

    def _load_catalogue(self, choices: Choices) -> None:
        def deliver(population: Population) -> None:
            self._catalogue = (choices, population)
            self._shortfall = gaia_shortfall()
            self._show(self._entries[:0], population)

        if self._catalogue is None or self._catalogue[0] != choices:
            self._jobs.replace(LANE, partial(gaia_population, choices), deliver)
            return
        self._jobs.cancel(LANE)
        if self.population is not self._catalogue[1]:
            deliver(self._catalogue[1])

    def _show(self, entries: Entries, population: Population) -> None:
        self.table.clearSelection()
        self._entries = entries
        self.population = population
        self._meeting_filter = population.where("")
        names = set(population.by_class(self._meeting_filter))
        classes = [one for name, one in population.main_classes.items() if name in names]
        self.switches.offer(classes, names - self._hidden_classes)
        self.plot.offer_columns(population)
        self.orbits_button.setVisible(bool(population.without_orbit))
        self._apply_filter(keep_view=False)

    def _on_source(self, place: int) -> None:
        if place == _LIST:
            self.browse(catalogue=False)
            return
        # The window answers with `browse`, or else offers the download.
        self.source_box.setCurrentIndex(_CATALOGUE if self.shows_catalogue else _LIST)
        self.catalogue_wanted.emit()

    def _on_discovery(self, place: int) -> None:
        discovery = DISCOVERIES[place]
        self.plot.choose(discovery.across, discovery.up)
        self.table.set_order(discovery.order, descending=True)
        with QSignalBlocker(self.filter):
            self.filter.setText(discovery.conditions)
        self._apply_filter(keep_view=False)

    def _on_typing(self) -> None:
        self.discovery_box.setCurrentIndex(-1)
        self._apply_filter(keep_view=False)

    def _on_switch(self, name: str, is_on: bool) -> None:
        if is_on:
            self._hidden_classes.discard(name)
        else:
            self._hidden_classes.add(name)
        self._apply_filter(keep_view=True)

    def _apply_filter(self, keep_view: bool) -> None:
        try:
            # With no rows there are no classes, so a condition on one would seem wrong.
            text = self.filter.text() if len(self.population) else ""
            self._meeting_filter = self.population.where(text)
            self.filter_problem.hide()
        except ConditionError as error:
            self.filter_problem.complain(f"this filter is not applied, because {error}")
        self._rows = self.population.without_classes(self._meeting_filter, self._hidden_classes)
        self._show_count()
        self._draw(keep_view)
        self._list_rows(self.table.selected_rows())

    def _show_count(self) -> None:
        population = self.population
        words = f"{len(self._rows):,} of {counted(len(population), 'spectrum', 'spectra')}"
        if self.discovery_box.currentIndex() >= 0:
            found = population.by_class(self._rows, "novelty")
            words += ": " + ", ".join(f"{len(found.get(one, ())):,} {one}" for one in NOVELTIES)
        if population.without_orbit:
            words += f"; no orbit is known for {counted(population.without_orbit, 'asteroid')}"
        if self.shows_catalogue and self._shortfall:
            words += f"; {self._shortfall}"
        self.count.setText(sentence(words))
        self.export_button.setEnabled(bool(len(self._rows)))

    def _draw(self, keep_view: bool) -> None:
        draw = partial(self.plot.drawer, self.population, self._rows)
        show = partial(self.canvas.show_chart, keep_view=keep_view)
        self._jobs.replace_if(len(self._rows) > _MOST_PLOTTED_AT_ONCE, _CHART_LANE, draw, show)

    def _list_rows(self, selected: Positions) -> None:
        self.table.show_rows(self.population, self._rows, selected)
        self.canvas.highlight(self.table.selected_rows())

    def _on_selection(self) -> None:
        selected = self.table.selected_rows()
        self.canvas.highlight(selected)
        if len(selected) == 1 and self._entries:
            self.chosen.emit(self._entries[int(selected[0])])

    def _on_activated(self, index: QModelIndex) -> None:
        if self.shows_catalogue:
            self.asteroid_opened.emit(self.table.asteroid_at(index))
        else:
            self.entry_opened.emit()


def _save_chart(chart: Chart, path: Path) -> None:
    from asterview.charts.figure_files import save_chart

    save_chart(chart, path)
