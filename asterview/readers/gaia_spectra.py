"""Spectra out of a table of Gaia's bands, which may come whole or in chunks."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview.errors import ReadError
from asterview.readers.gaia_release import other_release_in, rows_of_other_solutions
from asterview.readers.headings import Role
from asterview.readers.points import Points
from asterview.readers.row_groups import Keys, Objects, find_gaia_objects
from asterview.readers.series import Series
from asterview.readers.table import Table
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.spectrum import Floats, Quality, Spectrum
from asterview.spectra.spectrum_columns import BandBlock, Spectra

# These are our choices.
_FEWEST_BANDS = 3  # Fewer wavelengths may be Gaia's by chance.
_MOST_CELLS_PER_ROW = 20  # Of asteroids by bands. With more, nearly all cells would be empty.
_BAND_ROUNDING = 1e-4  # Micron.


def is_on_gaia_bands(wavelength: Floats) -> bool:
    """Return whether a table's wavelengths, in micron, are all bands of the Gaia release."""
    known = wavelength[np.isfinite(wavelength)]
    return len(known) >= _FEWEST_BANDS and gaia.on_gaia_bands(known)


@dataclass(frozen=True)
class _Chunk:
    """Some rows that have a wavelength, in 22 bytes each.

    `key_rows` gives each one's place among the table's distinct keys, and `band_numbers` its
    place among the chunk's own `bands`.
    """

    key_rows: NDArray[np.int32]
    bands: Floats
    band_numbers: NDArray[np.unsignedinteger]
    values: Floats
    errors: Floats
    quality: NDArray[np.uint8]

    def cells(self, objects: Objects, all_bands: Floats) -> tuple[Positions, Positions]:
        """Return each row's asteroid and band."""
        places = np.searchsorted(all_bands, self.bands - _BAND_ROUNDING)
        return objects.index[self.key_rows], places[self.band_numbers]


