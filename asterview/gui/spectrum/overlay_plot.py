"""The plot of several rows: those under a heading, or those that are selected."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QVBoxLayout, QWidget

from asterview.analysis.overlay import Curve, Overlay, on_one_scale
from asterview.charts.chart import Chart
from asterview.charts.overlay import Arrangement, ClassMean, overlay_chart
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.spectrum.details import LabelBox
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.wording import counted, listed
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.result_measurements import is_reflectance
from asterview.workspace.row_names import distinct_names
from asterview.workspace.workspace import Workspace

MOST_CURVES = 30
"""As many as a legend has room for."""
_MOST_BINNED_AT_ONCE = 12  # More would take over 10 ms, so a job bins them.
_LANE = "overlay"
_MOST_NAMED = 3
_LONGEST_ANCHOR = 5  # Micron.
_ARRANGEMENTS: dict[str, Arrangement] = {
    "Overlaid": "overlaid",
    "Offset": "offset",
    "Ratios to": "ratio",
}


class OverlayPlot(QWidget):
    """Several spectra on one scale, with the choice of how they are arranged."""

    def __init__(self, workspace: Workspace, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self.rows = workspace.entries[:0]
        self._title = ""
        self._mean: ClassMean | None = None
        self._curves: list[Curve] = []
        self._names: list[str] = []
        self.canvas = Canvas()
        self.arrangement = QComboBox()
        self.arrangement.addItems(list(_ARRANGEMENTS))
        self.reference = QComboBox()
        self.reference.hide()
        self.reference.setAccessibleName("Reference")
        self.reference.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.reference.setMaximumWidth(200)
        self.anchor = QDoubleSpinBox(maximum=_LONGEST_ANCHOR, singleStep=0.05, suffix=" µm")
        self.anchor.setSpecialValueText("automatic")
        self.anchor.setKeyboardTracking(False)
        self.anchor.setToolTip(
            "Where the spectra are 1. Type 0 to use a wavelength that they share"
        )
        self.label = LabelBox(workspace)
        self.notes = plain_label(size=0.88, dim=True)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        above = QVBoxLayout()
        above.setContentsMargins(4, 6, 4, 0)
        controls = ("Sho&w", self.arrangement, self.reference, "&Normalise at", self.anchor)
        above.addLayout(row_of(*controls, None, "&Label", self.label))
        above.addWidget(self.notes)
        layout.addLayout(above)
        layout.addWidget(self.canvas, 1)
        self.arrangement.activated.connect(lambda: self._draw())
        self.reference.activated.connect(lambda: self._draw())
        self.anchor.valueChanged.connect(lambda: self._draw())

    def show_rows(self, title: str, rows: Entries, mean: ClassMean | None = None) -> None:
        """Show the spectra of some rows, over a class's mean if one is given."""
        self.label.show_rows(rows)
        is_unchanged = rows.has_same_results_as(self.rows)
        if is_unchanged and (title, mean) == (self._title, self._mean):
            return
        self._title = title
        self._mean = mean
        if not is_unchanged:
            self._start_on(rows)
        elif not self._jobs.is_running(_LANE):
            self._draw()

    def _start_on(self, rows: Entries) -> None:
        chosen = self.reference.currentText() if rows.has_same_rows_as(self.rows) else ""
        self.rows = rows
        self.canvas.clear_marks()
        is_slow = len(rows) > _MOST_BINNED_AT_ONCE
        take = partial(self._take, chosen=chosen)
        self._jobs.replace_if(is_slow, _LANE, partial(_named_curves, rows), take)

    def _take(self, curves: dict[str, Curve], chosen: str) -> None:
        self._curves = list(curves.values())
        self._names = list(curves)
        self.reference.clear()
        self.reference.addItems(self._names)
        if chosen in curves:
            self.reference.setCurrentText(chosen)
        elif curves:
            extents = [np.ptp(curve.wavelength) for curve in self._curves]
            self.reference.setCurrentIndex(int(np.argmax(extents)))
        self._draw()

    def _draw(self) -> None:
        arrangement = _ARRANGEMENTS[self.arrangement.currentText()]
        self.reference.setVisible(arrangement == "ratio")
        notes = self._left_out()
        chart = Chart("", [])
        if self._curves:
            overlay = on_one_scale(self._curves, self.anchor.value() or None)
            reference = self.reference.currentIndex()
            chart = overlay_chart(
                self._title, overlay, self._names, arrangement, reference, self._mean
            )
            notes += self._on_the_scale(overlay)
            if arrangement == "ratio":
                notes += self._without_ratio(reference)
        self.notes.setText(" ".join(map(sentence, notes)))
        self.notes.setVisible(bool(notes))
        self.canvas.show_chart(chart)

    def _left_out(self) -> list[str]:
        notes = []
        if len(self.rows) > MOST_CURVES:
            notes.append(f"only the first {MOST_CURVES} of {len(self.rows):,} rows are drawn")
        unusable = min(len(self.rows), MOST_CURVES) - len(self._curves)
        if unusable:
            notes.append(f"left out: {counted(unusable, 'row')} without a reflectance")
        return notes

    def _on_the_scale(self, overlay: Overlay) -> list[str]:
        if not (overlay.matched or overlay.apart):
            return []
        where = f"{overlay.anchor:g} µm"
        notes = [f"not all cover {where}" if self.anchor.value() else "they share no wavelength"]
        if overlay.matched:
            notes.append(f"scaled to the others where they overlap: {self._named(overlay.matched)}")
        if overlay.apart:
            notes.append(f"scaled to a median of 1: {self._named(overlay.apart)}")
        return notes

    def _without_ratio(self, reference: int) -> list[str]:
        covers = self._curves[reference].covers
        beyond = [at for at, curve in enumerate(self._curves) if not covers(curve.wavelength).any()]
        return [f"no ratio, for lack of overlap: {self._named(beyond)}"] if beyond else []

    def _named(self, positions: list[int]) -> str:
        return listed([self._names[position] for position in positions], _MOST_NAMED)


def _named_curves(rows: Entries) -> dict[str, Curve]:
    drawn = list(filter(_can_be_drawn, rows[:MOST_CURVES]))
    curves = [Curve.of(entry.spectrum) for entry in drawn if entry.spectrum]
    return dict(zip(distinct_names(drawn), curves, strict=True))


def _can_be_drawn(entry: Entry) -> bool:
    result = entry.result
    if result is None or result.spectrum.mask.all():
        return False
    return is_reflectance(result) or result.status == "forced"
