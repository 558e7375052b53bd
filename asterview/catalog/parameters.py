"""Asteroids' parameters, from the tables held and the replies cached."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from asterview.catalog.datasets import DATASETS
from asterview.catalog.index import IN_LIST, Index, Key, as_list, indexes, key_of
from asterview.catalog.keyed_numbers import Wanted, keyed_numbers
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.parameters import ORBIT, PARAMETERS, STORED, stored_behind, with_derived
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.spectrum_columns import BandBlock, Spectra

if TYPE_CHECKING:
    from astropy.units import Quantity

_DEGREES = "°"
_ONLY_NAMES = {key for key, dataset in DATASETS.items() if dataset.reader == "read_names"}
_SOURCES = f"SELECT key, sources FROM sources WHERE key {IN_LIST}"
_STAND_IN_ORBITS = Wanted("proper", ORBIT, "stands_in")
_MANY_ASTEROIDS = 4000  # Our choice, just under what the classifier takes of Gaia at once.


@dataclass(frozen=True)
class Fact:
    """The value of one of an asteroid's parameters, with its error and its source.

    Attributes
    ----------
    value : float
        The value, in `unit`.
    source : str
        The table that gave it.
    assumed : bool
        Whether the value was assumed and not measured. The models ignore such a value.
    note : str
        What the table says of it, such as a period's quality or its own source.
    error : float or None
        One standard deviation, where the table gives it.
    unit : str
        Such as "km". It is empty for a pure number.

    Examples
    --------
    >>> fact = asterview.Fact(525.4, "Small-Body Database", error=0.1, unit="km")
    >>> fact.value, fact.error, fact.unit
    (525.4, 0.1, 'km')
    >>> fact.source, fact.assumed, fact.note
    ('Small-Body Database', False, '')
    >>> print(fact)
    525.4 ± 0.1 km
    """

    value: float
    source: str
    assumed: bool = False
    note: str = ""
    error: float | None = None
    unit: str = ""

    @property
    def origin(self) -> str:
        """Whether the value was measured or assumed, and by whom, in words.

        Examples
        --------
        >>> asterview.Fact(0.2, "Lightcurve Database", assumed=True).origin
        'assumed, Lightcurve Database'
        """
        parts = ["assumed" if self.assumed else "measured", self.source, self.note]
        return ", ".join(part for part in parts if part)

    @property
    def quantity(self) -> "Quantity":
        """The value as an astropy quantity.

        Examples
        --------
        >>> asterview.Fact(5.342, "Lightcurve Database", unit="h").quantity.to("min")
        <Quantity 320.52 min>
        """
        from astropy.units import Quantity

        return Quantity(self.value, self.unit.replace(_DEGREES, "deg"))

    def __str__(self) -> str:
        """Return the value to four digits, with its error if that shows in them."""
        text = f"{self.value:.4g}"
        if self.error and self.value:
            decimals = 3 - math.floor(math.log10(abs(self.value)))
            if round(self.error, decimals):
                text += f" ± {round(self.error, decimals):g}"
        if self.unit in ("", _DEGREES):
            return text + self.unit
        return f"{text} {self.unit}"


def facts_of(asteroids: Sequence[Asteroid]) -> list[dict[str, Fact]]:
    """Return, for each asteroid, each parameter's first measured value, or else an assumed one."""
    best: dict[Key, dict[str, Fact]] = {key_of(asteroid): {} for asteroid in asteroids}
    ranks: dict[tuple[Key, str], tuple[bool, ...]] = {}
    asked = as_list(best)
    for index in indexes("parameters", own_tables_giving=STORED):
        query = (
            f"SELECT key, {_assumed_bits(index)}, period_note, errors, {', '.join(STORED)} "
            f"FROM bodies WHERE key {IN_LIST} ORDER BY rowid"
        )
        rows = index.rows(query, asked)
        sources = dict(index.rows_if_held("sources", _SOURCES, asked)) if rows else {}
        for key, *row in rows:
            for parameter, fact in _facts_in(row, index.title, sources.get(key)):
                rank = _rank(parameter, fact, index)
                if rank > ranks.get((key, parameter), ()):
                    ranks[key, parameter] = rank
                    best[key][parameter] = fact

    without_orbit = [key for key, facts in best.items() if facts.keys().isdisjoint(ORBIT)]
    for source, positions, orbits in _stand_in_orbits(without_orbit):
        for position, elements in zip(positions.tolist(), orbits.tolist(), strict=True):
            for parameter, value in zip(ORBIT, elements, strict=True):
                fact = Fact(value, source, note="proper element", unit=PARAMETERS[parameter].unit)
                best[without_orbit[position]][parameter] = fact
    return [_in_stored_order(best[key_of(asteroid)]) for asteroid in asteroids]


def _facts_in(
    row: Sequence[Any], title: str, stored_sources: str | None
) -> Iterator[tuple[str, Fact]]:
    assumed_bits, period_note, stored_errors, *values = row
    errors = json.loads(stored_errors) if stored_errors else {}
    notes = json.loads(stored_sources) if stored_sources else {"period": period_note}
    for bit, (parameter, value) in enumerate(zip(STORED, values, strict=True)):
        if value is None:
            continue
        fact = Fact(
            value,
            title,
            assumed=bool(assumed_bits >> bit & 1),
            note=notes.get(parameter, ""),
            error=errors.get(parameter),
            unit=PARAMETERS[parameter].unit,
        )
        yield parameter, fact


