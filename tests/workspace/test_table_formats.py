"""A column that is held as an array is written just as its cells would be."""

import io

import numpy as np
import pytest

from asterview.workspace.table_formats import WRITERS, ColumnBatches, Rows


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "latex"])
def test_arrays_are_written_as_their_cells_are(format):
    odd = [np.nan, np.inf, -0.25, 1.0001, 0.12345, 1e-7, 12.5]
    numbers = np.concatenate([odd, np.linspace(0, 1, 777).round(4), [0.0001]])
    arrays = [numbers, np.full(len(numbers), np.nan), np.full(len(numbers), 0.5)]
    rows = [
        [None if np.isnan(cell) else cell for cell in row] for row in np.transpose(arrays).tolist()
    ]
    columns = {"p": float, "empty": float, "same": float}
    by_column, by_row = io.StringIO(), io.StringIO()
    WRITERS[format](Rows(columns, ColumnBatches([arrays])), by_column)
    WRITERS[format](Rows(columns, rows), by_row)
    assert by_column.getvalue() == by_row.getvalue()
    assert "0.12345" in by_column.getvalue() and "nan" not in by_column.getvalue().lower()
