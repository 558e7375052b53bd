"""Make spectra out of a table whose columns are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import limits
from asterview.readers.columns import Series, find_series, series_labels
from asterview.readers.files import File
from asterview.readers.headings import Role, parse_heading
from asterview.readers.object_names import find_asteroid
from asterview.readers.objects import Objects, find_objects
from asterview.readers.provenance import (
    find_airmass,
    find_phase_angle,
    find_time,
    unread_date,
)
from asterview.readers.reshaping import one_point_per_row
from asterview.readers.table import ReadOptions, Table
from asterview.readers.units import PER_MICRON, settle_unit
from asterview.spectra import gaia
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.cleaning import cleaned_spectrum, median
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

OWN_MASK = "MASK_CODES", "AsterView"
_FEWEST_POINTS = 3
_GAIA_HEADINGS = ("reflectance_spectrum", "reflsp")
_NOT_WAVELENGTH = re.compile(r"wave[ _]?number|frequency|cm\^?-1|1 ?/ ?cm|hz\b", re.I)
_FLUX_UNIT = re.compile(r"erg|jy\b|\bw ?[/m]|flam|count|adu|\bdn\b|electron|photon", re.I)
# Dividing by a solar analog leaves the old unit in the header, and values near 1.
_RATIO_RANGE = (0.005, 5.0)


@dataclass(frozen=True)
class _Points:
    wavelength: Floats
    values: Floats
    errors: Floats
    flags: Floats


def build_spectra(file: File, table: Table, options: ReadOptions) -> Iterator[Spectrum]:
    table = one_point_per_row(table)
    gaia_headings = any(column.name.lower() in _GAIA_HEADINGS for column in table.columns)
    roles = {parse_heading(column.name).role for column in table.columns}
    if gaia_headings and Role.WAVELENGTH not in roles and not options.columns:
        raise ReadError("this Gaia table lacks its wavelength column: export it again with one")
    all_series = find_series(table, options.columns)
    asteroid = find_asteroid(table.header, file.name)
    for series, label in zip(all_series, series_labels(all_series), strict=True):
        part = " ".join(filter(None, (table.part, label)))
        named = _named_in(series.reflectance.name) if len(all_series) > 1 else None
        points, notes = _points(series, table, options)
        is_gaia = gaia_headings or _on_gaia_bands(points.wavelength)
        objects = find_objects(table, series, points.wavelength, named or asteroid, is_gaia)
        source = f"{file.source} [{part}]" if part else file.source
        if is_gaia:
            yield from _gaia_spectra(points, objects, series, source, notes)
            continue
        is_ours = table.header.get(OWN_MASK[0]) == OWN_MASK[1]
        flagged = None if is_ours else _flagged(points.flags)
        if is_ours:
            notes = (*notes, *filter(None, table.header.get("HISTORY", "").split("; ")))
        elif series.flag and flagged is None:
            notes = (*notes, f"column {series.flag.name} not used")
        all_rows = objects.rows()
        for index, rows in enumerate(all_rows):
            spectrum = _ground_spectrum(points, rows, flagged, options)
            if is_ours and not options.keep_outliers:
                spectrum = _with_own_mask(spectrum, points.wavelength[rows], points.flags[rows])
            numbered = f"{source} [{index + 1}]" if len(all_rows) > 1 else source
            yield replace(
                spectrum,
                source=numbered,
                asteroid=objects.asteroids[index],
                parameters=objects.parameters[index],
                time=objects.times[index] or find_time(table.header, file.name),
                notes=(*notes, *spectrum.notes),
                flux_unit=_flux_unit(series, table, spectrum),
                airmass=find_airmass(table.header),
                phase_angle=find_phase_angle(table.header),
            )


def _named_in(label: str) -> Asteroid | None:
    """Spectra side by side may be headed by their asteroids."""
    if label and parse_heading(label).role is Role.UNKNOWN:
        return Asteroid.parse(label)
    return None


def _points(series: Series, table: Table, options: ReadOptions) -> tuple[_Points, tuple[str, ...]]:
    column = series.wavelength
    stated = column.unit or parse_heading(column.name).unit or table.header.get("XUNITS", "")
    if _NOT_WAVELENGTH.search(f"{column.name} {stated}") and not options.unit:
        raise ReadError("its axis is wavenumber or frequency: convert that to wavelength")
    unit, inferred = settle_unit(column.values, stated, options.unit)
    notes = [*table.notes, *series.notes]
    if day := unread_date(table.header):
        notes.append(f"the date {day} is ambiguous: write it as 2005-05-10")
    if inferred:
        notes.append(f"wavelengths taken as {unit}")
    # Rounding hides the last-digit differences between units, and those of 32-bit files.
    wavelength = (_sane(column.values) / PER_MICRON[unit]).round(7)
    stray = (wavelength > 30) | ((wavelength > 0) & (wavelength < 0.1))
    if stray.any():
        notes.append(f"rows left out for lying outside 0.1 to 30 micron: {stray.sum()}")
    wavelength[stray | ~(wavelength > 0)] = np.nan
    nothing = np.full(len(wavelength), np.nan)
    errors = _sane(series.error.values) if series.error else nothing
    flags = series.flag.values if series.flag else nothing
    return _Points(wavelength, _sane(series.reflectance.values), errors, flags), tuple(notes)


def _sane(values: Floats) -> Floats:
    """Sizes that no measurement has are fill values or damage, and would overflow later."""
    size = np.abs(values)
    return np.where((size < 1e30) & ((size > 1e-35) | (size == 0)), values, np.nan)


def _on_gaia_bands(wavelength: Floats) -> bool:
    known = wavelength[np.isfinite(wavelength)]
    return len(known) >= _FEWEST_POINTS and all(map(gaia.on_gaia_bands, (known[:1], known)))


def _flagged(flags: Floats) -> Bools | None:
    """A mask of 0 and 1 marks its rarer value. Other codes differ between pipelines."""
    if np.isnan(flags).all() or not np.isin(np.nan_to_num(flags), (0, 1)).all():
        return None
    ones = flags == 1
    return np.asarray(ones if ones.mean() <= 0.5 else ~ones)


def _with_own_mask(spectrum: Spectrum, wavelength: Floats, codes: Floats) -> Spectrum:
    """A file that AsterView wrote gives each point's `Quality`."""
    known = np.isin(codes, list(Quality)) & np.isin(wavelength, spectrum.wavelength)
    quality = spectrum.unmasked().quality.copy()
    places = np.searchsorted(spectrum.wavelength, wavelength[known])
    quality[places] = np.where(quality[places], quality[places], codes[known])
    return replace(spectrum, quality=quality)


