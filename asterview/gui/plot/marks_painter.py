"""Paint a chart's marks. One widget paints all of a panel's, which keeps 60,000 dots quick."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from asterview.charts.chart import GREY, INK, Ids, Marks, Panel
from asterview.gui.widgets import style
from asterview.spectra.spectrum import Floats

ToPixels = Callable[[Floats, Floats], tuple[Floats, Floats]]
_MOST_ROUND_DOTS = 2000


class PanelPainter:
    def __init__(self, painter: QPainter, box: QRectF, to_pixels: ToPixels, ink: QColor) -> None:
        self.painter, self.box, self.to_pixels, self.ink = painter, box, to_pixels, ink

    def paint(self, panel: Panel, selected: Ids) -> None:
        self.painter.setClipRect(self.box)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for marks in panel.marks:
            if len(marks.x):
                self.painter.save()
                colour = self.ink if marks.colour == INK else QColor(marks.colour)
                paint = getattr(self, f"_paint_{marks.kind}")
                paint(marks, *self.to_pixels(marks.x, marks.y), style.faded(colour, marks.opacity))
                self.painter.restore()
        for marks in panel.marks:
            if marks.ids is not None and len(selected):
                self._highlight(marks, np.isin(marks.ids, selected))
        self._paint_words(panel)

    def _highlight(self, marks: Marks, chosen: np.ndarray) -> None:
        x, y = self.to_pixels(marks.x[chosen], marks.y[chosen])
        if marks.kind == "line":
            self._stroke(x, y, self.ink, 1, "finite")
        elif marks.kind == "dots" and len(x):
            size = marks.size if len(x) > _MOST_ROUND_DOTS / 10 else max(marks.size, 6)
            self._dots(x, y, self.ink, size + (4 if size > 5 else 2))
            self._dots(x, y, self.ink if marks.colour == INK else QColor(marks.colour), size)

    def _paint_words(self, panel: Panel) -> None:
        painter, box = self.painter, self.box.adjusted(8, 0, -4, 0)
        font = painter.font()
        painter.setFont(style.scaled_font(font, 0.88))
        painter.setPen(QColor(GREY))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight, panel.caption)
        painter.setFont(style.scaled_font(font, 0.95, bold=True))
        metrics, corner = painter.fontMetrics(), box.topLeft()
        for name, colour in panel.key.items():
            width = metrics.horizontalAdvance(f"● {name}   ")
            if corner.x() + width > box.right():
                corner = QPointF(box.left(), corner.y() + metrics.height())
            painter.setPen(self.ink if colour == INK else QColor(colour))
            painter.drawText(corner + QPointF(0, metrics.ascent()), f"● {name}")
            corner += QPointF(width, 0)

    def _paint_dots(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        self._dots(x, y, colour, marks.size)

    def _dots(self, x: Floats, y: Floats, colour: QColor, size: float) -> None:
        width, height = int(self.box.width()), int(self.box.height())
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        x, y = x[inside], y[inside]
        if len(x) <= _MOST_ROUND_DOTS:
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
        self._stroke(x, y, colour, marks.size, "finite")

    def _paint_errors(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        ends = np.column_stack(self._ends(marks)).ravel()
        self._stroke(x.repeat(2)[np.isfinite(ends)], ends[np.isfinite(ends)], colour, 1, "pairs")

    def _stroke(self, x: Floats, y: Floats, colour: QColor, width: float, connect: str) -> None:
        self.painter.strokePath(pg.arrayToQPath(x, y, connect), QPen(colour, width))

    def _paint_band(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        low, high = self._ends(marks)
        outline = pg.arrayToQPath(np.append(x, x[::-1]), np.append(low, high[::-1]))
        self.painter.fillPath(outline, colour)

    def _ends(self, marks: Marks) -> list[Floats]:
        assert marks.spread is not None
        return [self.to_pixels(marks.x, marks.y + sign * marks.spread)[1] for sign in (-1, 1)]

    def _paint_bars(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        lefts, floors = self.to_pixels(marks.x - marks.size / 2, 0 * marks.y)
        for left, middle, top, floor in zip(lefts, x, y, floors, strict=True):
            self.painter.fillRect(QRectF(left, top, 2 * (middle - left), floor - top), colour)

    def _paint_shade(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        for start, stop in zip(x, self.to_pixels(marks.y, marks.y)[0], strict=True):
            self.painter.fillRect(QRectF(start, 0, stop - start, self.box.height()), colour)

    def _paint_text(self, marks: Marks, x: Floats, y: Floats, colour: QColor) -> None:
        self.painter.setFont(style.scaled_font(self.painter.font(), marks.size, marks.size >= 1))
        self.painter.setPen(colour)
        drop = self.painter.fontMetrics().capHeight() / 2
        for left, middle, text in zip(x, y, marks.texts, strict=True):
            self.painter.drawText(QPointF(left + 4, middle + drop), text)
