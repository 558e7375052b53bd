"""The Data dialog's page of the user's own collections."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QInputDialog,
    QPlainTextEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asterview.catalog.own_collections import (
    OwnCollection,
    name_for,
    own_collections,
    remove_collection,
)
from asterview.errors import DataError
from asterview.gui import tasks
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of
from asterview.progress import Progress
from asterview.subprocesses import run_apart
from asterview.wording import counted

_LANE = "collections"  # Its own, so that a folder need not wait for a long download.
_COLUMN_WIDTHS = (170, 210, 80)  # In pixels.
_ABOUT = (
    "Add a folder of your own spectra, and a search for an asteroid will find them too. "
    "Your files are only read. After you change them, click Refresh."
)


class CollectionsPage(QWidget):
    """The list of collections, with the files that the selected one left out."""

    changed = Signal()

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self._collections: list[OwnCollection] = []
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setAccessibleName("Collections")
        self.table.setHeaderLabels(["Collection", "Has", "Left out", "Folder"])
        for column, width in enumerate(_COLUMN_WIDTHS):
            self.table.setColumnWidth(column, width)
        self.left_out = QPlainTextEdit(readOnly=True)
        self.left_out.setAccessibleName("Files that were left out")
        self.add_button = QPushButton("&Add a folder…", autoDefault=False)
        self.refresh_button = QPushButton("Re&fresh", autoDefault=False)
        self.remove_button = QPushButton("&Remove", autoDefault=False)
        self.status = JobStatus(jobs, _LANE)
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(_ABOUT))
        layout.addWidget(self.table, 1)
        layout.addWidget(self.left_out, 1)
        layout.addWidget(self.status)
        layout.addLayout(row_of(self.add_button, self.refresh_button, self.remove_button, None))
        self.table.itemSelectionChanged.connect(self._show_selected)
        self.add_button.clicked.connect(self._ask_for_folder)
        self.refresh_button.clicked.connect(self._refresh_selected)
        self.remove_button.clicked.connect(self._remove_selected)
        self.status.idle.connect(self._show_selected)
        self.list_collections()

    @property
    def selected(self) -> OwnCollection | None:
        """The collection whose row is selected."""
        rows = [self.table.indexOfTopLevelItem(item) for item in self.table.selectedItems()]
        return self._collections[rows[0]] if rows else None

    def add(self, folder: str, name: str) -> None:
        """Add a folder as the collection of this name."""
        self._read(lambda progress: run_apart(tasks.add_collection, progress, folder, name))

    def list_collections(self, select: str = "") -> None:
        """Show the collections held, and select the one of this name or else the first."""
        self.table.clear()
        try:
            self._collections = own_collections()
        except DataError as error:
            self._collections = []
            self.status.say(str(error))
        for collection in self._collections:
            left_out = counted(len(collection.left_out), "file") if collection.left_out else ""
            cells = [collection.name, collection.state, left_out, collection.origin]
            item = QTreeWidgetItem(self.table, cells)
            if collection.name == select or not self.selected:
                self.table.setCurrentItem(item)
        self._show_selected()

    def _ask_for_folder(self) -> None:
        folder = QFileDialog.getExistingDirectory(self, "Add a folder of spectra")
        if not folder:
            return
        question = "The name to show as the source of its spectra:"
        suggested = name_for(Path(folder))
        name, is_accepted = QInputDialog.getText(self, "Add a collection", question, text=suggested)
        if is_accepted:
            self.add(folder, name.strip())

    def _refresh_selected(self) -> None:
        assert self.selected
        name = self.selected.name
        self._read(lambda progress: run_apart(tasks.refresh_collection, progress, name))

    def _remove_selected(self) -> None:
        assert self.selected
        name = self.selected.name
        try:
            remove_collection(name)
            self.status.say(f"Removed {name}. Your files are kept.")
        except DataError as error:
            self.status.say(str(error))
        self.list_collections()
        self.changed.emit()

    def _read(self, work: Callable[[Progress], dict[str, Any]]) -> None:
        self.status.say("")
        self._jobs.submit(_LANE, work, self._on_read, self.status.complain)
        self._show_selected()

    def _on_read(self, fields: dict[str, Any]) -> None:
        collection = OwnCollection(**fields)
        self.status.say(f"{collection.name} has {collection.state}.")
        self.list_collections(collection.name)
        self.changed.emit()

    def _show_selected(self) -> None:
        collection = self.selected
        lines = collection.left_out if collection else []
        self.left_out.setPlainText("\n".join(["Left out:", *lines]))
        self.left_out.setVisible(bool(lines))
        self.add_button.setEnabled(not self.status.busy)
        for button in (self.refresh_button, self.remove_button):
            button.setEnabled(bool(collection) and not self.status.busy)