def _ground_spectrum(
    points: _Points, rows: NDArray[np.intp], flagged: Bools | None, options: ReadOptions
) -> Spectrum:
    if len(rows) > limits.MAX_POINTS:
        raise ReadError(f"it has more than {limits.MAX_POINTS:,} points in one spectrum")
    spectrum = cleaned_spectrum(
        points.wavelength[rows],
        points.values[rows],
        points.errors[rows],
        None if flagged is None else flagged[rows],
    )
    usable = spectrum.wavelength[spectrum.quality != Quality.PLACEHOLDER.value]
    distinct = np.count_nonzero(np.diff(usable)) + 1
    if distinct < _FEWEST_POINTS:
        raise NotASpectrumError(f"not a spectrum: it has fewer than {_FEWEST_POINTS} usable points")
    if distinct < 0.6 * len(usable):
        spectrum = replace(spectrum, notes=("most wavelengths repeat: taken as one spectrum",))
    return spectrum.unmasked() if options.keep_outliers else spectrum


def _flux_unit(series: Series, table: Table, spectrum: Spectrum) -> str:
    column = series.reflectance
    unit = column.unit or parse_heading(column.name).unit
    unit = unit or table.header.get("BUNIT") or table.header.get("YUNITS") or column.name
    if not _FLUX_UNIT.search(unit):
        return ""
    level = median(spectrum.reflectance[spectrum.quality != Quality.PLACEHOLDER.value])
    return "" if _RATIO_RANGE[0] < level < _RATIO_RANGE[1] else " ".join(unit.split())


def _gaia_spectra(
    points: _Points, objects: Objects, series: Series, source: str, notes: tuple[str, ...]
) -> Iterator[Spectrum]:
    """Lay the rows out as asteroids by bands, so that thousands cost a few array operations."""
    rows = np.flatnonzero(objects.index >= 0)
    bands = np.unique(points.wavelength[rows])
    if gaia.on_gaia_bands(bands):
        bands, notes = (
            gaia.BANDS,
            tuple(n for n in notes if not n.startswith(("wavelengths", "column"))),
        )
    elif len(bands) * len(objects.asteroids) > 20 * len(rows):
        raise ReadError("the asteroids of this Gaia table do not share their wavelengths")
    else:
        notes = (*notes, f"not on the {gaia.RELEASE} bands: resampled onto them")
    if series.error is None:
        notes = (*notes, "no error column: typical errors assumed")
    if series.flag is None:
        notes = (*notes, "no flag column: every band taken as good")
    cell = objects.index[rows], np.searchsorted(bands, points.wavelength[rows] - 1e-4)

    def laid_out(column: Floats) -> Floats:
        grid = np.full((len(objects.asteroids), len(bands)), np.nan)
        grid[cell] = column[rows]
        return grid

    values, errors, flags = map(laid_out, (points.values, points.errors, points.flags))
    clashes = np.abs(values[cell] - points.values[rows]) > 0
    if clashes.any():
        who = str(objects.asteroids[cell[0][clashes.argmax()]])
        raise ReadError(
            f"{who} has two different values in one band"
            if who
            else "it holds several asteroids but no number_mp or denomination column"
        )
    quality = np.nan_to_num(flags).clip(0, Quality.FLAGGED.value).astype(np.uint8)
    quality[~(np.isfinite(values) & (values > 0))] = Quality.PLACEHOLDER.value
    errors[~(np.isfinite(errors) & (errors > 0))] = np.nan
    for i, asteroid in enumerate(objects.asteroids):
        yield Spectrum(
            bands, values[i], errors[i], quality[i], source, "gaia", asteroid,
            parameters=objects.parameters[i], notes=notes,
        )  # fmt: skip
