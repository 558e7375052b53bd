"""The rows of the user's list as they are shown: each a classified spectrum, or why it has none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import overload

import numpy as np

from asterview.analysis.composition.adjustments import AUTOMATIC, Adjustments
from asterview.classification.result import Refusal, Result
from asterview.classification.result_columns import Results
from asterview.errors import AsterViewError
from asterview.readers import File, ReadOptions
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools, Spectrum
from asterview.workspace.batch import INFERRED, Batch, Origin
from asterview.workspace.choices import Choices
from asterview.workspace.listing import Listing
from asterview.workspace.result_cache import ResultCache

# `4`, or `(4)` and whatever follows.
_NUMBER = re.compile(r"(\d{1,9})|\((\d{1,9})\).*")


@dataclass(frozen=True, eq=False)
class Entry:
    """One row of a workspace, as it was when it was asked for. Only the workspace changes a row.

    Attributes
    ----------
    id
        A number that identifies the row, and stays the same through every edit.
    file, options
        Its file, and how that was read. What a search found has no file.
    as_read, spectrum
        The spectrum without the user's edits, and with them.
    result
        The model's answer for `spectrum`.
    problem, sought
        Why it has no spectrum, and the asteroid if it was searched for.
    label
        The class that the user gave it, for training.
    group
        The group that the user put it in, in place of its asteroid's.
    adjustments
        The `band_1`, `band_2` and `temperature` that `Workspace.set_bands` gave it.

    Examples
    --------
    >>> (entry,) = asterview.Workspace().add(asterview.example("visible_V"))
    >>> entry.short_source, entry.result.class_, entry.label
    ('simulated_visible_V.txt', 'V', '')
    """

    id: int
    file: File | None = None
    options: ReadOptions = INFERRED
    as_read: Spectrum | None = None
    spectrum: Spectrum | None = None
    result: Result | None = None
    problem: AsterViewError | None = None
    sought: Asteroid = field(default_factory=Asteroid)
    label: str = ""
    group: str = ""
    adjustments: Adjustments = AUTOMATIC

    @property
    def is_as_read(self) -> bool:
        """Whether its spectrum has no edits."""
        return self.spectrum is self.as_read

    @property
    def asteroid(self) -> Asteroid:
        """The asteroid, whose number or name may be unknown."""
        return self.spectrum.asteroid if self.spectrum else self.sought

    @property
    def group_name(self) -> str:
        """The name that spectra share if they are compared, or "" for an unknown object alone."""
        return self.group or self.asteroid.key

    @property
    def spin_key(self) -> str:
        """The name under which its period is kept."""
        return self.group_name or self.source

    @property
    def source(self) -> str:
        """The file or the survey."""
        if self.as_read:
            return self.as_read.source
        return self.file.source if self.file else ""

    @property
    def short_source(self) -> str:
        """The source without its folders."""
        if self.file is None:
            return self.source
        return self.file.name + self.source.removeprefix(self.file.source)

    @property
    def observation_name(self) -> str:
        """The short source, or a survey's name without that of its file."""
        return self.short_source if self.file else self.source.partition(": ")[0]

    @property
    def title(self) -> str:
        """The asteroid, or else the short source."""
        return str(self.asteroid) or self.short_source

    def __repr__(self) -> str:
        if self.result is None:
            return f"<Entry {self.title}: {self.problem}>"
        return f"<Entry {self.title}: {self.result.class_ or self.result.status}>"


