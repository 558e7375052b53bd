"""The Retrain dialog."""

from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from asterview.catalog.datasets import DATASETS
from asterview.charts.training import training_chart
from asterview.classification.model import load_model, new_model_folder
from asterview.classification.model_choice import models_in_use, suits
from asterview.classification.model_comparison import Contest, contests
from asterview.classification.model_store import use_model
from asterview.classification.taxonomy import label_choices
from asterview.errors import AsterViewError
from asterview.gui import tasks
from asterview.gui.dialogs.install_offer import InstallOffer
from asterview.gui.dialogs.model_comparison import ContestView
from asterview.gui.dialogs.plan_form import PlanForm
from asterview.gui.dialogs.tool_dialog import ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of
from asterview.progress import Progress
from asterview.subprocesses import run_apart, run_apart_with_events
from asterview.training import libraries
from asterview.training.own_labels import Labelled
from asterview.training.plan import Plan, missing_data
from asterview.wording import counted
from asterview.workspace.workspace import Workspace

_LANE = "training"


class RetrainDialog(ToolDialog):
    """A dialog that trains a model, cross-validates it beside the one in use, and lets one choose.

    Closing it only hides it: the work goes on.
    """

    models_changed = Signal()
    data_wanted = Signal(object)  # keys of data sets
    _epoch_ended = Signal(object)

    def __init__(self, parent: QWidget, jobs: JobRunner, workspace: Workspace) -> None:
        super().__init__(parent, "Retrain", 1100)
        self._jobs = jobs
        self._workspace = workspace
        self._epochs: list[dict[str, float]] = []
        self._trained: tuple[str, Plan] | None = None
        self.form = PlanForm()
        self.curves = Canvas()
        self.contest = ContestView()
        self.form.setFixedWidth(300)
        self.about_data = plain_label()
        self.status = JobStatus(jobs, _LANE)
        self.data_button = QPushButton("Do&wnload them…", autoDefault=False)
        self.validate_button = QPushButton("&Cross-validate", autoDefault=False)
        self.use_button = QPushButton("&Use the new model", autoDefault=False)
        self.train_button = QPushButton("&Train", autoDefault=False)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.curves)
        self.pages.addWidget(self.contest)
        self.offer = InstallOffer(jobs, _LANE, self.status)
        self.pages.addWidget(self.offer)
        self.curves.show_chart(training_chart([]))
        self._lay_out()
        self._connect()

        if libraries.are_installed():
            self._get_ready()
        else:
            self.pages.setCurrentWidget(self.offer)
            self.offer.prepare()
            self.refresh()

    def _lay_out(self) -> None:
        left = QVBoxLayout()
        for widget in (self.form, self.about_data, self.data_button):
            left.addWidget(widget)
        left.addStretch(1)
        body = QHBoxLayout()
        body.addLayout(left)
        body.addWidget(self.pages, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(body, 1)
        layout.addWidget(self.status)
        steps = (self.train_button, self.validate_button, self.use_button)
        layout.addLayout(row_of(*steps, None, self.close_button))

    def _connect(self) -> None:
        self.form.kind_changed.connect(self.refresh)
        self.status.idle.connect(self.refresh)
        self.data_button.clicked.connect(
            lambda: self.data_wanted.emit(missing_data(self.form.chosen_kind))
        )
        self.train_button.clicked.connect(self._train)
        self.validate_button.clicked.connect(self._validate)
        self.use_button.clicked.connect(self._use)
        self._epoch_ended.connect(self._show_epoch, Qt.ConnectionType.QueuedConnection)
        self.offer.started.connect(self.refresh)
        self.offer.installed.connect(self._get_ready)

    def _get_ready(self) -> None:
        self.pages.setCurrentWidget(self.curves)
        self._jobs.submit("devices", _find_gpu, self.form.offer_devices, self._cannot_train)
        self.refresh()

    def _cannot_train(self, error: Exception) -> None:
        self.form.offer_devices("")
        self.status.complain(error)

    def refresh(self) -> None:
        """Say what there is to train on, and enable the buttons that can be used now."""
        missing = [DATASETS[key].title for key in missing_data(self.form.chosen_kind)]
        lines = ["The model learns from the surveys' spectra and their published classes."]
        if labelled := self._labelled():
            count = counted(len(labelled), "spectrum", "spectra")
            lines.append(f"It also learns from the {count} that you labelled in the window.")
        if missing:
            lines.append(f"These training data are not downloaded yet: {'; '.join(missing)}.")
        self.about_data.setText("\n\n".join(lines))
        can_train = self.pages.currentWidget() is not self.offer
        for widget in (self.form, self.about_data):
            widget.setVisible(can_train)
        self.data_button.setVisible(can_train and bool(missing))
        idle = not self.status.busy
        self.form.setEnabled(idle)
        self.offer.button.setEnabled(idle)
        self.train_button.setEnabled(idle and can_train)
        self.use_button.setEnabled(idle and self._trained is not None)
        self.validate_button.setEnabled(
            self.use_button.isEnabled() and self.pages.currentWidget() is self.curves
        )

    def _labelled(self) -> list[Labelled]:
        """Return the chosen kind's spectra whose labels are of a taxonomy that can be trained."""
        trainable = set(label_choices())
        return [
            Labelled(entry.spectrum, entry.label)
            for entry in self._workspace.entries.labelled()
            if entry.label in trainable
            and entry.spectrum
            and suits(entry.spectrum, self.form.chosen_kind)
        ]

    def _train(self) -> None:
        name = self.form.name.text().strip()
        try:
            new_model_folder(name)
            plan = replace(self.form.plan, labelled=[one.as_json() for one in self._labelled()])
        except AsterViewError as error:
            self.status.complain(error)
            return
        self._epochs = []
        self._trained = None
        self.curves.show_chart(training_chart([]))
        self.pages.setCurrentWidget(self.curves)

        def done(_: None) -> None:
            self._trained = name, plan
            self.form.suggest_name()
            self.status.say(f"{name} is trained. Cross-validate measures its accuracy.")
            self.models_changed.emit()

        def work(progress: Progress) -> None:
            run_apart_with_events(tasks.train, progress, self._epoch_ended.emit, name, asdict(plan))

        self._jobs.submit(_LANE, work, done, self.status.complain)
        self.refresh()

    def _show_epoch(self, epoch: dict[str, Any]) -> None:
        self._epochs.append(epoch)
        self.curves.show_chart(training_chart(self._epochs))

    def _validate(self) -> None:
        assert self._trained
        name, plan = self._trained

        def work(progress: Progress) -> tuple[list[Contest], list[str]]:
            run_apart(tasks.validate, progress, name, asdict(plan))
            in_use = models_in_use()[plan.kind]
            rival = load_model(in_use)
            if in_use == name or not rival.card.trials:
                rival = load_model(plan.kind)
            return contests(load_model(name).card, rival.card), [name, rival.name]

        def done(found: tuple[list[Contest], list[str]]) -> None:
            self.contest.show_contests(*found)
            self.pages.setCurrentWidget(self.contest)
            self.status.say(f"{name} is cross-validated, and its probabilities are calibrated.")
            self.models_changed.emit()

        self._jobs.submit(_LANE, work, done, self.status.complain)
        self.refresh()

    def _use(self) -> None:
        assert self._trained
        name, _ = self._trained

        def done(_: None) -> None:
            self.status.say(f"{name} is in use. To go back, choose another in Tools > Models.")
            self.models_changed.emit()

        self._jobs.submit(_LANE, lambda _: use_model(name), done, self.status.complain)


def _find_gpu(progress: Progress) -> str:
    return run_apart(tasks.gpu_name, progress)
