"""The controls that say what the Population tab plots."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from asterview.charts.chart import Chart
from asterview.charts.population import POPULATION_CHARTS, scatter
from asterview.gui.widgets.style import row_of
from asterview.spectra.block_sequence import Positions
from asterview.workspace.population.table import Population

_ANY_COLUMNS = "any"


class PlotChoice(QWidget):
    """A list of the usual plots, with a list of columns for each axis of any other."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kind = QComboBox()
        for key, chart in POPULATION_CHARTS.items():
            self.kind.addItem(chart.title, key)
        self.kind.addItem("Two columns", _ANY_COLUMNS)
        self.up = QComboBox(maxVisibleItems=30)
        self.across = QComboBox(maxVisibleItems=30)
        self.up.setAccessibleName("Vertical axis")
        self.across.setAccessibleName("Horizontal axis")
        self._axes = ("a", "e")
        self._is_chosen = False
        self._columns = QWidget(visible=False)
        columns = row_of(self.up, "against", self.across)
        columns.setContentsMargins(0, 0, 0, 0)
        self._columns.setLayout(columns)
        layout = row_of("&Plot", self.kind, self._columns)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.kind.activated.connect(self._on_kind)
        for box in (self.up, self.across):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self._on_axis)

    def offer_columns(self, population: Population) -> None:
        """List a population's columns of numbers."""
        for box in (self.up, self.across):
            box.clear()
            for place, key in enumerate(population.values):
                box.addItem(population.columns[key].heading, key)
                box.setItemData(place, population.columns[key].label, Qt.ItemDataRole.ToolTipRole)
        if not (self._is_chosen and set(self._axes) <= population.values.keys()):
            lacks_orbits = len(population) and np.isnan(population.values["a"]).all()
            self.choose(*(("slope", "depth") if lacks_orbits else ("a", "e")))
            self._is_chosen = False
        self._show_axes()

    def choose(self, across: str, up: str) -> None:
        """Set both axes, without a signal."""
        self._axes = (across, up)
        self._is_chosen = True
        usual = [key for key, chart in POPULATION_CHARTS.items() if chart.axes == self._axes]
        self.kind.setCurrentIndex(self.kind.findData(usual[0] if usual else _ANY_COLUMNS))
        self._show_axes()

    @property
    def drawer(self) -> Callable[[Population, Positions], Chart]:
        """The function that makes the chosen plot of some rows. Any thread may call it."""
        kind = self.kind.currentData()
        if kind == _ANY_COLUMNS:
            return partial(scatter, *self._axes)
        return POPULATION_CHARTS[kind].draw

    def _show_axes(self) -> None:
        for box, key in zip((self.across, self.up), self._axes, strict=True):
            box.setCurrentIndex(box.findData(key))
        self._columns.setVisible(self.kind.currentData() == _ANY_COLUMNS)

    def _on_kind(self) -> None:
        self._is_chosen = True
        usual = POPULATION_CHARTS.get(self.kind.currentData())
        if usual and usual.axes:
            self._axes = usual.axes
        self._show_axes()
        self.changed.emit()

    def _on_axis(self) -> None:
        self._axes = (self.across.currentData(), self.up.currentData())
        self.changed.emit()
