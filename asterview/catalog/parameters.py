"""Asteroids' parameters, from the tables held and the replies cached."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from asterview.catalog.index import IN_LIST, Index, Key, as_list, indexes, key_of
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import PARAMETERS, STORED, stored_behind, with_derived
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra

if TYPE_CHECKING:
    from astropy.units import Quantity

_DEGREES = "°"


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
        Whether the table assumed the value. No model is given such a value.
    note : str
        What the table says of it, such as a period's quality.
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
    for index in indexes("parameters"):
        query = (
            f"SELECT key, {_assumed_bits(index)}, period_note, errors, {', '.join(STORED)} "
            f"FROM bodies WHERE key {IN_LIST} ORDER BY rowid"
        )
        for key, *row in index.rows(query, as_list(best)):
            facts = best[key]
            for parameter, fact in _facts_in(row, index.title):
                if parameter not in facts or _rank(fact) > _rank(facts[parameter]):
                    facts[parameter] = fact
    return [_in_stored_order(best[key_of(asteroid)]) for asteroid in asteroids]


def _facts_in(row: Sequence[Any], source: str) -> Iterator[tuple[str, Fact]]:
    assumed_bits, period_note, stored_errors, *values = row
    errors = json.loads(stored_errors) if stored_errors else {}
    for bit, (parameter, value) in enumerate(zip(STORED, values, strict=True)):
        if value is None:
            continue
        fact = Fact(
            value,
            source,
            assumed=bool(assumed_bits >> bit & 1),
            note=period_note if parameter == "period" else "",
            error=errors.get(parameter),
            unit=PARAMETERS[parameter].unit,
        )
        yield parameter, fact


def _rank(fact: Fact) -> tuple[bool, bool]:
    """Rank a measured value highest, and of two periods the one that comes with its quality."""
    return not fact.assumed, bool(fact.note)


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
    wanted = [key_of(asteroid) for asteroid in asteroids]
    for index in indexes("parameters"):
        if as_listed_in and index.dataset != as_listed_in:
            continue
        incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
        asked = as_list(wanted[row] for row in incomplete.tolist())
        query = _values_query(index, keys, with_assumed=bool(as_listed_in))
        found = np.array(index.rows(query, asked), dtype=np.float64).reshape(-1, 1 + len(keys))
        rows = incomplete[found[:, 0].astype(np.intp)]
        for column, given in enumerate(found[:, 1:].T):
            fills = np.isnan(values[rows, column]) & np.isfinite(given)
            values[rows[fills], column] = given[fills]
    return values


def _values_query(index: Index, keys: Sequence[str], with_assumed: bool) -> str:
    """Return SQL for each asked asteroid's position in the list, and its values.

    Of an asteroid's repeated rows the first comes last, so that it overwrites the others.
    """
    assumed = "0" if with_assumed else _assumed_bits(index)
    columns = ", ".join(
        f"CASE WHEN {assumed} >> {STORED.index(key)} & 1 = 0 THEN {key} END" for key in keys
    )
    return (
        f"SELECT asked.key, {columns} FROM json_each(?) AS asked "
        "CROSS JOIN bodies ON bodies.key = asked.value "
        f"WHERE coalesce({columns}, NULL) IS NOT NULL ORDER BY bodies.rowid DESC"
    )


def parameters_of(spectra: Sequence[Spectrum], keys: Sequence[str]) -> Floats:
    """Return spectra by `keys`: a value that came with the spectrum, or else the tables'."""
    stored = stored_behind(keys)
    spectra = Spectra.of(spectra)
    values = tabled_values(spectra.asteroids, stored)
    for row, own in enumerate(spectra.column("parameters").tolist()):
        for key, value in own.items():
            if key in stored:
                values[row, stored.index(key)] = value
    return with_derived(dict(zip(stored, values.T, strict=True)), keys, len(spectra))
