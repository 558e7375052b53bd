"""The bar above the window's panels: search, the commonest actions, and how to classify."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from asterview.classification.model import model_folders
from asterview.gui.jobs import JobRunner
from asterview.gui.shell.search_box import SearchBox
from asterview.workspace.loading import Choices


class Toolbar(QToolBar):
    choices_changed = Signal(object)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__("Main", movable=False)
        self.setObjectName("toolbar")
        self.toggleViewAction().setVisible(False)
        self.search = SearchBox(jobs)
        self.parameters_box = QCheckBox("Use &albedo and orbit")
        self.parameters_box.setToolTip("Measured values from the file or the tables")
        self.model_box = QComboBox()
        self.model_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.model_box.setMaximumWidth(200)
        self.model_box.activated.connect(self._on_change)
        self.parameters_box.clicked.connect(self._on_change)
        self.show_choices(Choices())

    def fill(self, left: list[QAction], right: list[QAction]) -> None:
        spacer, label = QWidget(), QLabel("    &Model ")
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        label.setBuddy(self.model_box)
        self.addWidget(self.search)
        self.addActions(left)
        for button in self.findChildren(QToolButton):
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for widget in (spacer, self.parameters_box, label, self.model_box):
            self.addWidget(widget)
        self.addActions(right)

    def show_choices(self, choices: Choices) -> None:
        names = [None, *model_folders()]
        if names != list(map(self.model_box.itemData, range(self.model_box.count()))):
            self.model_box.clear()
            for name in names:
                self.model_box.addItem(name or "Automatic", name)
        self.model_box.setCurrentIndex(names.index(choices.model) if choices.model in names else 0)
        self.parameters_box.setChecked(choices.use_parameters)

    def _on_change(self) -> None:
        self.choices_changed.emit(
            Choices(self.model_box.currentData(), self.parameters_box.isChecked())
        )
