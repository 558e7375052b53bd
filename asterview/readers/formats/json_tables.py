"""JSON: the Gaia archive's export, and the layouts that pandas writes."""

import json
from typing import Any

import numpy as np
import pandas as pd

from asterview.errors import NotASpectrumError
from asterview.readers.files import File
from asterview.readers.table import Column, Table

_NO_TABLE = "not a spectrum: this JSON holds no table"


def read(file: File, data: bytes) -> list[Table]:
    """Return the one table, with the single values that stand beside it as keywords."""
    if file.suffix in (".jsonl", ".ndjson"):
        content = [json.loads(line) for line in data.splitlines() if line.strip()]
    else:
        content = json.loads(data)
    header: dict[str, str] = {}
    if isinstance(content, dict):
        single = {k: v for k, v in content.items() if not isinstance(v, list | dict)}
        header = {key.upper(): str(value) for key, value in single.items() if value is not None}
        content = {key: value for key, value in content.items() if key not in single}
    try:
        frame, units = _frame(content)
    except (KeyError, TypeError, ValueError) as error:
        raise NotASpectrumError(_NO_TABLE) from error
    if frame.empty:
        raise NotASpectrumError(_NO_TABLE)
    columns = [
        Column(name if isinstance(name, str) else "", _values(cells), units.get(name) or "")
        for name, cells in frame.items()
    ]
    return [Table(columns, header, comments=tuple(header.values()))]


def _frame(content: Any) -> tuple[pd.DataFrame, dict[Any, str]]:
    """Return the table, and the unit of each column that has one."""
    if not isinstance(content, dict) or "data" not in content:
        return pd.DataFrame(content), {}
    described = content.get("metadata")
    if isinstance(described, list):  # As the Gaia archive writes it.
        units = {field["name"]: field.get("unit") for field in described}
        return pd.DataFrame(content["data"], columns=list(units)), units
    return pd.DataFrame(content["data"], columns=content.get("columns")), {}


def _values(cells: "pd.Series[Any]") -> np.ndarray:
    try:
        return np.array(cells.tolist(), dtype=np.float64)  # A list in each cell gives two axes.
    except (TypeError, ValueError):
        numbers = pd.to_numeric(cells.astype(str), errors="coerce")
        if numbers.notna().mean() > 0.5:
            return numbers.to_numpy(dtype=np.float64)
        return cells.fillna("").astype(str).to_numpy(dtype=object)
