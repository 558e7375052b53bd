"""Look up the measured parameters of many asteroids at once, in the index that import builds."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview import folders
from asterview.errors import DataError
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import Floats, Spectrum

INDEX_FORMAT = 1
FROM_FILE = "the file"


@dataclass(frozen=True)
class KnownParameters:
    """Asteroids by `PARAMETERS`: values, NaN where unknown, and where each came from."""

    values: Floats
    sources: NDArray[np.object_]


def index_path() -> Path:
    return folders.user_data() / "parameters.npz"


def look_up(asteroids: Sequence[Asteroid]) -> KnownParameters:
    shape = (len(asteroids), len(PARAMETERS))
    known = KnownParameters(np.full(shape, np.nan), np.full(shape, "", dtype=object))
    path = index_path()
    if not asteroids or not path.exists():
        return known
    index = _load(path, path.stat().st_mtime_ns)
    numbers = np.array([asteroid.number or -1 for asteroid in asteroids])
    rows = np.searchsorted(index["number"], numbers).clip(0, len(index["number"]) - 1)
    found = index["number"][rows] == numbers
    if len(unnumbered := np.flatnonzero(numbers < 0)):
        names = np.array([asteroids[i].key.encode() for i in unnumbered.tolist()])
        order = index["name_order"]
        rows[unnumbered] = order[np.searchsorted(index["name"], names, sorter=order) % len(order)]
        found[unnumbered] = (index["name"][rows[unnumbered]] == names) & (names != b"")
    known.values[found] = index["values"][rows[found]]
    known.sources[found] = index["titles"].astype(object)[index["sources"][rows[found]]]
    return known


def parameters_of(spectra: Sequence[Spectrum]) -> KnownParameters:
    """The local tables' values, overridden by any that came with the spectrum."""
    known = look_up([spectrum.asteroid for spectrum in spectra])
    for row, spectrum in enumerate(spectra):
        if spectrum.parameters:
            for column, key in enumerate(PARAMETERS):
                if key in spectrum.parameters:
                    known.values[row, column] = spectrum.parameters[key]
                    known.sources[row, column] = FROM_FILE
    return known


@lru_cache(maxsize=1)
def _load(path: Path, modified: int) -> dict[str, NDArray[Any]]:
    try:
        with np.load(path, allow_pickle=False) as stored:
            if stored["format"] == INDEX_FORMAT:
                return dict(stored)
        cause = "was written by another version of AsterView"
    except (EOFError, KeyError, OSError, ValueError, zipfile.BadZipFile):
        cause = "is damaged"
    raise DataError(f'{path} {cause}: rebuild it with: asterview data import "{path.parent}"')
