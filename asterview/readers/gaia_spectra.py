"""Make spectra out of a table of Gaia's bands."""

from dataclasses import replace

import numpy as np

from asterview.errors import ReadError
from asterview.readers.gaia_release import other_release_in
from asterview.readers.points import Points
from asterview.readers.row_groups import Objects
from asterview.readers.series import Series
from asterview.readers.table import Table
from asterview.spectra import gaia
from asterview.spectra.block_sequence import object_array
from asterview.spectra.spectrum import Floats, Quality, Spectrum
from asterview.spectra.spectrum_columns import BandBlock, Spectra

_FEWEST_BANDS = 3
_MOST_CELLS_PER_ROW = 20
_BAND_ROUNDING = 1e-4  # Micron.


def is_on_gaia_bands(wavelength: Floats) -> bool:
    """Return whether a table's wavelengths, in micron, are all bands of the Gaia release."""
    known = wavelength[np.isfinite(wavelength)]
    return len(known) >= _FEWEST_BANDS and gaia.on_gaia_bands(known)


def gaia_spectra(
    table: Table, points: Points, objects: Objects, series: Series, source: str
) -> Spectra:
    """Return a spectrum for each asteroid.

    The rows are laid out as asteroids by bands, so that thousands cost a few array operations.
    """
    rows = np.flatnonzero(objects.index >= 0)
    bands = np.unique(points.wavelength[rows])
    notes = list(points.notes)
    is_on_known_bands = gaia.on_gaia_bands(bands)
    if is_on_known_bands:
        bands = gaia.BANDS
    elif len(bands) * len(objects.asteroids) > _MOST_CELLS_PER_ROW * len(rows):
        raise ReadError("the asteroids of this Gaia table do not share their wavelengths")
    else:
        notes.append(f"not on the {gaia.RELEASE} bands: resampled onto them")
    if series.error is None:
        notes.append("no error column: typical errors assumed")
    if series.flag is None:
        notes.append("no flag column: every band taken as good")
    owners = objects.index[rows]
    places = np.searchsorted(bands, points.wavelength[rows] - _BAND_ROUNDING)

    def laid_out(column: Floats) -> Floats:
        grid = np.full((len(objects.asteroids), len(bands)), np.nan)
        grid[owners, places] = column[rows]
        return grid

    values, errors, flags = map(laid_out, (points.values, points.errors, points.flags))
    clashes = np.abs(values[owners, places] - points.values[rows]) > 0
    if clashes.any():
        if asteroid := str(objects.asteroids[owners[clashes.argmax()]]):
            raise ReadError(f"{asteroid} has two different values in one band")
        raise ReadError("it holds several asteroids but no number_mp or denomination column")
    quality = np.nan_to_num(flags).clip(0, Quality.FLAGGED.value).astype(np.uint8)
    quality[~(np.isfinite(values) & (values > 0))] = Quality.PLACEHOLDER.value
    errors[~(np.isfinite(errors) & (errors > 0))] = np.nan
    shared = Spectrum(
        bands,
        values[0],
        errors[0],
        quality[0],
        source,
        "gaia",
        notes=tuple(notes),
        flux_unit=points.flux_unit,
    )
    keys = {key for own in objects.parameters for key in own}
    parameters = {
        key: np.array([own.get(key, np.nan) for own in objects.parameters]) for key in keys
    }
    block = BandBlock(shared, values, errors, quality, object_array(objects.asteroids), parameters)
    spectra = Spectra([block])
    if other := other_release_in(table, is_on_known_bands):
        note = f"known as {other.name} by its {other.evidence}"
        marked = replace(shared, notes=(note, *notes), other_release=other.name)
        foreign = np.unique(owners[other.rows[rows]])
        spectra = spectra.replaced(foreign, Spectra([replace(block, shared=marked)]).take(foreign))
    return spectra
