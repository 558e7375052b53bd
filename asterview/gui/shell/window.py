"""The main window: it joins the panels to one workspace, and passes the user's actions on."""

import logging
import os
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMessageBox,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from asterview import __version__, folders
from asterview.catalog.datasets import DATASETS
from asterview.charts.chart import Chart
from asterview.errors import AsterViewError
from asterview.gui import population, rotation
from asterview.gui.dialogs.file_dialogs import ask_where_to_save
from asterview.gui.jobs import JobRunner
from asterview.gui.shell import loader, tabs
from asterview.gui.shell.data_prompts import DataPrompts
from asterview.gui.shell.dialog_launcher import Dialogs
from asterview.gui.shell.edit_actions import Editor
from asterview.gui.shell.entry_list import EntryList
from asterview.gui.shell.export_actions import EXPORTS, Exporter
from asterview.gui.shell.menus import Menus
from asterview.gui.shell.saved_work import SavedWork
from asterview.gui.shell.text_box_keys import TextBoxKeys
from asterview.gui.shell.toolbar import Toolbar
from asterview.gui.shell.warm_up import warm_up, warm_up_answers, warm_up_tabs
from asterview.gui.shell.window_state import Memory
from asterview.gui.spectrum.pages import WelcomePage
from asterview.gui.widgets.status import JobStatus
from asterview.readers import File, Input
from asterview.workspace.storage.file_names import WORKSPACE_SUFFIX, is_workspace
from asterview.workspace.workspace import Workspace

_FIRST_SIZE = QSize(1280, 720)
_TITLE_BAR = QSize(0, 30)
_SECONDS_TO_STOP = 2
_EXPORT_KEYS = {"results": "Ctrl+E", "plot": "Ctrl+Shift+E"}
_ABOUT = f"AsterView {__version__}, MIT licence.\n\nA report (File > Export) says what to cite."
_log = logging.getLogger(__name__)


