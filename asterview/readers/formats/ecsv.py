"""ECSV: delimited text under a YAML header. astropy's reader fails on Gaia's nulls."""

from dataclasses import replace
from itertools import islice, takewhile

import yaml

from asterview.readers.files import File
from asterview.readers.formats import text
from asterview.readers.table import Table

_MOST_HEADER_LINES = 5000


def read(file: File, data: bytes) -> list[Table]:
    (table,) = text.read(file, data)
    lines = filter(str.strip, islice(text.open_text(data), 1, _MOST_HEADER_LINES))
    # A spreadsheet pads the header's lines with separators.
    header = [line[2:].rstrip(",;\t\n") for line in takewhile(lambda line: line[0] == "#", lines)]
    try:
        described = yaml.load("\n".join(header), yaml.BaseLoader)
        units = {entry["name"]: entry.get("unit", "") for entry in described["datatype"]}
        meta = described.get("meta", {})
        entries = [meta] if isinstance(meta, dict) else meta
        keywords = {
            k.upper(): v for entry in entries for k, v in entry.items() if isinstance(v, str)
        }
    except (AttributeError, KeyError, TypeError, yaml.YAMLError):
        return [replace(table, header={}, notes=(*table.notes, "its ECSV header is damaged"))]
    columns = [replace(column, unit=str(units.get(column.name, ""))) for column in table.columns]
    return [replace(table, columns=columns, header=keywords)]
