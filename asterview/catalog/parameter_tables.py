"""Names, orbits and physical parameters, from the archives' tables.

Each reader gives `number` (0 if none), `name`, `alias` (a named asteroid's designation), a column
for each stored parameter (NaN where unknown), `period_note`, and `assumed`, which has a bit set for
each parameter that was not measured.
"""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import from_json

from asterview.spectra.parameters import PARAMETERS, STORED

_DEFAULT_G = 0.15
SBDB_FIELDS = {
    **{key: key for key in ("a", "e", "i", "H", "G", "albedo", "diameter")},
    **{"rot_per": "period", "w": "perihelion_argument", "om": "node", "ma": "anomaly"},
}
_MPCORB_BYTES = {
    "H": (8, 13),
    "G": (14, 19),
    "anomaly": (26, 35),
    "perihelion_argument": (37, 46),
    "node": (48, 57),
    "i": (59, 68),
    "e": (70, 79),
    "a": (92, 103),
    "readable": (166, 202),
}
_MPCORB_DATE = slice(194, 202)
_LCDB_COLUMNS = {
    **{0: "number", 1: "name", 2: "alias", 6: "diameter source", 8: "diameter", 9: "H source"},
    **{10: "H", 12: "G source", 13: "G", 15: "albedo source", 17: "albedo", 18: "period flag"},
    **{19: "period", 23: "amplitude", 24: "U", 25: "notes", 26: "binary"},
}
_PERIOD_FLAGS = {">": "a lower limit", "<": "an upper limit", "U": "uncertain", "S": "sidereal"}


def read_sbdb(data: bytes) -> pd.DataFrame:
    """A reply of the query API, or the CSV that its web form saves."""
    if data.lstrip()[:1] != b"{":
        return sbdb_table(pd.read_csv(io.BytesIO(data), dtype=object))
    reply = from_json(data, cache_strings=False)
    return sbdb_table(pd.DataFrame(reply.get("data"), columns=reply["fields"], dtype=object))


def sbdb_table(table: pd.DataFrame) -> pd.DataFrame:
    """Also keeps the published classes, `spec_B` and `spec_T`."""
    if "full_name" in table:
        identities = map(split_full_name, table["full_name"].tolist())
    else:
        names = table["name"].fillna("") if "name" in table else ""
        identities = map(split_full_name, (table["pdes"] + " " + names).tolist())
    named = pd.DataFrame(identities, columns=["number", "name", "alias"], dtype=object)
    tidy = _tidy(named.join(table.filter(list(SBDB_FIELDS)).rename(columns=SBDB_FIELDS)))
    return tidy.join(table.filter(["spec_B", "spec_T"]))


_FULL_NAME = re.compile(
    r"\s*(?:(\d+)(?:\.0)?(?= *$| +\(| (?![A-Z]{2}\d* *$|[PT]-\w *$)))?([^(]*)\(?([^)]*)"
)


def split_full_name(text: str) -> tuple[int, str, str]:
    """`4 Vesta (A807 FA)`, `175706 (1996 FG3)` or `(2014 UN271)`, as number, name and alias."""
    number, name, provisional = _FULL_NAME.match(text).groups()  # type: ignore[union-attr]
    name = name.strip()
    return int(number or 0), name or provisional, provisional if name else ""


