"""The dialog that makes a paper's figure, table and references, with a preview of the figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from asterview.charts.paper_options import COLUMN_WIDTHS, WIDTH_LIMITS, FigureOptions
from asterview.classification.taxonomy import SHIPPED_TAXONOMIES
from asterview.errors import cause_of
from asterview.gui.dialogs.file_dialogs import PICTURE_FORMATS, TABLE_FORMATS, ask_where_to_save
from asterview.gui.dialogs.tool_dialog import ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.outputs import refuse_to_overwrite
from asterview.progress import Progress
from asterview.readers.files import paths_of
from asterview.wording import counted, listed
from asterview.workspace.choices import Choices
from asterview.workspace.entries import Entries
from asterview.workspace.paper import files
from asterview.workspace.paper.targets import Target, targets_of

_PREVIEW_LANE = "paper preview"
_SAVING_LANE = "paper files"
# These are our choice.
_PREVIEW_PIXELS = 1500  # Along the figure's longer side.
_FORM_WIDTH = 290
_LONGEST_ANCHOR = 5.0  # Micron.

Writing = Callable[[list[Target], Path, Progress], list[Path]]


@dataclass(frozen=True)
class _Preview:
    """One page of the figure, and what to say of the whole."""

    picture: QImage
    page_count: int
    words: str


class PaperDialog(ToolDialog):
    """The choices for a paper's figure and table beside a preview, and buttons that save them."""

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent, "Figure and table for a paper", 1020)
        self._jobs = jobs
        self._entries: Entries | None = None
        self._choices = Choices()

        self.taxonomy = _choice({"Automatic": None} | {name: name for name in SHIPPED_TAXONOMIES})
        self.order = _choice({"As listed": "given", "By number": "number", "By class": "class"})
        self.arrangement = _choice({"Grid of panels": "grid", "Stack of curves": "stack"})
        self.columns = _choice({"Two columns": "two", "One column": "one", "Other": None})
        self.millimetres = QSpinBox(suffix=" mm")
        self.millimetres.setRange(*map(int, WIDTH_LIMITS))
        self.millimetres.setValue(int(COLUMN_WIDTHS["two"]))
        self.millimetres.setAccessibleName("Width in millimetres")
        self.anchor = QDoubleSpinBox(suffix=" µm", singleStep=0.05)
        self.anchor.setRange(0, _LONGEST_ANCHOR)
        self.anchor.setSpecialValueText("Automatic")
        self.means = QCheckBox("Class &means")
        self.style_file = QLineEdit(placeholderText="Optional .mplstyle file")
        self.style_button = QPushButton("Ch&oose…", autoDefault=False)
        self.caption = QLineEdit(placeholderText="Automatic")
        self.page = QSpinBox(prefix="Page ", minimum=1)
        self.page.hide()
        for box in (self.millimetres, self.anchor, self.page):
            box.setKeyboardTracking(False)  # Or each digit typed would be drawn.
        self.summary = plain_label(dim=True)
        self.picture = _Picture()
        self.figure_button = QPushButton("Save the &figure…", autoDefault=False)
        self.table_button = QPushButton("Save the &table…", autoDefault=False)
        self.references_button = QPushButton("Save the &references…", autoDefault=False)
        self.status = JobStatus(jobs, _SAVING_LANE)
        self._lay_out()
        self._connect()

    def offer(self, entries: Entries, choices: Choices) -> None:
        """Show the dialog for some rows, as they are now."""
        self._entries = entries
        self._choices = choices
        self.taxonomy.setCurrentIndex(max(0, self.taxonomy.findData(choices.taxonomy)))
        self.status.say("")
        self._start_preview()
        self.open()

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(_FORM_WIDTH)
        form = QFormLayout(side)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Ta&xonomy", self.taxonomy)
        form.addRow("Or&der", self.order)
        form.addRow(plain_label("Figure", bold=True))
        form.addRow("&Layout", self.arrangement)
        form.addRow("&Width", self.columns)
        form.addRow("", self.millimetres)
        form.addRow("&Normalise at", self.anchor)
        form.addRow("", self.means)
        form.addRow("&Style", self.style_file)
        form.addRow("", self.style_button)
        form.addRow(plain_label("Table", bold=True))
        form.addRow("&Caption", self.caption)
        words = (
            "The table has the classes, measurements and compositions. A LaTeX table is saved with "
            "a BibTeX file of its references."
        )
        form.addRow(plain_label(words, size=0.88, dim=True))

        shown = QVBoxLayout()
        shown.addWidget(self.picture, 1)
        shown.addLayout(row_of(self.summary, self.page))
        body = QHBoxLayout()
        body.addWidget(side)
        body.addLayout(shown, 1)
        saving = self.figure_button, self.table_button, self.references_button
        layout = QVBoxLayout(self)
        layout.addLayout(body, 1)
        layout.addWidget(self.status)
        layout.addLayout(row_of(*saving, None, self.close_button))

    def _connect(self) -> None:
        for box in (self.taxonomy, self.order, self.arrangement):
            box.activated.connect(self._start_preview)
        self.columns.activated.connect(self._on_columns)
        self.millimetres.valueChanged.connect(self._on_millimetres)
        self.anchor.valueChanged.connect(self._start_preview)
        self.page.valueChanged.connect(self._start_preview)
        self.means.toggled.connect(self._start_preview)
        self.style_file.editingFinished.connect(self._start_preview)
        self.style_button.clicked.connect(self._choose_style)
        self.figure_button.clicked.connect(self._save_figure)
        self.table_button.clicked.connect(self._save_table)
        self.references_button.clicked.connect(self._save_references)
        self.finished.connect(lambda: self._jobs.cancel(_PREVIEW_LANE))

    def _on_columns(self) -> None:
        if self.columns.currentData():
            self.millimetres.setValue(int(COLUMN_WIDTHS[self.columns.currentData()]))
        else:
            self.millimetres.setFocus()

    def _on_millimetres(self, width: int) -> None:
        named = {millimetres: name for name, millimetres in COLUMN_WIDTHS.items()}
        position = self.columns.findData(named[width]) if width in named else len(named)
        self.columns.setCurrentIndex(position)
        self._start_preview()

    def _choose_style(self) -> None:
        filters = "matplotlib styles (*.mplstyle);;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self, "Choose a style", filter=filters)
        if name:
            self.style_file.setText(name)
            self._start_preview()

    def _targets(self) -> Callable[[Progress], list[Target]]:
        """Note the choices now, and return what a job calls to apply them."""
        assert self._entries is not None
        choices = replace(self._choices, taxonomy=self.taxonomy.currentData())
        return partial(targets_of, self._entries, choices, self.order.currentData())

    def _options(self) -> Callable[[], FigureOptions]:
        """Note the figure's options now. A job checks them, so that it can report a fault."""
        style = self.style_file.text().strip()
        return partial(
            FigureOptions,
            self.arrangement.currentData(),
            f"{self.millimetres.value()}mm",
            self.means.isChecked(),
            self.anchor.value() or None,
            Path(style) if style else None,
        )

    def _start_preview(self) -> None:
        targets, options, page = self._targets(), self._options(), self.page.value()
        self.summary.setText("Drawing…")
        self._jobs.replace(
            _PREVIEW_LANE,
            lambda progress: _preview(targets(progress), options(), page),
            self._show_preview,
            self._show_failure,
        )

    def _show_preview(self, preview: _Preview) -> None:
        self.picture.show_image(preview.picture)
        self.summary.setText(preview.words)
        with QSignalBlocker(self.page):
            self.page.setMaximum(preview.page_count)
        self.page.setVisible(preview.page_count > 1)

    def _show_failure(self, error: Exception) -> None:
        self.picture.show_image(QImage())
        self.summary.setText(f"No figure: {cause_of(error)}")

    def _save_figure(self) -> None:
        options = self._options()

        def write(targets: list[Target], path: Path, progress: Progress) -> list[Path]:
            from asterview.charts.paper_figure import PaperFigure

            PaperFigure(targets, options()).save(path, progress)
            return [path]

        self._save("figure", "spectra", PICTURE_FORMATS, write)

    def _save_table(self) -> None:
        caption = self.caption.text().strip()

        def write(targets: list[Target], path: Path, progress: Progress) -> list[Path]:
            return files.save_table(targets, path, None, caption, progress)

        self._save("table", "classes", {"tex": TABLE_FORMATS["tex"]} | TABLE_FORMATS, write)

    def _save_references(self) -> None:
        def write(targets: list[Target], path: Path, progress: Progress) -> list[Path]:
            files.save_references(targets, path, progress)
            return [path]

        self._save("references", "asterview", {"bib": "BibTeX"}, write)

    def _save(self, what: str, name: str, formats: Mapping[str, str], write: Writing) -> None:
        path = ask_where_to_save(self, f"Save the {what}", name, formats)
        if path is None:
            return
        assert self._entries is not None
        targets, inputs = self._targets(), self._entries.files

        def work(progress: Progress) -> str:
            progress("Saving", 0, 0)
            refuse_to_overwrite(path, paths_of(inputs))
            written = write(targets(progress), path, progress)
            return f"Saved {listed([str(file) for file in written])}"

        self._jobs.submit(_SAVING_LANE, work, self.status.say, self.status.complain)


def _choice(values: Mapping[str, object]) -> QComboBox:
    box = QComboBox()
    for text, value in values.items():
        box.addItem(text, value)
    return box


def _preview(targets: list[Target], options: FigureOptions, page: int) -> _Preview:
    from asterview.charts.paper_figure import PaperFigure

    whole = PaperFigure(targets, options)
    figure = whole.page(min(page, whole.page_count) - 1)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=_PREVIEW_PIXELS / max(figure.get_size_inches()))
    taxonomy = targets[0].answer.taxonomy.name
    facts = [f"{counted(len(targets), 'asteroid')} in the {taxonomy} taxonomy", *whole.remarks]
    image = QImage.fromData(picture.getvalue())
    return _Preview(image, whole.page_count, " ".join(map(sentence, facts)))


class _Picture(QWidget):
    """An image, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview of the figure")

    def show_image(self, image: QImage) -> None:
        """Show another image. An empty one shows nothing."""
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the image in the middle."""
        if self.image.isNull():
            return
        ratio = self.devicePixelRatioF()
        scaled = self.image.scaled(
            self.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        place = QRectF(0, 0, scaled.width() / ratio, scaled.height() / ratio)
        place.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.drawImage(place, scaled)
