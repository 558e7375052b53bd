"""Decide which columns are wavelength, reflectance and error, or say why that cannot be known."""

import re
from dataclasses import dataclass, replace

import numpy as np

from asterview.errors import AmbiguousError, NotASpectrumError, ReadError
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.readers.units import plausible_units
from asterview.spectra.cleaning import is_placeholder, median
from asterview.spectra.spectrum import Floats

_LARGEST_PLAIN_ERROR = 0.3
_LARGEST_ERROR_UNDER_A_NAME = 0.1
_MOST_NOTES = 3


@dataclass(frozen=True)
class Series:
    """The columns of one spectrum, or of many that lie one below the other."""

    wavelength: Column
    reflectance: Column
    error: Column | None = None
    flag: Column | None = None
    notes: tuple[str, ...] = ()


def find_series(table: Table, chosen: tuple[str, ...] = ()) -> list[Series]:
    if chosen:
        return [_chosen_series(table, chosen)]
    numeric = [c for c in table.columns if c.numeric and np.isfinite(c.values).any()]
    roles = _named_roles(numeric)
    if Role.WAVELENGTH not in roles:
        _refuse_other_tables(table, roles)
        roles[_find_wavelength(numeric, roles)] = Role.WAVELENGTH
    named_values = Role.REFLECTANCE in roles
    wavelength = numeric[roles.index(Role.WAVELENGTH)]

    series: list[Series] = []
    notes: list[str] = []
    loose: dict[Role, list[Column]] = {Role.ERROR: [], Role.FLAG: []}
    for column, role in zip(numeric, roles, strict=True):
        last = series[-1] if series and series[-1].wavelength is wavelength else None
        if role is Role.UNKNOWN:
            role = Role.OTHER if named_values else _infer_role(column, wavelength, last)
            if column.name and role is not Role.REFLECTANCE:
                fate = {Role.ERROR: "taken as the error", Role.WAVELENGTH: "taken as wavelength"}
                notes.append(f"column {column.name} {fate.get(role, 'not used')}")
        if role is Role.WAVELENGTH:
            wavelength = column
        elif role is Role.REFLECTANCE:
            series.append(Series(wavelength, column))
        elif role in loose:
            loose[role].append(column)
            if role is Role.ERROR and last and not last.error:
                series[-1] = replace(last, error=column)
    if not series:
        if any("mag" in column.name.lower() for column in numeric):
            raise ReadError("it holds magnitudes: convert them to reflectance as 10^(-0.4 mag)")
        raise NotASpectrumError("not a spectrum: it has wavelengths but no reflectance column")
    if len(series) > 1 and table.ragged:
        raise ReadError(
            "it holds several spectra, and blanks cannot show which of them a short row lacks: "
            "save it with commas or tabs"
        )
    # With one for each spectrum, they pair up in order wherever they stand.
    if len(loose[Role.ERROR]) == len(series):
        series = [replace(s, error=e) for s, e in zip(series, loose[Role.ERROR], strict=True)]
    if len(loose[Role.FLAG]) == len(series):
        series = [replace(s, flag=f) for s, f in zip(series, loose[Role.FLAG], strict=True)]
    return [replace(s, notes=tuple(notes[:_MOST_NOTES])) for s in series] if notes else series


def series_labels(series: list[Series]) -> list[str]:
    """What tells spectra side by side apart: the heading, or else the position."""
    names = [one.reflectance.name for one in series]
    if len(series) == 1:
        return [""]
    telling = all(names) and len(set(names)) == len(names)
    return names if telling else [f"spectrum {n}" for n in range(1, len(series) + 1)]


def _named_roles(columns: list[Column]) -> list[Role]:
    """Each heading's role, except where another column has a better claim to it."""
    headings = [parse_heading(column.name) for column in columns]
    roles = [heading.role for heading in headings]
    gaias = {heading.role for heading in headings if heading.is_gaias}
    # `normalised` beside `flux` is the result of the reduction, as `reflectance` would be.
    reduced = [re.search("refl|ratio|norm|^rel", h.key) is not None for h in headings]
    values = (Role.REFLECTANCE, Role.UNKNOWN)
    has_reduced = any(r and role in values for r, role in zip(reduced, roles, strict=True))
    for position, (column, heading) in enumerate(zip(columns, headings, strict=True)):
        role = heading.role
        is_flux = re.search("flux|counts|intensity", heading.key) and not reduced[position]
        if (role in gaias and not heading.is_gaias) or (is_flux and has_reduced):
            roles[position] = Role.OTHER
        elif role is Role.PARAMETER and not gaias and _varies_by_point(column.values):
            # As in `w r e`, or `wavelength albedo`.
            roles[position] = {"e": Role.ERROR, "albedo": Role.UNKNOWN}.get(heading.key, role)
    return roles


def _varies_by_point(values: Floats) -> bool:
    return bool(np.mean(values[1:] != values[:-1]) > 0.5) if len(values) > 1 else False


