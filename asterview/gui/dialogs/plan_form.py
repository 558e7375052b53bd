"""The choices of a training."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QToolButton,
    QWidget,
)

from asterview.classification.model import model_folders
from asterview.gui.widgets.style import row_of
from asterview.training.plan import ARCHITECTURES, MOST_EPOCHS, PARAMETER_SETS, RECIPES, Plan

_KINDS = {"gaia": "Gaia", "visible": "Visible", "visnir": "Visible and infrared"}


class PlanForm(QWidget):
    kind_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kind, self.recipe, self.architecture, self.device = (QComboBox() for _ in range(4))
        self.parameters = QComboBox(editable=True)
        self.parameters.addItems([", ".join(keys) or "none" for keys in PARAMETER_SETS.values()])
        self.parameters.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.epochs, self.seed = QSpinBox(minimum=1, maximum=MOST_EPOCHS), QSpinBox(maximum=10**9)
        self.name = QLineEdit(maxLength=60)
        self.labels = QLineEdit(placeholderText="optional CSV")
        self.labels.setToolTip("A table with a column `class`, and one `file` or `asteroid`")
        browse = QToolButton()
        browse.setText("…")
        browse.setAccessibleName("Choose a table of labels")
        browse.clicked.connect(self._choose_labels)
        _fill(self.kind, _KINDS)
        _fill(self.device, {"auto": "Automatic"})  # Until torch has been asked.

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        fields = {
            **{"&Model": self.kind, "&Recipe": self.recipe, "&Architecture": self.architecture},
            **{"&Parameters": self.parameters, "&Epochs": self.epochs, "&Seed": self.seed},
            **{"&Device": self.device, "&Name": self.name},
        }
        for label, field in fields.items():
            form.addRow(label, field)
        form.addRow("Your labels", row_of(self.labels, browse))
        self.kind.activated.connect(self._on_kind)
        self.recipe.activated.connect(self._on_recipe)
        self.architecture.activated.connect(self._take_usual_epochs)
        self._on_kind()

    @property
    def plan(self) -> Plan:
        return Plan(
            self.kind.currentData(),
            self.recipe.currentData(),
            self.architecture.currentData(),
            parameters=self.parameters.currentText().strip() or "none",
            epochs=self.epochs.value(),
            seed=self.seed.value(),
            device=self.device.currentData(),
            labels_file=self.labels.text().strip(),
        )

    def offer_devices(self, gpu: str) -> None:
        only_cpu = {"cpu": "CPU (no usable CUDA GPU)"}
        _fill(self.device, {"cuda": f"CUDA: {gpu}", "cpu": "CPU"} if gpu else only_cpu)

    def suggest_name(self) -> None:
        names = (f"my-{self.kind.currentData()}-{number}" for number in range(1, 10_000))
        taken = set(map(str.lower, model_folders()))
        if not self.name.isModified() or self.name.text().lower() in taken:
            self.name.setText(next(name for name in names if name not in taken))

    def _on_kind(self) -> None:
        kind = self.kind.currentData()
        _fill(self.recipe, {name: name.capitalize() for name in RECIPES[kind]})
        _fill(self.architecture, ARCHITECTURES[kind])
        self.parameters.setEnabled(kind == "gaia")
        self.suggest_name()
        self._on_recipe()
        self.kind_changed.emit()

    def _on_recipe(self) -> None:
        usual = Plan(self.kind.currentData(), self.recipe.currentData())
        self.parameters.setCurrentText(", ".join(usual.parameter_keys) or "none")
        self._take_usual_epochs()

    def _take_usual_epochs(self) -> None:
        chosen = (box.currentData() for box in (self.kind, self.recipe, self.architecture))
        self.epochs.setValue(Plan(*chosen).usual_epochs)

    def _choose_labels(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Labels", "", "Tables (*.csv *.tsv *.txt)")[0]:
            self.labels.setText(path)


def _fill(box: QComboBox, titles: Mapping[str, str]) -> None:
    box.clear()
    for key, title in titles.items():
        box.addItem(title, key)
