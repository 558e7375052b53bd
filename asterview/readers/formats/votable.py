"""VOTable, as the Gaia archive and VizieR export it."""

import io
import re
from typing import Any

from astropy.io.votable import parse

from asterview.errors import ReadError
from asterview.readers.files import File
from asterview.readers.formats.astropy_tables import columns_of
from asterview.readers.table import Table

_ALWAYS_ALLOWED_SIZE = 10_000  # A small table may declare wide text cells.
_ORIGIN_KEYWORDS = ("RELEASE", "QUERY")
"""Where an archive says, anywhere in the document, which release its table is of."""


def read(file: File, data: bytes) -> list[Table]:
    """Return every table of the document that has rows."""
    return tables_of(parse_safely(data))


def parse_safely(data: bytes) -> Any:
    """Return astropy's parse of a VOTable, unless that would go online or fill the memory."""
    # astropy would fetch a linked stream, and reserve room for any size that is claimed.
    if re.search(rb"<(\w+:)?STREAM[^>]*href", data):
        raise ReadError("this VOTable only links to its data: export one that holds them")
    claims = re.findall(rb"(?:nrows|arraysize)\s*=\s*[\"'](\d+)", data)
    if any(int(claim) > max(len(data), _ALWAYS_ALLOWED_SIZE) for claim in claims):
        raise ReadError("this VOTable claims more data than it holds")
    return parse(io.BytesIO(data), verify="ignore")


def tables_of(document: Any) -> list[Table]:
    """Return the tables of a parsed VOTable, with its parameters as keywords."""
    origin = {
        entry.name.upper(): str(entry.value)
        for entry in (*document.iter_info(), *document.iter_fields_and_params())
        if (entry.name or "").upper() in _ORIGIN_KEYWORDS and hasattr(entry, "value")
    }
    filled = [table for table in document.iter_tables() if len(table.array)]
    tables = []
    for position, table in enumerate(filled, 1):
        columns = columns_of(table.to_table(use_names_over_ids=True))
        keywords = {parameter.name.upper(): str(parameter.value) for parameter in table.params}
        name = table.name or f"table {position}"
        tables.append(Table(columns, origin | keywords, part=name if len(filled) > 1 else ""))
    return tables