def _chosen_series(table: Table, chosen: tuple[str, ...]) -> Series:
    def find(key: str) -> Column:
        for position, column in enumerate(table.columns, 1):
            if key.strip().lower() in (str(position), column.name.lower()) and column.numeric:
                return column
        raise ReadError(f"it has no column of numbers called or numbered {key!r}")

    if len(chosen) not in (2, 3):
        raise ReadError("choose two or three columns: wavelength, reflectance and error")
    flags = [c for c in table.columns if c.numeric and parse_heading(c.name).role is Role.FLAG]
    error = find(chosen[2]) if len(chosen) == 3 else None
    return Series(find(chosen[0]), find(chosen[1]), error, flags[0] if len(flags) == 1 else None)


def _refuse_other_tables(table: Table, roles: list[Role]) -> None:
    text_columns = sum(not column.numeric for column in table.columns)
    if text_columns > 1 or len(roles) < 2 or Role.UNKNOWN not in roles:
        raise NotASpectrumError("not a spectrum: it has no wavelength column")


def _find_wavelength(numeric: list[Column], roles: list[Role]) -> int:
    """The first column that is not a row count, unless the values speak for another."""
    unknown = [i for i, role in enumerate(roles) if role is Role.UNKNOWN]
    if len(numeric) > 2 and len(unknown) > 1 and _counts_rows(numeric[unknown[0]].values):
        roles[unknown.pop(0)] = Role.OTHER
    first, *rest = unknown
    if _counts_rows(numeric[first].values):
        raise NotASpectrumError("not a spectrum: its first column counts rows or pixels")
    if not _is_axis(numeric[first].values):
        for other in rest:
            if _is_axis(numeric[other].values):
                raise AmbiguousError(
                    f"column {other + 1} looks more like wavelength than column {first + 1}",
                    "columns",
                )
    return first


def _counts_rows(values: Floats) -> bool:
    return bool(np.fmin.reduce(values) in (0, 1) and np.all(np.diff(np.sort(values)) == 1))


def _is_axis(values: Floats) -> bool:
    """Rising or falling in nearly every row, by steps that seldom change."""
    values = values[values > 0]
    if len(values) < 4 or not plausible_units(values):
        return False
    steps = np.diff(values)
    typical = median(steps)
    even = int(np.count_nonzero(np.abs(steps - typical) < 0.5 * abs(typical)))
    return even > 0.75 * len(steps)


def _infer_role(column: Column, wavelength: Column, last: Series | None) -> Role:
    """What an unnamed column is, from its values and the columns before it."""
    if last is None:
        return Role.REFLECTANCE
    values = column.values[~is_placeholder(column.values)]
    if not len(values) or (np.all(values == values.round()) and not _is_whole(last.reflectance)):
        looks_like_axis = len(values) and values.min() > 200 and _is_axis(column.values)
        return Role.WAVELENGTH if looks_like_axis else Role.OTHER  # Counts or flags.
    if _is_another_axis(column, wavelength):
        return Role.WAVELENGTH
    order = np.argsort(wavelength.values)
    previous = last.reflectance.values[order]
    previous = previous[~is_placeholder(previous)]
    if len(previous) < 2:
        return Role.OTHER
    if _is_copy(column.values, last.reflectance.values):
        return Role.OTHER  # A copy, in place of errors that were never computed.
    # The lower quartile, because a spliced-in part may have a dummy error of 1.
    size = np.sort(values)[len(values) // 4] / median(previous)
    if size > 0.25 and values.min() == values.max():
        return Role.OTHER  # A dummy error or weight.
    scatter = median(np.abs(np.diff(previous))) / median(previous)
    largest_error = _LARGEST_ERROR_UNDER_A_NAME if column.name else _LARGEST_PLAIN_ERROR
    if last.error is None and size < max(largest_error, 3 * scatter):
        return Role.ERROR
    if 0.5 < size < 2 or column.name:
        return Role.REFLECTANCE
    raise AmbiguousError(
        "its columns have no headings that say which is reflectance and which is error", "columns"
    )


def _is_copy(values: Floats, original: Floats) -> bool:
    alike = int(np.count_nonzero(np.abs(values - original) <= 3e-4 * np.abs(original)))
    return alike > 0.9 * len(values)


def _is_whole(column: Column) -> bool:
    values = column.values[np.isfinite(column.values)]
    return bool(np.all(values == values.round()))


def _is_another_axis(column: Column, wavelength: Column) -> bool:
    values = column.values
    if np.array_equal(values, wavelength.values, equal_nan=True):
        return True
    if column.name and parse_heading(wavelength.name).role is Role.WAVELENGTH:
        return False  # Another axis would be headed like the first.
    positive = values[values > 0]
    # A smooth red spectrum also rises steadily, but never by a factor this large from below 0.9.
    wide = positive.max() > 1.5 * positive.min() and (positive.min() < 0.9 or positive.min() > 200)
    return bool(wide) and _is_axis(values)
