"""Files of megabytes, such as Gaia's bulk files, unpacked and parsed ahead of their turn."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from asterview.errors import ReadError
from asterview.readers.files import File
from asterview.readers.formats import read_tables
from asterview.readers.table import Table
from asterview.threads import in_threads

TableReader = Callable[[File], list[Table]]

_SUFFIXES = (".csv", ".ecsv", ".tsv")
# Our choices, as a file lies on disk.
_FEWEST_BYTES = 256 * 1024  # A smaller one is parsed in Python, where threads gain nothing.
_MOST_BYTES = 5 * 1024**2  # Several larger ones at once would take much memory, once unpacked.


@contextmanager
def reading_ahead(files: Iterable[File]) -> Iterator[TableReader]:
    """Yield a `read_tables` that is quicker for some files, which it must be given in order.

    Any of them may be left out.
    """
    large = dict.fromkeys(filter(is_worth_a_thread, files))
    if len(large) < 2:
        yield read_tables
        return
    outcomes = in_threads(_tables_or_error, large)
    in_order = zip(large, outcomes, strict=True)

    def tables_of(file: File) -> list[Table]:
        if file not in large:
            return read_tables(file)
        outcome = next(outcome for other, outcome in in_order if other is file)
        if isinstance(outcome, ReadError):
            raise outcome
        return outcome

    # Each thread silences its parser, and might put back the filters that another one has set.
    with warnings.catch_warnings(action="ignore"), closing(outcomes):
        yield tables_of


def is_worth_a_thread(file: File) -> bool:
    """Return whether a file is one of those that are read ahead."""
    try:
        return file.suffix in _SUFFIXES and _FEWEST_BYTES <= file.size_on_disk() <= _MOST_BYTES
    except ReadError:
        return False


def _tables_or_error(file: File) -> list[Table] | ReadError:
    try:
        return read_tables(file)
    except ReadError as error:
        return error
