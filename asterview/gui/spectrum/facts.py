"""An asteroid's published classes and parameters. Those that the model uses can be edited."""

from math import isnan, nan

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from asterview.catalog.asteroid_record import AsteroidRecord, parameter_lines
from asterview.catalog.parameters import Fact
from asterview.gui.widgets.style import plain_label, row_of, section
from asterview.spectra.parameters import PARAMETERS, STORED, stored_behind
from asterview.workspace.entries import Entry


class ParameterRow(QWidget):
    """One parameter that the model uses: its switch, its value and where that came from."""

    changed = Signal(str, object)  # key, and a value as `Workspace.edit` takes it

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key
        self.parameter = PARAMETERS[key]
        self._fact = Fact(nan, "")
        label = self.parameter.label.capitalize()
        if self.parameter.unit:
            label += f" ({self.parameter.unit})"
        self.switch = QCheckBox(label)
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
        """Show a value. With `leave_typing`, what the user is typing stays."""
        self._fact = fact or Fact(nan, "")
        if not (leave_typing and self.value.isModified()):
            self.value.setText(f"{fact.value:.4g}" if fact else "")
        self.switch.setChecked(on and fact is not None)
        self.switch.setEnabled(fact is not None)
        self.origin.setText(fact.origin if fact else "")
        self.origin.setVisible(fact is not None)

    def _on_switch(self, on: bool) -> None:
        if not on:
            self.changed.emit(self.key, nan)
        elif self._fact.assumed:  # To switch on an assumed value is to vouch for it.
            self.changed.emit(self.key, self._fact.value)
        else:
            self.changed.emit(self.key, None)

    def _on_value(self) -> None:
        if not self.value.isModified():
            return
        self.value.setModified(False)
        text = self.value.text().strip().replace(",", ".")
        if not text:
            self.changed.emit(self.key, None)
            return
        try:
            value = float(self.parameter.plausible(np.array(float(text))))
        except ValueError:
            value = nan
        if isnan(value):
            limits = f"{round(self.parameter.low, 3):zg} and {round(self.parameter.high, 2):g}"
            self.origin.setText(f"not used: give a number between {limits}")
            self.origin.show()
        else:
            self.changed.emit(self.key, value)


class FactsPanel(QWidget):
    """An asteroid's record, with the file's and the user's values in place of the tables'."""

    parameter_changed = Signal(object, str, object)  # entry, key, value

    def __init__(self) -> None:
        super().__init__()
        self._entry: Entry | None = None
        self.published = plain_label()
        self.others = plain_label(size=0.88)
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
        """Show the record of a row's asteroid."""
        lines = [f"{one.class_}  ({one.taxonomy}; {one.reference})" for one in record.classes]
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
        others = parameter_lines(facts, left_out=editable)
        self.others.setText("\n".join(others))
        self.also_known.setVisible(bool(others))
        self._parameters.setVisible(bool(editable))

    def _on_change(self, key: str, value: float | None) -> None:
        if self._entry:
            self.parameter_changed.emit(self._entry, key, value)


def _with_own_values(entry: Entry, tabled: dict[str, Fact]) -> tuple[dict[str, Fact], set[str]]:
    """Return the values that are in force, and the keys that are switched off."""
    if entry.spectrum is None or entry.as_read is None:
        return tabled, set()
    in_file = entry.as_read.parameters
    facts = dict(tabled)
    for key, value in in_file.items():
        facts[key] = Fact(value, "from the file", unit=PARAMETERS[key].unit)
    switched_off = set()
    for key, value in entry.spectrum.parameters.items():
        if isnan(value):
            switched_off.add(key)
        elif value != in_file.get(key):
            facts[key] = Fact(value, "your own value", unit=PARAMETERS[key].unit)
    return facts, switched_off
