"""The table that picks a file's format. A new format is one module and one row here.

A module has `read(file, data) -> list[Table]`, and is imported only when a file needs it.
"""

import re
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import islice
from types import ModuleType

from asterview.errors import CancelledError, ReadError
from asterview.progress import Progress
from asterview.readers.files import File
from asterview.readers.pds_labels import find_label
from asterview.readers.table import Table

# These are our choices.
_HEAD_BYTES = 2048  # That a format is known by.
_LONGEST_CAUSE = 200  # In characters, of what a parser says about a damaged file.


@dataclass(frozen=True)
class Format:
    """A format of file.

    Attributes
    ----------
    module
        The name of the module here that reads it.
    title
        Its name in messages.
    matches
        The test of a file and its first bytes.
    has_chunks
        Whether the module has `read_chunks` too, as `large_text` describes it.
    """

    module: str
    title: str
    matches: Callable[[File, bytes], bool]
    has_chunks: bool = False

    @cached_property
    def reader(self) -> ModuleType:
        """The module, imported."""
        return import_module(f"{__name__}.{self.module}")


def _starts(pattern: bytes) -> Callable[[File, bytes], bool]:
    signature = re.compile(pattern, re.DOTALL)
    return lambda file, head: signature.match(head) is not None


FORMATS = [
    Format("fits", "FITS", _starts(rb"SIMPLE  = +T[^\r\n]{100}")),
    Format("xlsx", "xlsx", _starts(rb"PK\x03\x04")),
    Format("votable", "VOTable", _starts(rb"[^<]{0,9}<.*<?VOTABLE")),
    Format("pds", "PDS", _starts(rb"\s*PDS_VERSION_ID|[^<]{0,9}<.*pds\.nasa\.gov/pds4")),
    Format("ecas", "ECAS", _starts(rb"[ \d]{6} .{17}([ -]\d\.\d{3}[ \d-]{4} ){7}")),
    Format("pds", "PDS", lambda file, head: find_label(file) is not None),
    Format("ecsv", "ECSV", _starts(rb"[^#]{0,3}# %ECSV"), has_chunks=True),
    Format("json_tables", "JSON", _starts(rb'[^\w#]{0,3}\s*(\[\s*[{\[]|\{\s*")')),
    # JSON under a remark or a Markdown fence, so that the message says where it is damaged.
    Format("json_tables", "JSON", _starts(rb'(//|```)[^\n]*\n\s*(\[\s*)?\{\s*"')),
    Format("text", "text", _starts(rb""), has_chunks=True),
]
"""The first that matches a file reads it."""


def read_tables(file: File) -> list[Table]:
    """Return the tables of a file, whatever its format.

    Raises
    ------
    ReadError
        If the file cannot be read, or is damaged.
    """
    data = file.read()
    format = _format_of(file, data)
    reader = format.reader
    with _parsing(format):
        tables: list[Table] = reader.read(file, data)
    return tables


def read_chunks(file: File, size: int, progress: Progress) -> Generator[Table | None, None, None]:
    """Yield a file's one table in chunks of about `size` bytes.

    None says that the file must be read whole after all, and nothing follows it.
    """
    chunks = file.chunks(size, progress)
    first = next(chunks, b"")
    format = _format_of(file, first)
    if not format.has_chunks or not first.endswith(b"\n") or first.isspace():
        yield None
        return
    tables = format.reader.read_chunks(first, chunks)
    while True:
        # Warnings are off only while a chunk is parsed, and not while the caller has it.
        with _parsing(format):
            taken = list(islice(tables, 1))
        if not taken:
            return
        yield taken[0]


def _format_of(file: File, data: bytes) -> Format:
    head = data[:_HEAD_BYTES]
    return next(format for format in FORMATS if format.matches(file, head))


@contextmanager
def _parsing(format: Format) -> Iterator[None]:
    """Silence a parser, and turn its errors into ours."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The parsers remark on every non-standard header.
            yield
    except (ReadError, CancelledError):
        raise
    except Exception as error:  # The parsers raise all kinds of error on a damaged file.
        cause = " ".join(str(error).split())[:_LONGEST_CAUSE] or type(error).__name__
        raise ReadError(f"damaged {format.title} file: {cause}") from error
