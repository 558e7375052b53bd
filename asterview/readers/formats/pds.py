"""PDS3 and PDS4 tables. The label names the columns, and gives the object and the time.

The table itself is read as any other text, so it survives being saved with other line ends.
"""

import re
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import numpy as np

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers.files import File
from asterview.readers.formats import text
from asterview.readers.headings import Role, parse_heading
from asterview.readers.pds_labels import find_label, table_name
from asterview.readers.table import Column, Table

_END_OF_LABEL = re.compile(rb"[\r\n]END[ \t]*[\r\n]")


@dataclass(frozen=True)
class _Field:
    name: str
    unit: str
    description: str
    placeholders: list[str]
    scale: float
    offset: float


def read(file: File, data: bytes) -> list[Table]:
    """Return a table, with the names, units and keywords that its label gives."""
    label = find_label(file)
    label_end = _END_OF_LABEL.search(data) if label is None else None
    if label_end and not table_name(data) and data[label_end.end() :].strip():
        header, fields = _pds3(data[: label_end.end()])  # The table stands below its label.
        _require_an_axis(fields)
        return _labelled(text.read(file, data[label_end.end() :]), header, fields, "its label")
    if label is None:  # So this file is itself a label, and its table was not found.
        missing = table_name(data)
        raise NotASpectrumError(
            f"a PDS label whose table {missing} is not beside it"
            if missing
            else "a PDS label that names no table file"
        )
    content = label.read()
    header, fields = _pds3(content) if label.suffix == ".lbl" else _pds4(content)
    _require_an_axis(fields)  # Before the table is parsed: most others are long indexes.
    return _labelled(text.read(file, data), header, fields, label.name)


def _require_an_axis(fields: list[_Field]) -> None:
    roles = {parse_heading(field.name).role for field in fields}
    if roles.isdisjoint((Role.WAVELENGTH, Role.BIN_EDGE)):
        raise NotASpectrumError("not a spectrum: its label lists no wavelength column")


def _labelled(
    tables: list[Table], header: dict[str, str], fields: list[_Field], label_name: str
) -> list[Table]:
    table, *others = tables
    if any(column.name for column in table.columns[1:]):  # Saved again, with headings of its own.
        return [replace(table, header=header), *others]
    if len(table.columns) != len(fields):
        raise ReadError(
            f"it has {len(table.columns)} columns, but {label_name} lists {len(fields)}"
        )
    columns = [_described(*pair) for pair in zip(table.columns, fields, strict=True)]
    return [replace(table, columns=columns, header=header), *others]


def _described(column: Column, field: _Field) -> Column:
    if not column.numeric:
        return replace(column, name=field.name)
    placeholders = [float(x) for x in field.placeholders if x.strip("-+.")[:1].isdigit()]
    values = np.where(np.isin(column.values, placeholders), np.nan, column.values)
    return Column(field.name, values * field.scale + field.offset, field.unit, field.description)


def _pds3(content: bytes) -> tuple[dict[str, str], list[_Field]]:
    import pvl

    # pvl's default parser tries to mend a damaged label, and can loop for ever doing so.
    grammar = pvl.grammar.OmniGrammar()
    parser = pvl.parser.ODLParser(grammar, pvl.decoder.OmniDecoder(grammar))
    label = pvl.loads(content.decode("latin-1"), parser)
    keys = ("TARGET_NAME", "START_TIME", "STOP_TIME", "AIRMASS", "PHASE_ANGLE")
    header = {key: str(label.get(key, "")) for key in keys}
    tables = [part for _, part in label.items() if isinstance(part, pvl.PVLObject)]
    columns = [
        part for key, part in (tables[0].items() if tables else ()) if key in ("COLUMN", "FIELD")
    ]
    return header, [
        _Field(
            str(column["NAME"]),
            str(column.get("UNIT", "")),
            str(column.get("DESCRIPTION", "")),
            [str(value) for key, value in column.items() if key.endswith("_CONSTANT")],
            float(column.get("SCALING_FACTOR", 1)),
            float(column.get("OFFSET", 0)),
        )
        for column in columns
    ]


def _pds4(content: bytes) -> tuple[dict[str, str], list[_Field]]:
    label = ElementTree.fromstring(content)
    paths = {
        "TARGET_NAME": ".//{*}Target_Identification/{*}name",
        "START_TIME": ".//{*}start_date_time",
        "STOP_TIME": ".//{*}stop_date_time",
        "PHASE_ANGLE": ".//{*}phase_angle",
    }
    columns = label.findall(".//{*}Field_Delimited") or label.findall(".//{*}Field_Character")
    return {key: label.findtext(path, "").strip() for key, path in paths.items()}, [
        _Field(
            column.findtext("{*}name", ""),
            column.findtext("{*}unit", ""),
            " ".join(column.findtext("{*}description", "").split()),
            [
                c.text or ""
                for c in column.findall("{*}Special_Constants/*")
                if c.tag.endswith("_constant")
            ],
            float(column.findtext("{*}scaling_factor", "1")),
            float(column.findtext("{*}value_offset", "0")),
        )
        for column in columns
    ]
