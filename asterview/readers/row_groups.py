"""Split a table's rows among the asteroids that it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

import numpy as np

from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column
from asterview.spectra.asteroid import LARGEST_NUMBER, Asteroid, tidy_name
from asterview.spectra.block_sequence import Positions
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import Floats
from asterview.spectra.times import parse_time, time_of_julian_date

Keys = Sequence[tuple[Role, Column]]
"""The columns that give each row's asteroid, time or parameters."""

# These are our choices.
_FEWEST_POINTS_IN_A_GROUP = 3  # On average. With fewer, a column is about points, not spectra.
_SHORTEST_RUN = 8  # In rows. Shorter runs of wavelengths mean that the rows are shuffled.
_NARROWEST_SPECTRUM = 0.25  # Micron.
# As shares of the narrower run. A telluric gap takes a tenth of an infrared spectrum.
_SAME_RANGE = 0.93
_WIDEST_GAP = 0.35


@dataclass(frozen=True)
class Objects:
    """The objects of a table, in the order in which they first appear.

    Attributes
    ----------
    index
        Each row's object, or -1 for a row without a wavelength.
    asteroids, times
        One for each object.
    parameters
        By key, a value for each object. It is NaN where the table gives none.
    """

    index: Positions
    asteroids: list[Asteroid]
    parameters: Mapping[str, Floats]
    times: list[date | None]

    def rows(self) -> list[Positions]:
        """Return the rows of each object."""
        if len(self.asteroids) == 1:
            return [(self.index == 0).nonzero()[0]]
        order = np.argsort(self.index, kind="stable")
        starts = np.searchsorted(self.index[order], np.arange(len(self.asteroids)))
        return np.split(order, starts)[1:]


@dataclass(frozen=True)
class _Identity:
    """The columns that can tell one object's rows from another's."""

    identifier: Column | None
    number: Column | None
    name: Column | None
    times: list[Column]


def find_objects(keys: Keys, wavelength: Floats, default: Asteroid) -> Objects:
    """Split ground-based rows by their keys, or else where their wavelengths start again.

    Parameters
    ----------
    keys, wavelength
        The table's. At least one row has a wavelength.
    default
        The asteroid of a table that holds one object and does not name it.
    """
    (rows,) = np.isfinite(wavelength).nonzero()
    stacked = _stacked_spectra(wavelength[rows])
    index = np.full(len(wavelength), -1, dtype=np.intp)
    if not keys and stacked[-1] == 0:
        index[rows] = 0
        return Objects(index, [default], {}, [None])

    identity = _with_blanks_filled(_identity_in(keys, rows, len(rows)))
    groups = _groups(identity, rows, len(rows))
    if np.ptp(groups) == 0:
        groups = stacked
    index[rows], firsts = _in_order_of_appearance(groups)
    return _objects(index, rows[firsts], identity, keys, default)


def find_gaia_objects(keys: Keys, row_count: int, point_count: int, default: Asteroid) -> Objects:
    """Split the rows of a Gaia table by their keys.

    Parameters
    ----------
    keys, row_count
        The table's keys, in which one row may stand for all those that repeat it.
    point_count
        How many rows they stand for.
    default
        As for `find_objects`.
    """
    rows = np.arange(row_count)
    identity = _identity_in(keys, rows, point_count)
    index, firsts = _in_order_of_appearance(_groups(identity, rows, point_count))
    return _objects(index, firsts, identity, keys, default)


def _with_role(keys: Keys, wanted: Role) -> list[Column]:
    return [column for role, column in keys if role is wanted]


def _identity_in(keys: Keys, rows: Positions, point_count: int) -> _Identity:
    numbers = [column for column in _with_role(keys, Role.NUMBER) if column.numeric]
    # Of several, the minor planet's is the one whose heading says so, as `number_mp` does.
    number = max(numbers, key=lambda column: "mp" in column.name.lower(), default=None)
    if number and _codes(number, rows).max() + 1 == point_count:
        number = None  # A value per row numbers the points, not the objects.
    return _Identity(
        identifier=next(iter(_with_role(keys, Role.IDENTIFIER)), None),
        number=number,
        name=next(iter(_with_role(keys, Role.NAME)), None),
        times=_with_role(keys, Role.TIME),
    )


