"""The Models dialog."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from asterview.classification import model_store, model_tables
from asterview.classification.model import load_model
from asterview.errors import ModelError
from asterview.gui.dialogs.file_dialogs import ask_where_to_save
from asterview.gui.dialogs.score_table import ScoreTable
from asterview.gui.dialogs.tool_dialog import ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of
from asterview.gui.widgets.text_table import TextTable

_LANE = "models"
_IN_USE_COLUMN = 1
_ABOUT_SCORES = (
    "In percent, from ten-fold cross-validation by asteroid. Balanced accuracy counts each class "
    "equally. ECE is how far the stated probabilities are off, on average. The 90% set is the "
    "fewest classes that together are 90% likely."
)


class ModelManager(ToolDialog):
    """A dialog that lists the models with their cards, and does what `asterview models` does."""

    models_changed = Signal()

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent, "Models", 1100)
        self._jobs = jobs
        self.status = JobStatus(jobs, _LANE)
        self.table = TextTable("Models")
        self.card = TextTable("Details")
        self.scores = ScoreTable()
        self.everything = QCheckBox("List the shipped models of &all taxonomies")
        self.everything.clicked.connect(self.refresh)
        actions = {
            "&Use": self._use,
            "&Rename…": self._rename,
            "&Delete…": self._delete,
            "&Export…": self._export,
            "&Import…": self._import,
        }
        self.buttons = {}
        for text, action in actions.items():
            button = QPushButton(text, autoDefault=False)
            button.clicked.connect(action)
            self.buttons[text.strip("&…")] = button

        self.about_scores = plain_label(size=0.88, dim=True)
        accuracy = QWidget()
        column = QVBoxLayout(accuracy)
        column.addWidget(self.scores)
        column.addWidget(self.about_scores)
        details = QTabWidget()
        details.addTab(accuracy, "Accuracy")
        details.addTab(self.card, "Details")
        layout = QVBoxLayout(self)
        layout.addWidget(self.table, 2)
        layout.addLayout(row_of(*self.buttons.values(), None, self.everything))
        layout.addWidget(details, 5)
        self.status.setSizePolicy(self.status.label.sizePolicy())
        layout.addLayout(row_of(self.status, self.close_button))
        self.table.itemSelectionChanged.connect(self._show_card)

    @property
    def name(self) -> str:
        """The name of the selected model."""
        return self.table.text_at(self.table.currentRow(), 0)

    def refresh(self) -> None:
        """List the models again, and keep the selected one selected."""

        def show(listed: model_tables.TextRows) -> None:
            selected = self.name
            heading, *rows = listed
            names = [row[0] for row in rows]
            self.table.show_rows(_capitalised(heading), rows)
            self.table.selectRow(names.index(selected) if selected in names else 0)
            self._show_card()

        everything = self.everything.isChecked()
        self._jobs.submit(
            _LANE, lambda _: model_tables.list_of_models(everything), show, self.status.complain
        )

    def _show_card(self) -> None:
        try:
            model = load_model(self.name)
            card = model_tables.card_of(model)
            scores = model_tables.scores_of(model)
        except ModelError as error:
            card = [["", str(error)]]
            scores = [[""]]
        self.card.show_rows(["", ""], card)
        self.scores.show_rows(_capitalised(scores[0]), scores[1:])
        self.about_scores.setText(
            _ABOUT_SCORES if scores[1:] else "This model has not been cross-validated."
        )
        is_in_use = bool(self.table.text_at(self.table.currentRow(), _IN_USE_COLUMN))
        self.buttons["Use"].setEnabled(not is_in_use)
        for key in ("Rename", "Delete"):
            self.buttons[key].setEnabled(not model_store.is_shipped(self.name))

    def _run(self, action: Callable[[], object], message: str) -> None:
        def done(_: object) -> None:
            self.status.say(message)
            self.models_changed.emit()

        self._jobs.submit(_LANE, lambda _: action(), done, self.status.complain)

    def _use(self) -> None:
        self._run(partial(model_store.use_model, self.name), f"{self.name} is in use.")

    def _rename(self) -> None:
        new_name, accepted = QInputDialog.getText(self, "Rename", "New name", text=self.name)
        if accepted and new_name != self.name:
            rename = partial(model_store.rename_model, self.name, new_name)
            self._run(rename, f"Renamed {self.name} to {new_name}.")

    def _delete(self) -> None:
        answers = QMessageBox.StandardButton
        question = QMessageBox(self, text=f"Delete the model {self.name} for good?")
        question.setWindowTitle("Delete a model")
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setStandardButtons(answers.Yes | answers.Cancel)
        question.setDefaultButton(answers.Cancel)
        if question.exec() == answers.Yes:
            self._run(partial(model_store.delete_model, self.name), f"Deleted {self.name}.")

    def _export(self) -> None:
        path = ask_where_to_save(self, "Export", f"{self.name}.zip", {"zip": "Model"})
        if path:
            self._run(partial(model_store.export_model, self.name, path), f"Saved {path}")

    def _import(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Import a model", "", "Models (*.zip)")
        if path:
            self._run(partial(model_store.import_model, Path(path)), f"Imported {path}")


def _capitalised(heading: list[str]) -> list[str]:
    return [text[:1].upper() + text[1:] for text in heading]
