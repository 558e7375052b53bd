"""ECSV: delimited text under a YAML header. astropy's reader fails on Gaia's nulls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import yaml

from asterview.readers.files import File
from asterview.readers.formats import large_text, text
from asterview.readers.formats.text_rows import open_text
from asterview.readers.table import Column, Table

_MOST_HEADER_LINES = 5000  # Our choice. Gaia's files have about 80.


@dataclass(frozen=True)
class _Header:
    """Each column's unit and description, by its name, and the keywords of the table."""

    units: Mapping[str, str]
    descriptions: Mapping[str, str]
    keywords: Mapping[str, str]


def read(file: File, data: bytes) -> list[Table]:
    """Return a table for each block of rows. The header describes the first."""
    table, *others = text.read(file, data)
    return [_described(table, _header_in(data)), *others]


def read_chunks(head: bytes, rest: Iterator[bytes]) -> Iterator[Table | None]:
    """Yield one long table a chunk at a time, as `large_text.read_chunks` does."""
    for table in large_text.read_chunks(head, rest):
        yield _described(table, _header_in(head)) if table else None


def _header_in(data: bytes) -> _Header | None:
    lines = []
    for line in islice(open_text(data), 1, _MOST_HEADER_LINES):
        if line.startswith("#"):
            # A spreadsheet pads the header's lines with separators.
            lines.append(line[2:].rstrip(",;\t\n"))
        elif line.strip():
            break
    return _parsed("\n".join(lines))


@lru_cache(maxsize=1)  # Gaia's bulk files all have the same header, and YAML is slow to parse.
def _parsed(source: str) -> _Header | None:
    """Return what a header says, or None if it is damaged."""
    try:
        content = yaml.load(source, yaml.BaseLoader)
        units = {}
        descriptions = {}
        for entry in content["datatype"]:
            units[entry["name"]] = str(entry.get("unit", ""))
            descriptions[entry["name"]] = str(entry.get("description", ""))
        meta = content.get("meta", {})
        # An ordered map is written as a list of maps.
        maps = [meta] if isinstance(meta, dict) else meta
        keywords = {}
        for entries in maps:
            for key, value in entries.items():
                if isinstance(value, str):
                    keywords[key.upper()] = value
    except (AttributeError, KeyError, TypeError, yaml.YAMLError):
        return None
    return _Header(units, descriptions, keywords)


def _described(table: Table, header: _Header | None) -> Table:
    if header is None:
        return replace(table, header={}, notes=(*table.notes, "its ECSV header is damaged"))
    columns = []
    for column in table.columns:
        unit = header.units.get(column.name, "")
        description = header.descriptions.get(column.name, "")
        columns.append(Column(column.name, column.values, unit, description))
    comments = tuple(f"{key} = {value}" for key, value in header.keywords.items())
    return replace(table, columns=columns, header=header.keywords, comments=comments)
