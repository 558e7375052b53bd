"""The two pages on which a reduced night is checked and corrected: its frames, and its objects."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from asterview.charts.reduction import extraction_chart
from asterview.gui.dialogs.frame_view import FrameView
from asterview.gui.plot.canvas import Canvas
from asterview.gui.widgets.style import sentence
from asterview.gui.widgets.text_table import TextTable
from asterview.reduction.outcomes import Night, Reduced, Target
from asterview.reduction.targets import ANALOG, ASTEROID, KINDS

_ROWS_IN_SIGHT = 6
_KIND_COLUMN = 1
_ANALOG_COLUMN = 2
_NEAREST = "the nearest"


class FramesPage(QWidget):
    """Each object frame's result. `positions` has the rows that the user clicked, by frame."""

    corrected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.positions: dict[str, float] = {}
        self._reduced: list[Reduced] = []
        self.table = TextTable("Results")
        self.table.setFixedHeight(_ROWS_IN_SIGHT * (self.fontMetrics().height() + 7))
        self.words = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.view = FrameView()
        self.canvas = Canvas()
        pictures = QHBoxLayout()
        pictures.addWidget(self.view, 2)
        pictures.addWidget(self.canvas, 3)
        column = QVBoxLayout(self)
        column.addWidget(self.table)
        column.addWidget(self.words)
        column.addLayout(pictures, 1)
        self.table.itemSelectionChanged.connect(self._draw)
        self.view.picked.connect(self._on_pick)

    def show_night(self, night: Night) -> None:
        """List a night's object frames, and select the first that awaits a choice."""
        self._reduced = night.reduced
        rows = [[one.frame, one.target, one.problem or one.summary] for one in night.reduced]
        self.table.show_rows(["Frame", "Object", "Result"], rows)
        undecided = [one.row is None and bool(one.candidates) for one in night.reduced]
        self.table.selectRow(undecided.index(True) if any(undecided) else 0)
        self._draw()

    def _draw(self) -> None:
        row = self.table.currentRow()
        reduced = self._reduced[row] if 0 <= row < len(self._reduced) else Reduced("")
        clicked = self.positions.get(reduced.frame)
        self.words.setText(sentence(reduced.problem or reduced.summary))
        self.view.show_frame(reduced, reduced.row if clicked is None else round(clicked))
        self.canvas.show_chart(extraction_chart(reduced))

    def _on_pick(self, row: int) -> None:
        self.positions[self._reduced[self.table.currentRow()].frame] = row
        self._draw()
        self.corrected.emit()


class TargetsPage(TextTable):
    """Each object's result. `kinds` and `pairs` have the user's corrections, by name."""

    corrected = Signal()

    def __init__(self) -> None:
        super().__init__("Objects")
        self.kinds: dict[str, str] = {}
        self.pairs: dict[str, list[str]] = {}
        self._targets: list[Target] = []

    @property
    def divided(self) -> Target | None:
        """The selected asteroid if it was paired with analogs, or else the first that was."""
        row = max(self.currentRow(), 0)
        return next((one for one in self._targets[row : row + 1] + self._targets if one.file), None)

    def show_night(self, night: Night, classes: dict[str, str]) -> None:
        """List a night's objects. `classes` has the class of each file of reflectance."""
        self._targets = night.targets
        self.setRowCount(0)
        rows = [
            [one.name, "", "", str(len(one.frames)), classes.get(one.file, ""), one.summary]
            for one in night.targets
        ]
        self.show_rows(["Object", "Kind", "Analog", "Frames", "Class", "Result"], rows)
        analogs = dict.fromkeys(one.name for one in night.targets if one.kind == ANALOG)
        for row, target in enumerate(night.targets):
            self.put_choice(row, _KIND_COLUMN, KINDS, target.kind, partial(self._on_kind, target))
            if target.kind == ASTEROID:
                (chosen,) = self.pairs.get(target.name, [_NEAREST])
                on_choice = partial(self._on_analog, target)
                self.put_choice(row, _ANALOG_COLUMN, [_NEAREST, *analogs], chosen, on_choice)

    def _on_kind(self, target: Target, kind: str) -> None:
        self.kinds[target.name] = kind
        self.pairs = {name: own for name, own in self.pairs.items() if target.name not in own}
        self.corrected.emit()

    def _on_analog(self, target: Target, analog: str) -> None:
        self.pairs[target.name] = [analog]
        if analog == _NEAREST:
            del self.pairs[target.name]
        self.corrected.emit()
