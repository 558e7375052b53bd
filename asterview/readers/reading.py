"""Read many inputs, keeping each one's problem beside it."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from asterview.errors import NotASpectrumError, ReadError
from asterview.progress import Progress, silent
from asterview.readers.building import build_spectra
from asterview.readers.files import File, Folder, is_archive, unpack, walk
from asterview.readers.formats import read_tables
from asterview.readers.labels import table_of
from asterview.readers.reshaping import one_point_per_row
from asterview.readers.table import ReadOptions, Table
from asterview.spectra.spectrum import Spectrum

Input = str | os.PathLike[str] | File

_NO_TABLE = "not a spectrum: it holds no table"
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
    """`skipped` names the index, readme and duplicate files met in folders and archives."""

    spectra: list[Spectrum] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    files: dict[Spectrum, File] = field(default_factory=dict)


@dataclass(frozen=True)
class _Found:
    """`inside` is the path below the folder or archive, or empty for a file that was named."""

    file: File
    inside: str = ""


def read_file(file: File, options: ReadOptions | None = None) -> list[Spectrum]:
    """The spectra in one file. Raises `ReadError` if there are none."""
    spectra: list[Spectrum] = []
    failures = []
    for table in read_tables(file):
        try:
            spectra.extend(build_spectra(file, table, options or ReadOptions()))
        except NotASpectrumError as error:  # A workbook's other sheets, say.
            failures.append(error)
    if not spectra:
        raise failures[0] if failures else NotASpectrumError(_NO_TABLE)
    return spectra


def table_behind(file: File, source: str) -> Table:
    """The table that a spectrum came from, with its columns as `ReadOptions` counts them."""
    tables = read_tables(file)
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
            reading.spectra += spectra
            reading.files.update(dict.fromkeys(spectra, file))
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
