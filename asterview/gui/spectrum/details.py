"""Above the plot: the object, the time, and whatever reading the file inferred or masked."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from asterview.catalog.names import asteroid_called
from asterview.classification.taxonomy import label_choices
from asterview.gui.widgets.style import plain_label, row_of
from asterview.spectra.times import format_time, parse_time
from asterview.workspace.entries import Entry


class DetailsBar(QWidget):
    edited = Signal(object)  # entry

    def __init__(self) -> None:
        super().__init__()
        self._entry: Entry | None = None
        self.object = QLineEdit(placeholderText="unknown", maxLength=100)
        self.time = QLineEdit(placeholderText="unknown", maxLength=60)
        self.time.setToolTip("Mid-exposure, as 2005-05-10 09:03:46, or the date alone")
        self.time.setFixedWidth(self.fontMetrics().horizontalAdvance("2005-05-10 09:03:46    "))
        self.label = QComboBox()
        self.label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.label.setToolTip("Your own class for this spectrum, which Retrain learns from")
        self.label.textActivated.connect(self._on_label)
        self.use_masked = QCheckBox("Use masked points")
        self.columns = QPushButton("&Columns…")
        self.columns.setToolTip("See the file's table, and choose its columns and unit")
        self.notes = plain_label(size=0.88, dim=True)
        self.object.editingFinished.connect(self._on_object)
        self.time.editingFinished.connect(self._on_time)
        self.use_masked.clicked.connect(self._on_mask)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 4, 0)
        layout.addLayout(
            row_of("O&bject", self.object, "&UTC", self.time, "&Label", self.label, self.columns)
        )
        layout.addLayout(row_of(self.notes, self.use_masked))

    def show_entry(self, entry: Entry) -> None:
        assert entry.spectrum and entry.as_read
        spectrum = entry.spectrum
        texts = {self.object: str(spectrum.asteroid), self.time: format_time(spectrum.time)}
        for field, text in texts.items():
            if entry is not self._entry or not field.isModified():  # Leave what is being typed.
                field.setText(text)
        self._entry = entry
        self._offer_labels(entry)
        self.columns.setVisible(entry.file is not None)
        masked = spectrum.describe_mask()
        notes = [entry.short_source, f"{len(spectrum.wavelength):,} points", *spectrum.notes]
        self.notes.setText("  ·  ".join([*notes, *[f"masked: {masked}"] * bool(masked)]))
        as_read = entry.as_read.mask.sum()
        self.use_masked.setVisible(bool(as_read > entry.as_read.unmasked().mask.sum()))
        self.use_masked.setChecked(bool(as_read > spectrum.mask.sum()))

    def _offer_labels(self, entry: Entry) -> None:
        taxonomies = entry.result.model.card.full_taxonomies() if entry.result else []
        self.label.clear()
        self.label.addItems(sorted({"", entry.label, *label_choices(*taxonomies)}))
        self.label.setCurrentText(entry.label)

    def _on_object(self) -> None:
        if self.object.isModified():
            self.object.setModified(False)
            self._change(asteroid=asteroid_called(self.object.text()))

    def _on_time(self) -> None:
        text = self.time.text().strip()
        time = parse_time(text)
        if text and time is None:
            self.notes.setText(f"“{text}” is not a time: write 2005-05-10 or 2005-05-10 09:03:46")
        elif self.time.isModified():
            self.time.setModified(False)
            self._change(time=time)

    def _on_label(self, label: str) -> None:
        if self._entry:
            self._entry.label = label
            self.edited.emit(self._entry)

    def _on_mask(self, use_masked: bool) -> None:
        if self._entry:
            self._entry.use_masked_points(use_masked)
            self.edited.emit(self._entry)

    def _change(self, **changes: Any) -> None:
        if self._entry:
            self._entry.edit(**changes)
            self.edited.emit(self._entry)
