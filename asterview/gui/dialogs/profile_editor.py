"""Make an instrument's profile, from the lines of its arc that are identified or clicked."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from asterview.charts.arc_fit import arc_fit_chart
from asterview.charts.chart import Ids
from asterview.errors import AsterViewError
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import row_of
from asterview.progress import Progress
from asterview.reduction.frames import Frame
from asterview.reduction.lamps import lamps_in, lamps_of, range_of
from asterview.reduction.profiles import (
    HIGHEST_DEGREE,
    LAMPS,
    LONGEST_NAME,
    Profile,
    make_profile,
    save_profile,
    set_up_of,
)
from asterview.spectra.spectrum import Floats

_LANE = "arc"
_FIT_LANE = "arc fit"
# These three are our choice.
_FORM_WIDTH = 370
_ARC_HALF_WIDTH_ROWS = 5  # The arc shown is the median of the rows this near the slit's middle.
_SAME_PEAK = 2  # In pixels.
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


@dataclass(frozen=True)
class _Fit:
    """What is drawn and said of the typed lines."""

    verdict: str
    angstrom: Floats
    residuals: tuple[Floats, Floats]


def _fit_of(counts: Floats, profile: Profile) -> _Fit:
    """Return the solution that a profile gives, or as much of it as its lines allow."""
    from asterview.reduction.wavelengths import PoorSolutionError, rough_solution, solve

    if len({pixel for pixel, _ in profile.lines}) < 2:
        verdict = "Click three or more well-spread lines, and type their wavelengths."
        return _Fit(verdict, np.full(len(counts), np.nan), (np.empty(0), np.empty(0)))
    try:
        solution = solve(counts, np.zeros(len(counts), bool), profile)
        verdict = (
            f"{len(solution.lines)} lines fit to {solution.scatter:.2f} pixels, from "
            f"{np.nanmin(solution.angstrom):.0f} to {np.nanmax(solution.angstrom):.0f} Å."
        )
    except AsterViewError as error:
        verdict = f"This arc is not solved yet: {error}."
        if isinstance(error, PoorSolutionError):
            solution = error.solution
        else:
            solution = rough_solution(profile.lines, profile.degree, len(counts))
    return _Fit(verdict, solution.angstrom, (solution.pixels, solution.residuals))


def _is_at(row: list[str], pixel: float) -> bool:
    """Return whether a typed row begins with a pixel's number."""
    try:
        return abs(float(row[0]) - pixel) < _SAME_PEAK
    except (IndexError, ValueError):
        return False


