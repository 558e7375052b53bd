"""Paint a chart's marks. One widget paints all of a panel's, which keeps 60,000 dots quick."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPalette, QPen

from asterview.charts.chart import GREY, INK, Ids, Marks, Panel
from asterview.charts.density import density_picture
from asterview.gui.widgets import style
from asterview.spectra.spectrum import Floats

ToPixels = Callable[[Floats, Floats], tuple[Floats, Floats]]

# All of these are our choice. Sizes are in pixels.
_MOST_ROUND_DOTS = 2000  # More dots in view are painted as squares, which is quicker.
_MOST_ROUND_TINY_DOTS = 100  # Of those that can be picked, and that look much like squares.
_LARGEST_TINY_DOT = 3
_MOST_WIDE_LINES = 12  # More are one pixel wide, which is clearer and far quicker to paint.
_DENSITY_CELL = 2
_MOST_ENLARGED_DOTS = 200  # A larger selection keeps the size of its dots.
_ENLARGED_DOT_SIZE = 6
_LARGEST_SMALL_DOT = 5
_SMALL_DOT_HALO = 2  # what the ink around a selected dot adds to its size
_LARGE_DOT_HALO = 4
_SMALLEST_BOLD_SCALE = 1  # Text is bold unless it is smaller than the widget's own.


class PanelPainter:
    """The painter of one panel, within `box`. `palette` has the theme's colours."""

    def __init__(
        self, painter: QPainter, box: QRectF, to_pixels: ToPixels, palette: QPalette
    ) -> None:
        self.painter = painter
        self.box = box
        self.to_pixels = to_pixels
        self.palette = palette
        self.ink = palette.text().color()
        self._has_many_lines = False

    def paint(self, panel: Panel, selected: Ids) -> None:
        """Paint the marks, then those with selected ids again, then the caption and the key."""
        self.painter.setClipRect(self.box)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._has_many_lines = sum(marks.kind == "line" for marks in panel.marks) > _MOST_WIDE_LINES
        is_painted = panel.blends_dots and self._paint_density(panel)
        for marks in () if is_painted else panel.marks:
            if len(marks.x):
                self._paint_marks(marks)
        for marks in panel.marks:
            if marks.ids is not None and len(selected):
                self._highlight(marks, np.isin(marks.ids, selected))
        self._paint_words(panel)

    def _paint_density(self, panel: Panel) -> bool:
        """Paint a panel's dots as their density, if they are too many. Return whether they are."""

        def to_cells(x: Floats, y: Floats) -> tuple[Floats, Floats]:
            across, down = self.to_pixels(x, y)
            return across / _DENSITY_CELL, down / _DENSITY_CELL

        width = int(self.box.width()) // _DENSITY_CELL
        height = int(self.box.height()) // _DENSITY_CELL
        picture = density_picture(panel.marks, to_cells, width, height)
        if picture is None:
            return False
        image = QImage(picture.data, width, height, QImage.Format.Format_RGBA8888)
        self.painter.drawImage(QRectF(0, 0, width * _DENSITY_CELL, height * _DENSITY_CELL), image)
        return True

    def _colour_of(self, name: str) -> QColor:
        return self.ink if name == INK else QColor(name)

    def _paint_marks(self, marks: Marks) -> None:
        painters = {
            "dots": self._paint_dots,
            "rings": self._paint_rings,
            "line": self._paint_line,
            "errors": self._paint_errors,
            "band": self._paint_band,
            "bars": self._paint_bars,
            "shade": self._paint_shade,
            "text": self._paint_text,
        }
        x, y = self.to_pixels(marks.x, marks.y)
        colour = style.faded(self._colour_of(marks.colour), marks.opacity)
        self.painter.save()
        painters[marks.kind](marks, x, y, colour)
        self.painter.restore()

    def _highlight(self, marks: Marks, chosen: np.ndarray) -> None:
        x, y = self.to_pixels(marks.x[chosen], marks.y[chosen])
        if marks.kind == "line":
            self._stroke(x, y, self.ink, 1, "finite")
        elif marks.kind == "dots" and len(x):
            size = marks.size
            if len(x) <= _MOST_ENLARGED_DOTS:
                size = max(size, _ENLARGED_DOT_SIZE)
            halo = _LARGE_DOT_HALO if size > _LARGEST_SMALL_DOT else _SMALL_DOT_HALO
            self._dots(x, y, self.ink, size + halo)
            self._dots(x, y, self._colour_of(marks.colour), size)

    def _paint_words(self, panel: Panel) -> None:
        painter = self.painter
        box = self.box.adjusted(8, 0, -4, 0)
        font = painter.font()
        painter.setFont(style.scaled_font(font, 0.88))
        painter.setPen(style.legible(QColor(GREY), self.palette))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight, panel.caption)
        painter.setFont(style.scaled_font(font, 0.95, bold=True))
        metrics = painter.fontMetrics()
        corner = box.topLeft()
        for name, colour in panel.key.items():
            width = metrics.horizontalAdvance(f"● {name}   ")
            if corner.x() + width > box.right():
                corner = QPointF(box.left(), corner.y() + metrics.height())
            start = corner + QPointF(0, metrics.ascent())
            painter.setPen(self._colour_of(colour))
            painter.drawText(start, "●")
            painter.setPen(style.legible(self._colour_of(colour), self.palette))
            painter.drawText(start + QPointF(metrics.horizontalAdvance("● "), 0), name)
            corner += QPointF(width, 0)

    def _paint_dots(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        is_tiny = marks.ids is not None and marks.size <= _LARGEST_TINY_DOT
        self._dots(x, y, colour, marks.size, _MOST_ROUND_TINY_DOTS if is_tiny else _MOST_ROUND_DOTS)

    def _dots(
        self, x: Floats, y: Floats, colour: QColor, size: float, most_round: int = _MOST_ROUND_DOTS
    ) -> None:
        width, height = int(self.box.width()), int(self.box.height())
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        x, y = x[inside], y[inside]
        if len(x) <= most_round:
            self.painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
            self.painter.drawPointsNp(x, y)  # type: ignore[arg-type]
            return
        # Qt strokes each dot as a path of its own, which is too slow for so many.
        side = round(size)
        pixels = np.zeros((height + side, width + side), np.uint32)
        rows, columns = y.astype(np.intp), x.astype(np.intp)
        for down, right in np.ndindex(side, side):
            pixels[rows + down, columns + right] = colour.rgba()
        image = QImage(pixels.data, width + side, height + side, QImage.Format.Format_ARGB32)
        self.painter.drawImage(-(side // 2), -(side // 2), image)

    def _paint_rings(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        self.painter.setPen(colour)
        for centre in map(QPointF, x.tolist(), y.tolist()):
            self.painter.drawEllipse(centre, marks.size / 2, marks.size / 2)

    def _paint_line(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        width = min(marks.size, 1) if self._has_many_lines else marks.size
        self._stroke(x, y, colour, width, "finite")

    def _paint_errors(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        low, high = self._ends(marks)
        ends = np.column_stack([low, high]).ravel()
        known = np.isfinite(ends)
        self._stroke(x.repeat(2)[known], ends[known], colour, 1, "pairs")

    def _stroke(self, x: Floats, y: Floats, colour: QColor, width: float, connect: str) -> None:
        self.painter.strokePath(pg.arrayToQPath(x, y, connect), QPen(colour, width))

    def _paint_band(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        low, high = self._ends(marks)
        outline = pg.arrayToQPath(np.append(x, x[::-1]), np.append(low, high[::-1]))
        self.painter.fillPath(outline, colour)

    def _ends(self, marks: Marks) -> tuple[Floats, Floats]:
        """Return the heights, in pixels, of each value less and plus its spread."""
        assert marks.spread is not None
        _, low = self.to_pixels(marks.x, marks.y - marks.spread)
        _, high = self.to_pixels(marks.x, marks.y + marks.spread)
        return low, high

    def _paint_bars(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        lefts, floors = self.to_pixels(marks.x - marks.size / 2, np.zeros_like(marks.y))
        for left, middle, top, floor in zip(lefts, x, y, floors, strict=True):
            self.painter.fillRect(QRectF(left, top, 2 * (middle - left), floor - top), colour)

    def _paint_shade(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        # A shade's `y` holds where it stops along the x axis.
        stops, _ = self.to_pixels(marks.y, marks.y)
        for start, stop in zip(x, stops, strict=True):
            self.painter.fillRect(QRectF(start, 0, stop - start, self.box.height()), colour)

    def _paint_text(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        bold = marks.size >= _SMALLEST_BOLD_SCALE
        self.painter.setFont(style.scaled_font(self.painter.font(), marks.size, bold))
        self.painter.setPen(style.legible(colour, self.palette))
        drop = self.painter.fontMetrics().capHeight() / 2
        for left, middle, text in zip(x, y, marks.texts, strict=True):
            self.painter.drawText(QPointF(left + 4, middle + drop), text)
