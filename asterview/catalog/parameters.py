"""Asteroids' parameters, from the tables held and the replies cached."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.catalog.index import Index, as_list, indexes, key_of
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import STORED, stored_behind, with_derived
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra


@dataclass(frozen=True)
class Fact:
    """One parameter's value. No model is given one that is `assumed`."""

    value: float
    source: str
    assumed: bool = False
    note: str = ""

    @property
    def origin(self) -> str:
        kind = "assumed" if self.assumed else "measured"
        return ", ".join(filter(None, (kind, self.source, self.note)))


def facts_of(asteroid: Asteroid) -> dict[str, Fact]:
    """Each parameter's first measured value, or else its first assumed one."""
    facts: dict[str, Fact] = {}
    for index in indexes("parameters"):
        columns = ", ".join((_assumed_bits(index), "period_note", *STORED))
        query = f"SELECT {columns} FROM bodies WHERE key = ?"
        for assumed, period_note, *values in index.rows(query, key_of(asteroid)):
            for bit, (key, value) in enumerate(zip(STORED, values, strict=True)):
                if value is not None:
                    note = period_note if key == "period" else ""
                    fact = Fact(value, index.title, bool(assumed >> bit & 1), note)
                    if key not in facts or _is_better(fact, facts[key]):
                        facts[key] = fact
    return {key: facts[key] for key in STORED if key in facts}


def _assumed_bits(index: Index) -> str:
    """SQL for a number that has a bit set for each parameter which was not measured.

    The LCDB ties each diameter to its albedo through H, whatever source it names for the diameter
    (its README, section 3.1.2). So a diameter beside an assumed albedo is assumed too.
    """
    if index.dataset != "lcdb":
        return "assumed"
    albedo_is_assumed = f"(albedo IS NOT NULL AND assumed >> {STORED.index('albedo')} & 1)"
    return f"(assumed | ({albedo_is_assumed} << {STORED.index('diameter')}))"


def _is_better(fact: Fact, other: Fact) -> bool:
    """Of two periods, the one that comes with its quality."""
    return (not fact.assumed, bool(fact.note)) > (not other.assumed, bool(other.note))


def tabled_values(
    asteroids: Sequence[Asteroid], keys: Sequence[str], as_listed_in: str = ""
) -> Floats:
    """Asteroids by stored parameters, NaN where none was measured.

    `as_listed_in` names one data set, whose assumed values are then given too.
    """
    values = np.full((len(asteroids), len(keys)), np.nan)
    wanted = list(map(key_of, asteroids))
    for index in indexes("parameters") if keys else ():
        if as_listed_in not in ("", index.dataset):
            continue
        open_rows = np.flatnonzero(np.isnan(values).any(axis=1))
        listed = as_list(wanted[row] for row in open_rows.tolist())
        query = _values_query(index, keys, with_assumed=bool(as_listed_in))
        found = np.array(index.rows(query, listed), dtype=np.float64).reshape(-1, 1 + len(keys))
        rows = open_rows[found[:, 0].astype(np.intp)]
        for column, given in enumerate(found[:, 1:].T):
            fills = np.isnan(values[rows, column]) & np.isfinite(given)
            values[rows[fills], column] = given[fills]  # Of repeated rows, the first comes last.
    return values


def _values_query(index: Index, keys: Sequence[str], with_assumed: bool) -> str:
    assumed = "0" if with_assumed else _assumed_bits(index)
    columns = ", ".join(
        f"CASE WHEN {assumed} >> {STORED.index(key)} & 1 = 0 THEN {key} END" for key in keys
    )
    return (
        f"SELECT asked.key, {columns} FROM json_each(?) AS asked "
        f"CROSS JOIN bodies ON bodies.key = asked.value WHERE coalesce({columns}, NULL) "
        "IS NOT NULL ORDER BY bodies.rowid DESC"
    )


def parameters_of(spectra: Sequence[Spectrum], keys: Sequence[str]) -> Floats:
    """Spectra by `keys`: the tables' measured values, under any that came with the spectrum."""
    stored = stored_behind(keys)
    spectra = Spectra.of(spectra)
    values = tabled_values(spectra.asteroids, stored)
    for row, own in enumerate(spectra.column("parameters").tolist()):
        for key, value in own.items():
            if key in stored:
                values[row, stored.index(key)] = value
    return with_derived(dict(zip(stored, values.T, strict=True)), keys, len(spectra))
