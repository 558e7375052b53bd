"""Orbits and measured albedos, from the archives' tables. Assumed values are left out."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import PARAMETERS

_MPCORB_COLUMNS = {"i": slice(59, 68), "e": slice(70, 79), "a": slice(92, 103)}


def read_sbdb(path: Path) -> pd.DataFrame:
    reply = json.loads(path.read_bytes())
    table = pd.DataFrame(reply["data"], columns=reply["fields"])
    # `4 Vesta (A807 FA)`, `175706 (1996 FG3)` or `(2014 UN271)`
    parts = table["full_name"].str.extract(r"^\s*(\d+(?= |$))?\s*([^(]*?)\s*(?:\((.*)\))?\s*$")
    return _tidy(table, parts[0], parts[1].where(parts[1] != "", parts[2]))


def read_mpcorb(path: Path) -> pd.DataFrame:
    with path.open(encoding="utf-8") as lines:
        orbits = [line for line in lines if line[71:72] == line[95:96] == "."]
    table = pd.DataFrame({k: [line[at] for line in orbits] for k, at in _MPCORB_COLUMNS.items()})
    asteroids = [Asteroid.parse(line[166:194]) for line in orbits]
    return _tidy(
        table, pd.Series([a.number for a in asteroids]), pd.Series([a.name for a in asteroids])
    )


def read_lcdb(path: Path) -> pd.DataFrame:
    columns = {0: "number", 1: "name", 6: "diameter source", 15: "albedo source", 17: "albedo"}
    table = pd.read_csv(
        path, comment="#", header=None, usecols=list(columns), dtype=str, encoding="latin-1"
    ).rename(columns=columns)
    # Source A is assumed from the class or the orbit. So is any albedo behind a diameter that
    # was calculated (C) and not measured.
    measured = table["albedo source"].isin(list("DLMSW")) & (table["diameter source"] != "C")
    return _tidy(
        table.assign(albedo=table["albedo"].where(measured)), table["number"], table["name"]
    )


def read_mahlke_albedos(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, usecols=["number", "name", "pV"])
    return _tidy(table.assign(albedo=10 ** table["pV"]), table["number"], table["name"])


def _tidy(table: pd.DataFrame, numbers: pd.Series, names: pd.Series) -> pd.DataFrame:
    """Columns `number` (0 if none), `name` and one for each parameter, NaN where unknown."""
    tidy = pd.DataFrame(
        {
            "number": pd.to_numeric(numbers, errors="coerce").fillna(0).clip(0).astype(np.int64),
            "name": names.fillna("").astype(str).str.strip(),
        }
    )
    for key, parameter in PARAMETERS.items():
        values = pd.to_numeric(table[key], errors="coerce") if key in table else np.nan
        tidy[key] = parameter.plausible(np.asarray(values, dtype=np.float64))
    return tidy
