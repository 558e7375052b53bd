"""The choices of a training."""

from collections.abc import Mapping, Sequence
from itertools import count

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
from asterview.classification.model_kinds import TAXONOMIES_BY_INPUT, kind_of
from asterview.gui.widgets.style import row_of
from asterview.training.kinds import KINDS
from asterview.training.plan import MOST_EPOCHS, PARAMETER_SETS, Plan


class PlanForm(QWidget):
    """A form with a field for each choice of a `Plan`, and one for the new model's name."""

    kind_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kind = QComboBox()
        _fill(self.kind, {name: KINDS[name].title for name in TAXONOMIES_BY_INPUT})
        self.taxonomy = QComboBox()
        self.recipe = QComboBox()
        self.architecture = QComboBox()
        self.parameters = QComboBox(editable=True)
        self.parameters.addItems([_listed(keys) for keys in PARAMETER_SETS.values()])
        self.parameters.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.epochs = QSpinBox(minimum=1, maximum=MOST_EPOCHS)
        self.seed = QSpinBox(maximum=10**9)
        self.device = QComboBox()
        _fill(self.device, {"auto": "Automatic"})  # Until torch has been asked.
        self.name = QLineEdit(maxLength=60)
        self.labels = QLineEdit(placeholderText="optional CSV")
        self.labels.setToolTip('A table with the column "class", and "file" or "asteroid"')
        self.kind.setToolTip("The kind of observation that the model will classify")
        self.recipe.setToolTip("Default is AsterView's own method, and Paper the published one")
        self.parameters.setToolTip("What the model may use besides the spectrum")
        self.epochs.setToolTip("The number of passes over the training spectra")
        self.seed.setToolTip("The seed of the random numbers")
        browse = QToolButton()
        browse.setText("…")
        browse.setAccessibleName("Choose a table of labels")

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Model", self.kind)
        form.addRow("Ta&xonomy", self.taxonomy)
        form.addRow("&Recipe", self.recipe)
        form.addRow("&Architecture", self.architecture)
        form.addRow("&Parameters", self.parameters)
        form.addRow("&Epochs", self.epochs)
        form.addRow("&Seed", self.seed)
        form.addRow("&Device", self.device)
        form.addRow("&Name", self.name)
        form.addRow("Your labels", row_of(self.labels, browse))

        browse.clicked.connect(self._choose_labels)
        self.kind.activated.connect(self._on_kind)
        self.taxonomy.activated.connect(self._on_taxonomy)
        self.recipe.activated.connect(self._on_recipe)
        self.architecture.activated.connect(self._take_usual_epochs)
        self._on_kind()

    @property
    def chosen_kind(self) -> str:
        """The kind of model for the chosen input and taxonomy."""
        return str(kind_of(self.kind.currentData(), self.taxonomy.currentData()))

    @property
    def plan(self) -> Plan:
        """The plan that the fields describe. A faulty one raises `ModelError`."""
        return Plan(
            self.chosen_kind,
            self.recipe.currentData(),
            self.architecture.currentData(),
            parameters=self.parameters.currentText().strip() or "none",
            epochs=self.epochs.value(),
            seed=self.seed.value(),
            device=self.device.currentData(),
            labels_file=self.labels.text().strip(),
        )

    def offer_devices(self, gpu: str) -> None:
        """Offer the CPU, after the GPU of this name if there is one."""
        if gpu:
            _fill(self.device, {"cuda": f"CUDA: {gpu}", "cpu": "CPU"})
        else:
            _fill(self.device, {"cpu": "CPU (no usable CUDA GPU)"})

    def suggest_name(self) -> None:
        """Fill in a name that no model has, unless the user has typed such a one."""
        taken = {name.lower() for name in model_folders()}
        if self.name.isModified() and self.name.text().lower() not in taken:
            return
        names = (f"my-{self.chosen_kind}-{number}" for number in count(1))
        self.name.setText(next(name for name in names if name not in taken))

    def _on_kind(self) -> None:
        _fill(self.taxonomy, {name: name for name in TAXONOMIES_BY_INPUT[self.kind.currentData()]})
        self._on_taxonomy()

    def _on_taxonomy(self) -> None:
        kind = KINDS[self.chosen_kind]
        _fill(self.recipe, {name: name.capitalize() for name in kind.recipes})
        _fill(self.architecture, kind.architectures)
        self.parameters.setEnabled(kind.takes_parameters)
        self.suggest_name()
        self._on_recipe()
        self.kind_changed.emit()

    def _on_recipe(self) -> None:
        self.parameters.setCurrentText(_listed(self._usual_plan().parameter_keys))
        self._take_usual_epochs()

    def _take_usual_epochs(self) -> None:
        self.epochs.setValue(self._usual_plan().usual_epochs)

    def _usual_plan(self) -> Plan:
        return Plan(self.chosen_kind, self.recipe.currentData(), self.architecture.currentData())

    def _choose_labels(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Labels", "", "Tables (*.csv *.tsv *.txt)")
        if path:
            self.labels.setText(path)


def _listed(parameter_keys: Sequence[str]) -> str:
    return ", ".join(parameter_keys) or "none"


def _fill(box: QComboBox, titles: Mapping[str, str]) -> None:
    box.clear()
    for key, title in titles.items():
        box.addItem(title, key)
