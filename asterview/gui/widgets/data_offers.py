"""Panels that say which data are missing, and fetch them at one click."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout

from asterview.catalog.datasets import DATASETS, Dataset
from asterview.catalog.families import held_families
from asterview.catalog.index import Index, indexes
from asterview.catalog.missing_data import missing_datasets, size_of, surveys_for, topics_of
from asterview.catalog.queries import family_in
from asterview.errors import NoSpectrumError, ServiceError
from asterview.gui.data_fetcher import LANE, DataFetcher
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of, warning_colour
from asterview.workspace.entries import Entry

_WIDTH = 520  # In pixels.
_ON_THEIR_WAY = "The data are on their way. You can go on working meanwhile."


class DataOffer(QFrame):
    """Words on what is missing, its button, and then the progress or what failed.

    `dialog_wanted` has the keys of the data sets to tick in the Data dialog.
    """

    dialog_wanted = Signal(object)
    visibility_changed = Signal()

    def __init__(self, fetcher: DataFetcher) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setFixedWidth(_WIDTH)
        self._fetcher = fetcher
        self._datasets: Sequence[Dataset] = ()
        self.words = plain_label()
        self.failure = plain_label()
        self.button = QPushButton()
        self.dialog_button = QPushButton("Choose or import…")
        self.status = JobStatus(fetcher.jobs, LANE)
        layout = QVBoxLayout(self)
        for label in (self.words, self.failure):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addLayout(row_of(None, self.button, self.dialog_button, None))
        layout.addWidget(self.status)
        self.hide()
        self.button.clicked.connect(self._fetch)
        self.dialog_button.clicked.connect(self._ask_for_dialog)
        fetcher.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Look again at what is held."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        """Tell whoever shows the progress while this cannot."""
        self.visibility_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        """Tell whoever shows the progress while this cannot."""
        self.visibility_changed.emit()

    def _offer(self, words: str, datasets: Sequence[Dataset], what: str) -> None:
        """Show an offer of data sets, which the button calls `what`. No words hide the panel."""
        self._datasets = datasets
        is_fetching = self._fetcher.is_fetching
        failure = self._fetcher.failure_of(datasets)
        self.words.setText(_ON_THEIR_WAY if is_fetching else words)
        self.failure.setText(failure)
        palette = self.failure.palette()
        palette.setColor(palette.ColorRole.WindowText, warning_colour(self.palette()))
        self.failure.setPalette(palette)
        self.failure.setVisible(bool(failure))
        action = "Try again" if failure else f"Download {what}"
        self.button.setText(f"{action} ({size_of(datasets)})")
        self.button.setVisible(bool(datasets) and not is_fetching)
        self.dialog_button.setVisible(not is_fetching)
        self.status.setVisible(is_fetching)
        self.setVisible(bool(words))

    def _fetch(self) -> None:
        self._fetcher.fetch(self._datasets)

    def _ask_for_dialog(self) -> None:
        self.dialog_wanted.emit([dataset.key for dataset in self._datasets])


class UsualDataOffer(DataOffer):
    """The opening page's offer of all the usual data sets that are not held."""

    def refresh(self) -> None:
        """Look again at what is held."""
        missing = missing_datasets()
        words = f"Not yet on this computer: {topics_of(missing)}." if missing else ""
        self._offer(words, missing, "them")


class SearchOffer(DataOffer):
    """The offer of the data that could answer a search. `fetched` has the search to repeat."""

    fetched = Signal(str)

    def __init__(self, fetcher: DataFetcher) -> None:
        super().__init__(fetcher)
        self._entry: Entry | None = None
        self._taken_for = ""  # The search for which one of its buttons was last clicked.
        self._held_before: list[Index] = []
        self.button.clicked.connect(self._note_taking)
        self.dialog_button.clicked.connect(self._note_taking)

    def show_entry(self, entry: Entry | None) -> None:
        """Make the offer that fits a row with no spectrum, if one does."""
        self._entry = entry
        self.refresh()

    def refresh(self) -> None:
        """Look again at what is held."""
        entry = self._entry
        if entry is None or entry.file:
            self._offer("", (), "")
        elif family_in(entry.title) is not None and not held_families():
            self._offer(
                "The families are not yet downloaded.", [DATASETS["families"]], "the families"
            )
        elif isinstance(entry.problem, NoSpectrumError):
            advice = surveys_for(entry.asteroid)
            what = "these surveys" if len(advice.downloads) > 1 else "that survey"
            self._offer("\n".join(advice.sentences), advice.downloads, what)
        elif isinstance(entry.problem, ServiceError) and (missing := missing_datasets()):
            self._offer(f"Not yet on this computer: {topics_of(missing)}.", missing, "them")
        else:
            self._offer("", (), "")

    def catch_up(self) -> None:
        """Repeat the search if this offer was taken, and something has come of it."""
        self.refresh()
        # A user who has gone on to another row is not taken back.
        page = self.parentWidget()
        assert page
        is_in_view = self._entry and self._entry.title == self._taken_for and page.isVisible()
        if is_in_view and _held() != self._held_before:
            self._note_taking()
            self.fetched.emit(self._taken_for)

    def _note_taking(self) -> None:
        assert self._entry
        self._taken_for = self._entry.title
        self._held_before = _held()


def _held() -> list[Index]:
    return indexes("spectra", "parameters", "families", own_tables_giving=["family"])


class DownloadStatus(JobStatus):
    """The status bar's line for a download, which shows while no offer shows it."""

    def __init__(self, fetcher: DataFetcher, *offers: DataOffer) -> None:
        super().__init__(fetcher.jobs, LANE)
        self._fetcher = fetcher
        self._offers = offers
        self.label.setWordWrap(False)
        self.label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.hide()
        fetcher.changed.connect(self._refresh)
        for offer in offers:
            offer.visibility_changed.connect(self._refresh)

    def _refresh(self) -> None:
        is_shown = any(offer.isVisible() for offer in self._offers)
        self.setVisible(self._fetcher.is_fetching and not is_shown)