class ProfileEditor(QWidget):
    """A profile's fields beside the arc and its fit. `saved` gives the name that was stored."""

    saved = Signal(str)

    def __init__(self, jobs: JobRunner, status: JobStatus) -> None:
        super().__init__()
        self._jobs = jobs
        self._status = status
        self._arc: Frame | None = None
        self._counts: Floats = np.empty(0)
        self._peaks: Floats = np.empty(0)
        self._match: dict[str, str] = {}
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.texts = {key: QLineEdit() for key in _TEXTS}
        self.texts["position"].setPlaceholderText("the only object")
        self.dispersion = QComboBox()
        self.lamp = QComboBox(editable=True)
        self.dispersion.addItems(["x", "y"])
        self.lamp.addItems(LAMPS)
        self.degree = QSpinBox(minimum=1, maximum=HIGHEST_DEGREE)
        self.canvas = Canvas()
        self.lines = QPlainTextEdit(placeholderText="pixel  wavelength in Å\n(three or more lines)")
        self.lines.setTabChangesFocus(True)
        self.verdict = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.identify_button = QPushButton("I&dentify the lines", autoDefault=False)
        self.save_button = QPushButton("Save the &profile", autoDefault=False)

        fields = QWidget()
        form = QFormLayout(fields)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(3)
        form.addRow("Name", self.name)
        form.addRow("Dispersion along", self.dispersion)
        for key, title in _TEXTS.items():
            form.addRow(title, self.texts[key])
        form.addRow("Lamp", self.lamp)
        form.addRow("Legendre degree", self.degree)
        form.addRow("Lines", self.lines)
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setFrameShape(QScrollArea.Shape.NoFrame)
        scrolled.setFixedWidth(_FORM_WIDTH)
        scrolled.setWidget(fields)
        for background in (fields, scrolled.viewport()):
            background.setAutoFillBackground(False)
        side = QVBoxLayout()
        side.addWidget(scrolled)
        side.addLayout(row_of(self.identify_button, self.save_button))
        plots = QVBoxLayout()
        plots.addWidget(self.canvas, 1)
        plots.addWidget(self.verdict)
        layout = QHBoxLayout(self)
        layout.addLayout(side)
        layout.addLayout(plots, 1)
        self.dispersion.activated.connect(lambda: self._read_arc())
        self.canvas.picked.connect(self._on_peak)
        self.lines.textChanged.connect(self._refit)
        self.lamp.currentTextChanged.connect(self._refit)
        self.degree.valueChanged.connect(self._refit)
        self.identify_button.clicked.connect(lambda: self._identify(self.lamp.currentText()))
        self.save_button.clicked.connect(self._save)

    def show_profile(self, name: str, profile: Profile, arc: Frame | None) -> None:
        """Fill the fields from a profile, and plot the arc. With no lines, they are identified."""
        self._arc = arc
        self._counts = np.empty(0)
        if profile.match:
            self._match = profile.match
        elif arc:
            self._match = set_up_of(arc.header)
        else:
            self._match = {}
        self.name.setText(name)
        for key, field in self.texts.items():
            value = getattr(profile, key)
            if key == "kind_keys":
                field.setText(", ".join(value))
            else:
                field.setText(str(value or ""))
            field.setCursorPosition(0)  # So that a long text shows its beginning.
        self.dispersion.setCurrentText(profile.dispersion)
        self._show_lines(profile)
        self._read_arc()

    def _show_lines(self, profile: Profile) -> None:
        self.lamp.setCurrentText(profile.lamp)
        self.degree.setValue(profile.degree)
        rows = (f"{pixel:g}  {line:.2f}" for pixel, line in profile.lines)
        self.lines.setPlainText("\n".join(rows))

    def _read_arc(self) -> None:
        arc = self._arc
        profile = make_profile({"dispersion": self.dispersion.currentText()})

        def work(_: Progress) -> tuple[Floats, Floats]:
            from asterview.reduction.peaks import find_peaks

            assert arc
            pixels = arc.pixels(profile)
            middle = len(pixels) // 2
            strip = pixels[middle - _ARC_HALF_WIDTH_ROWS : middle + _ARC_HALF_WIDTH_ROWS + 1]
            counts = np.median(strip, axis=0)
            return counts, find_peaks(counts).centres

        def show(found: tuple[Floats, Floats]) -> None:
            self._counts, self._peaks = found
            self._draw(_fit_of(self._counts, Profile()), [], keep_view=False)
            if self.lines.toPlainText().strip():
                self._refit()
            else:
                self._identify()

        self.identify_button.setEnabled(arc is not None)
        self._jobs.cancel(_FIT_LANE)
        if arc:
            self._jobs.replace(_LANE, work, show, self._status.complain)

    def _identify(self, lamp: str = "") -> None:
        """Replace the lines with those that are found unaided, of a lamp or else the header's."""
        if not self._arc:
            return
        counts, header = self._counts, self._arc.header

        def work(_: Progress) -> Profile:
            from asterview.reduction.arc_identification import identify_arc

            lamps = lamps_in([lamp]) or lamps_of(header)
            return identify_arc(counts, lamps, range_of(header)).as_profile(Profile())

        def refuse(error: Exception) -> None:
            self.verdict.setText(f"This arc is not identified: {error}.")

        self.verdict.setText("Identifying the lines…")
        # In the fit's lane, so that whatever the user types meanwhile is not replaced.
        self._jobs.replace(_FIT_LANE, work, self._show_lines, refuse)

    def _refit(self) -> None:
        counts = self._counts
        if not len(counts):
            return
        self._jobs.cancel(_FIT_LANE)
        values = {
            "lamp": self.lamp.currentText(),
            "degree": self.degree.value(),
            "lines": [row for row in self._rows() if len(row) > 1],
        }
        try:
            profile = make_profile(values)
        except AsterViewError as error:
            self.verdict.setText(f"Check the {error}.")
            return
        self._jobs.submit(
            _FIT_LANE,
            lambda _: _fit_of(counts, profile),
            lambda fit: self._draw(fit, profile.lines, keep_view=True),
            self._status.complain,
        )

    def _draw(self, fit: _Fit, lines: list[tuple[float, float]], *, keep_view: bool) -> None:
        self.verdict.setText(fit.verdict)
        chart = arc_fit_chart(self._counts, self._peaks, lines, fit.angstrom, fit.residuals)
        self.canvas.show_chart(chart, keep_view)
        # The arc stays as it is zoomed, while the fit below it may have moved anywhere.
        for plot, panel in zip(self.canvas.plots[1:], chart.panels[1:], strict=True):
            plot.vb.setYRange(*panel.y_range, padding=0)

    def _on_peak(self, ids: Ids) -> None:
        """Select the wavelength of a clicked peak to be typed over, in a new row if it has none."""
        if len(ids) != 1:
            return
        self.canvas.highlight(ids)
        pixel = self._peaks[ids[0]]
        rows = [number for number, row in enumerate(self._rows()) if _is_at(row, pixel)]
        if not rows:
            self.lines.appendPlainText(f"{pixel:.1f}  ")
            rows = [self.lines.blockCount() - 1]
        block = self.lines.document().findBlockByNumber(rows[0])
        wavelength = "".join(block.text().split()[1:2])
        cursor = QTextCursor(block)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        if wavelength:
            start = block.position() + block.text().rindex(wavelength)
            cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        self.lines.setTextCursor(cursor)
        self.lines.setFocus()

    def _rows(self) -> list[list[str]]:
        return [row.replace(",", ".").split() for row in self.lines.toPlainText().split("\n")]

    def _typed_profile(self) -> Profile:
        texts = {key: field.text().strip().upper() for key, field in self.texts.items()}
        values: dict[str, object] = {key: text for key, text in texts.items() if text}
        values |= {
            "kind_keys": [key.strip() for key in texts["kind_keys"].split(",")],
            "match": self._match,
            "dispersion": self.dispersion.currentText(),
            "lamp": self.lamp.currentText(),
            "degree": self.degree.value(),
            "lines": [row for row in self._rows() if row],
        }
        return make_profile(values)

    def _save(self) -> None:
        name = self.name.text().strip()
        try:
            save_profile(name, self._typed_profile())
        except (AsterViewError, OSError) as error:
            self._status.complain(error)
        else:
            self.saved.emit(name)
