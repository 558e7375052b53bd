"""The laboratory spectra that the model learns from, and their folds."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.analysis.composition.groups import GROUPS, HED, SUBGROUPS
from asterview.catalog.meteorite_library import ANALYSES, Library
from asterview.errors import DataError
from asterview.spectra.spectrum import Bools, Floats

FOLDS = 10
TUNED_FOLDS = 7
"""Every choice was made on the folds below this one."""

_MOST_OLIVINE_IN_HED = 0.5  # Our choice.

Labels = NDArray[np.intp]


@dataclass(frozen=True)
class Samples:
    """A library's typical samples of the ten groups, which cover all the channels."""

    library: Library

    @classmethod
    def of(cls, library: Library | None) -> "Samples":
        """Return the samples of a library that can be learned from."""
        if library is None:
            raise DataError("there are no laboratory spectra: `asterview data import` takes them")
        is_whole = np.isfinite(library.logs).all(axis=1)
        usable = cls(library).take(library.is_typical & is_whole & (cls(library).groups >= 0))
        missing = [name for number, name in enumerate(GROUPS) if number not in usable.groups]
        if missing:
            raise DataError(f"the library has no classified samples of {', '.join(missing)}")
        analysed = usable.subgroups[np.isfinite(usable.analysis("fa"))]
        if not set(range(len(SUBGROUPS))) <= set(analysed.tolist()):
            raise DataError("the library needs an analysed sample each of H, L and LL")
        return usable

    def __len__(self) -> int:
        return len(self.library)

    def take(self, rows: Bools) -> "Samples":
        """Return some of the samples."""
        return Samples(self.library.take(rows))

    @property
    def groups(self) -> Labels:
        """Each sample's place in `GROUPS`, or -1."""
        places = {one: place for place, classes in enumerate(GROUPS.values()) for one in classes}
        return np.array([places.get(one, -1) for one in self.library.classes.tolist()], np.intp)

    @property
    def subgroups(self) -> Labels:
        """Each sample's place in `SUBGROUPS`, or -1."""
        places = {one: place for place, one in enumerate(SUBGROUPS)}
        return np.array([places.get(one, -1) for one in self.library.classes.tolist()], np.intp)

    @property
    def folds(self) -> Labels:
        """Each sample's fold, which all the samples of one meteorite share."""
        keys = self.library.meteorites.tolist()
        return np.array([zlib.crc32(key.encode()) % FOLDS for key in keys], np.intp)

    @property
    def shares(self) -> Floats:
        """Each sample's share of its meteorite's samples."""
        _, which, counts = np.unique(
            self.library.meteorites, return_inverse=True, return_counts=True
        )
        return np.asarray(1 / counts[which])

    @property
    def is_dunite(self) -> Bools:
        """Whether each is an HED that is mostly olivine. It is scored, but teaches nothing."""
        is_hed = self.groups == list(GROUPS).index(HED)
        return np.asarray(is_hed & (self.analysis("olivine") > _MOST_OLIVINE_IN_HED))

    def analysis(self, name: str) -> Floats:
        """Return one of `ANALYSES` for each sample, or NaN."""
        return self.library.analyses[:, ANALYSES.index(name)]
