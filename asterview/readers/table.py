"""What every file format is read into, before anything is known about asteroids."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table, with all that the file says of it.

    Attributes
    ----------
    name : str
        The heading, or an empty string.
    values : ndarray
        Numbers are float64, with NaN for empty cells, and text is an object array. Two
        dimensions mean that each cell holds a whole array.
    unit : str
        The unit, where the format keeps it apart from the heading.
    description : str
        What a label or a schema says of the column.
    """

    name: str
    values: NDArray[Any]
    unit: str = ""
    description: str = ""

    @property
    def numeric(self) -> bool:
        """Whether the cells are numbers."""
        return self.values.dtype == np.float64

    @property
    def has_numbers(self) -> bool:
        """Whether any cell is a finite number."""
        if not self.numeric or not self.values.size:
            return False
        # The first cell alone settles it for nearly every column, and is quicker.
        return isfinite(self.values.item(0)) or bool(np.isfinite(self.values).any())

    @cached_property
    def positives(self) -> NDArray[np.float64]:
        """The positive values in rising order, from which their range and median can be read."""
        positives: NDArray[np.float64] = self.values[self.values > 0]
        positives.sort()
        return positives


@dataclass(frozen=True)
class Table:
    """One table of a file: a sheet, an extension, an aperture or a block of rows.

    Attributes
    ----------
    columns : list of Column
        Empty for a part of the file that holds no table, so that it can be named as left out.
    header : mapping of str to str
        Keywords, in upper case, and their values.
    part : str
        What tells it from the file's other tables.
    notes : tuple of str
        What parsing it left out or inferred.
    comments : tuple of str
        The lines of free text that stand with it.
    ragged : bool
        Whether its cells were split at blanks, and some rows are short of cells.
    """

    columns: list[Column]
    header: Mapping[str, str] = field(default_factory=dict)
    part: str = ""
    notes: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()
    ragged: bool = False

    def title_of(self, column: Column) -> str:
        """Return a column's heading, or else its position from 1."""
        return column.name or str(self.columns.index(column) + 1)


@dataclass(frozen=True)
class ReadOptions:
    """The user's word on a file, which overrides all inference.

    Attributes
    ----------
    columns : tuple of str
        Wavelength, reflectance and optionally error, each a heading or a position from 1.
    unit : str
        The unit of the wavelengths.
    keep_outliers : bool
        Whether to leave spikes and wild ends unmasked.
    filters : str
        The filter system of a table of colours.
    """

    columns: tuple[str, ...] = ()
    unit: str = ""
    keep_outliers: bool = False
    filters: str = ""