class GaiaRows:
    """The rows of one Gaia table. They may be in any order, and be added a chunk at a time."""

    def __init__(self) -> None:
        self._chunks: list[_Chunk] = []
        self._key_row_of: dict[tuple[Any, ...], int] = {}
        self._distinct_keys: list[list[NDArray[Any]]] = []
        self._foreign_key_rows: list[NDArray[np.int32]] = []

    def add(self, table: Table, series: Series, points: Points) -> None:
        """Keep what is needed of the next rows. At least one of them has a wavelength."""
        rows = np.flatnonzero(np.isfinite(points.wavelength))
        key_rows = self._key_rows(series.keys, rows)
        bands = np.unique(points.wavelength[rows])
        band_numbers = np.searchsorted(bands, points.wavelength[rows])

        values = points.values[rows]
        errors = points.errors[rows]
        errors[~(np.isfinite(errors) & (errors > 0))] = np.nan
        quality = np.nan_to_num(points.flags[rows]).clip(0, Quality.FLAGGED.value).astype(np.uint8)
        quality[~(np.isfinite(values) & (values > 0))] = Quality.PLACEHOLDER.value
        small_numbers = band_numbers.astype(np.min_scalar_type(len(bands)))
        self._chunks.append(_Chunk(key_rows, bands, small_numbers, values, errors, quality))

        is_foreign = rows_of_other_solutions(table)[rows]
        self._foreign_key_rows.append(np.unique(key_rows[is_foreign]))

    def _key_rows(self, keys: Keys, rows: Positions) -> NDArray[np.int32]:
        """Return each row's place among the distinct keys, and keep those that are new."""
        telling = []
        for role, column in keys:
            if role is not Role.PARAMETER:
                cells = column.values[rows]
                # Numbers are compared by their bits, so that NaN equals NaN.
                telling.append(cells.view(np.int64) if column.numeric else cells)

        # Only the first row of each run of equal keys is looked up.
        starts_a_run = np.zeros(len(rows), dtype=bool)
        starts_a_run[0] = True
        for cells in telling:
            starts_a_run[1:] |= cells[1:] != cells[:-1]
        starts = np.flatnonzero(starts_a_run)
        run_keys = list(zip(*(cells[starts].tolist() for cells in telling), strict=True)) or [()]
        known = self._key_row_of
        known_before = len(known)
        places = np.array([known.setdefault(key, len(known)) for key in run_keys], dtype=np.int32)

        distinct, first_runs = np.unique(places, return_index=True)
        new_rows = rows[starts[first_runs[distinct >= known_before]]]
        self._distinct_keys.append([column.values[new_rows] for _, column in keys])
        return np.repeat(places, np.diff(starts, append=len(rows)))

    def to_spectra(
        self, table: Table, series: Series, points: Points, source: str, default: Asteroid
    ) -> Spectra:
        """Return a spectrum for each asteroid. No more rows can be added after this.

        Parameters
        ----------
        table, series, points
            They give the headings, the header and the notes. Their rows are not used.
        source
            What the spectra are to name as their source.
        default
            The asteroid of a table that holds one object and does not name it.

        Raises
        ------
        ReadError
            If the rows cannot be laid out as asteroids by bands.
        """
        point_count = sum(len(chunk.values) for chunk in self._chunks)
        objects = self._objects(series.keys, point_count, default)
        bands = np.unique(np.concatenate([chunk.bands for chunk in self._chunks]))
        notes = list(points.notes)
        is_on_known_bands = gaia.on_gaia_bands(bands)
        if is_on_known_bands:
            bands = gaia.BANDS
        elif len(bands) * len(objects.asteroids) > _MOST_CELLS_PER_ROW * point_count:
            raise ReadError("the asteroids of this Gaia table do not share their wavelengths")
        else:
            notes.append(f"not on the {gaia.RELEASE} bands: resampled onto them")
        if series.error is None:
            notes.append("no error column: typical errors assumed")
        if series.flag is None:
            notes.append("no flag column: every band taken as good")

        values, errors, quality = self._laid_out(objects, bands)
        shared = Spectrum(
            bands,
            values[0],
            errors[0],
            quality[0],
            source=source,
            instrument="gaia",
            notes=tuple(notes),
            flux_unit=points.flux_unit,
        )
        asteroids = object_array(objects.asteroids)
        block = BandBlock(shared, values, errors, quality, asteroids, objects.parameters)

        foreign = np.unique(objects.index[np.concatenate(self._foreign_key_rows)])
        other = other_release_in(table, len(foreign) > 0, is_on_known_bands)
        if other is None:
            return Spectra([block])
        note = f"known as {other.name} by its {other.evidence}"
        marked = replace(shared, notes=(note, *notes), other_release=other.name)
        all_marked = Spectra([replace(block, shared=marked)])
        if other.is_whole_table:
            return all_marked
        return Spectra([block]).replaced(foreign, all_marked.take(foreign))

    def _objects(self, keys: Keys, point_count: int, default: Asteroid) -> Objects:
        row_count = len(self._key_row_of)
        self._key_row_of.clear()  # It is as large as the spectra that are about to be made.
        distinct = []
        for place, (role, column) in enumerate(keys):
            values = np.concatenate([chunk[place] for chunk in self._distinct_keys])
            distinct.append((role, replace(column, values=values)))
        self._distinct_keys.clear()
        return find_gaia_objects(distinct, row_count, point_count, default)

    def _laid_out(
        self, objects: Objects, bands: Floats
    ) -> tuple[Floats, Floats, NDArray[np.uint8]]:
        """Return the values, errors and quality as asteroids by bands."""
        shape = (len(objects.asteroids), len(bands))
        values = np.full(shape, np.nan)
        errors = np.full(shape, np.nan)
        quality = np.full(shape, Quality.PLACEHOLDER.value, dtype=np.uint8)
        for chunk in self._chunks:
            cells = chunk.cells(objects, bands)
            values[cells] = chunk.values
            errors[cells] = chunk.errors
            quality[cells] = chunk.quality
        for chunk in self._chunks:
            owners, places = chunk.cells(objects, bands)
            clashes = np.abs(values[owners, places] - chunk.values) > 0
            if clashes.any():
                raise _clash_in(objects.asteroids[owners[clashes.argmax()]])
        return values, errors, quality


def _clash_in(asteroid: Asteroid) -> ReadError:
    if str(asteroid):
        return ReadError(f"{asteroid} has two different values in one band")
    return ReadError("it holds several asteroids but no number_mp or denomination column")
