"""The table that picks a file's format. A new format is one module and one row here.

A module has `read(file, data) -> list[Table]`, and is imported only when a file needs it.
"""

import re
import warnings
from collections.abc import Callable
from importlib import import_module

from asterview.errors import ReadError
from asterview.readers.files import File
from asterview.readers.pds_labels import find_label
from asterview.readers.table import Table

_HEAD_BYTES = 2048


def _starts(pattern: bytes) -> Callable[[File, bytes], bool]:
    signature = re.compile(pattern, re.S)
    return lambda file, head: signature.match(head) is not None


# (module, name in messages, test of the file and its first bytes); the first match reads.
FORMATS: list[tuple[str, str, Callable[[File, bytes], bool]]] = [
    ("fits", "FITS", _starts(rb"SIMPLE  = +T[^\r\n]{100}")),
    ("xlsx", "xlsx", _starts(rb"PK\x03\x04")),
    ("votable", "VOTable", _starts(rb"[^<]{0,9}<.*<?VOTABLE")),
    ("pds", "PDS", _starts(rb"\s*PDS_VERSION_ID|[^<]{0,9}<.*pds\.nasa\.gov/pds4")),
    ("pds", "PDS", lambda file, head: find_label(file) is not None),
    ("ecsv", "ECSV", _starts(rb"[^#]{0,3}# %ECSV")),
    ("json_tables", "JSON", _starts(rb'[^\w#]{0,3}\s*(\[\s*[{\[]|\{\s*")')),
    ("text", "text", _starts(rb"")),
]


def read_tables(file: File) -> list[Table]:
    data = file.read()
    module, title = next((m, t) for m, t, test in FORMATS if test(file, data[:_HEAD_BYTES]))
    reader = import_module(f"{__name__}.{module}")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The parsers remark on every non-standard header.
            tables: list[Table] = reader.read(file, data)
    except ReadError:
        raise
    except Exception as error:  # The parsers raise all kinds of error on a damaged file.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise ReadError(f"damaged {title} file: {cause}") from error
    return tables
