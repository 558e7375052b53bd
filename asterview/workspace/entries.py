"""The rows of the user's list: each a classified spectrum, or why there is none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.readers import File, ReadOptions
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Quality, Spectrum

INFERRED = ReadOptions()


@dataclass(slots=True, eq=False)
class Entry:
    """`spectrum` has the user's edits; `as_read` stays as it was, so that they can be undone.

    What a search found has no `file`. `sought` is the asteroid of one that found no spectrum.
    `label` is the class that the user gave it, for training, and `group` the one that they put it
    in, in place of its asteroid's.
    """

    file: File | None
    as_read: Spectrum | None = None
    spectrum: Spectrum | None = None
    result: Result | None = None
    problem: AsterViewError | None = None
    options: ReadOptions = INFERRED
    sought: Asteroid = field(default=Asteroid())
    label: str = ""
    group: str = ""
    earlier: tuple[Spectrum, ...] = ()
    undone: tuple[Spectrum, ...] = ()

    @classmethod
    def classified(
        cls, file: File | None, result: Result, options: ReadOptions = INFERRED
    ) -> "Entry":
        return cls(file, result.spectrum, result.spectrum, result, options=options)

    def change_to(self, spectrum: Spectrum) -> None:
        if self.spectrum and spectrum is not self.spectrum:
            self.earlier, self.undone = (*self.earlier, self.spectrum), ()
            self.spectrum = spectrum

    def edit(self, **changes: Any) -> None:
        if self.spectrum:
            self.change_to(replace(self.spectrum, **changes))

    def undo(self) -> None:
        """A workspace keeps no steps: after opening one, this goes back to the file's."""
        if self.spectrum and (self.earlier or self.spectrum is not self.as_read):
            self.undone = (*self.undone, self.spectrum)
            self.spectrum = self.earlier[-1] if self.earlier else self.as_read
            self.earlier = self.earlier[:-1]

    def redo(self) -> None:
        if self.spectrum and self.undone:
            self.earlier = (*self.earlier, self.spectrum)
            self.spectrum, self.undone = self.undone[-1], self.undone[:-1]

    def use_masked_points(self, use: bool) -> None:
        if self.as_read and self.spectrum:
            by_user = self.spectrum.quality == Quality.BY_USER.value
            others = (self.as_read.unmasked() if use else self.as_read).quality
            self.edit(quality=np.where(by_user, self.spectrum.quality, others))

    def set_parameter(self, key: str, value: float | None) -> None:
        """NaN switches it off, and None goes back to the file's or the tables' value."""
        if self.spectrum and self.as_read:
            others = {k: v for k, v in self.spectrum.parameters.items() if k != key}
            value = self.as_read.parameters.get(key) if value is None else value
            self.edit(parameters=others if value is None else others | {key: value})

    @property
    def is_edited(self) -> bool:
        return (
            self.spectrum is not self.as_read
            or self.options != INFERRED
            or bool(self.label or self.group)
        )

    @property
    def is_own_work(self) -> bool:
        """Whether it holds anything that is in no file and no table."""
        return self.is_edited or bool(self.spectrum and self.file and self.file.folder is None)

    @property
    def asteroid(self) -> Asteroid:
        return self.spectrum.asteroid if self.spectrum else self.sought

    @property
    def group_name(self) -> str:
        """Spectra that share it are compared. Empty for an unknown object that is in no group."""
        return self.group or self.asteroid.key

    @property
    def spin_key(self) -> str:
        """Under which its period is kept."""
        return self.group_name or self.source

    @property
    def source(self) -> str:
        return self.as_read.source if self.as_read else self.file.source if self.file else ""

    @property
    def short_source(self) -> str:
        if self.file is None:
            return self.source
        return self.file.name + self.source.removeprefix(self.file.source)

    @property
    def title(self) -> str:
        return str(self.asteroid) or self.short_source

    @property
    def identity(self) -> tuple[str, str]:
        """The same when the same spectrum is dropped, or found, again."""
        return self.source, (self.as_read.asteroid if self.as_read else self.sought).key


def merged(listed: Sequence[Entry], new: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The whole list, and the rows that stand for `new` in it.

    A file or an asteroid that comes again replaces its rows, but never one that was edited,
    and a problem never replaces a spectrum.
    """
    files = {entry.file.source for entry in new if entry.file}
    readable = {entry.file.source for entry in new if entry.file and entry.spectrum}
    found = {entry.identity for entry in new if entry.file is None}
    is_search = any(entry.file is None for entry in new)

    def comes_again(entry: Entry) -> bool:
        if entry.file:
            return entry.file.source in (readable if entry.spectrum else files)
        return entry.identity in found or (is_search and entry.spectrum is None)

    again = [entry for entry in listed if comes_again(entry)]
    edited = {entry.identity: entry for entry in again if entry.is_edited}
    rows = [_edited_twin(entry, edited) for entry in new] if edited else list(new)
    gone = {entry for entry in again if not entry.is_edited}.union(rows if edited else ())
    return [*(entry for entry in listed if entry not in gone), *rows], rows


def _edited_twin(entry: Entry, edited: dict[tuple[str, str], Entry]) -> Entry:
    twin = edited.get(entry.identity)
    if twin and twin.as_read and entry.as_read:
        before, now = twin.as_read.reflectance, entry.as_read.reflectance
        return twin if np.array_equal(before, now, equal_nan=True) else entry
    return entry


def group_of(entry: Entry | None, listed: Sequence[Entry]) -> list[Entry]:
    """The classified entries that are compared with this one, itself among them."""
    name = entry and entry.group_name
    return [e for e in listed if (e is entry or (name and e.group_name == name)) and e.result]


def put_in_one_group(entries: Sequence[Entry], listed: Sequence[Entry]) -> None:
    """That of the first which has one, or else a new one."""
    taken = {entry.group for entry in listed}
    unused = next(name for number in count(1) if (name := f"Group {number}") not in taken)
    chosen = next(filter(None, (entry.group_name for entry in entries)), unused)
    for entry in entries:
        entry.group = "" if chosen == entry.asteroid.key else chosen


def matching(entries: Sequence[Entry], text: str) -> list[Entry]:
    """A number is an asteroid's, a letter or a class is a class, and other text is searched for."""
    text = text.strip().lower()
    if not text:
        return list(entries)
    if numbered := re.fullmatch(r"(\d{1,9})|\((\d{1,9})\).*", text):
        number = int(numbered[1] or numbered[2])
        return [entry for entry in entries if entry.asteroid.number == number]
    of_class = [e for e in entries if e.result and e.result.class_.lower() == text]
    if of_class or len(text) == 1:
        return of_class
    files = {file for file in {e.file for e in entries} if file and text in file.name.lower()}
    return [
        e
        for e in entries
        if e.file in files
        or text in e.asteroid.name.lower()
        or (e.result and text == e.result.status)
        or (e.file is None and text in e.source.lower())
    ]
