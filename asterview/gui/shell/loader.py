"""The jobs that read and classify for the workspace, so that the window never waits."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from asterview.catalog.queries import is_search
from asterview.errors import AmbiguousError
from asterview.gui.jobs import JobRunner
from asterview.gui.shell.entry_list import EntryList
from asterview.gui.shell.summaries import summary_of, tally
from asterview.progress import Progress
from asterview.readers import Input, ReadOptions, table_behind
from asterview.readers.table import Table
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Spectrum
from asterview.workspace import arrivals
from asterview.workspace.arrivals import Arrival
from asterview.workspace.batch import Batch, Origin
from asterview.workspace.choices import Choices
from asterview.workspace.entries import Entries, Entry
from asterview.workspace.listing import Listing
from asterview.workspace.outline import Folding, unfiltered_layout
from asterview.workspace.result_cache import ResultCache
from asterview.workspace.workspace import Workspace

MAIN_LANE = "spectra"
SEARCH_LANE = "search"
ONLINE_LANE = "online"
LANES = (MAIN_LANE, SEARCH_LANE, ONLINE_LANE)
_SUMMARY_LANE = "summary"
_MOST_COUNTED_AT_ONCE = 100_000  # Rows. More would take over 5 ms, so a job counts them.


class Loader(QObject):
    """The window's way to the workspace's slow actions.

    Each has two halves. A job reads and classifies, and changes nothing. The workspace then takes
    what the job made, as one step on the window's thread.
    """

    said = Signal(str)

    def __init__(self, workspace: Workspace, jobs: JobRunner, entry_list: EntryList) -> None:
        super().__init__(entry_list)
        self._workspace = workspace
        self._jobs = jobs
        self._list = entry_list

    def open_inputs(self, inputs: Sequence[Input]) -> None:
        """Add the spectra of files, folders, archives and asteroids."""
        files = [given for given in inputs if not is_search(given)]
        searches = [str(given) for given in inputs if is_search(given)]

        def read(progress: Progress) -> Arrival:
            return arrivals.from_files(files, progress=progress, by_number=True)

        if files:
            self._fetch(MAIN_LANE, read, self._on_files)
        if searches:
            self.search(", ".join(searches))

    def open_held(self, asteroid: Asteroid) -> None:
        """Add the spectra that are held of one asteroid, without going online."""
        read = partial(arrivals.from_search, [str(asteroid.number or asteroid.name)], True)
        self._fetch(SEARCH_LANE, read, self._include_found)

    def search(self, text: str) -> None:
        """Show at once what is on this computer, and then ask the services."""
        action = object()  # Both answers make one step of the history.

        def on_local(arrival: Arrival) -> None:
            if not arrival.could_ask:
                self._include_found(arrival)
                return
            held = arrival.only_spectra()
            if held.listing:
                self._include_found(held, action=action)
            waiting_at = self._current_id()

            def on_online(found: Arrival) -> None:
                # The user is not taken away from a row that they are reading.
                show = not held.listing and self._current_id() == waiting_at
                self._include_found(found, show, action)

            self._fetch(ONLINE_LANE, partial(arrivals.from_search, [text], False), on_online)

        self._fetch(SEARCH_LANE, partial(arrivals.from_search, [text], True), on_local)

    def add_beside(self, entry: Entry, held: Sequence[Spectrum]) -> None:
        """Add spectra from the catalogue, and select them together with a row."""
        arrival = Arrival(Listing.of_batch(Batch.of(held, Origin(was_found=True))))

        def deliver(arrival: Arrival) -> None:
            ids = np.append(entry.id, self._include(arrival, show=False).ids)
            self._list.select_rows(self._workspace.entries.among(ids))

        self._fetch(SEARCH_LANE, lambda _: arrival, deliver)

    def choose(self, choices: Choices) -> None:
        """Classify every row with these choices."""
        self._classify_all(lambda: choices, self._workspace.document.adopt)

    def reclassify(self) -> None:
        """Classify every row afresh, because the models or the tables have changed."""
        document = self._workspace.document
        self._classify_all(lambda: document.contents.choices.available(), document.renew)

    def preview_current(self) -> None:
        """Show the current row's table, so that the user can choose its columns."""
        entry = self._list.current
        if entry is None or entry.file is None:
            return
        read_table = partial(table_behind, entry.file, entry.source)
        self._jobs.submit(MAIN_LANE, lambda _: read_table(), partial(self._preview, entry))

    def _fetch(
        self, lane: str, read: Callable[[Progress], Arrival], deliver: Callable[[Arrival], None]
    ) -> None:
        def work(progress: Progress) -> Arrival:
            arrival = read(progress)
            self._workspace.document.prepare(arrival, progress)
            unfiltered_layout(arrival.listing, Folding())  # Here, so that the list finds it made.
            return arrival

        self._jobs.submit(lane, work, deliver)

    def _include(self, arrival: Arrival, show: bool = True, action: object = None) -> Entries:
        added = self._workspace.document.include(arrival, show=show, action=action)
        summarise = partial(summary_of, arrival, added)
        is_slow = len(self._workspace.entries) > _MOST_COUNTED_AT_ONCE
        self._jobs.replace_if(is_slow, _SUMMARY_LANE, summarise, self.said.emit)
        return added

    def _include_found(self, arrival: Arrival, show: bool = True, action: object = None) -> None:
        if self._include(arrival, show, action) and show:
            self._list.go_to_heading()

    def _on_files(self, arrival: Arrival) -> None:
        added = self._include(arrival)
        self._list.view.setFocus()
        # Only for a file on its own: a folder keeps its problems in the list.
        if len(added) == 1 and isinstance(added[0].problem, AmbiguousError):
            self.preview_current()

    def _current_id(self) -> int | None:
        current = self._list.current
        return current.id if current else None

    def _classify_all(
        self, choices: Callable[[], Choices], take: Callable[[ResultCache], None]
    ) -> None:
        def work(progress: Progress) -> ResultCache:
            # The workspace is read when the job starts, so it has what was still loading.
            return self._workspace.document.results_with(choices(), progress)

        def deliver(results: ResultCache) -> None:
            take(results)
            if self._workspace.entries.classified():
                self.said.emit(tally(self._workspace.entries, again=True))

        self._jobs.submit(MAIN_LANE, work, deliver)

    def _preview(self, entry: Entry, table: Table) -> None:
        from asterview.gui.dialogs.import_preview import ImportPreview

        self.said.emit("")
        dialog = ImportPreview(self._list.window(), entry, table)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        before = dialog.options()

        def on_accepted() -> None:
            if entry.problem or dialog.options() != before:
                self._read_again(entry, table, dialog.options())

        dialog.accepted.connect(on_accepted)
        dialog.open()

    def _read_again(self, entry: Entry, table: Table, options: ReadOptions) -> None:
        def deliver(arrival: Arrival) -> None:
            if entry in self._workspace.entries:
                self._workspace.document.substitute(entry, arrival)
                self.said.emit(f"Read {entry.short_source} again")

        self._fetch(MAIN_LANE, lambda _: arrivals.from_table(entry, table, options), deliver)
