"""Spectra that came into the list together, and where each came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview.readers import File, ReadOptions
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.spectrum import Bools, Spectrum
from asterview.spectra.spectrum_columns import Spectra
from asterview.workspace.choices import Choices

INFERRED = ReadOptions()
"""The options of a file on which the user has said nothing."""

_ids_given = 0
_ids_lock = Lock()


def new_ids(count: int) -> int:
    """Return the first of some consecutive ids that no row of any workspace has had."""
    global _ids_given
    with _ids_lock:
        first = _ids_given
        _ids_given += max(count, 1)
    return first


@dataclass(frozen=True)
class Origin:
    """Where a spectrum came from. One that a program handed over has no file, and was not found.

    Attributes
    ----------
    file, options
        The file, and how it was read.
    was_found
        Whether it came from the catalogue.
    """

    file: File | None = None
    options: ReadOptions = INFERRED
    was_found: bool = False

    @property
    def can_be_read_again(self) -> bool:
        """Whether the spectrum is also in a file on disk or in the catalogue."""
        return self.was_found or (self.file is not None and self.file.folder is not None)


@dataclass(frozen=True, eq=False)
class Batch:
    """Spectra as columns. A batch never changes, so it is classified once and autosaved once.

    Attributes
    ----------
    first_id
        The id of the first spectrum's row. The others' follow it.
    origins, origin_numbers
        The distinct origins, and which of them each spectrum has.
    choices
        Those of the saved workspace that the spectra came from, if it was added to another.
    """

    first_id: int
    spectra: Spectra
    origins: tuple[Origin, ...]
    origin_numbers: Positions
    choices: Choices | None = None

    @classmethod
    def of(
        cls, spectra: Iterable[Spectrum], origin: Origin, choices: Choices | None = None
    ) -> "Batch":
        """Return a batch of spectra that have one origin."""
        held = Spectra.of(spectra)
        return cls(new_ids(len(held)), held, (origin,), np.zeros(len(held), np.intp), choices)

    @classmethod
    def of_files(cls, spectra: Spectra, files: Sequence[File], options: ReadOptions) -> "Batch":
        """Return a batch of spectra, each from the file that is given for it."""
        number_of = {file: number for number, file in enumerate(dict.fromkeys(files))}
        origins = tuple(Origin(file, options) for file in number_of)
        numbers = np.fromiter(map(number_of.get, files), np.intp, len(files))
        return cls(new_ids(len(spectra)), spectra, origins, numbers)

    def __len__(self) -> int:
        return len(self.spectra)

    def take(self, positions: Positions) -> "Batch":
        """Return a new batch, with new ids, of the spectra at some positions."""
        used, numbers = np.unique(self.origin_numbers[positions], return_inverse=True)
        return replace(
            self,
            first_id=new_ids(len(positions)),
            spectra=self.spectra.take(positions),
            origins=tuple(self.origins[number] for number in used.tolist()),
            origin_numbers=numbers,
        )

    def origin_at(self, position: int) -> Origin:
        """Return one spectrum's origin."""
        return self.origins[int(self.origin_numbers[position])]

    @property
    def ids(self) -> Positions:
        """The id of each spectrum's row."""
        return np.arange(self.first_id, self.first_id + len(self))

    @cached_property
    def numbers(self) -> Positions:
        """Each asteroid's number, or 0."""
        return np.array([asteroid.number or 0 for asteroid in self.spectra.asteroids], np.intp)

    @cached_property
    def keys(self) -> NDArray[np.object_]:
        """Each asteroid's key."""
        return object_array(asteroid.key for asteroid in self.spectra.asteroids)

    @cached_property
    def sources(self) -> NDArray[np.object_]:
        """Each spectrum's source."""
        return self.spectra.column("source")

    def names_containing(self, text: str) -> Bools:
        """Return which asteroids have this lower-case text in their names."""
        return np.strings.find(self._lower_case_names, text) >= 0

    @cached_property
    def _lower_case_names(self) -> NDArray[Any]:
        names = [asteroid.name.lower() for asteroid in self.spectra.asteroids]
        return np.array(names, np.dtypes.StringDType())
