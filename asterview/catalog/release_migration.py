"""The migration of other Gaia releases out of DR3's folder, where their names once put them."""

import gzip
import zlib
from contextlib import suppress
from pathlib import Path
from threading import Lock

from asterview.catalog.datasets import DATASETS, INDEX_FILE, OTHER_GAIA
from asterview.catalog.index import RELEASES_APART, Index
from asterview.errors import DataError, cause_of
from asterview.scratch import written_atomically
from asterview.spectra import gaia

_HEAD_BYTES = 16_384  # DR3's header takes 3 kB.
_one_at_a_time = Lock()


def refile_gaia() -> None:
    """Move any file of another release to its own data set, and index both sets anew."""
    known = DATASETS["gaia"]
    index = Index(known.key, known.title, known.folder / INDEX_FILE)
    with _one_at_a_time:
        with suppress(DataError):  # A damaged index is reported where it is read.
            if not known.is_held or index.rows(RELEASES_APART) == [(1,)]:
                return
        try:
            strays = [file for file in known.files() if _is_stray(file)]
            if strays:
                _move(strays)
        except OSError as error:
            cause = f"{known.folder} holds another release, which cannot be moved"
            raise DataError(f"{cause}: {cause_of(error)}") from error
        if known.is_held:
            with suppress(DataError):  # In a read-only folder, the check is made each time.
                index.rows(f"{RELEASES_APART} = 1")


def _move(strays: list[Path]) -> None:
    """Move files to the other data set. They are copied first, so an interruption loses nothing."""
    # These load pandas, which a search does not need.
    from asterview.catalog.contents import read_contents
    from asterview.catalog.incoming_file import IncomingFile, store
    from asterview.catalog.index_writer import write_index

    known = DATASETS["gaia"]
    store(OTHER_GAIA, [IncomingFile.read(known, file) for file in strays])
    staying = [read_contents(known, file) for file in known.files() if file not in strays]
    if staying:
        with written_atomically(known.folder / INDEX_FILE) as draft:
            write_index(draft, staying)
    else:
        (known.folder / INDEX_FILE).unlink(missing_ok=True)
    for file in strays:
        file.unlink()


def _is_stray(file: Path) -> bool:
    """Tell whether a file is of another release. It is read whole only if its head is odd."""
    with suppress(EOFError, OSError, zlib.error):
        with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
            head = stream.read(_HEAD_BYTES).decode(errors="replace")
        if gaia.release_named_in(head) == gaia.RELEASE and str(gaia.SOLUTION_ID) in head:
            return False
    from asterview.catalog.incoming_file import IncomingFile

    try:
        return IncomingFile.read(DATASETS["gaia"], file).dataset is OTHER_GAIA
    except DataError:
        return False
