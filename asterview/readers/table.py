"""What every file format is read into, before anything is known about asteroids."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Column:
    """Numbers are float64 with NaN for empty cells; text is an object array.

    Two dimensions mean that each cell holds a whole array.
    """

    name: str
    values: NDArray[Any]
    unit: str = ""

    @property
    def numeric(self) -> bool:
        return self.values.dtype == np.float64


@dataclass(frozen=True)
class Table:
    """`header` has upper-case keys. `part` names the sheet, extension or aperture.

    `ragged` means that the cells were split at blanks, and that some rows are short of cells.
    """

    columns: list[Column]
    header: Mapping[str, str] = field(default_factory=dict)
    part: str = ""
    notes: tuple[str, ...] = ()
    ragged: bool = False


@dataclass(frozen=True)
class ReadOptions:
    """The user's word on a file, which overrides all inference.

    `columns` is wavelength, reflectance and optionally error, each a heading or a position from 1.
    `unit` is that of the wavelengths. `keep_outliers` leaves spikes and wild ends unmasked.
    """

    columns: tuple[str, ...] = ()
    unit: str = ""
    keep_outliers: bool = False
