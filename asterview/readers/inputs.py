"""Read many inputs, keeping each one's problem beside it."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from asterview.errors import NotASpectrumError, ReadError
from asterview.progress import Progress, counted, silent
from asterview.readers.files import File, Folder, is_archive, unpack, walk
from asterview.readers.formats import read_tables
from asterview.readers.pds_labels import table_of
from asterview.readers.table import ReadOptions, Table
from asterview.readers.table_spectra import build_spectra
from asterview.readers.wide_tables import one_point_per_row
from asterview.spectra.spectrum_columns import Spectra

Input = str | os.PathLike[str] | File

_NO_TABLE = "not a spectrum: it holds no table"
_MOST_PARTS = 6  # That a note names one by one.
_NEVER_SPECTRA = re.compile(
    r"(^|[/\\])(\.[^/\\]*|__MACOSX[/\\].*|thumbs\.db)$"
    r"|\.(pdf|ps|eps|png|jpe?g|gif|svg|html?|md|rst|docx?|tex|bib|cat|py|ipynb|log|ini|md5)$",
    re.I,
)
_DOCUMENTATION = re.compile(
    r"(read_?me|index|directory|inventory|log\.|manifest|md5|checksum|licen[cs]e|notes|info|errata"
    r"|parameters|description|collection)[^/\\]*$|[/\\](document|catalog)s?[/\\]|\.(xml|lbl)$",
    re.I,
)


@dataclass(frozen=True)
class Problem:
    file: File
    error: ReadError

    def __str__(self) -> str:
        return f"{self.file.source}: {self.error}"


@dataclass
class Reading:
    """What reading some inputs gave.

    Attributes
    ----------
    skipped
        The index, readme and duplicate files that were met in folders and archives.
    files
        The file of each spectrum, in the order of `spectra`.
    """

    spectra: Spectra = field(default_factory=Spectra)
    problems: list[Problem] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    files: list[File] = field(default_factory=list)


@dataclass(frozen=True)
class _Found:
    """`inside` is the path below the folder or archive, or empty for a file that was named."""

    file: File
    inside: str = ""


def read_file(file: File, options: ReadOptions | None = None) -> Spectra:
    """Return the spectra in one file, with a note on any part of it that holds none.

    Raises
    ------
    ReadError
        If it holds no spectrum, or if a part of it can be read in more than one way.
    """
    parts: list[Spectra] = []
    failures: list[tuple[Table, NotASpectrumError]] = []
    for table in read_tables(file):
        try:
            parts.append(build_spectra(file, table, options or ReadOptions()))
        except NotASpectrumError as error:
            failures.append((table, error))
        except ReadError as error:
            if table.part:
                error.args = (f"[{table.part}] {error}",)
            raise
    spectra = Spectra.joined(parts)
    if not spectra:
        causes = [error for table, error in failures if table.columns]
        raise causes[0] if causes else NotASpectrumError(_NO_TABLE)
    if not failures:
        return spectra
    left_out = [f"[{table.part}] left out ({error})" for table, error in failures[:_MOST_PARTS]]
    if len(failures) > _MOST_PARTS:
        left_out.append(f"{counted(len(failures) - _MOST_PARTS, 'more part')} left out")
    return spectra.with_notes(left_out)


def table_behind(file: File, source: str) -> Table:
    """The table that a spectrum came from, with its columns as `ReadOptions` counts them."""
    tables = [table for table in read_tables(file) if table.columns]
    if not tables:
        raise NotASpectrumError(_NO_TABLE)
    inside = source.removeprefix(file.source).strip(" []") + " "
    found = next((table for table in tables if inside.startswith(f"{table.part} ")), tables[0])
    return one_point_per_row(found)


def read_inputs(
    inputs: Iterable[Input], options: ReadOptions | None = None, progress: Progress = silent
) -> Reading:
    """Read files, folders and archives. A bad one is recorded, and the others still load."""
    reading = Reading()
    found: dict[str, _Found] = {}
    folders: dict[Path, Folder] = {}
    for given in inputs:
        for entry in _find(given, folders, reading):
            file = table_of(entry.file)
            if file.label or file.source not in found:
                found[file.source] = _Found(file, entry.inside)
            progress("Looking for files", 0, 0)
    parts: list[Spectra] = []
    for done, entry in enumerate(found.values()):
        progress("Reading", done, len(found))
        file = entry.file
        if entry.inside and (_NEVER_SPECTRA.search(entry.inside) or _is_spline_fit(file)):
            reading.skipped.append(file.source)
            continue
        try:
            spectra = read_file(file, options)
        except ReadError as error:
            # A PDS label says for certain whether its table is a spectrum.
            known = isinstance(error, NotASpectrumError) or not file.label
            if known and _DOCUMENTATION.search(entry.inside):
                reading.skipped.append(file.source)
            else:
                reading.problems.append(Problem(file, error))
        else:
            parts.append(spectra)
            reading.files += [file] * len(spectra)
    reading.spectra = Spectra.joined(parts)
    return reading


def _find(given: Input, folders: dict[Path, Folder], reading: Reading) -> Iterator[_Found]:
    if isinstance(given, File):
        yield _Found(given)
        return
    path = Path(given)
    root = folders.setdefault(path.parent, Folder(path.parent)).file(path)
    try:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises on overlong names)
        files = list(walk(path)) if is_folder else [root]
        if not files:
            raise ReadError("the folder is empty")
    except ReadError as error:
        reading.problems.append(Problem(root, error))
        return
    for file in files:
        try:
            hidden = file is not root and file.name.startswith(".")
            members = unpack(file) if is_archive(file) and not hidden else [file]
            if not members:
                raise ReadError("the archive is empty")
        except ReadError as error:
            reading.problems.append(Problem(file, error))
            continue
        for member in members:
            yield _Found(member, member.source.removeprefix(root.source))


def _is_spline_fit(file: File) -> bool:
    """SMASS keeps a smoothed copy beside each spectrum."""
    return ".spfit." in file.name and file.sibling(file.name.replace(".spfit.", ".")) is not None
