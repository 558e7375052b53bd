"""An asteroid's published classes and parameters. Those that the model uses can be edited."""

from math import isnan, nan

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from asterview.catalog.asteroid_record import AsteroidRecord
from asterview.catalog.parameters import Fact
from asterview.gui.widgets.style import plain_label, row_of, section
from asterview.spectra.parameters import ANGLES, PARAMETERS, STORED, stored_behind
from asterview.workspace.entries import Entry


class ParameterRow(QWidget):
    changed = Signal(str, object)  # key, and a value as `Workspace.edit` takes it

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key, self.parameter, self._fact = key, PARAMETERS[key], Fact(nan, "")
        unit = f" ({self.parameter.unit})" * bool(self.parameter.unit)
        self.switch = QCheckBox(f"{self.parameter.label.capitalize()}{unit}")
        self.value = QLineEdit(placeholderText="unknown", maxLength=20)
        self.value.setAccessibleName(self.parameter.label)
        self.value.setFixedWidth(self.fontMetrics().horizontalAdvance("unknown   "))
        self.origin = plain_label(size=0.82, dim=True)
        self.origin.setIndent(22)
        self.switch.clicked.connect(self._on_switch)
        self.value.editingFinished.connect(self._on_value)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row_of(self.switch, None, self.value))
        layout.addWidget(self.origin)

    def show_fact(self, fact: Fact | None, on: bool, leave_typing: bool) -> None:
        self._fact = fact or Fact(nan, "")
        if not (leave_typing and self.value.isModified()):
            self.value.setText(f"{fact.value:.4g}" if fact else "")
        self.switch.setChecked(on and fact is not None)
        self.switch.setEnabled(fact is not None)
        self.origin.setText(fact.origin if fact else "")
        self.origin.setVisible(fact is not None)

    def _on_switch(self, on: bool) -> None:
        # To switch on an assumed value is to vouch for it.
        self.changed.emit(
            self.key, (self._fact.value if self._fact.assumed else None) if on else nan
        )

    def _on_value(self) -> None:
        if not self.value.isModified():
            return
        self.value.setModified(False)
        text, parameter = self.value.text().strip().replace(",", "."), self.parameter
        try:
            value = float(parameter.plausible(np.array(float(text)))) if text else None
        except ValueError:
            value = nan
        if value is not None and isnan(value):
            limits = f"{round(parameter.low, 3) + 0:g} and {round(parameter.high, 2):g}"
            self.origin.setText(f"not used: give a number between {limits}")
            self.origin.show()
        else:
            self.changed.emit(self.key, value)


class FactsPanel(QWidget):
    parameter_changed = Signal(object, str, object)  # entry, key, value

    def __init__(self) -> None:
        super().__init__()
        self._entry: Entry | None = None
        self.published, self.others = plain_label(), plain_label(size=0.88)
        self.rows = {key: ParameterRow(key) for key in STORED}
        self._classes = section("Published classes", self.published)
        self._parameters = section("Parameters", *self.rows.values())
        self.also_known = section("Also known", self.others)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._classes)
        layout.addWidget(self._parameters)
        layout.addWidget(self.also_known)
        for row in self.rows.values():
            row.changed.connect(self._on_change)
            row.hide()

    def show_known(self, entry: Entry, record: AsteroidRecord) -> None:
        lines = (f"{x.class_}  ({x.taxonomy}; {x.reference})" for x in record.classes)
        self.published.setText("\n".join(lines))
        self._classes.setVisible(bool(record.classes))
        facts, switched_off = _with_own_values(entry, dict(record.parameters))
        editable = stored_behind(entry.result.model.card.parameters) if entry.result else []
        is_same_row = self._entry is not None and entry.id == self._entry.id
        for key, row in self.rows.items():
            row.setVisible(key in editable)
            on = key in facts and not facts[key].assumed and key not in switched_off
            row.show_fact(facts.get(key), on, leave_typing=is_same_row)
        self._entry = entry
        others = [
            PARAMETERS[key].in_words(fact.value, fact.origin)
            for key, fact in facts.items()
            if key not in (*editable, *ANGLES)
        ]
        self.others.setText("\n".join(others))
        self.also_known.setVisible(bool(others))
        self._parameters.setVisible(bool(editable))

    def _on_change(self, key: str, value: float | None) -> None:
        if self._entry:
            self.parameter_changed.emit(self._entry, key, value)


def _with_own_values(entry: Entry, tabled: dict[str, Fact]) -> tuple[dict[str, Fact], set[str]]:
    """The tables' values under the file's and the user's, and the keys that are switched off."""
    if entry.spectrum is None or entry.as_read is None:
        return tabled, set()
    facts = tabled | {k: Fact(v, "from the file") for k, v in entry.as_read.parameters.items()}
    for key, value in entry.spectrum.parameters.items():
        if not isnan(value) and value != entry.as_read.parameters.get(key):
            facts[key] = Fact(value, "your own value")
    return facts, {key for key, value in entry.spectrum.parameters.items() if isnan(value)}
