"""Make an instrument's profile, by naming a few lines of its arc."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from asterview.charts.chart import Ids
from asterview.charts.reduction import arc_chart
from asterview.errors import AsterViewError
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.widgets.status import JobStatus
from asterview.progress import Progress
from asterview.reduction.frames import Frame
from asterview.reduction.profiles import LAMPS, Profile, make_profile, save_profile, set_up_of
from asterview.spectra.spectrum import Floats

_LANE = "arc"
_TEXTS = {
    "kind_keys": "Frame type keys",
    "object_key": "Object key",
    "exposure_key": "Exposure key",
    "airmass_key": "Airmass key",
    "gain": "Gain (key or e/ADU)",
    "read_noise": "Read noise (key or e)",
    "saturation": "Saturation (key or ADU)",
    "position": "Slit position (px)",
}


class ProfileEditor(QWidget):
    saved = Signal(str)

    def __init__(self, jobs: JobRunner, status: JobStatus) -> None:
        super().__init__()
        self._jobs, self._status = jobs, status
        self._arc: Frame | None = None
        self._peaks: Floats = np.empty(0)
        self._match: dict[str, str] = {}
        self.name, self.texts = QLineEdit(maxLength=60), {key: QLineEdit() for key in _TEXTS}
        self.texts["position"].setPlaceholderText("the only object")
        self.dispersion, self.lamp = QComboBox(), QComboBox()
        self.dispersion.addItems(["x", "y"])
        self.lamp.addItems(LAMPS)
        self.degree, self.canvas = QSpinBox(minimum=1, maximum=7), Canvas()
        self.lines = QPlainTextEdit(placeholderText="pixel  Angstrom\nthree or more, well spread")
        self.lines.setTabChangesFocus(True)
        self.save_button = QPushButton("Save the &profile", autoDefault=False)

        side = QWidget()
        side.setFixedWidth(350)
        form = QFormLayout(side)
        form.setVerticalSpacing(3)
        rows: dict[str, QWidget] = {"Name": self.name, "Dispersion along": self.dispersion}
        rows |= {title: self.texts[key] for key, title in _TEXTS.items()}
        rows |= {"Lamp": self.lamp, "Legendre degree": self.degree, "First lines": self.lines}
        for title, field in rows.items():
            form.addRow(title, field)
        form.addRow(self.save_button)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addWidget(self.canvas, 1)
        self.dispersion.activated.connect(lambda: self._read_arc())
        self.canvas.picked.connect(self._on_peak)
        self.save_button.clicked.connect(self._save)

    def show_profile(self, name: str, profile: Profile, arc: Frame | None) -> None:
        self._arc = arc
        self._match = profile.match or (set_up_of(arc.header) if arc else {})
        self.name.setText(name)
        for key, field in self.texts.items():
            value = getattr(profile, key)
            field.setText(", ".join(value) if key == "kind_keys" else str(value or ""))
        self.dispersion.setCurrentText(profile.dispersion)
        self.lamp.setCurrentText(profile.lamp)
        self.degree.setValue(profile.degree)
        self.lines.setPlainText("\n".join(f"{pixel:g}  {line:g}" for pixel, line in profile.lines))
        self._read_arc(profile.lines)

    def _read_arc(self, lines: Sequence[tuple[float, float]] = ()) -> None:
        arc, profile = self._arc, make_profile({"dispersion": self.dispersion.currentText()})

        def work(_: Progress) -> tuple[Floats, Floats]:
            from asterview.reduction.wavelengths import find_peaks

            assert arc
            pixels = arc.pixels(profile)
            middle = np.median(pixels[len(pixels) // 2 - 5 : len(pixels) // 2 + 6], axis=0)
            return middle, find_peaks(middle)[0]

        def show(found: tuple[Floats, Floats]) -> None:
            self._peaks = found[1]
            self.canvas.show_chart(arc_chart(*found, lines))

        if arc:
            self._jobs.replace(_LANE, work, show, self._status.complain)

    def _on_peak(self, ids: Ids) -> None:
        if len(ids) == 1:
            self.canvas.highlight(ids)
            self.lines.appendPlainText(f"{self._peaks[ids[0]]:.1f}  ")
            self.lines.moveCursor(self.lines.textCursor().MoveOperation.End)
            self.lines.setFocus()

    def _save(self) -> None:
        texts = {key: field.text().strip().upper() for key, field in self.texts.items()}
        values: dict[str, object] = {key: text for key, text in texts.items() if text}
        lines = (line.replace(",", ".").split() for line in self.lines.toPlainText().splitlines())
        values |= {
            "kind_keys": [key.strip() for key in texts["kind_keys"].split(",")],
            "match": self._match,
            "dispersion": self.dispersion.currentText(),
            "lamp": self.lamp.currentText(),
            "degree": self.degree.value(),
            "lines": [line for line in lines if line],
        }
        try:
            save_profile(self.name.text().strip(), make_profile(values))
        except (AsterViewError, OSError) as error:
            self._status.complain(error)
        else:
            self.saved.emit(self.name.text().strip())
