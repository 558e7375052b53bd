"""Split a table's rows among the asteroids that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from asterview.errors import NotASpectrumError
from asterview.readers.headings import Role, parse_heading
from asterview.readers.series import Series
from asterview.readers.table import Column
from asterview.spectra.asteroid import Asteroid, tidy_name
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import NO_PARAMETERS, Floats
from asterview.spectra.times import parse_time, time_of_julian_date

_SHORTEST_RUN = 8
_NARROWEST_SPECTRUM = 0.25  # micron
# Our choices, as shares of the narrower run. A telluric gap takes a tenth of an infrared spectrum.
_SAME_RANGE, _WIDEST_GAP = 0.93, 0.35


@dataclass(frozen=True)
class Objects:
    """`index` gives each row's asteroid, or -1 for a row without a wavelength."""

    index: NDArray[np.intp]
    asteroids: list[Asteroid]
    parameters: list[Mapping[str, float]]
    times: list[date | None]

    def rows(self) -> list[NDArray[np.intp]]:
        if len(self.asteroids) == 1:
            return [np.flatnonzero(self.index == 0)]
        order = np.argsort(self.index, kind="stable")
        starts = np.searchsorted(self.index[order], np.arange(len(self.asteroids)))
        return np.split(order, starts)[1:]


def find_objects(series: Series, wavelength: Floats, default: Asteroid, is_gaia: bool) -> Objects:
    """Split a series' rows by its key columns, or else where its wavelengths start again."""
    rows = np.flatnonzero(np.isfinite(wavelength))
    if not len(rows):
        raise NotASpectrumError("not a spectrum: it has no usable wavelengths")
    by_role: dict[Role, list[Column]] = {}
    for role, column in series.keys:
        by_role.setdefault(role, []).append(column)
    stacked = _stacked_spectra(wavelength[rows]) if not is_gaia else None
    if stacked is not None and not stacked[-1] and not by_role:
        return Objects(np.isfinite(wavelength) - 1, [default], [NO_PARAMETERS], [None])
    numbers = [column for column in by_role.get(Role.NUMBER, []) if column.numeric]
    number = max(numbers, key=lambda column: "mp" in column.name.lower(), default=None)
    if number is not None and _codes(number, rows).max() + 1 == len(rows):
        number = None  # A value per row numbers the points, not the objects.
    name = next(iter(by_role.get(Role.NAME, [])), None)
    times = by_role.get(Role.TIME, [])
    if not is_gaia:
        name = name and _filled_down(name)
        times = list(map(_filled_down, times))
        # A blank number beside a new name is an unnumbered asteroid, and is not filled.
        number = number if name or not number else _filled_down(number)

    # A name tells objects apart only where there is no number, since its spelling may vary.
    unnumbered = rows if number is None else rows[~(number.values[rows] > 0)]
    keys = [(key, rows) for key in (*by_role.get(Role.IDENTIFIER, [])[:1], *times, number)]
    group = np.zeros(len(wavelength), dtype=np.intp)
    for key, where in (*keys, (name, unnumbered)):
        # Where each group would have too few points, the column is about points, not spectra.
        if key and len(where) and 3 * (codes := _codes(key, where)).max() < len(rows):
            group *= codes.max() + 2
            group[where] += codes + 1
    if stacked is not None and not np.ptp(group[rows]):
        group[rows] = stacked

    _, firsts, codes = np.unique(group[rows], return_index=True, return_inverse=True)
    in_file_order = np.argsort(firsts)
    firsts = rows[firsts[in_file_order]]
    index = np.full(len(wavelength), -1, dtype=np.intp)
    index[rows] = np.argsort(in_file_order)[codes]

    blank = [0] * len(firsts), [""] * len(firsts)
    known = (
        c.values[firsts].tolist() if c else b for c, b in zip((number, name), blank, strict=True)
    )
    # What the header says of the object may hold for the first spectrum alone.
    unnamed = default if len(firsts) == 1 else Asteroid()
    return Objects(
        index,
        [_asteroid(*pair) or unnamed for pair in zip(*known, strict=True)],
        _parameters(by_role.get(Role.PARAMETER, []), firsts),
        [_time(times, row) for row in firsts.tolist()] if times else [None] * len(firsts),
    )


def _stacked_spectra(wavelength: Floats) -> NDArray[np.intp]:
    """Number the runs of rows that each cover the same wavelengths again.

    Segments that overlap only at their ends stay one spectrum, and so do shuffled rows.
    """
    steps = np.diff(wavelength)
    starts = np.flatnonzero(steps * np.sign(steps).sum() < 0) + 1
    is_first_row = np.zeros(len(wavelength), dtype=np.intp)
    if not len(starts) or np.diff([0, *starts, len(wavelength)]).min() < _SHORTEST_RUN:
        return is_first_row
    runs = np.split(wavelength, starts)
    for start, (before, after) in zip(starts, pairwise(runs), strict=True):
        is_first_row[start] = _cover_the_same(before, after)
    return np.cumsum(is_first_row)


def _cover_the_same(one: Floats, other: Floats) -> bool:
    """Whether the narrower run lies inside the wider one, and not in a gap between its segments."""
    narrow, wide = sorted((np.sort(one), np.sort(other)), key=np.ptp)
    span = narrow[-1] - narrow[0]
    overlap = min(narrow[-1], wide[-1]) - max(narrow[0], wide[0])
    gaps = np.diff(wide[(wide >= narrow[0]) & (wide <= narrow[-1])], prepend=narrow[0])
    is_inside = overlap > _SAME_RANGE * span
    has_no_gap = len(gaps) > 0 and max(gaps.max(), span - gaps.sum()) < _WIDEST_GAP * span
    return bool(span > _NARROWEST_SPECTRUM and is_inside and has_no_gap)


def _filled_down(column: Column) -> Column:
    """Spreadsheets often name an object on its first row only."""
    filled = np.isfinite(column.values) if column.numeric else column.values != ""
    above = np.maximum.accumulate(np.where(filled, np.arange(len(filled)), 0))
    return replace(column, values=column.values[above])


def _time(columns: list[Column], row: int) -> date | None:
    """From a Julian date, or from a date and a time of day in one column or two."""
    for column in columns:
        if column.numeric and (moment := time_of_julian_date(column.values[row])):
            is_julian = "jd" in column.name.lower() or column.values[row] % 1 > 0
            if is_julian:
                return moment
    cells = [f"{c.values[row]:.0f}" if c.numeric else str(c.values[row]) for c in columns]
    return parse_time(" ".join(cells)) or next(filter(None, map(parse_time, cells)), None)


def _codes(column: Column, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    import pandas as pd

    return pd.factorize(column.values[rows], use_na_sentinel=False)[0]


def _asteroid(number: float, name: str | float) -> Asteroid | None:
    if not isinstance(name, str):  # A `name` or `asteroid` column may hold numbers.
        number, name = number or name, ""
    if 0 < number < 1e8:
        return Asteroid(int(number), tidy_name(name))
    return Asteroid.parse(name) if name.strip() else None


def _parameters(columns: list[Column], firsts: NDArray[np.intp]) -> list[Mapping[str, float]]:
    values = {}
    for column in columns:
        if column.numeric:
            key = parse_heading(column.name).parameter
            values[key] = PARAMETERS[key].plausible(column.values[firsts]).tolist()
    if not values:
        return [NO_PARAMETERS] * len(firsts)
    return [
        {key: value for key, value in zip(values, row, strict=True) if not np.isnan(value)}
        for row in zip(*values.values(), strict=True)
    ]