class Entries(Sequence[Entry]):
    """An immutable sequence of rows with their results. An `Entry` is made when it is asked for.

    Examples
    --------
    >>> entries = asterview.Workspace().add(asterview.example())
    >>> len(entries), len(entries.matching("gaia"))
    (7, 3)
    """

    def __init__(self, listing: Listing, cache: ResultCache) -> None:
        self.listing = listing
        self._cache = cache

    def __len__(self) -> int:
        return len(self.listing)

    @overload
    def __getitem__(self, position: int) -> Entry: ...

    @overload
    def __getitem__(self, position: slice) -> "Entries": ...

    def __getitem__(self, position: int | slice) -> "Entry | Entries":
        if isinstance(position, slice):
            return self.take(position)
        return self._entry(int(self.ids[position]))

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, Entry) and self.position_of(entry.id) is not None

    def __repr__(self) -> str:
        return f"<Entries: {len(self):,} rows>"

    @property
    def ids(self) -> Positions:
        """Each row's id."""
        return self.listing.ids

    @cached_property
    def results(self) -> Results:
        """The results of the rows that have a spectrum."""
        end_to_end = Results.joined(self._cache[batch] for batch in self.listing.all_batches)
        return end_to_end.take(self.listing.places())

    @property
    def files(self) -> list[File]:
        """The files that these rows, and those that were read with them, came from."""
        origins = [origin for batch in self.listing.batches for origin in batch.origins]
        files = [origin.file for origin in origins]
        files += [failure.file for failure in self.listing.failures.values()]
        return [file for file in files if file]

    def position_of(self, row_id: int) -> int | None:
        """Return where a row stands, or None if it is not among these."""
        positions = np.flatnonzero(self.ids == row_id)
        return int(positions[0]) if len(positions) else None

    def with_id(self, row_id: int) -> Entry | None:
        """Return the row that has this id, or None if it is not among these."""
        return None if self.position_of(row_id) is None else self._entry(row_id)

    def choices_of(self, entry: Entry) -> Choices:
        """Return the choices that a row was classified with."""
        batch, _ = self.listing.place_of(entry.id)
        return self._cache.choices.over(batch.choices)

    def has_same_rows_as(self, other: "Entries") -> bool:
        """Return whether both list the same rows in the same order, whatever their edits."""
        return self.ids is other.ids or np.array_equal(self.ids, other.ids)

    def has_same_results_as(self, other: "Entries") -> bool:
        """Return whether both list the same rows, edited and classified alike."""
        if self._cache is not other._cache or not self.has_same_rows_as(other):
            return False
        ours, theirs = self.listing.edits, other.listing.edits
        edited = self.ids[self.listing.where_id([*ours, *theirs])].tolist()
        return all(ours.get(row_id) is theirs.get(row_id) for row_id in edited)

    def take(self, selection: Positions | Bools | slice) -> "Entries":
        """Return the rows at some positions, or those where a mask is true."""
        return self._with_ids(self.ids[selection])

    def among(self, ids: Positions) -> "Entries":
        """Return the rows that have these ids, in their order. Others' ids are passed over."""
        return self._with_ids(ids[np.isin(ids, self.ids)])

    def classified(self) -> "Entries":
        """Return the rows that have a spectrum, and so a result."""
        return self.take(self.listing.has_spectrum) if self.listing.failures else self

    def labelled(self) -> "Entries":
        """Return the rows that the user has labelled."""
        return self.take(self.listing.where_id(self.listing.labels))

    def refused_as(self, refusal: Refusal) -> "Entries":
        """Return the rows whose spectrum is refused, or would be, for this kind of reason."""
        return self.classified().take(self.results.refusals == refusal)

    def grouped_with(self, entry: Entry) -> "Entries":
        """Return the classified rows that are compared with this one, itself among them."""
        listing = self.listing
        name = entry.group_name
        is_member = self.ids == entry.id
        if name:
            is_of_asteroid = listing.column(lambda batch: batch.keys == name, bool)
            put_in = [row_id for row_id, group in listing.groups.items() if group == name]
            is_member |= is_of_asteroid & ~listing.where_id(listing.groups)
            is_member |= listing.where_id(put_in)
        return self.take(is_member & listing.has_spectrum)

    def by_group(self) -> dict[str, list[Result]]:
        """Return the results by asteroid, or by the groups of the saved workspace that had them.

        Unknown objects go with the only known one, unless a saved workspace had them apart.
        """
        rows = self.classified()
        known = set(rows.listing.column(lambda batch: batch.keys, object).tolist()) - {""}
        only_known = known.pop() if len(known) == 1 else ""
        groups: dict[str, list[Result]] = {}
        for entry in rows:
            assert entry.result
            batch, _ = self.listing.place_of(entry.id)
            was_saved = batch.choices is not None
            name = entry.spin_key if was_saved else entry.group_name or only_known
            groups.setdefault(name, []).append(entry.result)
        return groups

    def matching(self, text: str) -> "Entries":
        """Return the rows that a filter's text means.

        A number is an asteroid's, a letter or a class is a class, and other text is searched for.
        """
        text = text.strip().lower()
        if not text:
            return self
        numbered = _NUMBER.fullmatch(text)
        if numbered:
            return self.take(self._where_number(int(numbered[1] or numbered[2])))
        classes = self.results.classes
        is_of_class = np.zeros(len(classes), bool)
        for name in set(classes.tolist()):
            if name.lower() == text:
                is_of_class |= classes == name
        if is_of_class.any() or len(text) == 1:
            return self.classified().take(is_of_class)
        return self.take(self._where_text(text))

    def _where_number(self, number: int) -> Bools:
        failures = self.listing.failures
        sought = [row_id for row_id in failures if failures[row_id].sought.number == number]
        matches = self.listing.where_id(sought)
        if number:  # In a batch, 0 stands for none.
            matches |= self.listing.column(lambda batch: batch.numbers == number, bool)
        return matches

    def _where_text(self, text: str) -> Bools:
        """Return which rows have the text as status, or in a name, a file's name or a survey's."""

        def names_file(origin: Origin) -> bool:
            return origin.file is not None and text in origin.file.name.lower()

        def names_source(batch: Batch) -> Bools:
            sources = batch.sources.tolist()
            meant = {source for source in set(sources) if text in source.lower()}
            return np.fromiter(map(meant.__contains__, sources), bool, len(sources))

        listing = self.listing
        has_no_file = listing.where_origin(lambda origin: origin.file is None)
        matches = listing.where_origin(names_file)
        matches |= listing.column(lambda batch: batch.names_containing(text), bool)
        if has_no_file.any():
            matches |= listing.column(names_source, bool) & has_no_file
        matches[listing.has_spectrum] |= self.results.statuses == text
        failed = []
        for row_id, failure in listing.failures.items():
            name = failure.file.name if failure.file else failure.sought.name
            if text in name.lower():
                failed.append(row_id)
        return matches | listing.where_id(failed)

    def _with_ids(self, ids: Positions) -> "Entries":
        return Entries(replace(self.listing, ids=ids), self._cache)

    def _entry(self, row_id: int) -> Entry:
        listing = self.listing
        if row_id in listing.failures:
            failure = listing.failures[row_id]
            return Entry(row_id, failure.file, problem=failure.error, sought=failure.sought)
        batch, position = listing.place_of(row_id)
        origin = batch.origin_at(position)
        if row_id in listing.edits:
            result = self._cache[listing.edits[row_id]][0]
            as_read = batch.spectra[position]
        else:
            result = self._cache[batch][position]
            as_read = result.spectrum
        return Entry(
            row_id,
            origin.file,
            origin.options,
            as_read,
            result.spectrum,
            result,
            label=listing.labels.get(row_id, ""),
            group=listing.groups.get(row_id, ""),
            adjustments=listing.adjustments.get(row_id, AUTOMATIC),
        )
