"""The current spectrum's chart, with a switch for each class's mean."""

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from asterview.charts.demeo_diagram import demeo_chart
from asterview.charts.spectrum import likeliest, spectrum_chart
from asterview.classification.explanation import Explanation
from asterview.classification.result import Result
from asterview.gui.plot.canvas import Canvas
from asterview.gui.plot.class_switches import ClassSwitches
from asterview.gui.plot.subclass_menu import SubclassMenu
from asterview.gui.spectrum.edit_bar import EditBar
from asterview.gui.widgets.style import row_of
from asterview.workspace.workspace import Workspace


class SpectrumPlot(QWidget):
    """The plot of the Spectrum tab, and the controls below it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.result: Result | None = None
        self._explanation: Explanation | None = None
        self._pinned: set[str] = set()
        self.canvas = Canvas()
        self.switches = ClassSwitches()
        self.switches.switched.connect(self._on_switch)
        self.subclasses = SubclassMenu()
        self.subclasses.switched.connect(self._on_switch)
        self.diagram = QCheckBox("PC diagram")
        self.diagram.setToolTip("Its place on Bus-DeMeo's principal-component diagram")
        self.diagram.clicked.connect(lambda: self._draw(keep_view=False))
        self.edits = EditBar(workspace)
        self.continuum = QCheckBox("Remove continuum")
        self.edits.range_changed.connect(lambda: self._draw(keep_view=True))
        self.canvas.boxed.connect(self._on_box)
        self.continuum.clicked.connect(lambda: self._draw(keep_view=False))
        bottom = QVBoxLayout()
        bottom.setContentsMargins(8, 0, 8, 4)
        bottom.addLayout(row_of("Means", self.switches, self.subclasses, None, self.continuum))
        bottom.addLayout(row_of(self.edits, None, self.diagram))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(bottom)

    def show_result(self, result: Result) -> None:
        """Switch on the likeliest classes, and those that the user switched on before."""
        self.result = result
        self._explanation = None
        self.continuum.setEnabled(not result.spectrum.filters)
        classes = map(result.model.taxonomy.main_class_of, result.model.classes)
        self.switches.offer(classes, {*likeliest(result), *self._pinned})
        subclasses = result.model.card.templates.keys() - set(result.model.classes)
        self.subclasses.offer(sorted(subclasses), self._pinned)
        self.diagram.setVisible(result.demeo_place is not None)
        self._draw(keep_view=False)

    def show_explanation(self, explanation: Explanation) -> None:
        """Fill the panel of evidence, and leave the others as they are zoomed."""
        self._explanation = explanation
        if self._shows_diagram:
            return
        self._draw(keep_view=True)
        self.canvas.plots[-1].vb.setYRange(*self.canvas.chart.panels[-1].y_range, padding=0)

    @property
    def _shows_diagram(self) -> bool:
        return bool(self.diagram.isChecked() and self.result and self.result.demeo_place)

    def _on_box(self, start: float, stop: float) -> None:
        if not self._shows_diagram:  # Its axis is no wavelength.
            self.edits.set_span(start, stop)

    def _on_switch(self, letter: str, on: bool) -> None:
        if on:
            self._pinned.add(letter)
        else:
            self._pinned.discard(letter)
        self._draw(keep_view=True)

    def _draw(self, keep_view: bool) -> None:
        if self.result and self._shows_diagram:
            self.canvas.show_chart(demeo_chart([self.result]), keep_view)
        elif self.result:
            chart = spectrum_chart(
                self.result,
                [*self.switches.checked, *self.subclasses.checked],
                self._explanation,
                self.continuum.isChecked(),
                self.edits.span,
            )
            self.canvas.show_chart(chart, keep_view)
