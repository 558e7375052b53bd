"""The widget that shows any chart. pyqtgraph gives it axes, zooming and panning."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from asterview.charts.chart import Chart, Ids, Marks, Panel
from asterview.gui.plot.marks_painter import PanelPainter
from asterview.gui.widgets import style
from asterview.spectra.spectrum import Floats

_AXIS_WIDTH = 58
_PICKING_PIXELS = 10
_NOTHING: Ids = np.empty(0, np.intp)


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A click picks, a drag with Shift draws a box, and a double click undoes any zoom."""

    picked = Signal(object)  # ids
    boxed = Signal(float, float)  # from and to, along x

    def __init__(self) -> None:
        super().__init__()
        self.chart = Chart("", [])
        self.selected = _NOTHING
        self.plots: list[Any] = []
        self._shape: list[int] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._apply_theme()

    def show_chart(self, chart: Chart, keep_view: bool = False) -> None:
        self.chart = chart
        if (shape := [len(column.panels) for column in chart.columns]) != self._shape:
            self._shape, keep_view = shape, False
            self._build()
        plots = iter(self.plots)
        for position, column in enumerate(chart.columns):
            self.ci.layout.setColumnStretchFactor(position, column.width)
            for row, panel in enumerate(column.panels):
                plot = next(plots)
                plot.vb.panel = panel
                plot.parentItem().layout.setRowStretchFactor(row, panel.height)
                _label(plot.getAxis("left"), panel.y_label, panel.y_ticks)
                if row == len(column.panels) - 1:
                    _label(plot.getAxis("bottom"), column.x_label, True)
                if not keep_view:
                    plot.vb.setRange(xRange=column.x_range, yRange=panel.y_range, padding=0)
                plot.vb.update()

    def highlight(self, ids: Ids) -> None:
        self.selected = ids
        self.viewport().update()

    def as_viewed(self) -> Chart:
        """The chart with the ranges that the user has zoomed to."""
        views, columns = (plot.vb.viewRange() for plot in self.plots), []
        for column in self.chart.columns:
            seen = [(panel, next(views)) for panel in column.panels]
            panels = [replace(panel, y_range=tuple(view[1])) for panel, view in seen]
            columns.append(replace(column, x_range=tuple(seen[0][1][0]), panels=panels))
        return replace(self.chart, columns=columns)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and "plots" in vars(self):
            self._apply_theme()
        super().changeEvent(event)

    def _build(self) -> None:
        self.ci.clear()
        self.ci.setContentsMargins(0, 0, 0, 0)
        self.plots = []
        for position, rows in enumerate(self._shape):
            column = self.ci.addLayout(row=0, col=position)
            for row in range(rows):
                plot = column.addPlot(row=row, col=0, viewBox=_PanelView(self), enableMenu=False)
                plot.hideButtons()
                plot.getAxis("bottom").setStyle(showValues=row == rows - 1)
                for side in ("left", "bottom"):
                    plot.getAxis(side).enableAutoSIPrefix(False)
                    plot.getAxis(side).setStyle(maxTickLevel=1, tickLength=4)
                if row:
                    plot.setXLink(self.plots[-row])
                self.plots.append(plot)
        self._apply_theme()

    def _apply_theme(self) -> None:
        ink = self.palette().text().color()
        self.setBackground(self.palette().base().color())
        for plot in self.plots:
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(style.faded(ink, 0.45))
                plot.getAxis(side).setTextPen(ink)


def _label(axis: Any, text: str, with_values: bool) -> None:
    if (axis.labelText, axis.style["showValues"]) != (escape(text), with_values) or not text:
        axis.setStyle(showValues=with_values, tickLength=4 * with_values)
        axis.setLabel(escape(text))
        if axis.orientation == "left":
            axis.setWidth(_AXIS_WIDTH if with_values else _AXIS_WIDTH // 2)


class _PanelView(pg.ViewBox):  # type: ignore[misc]
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(enableMenu=False)
        self.canvas, self.panel = canvas, Panel("", [], (0, 1))
        self.disableAutoRange()

    def to_pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self.viewRange()
        # Far beyond the edge, Qt's integer arithmetic overflows.
        return (
            ((x - left) * (self.width() / (right - left))).clip(-3e4, 3e4),
            ((top - y) * (self.height() / (top - bottom))).clip(-3e4, 3e4),
        )

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.setFont(self.canvas.font())
        ink = self.canvas.palette().text().color()
        PanelPainter(painter, self.rect(), self.to_pixels, ink).paint(
            self.panel, self.canvas.selected
        )
        painter.restore()

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.double():
            self.canvas.show_chart(self.canvas.chart)
        elif self._pickable():
            x, y, ids = self._pickable_points()
            distance = np.nan_to_num(np.hypot(x - event.pos().x(), y - event.pos().y()), nan=np.inf)
            nearest = distance.argmin(keepdims=True)
            self.canvas.picked.emit(ids[nearest[distance[nearest] < _PICKING_PIXELS]])

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier or self.rbScaleBox.isVisible()
        ):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            box = QRectF(QPointF(event.buttonDownPos()), QPointF(event.pos())).normalized()
            self.canvas.boxed.emit(
                *(self.mapToView(p).x() for p in (box.topLeft(), box.topRight()))
            )
            if self._pickable():
                x, y, ids = self._pickable_points()
                inside = (x >= box.left()) & (x <= box.right())
                inside &= (y >= box.top()) & (y <= box.bottom())
                self.canvas.picked.emit(np.unique(ids[inside]))

    def _pickable(self) -> list[Marks]:
        return [marks for marks in self.panel.marks if marks.ids is not None and len(marks.ids)]

    def _pickable_points(self) -> tuple[Floats, Floats, Ids]:
        x, y, ids = (
            np.concatenate([getattr(marks, name) for marks in self._pickable()])
            for name in ("x", "y", "ids")
        )
        return *self.to_pixels(x, y), ids
