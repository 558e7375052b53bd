"""An axis of a plot. pyqtgraph's own takes longer to make and to paint than all that is plotted."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from asterview.gui.widgets import style

# These are our choice. Lengths are in pixels, and rooms in lines of text.
_TICK_LENGTH = 4
_GAP = 3
_OVERHANG = 30
_LINE_OPACITY = 0.45
_WIDTH_WITH_VALUES = 4.6
_WIDTH_WITHOUT_VALUES = 2
_HEIGHT_WITH_VALUES = 2.9
_ROOM_FOR_A_VALUE_ACROSS = 3.4
_ROOM_FOR_A_VALUE_UP = 1.7
_MOST_STEPS = 12
_MOST_PLAIN_DIGITS = 6  # A longer value is written with an exponent.


def ticks_between(low: float, high: float, most_steps: float) -> dict[float, str]:
    """Return the round values in a range, with their texts. They are 1, 2 or 5 apart, times 10ⁿ."""
    least_step = (high - low) / max(most_steps, 1)
    if not 0 < least_step < math.inf:
        return {}
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
    decimals = max(0, -math.floor(math.log10(step)))
    is_plain = decimals <= _MOST_PLAIN_DIGITS and max(-low, high) < 10**_MOST_PLAIN_DIGITS
    ticks = {}
    for count in range(math.ceil(low / step), math.floor(high / step) + 1):
        value = count * step
        ticks[value] = f"{value:.{decimals}f}" if is_plain else f"{value:.8g}"
    return ticks


class Axis(pg.GraphicsWidget):  # type: ignore[misc]
    """The line, values and label to the left of a view or below it.

    Scrolling or dragging over it moves the view along this axis alone. `canvas` has the font
    and the colours.
    """

    def __init__(self, view: Any, canvas: QWidget, is_upright: bool) -> None:
        self._is_upright = is_upright  # Qt may ask for the bounds while the base class is made.
        super().__init__()
        self._panel_view = view
        self._canvas = canvas
        self._label = ""
        self._has_values = True
        view.sigRangeChanged.connect(self._follow_range)

    def show_label(self, label: str, with_values: bool) -> None:
        """Set the label, and take the room that it and any values need."""
        self._label = label
        self._has_values = with_values
        line = self._canvas.fontMetrics().height()
        if self._is_upright:
            self.setFixedWidth(
                round(line * (_WIDTH_WITH_VALUES if with_values else _WIDTH_WITHOUT_VALUES))
            )
        else:
            self.setFixedHeight(round(line * _HEIGHT_WITH_VALUES) if with_values else _TICK_LENGTH)
        self.update()

    def boundingRect(self) -> QRectF:
        """Return what may be painted, with room for the values at the ends."""
        overhang = 0 if self._is_upright else _OVERHANG
        return QRectF(self.rect().adjusted(-overhang, 0, overhang, 0))

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Paint the item."""
        box = self.rect()
        ink = self._canvas.palette().text().color()
        metrics = QFontMetricsF(self._canvas.font())
        painter.setFont(self._canvas.font())
        painter.setPen(ink)
        if self._is_upright:
            lines = self._paint_upright_words(painter, box, metrics)
        else:
            lines = self._paint_level_words(painter, box, metrics)
        painter.setPen(style.faded(ink, _LINE_OPACITY))
        painter.drawLines(lines)

    def wheelEvent(self, event: Any) -> None:
        """Zoom along this axis."""
        self._panel_view.wheelEvent(event, axis=int(self._is_upright))

    def mouseDragEvent(self, event: Any) -> None:
        """Pan along this axis."""
        self._panel_view.mouseDragEvent(event, axis=int(self._is_upright))

    def _follow_range(self) -> None:
        self.update()

    def _ticks(self, length: float, room: float) -> dict[float, str]:
        """Return the text of each tick, by its distance from the low end."""
        low, high = self._panel_view.viewRange()[int(self._is_upright)]
        ticks = ticks_between(low, high, min(length / room, _MOST_STEPS))
        return {length * (value - low) / (high - low): text for value, text in ticks.items()}

    def _paint_upright_words(
        self, painter: QPainter, box: QRectF, metrics: QFontMetricsF
    ) -> list[QLineF]:
        """Paint the values and the label, and return the lines that go with them."""
        edge = box.right() - 1
        lines = [QLineF(edge, 0, edge, box.bottom())]
        ticks = self._ticks(box.height(), _ROOM_FOR_A_VALUE_UP * metrics.height())
        for distance, text in ticks.items() if self._has_values else ():
            y = box.bottom() - distance
            lines.append(QLineF(edge - _TICK_LENGTH, y, edge, y))
            left = edge - _TICK_LENGTH - _GAP - metrics.horizontalAdvance(text)
            foot = min(max(y + metrics.capHeight() / 2, metrics.capHeight()), box.bottom() - 1)
            painter.drawText(QPointF(max(left, 0), foot), text)
        painter.save()
        painter.rotate(-90)
        turned = QRectF(-box.height(), 0, box.height(), metrics.height())
        _paint_label(painter, turned, self._label, metrics)
        painter.restore()
        return lines

    def _paint_level_words(
        self, painter: QPainter, box: QRectF, metrics: QFontMetricsF
    ) -> list[QLineF]:
        """Paint the values and the label, and return the lines that go with them."""
        lines = [QLineF(0, 0, box.right(), 0)]
        ticks = self._ticks(box.width(), _ROOM_FOR_A_VALUE_ACROSS * metrics.height())
        for x, text in ticks.items():
            lines.append(QLineF(x, 0, x, _TICK_LENGTH - 1))
            width = metrics.horizontalAdvance(text)
            if self._has_values:
                painter.drawText(QPointF(x - width / 2, _TICK_LENGTH + metrics.ascent()), text)
        if self._has_values:
            foot = QRectF(0, box.bottom() - metrics.height(), box.width(), metrics.height())
            _paint_label(painter, foot, self._label, metrics)
        return lines


def _paint_label(painter: QPainter, box: QRectF, label: str, metrics: QFontMetricsF) -> None:
    """Paint a label in the middle of a box, in smaller letters if it would not fit."""
    width = metrics.horizontalAdvance(label)
    if width > box.width() > 0:
        painter.setFont(style.scaled_font(painter.font(), box.width() / width))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)
