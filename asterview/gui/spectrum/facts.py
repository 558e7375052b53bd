"""An asteroid's family, published classes and parameters. Those that are used can be edited."""

from collections.abc import Sequence
from math import isnan, nan

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from asterview.catalog.asteroid_record import AsteroidRecord, parameter_lines
from asterview.catalog.parameters import Fact
from asterview.gui.widgets.fold import Fold
from asterview.gui.widgets.style import plain_label, row_of, section
from asterview.spectra.parameters import PARAMETERS, STORED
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
    """An asteroid's record, with the files' and the user's values in place of the tables'."""

    parameter_changed = Signal(object, str, object)  # entry, key, value

    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self.family = plain_label()
        self.published = plain_label()
        self.others = plain_label(size=0.88)
        self.rows = {key: ParameterRow(key) for key in STORED}
        self._family = section("Family", self.family)
        self.classes_fold = Fold("Published classes", self.published)
        self._parameters = Fold("Parameters", *self.rows.values())
        self._others = Fold("Other properties", self.others)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self._family, self.classes_fold, self._parameters, self._others):
            layout.addWidget(widget)
        for row in self.rows.values():
            row.changed.connect(self._on_change)
            row.hide()

    def show_known(
        self, entries: Sequence[Entry], record: AsteroidRecord, editable: Sequence[str]
    ) -> None:
        """Show the record of some rows' asteroid. Of the rows' own values, the first wins."""
        wider = ", ".join(record.families[1:])
        self.family.setText(f"{record.family}, also in {wider}" if wider else record.family)
        self._family.setVisible(bool(record.family))
        lines = [f"{one.class_}  ({one.taxonomy}; {one.reference})" for one in record.classes]
        self.published.setText("\n".join(lines))
        letters = ", ".join(dict.fromkeys(one.class_ for one in record.classes))
        self.classes_fold.title.setText(f"Published classes: {letters}")
        self.classes_fold.setVisible(bool(record.classes))

        facts = dict(record.parameters)
        switched_off: dict[str, bool] = {}
        for entry in reversed(entries):
            _take_own_values(entry, facts, switched_off)
        are_same_rows = [one.id for one in entries] == [one.id for one in self._entries]
        for key, row in self.rows.items():
            row.setVisible(key in editable)
            on = key in facts and not facts[key].assumed and not switched_off.get(key)
            row.show_fact(facts.get(key), on, leave_typing=are_same_rows)
        self._entries = entries
        others = parameter_lines(facts, left_out=editable)
        self.others.setText("\n".join(others))
        self._others.setVisible(bool(others))
        self._parameters.setVisible(bool(editable))

    def reveal(self, key: str) -> QWidget:
        """Unfold a parameter, and return what shows it. One that can be edited gets the focus."""
        is_editable = not self.rows[key].isHidden()
        holder = self._parameters if is_editable else self._others
        holder.title.setChecked(True)
        if is_editable:
            self.rows[key].value.setFocus()
        return holder

    def _on_change(self, key: str, value: float | None) -> None:
        """Pass a value on to the row whose own value is in force, or else to the first."""
        holders = [one for one in self._entries if one.spectrum and key in one.spectrum.parameters]
        if self._entries:
            self.parameter_changed.emit((holders or self._entries)[0], key, value)


def _take_own_values(entry: Entry, facts: dict[str, Fact], switched_off: dict[str, bool]) -> None:
    """Put the values of a row's file and of its user in place of the others."""
    if entry.spectrum is None or entry.as_read is None:
        return
    in_file = entry.as_read.parameters
    for key, value in in_file.items():
        facts[key] = Fact(value, "from the file", unit=PARAMETERS[key].unit)
    for key, value in entry.spectrum.parameters.items():
        switched_off[key] = isnan(value)
        if not isnan(value) and value != in_file.get(key):
            facts[key] = Fact(value, "your own value", unit=PARAMETERS[key].unit)
