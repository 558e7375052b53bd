"""A file on its way into a data set."""

import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from asterview.catalog.contents import Contents, read_contents
from asterview.catalog.datasets import INDEX_FILE, OTHER_GAIA, Dataset
from asterview.catalog.index_writer import write_index
from asterview.errors import DataError
from asterview.progress import Progress, silent
from asterview.scratch import written_atomically


@dataclass(frozen=True)
class IncomingFile:
    """A file that has been read, with the data set and the name that it is to be kept under."""

    path: Path
    contents: Contents
    dataset: Dataset
    name: str

    @classmethod
    def read(cls, dataset: Dataset, path: Path, progress: Progress = silent) -> "IncomingFile":
        """Read a file that has the name of one of `dataset`. Gaia's releases share their names."""
        contents = read_contents(dataset, path, progress)
        releases = {spectrum.other_release for spectrum in contents.spectra}
        if len(releases) > 1:
            raise DataError("it mixes the spectra of several Gaia releases")
        if not any(releases):
            return cls(path, contents, dataset, path.name)
        stem, _, suffixes = path.name.partition(".")
        tag = "_" + "-".join(re.findall(r"\w+", releases.pop().lower()))
        return cls(path, contents, OTHER_GAIA, f"{stem.removesuffix(tag)}{tag}.{suffixes}")

    @property
    def slot(self) -> str:
        """The place in its data set that it takes from any other file."""
        return self.dataset.slot(self.name)


def store(dataset: Dataset, new: Sequence[IncomingFile], progress: Progress = silent) -> None:
    """Add files to a data set, and index it.

    Everything is written aside first, so a failure or a cancel leaves what was held.
    """
    slots = {incoming.slot for incoming in new}
    names = {incoming.name.lower() for incoming in new}
    held = dataset.files()
    kept = [read_contents(dataset, f) for f in held if dataset.slot(f.name) not in slots]
    with ExitStack() as stack:
        index = stack.enter_context(written_atomically(dataset.folder / INDEX_FILE))
        write_index(index, [*(incoming.contents for incoming in new), *kept], progress)
        for incoming in new:
            draft = stack.enter_context(written_atomically(dataset.folder / incoming.name))
            shutil.copyfile(incoming.path, draft)
    for file in held:
        if dataset.slot(file.name) in slots and file.name.lower() not in names:
            file.unlink()
