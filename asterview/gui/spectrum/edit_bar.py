"""Below the plot: trim, mask, smooth and renormalise the spectrum, and undo that."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QToolButton, QWidget

from asterview.errors import AsterViewError
from asterview.gui.widgets.style import row_of
from asterview.spectra import edits as editing
from asterview.spectra.spectrum import Spectrum
from asterview.workspace.entries import Entry

_SMOOTHED_SHARE = 0.03


class EditBar(QWidget):
    edited = Signal(object)  # entry
    refused = Signal(object)  # error
    range_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entry: Entry | None = None
        self.low, self.high = (
            QDoubleSpinBox(decimals=3, maximum=30, singleStep=0.01) for _ in range(2)
        )
        for box, name in ((self.low, "From"), (self.high, "To")):
            box.setAccessibleName(name)
            box.setToolTip("In µm. Or drag over the plot with Shift")
            box.valueChanged.connect(lambda: self.range_changed.emit())
        tools: dict[str, tuple[str, Callable[[], None]]] = {
            "Trim": ("Keep only this range", lambda: self._apply(editing.trimmed, *self.span)),
            "Mask": ("Leave this range out", lambda: self._apply(editing.masked, *self.span)),
            "Normalise": (
                "To 1 in the middle of this range",
                lambda: self._apply(editing.normalised, round(sum(self.span) / 2, 3)),
            ),
            "Smooth": ("A running mean over 3% of the spectrum", lambda: self._apply(_smoothed)),
            "Undo": ("Ctrl+Z", lambda: self._step(Entry.undo)),
            "Redo": ("Ctrl+Shift+Z", lambda: self._step(Entry.redo)),
        }
        self.buttons = {name: QToolButton() for name in tools}
        for name, (tip, action) in tools.items():
            self.buttons[name].setText(name)
            self.buttons[name].setToolTip(tip)
            self.buttons[name].clicked.connect(action)
        *changes, undo, redo = self.buttons.values()
        row = row_of("Ran&ge", self.low, "to", self.high, *changes, None, undo, redo)
        row.setContentsMargins(8, 0, 8, 4)
        self.setLayout(row)

    @property
    def span(self) -> tuple[float, float]:
        low, high = sorted((self.low.value(), self.high.value()))
        return low, high

    def set_span(self, low: float, high: float) -> None:
        self.low.setValue(low)
        self.high.setValue(high)

    def show_entry(self, entry: Entry) -> None:
        self._entry = entry
        self.buttons["Undo"].setEnabled(bool(entry.earlier) or entry.spectrum is not entry.as_read)
        self.buttons["Redo"].setEnabled(bool(entry.undone))

    def _apply(self, edit: Callable[..., Spectrum], *arguments: float) -> None:
        if self._entry and self._entry.spectrum:
            try:
                if arguments and not self.span[1]:
                    raise AsterViewError("first give a range, or drag over the plot with Shift")
                self._entry.change_to(edit(self._entry.spectrum, *arguments))
            except AsterViewError as error:
                self.refused.emit(error)
            else:
                self.set_span(0, 0)
                self.edited.emit(self._entry)

    def _step(self, step: Callable[[Entry], None]) -> None:
        if self._entry:
            step(self._entry)
            self.edited.emit(self._entry)


def _smoothed(spectrum: Spectrum) -> Spectrum:
    x = spectrum.wavelength
    width = max(_SMOOTHED_SHARE * np.ptp(x), 2.1 * np.ptp(x) / max(len(x) - 1, 1))
    return editing.smoothed(spectrum, float(width))
