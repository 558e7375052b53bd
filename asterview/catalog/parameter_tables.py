"""Names, orbits and physical parameters, from the archives' tables.

Each reader gives a table with these columns:

- `number`, which is 0 for an asteroid that has none;
- `name`, and `alias` for a named asteroid's designation;
- one for each stored parameter, which is NaN where it is unknown;
- `assumed`, which has a bit set for each parameter that was not measured;
- `period_note`;
- `errors`, if the file gives any: a JSON object by parameter, or None.
"""

import io
import json
import re
from typing import Any

import numpy as np
import pandas as pd

from asterview.catalog import mpcorb_lines
from asterview.catalog.period_notes import period_note
from asterview.spectra.parameters import PARAMETERS, STORED

_DEFAULT_G = 0.15  # What the archives list where G was not measured.

SBDB_FIELDS = {
    "a": "a",
    "e": "e",
    "i": "i",
    "H": "H",
    "G": "G",
    "albedo": "albedo",
    "diameter": "diameter",
    "rot_per": "period",
    "w": "perihelion_argument",
    "om": "node",
    "ma": "anomaly",
}
"""The parameter that each of the SBDB's fields holds."""
_FULL_NAME = re.compile(
    r"""
    \s*
    (?:
        (\d+)(?:\.0)?                                # A number, which is followed by
        (?=[ ]*$                                     # nothing,
          |[ ]+\(                                    # a designation in brackets,
          |[ ](?![A-Z]{2}\d*[ ]*$|[PT]-\w[ ]*$))     # or a word that does not make it a year.
    )?
    ([^(]*)                                          # The name.
    \(?([^)]*)                                       # The designation.
    """,
    re.VERBOSE,
)

# The columns of the LCDB's summary table, by position.
_LCDB_COLUMNS = {
    0: "number",
    1: "name",
    2: "alias",
    6: "diameter source",
    8: "diameter",
    9: "H source",
    10: "H",
    12: "G source",
    13: "G",
    15: "albedo source",
    17: "albedo",
    18: "period flag",
    19: "period",
    23: "amplitude",
    24: "U",
    25: "notes",
    26: "binary",
}
_LCDB_RECORD_START = re.compile(rb" *-?\d+ *,")
_LCDB_MEASURED_ALBEDOS = ["D", "L", "M", "S", "W"]  # Its codes of a source.
_LCDB_ASSUMED_SLOPES = ["A", "D"]


def sbdb_table(table: pd.DataFrame) -> pd.DataFrame:
    """Tidy a table of the SBDB's fields, and keep its published classes, `spec_B` and `spec_T`."""
    if "full_name" in table:
        full_names = table["full_name"]
    elif "name" in table:
        full_names = table["pdes"] + " " + table["name"].fillna("")
    else:
        full_names = table["pdes"]
    identities = map(split_full_name, full_names.tolist())
    named = pd.DataFrame(identities, columns=["number", "name", "alias"], dtype=object)
    values = table.filter(list(SBDB_FIELDS)).rename(columns=SBDB_FIELDS)
    tidy = tidy_table(named.join(values))
    errors = _sbdb_errors(table)
    if len(errors.columns):
        tidy["errors"] = errors_as_json(errors)
    return tidy.join(table.filter(["spec_B", "spec_T"]))


def _sbdb_errors(table: pd.DataFrame) -> pd.DataFrame:
    """Return the errors by parameter. The SBDB's fields are such as `sigma_e` and `H_sigma`."""
    errors = pd.DataFrame(index=table.index)
    for field, parameter in SBDB_FIELDS.items():
        for heading in (f"sigma_{field}", f"{field}_sigma"):
            if heading in table:
                errors[parameter] = pd.to_numeric(table[heading], errors="coerce")
    return errors


def errors_as_json(errors: pd.DataFrame) -> pd.Series:
    """Return each row's errors as a JSON object by parameter, or None."""
    parameters = list(errors.columns)
    cells = []
    for row in errors.itertuples(index=False, name=None):
        pairs = zip(parameters, row, strict=True)
        known = {parameter: float(error) for parameter, error in pairs if 0 < error < np.inf}
        cells.append(json.dumps(known) if known else None)
    return pd.Series(cells, errors.index, dtype=object)


def split_full_name(text: str) -> tuple[int, str, str]:
    """Split `4 Vesta (A807 FA)`, `175706 (1996 FG3)` or `(2014 UN271)`.

    Returns
    -------
    number, name, alias
        An asteroid without a name has its designation as its name, and no alias.
    """
    match = _FULL_NAME.match(text)
    assert match  # Every part of the pattern is optional.
    digits, name, provisional = match.groups()
    number = int(digits or 0)
    if name.strip():
        return number, name.strip(), provisional
    return number, provisional, ""


