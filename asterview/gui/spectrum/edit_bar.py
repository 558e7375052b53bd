"""Below the plot: trim, mask, smooth and renormalise the spectrum."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QToolButton, QWidget

from asterview.errors import AsterViewError
from asterview.gui.widgets.style import row_of
from asterview.workspace.entries import Entry
from asterview.workspace.workspace import Workspace

# The width of the running mean is our choice: this share of the spectrum, but never so narrow
# that it would miss a point's two neighbours.
_SMOOTHED_SHARE = 0.03
_FEWEST_SPACINGS = 2.1
_LONGEST_WAVELENGTH = 30  # Micron.
_TIPS = {
    "Trim": "Keep only this range",
    "Mask": "Leave this range out",
    "Normalise": "To 1 in the middle of this range",
    "Smooth": f"A running mean over {_SMOOTHED_SHARE:.0%} of the spectrum",
    "Reset": "Take back every edit of this spectrum",
}


class EditBar(QWidget):
    """A range of wavelengths, and the buttons that edit the current row's spectrum."""

    refused = Signal(object)  # error
    range_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._entry: Entry | None = None
        self.low = self._wavelength_box("From")
        self.high = self._wavelength_box("To")
        self.buttons: dict[str, QToolButton] = {}
        for name, tip in _TIPS.items():
            self.buttons[name] = QToolButton()
            self.buttons[name].setText(name)
            self.buttons[name].setToolTip(tip)
        self.buttons["Trim"].clicked.connect(lambda: self._edit_range(trim=self.span))
        self.buttons["Mask"].clicked.connect(lambda: self._edit_range(mask=self.span))
        self.buttons["Normalise"].clicked.connect(self._normalise)
        self.buttons["Smooth"].clicked.connect(self._smooth)
        self.buttons["Reset"].clicked.connect(self._revert)
        row = row_of("Ran&ge (µm)", self.low, "to", self.high, *self.buttons.values())
        row.setContentsMargins(0, 0, 0, 0)
        self.setLayout(row)

    @property
    def span(self) -> tuple[float, float]:
        """The range in micron, lower end first. It is (0, 0) until the user gives one."""
        low, high = sorted((self.low.value(), self.high.value()))
        return low, high

    def set_span(self, low: float, high: float) -> None:
        """Put a range in the boxes, and have the plot drawn once."""
        with QSignalBlocker(self):
            self.low.setValue(low)
            self.high.setValue(high)
        self.range_changed.emit()

    def show_entry(self, entry: Entry) -> None:
        """Make the buttons act on this row."""
        self._entry = entry
        self.buttons["Reset"].setEnabled(not entry.is_as_read)
        are_colours = bool(entry.spectrum and entry.spectrum.filters)
        for name in ("Smooth", "Normalise"):
            self.buttons[name].setEnabled(not are_colours)

    def _wavelength_box(self, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=3, maximum=_LONGEST_WAVELENGTH, singleStep=0.01)
        box.setAccessibleName(name)
        box.setSpecialValueText(" ")  # An empty string would show the 0 that stands for no range.
        box.setToolTip("Type a wavelength, or hold Shift and drag over the plot")
        box.valueChanged.connect(lambda: self.range_changed.emit())
        return box

    def _normalise(self) -> None:
        low, high = self.span
        self._edit_range(normalise=round((low + high) / 2, 3))

    def _smooth(self) -> None:
        if self._entry and self._entry.spectrum:
            wavelength = self._entry.spectrum.wavelength
            extent = float(np.ptp(wavelength))
            spacing = extent / max(len(wavelength) - 1, 1)
            self._edit(smooth=max(_SMOOTHED_SHARE * extent, _FEWEST_SPACINGS * spacing))

    def _revert(self) -> None:
        if self._entry:
            self._workspace.revert(self._entry)

    def _edit_range(self, **change: Any) -> None:
        if self.span == (0, 0):
            message = "first give a range, or drag over the plot with Shift"
            self.refused.emit(AsterViewError(message))
        else:
            self._edit(**change)

    def _edit(self, **change: Any) -> None:
        if self._entry is None:
            return
        try:
            self._workspace.edit(self._entry, **change)
        except AsterViewError as error:
            self.refused.emit(error)
        else:
            self.set_span(0, 0)
