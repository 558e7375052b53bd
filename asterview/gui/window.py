"""The main window: it joins the panels, and turns the user's actions into jobs."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QMainWindow,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from asterview import folders
from asterview.classification.model import model_folders, warm_up
from asterview.classification.result import Result
from asterview.errors import AmbiguousError, AsterViewError
from asterview.gui.entry_list import EntryList
from asterview.gui.entry_view import EntryView
from asterview.gui.import_preview import ImportPreview
from asterview.gui.jobs import JobRunner
from asterview.gui.pages import WelcomePage
from asterview.gui.status import StatusBar
from asterview.progress import Progress
from asterview.readers import File, Input, table_behind
from asterview.readers.table import Table
from asterview.workspace import entries, export
from asterview.workspace.entries import Choices, Entry, Loaded

_LANE = "spectra"
_log = logging.getLogger(__name__)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("AsterView")
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self._pastes = count(1)
        self.jobs = JobRunner(self)
        self.welcome, self.list, self.view = WelcomePage(), EntryList(), EntryView(self.jobs)
        self.status = StatusBar()
        self.setStatusBar(self.status)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.list)
        self.splitter.addWidget(self.view)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([260, 1020])
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.splitter)
        self.setCentralWidget(self.pages)
        self._build_toolbar()
        self._connect()
        self._show_current()
        self.jobs.submit("warm-up", lambda _: warm_up(), lambda _: None)

    def _build_toolbar(self) -> None:
        toolbar = self.addToolBar("Main")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)

        def add(text: str, keys: str, slot: Callable[[], object], tip: str) -> QAction:
            action = toolbar.addAction(text)
            action.setShortcut(QKeySequence(keys))
            action.setToolTip(
                f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
            action.triggered.connect(lambda: slot())
            return action

        add("Open…", "Ctrl+O", self._choose_files, "Open files or archives")
        add("Open folder…", "Ctrl+Shift+O", self._choose_folder, "Open every spectrum in a folder")
        add(
            "Paste",
            "Ctrl+V",
            lambda: self._open_mime(QApplication.clipboard().mimeData()),
            "Read columns from the clipboard",
        )
        toolbar.addSeparator()
        self._need_entries = [
            add("Export…", "Ctrl+E", self._choose_export, "Save the listed results as CSV or JSON"),
            add("Remove", "Del", self.list.remove_selected, "Take the selected rows off the list"),
            add("Clear", "Ctrl+Shift+Del", self.list.clear, "Empty the list"),
        ]
        self.addAction("Filter", QKeySequence("Ctrl+F")).triggered.connect(
            self.list.filter.setFocus
        )
        self.addAction("Cancel", QKeySequence("Esc")).triggered.connect(
            self.status.cancel_button.click
        )
        self.addAction("Quit", QKeySequence("Ctrl+Q")).triggered.connect(self.close)

        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.parameters_box = QCheckBox("Use &albedo and orbit")
        self.parameters_box.setChecked(True)
        self.parameters_box.setToolTip("Measured values from the file or the imported tables")
        self.model_box = QComboBox()
        self.model_box.addItem("Automatic", None)
        for name in model_folders():
            self.model_box.addItem(name, name)
        label = QLabel("    &Model ")
        label.setBuddy(self.model_box)
        for widget in (spacer, self.parameters_box, label, self.model_box):
            toolbar.addWidget(widget)
        self._applied = self.choices

    def _connect(self) -> None:
        self.welcome.open_button.clicked.connect(self._choose_files)
        self.welcome.examples_button.clicked.connect(lambda: self.open_inputs([folders.EXAMPLES]))
        self.list.current_changed.connect(self._show_current)
        self.view.details.edited.connect(self._classify_edited)
        self.view.details.columns.clicked.connect(self._preview_current)
        self.view.columns_button.clicked.connect(self._preview_current)
        self.model_box.activated.connect(self._reclassify)
        self.parameters_box.clicked.connect(self._reclassify)
        self.status.cancel_button.clicked.connect(self._cancel)
        self.jobs.progressed.connect(self._on_progress)
        self.jobs.emptied.connect(self._on_idle)
        self.jobs.failed.connect(self.report_error)

    @property
    def choices(self) -> Choices:
        return Choices(self.model_box.currentData(), self.parameters_box.isChecked())

    def open_inputs(self, inputs: Sequence[Input]) -> None:
        if inputs:
            work = partial(entries.load, inputs, self.choices)
            self.jobs.submit(_LANE, work, self._add)

    def report_error(self, error: BaseException) -> None:
        if isinstance(error, OSError):
            self.status.say(f"{error.filename}: {error.strerror}")
        elif isinstance(error, AsterViewError):
            self.status.say(str(error))
        else:
            _log.error("Unexpected error", exc_info=error)
            self.status.say(f"Something went wrong: {type(error).__name__}: {error}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would delete the source.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._open_mime(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.jobs.stop()
        super().closeEvent(event)

    def _open_mime(self, data: QMimeData | None) -> None:
        if data and data.hasUrls():
            self.open_inputs([url.toLocalFile() or url.toString() for url in data.urls()])
        elif data and data.hasText():
            self.open_inputs([File.from_text(data.text(), f"Pasted text {next(self._pastes)}")])
        else:
            self.status.say("The clipboard holds no text or files")

    def _choose_files(self) -> None:
        self.open_inputs(QFileDialog.getOpenFileNames(self, "Open spectra")[0])

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a folder of spectra"):
            self.open_inputs([folder])

    def _choose_export(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self, "Export results", "classes.csv", "CSV or JSON (*.csv *.json)"
        )
        if name:
            self.export_to(Path(name))

    def export_to(self, path: Path) -> None:
        write = export.write_json if path.suffix.lower() == ".json" else export.write_csv

        def work(progress: Progress) -> int:
            # The list is read when the job starts, after any change that was queued before it.
            progress("Exporting", 0, 0)
            results = [entry.result for entry in self.list.model.shown if entry.result]
            export.save(results, path, write, {entry.file.source for entry in self.list.entries})
            return len(results)

        self.jobs.submit(
            _LANE, work, lambda n: self.status.say(f"Exported {_count(n, 'result')} to {path}")
        )

    def _add(self, loaded: Loaded) -> None:
        problems = sum(entry.result is None for entry in loaded.entries)
        parts = [f"Classified {_count(len(loaded.entries) - problems, 'spectrum', 'spectra')}"]
        if problems:
            parts.append(f"{_count(problems, 'file')} could not be read")
        if loaded.skipped:
            parts.append(f"skipped {_count(loaded.skipped, 'index, readme or duplicate file')}")
        self.status.say("; ".join(parts))
        if loaded.entries:
            self.list.add(loaded.entries)
            self.list.view.setFocus()
        # Only for a file on its own: a batch keeps its problems in the list.
        if len(loaded.entries) == 1 and isinstance(loaded.entries[0].problem, AmbiguousError):
            self._preview_current()

    def _show_current(self) -> None:
        self.pages.setCurrentWidget(self.splitter if self.list.entries else self.welcome)
        for action in self._need_entries:
            action.setEnabled(bool(self.list.entries))
        self.view.show_entry(self.list.current)

    def _reclassify(self) -> None:
        choices = self.choices

        def apply(results: dict[Entry, Result]) -> None:
            self._applied = choices
            self.status.say(f"Classified {_count(len(results), 'spectrum', 'spectra')} again")
            self._replace_results(results)

        # The list is read when the job starts, so that it includes what was still loading.
        self.jobs.submit(
            _LANE, lambda progress: entries.reclassify(self.list.entries, choices, progress), apply
        )

    def _classify_edited(self, *edited: Entry) -> None:
        # In a lane of its own, so that it neither waits for a long job nor is cancelled with it.
        self.jobs.submit(
            "edits", lambda _: entries.reclassify(edited, self._applied), self._replace_results
        )

    def _replace_results(self, results: dict[Entry, Result]) -> None:
        for entry, result in results.items():
            entry.result = result
        if outdated := [e for e, result in results.items() if result.spectrum is not e.spectrum]:
            self._classify_edited(*outdated)
        self.list.results_changed()

    def _preview_current(self) -> None:
        if entry := self.list.current:
            self.jobs.submit(
                _LANE,
                lambda _: table_behind(entry.file, entry.source),
                partial(self._preview, entry),
            )

    def _preview(self, entry: Entry, table: Table) -> None:
        self.status.say("")
        dialog = ImportPreview(self, entry, table)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        before = dialog.options()

        def apply() -> None:
            if entry.problem or dialog.options() != before:
                work = partial(entries.reread, entry, table, dialog.options(), self.choices)
                self.jobs.submit(_LANE, work, replace_entry)

        def replace_entry(new: list[Entry]) -> None:
            self.status.say(f"Read {entry.file.name} again")
            self.list.replace(entry, new)

        dialog.accepted.connect(apply)
        dialog.open()

    def _cancel(self) -> None:
        if self.status.cancel_button.isVisible():
            self.jobs.cancel(_LANE)
            self.status.say("Cancelled")

    def _on_progress(self, lane: str, stage: str, done: int, total: int) -> None:
        if lane == _LANE:
            self.status.show_progress(stage, done, total)

    def _on_idle(self, lane: str) -> None:
        if lane == _LANE:
            self.status.end_progress()
            # After a cancelled or failed change, the controls go back to what the results used.
            self.model_box.setCurrentIndex(max(self.model_box.findData(self._applied.model), 0))
            self.parameters_box.setChecked(self._applied.use_parameters)


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
