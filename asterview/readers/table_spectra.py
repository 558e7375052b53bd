"""The spectra that a table holds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from asterview.errors import AmbiguousError, NotASpectrumError, ReadError
from asterview.readers import limits
from asterview.readers.colour_tables import as_colours, colours_in, photometry_of
from asterview.readers.drafts import Draft, Drafting, drafted_in_step, finished
from asterview.readers.files import File
from asterview.readers.flags import as_flag_column, flagged_points
from asterview.readers.gaia_release import states_a_release
from asterview.readers.gaia_spectra import GaiaRows, is_on_gaia_bands
from asterview.readers.headings import Role, parse_heading
from asterview.readers.object_names import find_asteroid
from asterview.readers.observation_time import find_time, unread_date
from asterview.readers.points import Points, points_of
from asterview.readers.provenance import (
    find_airmass,
    find_history,
    find_phase_angle,
    find_sun_distance,
)
from asterview.readers.quantities import distortion_in
from asterview.readers.row_groups import Objects, find_objects
from asterview.readers.series import Series, find_series, series_labels
from asterview.readers.table import ReadOptions, Table
from asterview.readers.wide_tables import one_point_per_row
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.cleaning import OrderedPoints, is_placeholder, ordered_points
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum
from asterview.spectra.spectrum_columns import Spectra, parameters_in_row

OWN_MASK = "MASK_CODES", "AsterView"
"""The keyword, and its value, by which a file says that its flags are `Quality` codes."""
FILTERS_KEYWORD = "COLOUR_FILTERS"
"""The keyword by which a file that AsterView wrote says that its points are colours."""

# These are our choices.
_FEWEST_POINTS = 3
_FEWEST_DISTINCT_WAVELENGTHS = 0.6  # As a share of the rows. Two copies of each would give 0.5.


def build_spectra(file: File, table: Table, options: ReadOptions) -> Spectra:
    """Return the spectra that a table holds, side by side or one below the other.

    Raises
    ------
    ReadError
        If it holds none, or can be read in more than one way.
    """
    (outcome,) = drafted_in_step([drafting(file, table, options)])
    if isinstance(outcome, ReadError):
        raise outcome
    return finished(outcome)


def drafting(file: File, table: Table, options: ReadOptions) -> Drafting:
    """Do in stages what `build_spectra` does, but leave the search for outliers to `finished`."""
    if not table.columns:
        raise NotASpectrumError("not a spectrum: it holds no table of numbers")
    table = with_numeric_flags(one_point_per_row(table))
    if photometry := photometry_of(table, options):
        return [Draft(colours_in(file, table, photometry, options))]
    asteroid_of_file = find_asteroid(table.header, file.name)
    yield
    all_series = series_in(file, table, options)
    yield
    drafts = []
    for series, label in zip(all_series, series_labels(all_series), strict=True):
        part = f"{table.part} {label}".strip()
        source = f"{file.source} [{part}]" if part else file.source
        points = points_of(series, table, options.unit)
        if not np.count_nonzero(np.isfinite(points.wavelength)):
            raise NotASpectrumError("not a spectrum: it has no usable wavelengths")
        yield
        asteroid = asteroid_of_file
        if len(all_series) > 1:
            asteroid = _named_in(series.reflectance.name) or asteroid_of_file
        if is_gaia_table(table, points):
            rows = GaiaRows()
            rows.add(table, series, points)
            drafts.append(Draft(rows.to_spectra(table, series, points, source, asteroid)))
        else:
            objects = find_objects(series.keys, points.wavelength, asteroid)
            yield
            ground = _ground_spectra(file, table, series, points, objects, source, options)
            if system := options.filters or table.header.get(FILTERS_KEYWORD, ""):
                ground = (as_colours(spectrum, system) for spectrum in ground)
            is_masked = options.keep_outliers or _has_own_mask(table)
            drafts.append(Draft(list(ground), may_have_outliers=not is_masked))
    return drafts


def series_in(file: File, table: Table, options: ReadOptions) -> list[Series]:
    """Return the series of a table that has one point to a row and numbers for its flags."""
    if not options.columns:
        roles = {parse_heading(column.name).role for column in table.columns}
        if _has_gaia_headings(table) and Role.WAVELENGTH not in roles:
            raise ReadError("this Gaia table lacks its wavelength column: export it again with one")
        if words := distortion_in((file.name,)):
            raise AmbiguousError(f"its name says `{words}`: is it plain reflectance?", "columns")
    return find_series(table, options.columns)


def is_gaia_table(table: Table, points: Points) -> bool:
    """Return whether a table's headings, header or wavelengths say that it is Gaia's."""
    if _has_gaia_headings(table) or states_a_release(table):
        return True
    return is_on_gaia_bands(points.wavelength)


def _has_own_mask(table: Table) -> bool:
    keyword, our_value = OWN_MASK
    return table.header.get(keyword) == our_value


def _has_gaia_headings(table: Table) -> bool:
    return any(parse_heading(column.name).is_gaias for column in table.columns)


def with_numeric_flags(table: Table) -> Table:
    """Return the table with flags such as `True` or `bad` turned into numbers."""
    if all(column.numeric for column in table.columns):
        return table
    columns = []
    for column in table.columns:
        is_flag = parse_heading(column.name).role is Role.FLAG
        columns.append(as_flag_column(column) if is_flag else column)
    return replace(table, columns=columns)


def _named_in(label: str) -> Asteroid | None:
    """Spectra side by side may be headed by their asteroids."""
    heading = parse_heading(label)
    if heading.role is Role.UNKNOWN and not heading.is_blank and len(label) > 1:
        return Asteroid.parse(label)
    return None


def _ground_spectra(
    file: File,
    table: Table,
    series: Series,
    points: Points,
    objects: Objects,
    source: str,
    options: ReadOptions,
) -> Iterator[Spectrum]:
    header = table.header
    notes = list(points.notes)
    if day := unread_date(header):
        notes.append(f"the date {day} is ambiguous: write it as 2005-05-10")
    history, damage = find_history(header)
    notes.append(damage)
    is_ours = _has_own_mask(table)
    flagged = points.has_no_weight
    if is_ours:
        notes += header.get("HISTORY", "").split("; ")
    elif series.flag:
        flagged, note = _flagged(series, points, table, options)
        notes.append(note)

    all_rows = objects.rows()
    for index, rows in enumerate(all_rows):
        ordered = _ordered(points, rows, flagged)
        spectrum = Spectrum(
            ordered.wavelength,
            ordered.values,
            ordered.errors,
            ordered.quality,
            source=f"{source} [{index + 1}]" if len(all_rows) > 1 else source,
            asteroid=objects.asteroids[index],
            parameters=parameters_in_row(objects.parameters, index),
            time=objects.times[index] or find_time(header, file.name),
            notes=tuple(filter(None, (*notes, *ordered.notes))),
            flux_unit=points.flux_unit,
            airmass=find_airmass(header),
            phase_angle=find_phase_angle(header),
            sun_distance=find_sun_distance(header),
            history=history,
        )
        if options.keep_outliers:
            spectrum = spectrum.unmasked()
        elif is_ours:
            spectrum = _with_own_mask(spectrum, points.wavelength[rows], points.flags[rows])
        yield spectrum


def _flagged(
    series: Series, points: Points, table: Table, options: ReadOptions
) -> tuple[Bools, str]:
    """Return the rows that the file marks as bad, and a note."""
    assert series.flag
    is_empty = is_placeholder(points.values) | points.has_no_weight
    try:
        flagged, note = flagged_points(series.flag, table, is_empty)
    except AmbiguousError:
        if not options.columns:
            raise
        flagged, note = None, f"column {series.flag.name} not used"
    if flagged is None:
        return points.has_no_weight, note
    return flagged | points.has_no_weight, note


def _with_own_mask(spectrum: Spectrum, wavelength: Floats, codes: Floats) -> Spectrum:
    """A file that AsterView wrote gives each point's `Quality`."""
    known = np.isin(codes, list(Quality)) & np.isin(wavelength, spectrum.wavelength)
    quality = spectrum.unmasked().quality.copy()
    places = np.searchsorted(spectrum.wavelength, wavelength[known])
    quality[places] = np.where(quality[places], quality[places], codes[known])
    return replace(spectrum, quality=quality)


def _ordered(points: Points, rows: NDArray[np.intp], flagged: Bools) -> OrderedPoints:
    if len(rows) > limits.MAX_POINTS:
        raise ReadError(f"it has more than {limits.MAX_POINTS:,} points in one spectrum")
    ordered = ordered_points(
        points.wavelength[rows], points.values[rows], points.errors[rows], flagged[rows]
    )
    usable = ordered.wavelength[ordered.quality != Quality.PLACEHOLDER.value]
    distinct = np.count_nonzero(usable[1:] != usable[:-1]) + 1
    if distinct < _FEWEST_POINTS:
        raise NotASpectrumError(f"not a spectrum: it has fewer than {_FEWEST_POINTS} usable points")
    if distinct < _FEWEST_DISTINCT_WAVELENGTHS * len(usable):
        note = "most wavelengths repeat: taken as one spectrum"
        return ordered._replace(notes=(*ordered.notes, note))
    return ordered
