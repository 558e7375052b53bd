"""A Gaia table that is too large to hold at once, read a chunk at a time.

Each chunk is read as a table of its own. That gives what reading the whole would give only if all
the chunks are read alike. So this module declines any file of which that is not true, and the
caller then reads it whole.
"""

import warnings
from collections.abc import Hashable, Iterable
from contextlib import closing
from dataclasses import replace

import numpy as np

from asterview.errors import ReadError
from asterview.progress import Progress
from asterview.readers.colour_tables import photometry_of
from asterview.readers.files import File
from asterview.readers.formats import read_chunks
from asterview.readers.gaia_spectra import GaiaRows
from asterview.readers.object_names import find_asteroid
from asterview.readers.points import Points, points_of
from asterview.readers.series import Series
from asterview.readers.table import ReadOptions, Table
from asterview.readers.table_spectra import is_gaia_table, series_in, with_numeric_flags
from asterview.readers.wide_tables import one_point_per_row
from asterview.spectra.spectrum_columns import Spectra

# Our choices. Parsing a chunk takes about four times its size in memory.
LARGE_FILE_BYTES = 16 * 1024**2  # As the file lies on disk.
CHUNK_BYTES = 4 * 1024**2


def read_large_gaia_table(file: File, options: ReadOptions, progress: Progress) -> Spectra | None:
    """Return the spectra of a large Gaia table, or None for a file that is to be read whole.

    Raises
    ------
    ReadError
        If the file cannot be unpacked, or its rows contradict each other.
    """
    if file.size_on_disk() < LARGE_FILE_BYTES:
        return None
    # pandas sets warning filters for a moment, and in a thread may put back ones that are stale.
    with warnings.catch_warnings(), closing(read_chunks(file, CHUNK_BYTES, progress)) as chunks:
        return _spectra_in(chunks, file, options)


def _spectra_in(chunks: Iterable[Table | None], file: File, options: ReadOptions) -> Spectra | None:
    rows = GaiaRows()
    ways_of_reading = set()
    samples: list[Table] = []
    for table in chunks:
        if table is None or photometry_of(table, options):
            return None
        table = with_numeric_flags(table)
        parts = _gaia_parts(file, table, options)
        if parts is None:
            return None
        series, points = parts
        ways_of_reading.add(_way_of_reading(table, series, points))
        if len(ways_of_reading) > 1:
            return None
        rows.add(table, series, points)
        samples.append(_telling_rows(table, points) if samples else table)

    sample = _stacked(samples)
    parts = _gaia_parts(file, sample, options)
    if parts is None or _way_of_reading(sample, *parts) not in ways_of_reading:
        return None
    return rows.to_spectra(sample, *parts, file.source, find_asteroid(sample.header, file.name))


def _gaia_parts(file: File, table: Table, options: ReadOptions) -> tuple[Series, Points] | None:
    """Return a chunk's columns and numbers, if it is one Gaia series with one point to a row."""
    try:
        if one_point_per_row(table) is not table:
            return None
        series, *others = series_in(file, table, options)
        points = points_of(series, table, options.unit)
    except ReadError:
        return None  # Only the whole table can say whether this is a fault, and in which words.
    if others or not np.isfinite(points.wavelength).any() or not is_gaia_table(table, points):
        return None
    return series, points


def _way_of_reading(table: Table, series: Series, points: Points) -> Hashable:
    """Return all that was decided from a chunk's values: its columns' roles, and its unit."""
    used = [series.wavelength, series.reflectance, series.error, series.flag]
    used += [column for _, column in series.keys]
    places = [table.columns.index(column) if column in table.columns else None for column in used]
    first = np.isfinite(points.wavelength).argmax()
    per_micron = series.wavelength.values[first] / points.wavelength[first]
    return (
        tuple(places),
        tuple(role for role, _ in series.keys),
        tuple((column.numeric, column.description) for column in table.columns),
        series.notes,
        series.quantity,
        f"{per_micron:.2g}",
    )


def _telling_rows(table: Table, points: Points) -> Table:
    """Return the rows that the notes are about: those left out, and one for each wavelength."""
    is_telling = np.isnan(points.wavelength)
    _, firsts = np.unique(points.wavelength, return_index=True)
    is_telling[firsts] = True
    columns = [replace(column, values=column.values[is_telling]) for column in table.columns]
    return replace(table, columns=columns)


def _stacked(tables: list[Table]) -> Table:
    """Return chunks as one table. The notes of the last speak for them all."""
    columns = []
    for place, column in enumerate(tables[-1].columns):
        values = np.concatenate([table.columns[place].values for table in tables])
        columns.append(replace(column, values=values))
    return replace(tables[-1], columns=columns)
