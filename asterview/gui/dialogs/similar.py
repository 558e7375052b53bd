"""The held asteroids that look most like a row, which can be added to the list and overlaid."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from asterview.catalog.missing_data import missing_datasets
from asterview.classification.result import Result
from asterview.gui.dialogs.tool_dialog import ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.gui.widgets.text_table import TextTable
from asterview.workspace.choices import Choices
from asterview.workspace.entries import Entry
from asterview.workspace.likeness import Likeness, likenesses_of

_LANE = "similar"
_HEADING = ("Asteroid", "Difference", "Class", "Range (µm)", "Spectrum")
_ABOUT = "The difference is the rms between the two spectra, and includes the survey's noise."
# Both are our choice.
_COUNT = 20
_SELECTED_AT_FIRST = 3


class SimilarDialog(ToolDialog):
    """A table of the asteroids that are nearest to one row's spectrum."""

    overlay_wanted = Signal(object, object)  # entry, tuple of spectra
    data_wanted = Signal(object)  # keys of data sets

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent, "Similar asteroids", 760, 540)
        self._jobs = jobs
        self._entry: Entry | None = None
        self._found: list[Likeness] = []
        self.title = plain_label(bold=True)
        self.table = TextTable("Similar asteroids")
        self.table.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.status = JobStatus(jobs, _LANE)
        self.overlay_button = QPushButton("&Add and overlay", default=True)
        self.data_button = QPushButton("&Get more spectra…", autoDefault=False)
        layout = QVBoxLayout(self)
        layout.addWidget(self.title)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.status)
        layout.addLayout(row_of(self.data_button, None, self.overlay_button, self.close_button))
        self.table.itemSelectionChanged.connect(self._on_selection)
        self.table.doubleClicked.connect(self._overlay)
        self.overlay_button.clicked.connect(self._overlay)
        self.data_button.clicked.connect(self._ask_for_data)
        self.finished.connect(lambda: jobs.cancel(_LANE))

    def search(self, entry: Entry, result: Result, choices: Choices) -> None:
        """Start to look for the asteroids that are like a row, whose result this is."""
        self._entry = entry
        names = dict.fromkeys([entry.title, entry.short_source])
        self.title.setText(f"Most like {', '.join(names)}")
        self._show([])
        self.data_button.setVisible(bool(_missing_surveys()))
        work = partial(likenesses_of, result, _COUNT, choices)
        self._jobs.replace(_LANE, work, self._show, self._complain)

    def _show(self, found: list[Likeness]) -> None:
        self._found = found
        self.table.clearSelection()
        self.table.show_rows(_HEADING, list(map(_cells_of, found)))
        for row in range(min(len(found), _SELECTED_AT_FIRST)):
            self.table.add_to_selection(row)
        self._on_selection()
        self.status.say(_ABOUT if found else "")

    def _complain(self, error: Exception) -> None:
        self.status.say(sentence(str(error)))

    def _on_selection(self) -> None:
        self.overlay_button.setEnabled(self.table.selectionModel().hasSelection())

    def _ask_for_data(self) -> None:
        self.reject()
        self.data_wanted.emit(_missing_surveys())

    def _overlay(self) -> None:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        self.overlay_wanted.emit(self._entry, tuple(self._found[row].spectrum for row in rows))
        self.accept()


def _missing_surveys() -> list[str]:
    return [dataset.key for dataset in missing_datasets() if dataset.kind == "spectra"]


def _cells_of(likeness: Likeness) -> list[str]:
    result = likeness.result
    return [
        str(likeness.spectrum.asteroid),
        f"{likeness.difference:.1%}",
        f"{result.class_} ({result.model.taxonomy.name})" if result.class_ else "–",
        f"{likeness.low:.2f}–{likeness.high:.2f}",
        likeness.spectrum.source,
    ]
