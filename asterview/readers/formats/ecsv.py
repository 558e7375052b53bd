"""ECSV: delimited text under a YAML header. astropy's reader fails on Gaia's nulls."""

from dataclasses import replace
from itertools import islice, takewhile

import yaml

from asterview.readers.files import File
from asterview.readers.formats import text
from asterview.readers.table import Column, Table

_MOST_HEADER_LINES = 5000


def read(file: File, data: bytes) -> list[Table]:
    table, *others = text.read(file, data)
    lines = filter(str.strip, islice(text.open_text(data), 1, _MOST_HEADER_LINES))
    # A spreadsheet pads the header's lines with separators.
    header = [line[2:].rstrip(",;\t\n") for line in takewhile(lambda line: line[0] == "#", lines)]
    try:
        described = yaml.load("\n".join(header), yaml.BaseLoader)
        units = {entry["name"]: entry.get("unit", "") for entry in described["datatype"]}
        about = {entry["name"]: entry.get("description", "") for entry in described["datatype"]}
        meta = described.get("meta", {})
        entries = [meta] if isinstance(meta, dict) else meta
        keywords = {
            k.upper(): v for entry in entries for k, v in entry.items() if isinstance(v, str)
        }
    except (AttributeError, KeyError, TypeError, yaml.YAMLError):
        return [
            replace(table, header={}, notes=(*table.notes, "its ECSV header is damaged")),
            *others,
        ]
    columns = [
        Column(c.name, c.values, str(units.get(c.name, "")), str(about.get(c.name, "")))
        for c in table.columns
    ]
    remarks = tuple(f"{key} = {value}" for key, value in keywords.items())
    return [replace(table, columns=columns, header=keywords, comments=remarks), *others]
