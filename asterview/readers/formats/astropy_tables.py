"""Columns from an astropy table, for the formats that astropy parses."""

from typing import Any

import numpy as np

from asterview.readers.table import Column


def columns_of(table: Any) -> list[Column]:
    """Return the columns of an astropy table, with NaN or no text in the masked cells."""
    columns = []
    for column in table.itercols():
        values = np.ma.asarray(column.data)
        if values.dtype == object and len(values) and isinstance(values[0], np.ndarray):
            values = np.ma.stack(list(values))  # Arrays declared as of variable length.
        if values.dtype.kind in "biuf":
            cells = np.ma.filled(values.astype(np.float64), np.nan)
        else:
            cells = np.char.strip(values.filled("").astype(str)).astype(object)
        if cells.ndim <= 2:
            unit, description = str(column.unit or ""), column.description or ""
            columns.append(Column(column.name, np.asarray(cells), unit, description))
    return columns
