"""The spectrum over the class means, its residuals, and the wavelengths that drove the answer."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from asterview.classification.comparison import Comparison, compare
from asterview.classification.explanation import Explanation
from asterview.classification.result import Result
from asterview.gui import style
from asterview.gui.class_switches import ClassSwitches
from asterview.spectra.spectrum import Bools, Floats

_MOST_POINTS_DRAWN = 1500
_AXIS_WIDTH = 58


class SpectrumPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self._explanation: Explanation | None = None
        self._class_items: list[Any] = []
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setAntialiasing(True)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.main, self.residuals, self.support = (self._add_panel(row) for row in range(3))
        for row, stretch in enumerate((14, 4, 4)):
            self.canvas.ci.layout.setRowStretchFactor(row, stretch)
        self.points = self._add_points(self.main)
        self.residual_points = self._add_points(self.residuals)
        self.masked_points = pg.ScatterPlotItem(brush=None, size=6)
        self.main.addItem(self.masked_points)
        self.support_bars = pg.BarGraphItem(x=[], height=[], width=0, pen=pg.mkPen(None))
        self.support.addItem(self.support_bars)
        self._shading = pg.BarGraphItem(x=[], height=[], width=0, pen=pg.mkPen(None))
        self.main.addItem(self._shading, ignoreBounds=True)
        self._captions = [
            pg.LabelItem(parent=p.getViewBox(), size="8pt") for p in (self.residuals, self.support)
        ]
        for caption in self._captions:
            caption.anchor((1, 0), (1, 0), offset=(0, -6))
        self._zero_lines = [panel.addLine(y=0) for panel in (self.residuals, self.support)]
        self.canvas.scene().sigMouseClicked.connect(self._on_click)

        self.switches = ClassSwitches()
        self.switches.changed.connect(self._draw_classes)
        self.key = style.plain_label(size=0.88, dim=True)
        bottom = QHBoxLayout()
        bottom.setContentsMargins(8, 0, 8, 4)
        bottom.addWidget(self.switches)
        bottom.addWidget(self.key, 1)
        self.key.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(bottom)

    def show_result(self, result: Result) -> None:
        self.result, self._explanation = result, None
        self.switches.offer(result)
        self._draw()

    def show_explanation(self, explanation: Explanation) -> None:
        self._explanation = explanation
        self._draw_support()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw()
        super().changeEvent(event)

    def _on_click(self, click: Any) -> None:
        if click.double():
            self._draw()  # Undoes any zoom.

    def _add_panel(self, row: int) -> Any:
        panel = self.canvas.addPlot(row=row, col=0, enableMenu=False)
        panel.hideButtons()
        panel.disableAutoRange()
        panel.getAxis("left").setWidth(_AXIS_WIDTH)
        panel.getAxis("bottom").setStyle(showValues=row == 2)
        for side in ("left", "bottom"):
            panel.getAxis(side).enableAutoSIPrefix(False)
            panel.getAxis(side).setStyle(maxTickLevel=1, tickLength=4)
        if row:
            panel.setXLink(self.canvas.getItem(0, 0))
            panel.setMouseEnabled(y=False)
        return panel

    def _add_points(self, panel: Any) -> tuple[Any, Any]:
        bars, dots = pg.ErrorBarItem(x=np.empty(0), y=np.empty(0)), pg.ScatterPlotItem(pen=None)
        for depth, item in enumerate((bars, dots), 10):
            item.setZValue(depth)
            panel.addItem(item)
        return bars, dots

    def _draw(self) -> None:
        if self.result is None:
            return
        result, spectrum = self.result, self.result.spectrum
        ink = self.palette().text().color()
        shown = compare(result)
        used = _thinned(~spectrum.mask)
        x = spectrum.wavelength
        _set_points(self.points, x[used], shown.values[used], shown.errors[used], ink)
        compared = used & np.isfinite(shown.residuals)
        _set_points(
            self.residual_points,
            x[compared],
            shown.residuals[compared],
            shown.errors[compared],
            ink,
        )
        masked = _thinned(spectrum.mask & (shown.values > 0) & (shown.values < 100))
        pen = pg.mkPen(style.faded(ink, 0.7))
        self.masked_points.setData(x[masked], shown.values[masked], pen=pen, brush=None)

        gaps = np.array(shown.unmeasured if result.class_ else []).reshape(-1, 2)
        self._shading.setOpts(
            x=None,
            width=None,
            x0=gaps[:, 0],
            x1=gaps[:, 1],
            y0=-100,
            height=200,
            brush=style.faded(ink, 0.06),
        )
        key = ["hollow: masked"] * bool(masked.any()) + ["grey: not measured"] * bool(len(gaps))
        self.key.setText("   ".join(key))
        self._label_axes(shown, ink)
        self._draw_classes()
        self._draw_support()
        self._set_ranges(result, shown)

    def _label_axes(self, shown: Comparison, ink: QColor) -> None:
        assert self.result is not None
        self.canvas.setBackground(self.palette().base().color())
        scale = f"1 at {shown.anchor:g} µm" if shown.anchor else "scaled"
        name = self.result.class_
        labels = [
            f"Reflectance ({scale})" if name else "Value (scaled)",
            "Residual" if name else "",
            "Evidence" if name else "",
        ]
        for panel, label in zip((self.main, self.residuals, self.support), labels, strict=True):
            for side in ("left", "bottom"):
                panel.getAxis(side).setPen(style.faded(ink, 0.45))
                panel.getAxis(side).setTextPen(ink)
            panel.setLabel("left", label, color=ink.name())
        self.support.setLabel("bottom", "Wavelength (µm)", color=ink.name())
        captions = (f"minus the {name} mean", f"log-odds of {name} lost by hiding each range")
        for caption, text in zip(self._captions, captions, strict=True):
            caption.setText(text if name else "", color=style.NO_CLASS)
        for line in self._zero_lines:
            line.setPen(pg.mkPen(style.class_colour(name), width=1))

    def _draw_classes(self) -> None:
        assert self.result is not None
        for item in self._class_items:
            self.main.removeItem(item)
        self._class_items = []
        at = self.result.model.wavelengths
        for position, letter in enumerate(self.switches.checked):
            template = self.result.model.card.templates[letter]
            mean, spread = np.array(template.mean), np.array(template.spread)
            colour = style.class_colour(letter)
            band = pg.FillBetweenItem(
                pg.PlotCurveItem(at, mean - spread),
                pg.PlotCurveItem(at, mean + spread),
                style.faded(colour, 0.2),
            )
            line = pg.PlotCurveItem(at, mean, pen=pg.mkPen(colour, width=2), antialias=True)
            label = pg.TextItem(letter, colour, anchor=(-0.55 * (position % 3), 0.5))
            label.setFont(style.scaled_font(self.font(), 1.15, bold=True))
            label.setPos(at[-1], mean[-1])
            self._class_items += [band, line, label]
        for item in self._class_items:
            self.main.addItem(item)

    def _draw_support(self) -> None:
        found = self._explanation
        edges = found.range_edges if found else np.empty(0)
        heights = found.range_support if found else np.empty(0)
        colour = style.class_colour(self.result.class_ if self.result else "")
        brushes = [colour if height > 0 else style.NO_CLASS for height in heights]
        widths = np.diff(edges)
        self.support_bars.setOpts(
            x=edges[:-1] + widths / 2, width=0.88 * widths, height=heights, brushes=brushes or None
        )
        self.support.setYRange(
            min(-0.1, heights.min(initial=0)), max(0.5, 1.3 * heights.max(initial=0)), 0.1
        )

    def _set_ranges(self, result: Result, shown: Comparison) -> None:
        used = ~result.spectrum.mask
        x, y = result.spectrum.wavelength[used], shown.values[used]
        if len(y) > 50:  # A few stray points must not flatten the rest.
            y = np.percentile(y, [0.5, 99.5])
        for letter in self.switches.checked:
            template = result.model.card.templates[letter]
            x = np.concatenate([x, result.model.wavelengths])
            y = np.concatenate([y, template.mean])
        if len(x):
            span = np.ptp(x)
            self.main.setXRange(x.min() - 0.02 * span, x.max() + 0.06 * span, 0)
            self.main.setYRange(min(y.min(), 0.9), max(y.max(), 1.1), 0.1)
        residuals = np.abs(shown.residuals[used & np.isfinite(shown.residuals)])
        reach = max(0.03, np.percentile(residuals, 98)) if len(residuals) else 0.1
        self.residuals.setYRange(-reach, 1.2 * reach, 0.15)


def _thinned(wanted: Bools) -> Bools:
    """A screen has room for only so many points."""
    step = 1 + wanted.sum() // _MOST_POINTS_DRAWN
    return np.asarray(wanted & (np.cumsum(wanted) % step == 0))


def _set_points(items: tuple[Any, Any], x: Floats, y: Floats, errors: Floats, ink: QColor) -> None:
    bars, dots = items
    few = len(x) < 60
    drawn = errors < 0.5  # Some surveys put a dummy error of 1 on spliced points.
    pen = pg.mkPen(style.faded(ink, 0.8 if few else 0.22))
    bars.setData(x=x[drawn], y=y[drawn], height=2 * errors[drawn], pen=pen)
    dots.setData(
        x, y, size=7 if few else 3.5, brush=pg.mkBrush(style.faded(ink, 1 if few else 0.8))
    )
