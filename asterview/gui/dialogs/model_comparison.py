"""A new model beside the one in use: their scores, and each test's confusion matrices."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from asterview.charts.chart import SERIES_COLOURS
from asterview.classification.model_comparison import Contest, Side
from asterview.classification.model_tables import side_by_side
from asterview.gui.dialogs.score_table import ScoreTable
from asterview.gui.widgets import style

_ROWS_SHOWN = 8
_CELL_WIDTH_IN_LINES = 1.6  # What a count of three digits needs, in heights of a line.
_EMPTY_CELL_OPACITY = 0.05
_OPACITY_RANGE = 0.65


class ContestView(QWidget):
    """A table of two models' scores, over their confusion matrices for the selected test."""

    def __init__(self) -> None:
        super().__init__()
        self._contests: Sequence[Contest] = ()
        self._names: Sequence[str] = ()
        self.table = ScoreTable()
        self.matrices = (_Matrix(), _Matrix())
        self.table.setMaximumHeight(_ROWS_SHOWN * (self.fontMetrics().height() + 6))
        self.table.itemSelectionChanged.connect(self._show_matrices)
        pair = QHBoxLayout()
        for matrix in self.matrices:
            pair.addWidget(matrix)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        layout.addLayout(pair, 1)
        words = (
            "Percent right in cross-validation on the same asteroids, with 95% intervals. In each "
            "matrix, a row is a published class and a column is the class that the model gave."
        )
        layout.addWidget(style.plain_label(words, size=0.88, dim=True))

    def show_contests(self, contests: Sequence[Contest], names: Sequence[str]) -> None:
        """Show the contests of the two models that have these names."""
        self._contests = contests
        self._names = names
        heading, *rows = side_by_side(contests, names)
        titles = [text if text in names else text.capitalize() for text in heading]
        self.table.show_rows(titles, rows)
        self.table.selectRow(0)
        self._show_matrices()

    def _show_matrices(self) -> None:
        if 0 <= self.table.currentRow() < len(self._contests):
            contest = self._contests[self.table.currentRow()]
            for matrix, side, name in zip(self.matrices, contest.sides, self._names, strict=True):
                matrix.shown = name, contest.classes, side
                matrix.update()


class _Matrix(QWidget):
    """One model's confusion matrix. `shown` holds its name, the classes and its side."""

    shown: tuple[str, list[str], Side] | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw a title, the classes along two edges, and the counts on shaded cells."""
        if self.shown is None:
            return
        name, classes, side = self.shown
        centre = Qt.AlignmentFlag.AlignCenter
        line_height = self.fontMetrics().height() + 4
        width = self.width() / (len(classes) + 1)
        height = (self.height() - line_height) / (len(classes) + 1)
        font_scale = min(1, height / line_height, width / line_height / _CELL_WIDTH_IN_LINES)

        def cell(row: int, column: int) -> QRectF:
            """Row and column -1 hold the names of the classes."""
            return QRectF((column + 1) * width, line_height + (row + 1) * height, width, height)

        with QPainter(self) as painter:
            title = f"{name}: balanced accuracy {side.score.balanced_accuracy:.1%}"
            painter.drawText(QRectF(0, 0, self.width(), line_height), centre, title)
            painter.setFont(style.scaled_font(self.font(), font_scale))
            for row, (class_name, counts) in enumerate(zip(classes, side.confusion, strict=True)):
                painter.drawText(cell(row, -1), centre, class_name)
                painter.drawText(cell(-1, row), centre, class_name)
                for column, count in enumerate(counts):
                    opacity = _EMPTY_CELL_OPACITY + _OPACITY_RANGE * count / max(counts.sum(), 1)
                    shade = style.faded(QColor(SERIES_COLOURS[0]), opacity)
                    painter.fillRect(cell(row, column), shade)
                    if count:
                        painter.drawText(cell(row, column), centre, str(count))