def read_mpcorb(data: bytes) -> pd.DataFrame:
    """Read the MPC's orbits. A row is known by its `i` and `e`, since its `a` may be blank."""
    orbits = [line for line in data.splitlines() if line[62:63] == line[71:72] == b"."]
    characters = np.array(orbits, dtype="S202").view(np.uint8).reshape(len(orbits), 202)
    # In a row with no date of its last observation, a long name may run on into that column.
    has_date = np.strings.isdigit(characters[:, _MPCORB_DATE].copy().view("S8")[:, 0])
    characters[has_date & (characters[:, -1] > 0), _MPCORB_DATE] = 0
    table: dict[str, Any] = {}
    for key, (start, stop) in _MPCORB_BYTES.items():
        cells = np.strings.strip(characters[:, start:stop].copy().view(f"S{stop - start}")[:, 0])
        table[key] = (
            cells if key == "readable" else np.where(cells == b"", b"nan", cells).astype(float)
        )
    # `(4) Vesta`, `(890831)` or `2000 AB255`
    parts = [text.decode().rpartition(")") for text in table.pop("readable").tolist()]
    numbers, names = [int(part[0][1:] or 0) for part in parts], [part[2] for part in parts]
    return _tidy(pd.DataFrame({**table, "number": numbers, "name": names}))


def read_lcdb(data: bytes) -> pd.DataFrame:
    # Copies differ in their preamble, so the records are known by their form.
    records = [x for x in data.splitlines() if re.match(rb" *-?\d+ *,", x) and x.count(b",") > 25]
    table = pd.read_csv(
        io.BytesIO(b"\n".join(records)),
        header=None,
        usecols=list(_LCDB_COLUMNS),
        dtype=str,
        keep_default_na=False,
        skipinitialspace=True,
        encoding="latin-1",
    ).rename(columns=_LCDB_COLUMNS)
    table = table.apply(lambda column: column.str.strip().replace("-", ""))
    table["G"] = table["G"].mask(table["G source"] == "G")  # That is G12, another quantity.
    table["period"] = table["period"].mask(table["U"] == "0")  # Disproved.
    remarks = (table[column].tolist() for column in ("U", "period flag", "notes", "binary"))
    table["period_note"] = list(map(_period_note, *remarks))
    # A calculated (C) diameter rests on an albedo that was assumed from the class or the orbit.
    calculated = table["diameter source"] == "C"
    return _tidy(
        table,
        albedo=calculated | ~table["albedo source"].isin(list("DLMSW")),
        diameter=calculated,
        G=table["G source"].isin(["A", "D"]),
        H=table["H source"] == "",
    )


def _period_note(quality: str, flag: str, notes: str, binary: str) -> str:
    tumbling = re.search(r"T([-+?0]?)", notes)
    parts = [
        f"U = {quality}" if quality else "unrated",
        _PERIOD_FLAGS.get(flag),
        "ambiguous" if "A" in notes else None,
        tumbling and {"": "tumbles", "?": "may tumble", "+": "may tumble"}.get(tumbling[1]),
        "binary" if binary in ("B", "M") else None,
    ]
    return ", ".join(filter(None, parts))


def read_mahlke_albedos(data: bytes) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(data), usecols=["number", "name", "pV"])
    return _tidy(table.assign(albedo=10 ** table["pV"]))


def read_names(data: bytes) -> pd.DataFrame:
    """An observation log says which numbers its designations have since been given."""
    return _tidy(pd.read_csv(io.BytesIO(data), usecols=["number", "name"]).drop_duplicates())


def _tidy(table: pd.DataFrame, **assumed: pd.Series) -> pd.DataFrame:
    numbers = pd.to_numeric(table["number"], errors="coerce").fillna(0).clip(0).astype(np.int64)
    tidy = pd.DataFrame({"number": numbers, "assumed": 0})
    for column in ("name", "alias", "period_note"):
        texts = table[column].fillna("").tolist() if column in table else None
        tidy[column] = pd.Series(list(map(str.strip, texts)) if texts else "", tidy.index, object)
    for key in STORED:
        values = pd.to_numeric(table[key], errors="coerce") if key in table else np.nan
        tidy[key] = PARAMETERS[key].plausible(np.asarray(values, dtype=np.float64))
    assumed["G"] = (tidy["G"] == _DEFAULT_G) | assumed.get("G", False)
    for key, rows in assumed.items():
        tidy["assumed"] += rows.astype(np.int64) * (1 << STORED.index(key))
    return tidy
