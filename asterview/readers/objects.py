"""Split a table's rows among the asteroids that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from asterview.errors import NotASpectrumError
from asterview.readers.columns import Series
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.spectra.asteroid import Asteroid, tidy_name
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import NO_PARAMETERS, Floats
from asterview.spectra.times import parse_time


@dataclass(frozen=True)
class Objects:
    """`index` gives each row's asteroid, or -1 for a row without a wavelength."""

    index: NDArray[np.intp]
    asteroids: list[Asteroid]
    parameters: list[Mapping[str, float]]
    times: list[date | None]

    def rows(self) -> list[NDArray[np.intp]]:
        order = np.argsort(self.index, kind="stable")
        starts = np.searchsorted(self.index[order], np.arange(len(self.asteroids)))
        return np.split(order, starts)[1:]


def find_objects(table: Table, series: Series, wavelength: Floats, default: Asteroid) -> Objects:
    rows = np.flatnonzero(np.isfinite(wavelength))
    if not len(rows):
        raise NotASpectrumError("not a spectrum: it has no usable wavelengths")
    spectral = (series.wavelength, series.reflectance, series.error)
    by_role: dict[Role, list[Column]] = {}
    for column in table.columns:
        if not any(column is other for other in spectral):
            by_role.setdefault(parse_heading(column.name).role, []).append(column)
    number = next((c for c in by_role.get(Role.NUMBER, []) if c.numeric), None)
    name = next(iter(by_role.get(Role.NAME, [])), None)
    time = next((c for c in by_role.get(Role.TIME, []) if not c.numeric), None)
    identifier = next(iter(by_role.get(Role.IDENTIFIER, [])), None)

    if number is not None and _codes(number, rows).max() + 1 == len(rows):
        number = None  # A value per row numbers the points, not the objects.
    # A name tells objects apart only where there is no number, since its spelling may vary.
    unnumbered = rows if number is None else rows[~(number.values[rows] > 0)]
    group = np.zeros(len(wavelength), dtype=np.intp)
    for key, where in ((identifier, rows), (time, rows), (number, rows), (name, unnumbered)):
        if key is not None and len(where) and (codes := _codes(key, where)).max() + 1 < len(rows):
            group *= codes.max() + 2
            group[where] += codes + 1
    group = np.unique(group[rows], return_inverse=True)[1]
    firsts = np.unique(group, return_index=True)[1]
    in_file_order = np.argsort(firsts)
    firsts = rows[firsts[in_file_order]]
    index = np.full(len(wavelength), -1, dtype=np.intp)
    index[rows] = np.argsort(in_file_order)[group]

    numbers = number.values[firsts].tolist() if number else [0] * len(firsts)
    names = name.values[firsts].tolist() if name else [""] * len(firsts)
    unnamed = default if len(firsts) == 1 else Asteroid()
    asteroids = [_asteroid(*pair) or unnamed for pair in zip(numbers, names, strict=True)]
    times = [parse_time(str(time.values[row])) if time else None for row in firsts]
    return Objects(index, asteroids, _parameters(by_role.get(Role.PARAMETER, []), firsts), times)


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
