"""The widget that shows any chart. pyqtgraph gives it a layout, zooming and panning."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsGridLayout

from asterview.charts.chart import Chart, Ids, Marks, Panel
from asterview.gui.plot.axis import Axis
from asterview.gui.plot.marks_painter import PanelPainter
from asterview.spectra.spectrum import Floats

_PICKING_PIXELS = 10  # A click picks the nearest point if it is nearer than this. Our choice.
_FARTHEST_PIXEL = 3e4  # Far beyond the edge, Qt's integer arithmetic overflows.
_EMPTY_PANEL = Panel("", [], (0, 1))
_NOTHING: Ids = np.empty(0, np.intp)


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """The widget that shows a chart.

    A click picks, a drag with Shift draws a box, and a double click undoes any zoom. With
    `has_handles`, the points that have ids can be dragged along x. Without `shows_keys`, only an
    export has the keys to the colours.
    """

    picked = Signal(object)  # ids
    boxed = Signal(float, float)  # from and to, along x
    handle_moved = Signal(int, float)  # id, x
    handle_dropped = Signal()

    def __init__(self, has_handles: bool = False, shows_keys: bool = True) -> None:
        super().__init__()
        self.has_handles = has_handles
        self.shows_keys = shows_keys
        self.chart = Chart("", [])
        self.selected = _NOTHING
        self.plots: list[_Plot] = []
        self._shape: list[int] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._apply_theme()

    def show_chart(self, chart: Chart, keep_view: bool = False) -> None:
        """Show a chart. `keep_view` keeps the zoom, if the panels are arranged as before."""
        self.chart = chart
        if self.arrange_for(chart):
            keep_view = False
        plots = iter(self.plots)
        for position, column in enumerate(chart.columns):
            self.ci.layout.setColumnStretchFactor(position, column.width)
            for row, panel in enumerate(column.panels):
                plot = next(plots)
                plot.vb.panel = panel
                plot.parentItem().layout.setRowStretchFactor(row, panel.height)
                plot.left.show_label(panel.y_label, panel.y_ticks)
                plot.bottom.show_label(column.x_label, with_values=row == len(column.panels) - 1)
                if not keep_view:
                    plot.vb.setRange(xRange=column.x_range, yRange=panel.y_range, padding=0)
                plot.vb.update()

    def clear_marks(self) -> None:
        """Leave the panels empty until the next chart comes."""
        for plot in self.plots:
            plot.vb.panel = _EMPTY_PANEL
            plot.vb.update()

    def arrange_for(self, chart: Chart) -> bool:
        """Make the panels that a chart needs, and return whether they are new."""
        shape = [len(column.panels) for column in chart.columns]
        if shape == self._shape:
            return False
        self._shape = shape
        self._build()
        return True

    def highlight(self, ids: Ids) -> None:
        """Mark the points and lines that have these ids."""
        self.selected = ids
        self.viewport().update()

    def as_viewed(self) -> Chart:
        """Return the chart with the ranges that the user has zoomed to."""
        plots = iter(self.plots)
        columns = []
        for column in self.chart.columns:
            x_ranges = []
            panels = []
            for panel in column.panels:
                x_range, y_range = next(plots).vb.viewRange()
                x_ranges.append(x_range)
                panels.append(replace(panel, y_range=tuple(y_range)))
            # A column's panels are linked to the x axis of its first.
            columns.append(replace(column, x_range=tuple(x_ranges[0]), panels=panels))
        return replace(self.chart, columns=columns)

    def changeEvent(self, event: QEvent) -> None:
        """Follow a change of the palette."""
        is_built = "plots" in vars(self)  # Qt sends events while the base class is being made.
        if event.type() == QEvent.Type.PaletteChange and is_built:
            self._apply_theme()
        super().changeEvent(event)

    def _build(self) -> None:
        self.ci.clear()
        self.ci.setContentsMargins(0, 0, 0, 0)
        self.plots = []
        for position, rows in enumerate(self._shape):
            column = self.ci.addLayout(row=0, col=position)
            for row in range(rows):
                plot = _Plot(self)
                column.addItem(plot, row=row, col=0)
                if row > 0:
                    top_of_column = self.plots[-row]
                    plot.vb.setXLink(top_of_column.vb)
                self.plots.append(plot)

    def _apply_theme(self) -> None:
        self.setBackground(self.palette().base().color())


class _Plot(pg.GraphicsWidget):  # type: ignore[misc]
    """A panel's area and its two axes.

    pyqtgraph's `PlotItem` would add two more axes, a title and a form of options. All are hidden,
    but making them would double the time for which a new chart holds up the window.
    """

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.vb = _PanelView(canvas)
        self.left = Axis(self.vb, canvas, is_upright=True)
        self.bottom = Axis(self.vb, canvas, is_upright=False)
        grid = QGraphicsGridLayout(self)
        grid.setContentsMargins(1, 1, 1, 1)
        grid.setSpacing(0)
        grid.addItem(self.left, 0, 0)
        grid.addItem(self.vb, 0, 1)
        grid.addItem(self.bottom, 1, 1)


class _PanelView(pg.ViewBox):  # type: ignore[misc]
    """One panel's area, which paints its marks and takes its clicks and drags."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(enableMenu=False)
        self.canvas = canvas
        self.panel = _EMPTY_PANEL
        self._handle = _NOTHING  # The id of the one that is being dragged.
        self.disableAutoRange()
        # pyqtgraph would wait with this until it paints, and then have everything painted again.
        self.sigRangeChanged.connect(self._follow_range)
        self.sigResized.connect(self._follow_range)

    def _follow_range(self) -> None:
        self.updateMatrix()

    def to_pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        (left, right), (bottom, top) = self.viewRange()
        across = (x - left) * (self.width() / (right - left))
        down = (top - y) * (self.height() / (top - bottom))
        return (
            across.clip(-_FARTHEST_PIXEL, _FARTHEST_PIXEL),
            down.clip(-_FARTHEST_PIXEL, _FARTHEST_PIXEL),
        )

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.setFont(self.canvas.font())
        panel_painter = PanelPainter(painter, self.rect(), self.to_pixels, self.canvas.palette())
        panel = self.panel if self.canvas.shows_keys else replace(self.panel, key={})
        panel_painter.paint(panel, self.canvas.selected)
        painter.restore()

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.double():
            self.canvas.show_chart(self.canvas.chart)
        elif self._pickable():
            self.canvas.picked.emit(self._id_near(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart() and axis is None and self.canvas.has_handles and self._pickable():
            self._handle = self._id_near(event.buttonDownPos())
        if len(self._handle):
            self._drag_handle(event)
            return
        is_shift_held = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not (is_shift_held or self.rbScaleBox.isVisible()):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            box = QRectF(QPointF(event.buttonDownPos()), QPointF(event.pos())).normalized()
            self._report_box(box)

    def _drag_handle(self, event: Any) -> None:
        event.accept()
        self.canvas.handle_moved.emit(int(self._handle[0]), self.mapToView(event.pos()).x())
        if event.isFinish():
            self._handle = _NOTHING
            self.canvas.handle_dropped.emit()

    def _id_near(self, position: QPointF) -> Ids:
        """Return the id of the nearest point, or none if that is out of reach."""
        x, y, ids = self._pickable_points()
        distance = np.nan_to_num(np.hypot(x - position.x(), y - position.y()), nan=np.inf)
        nearest = distance.argmin(0, keepdims=True)
        return np.asarray(ids[nearest][distance[nearest] < _PICKING_PIXELS])

    def _report_box(self, box: QRectF) -> None:
        start = self.mapToView(box.topLeft()).x()
        stop = self.mapToView(box.topRight()).x()
        self.canvas.boxed.emit(start, stop)
        if self._pickable():
            x, y, ids = self._pickable_points()
            inside = (x >= box.left()) & (x <= box.right())
            inside &= (y >= box.top()) & (y <= box.bottom())
            self.canvas.picked.emit(np.unique(ids[inside]))

    def _pickable(self) -> list[Marks]:
        return [marks for marks in self.panel.marks if marks.ids is not None and len(marks.ids)]

    def _pickable_points(self) -> tuple[Floats, Floats, Ids]:
        pickable = self._pickable()
        x = np.concatenate([marks.x for marks in pickable])
        y = np.concatenate([marks.y for marks in pickable])
        ids = np.concatenate([marks.ids for marks in pickable if marks.ids is not None])
        across, down = self.to_pixels(x, y)
        return across, down, ids
