"""The main window: it joins the panels, and passes the user's actions on to them."""

import logging
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QSplitter,
    QStackedWidget,
)

from asterview import folders
from asterview.catalog.datasets import DATASETS
from asterview.classification.model_choice import warm_up
from asterview.errors import AsterViewError
from asterview.gui.dialogs.file_dialogs import ask_where_to_save
from asterview.gui.jobs import JobRunner
from asterview.gui.population import view as population_view
from asterview.gui.rotation import view as rotation_view
from asterview.gui.shell import loader, tabs
from asterview.gui.shell.dialog_launcher import Dialogs
from asterview.gui.shell.edit_actions import Editor
from asterview.gui.shell.entry_list import EntryList
from asterview.gui.shell.export_actions import Exporter
from asterview.gui.shell.menus import build_menus
from asterview.gui.shell.saved_work import SavedWork
from asterview.gui.shell.toolbar import Toolbar
from asterview.gui.shell.window_state import Memory
from asterview.gui.spectrum.pages import WelcomePage
from asterview.gui.widgets.status import JobStatus
from asterview.readers import File, Input
from asterview.workspace.gathering import WORKSPACE_SUFFIX, is_workspace

_FRAME = QSize(0, 30)
_log = logging.getLogger(__name__)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize() - _FRAME))
        self._pastes = count(1)
        self._catalogue_wanted = False
        self.jobs, self.memory = JobRunner(self), Memory()
        self.welcome, self.list, self.toolbar = WelcomePage(), EntryList(), Toolbar(self.jobs)
        self.tabs, self.loader = (
            tabs.Tabs(self.jobs, self.list),
            loader.Loader(self.jobs, self.list),
        )
        self.view = self.tabs.spectrum
        self.work = SavedWork(self.loader, self.tabs.spins, self.memory)
        self.dialogs, self.exporter = Dialogs(self, self.loader), Exporter(self.loader, self.tabs)
        self.editor = Editor(self.list, self.tabs)
        self.status = JobStatus(self.jobs, *loader.LANES, population_view.LANE, rotation_view.LANE)
        self._lay_out()
        self._need_entries = build_menus(self)
        self._connect()
        self._show_state()
        QTimer.singleShot(0, self.toolbar.search, self.toolbar.search.setFocus)  # Once it is shown.
        self.jobs.submit("warm-up", lambda _: warm_up(), lambda _: None)

    def _lay_out(self) -> None:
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
        self._splitters = {"list": self.splitter, "answer": self.view.result_page}
        self.memory.restore_layout(self, self._splitters)

    def _connect(self) -> None:
        self.welcome.open_button.clicked.connect(self.choose_files)
        self.welcome.examples_button.clicked.connect(
            lambda: self.loader.open_inputs([folders.EXAMPLES])
        )
        self.welcome.catalogue_button.clicked.connect(self.open_catalogue)
        self.welcome.path_wanted.connect(lambda path: self.open_inputs([path]))
        self.work.state_changed.connect(self._show_state)
        self.work.said.connect(self.status.say)
        self.loader.said.connect(self.status.say)
        self.tabs.edited.connect(self.loader.classify_edited)
        self.tabs.edited.connect(lambda: self.work.note_change())
        self.tabs.spin_changed.connect(self.work.note_change)
        self.tabs.refused.connect(self.status.complain)
        self.tabs.data_wanted.connect(self.dialogs.offer_data)
        self.view.answer.flux_button.clicked.connect(lambda: self.dialogs.offer_reflectance())
        self.view.answer.anyway_button.clicked.connect(lambda: self.status.say("Classified anyway"))
        self.view.details.columns.clicked.connect(self.loader.preview_current)
        self.view.problem_page.columns_button.clicked.connect(self.loader.preview_current)
        self.view.problem_page.search_wanted.connect(self.loader.search)
        self.view.problem_page.data_button.clicked.connect(lambda: self.dialogs.offer_data())
        self.toolbar.search.searched.connect(self._search)
        self.toolbar.choices_changed.connect(self.loader.reclassify)
        # After a cancelled or failed change, the controls go back to what the results used.
        self.status.idle.connect(self._show_choices)
        self.dialogs.data_changed.connect(self._on_new_data)
        self.jobs.failed.connect(self.report_error)

    def open_inputs(self, inputs: Sequence[Input]) -> None:
        """A workspace takes the place of the list. Anything else is added to it."""
        for path in [given for given in inputs if is_workspace(given)][:1]:
            self.work.open(Path(str(path)))
        others = [given for given in inputs if not is_workspace(given)]
        self.loader.open_inputs(others)
        if len(others) == 1 and not isinstance(others[0], File) and os.path.lexists(others[0]):
            self.memory.note_recent(Path(others[0]))

    def open_catalogue(self) -> None:
        self._catalogue_wanted = not DATASETS["gaia"].is_held
        if self._catalogue_wanted:
            self.dialogs.offer_data(["gaia"])
        else:
            self.loader.open_catalogue()
            self.tabs.turn_to(tabs.POPULATION)

    def choose_files(self) -> None:
        self.open_inputs(QFileDialog.getOpenFileNames(self, "Open spectra or a workspace")[0])

    def choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a folder of spectra"):
            self.open_inputs([folder])

    def paste(self) -> None:
        self._open_mime(QApplication.clipboard().mimeData())

    def save(self) -> None:
        self._finish_typing()
        if self.work.path:
            self.work.save(self.work.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        self._finish_typing()
        formats = {WORKSPACE_SUFFIX[1:]: "AsterView workspace"}
        if path := ask_where_to_save(self, "Save the workspace", "workspace", formats):
            self.work.save(path if is_workspace(path) else Path(f"{path}{WORKSPACE_SUFFIX}"))

    def report_error(self, error: BaseException) -> None:
        if isinstance(error, AsterViewError | OSError):
            self.status.complain(error)
        else:
            _log.error("Unexpected error", exc_info=error)
            self.dialogs.show_fault(error)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would delete the source.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._open_mime(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._finish_typing()
        self.jobs.finish(loader.MAIN_LANE, 2)
        try:
            self.work.close()
        except (AsterViewError, OSError) as error:
            self.status.complain(error)
            question = "A copy of your unsaved work cannot be written. Quit, and lose it?"
            if QMessageBox.question(self, "AsterView", question) != QMessageBox.StandardButton.Yes:
                event.ignore()
                return
        self.memory.save_layout(self, self._splitters)
        self.jobs.stop()
        super().closeEvent(event)

    def _finish_typing(self) -> None:
        if isinstance(field := self.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()

    def _open_mime(self, data: QMimeData | None) -> None:
        if data and data.hasUrls():
            self.open_inputs([Path(url.toLocalFile() or url.toString()) for url in data.urls()])
        elif data and data.hasText():
            taken = {entry.source for entry in self.list.entries}
            name = next(x for n in self._pastes if (x := f"Pasted text {n}") not in taken)
            self.open_inputs([File.from_text(data.text(), name)])
        else:
            self.status.say("The clipboard holds no text or files")

    def _search(self, text: str) -> None:
        self.loader.search(text)
        if self.tabs.title == tabs.POPULATION:
            self.tabs.turn_to(tabs.SPECTRUM)

    def _on_new_data(self) -> None:
        if self._catalogue_wanted and DATASETS["gaia"].is_held:
            self.open_catalogue()

    def _show_choices(self) -> None:
        self.toolbar.show_choices(self.loader.applied)

    def _show_state(self) -> None:
        filled, path = bool(self.list.entries), self.work.path
        self.setWindowTitle(f"{path.name if path else 'Untitled'}[*] – AsterView")
        self.setWindowModified(filled and self.work.is_modified)
        self.pages.setCurrentWidget(self.splitter if filled else self.welcome)
        if not filled:
            self.welcome.offer(self.work.offers())
        for action in self._need_entries:
            action.setEnabled(filled)
