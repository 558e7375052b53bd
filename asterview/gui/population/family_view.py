"""The Families tab: one family of the catalogue, or two side by side."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from asterview.catalog.datasets import DATASETS
from asterview.catalog.families import held_families
from asterview.charts.chart import Ids
from asterview.charts.family import first_ids, members_chart, traits_chart
from asterview.classification.result_columns import Results
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.population import FAMILY_LANE
from asterview.gui.population.family_pane import FamilyPane
from asterview.gui.population.problem_label import ProblemLabel
from asterview.gui.population.shown_rows import ShownRows
from asterview.gui.widgets.style import plain_label, row_of
from asterview.progress import Progress
from asterview.workspace.choices import Choices
from asterview.workspace.population.exports import member_rows
from asterview.workspace.population.family import FamilyStudy, study_family
from asterview.workspace.workspace import Workspace

_CHART_LANE = "family charts"
_LETTERS_IN_A_BOX = 16
_HOW = (
    "Each member is classified by its spectrum and albedo alone.\n"
    "Pale dots have an uncertain class, and rings mark likely interlopers."
)


class FamilyView(QWidget):
    """The Families tab. Like the catalogue, its members never enter the workspace."""

    asteroid_opened = Signal(object)
    data_wanted = Signal(object)  # keys of data sets

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self.studies: list[FamilyStudy] = []
        self._studied: dict[tuple[str, Choices], FamilyStudy] = {}
        self._shown: tuple[list[str], Choices] | None = None  # What was asked for, if it came.
        self._has_names = False
        self._missing: list[str] = []

        self.boxes = (_family_box("Type a name"), _family_box("none"))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._how = plain_label(size=0.88, dim=True)
        self.problem = ProblemLabel()
        self.data_button = QPushButton("Get the data…")
        self.export_button = QPushButton("Export the members…")
        self.members = Canvas()
        self.members.setToolTip("Click a dot, or drag with Shift, to select")
        self.traits = Canvas()
        self.panes = (FamilyPane(), FamilyPane())
        self._lay_out()
        self._connect()
        self._show([])

    def _lay_out(self) -> None:
        words = QSplitter(childrenCollapsible=False)
        for pane in self.panes:
            words.addWidget(pane)
        right = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        right.addWidget(self.traits)
        right.addWidget(words)
        right.setSizes([210, 370])
        whole = QSplitter(childrenCollapsible=False)
        whole.addWidget(self.members)
        whole.addWidget(right)
        whole.setSizes([470, 800])
        first, second = self.boxes
        buttons = (self.data_button, self.export_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 6, 2)
        layout.addLayout(row_of("Famil&y", first, "&Compare with", second, self._how, *buttons))
        layout.addWidget(self.problem)
        layout.addWidget(whole, 1)

    def _connect(self) -> None:
        for box in self.boxes:
            # A listed name gives both signals at Return. The timer makes one job of them.
            field = box.lineEdit()
            assert field
            box.activated.connect(lambda: self._soon.start())
            field.returnPressed.connect(self._soon.start)
        self.boxes[1].editTextChanged.connect(self._on_second_text)
        for pane in self.panes:
            pane.selection_changed.connect(self._highlight)
            pane.table.activated.connect(self._on_activated)
        self._soon.timeout.connect(self._study)
        self.members.picked.connect(self._on_picked)
        self.data_button.clicked.connect(lambda: self.data_wanted.emit(self._missing))

    def shown_rows(self, only_selected: bool) -> ShownRows:
        """Return the tables' members in their order, and the page of plots."""
        studies = self.studies
        tables = [pane.table for pane in self.panes[: len(studies)]]
        rows = [table.selected_rows() if only_selected else table.cells.rows for table in tables]
        results = [study.results.take(own) for study, own in zip(studies, rows, strict=True)]
        return ShownRows(
            Results.joined(results),
            partial(member_rows, studies, rows),
            partial(_save_page, studies),
        )

    def forget_catalogue(self) -> None:
        """Have the families studied anew, because the models or the tables have changed."""
        self._studied = {}
        self._shown = None
        self._has_names = False

    def refresh(self) -> None:
        """Bring the names on offer and the families shown up to date."""
        if not self._has_names:
            self._offer_families()
        if self._missing:
            titles = {"gaia": "Gaia's spectra", "families": "a table of families"}
            lacking = " and ".join(titles[key] for key in self._missing)
            self.problem.complain(f"to study a family, first download {lacking}")
        else:
            self._study()

    def _offer_families(self) -> None:
        families = sorted(held_families().values(), key=lambda family: -family.size)
        held = {"gaia": DATASETS["gaia"].is_held, "families": bool(families)}
        self._missing = [key for key, is_held in held.items() if not is_held]
        self._has_names = not self._missing
        self.data_button.setVisible(bool(self._missing))
        names = [family.name for family in families]
        texts = [box.currentText() for box in self.boxes]
        if names and not texts[0]:
            texts[0] = names[0]
        for box, text in zip(self.boxes, texts, strict=True):
            box.blockSignals(True)
            box.clear()
            box.addItems(names)
            box.setCurrentIndex(box.findText(text))
            box.setEditText(text)
            box.blockSignals(False)
            box.setEnabled(not self._missing)

    def _on_second_text(self, text: str) -> None:
        if not text:
            self._study()

    def _study(self) -> None:
        names = [box.currentText().strip() for box in self.boxes if box.currentText().strip()]
        choices = self._workspace.document.choices
        if not names or (names, choices) == self._shown:
            self._jobs.cancel(FAMILY_LANE)
            return
        earlier = self._studied

        def work(progress: Progress) -> list[FamilyStudy]:
            studies = []
            for name in names:
                study = earlier.get((name, choices)) or study_family(name, choices, progress)
                _ = study.summary, study.mean_spectrum  # Or the window would wait for them.
                studies.append(study)
            return studies

        def deliver(studies: list[FamilyStudy]) -> None:
            self._studied = {(study.name, choices): study for study in studies}
            self._shown = (names, choices)
            self.problem.hide()
            self._show(studies)

        def fail(error: Exception) -> None:
            self._shown = None
            self.problem.complain(str(error))
            # What is shown stays, unless it is in a taxonomy that is no longer chosen.
            if any(used != choices for _, used in self._studied):
                self._show([])

        self._jobs.replace(FAMILY_LANE, work, deliver, fail)

    def _show(self, studies: list[FamilyStudy]) -> None:
        self.studies = studies
        self._how.setText(_HOW if studies else "")
        self.export_button.setEnabled(bool(studies))
        for canvas in (self.members, self.traits):
            canvas.setVisible(bool(studies))
        for place, pane in enumerate(self.panes):
            pane.setVisible(place < len(studies))
        if studies:
            # As jobs, the charts are painted in turns of their own, and not with the tables.
            self._jobs.replace(
                _CHART_LANE, lambda _: members_chart(studies), self.members.show_chart
            )
            self._jobs.submit(_CHART_LANE, lambda _: traits_chart(studies), self.traits.show_chart)
        for pane, study in zip(self.panes, studies, strict=False):
            pane.show_study(study)

    def _highlight(self) -> None:
        pairs = zip(self.panes, first_ids(self.studies), strict=False)
        self.members.highlight(np.concatenate([p.table.selected_rows() + n for p, n in pairs]))

    def _on_picked(self, ids: Ids) -> None:
        for pane, first in zip(self.panes, first_ids(self.studies), strict=False):
            pane.select(ids[ids >= first] - first)

    def _on_activated(self, index: QModelIndex) -> None:
        for pane in self.panes:
            if index.model() is pane.table.cells:
                self.asteroid_opened.emit(pane.table.asteroid_at(index))


def _save_page(studies: list[FamilyStudy], path: Path) -> None:
    from asterview.charts.family_figure import save_families

    save_families(studies, path)


def _family_box(placeholder: str) -> QComboBox:
    box = QComboBox(editable=True, maxVisibleItems=25, minimumContentsLength=_LETTERS_IN_A_BOX)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    field = box.lineEdit()
    completer = box.completer()
    assert field and completer
    field.setPlaceholderText(placeholder)
    field.setClearButtonEnabled(True)
    completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    return box
