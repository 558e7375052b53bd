"""The jobs that fill the list and keep its results up to date."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from asterview.catalog.queries import is_search
from asterview.classification.result import Result
from asterview.errors import AmbiguousError
from asterview.gui.dialogs.import_preview import ImportPreview
from asterview.gui.jobs import JobRunner
from asterview.gui.shell.entry_list import EntryList
from asterview.progress import Progress
from asterview.readers import Input, table_behind
from asterview.readers.table import Table
from asterview.workspace import loading
from asterview.workspace.entries import Entry
from asterview.workspace.loading import Choices, Loaded

MAIN_LANE, SEARCH_LANE, ONLINE_LANE = LANES = "spectra", "search", "online"


class Loader(QObject):
    """`applied` are the choices that the listed results were made with."""

    said = Signal(str)

    def __init__(self, jobs: JobRunner, entries: EntryList) -> None:
        super().__init__(entries)
        self.jobs, self.list, self.applied = jobs, entries, Choices()

    def open_inputs(self, inputs: Sequence[Input]) -> None:
        searches = [str(given) for given in inputs if is_search(given)]
        if files := [given for given in inputs if not is_search(given)]:
            self._load(partial(loading.load, files))
        if searches:
            self.search(", ".join(searches))

    def open_catalogue(self) -> None:
        self._load(loading.load_catalogue)

    def _load(self, work: Callable[[Choices, Progress], Loaded]) -> None:
        def add(loaded: Loaded) -> None:
            self._add(loaded)
            self.list.view.setFocus()
            # Only for a file on its own: a batch keeps its problems in the list.
            if len(loaded.entries) == 1 and isinstance(loaded.entries[0].problem, AmbiguousError):
                self.preview_current()

        self.jobs.submit(MAIN_LANE, lambda progress: work(self.applied, progress), add)

    def search(self, text: str) -> None:
        """What is on this computer is shown at once, and then the services are asked."""

        def on_local(loaded: Loaded) -> None:
            if not loaded.could_ask:
                self._add(loaded)
                return
            if held := [entry for entry in loaded.entries if entry.result]:
                self._add(Loaded(held, loaded.choices))
            shown = None if held else self.list.current
            work = partial(loading.find, text, False, self.applied)
            self.jobs.submit(
                ONLINE_LANE, work, lambda found: self._add(found, self.list.current is shown)
            )

        self.jobs.submit(SEARCH_LANE, partial(loading.find, text, True, self.applied), on_local)

    def _add(self, loaded: Loaded, show: bool = True) -> None:
        self.said.emit(loaded.summary)
        if loaded.entries:
            rows = self.list.add(loaded.entries, show)
            outdated = loaded.choices != self.applied
            if again := [entry for entry in rows if outdated or entry.is_edited]:
                self.classify_edited(*again)

    def reclassify(self, choices: Choices | None = None) -> None:
        def work(progress: Progress) -> tuple[Choices, dict[Entry, Result]]:
            # Read when the job starts, so that it includes what was still loading.
            used = choices or self.applied
            return used, loading.reclassify(self.list.entries, used, progress)

        def apply(done: tuple[Choices, dict[Entry, Result]]) -> None:
            self.applied, results = done
            if results:
                self.said.emit(loading.tally(list(results.values()), again=True))
            self._replace_results(results)
            if late := [e for e in self.list.entries if e.spectrum and e not in results]:
                self.classify_edited(*late)

        self.jobs.submit(MAIN_LANE, work, apply)

    def classify_edited(self, *edited: Entry) -> None:
        # In a lane of its own, so that it neither waits for a long job nor is cancelled with it.
        self.jobs.submit(
            "edits", lambda _: loading.reclassify(edited, self.applied), self._replace_results
        )

    def _replace_results(self, results: dict[Entry, Result]) -> None:
        for entry, result in results.items():
            entry.result = result
        if outdated := [e for e, result in results.items() if result.spectrum is not e.spectrum]:
            self.classify_edited(*outdated)
        self.list.results_changed()

    def preview_current(self) -> None:
        if (entry := self.list.current) and (file := entry.file):
            self.jobs.submit(
                MAIN_LANE, lambda _: table_behind(file, entry.source), partial(self._preview, entry)
            )

    def _preview(self, entry: Entry, table: Table) -> None:
        self.said.emit("")
        dialog = ImportPreview(self.list.window(), entry, table)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        before = dialog.options()

        def apply() -> None:
            if entry.problem or dialog.options() != before:
                work = partial(loading.reread, entry, table, dialog.options(), self.applied)
                self.jobs.submit(MAIN_LANE, work, replace_entry)

        def replace_entry(new: list[Entry]) -> None:
            self.said.emit(f"Read {entry.short_source} again")
            self.list.replace(entry, new)

        dialog.accepted.connect(apply)
        dialog.open()
