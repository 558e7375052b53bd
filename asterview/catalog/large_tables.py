"""The tables of all asteroids, read in pieces, since their text takes gigabytes as objects."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from itertools import islice

import ijson
import pandas as pd

from asterview.catalog.parameter_tables import read_mpcorb, sbdb_table
from asterview.progress import WHOLE, Progress, silent
from asterview.readers.files import GZIP_MAGIC, File, plain_errors

# Our choices: a piece takes some tens of megabytes while it is parsed.
_ROWS_AT_ONCE = 20_000
_BYTES_AT_ONCE = 4_000_000
_HEAD_BYTES = 1000


def mpcorb_pieces(file: File, progress: Progress = silent) -> Iterator[pd.DataFrame]:
    """Yield the rows of `MPCORB.DAT`, in the columns that `parameter_tables` describes."""
    return map(read_mpcorb, file.chunks(_BYTES_AT_ONCE, progress))


def sbdb_pieces(file: File, progress: Progress = silent) -> Iterator[pd.DataFrame]:
    """Yield the rows of a reply of the SBDB's query API, or of the CSV that its web form saves."""
    size = file.size_on_disk()
    with _opened(file) as stream:
        is_json = stream.read(_HEAD_BYTES).lstrip().startswith(b"{")
        stream.seek(0)
        for rows in _rows_of_reply(stream) if is_json else _rows_of_csv(stream):
            progress("Reading", WHOLE * min(stream.tell(), size) // size, WHOLE)
            yield sbdb_table(rows)


@contextmanager
def _opened(file: File) -> Iterator[BufferedIOBase]:
    """Give the content of a file on disk as a stream, with any gzip undone."""
    assert file.path
    with plain_errors():
        raw = file.path.open("rb")
    with raw:
        if raw.peek().startswith(GZIP_MAGIC):
            yield BytesIO(file.read())  # Only by mistake has a gzip such a name.
        else:
            yield raw


def _rows_of_csv(stream: BufferedIOBase) -> Iterator[pd.DataFrame]:
    for rows in pd.read_csv(stream, dtype=object, chunksize=_ROWS_AT_ONCE):
        yield rows.reset_index(drop=True)


def _rows_of_reply(stream: BufferedIOBase) -> Iterator[pd.DataFrame]:
    try:
        # The fields may stand before or after the rows, so they get a pass of their own.
        fields = next(ijson.items(stream, "fields"), None)
        if fields is None:
            raise ValueError("the reply names no fields")
        stream.seek(0)
        rows = ijson.items(stream, "data.item", use_float=True)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield pd.DataFrame(batch, columns=fields, dtype=object)
    except ijson.JSONError as error:
        raise ValueError("the reply is not JSON") from error