def _rank(parameter: str, fact: Fact, index: Index) -> tuple[bool, ...]:
    """Rank a measured value highest, then the user's, then a period that has its quality."""
    has_quality = parameter == "period" and bool(fact.note) and not index.is_own
    return not fact.assumed, index.is_own, has_quality


def _stand_in_orbits(
    keys: Sequence[Key], in_bulk: bool = False
) -> Iterator[tuple[str, Positions, Floats]]:
    """Yield each table that offers proper elements as orbits: its title, and `keyed_numbers`.

    The last for a key wins.
    """
    for index in reversed(indexes(own_tables_giving=["proper elements"]) if keys else []):
        yield index.title, *keyed_numbers(index, _STAND_IN_ORBITS, keys, in_bulk)


def _in_stored_order(facts: dict[str, Fact]) -> dict[str, Fact]:
    return {parameter: facts[parameter] for parameter in STORED if parameter in facts}


def _assumed_bits(index: Index) -> str:
    """Return SQL for a number that has a bit set for each parameter which was not measured.

    The LCDB ties each diameter to its albedo through H, whatever source it names for the diameter
    (its README, section 3.1.2). So a diameter beside an assumed albedo is assumed too.
    """
    if index.dataset != "lcdb":
        return "assumed"
    albedo_is_assumed = f"(albedo IS NOT NULL AND assumed >> {STORED.index('albedo')} & 1)"
    return f"(assumed | ({albedo_is_assumed} << {STORED.index('diameter')}))"


def tabled_values(
    asteroids: Sequence[Asteroid], keys: Sequence[str], as_listed_in: str = ""
) -> Floats:
    """Return the measured values of many asteroids' stored parameters.

    Parameters
    ----------
    asteroids, keys
        The rows and the columns of the answer, which is NaN where nothing was measured.
    as_listed_in
        The one data set to read. Its assumed values are then given too.
    """
    values = np.full((len(asteroids), len(keys)), np.nan)
    if not keys:
        return values
    filed_under = object_array(map(key_of, asteroids))
    in_bulk = len(asteroids) >= _MANY_ASTEROIDS
    for index in indexes("parameters", own_tables_giving=keys):
        if (as_listed_in and index.dataset != as_listed_in) or index.dataset in _ONLY_NAMES:
            continue
        incomplete = np.flatnonzero(np.isnan(values @ np.ones(len(keys))))
        if not len(incomplete):
            break
        wanted = _values_wanted(index, keys, with_assumed=bool(as_listed_in))
        positions, found = keyed_numbers(index, wanted, filed_under[incomplete].tolist(), in_bulk)
        # Of an asteroid's repeated rows the first comes last, so that it overwrites the others.
        rows = incomplete[positions[::-1]]
        found = found[::-1]
        for column in range(len(keys)):
            given = found[:, column]
            fills = np.isnan(values[rows, column]) & np.isfinite(given)
            values[rows[fills], column] = given[fills]
    if not as_listed_in:
        _fill_in_orbits(values, filed_under, keys, in_bulk)
    return values


def _fill_in_orbits(
    values: Floats, filed_under: NDArray[np.object_], keys: Sequence[str], in_bulk: bool
) -> None:
    """Give the asteroids that have no orbit any proper elements that stand in for one."""
    columns = [column for column, key in enumerate(keys) if key in ORBIT]
    if not columns:
        return
    rows = np.flatnonzero(np.isnan(values[:, columns]).all(axis=1))
    for _, positions, orbits in _stand_in_orbits(filed_under[rows].tolist(), in_bulk):
        for column in columns:
            values[rows[positions], column] = orbits[:, ORBIT.index(keys[column])]


def _values_wanted(index: Index, keys: Sequence[str], with_assumed: bool) -> Wanted:
    """Return SQL for some parameters' values, in the rows that have any."""
    assumed = "0" if with_assumed else _assumed_bits(index)
    values = [f"CASE WHEN {assumed} >> {STORED.index(key)} & 1 = 0 THEN {key} END" for key in keys]
    has_any = f"coalesce({', '.join(values)}, NULL) IS NOT NULL"
    return Wanted("bodies", tuple(values), has_any)


def parameters_of(spectra: Sequence[Spectrum], keys: Sequence[str]) -> Floats:
    """Return spectra by `keys`: a value that came with the spectrum, or else the tables'."""
    stored = stored_behind(keys)
    spectra = Spectra.of(spectra)
    values = tabled_values(spectra.asteroids, stored)
    for block, rows, positions in spectra.parts():
        if isinstance(block, BandBlock):
            for key in block.parameters.keys() & stored:
                given = block.parameters[key][rows]
                is_given = ~np.isnan(given)
                values[positions[is_given], stored.index(key)] = given[is_given]
            continue
        for row, position in zip(rows.tolist(), positions.tolist(), strict=True):
            for key in block[row].parameters.keys() & stored:
                values[position, stored.index(key)] = block[row].parameters[key]
    return with_derived(dict(zip(stored, values.T, strict=True)), keys, len(spectra))
