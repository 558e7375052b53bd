"""The Composition tab: the current spectrum's bands, meteorite analogues and minerals."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QFrame,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from asterview.analysis.composition.adjustments import AUTOMATIC, SHOULDER_RANGES, Adjustments
from asterview.analysis.composition.estimate import Composition
from asterview.charts.chart import Chart
from asterview.charts.composition import SHOULDERS, composition_chart
from asterview.errors import AsterViewError
from asterview.gui.composition.answer import CompositionAnswer
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.shell.loader import MAIN_LANE
from asterview.gui.widgets.style import row_of
from asterview.progress import Progress
from asterview.wording import listed
from asterview.workspace.compositions import compositions_of
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.workspace import Workspace

_LANE = "composition"
_SHOULDER_DIGITS = 3


class CompositionView(QWidget):
    """The Composition tab.

    Attributes
    ----------
    found
        The composition that is shown, if there is one.
    """

    refused = Signal(object)  # error

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__()
        self._workspace = workspace
        self._jobs = jobs
        self._entry: Entry | None = None
        self._drag = object()  # The moves of one drag make one step of the history.
        self.found: Composition | None = None

        self.canvas = Canvas(has_handles=True)
        self.canvas.setToolTip("Drag a band's shoulder to move its continuum")
        self.answer = CompositionAnswer()
        self.band_1 = self._field("Band I's shoulders, in micron", digits=12)
        self.band_2 = self._field("Band II's shoulders, in micron", digits=12)
        self.temperature = self._field("The surface's temperature, in kelvin", digits=6)
        self.automatic = QPushButton("A&utomatic")
        self.automatic.setToolTip("Find the shoulders and the temperature again")
        self.library = QPushButton("&Import samples…")
        self.library.setToolTip("Take a folder of laboratory spectra, and overlay the nearest")
        self._lay_out()

        self.canvas.handle_moved.connect(self._move_shoulder)
        self.canvas.handle_dropped.connect(self._end_drag)
        self.automatic.clicked.connect(lambda: self._adjust(AUTOMATIC))
        self.library.clicked.connect(self._choose_library)

    def show_entry(self, entry: Entry | None) -> None:
        """Show a row's composition. The zoom stays while the row and its spectrum do."""
        before = self._entry
        self._entry = entry = self._workspace.entries.with_id(entry.id) if entry else None
        if entry is None or entry.result is None:
            self._jobs.cancel(_LANE)
            self._show("choose a spectrum in the list")
            return
        # The same spectrum is redone at once: each move of a dragged shoulder would cancel a job.
        is_same = bool(self.found and before and before.spectrum is entry.spectrum)
        self.found = None
        work = partial(_composition_or_reason, self._workspace.entries.among(np.array([entry.id])))
        self._jobs.replace_if(not is_same, _LANE, work, partial(self._show, keep_view=is_same))

    def import_library(self, path: Path) -> None:
        """Take in the laboratory spectra at a path, and then show the nearest."""

        def work(progress: Progress) -> list[str]:
            from asterview.catalog.data_import import import_meteorites

            report = import_meteorites(path, progress)
            return [*report.problems, *report.notes]

        def finish(left_out: list[str]) -> None:
            self.show_entry(self._entry)
            if left_out:
                self.refused.emit(AsterViewError(listed(left_out, most=2)))

        self._jobs.submit(MAIN_LANE, work, finish)

    def _show(self, outcome: Composition | str, keep_view: bool = False) -> None:
        """Show a composition, or the reason why there is none."""
        if isinstance(outcome, str):
            self.found = None
            self.answer.show_nothing(outcome)
            self.canvas.show_chart(Chart("", []))
        else:
            self.found = outcome
            self.answer.show_composition(outcome)
            self.canvas.show_chart(composition_chart(outcome), keep_view=keep_view)
        self._show_controls()

    def _field(self, name: str, digits: int) -> QLineEdit:
        field = QLineEdit(maxLength=20)
        field.setAccessibleName(name)
        field.setToolTip(name)
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits))
        field.editingFinished.connect(lambda: self._take_typed(field))
        return field

    def _lay_out(self) -> None:
        shoulders = ("&Band I (µm)", self.band_1, "II", self.band_2)
        controls = row_of(
            *shoulders, "Temperature (&K)", self.temperature, self.automatic, None, self.library
        )
        controls.setContentsMargins(8, 0, 8, 4)
        plots = QWidget()
        layout = QVBoxLayout(plots)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(controls)
        words = QScrollArea(widgetResizable=True)
        words.setFrameShape(QFrame.Shape.NoFrame)
        words.setWidget(self.answer)
        whole = QSplitter(childrenCollapsible=False)
        whole.addWidget(plots)
        whole.addWidget(words)
        whole.setStretchFactor(0, 1)
        whole.setSizes([720, 300])
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(whole)

    def _show_controls(self) -> None:
        """Put what the user set in the fields, and what was found behind them in grey."""
        given = self._entry.adjustments if self._entry else AUTOMATIC
        found = self.found
        for name, field in (("1", self.band_1), ("2", self.band_2)):
            band = found.measurements.bands.get(name) if found else None
            field.setText(_in_words(given.shoulders.get(name, ())))
            field.setPlaceholderText(_in_words(band.shoulders) if band else "")
        self.temperature.setText(f"{given.temperature:g}" if given.temperature else "")
        kelvin = found.temperature if found else None
        self.temperature.setPlaceholderText(f"{kelvin:.0f}" if kelvin else "")
        for field in (self.band_1, self.band_2, self.temperature):
            field.setEnabled(found is not None)
        self.automatic.setEnabled(given != AUTOMATIC)

    def _adjust(self, adjustments: Adjustments, action: object = None) -> None:
        if self._entry:
            self._workspace.set_bands(self._entry, **asdict(adjustments), action=action)

    def _take_typed(self, field: QLineEdit) -> None:
        if not (field.isModified() and self._entry):
            return
        field.setModified(False)
        given = self._entry.adjustments
        try:
            if field is self.temperature:
                numbers = _numbers_in(field, 1)
                self._adjust(replace(given, temperature=numbers[0] if numbers else None))
            else:
                numbers = _numbers_in(field, 2)
                name = "1" if field is self.band_1 else "2"
                self._adjust(given.with_band(name, (numbers[0], numbers[1]) if numbers else None))
        except AsterViewError as error:
            self.refused.emit(error)
            self._show_controls()

    def _move_shoulder(self, handle: int, wavelength: float) -> None:
        if self.found is None or self._entry is None:
            return
        name, side = SHOULDERS[handle]
        band = self.found.measurements.bands.get(name)
        given = self._entry.adjustments
        # The band may be lost for a part of the drag, but its shoulders are set by then.
        shoulders = list(given.shoulders.get(name) or (band.shoulders if band else ()))
        if not shoulders:
            return
        shoulders[side] = wavelength
        first, last = self.found.measurements.slope_range
        margin = 10**-_SHOULDER_DIGITS  # So that rounding takes neither beyond the spectrum.
        inside = np.clip(shoulders, first + margin, last - margin).round(_SHOULDER_DIGITS)
        left, right = inside.clip(*np.transpose(SHOULDER_RANGES[name])).tolist()
        self._adjust(given.with_band(name, (left, right)), self._drag)

    def _end_drag(self) -> None:
        self._drag = object()

    def _choose_library(self) -> None:
        folder = QFileDialog.getExistingDirectory(self, "Import a folder of laboratory spectra")
        if folder:
            self.import_library(Path(folder))


def _composition_or_reason(one_row: Entries) -> Composition | str:
    try:
        (found,) = compositions_of(one_row)
    except AsterViewError as error:
        return str(error)
    return found


def _in_words(shoulders: tuple[float, ...]) -> str:
    return " ".join(f"{shoulder:.3f}" for shoulder in shoulders)


def _numbers_in(field: QLineEdit, count: int) -> list[float]:
    """Return the numbers in a field, which may have decimal commas. An empty one has none."""
    text = field.text()
    words = text.replace(",", " " if "." in text else ".").split()
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        numbers = []
    if words and len(numbers) != count:
        wanted = "a number" if count == 1 else "two wavelengths with a space between"
        raise AsterViewError(f"“{text}” is not {wanted}")
    return numbers
