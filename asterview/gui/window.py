"""The main window: it joins the panels, and passes the user's actions on to them."""

import logging
from collections.abc import Callable
from itertools import count
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QMainWindow,
    QMenu,
    QSplitter,
    QStackedWidget,
)

from asterview import folders
from asterview.catalog.datasets import DATASETS
from asterview.classification.model import warm_up
from asterview.errors import AsterViewError
from asterview.gui import loader, population_view, tabs
from asterview.gui.dialogs import Dialogs
from asterview.gui.entry_list import EntryList
from asterview.gui.jobs import JobRunner
from asterview.gui.pages import WelcomePage
from asterview.gui.status import JobStatus
from asterview.gui.toolbar import Toolbar
from asterview.progress import Progress, counted
from asterview.readers import File
from asterview.workspace import export

_log = logging.getLogger(__name__)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("AsterView")
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self._pastes = count(1)
        self._catalogue_wanted = False
        self.jobs = JobRunner(self)
        self.welcome, self.list, self.toolbar = WelcomePage(), EntryList(), Toolbar(self.jobs)
        self.tabs = tabs.Tabs(self.jobs, self.list)
        self.view = self.tabs.spectrum
        self.loader = loader.Loader(self.jobs, self.list)
        self.dialogs = Dialogs(self, self.loader)
        self.open_inputs = self.loader.open_inputs
        self.status = JobStatus(self.jobs, *loader.LANES, population_view.LANE)
        self.status.label.setWordWrap(False)
        self.status.label.setIndent(6)
        self.statusBar().addWidget(self.status, 1)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.list)
        self.splitter.addWidget(self.tabs)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([260, 1020])
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.splitter)
        self.setCentralWidget(self.pages)
        self.addToolBar(self.toolbar)
        self._build_menus()
        self._connect()
        self._show_page()
        self.toolbar.search.setFocus()
        self.jobs.submit("warm-up", lambda _: warm_up(), lambda _: None)

    def _build_menus(self) -> None:
        def add(menu: QMenu, text: str, keys: str, slot: Callable[[], object]) -> QAction:
            action = menu.addAction(text)
            action.setShortcut(QKeySequence(keys))
            action.triggered.connect(lambda: slot())
            return action

        file, edit, view, tools = map(self.menuBar().addMenu, ("&File", "&Edit", "&View", "&Tools"))
        opening = add(file, "&Open…", "Ctrl+O", self._choose_files)
        add(file, "Open a &folder…", "Ctrl+Shift+O", self._choose_folder)
        catalogue = add(file, "All of &Gaia", "Ctrl+G", self.open_catalogue)
        file.addSeparator()
        exporting = add(file, "&Export…", "Ctrl+E", self._choose_export)
        file.addSeparator()
        add(file, "&Quit", "Ctrl+Q", self.close)
        add(edit, "&Paste", "Ctrl+V", lambda: self._open_mime(QApplication.clipboard().mimeData()))
        add(edit, "&Search", "Ctrl+L", self.toolbar.search.setFocus)
        self._need_entries = [
            exporting,
            add(edit, "&Filter the list", "Ctrl+F", self.list.filter.setFocus),
            add(edit, "&Remove the selected rows", "Del", self.list.remove_selected),
            add(edit, "&Clear the list", "Ctrl+Shift+Del", self.list.clear),
            *(
                add(view, f"&{title}", f"Ctrl+{key}", lambda t=title: self.tabs.turn_to(t))  # type: ignore[misc]
                for key, title in enumerate(tabs.TITLES, 1)
            ),
        ]
        data = add(tools, "&Data…", "Ctrl+D", self.dialogs.offer_data)
        models = add(tools, "&Models…", "Ctrl+M", self.dialogs.offer_models)
        retrain = add(tools, "&Retrain…", "Ctrl+T", self.dialogs.offer_retraining)
        self.addAction("Cancel", QKeySequence("Esc")).triggered.connect(self.status.cancel)
        self.toolbar.fill([opening, catalogue, exporting], [models, retrain, data])

    def _connect(self) -> None:
        self.welcome.open_button.clicked.connect(self._choose_files)
        self.welcome.examples_button.clicked.connect(lambda: self.open_inputs([folders.EXAMPLES]))
        self.welcome.catalogue_button.clicked.connect(self.open_catalogue)
        self.list.changed.connect(self._show_page)
        self.loader.said.connect(self.status.say)
        self.view.details.edited.connect(self.loader.classify_edited)
        self.view.answer.facts.edited.connect(self.loader.classify_edited)
        self.view.details.columns.clicked.connect(self.loader.preview_current)
        self.view.problem_page.columns_button.clicked.connect(self.loader.preview_current)
        self.view.problem_page.search_wanted.connect(self.loader.search)
        self.view.problem_page.data_button.clicked.connect(lambda: self.dialogs.offer_data())
        self.tabs.data_wanted.connect(self.dialogs.offer_data)
        self.toolbar.search.searched.connect(self.loader.search)
        self.toolbar.search.searched.connect(lambda: self.tabs.turn_to(tabs.SPECTRUM))
        self.toolbar.choices_changed.connect(self.loader.reclassify)
        # After a cancelled or failed change, the controls go back to what the results used.
        self.status.idle.connect(lambda: self.toolbar.show_choices(self.loader.applied))
        self.dialogs.data_changed.connect(self._on_new_data)
        self.jobs.failed.connect(self.report_error)

    def open_catalogue(self) -> None:
        self._catalogue_wanted = not DATASETS["gaia"].is_held
        if self._catalogue_wanted:
            self.dialogs.offer_data(["gaia"])
        else:
            self.loader.open_catalogue()
            self.tabs.turn_to(tabs.POPULATION)

    def _on_new_data(self) -> None:
        if self._catalogue_wanted and DATASETS["gaia"].is_held:
            self.open_catalogue()

    def report_error(self, error: BaseException) -> None:
        if isinstance(error, AsterViewError | OSError):
            self.status.complain(error)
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
            self.open_inputs([Path(url.toLocalFile() or url.toString()) for url in data.urls()])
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
        shown = self.tabs.shown_entries

        def work(progress: Progress) -> str:
            # The results are read when the job starts, after any change that was queued before it.
            progress("Exporting", 0, 0)
            results = [entry.result for entry in shown if entry.result]
            export.save(results, path, write, {e.file.source for e in self.list.entries if e.file})
            return f"Exported {counted(len(results), 'result')} to {path}"

        self.jobs.submit(loader.MAIN_LANE, work, self.status.say)

    def _show_page(self) -> None:
        self.pages.setCurrentWidget(self.splitter if self.list.entries else self.welcome)
        for action in self._need_entries:
            action.setEnabled(bool(self.list.entries))
