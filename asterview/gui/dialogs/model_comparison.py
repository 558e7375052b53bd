"""A new model beside the one in use: their scores, and each test's confusion matrices."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from asterview.charts.chart import SERIES_COLOURS
from asterview.classification.model_comparison import Contest, Side
from asterview.classification.model_tables import side_by_side
from asterview.gui.widgets import style
from asterview.gui.widgets.text_table import TextTable


class ContestView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._contests: Sequence[Contest] = ()
        self._names: Sequence[str] = ()
        self.table, self.matrices = TextTable("Scores"), (_Matrix(), _Matrix())
        self.table.setMaximumHeight(7 * (self.fontMetrics().height() + 6))
        self.table.itemSelectionChanged.connect(self._show_matrices)
        pair = QHBoxLayout()
        for matrix in self.matrices:
            pair.addWidget(matrix)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        layout.addLayout(pair, 1)
        words = "Percent right on the same asteroids, out of fold. Rows are the published classes."
        layout.addWidget(style.plain_label(words, size=0.88, dim=True))

    def show_contests(self, contests: Sequence[Contest], names: Sequence[str]) -> None:
        self._contests, self._names = contests, names
        heading, *rows = side_by_side(contests, names)
        self.table.show_rows(heading, rows)
        self.table.selectRow(0)
        self._show_matrices()

    def _show_matrices(self) -> None:
        if 0 <= self.table.currentRow() < len(self._contests):
            contest = self._contests[self.table.currentRow()]
            for matrix, side, name in zip(self.matrices, contest.sides, self._names, strict=True):
                matrix.shown = name, contest.classes, side
                matrix.update()


class _Matrix(QWidget):
    shown: tuple[str, list[str], Side] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown is None:
            return
        name, classes, side = self.shown
        top, centre = self.fontMetrics().height() + 4, Qt.AlignmentFlag.AlignCenter
        width, height = (room / (len(classes) + 1) for room in (self.width(), self.height() - top))
        with QPainter(self) as painter:
            balanced = f"{name}: {side.score.balanced_accuracy:.1%} balanced"
            painter.drawText(QRectF(0, 0, self.width(), top), centre, balanced)
            painter.setFont(style.scaled_font(self.font(), min(1, height / top, width / top / 1.6)))

            def cell(row: int, column: int) -> QRectF:
                return QRectF((column + 1) * width, top + (row + 1) * height, width, height)

            for row, (letter, counts) in enumerate(zip(classes, side.confusion, strict=True)):
                painter.drawText(cell(row, -1), centre, letter)
                painter.drawText(cell(-1, row), centre, letter)
                for column, count in enumerate(counts):
                    share = 0.05 + 0.65 * count / max(counts.sum(), 1)
                    painter.fillRect(
                        cell(row, column), style.faded(QColor(SERIES_COLOURS[0]), share)
                    )
                    painter.drawText(cell(row, column), centre, str(count or ""))
