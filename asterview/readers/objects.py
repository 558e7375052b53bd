"""Split a table's rows among the asteroids that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.errors import NotASpectrumError
from asterview.readers.columns import Series
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.spectra.asteroid import Asteroid, tidy_name
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import NO_PARAMETERS, Floats


@dataclass(frozen=True)
class Objects:
    """`index` gives each row's asteroid, or -1 for a row without a wavelength."""

    index: NDArray[np.intp]
    asteroids: list[Asteroid]
    parameters: list[Mapping[str, float]]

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
    identifier = next(iter(by_role.get(Role.IDENTIFIER, [])), None)

    group = np.zeros(len(rows), dtype=np.intp)
    for key in (identifier, number, name):
        if key is not None:
            codes = _codes(key, rows)
            if codes.max() + 1 < len(rows):  # A value per row numbers the points, not objects.
                group = np.unique(group * (codes.max() + 1) + codes, return_inverse=True)[1]
            elif key is number:
                number = None
    firsts = np.unique(group, return_index=True)[1]
    in_file_order = np.argsort(firsts)
    firsts = rows[firsts[in_file_order]]
    index = np.full(len(wavelength), -1, dtype=np.intp)
    index[rows] = np.argsort(in_file_order)[group]

    numbers = number.values[firsts].tolist() if number else [0] * len(firsts)
    names = name.values[firsts].tolist() if name else [""] * len(firsts)
    unnamed = default if len(firsts) == 1 else Asteroid()
    asteroids = [_asteroid(*pair) or unnamed for pair in zip(numbers, names, strict=True)]
    return Objects(index, asteroids, _parameters(by_role.get(Role.PARAMETER, []), firsts))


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