def read_mpcorb(data: bytes) -> pd.DataFrame:
    """Read the MPC's orbits, or any run of their lines."""
    # A row is known by the decimal points of its i and e, since its a may be blank.
    orbits = [line for line in data.splitlines() if line[62:63] == line[71:72] == b"."]
    padded = np.array(orbits, dtype=f"S{mpcorb_lines.LINE_WIDTH}")
    characters = padded.view(np.uint8).reshape(len(orbits), mpcorb_lines.LINE_WIDTH)

    # In a row with no date of its last observation, a long name may run on into that column.
    is_full_width = characters[:, -1] > 0
    has_date = np.strings.isdigit(_cells(characters, mpcorb_lines.DATE_BYTES)) & is_full_width
    characters[has_date, mpcorb_lines.DATE_BYTES] = 0

    table: dict[str, Any] = {}
    for key, where in mpcorb_lines.VALUE_BYTES.items():
        cells = np.strings.strip(_cells(characters, where))
        table[key] = np.where(cells == b"", b"nan", cells).astype(float)
    table["number"] = []
    table["name"] = []
    # These read `(4) Vesta`, `(890831)` or `2000 AB255`.
    for readable in _cells(characters, mpcorb_lines.NAME_BYTES).tolist():
        bracketed, _, name = readable.strip().decode().rpartition(")")
        table["number"].append(int(bracketed[1:] or 0))
        table["name"].append(name)
    return tidy_table(pd.DataFrame(table))


def _cells(characters: np.ndarray, where: slice) -> np.ndarray:
    """Return one column of a fixed-width table, as strings of bytes."""
    return characters[:, where].copy().view(f"S{where.stop - where.start}")[:, 0]


def read_lcdb(data: bytes) -> pd.DataFrame:
    """Read the summary table of the Lightcurve Database."""
    records = [line for line in data.splitlines() if _is_lcdb_record(line)]
    table = pd.read_csv(
        io.BytesIO(b"\n".join(records)),
        header=None,
        usecols=list(_LCDB_COLUMNS),
        dtype=str,
        keep_default_na=False,
        skipinitialspace=True,
        encoding="latin-1",
    )
    table = table.rename(columns=_LCDB_COLUMNS)
    table = table.apply(lambda column: column.str.strip().replace("-", ""))
    table["G"] = table["G"].mask(table["G source"] == "G")  # That is G12, another quantity.
    table["period"] = table["period"].mask(table["U"] == "0")  # That period was disproved.
    remarks = table[["U", "period flag", "notes", "binary"]].to_numpy().tolist()
    table["period_note"] = [period_note(*row) for row in remarks]
    # A calculated (C) diameter rests on an albedo that was assumed from the class or the orbit.
    is_calculated = table["diameter source"] == "C"
    return tidy_table(
        table,
        albedo=is_calculated | ~table["albedo source"].isin(_LCDB_MEASURED_ALBEDOS),
        diameter=is_calculated,
        G=table["G source"].isin(_LCDB_ASSUMED_SLOPES),
        H=table["H source"] == "",
    )


def _is_lcdb_record(line: bytes) -> bool:
    """Know a record by its form, since copies of the table differ in their preamble."""
    return bool(_LCDB_RECORD_START.match(line)) and line.count(b",") >= max(_LCDB_COLUMNS)


def read_mahlke_albedos(data: bytes) -> pd.DataFrame:
    """Read the albedos of Mahlke et al. 2022, which are listed as logarithms."""
    table = pd.read_csv(io.BytesIO(data), usecols=["number", "name", "pV"])
    return tidy_table(table.assign(albedo=10 ** table["pV"]))


def read_names(data: bytes) -> pd.DataFrame:
    """Read from an observation log which numbers its designations have since been given."""
    table = pd.read_csv(io.BytesIO(data), usecols=["number", "name"])
    return tidy_table(table.drop_duplicates())


def tidy_table(table: pd.DataFrame, **assumed: pd.Series) -> pd.DataFrame:
    """Return a table with the usual columns. `assumed` marks the rows, by parameter."""
    numbers = pd.to_numeric(table["number"], errors="coerce").fillna(0).clip(0).astype(np.int64)
    tidy = pd.DataFrame({"number": numbers, "assumed": 0})
    for column in ("name", "alias", "period_note"):
        if column in table:
            texts = [text.strip() for text in table[column].fillna("").tolist()]
            tidy[column] = pd.Series(texts, tidy.index, dtype=object)
        else:
            tidy[column] = pd.Series("", tidy.index, dtype=object)
    for key in STORED:
        values = pd.to_numeric(table[key], errors="coerce") if key in table else np.nan
        tidy[key] = PARAMETERS[key].plausible(np.asarray(values, dtype=np.float64))
    assumed["G"] = (tidy["G"] == _DEFAULT_G) | assumed.get("G", False)
    for key, rows in assumed.items():
        tidy["assumed"] += rows.astype(np.int64) * (1 << STORED.index(key))
    return tidy