def _with_blanks_filled(identity: _Identity) -> _Identity:
    """Spreadsheets often name an object on its first row only."""
    identity = replace(identity, times=[_filled_down(column) for column in identity.times])
    if identity.name:
        # A blank number beside a new name is an unnumbered asteroid, and is not filled.
        return replace(identity, name=_filled_down(identity.name))
    if identity.number:
        return replace(identity, number=_filled_down(identity.number))
    return identity


def _filled_down(column: Column) -> Column:
    is_filled = np.isfinite(column.values) if column.numeric else column.values != ""
    last_filled = np.maximum.accumulate(np.where(is_filled, np.arange(len(is_filled)), 0))
    return replace(column, values=column.values[last_filled])


def _groups(identity: _Identity, rows: Positions, point_count: int) -> Positions:
    """Return a code for each of `rows`, which is the same for those of one object."""
    groups = np.zeros(len(rows), dtype=np.intp)

    def split_by(column: Column | None, places: Positions) -> None:
        if column is None or not len(places):
            return
        codes = _codes(column, rows[places])
        if _FEWEST_POINTS_IN_A_GROUP * codes.max() < point_count:
            groups[:] *= codes.max() + 2
            groups[places] += codes + 1

    everywhere = np.arange(len(rows))
    for column in (identity.identifier, *identity.times, identity.number):
        split_by(column, everywhere)
    # A name tells objects apart only where there is no number, since its spelling may vary.
    unnumbered = everywhere
    if identity.number:
        unnumbered = np.flatnonzero(~(identity.number.values[rows] > 0))
    split_by(identity.name, unnumbered)
    return groups


def _codes(column: Column, rows: Positions) -> Positions:
    import pandas as pd

    return pd.factorize(column.values[rows], use_na_sentinel=False)[0]


def _in_order_of_appearance(groups: Positions) -> tuple[Positions, Positions]:
    """Number groups as they first appear. Return those numbers, and where each first stands."""
    _, firsts, codes = np.unique(groups, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return np.argsort(order)[codes], firsts[order]


def _objects(
    index: Positions, firsts: Positions, identity: _Identity, keys: Keys, default: Asteroid
) -> Objects:
    """Describe each object by its first row."""
    count = len(firsts)
    numbers = identity.number.values[firsts].tolist() if identity.number else [0] * count
    names = identity.name.values[firsts].tolist() if identity.name else [""] * count
    # What the header says of the object may hold for the first spectrum alone.
    unnamed = default if count == 1 else Asteroid()
    asteroids = [asteroid or unnamed for asteroid in map(_asteroid, numbers, names)]

    parameters = {}
    for column in _with_role(keys, Role.PARAMETER):
        if column.numeric:
            key = parse_heading(column.name).parameter
            parameters[key] = PARAMETERS[key].plausible(column.values[firsts])

    times: list[date | None] = [None] * count
    if identity.times:
        times = [_time(identity.times, row) for row in firsts.tolist()]
    return Objects(index, asteroids, parameters, times)


def _asteroid(number: float, name: str | float) -> Asteroid | None:
    if not isinstance(name, str):  # A `name` or `asteroid` column may hold numbers.
        number = number or name
        name = ""
    if 0 < number < LARGEST_NUMBER:
        return Asteroid(int(number), tidy_name(name))
    return Asteroid.parse(name) if name.strip() else None


def _time(columns: list[Column], row: int) -> date | None:
    """Read a Julian date, or a date and a time of day in one column or two."""
    cells = []
    for column in columns:
        value = column.values[row]
        if not column.numeric:
            cells.append(str(value))
            continue
        moment = time_of_julian_date(value)
        if moment and ("jd" in column.name.lower() or value % 1 > 0):
            return moment
        cells.append(f"{value:.0f}")
    for text in (" ".join(cells), *cells):
        if time := parse_time(text):
            return time
    return None


def _stacked_spectra(wavelength: Floats) -> Positions:
    """Number the runs of rows that each cover the same wavelengths again.

    Segments that overlap only at their ends stay one spectrum, and so do shuffled rows.
    """
    steps = wavelength[1:] - wavelength[:-1]
    is_first_row = np.zeros(len(wavelength), dtype=np.intp)
    if not np.count_nonzero(steps < 0):
        return is_first_row
    usual_direction = np.sign(steps).sum()
    starts = (steps * usual_direction < 0).nonzero()[0] + 1
    if np.diff([0, *starts, len(wavelength)]).min() < _SHORTEST_RUN:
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
