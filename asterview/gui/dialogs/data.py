"""Download and import data sets, add collections, and set the services' addresses."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QMessageBox,
    QPushButton,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asterview import folders
from asterview.catalog.datasets import DATASETS, default_downloads
from asterview.catalog.own_tables import own_tables, remove_table
from asterview.errors import DataError
from asterview.gui import tasks
from asterview.gui.data_fetcher import LANE
from asterview.gui.dialogs.collections import CollectionsPage
from asterview.gui.dialogs.settings_form import SettingsForm
from asterview.gui.dialogs.tool_dialog import Messages, ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of
from asterview.progress import Progress
from asterview.subprocesses import run_apart
from asterview.wording import counted, listed

_MOST_PROBLEMS_SHOWN = 5  # in a question; our choice
_TICK_COLUMN = 0
_HELD_COLUMN = 1
# In pixels.
_COLUMN_WIDTHS = (220, 140, 90, 160)
_OWN_TABLES_HEIGHT = 100
# What a data set is good for, by its key or else by its kind.
_CONTENTS = {
    "mpcorb": "orbits",
    "sbdb": "orbits and sizes",
    "neowise": "albedos and sizes",
    "lcdb": "rotation periods",
    "logs": "dates of observations",
    "ecas": "colours",
    "spectra": "spectra",
    "labels": "published classes",
    "families": "families",
    "parameters": "tables",
    "scoring": "tests of models",
}


class DataDialog(ToolDialog):
    """The dialog of data sets and services. `changed` says that its jobs have ended."""

    changed = Signal()

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent, "Data", 900)
        self._jobs = jobs
        self._has_own_job = False  # The lane also runs the downloads of the opening page.
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAlternatingRowColors(True)
        self.table.setHeaderLabels(["Data set", "On disk", "Download", "Gives", "Credit"])
        self.table.setAccessibleName("Data sets")
        for column, width in enumerate(_COLUMN_WIDTHS):
            self.table.setColumnWidth(column, width)
        self.items = {}
        downloads_first = sorted(DATASETS, key=lambda key: not DATASETS[key].downloads)
        for key in downloads_first:
            dataset = DATASETS[key]
            size = f"{dataset.megabytes:g} MB" if dataset.downloads else "import only"
            content = _CONTENTS.get(key) or _CONTENTS[dataset.kind]
            cells = [dataset.title, "", size, content, dataset.credit]
            self.items[key] = QTreeWidgetItem(self.table, cells)
        self.own_tables = QTreeWidget()
        self.own_tables.setRootIsDecorated(False)
        self.own_tables.setHeaderLabels(["Your table", "Has", "Gives"])
        self.own_tables.setAccessibleName("Your tables")
        self.own_tables.setMaximumHeight(_OWN_TABLES_HEIGHT)
        for column, width in enumerate(_COLUMN_WIDTHS[:2]):
            self.own_tables.setColumnWidth(column, width)
        self.remove_button = QPushButton("&Remove table", autoDefault=False)
        self.download_button = QPushButton(autoDefault=False)
        self.folder_button = QPushButton("Import a &folder…", autoDefault=False)
        self.file_button = QPushButton("&Import a file…", autoDefault=False)
        self.status = JobStatus(jobs, LANE)
        self.messages = Messages(self.status)
        self.collections = CollectionsPage(jobs)
        self.settings = SettingsForm()
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.own_tables)
        where = f"Please credit the authors of the data. The files are in {folders.user_data()}"
        layout.addWidget(plain_label(where, size=0.88, dim=True))
        layout.addWidget(self.status)
        layout.addWidget(self.messages)
        own_buttons = (self.folder_button, self.file_button, self.remove_button)
        layout.addLayout(row_of(*own_buttons, None, self.download_button))
        self.tabs = QTabWidget()
        self.tabs.addTab(page, "Data sets")
        self.tabs.addTab(self.collections, "Your collections")
        self.tabs.addTab(self.settings, "Services")
        whole = QVBoxLayout(self)
        whole.addWidget(self.tabs)
        whole.addLayout(row_of(None, self.close_button))

    def _connect(self) -> None:
        self.table.itemChanged.connect(self._show_total)
        self.download_button.clicked.connect(lambda: self._download(self.ticked))
        self.folder_button.clicked.connect(
            lambda: self.import_path(QFileDialog.getExistingDirectory(self, "Import data"))
        )
        self.file_button.clicked.connect(
            lambda: self.import_path(QFileDialog.getOpenFileName(self, "Import data")[0])
        )
        self.own_tables.itemSelectionChanged.connect(self._show_total)
        self.remove_button.clicked.connect(self._remove_selected)
        self.status.idle.connect(self._on_idle)
        self.collections.changed.connect(self.changed)

    @property
    def ticked(self) -> list[str]:
        """The keys of the data sets that are ticked for download."""
        return [
            key
            for key, item in self.items.items()
            if item.checkState(_TICK_COLUMN) == Qt.CheckState.Checked
        ]

    def tick(self, keys: Collection[str] = ()) -> None:
        """Tick these data sets, or else all the usual ones that are not held."""
        if keys:
            self.tabs.setCurrentIndex(0)
        if self._has_own_job:
            return
        if not keys:
            keys = [dataset.key for dataset in default_downloads() if dataset.missing_downloads()]
        self._refresh(keys)

    def import_path(self, path: str, allow_shrink: bool = False) -> None:
        """Import the data sets at a path, unless that is empty."""
        if path:
            self._run(
                lambda progress: run_apart(tasks.import_data, progress, path, allow_shrink),
                on_consent=lambda _: self.import_path(path, allow_shrink=True),
            )

    def _remove_selected(self) -> None:
        (item,) = self.own_tables.selectedItems()
        try:
            remove_table(item.text(0))
            self.status.say(f"Removed {item.text(0)}. The file that you imported is kept.")
        except DataError as error:
            self.status.say(str(error))
        self._refresh(self.ticked)
        self.changed.emit()

    def _download(self, keys: list[str], allow_shrink: bool = False) -> None:
        again = [key for key in keys if not DATASETS[key].missing_downloads()]
        self._run(
            lambda progress: run_apart(tasks.download, progress, keys, again, allow_shrink),
            on_consent=lambda shrinking: self._download(shrinking, allow_shrink=True),
        )

    def _run(
        self, work: Callable[[Progress], dict[str, Any]], on_consent: Callable[[list[str]], None]
    ) -> None:
        """Run a download or an import, and report on it.

        `on_consent` gets the keys of the data sets that the user then allows to shrink.
        """

        def on_done(report: dict[str, Any]) -> None:
            self._report(report)
            if report["shrinking"]:
                self._ask_to_shrink(report["shrinking"], on_consent)

        self.messages.say([])
        self._has_own_job = True
        self._jobs.submit(LANE, work, on_done, self.status.complain)
        self._show_total()

    def _ask_to_shrink(
        self, shrinking: dict[str, list[str]], on_consent: Callable[[list[str]], None]
    ) -> None:
        titles = listed([DATASETS[key].title if key in DATASETS else key for key in shrinking])
        problems = [problem for own in shrinking.values() for problem in own]
        lines = [f"{titles} would lose records. A smaller file may have been cut short."]
        question = QMessageBox(QMessageBox.Icon.Warning, "Data", "", parent=self)
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setText("\n\n".join(lines + _first_of(problems)))
        keep = question.addButton("&Keep what I have", QMessageBox.ButtonRole.RejectRole)
        replace = question.addButton("&Replace it", QMessageBox.ButtonRole.DestructiveRole)
        replace.clicked.connect(lambda: on_consent(list(shrinking)))
        question.setDefaultButton(keep)
        question.open()

    def _report(self, report: dict[str, Any]) -> None:
        lines = []
        if report["records"]:
            lines.append(f"Stored {counted(len(report['records']), 'data set')}.")
        self.messages.say(lines + report["problems"] + report["notes"])
        known = [DATASETS[key] for key in report["records"] if key in DATASETS]
        stored = [dataset.key for dataset in known if not dataset.missing_downloads()]
        self._refresh(set(self.ticked) - set(stored))

    def _on_idle(self) -> None:
        """Untick what arrived. The rest stays ticked, so that Download tries it again."""
        newly_whole = []
        for key in self.ticked:
            dataset = DATASETS[key]
            has_changed = self.items[key].text(_HELD_COLUMN) != dataset.state
            if has_changed and not dataset.missing_downloads():
                newly_whole.append(key)
        self._refresh(set(self.ticked) - set(newly_whole))
        if self._has_own_job:
            self._has_own_job = False
            self.changed.emit()

    def _refresh(self, ticked: Collection[str]) -> None:
        for key, item in self.items.items():
            item.setText(_HELD_COLUMN, DATASETS[key].state)
            if DATASETS[key].downloads:
                state = Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked
                item.setCheckState(_TICK_COLUMN, state)
        self._list_own_tables()
        self._show_total()

    def _list_own_tables(self) -> None:
        self.own_tables.clear()
        try:
            tables = own_tables()
        except DataError as error:
            tables = []
            self.status.say(str(error))
        for table in tables:
            QTreeWidgetItem(self.own_tables, [table.file, table.state, ", ".join(table.gives)])
        self.own_tables.setVisible(bool(tables))
        self.remove_button.setVisible(bool(tables))

    def _show_total(self) -> None:
        size = sum(DATASETS[key].megabytes for key in self.ticked)
        self.download_button.setText(f"&Download about {size:.3g} MB" if size else "&Download")
        self.download_button.setEnabled(bool(size) and not self.status.busy)
        for button in (self.folder_button, self.file_button):
            button.setEnabled(not self.status.busy)
        has_selection = bool(self.own_tables.selectedItems())
        self.remove_button.setEnabled(has_selection and not self.status.busy)


def _first_of(problems: list[str]) -> list[str]:
    lines = problems[:_MOST_PROBLEMS_SHOWN]
    more = problems[_MOST_PROBLEMS_SHOWN:]
    if more:
        lines.append(f"and {counted(len(more), 'more problem')}")
    return lines