class MainWindow(QMainWindow):
    """AsterView's window. Its panels show `workspace` and call it, and hold no work themselves."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _TITLE_BAR))
        self._paste_numbers = count(1)
        self._catalogue_wanted = False
        self.workspace = Workspace()
        self._shown_choices = self.workspace.document.choices
        self.jobs = JobRunner(self)
        self.memory = Memory()

        self.welcome = WelcomePage()
        self.list = EntryList(self.workspace, self.jobs)
        self.tabs = tabs.Tabs(self.workspace, self.jobs, self.list)
        self.view = self.tabs.spectrum
        self.toolbar = Toolbar(self.jobs)
        self.menus = Menus(self.menuBar())
        self._text_box_keys = TextBoxKeys(self)
        self.status = JobStatus(self.jobs, *loader.LANES, *population.LANES, rotation.LANE)

        self.loader = loader.Loader(self.workspace, self.jobs, self.list)
        self.work = SavedWork(self, self.workspace, self.jobs, self.memory)
        self.editor = Editor(self.workspace, self.jobs, self.list, self.tabs)
        self.exporter = Exporter(self.workspace, self.jobs, self.list, self.tabs)
        self.dialogs = Dialogs(self, self.workspace, self.jobs, self.loader)
        self.prompts = DataPrompts(self.jobs, self.dialogs, self.welcome, self.view.problem_page)

        self._lay_out()
        self._fill_menus()
        self._connect()
        self._show_state()
        QTimer.singleShot(0, self.toolbar.search, self.toolbar.search.setFocus)  # Once it is shown.
        self.jobs.submit("warm-up", lambda _: warm_up(), self._prepare_list_page)

    def open_inputs(self, inputs: Sequence[Input]) -> None:
        """Open inputs. A workspace takes the place of the list, and the rest is added to it."""
        workspaces = [given for given in inputs if is_workspace(given)]
        others = [given for given in inputs if not is_workspace(given)]
        if workspaces:
            self.work.open(Path(str(workspaces[0])))
        self.loader.open_inputs(others)
        if len(others) == 1 and not isinstance(others[0], File) and os.path.lexists(others[0]):
            self.memory.note_recent(Path(others[0]))

    def open_catalogue(self) -> None:
        """Browse all of Gaia, after offering to download it if it is not held."""
        self._catalogue_wanted = not DATASETS["gaia"].is_held
        if self._catalogue_wanted:
            self.dialogs.offer_data(["gaia"])
        else:
            self.tabs.browse_catalogue()

    def choose_files(self) -> None:
        """Ask for files, and open them."""
        paths, _ = QFileDialog.getOpenFileNames(self, "Open spectra or a workspace")
        self.open_inputs(paths)

    def choose_folder(self) -> None:
        """Ask for a folder, and open it."""
        folder = QFileDialog.getExistingDirectory(self, "Open a folder of spectra")
        if folder:
            self.open_inputs([folder])

    def paste(self) -> None:
        """Open the files or the columns that are on the clipboard."""
        self._open_mime(QApplication.clipboard().mimeData())

    def save(self) -> None:
        """Save the workspace, and ask where if it has no file yet."""
        self._finish_typing()
        if self.workspace.document.path:
            self.work.save(self.workspace.document.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        """Ask where to save the workspace, and save it."""
        self._finish_typing()
        formats = {WORKSPACE_SUFFIX.lstrip("."): "AsterView workspace"}
        path = ask_where_to_save(self, "Save the workspace", "workspace", formats)
        if not path:
            return
        if path.suffix.lower() != WORKSPACE_SUFFIX:
            path = Path(f"{path}{WORKSPACE_SUFFIX}")
        self.work.save(path)

    def report_error(self, error: BaseException) -> None:
        """Put an error in the status bar or, if it was not expected, in a box and the log."""
        if isinstance(error, AsterViewError | OSError):
            self.status.complain(error)
        else:
            _log.error("Unexpected error", exc_info=error)
            self.dialogs.show_fault(error)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accept files and text."""
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would delete the source.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """Open what was dropped."""
        self._open_mime(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Keep the unsaved work and the layout, and stop the jobs."""
        self._finish_typing()
        self.jobs.finish(loader.MAIN_LANE, _SECONDS_TO_STOP)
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

    def _lay_out(self) -> None:
        self.status.label.setWordWrap(False)
        self.status.label.setIndent(6)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(self.prompts.status, 1)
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

    def _prepare_list_page(self, typical: Chart) -> None:
        """Build the hidden page now, so that the first spectrum does not wait for that."""
        if self.view.plot.result is None:
            self.view.plot.canvas.arrange_for(typical)
            # Painting it once lays it out and loads its fonts. Events get a turn in between.
            QTimer.singleShot(0, self, self.view.result_page.grab)
        self.jobs.submit("warm-up", lambda _: warm_up_answers(), self._prepare_heading_page)

    def _prepare_heading_page(self, typical: Chart) -> None:
        """Build what a heading shows too, each part in a turn of its own."""
        if not self.view.overlay.rows:
            QTimer.singleShot(0, self, lambda: self.view.asteroid)
            self.view.overlay.canvas.arrange_for(typical)
        self.jobs.submit("warm-up", lambda _: warm_up_tabs(), _prepare_dialogs)

    def _fill_menus(self) -> None:
        menus = self.menus
        file_actions = self._fill_file_menu(menus.file)
        self._fill_edit_menu(menus.edit)
        for number, title in enumerate(tabs.TITLES, 1):
            turn = partial(self.tabs.turn_to, title)
            if title == tabs.FAMILIES:
                menus.add(menus.view, "Fa&milies", f"Ctrl+{number}", turn)
            else:
                menus.add_for_rows(menus.view, f"&{title}", f"Ctrl+{number}", turn, True)
        menus.view.addSeparator()
        for text, keys, folded in (("&Fold all", "Ctrl+[", True), ("&Unfold all", "Ctrl+]", False)):
            menus.add_for_rows(menus.view, text, keys, partial(self.list.fold_all, folded))
        tool_actions = self._fill_tools_menu(menus.tools)
        menus.add(menus.help, "&Manual", "F1", self.dialogs.show_manual)
        menus.add(menus.help, "&About", "", lambda: QMessageBox.about(self, "AsterView", _ABOUT))
        self.addAction("Cancel", QKeySequence("Esc")).triggered.connect(self.status.cancel)
        self.toolbar.fill(file_actions, tool_actions)

    def _fill_file_menu(self, menu: QMenu) -> Sequence[QAction]:
        """Fill the menu, and return its actions that the toolbar has too."""
        menus = self.menus
        menus.add_for_rows(menu, "&New workspace", "Ctrl+N", self.work.start_anew)
        opening = menus.add(menu, "&Open…", "Ctrl+O", self.choose_files)
        menus.add(menu, "Open a &folder…", "Ctrl+Shift+O", self.choose_folder)
        recent = menu.addMenu("&Recent")
        recent.aboutToShow.connect(partial(self._fill_recent_menu, recent))
        catalogue = menus.add(menu, "All of &Gaia", "Ctrl+G", self.open_catalogue)
        menu.addSeparator()
        saving = menus.add_for_rows(menu, "&Save", "Ctrl+S", self.save)
        menus.add_for_rows(menu, "Save &as…", "Ctrl+Shift+S", self.save_as)
        exports = menu.addMenu("&Export")
        for what in EXPORTS:
            keys = _EXPORT_KEYS.get(what, "")
            export = partial(self.exporter.choose, what)
            or_catalogue = what in population.CATALOGUE_EXPORTS
            menus.add_for_rows(exports, f"{what.capitalize()}…", keys, export, or_catalogue)
        menus.add_for_rows(exports, "Spectrum, as edited…", "", self.editor.export_spectrum)
        menus.add_for_rows(exports, "&Figure and table for a paper…", "", self.exporter.offer_paper)
        exports.addSeparator()
        exports.addAction(self.exporter.only_selected)
        menu.addSeparator()
        menus.add(menu, "&Quit", "Ctrl+Q", self.close)
        return [opening, catalogue, saving, exports.menuAction()]

    def _fill_recent_menu(self, menu: QMenu) -> None:
        menu.clear()
        for title, path in self.work.offers().items():
            self.menus.add(menu, title.replace("&", "&&"), "", partial(self.open_inputs, [path]))

    def _fill_edit_menu(self, menu: QMenu) -> None:
        menus = self.menus
        menus.undo.triggered.connect(self.editor.undo)
        menus.redo.triggered.connect(self.editor.redo)
        menus.add(menu, "&Paste", "Ctrl+V", self.paste)
        menu.addSeparator()
        menus.add(menu, "&Search", "Ctrl+L", partial(_type_in, self.toolbar.search))
        menus.add_for_rows(menu, "&Filter the list", "Ctrl+F", self._go_to_filter, True)
        menus.add_for_rows(menu, "&Group the selected rows", "Ctrl+J", self.editor.group)
        menus.add_for_rows(menu, "&Remove the selected rows", "Del", self.editor.remove)
        menu.addSeparator()
        menus.add_for_rows(menu, "&Merge the selected rows", "Ctrl+Shift+M", self.editor.merge)
        menus.add_for_rows(menu, "&Join downloaded visible spectra", "", self.editor.join_visible)
        menus.add_for_rows(menu, "Remove &thermal tails…", "", self.editor.remove_tails)

    def _fill_tools_menu(self, menu: QMenu) -> Sequence[QAction]:
        """Fill the menu, and return its actions that the toolbar has too."""
        menus = self.menus
        menus.add(menu, "&Models…", "Ctrl+M", self.dialogs.offer_models)
        retraining = menus.add(menu, "&Retrain…", "Ctrl+T", self.dialogs.offer_retraining)
        data = menus.add(menu, "&Data…", "Ctrl+D", self.dialogs.offer_data)
        menu.addSeparator()
        menus.add_for_rows(menu, "&Similar asteroids…", "Ctrl+K", self._offer_similar)
        menus.add(menu, "Reduce a &night…", "Ctrl+Shift+R", self.dialogs.offer_reduction)
        menus.add(menu, "&Flux to reflectance…", "Ctrl+R", self.dialogs.offer_reflectance)
        return [retraining, data]

    def _connect(self) -> None:
        self.welcome.open_button.clicked.connect(self.choose_files)
        self.welcome.examples_button.clicked.connect(
            lambda: self.loader.open_inputs([folders.EXAMPLES])
        )
        self.welcome.catalogue_button.clicked.connect(self.open_catalogue)
        self.welcome.path_wanted.connect(lambda path: self.open_inputs([path]))
        self.list.changed.connect(self._show_state)
        self.work.saved.connect(self._show_state)
        for speaker in (self.work, self.loader, self.editor, self.exporter):
            speaker.said.connect(self.status.say)
        self.tabs.refused.connect(self.status.complain)
        self.tabs.data_wanted.connect(self.dialogs.offer_data)
        self.tabs.catalogue_wanted.connect(self.open_catalogue)
        self.tabs.asteroid_opened.connect(self.loader.open_held)
        self.tabs.export_wanted.connect(self.exporter.choose)
        self.tabs.browsing_changed.connect(self._show_state)
        self.dialogs.data_changed.connect(self.tabs.forget_catalogue)
        self.dialogs.models_changed.connect(self.tabs.forget_catalogue)
        self.view.answer.flux_button.clicked.connect(lambda: self.dialogs.offer_reflectance())
        self.view.answer.anyway_button.clicked.connect(lambda: self.status.say("Classified anyway"))
        self.view.details.columns.clicked.connect(self.loader.preview_current)
        self.view.problem_page.columns_button.clicked.connect(self.loader.preview_current)
        self.view.problem_page.search_wanted.connect(self.loader.search)
        self.view.problem_page.clear_button.clicked.connect(self.list.filter.clear)
        self.toolbar.search.searched.connect(self._search)
        self.toolbar.choices_changed.connect(self.loader.choose)
        # After a cancelled or failed change, the controls go back to what the results used.
        self.status.idle.connect(self._show_choices)
        self.dialogs.data_changed.connect(self._on_new_data)
        self.prompts.fetcher.failed.connect(self.status.say)
        self.dialogs.overlay_wanted.connect(lambda: self.tabs.turn_to(tabs.SPECTRUM))
        self.jobs.failed.connect(self.report_error)

    def _go_to_filter(self) -> None:
        if self.tabs.title == tabs.POPULATION:
            _type_in(self.tabs.population.filter)
        elif self.tabs.title == tabs.FAMILIES:
            _type_in(self.tabs.families.boxes[0])
        else:
            _type_in(self.list.filter)

    def _finish_typing(self) -> None:
        field = self.focusWidget()
        if isinstance(field, QLineEdit) and field.isModified():
            field.editingFinished.emit()

    def _open_mime(self, data: QMimeData | None) -> None:
        if data and data.hasUrls():
            self.open_inputs([Path(url.toLocalFile() or url.toString()) for url in data.urls()])
        elif data and data.hasText():
            self.open_inputs([File.from_text(data.text(), self._name_for_pasted_text())])
        else:
            self.status.say("The clipboard holds no text or files")

    def _name_for_pasted_text(self) -> str:
        taken = {file.source for file in self.workspace.entries.files}
        while True:
            name = f"Pasted text {next(self._paste_numbers)}"
            if name not in taken:
                return name

    def _search(self, text: str) -> None:
        self.loader.search(text)
        if self.tabs.title == tabs.POPULATION:
            self.tabs.turn_to(tabs.SPECTRUM)

    def _offer_similar(self) -> None:
        self.dialogs.offer_similar(self.list.current)

    def _on_new_data(self) -> None:
        if self._catalogue_wanted and DATASETS["gaia"].is_held:
            self.open_catalogue()

    def _show_choices(self) -> None:
        self._shown_choices = self.workspace.document.choices
        self.toolbar.show_choices(self._shown_choices)

    def _show_state(self) -> None:
        workspace = self.workspace
        name = workspace.document.path.name if workspace.document.path else "Untitled"
        self.setWindowTitle(f"{name}[*] – AsterView")
        self.setWindowModified(bool(workspace.entries) and workspace.document.is_modified)
        self.menus.show_state(workspace, self.tabs.is_browsing)
        if workspace.document.choices != self._shown_choices:
            self._show_choices()
        self.list.setVisible(not self.tabs.is_browsing)
        if workspace.entries or self.tabs.is_browsing:
            self.pages.setCurrentWidget(self.splitter)
        else:
            self.pages.setCurrentWidget(self.welcome)
            self.welcome.offer(self.work.offers())


def _prepare_dialogs(_: None) -> None:
    """Make a row of standard buttons, because the first takes 40 ms to find their icons."""
    QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)


def _type_in(box: QWidget) -> None:
    box.setFocus(Qt.FocusReason.ShortcutFocusReason)  # For this reason, Qt selects its text.
