"""The inputs that a user gives, read with each one's problem kept beside it."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from asterview.errors import NotASpectrumError, ReadError
from asterview.forks import can_fork, in_two_processes
from asterview.progress import Progress, silent
from asterview.readers.archives import is_archive, unpack
from asterview.readers.drafts import Draft, Drafting, drafted_in_step, finished
from asterview.readers.files import File, Folder, walk
from asterview.readers.formats import read_tables
from asterview.readers.large_files import TableReader, is_worth_a_thread, reading_ahead
from asterview.readers.large_gaia_tables import read_large_gaia_table
from asterview.readers.pds_labels import table_of
from asterview.readers.table import ReadOptions, Table
from asterview.readers.table_spectra import drafting
from asterview.readers.wide_tables import one_point_per_row
from asterview.spectra.spectrum_columns import Spectra
from asterview.wording import counted

Input = str | os.PathLike[str] | File

_NO_TABLE = "not a spectrum: it holds no table"
# These are our choices.
_MOST_PARTS = 6  # That the notes name one by one.
_CELLS_IN_A_GROUP = 90_000
_FILES_IN_A_GROUP = 200
_FEWEST_FILES_FOR_TWO_CORES = 200
_NEVER_SPECTRA = re.compile(
    r"(^|[/\\])(\.[^/\\]*|__MACOSX[/\\].*|thumbs\.db)$"
    r"|\.(pdf|ps|eps|png|jpe?g|gif|svg|html?|md|rst|docx?|tex|bib|cat|py|ipynb|log|ini|md5)$",
    re.IGNORECASE,
)
_DOCUMENTATION = re.compile(
    r"(read_?me|index|directory|inventory|log\.|manifest|md5|checksum|licen[cs]e|notes|info|errata"
    r"|parameters|description|collection)[^/\\]*$|[/\\](document|catalog)s?[/\\]|\.(xml|lbl)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Problem:
    """A file that could not be read, and why."""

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
    """A file to read. `inside` is its path below a folder or archive, or empty if it was named."""

    file: File
    inside: str = ""


class _Read(NamedTuple):
    """The spectra of some files. For each file, `outcomes` has how many it gave, or its error."""

    spectra: Spectra
    outcomes: list[int | ReadError]


_Content = list[Table] | Spectra | ReadError
"""What parsing a file gave. One that is too large to hold as a table is spectra already."""


def _parsed_in_groups(
    all_found: list[_Found], options: ReadOptions, progress: Progress, tables_of: TableReader
) -> Iterator[list[tuple[_Found, _Content]]]:
    """Yield the files' contents, many small ones at a time, for `drafted_in_step`."""
    group = []
    cell_count = 0
    for done, found in enumerate(all_found):
        progress("Reading", done, len(all_found))
        content: _Content
        try:
            content = read_large_gaia_table(found.file, options, progress) or tables_of(found.file)
        except ReadError as error:
            content = error
        group.append((found, content))
        if isinstance(content, list):
            cell_count += sum(column.values.size for table in content for column in table.columns)
        if cell_count >= _CELLS_IN_A_GROUP or len(group) == _FILES_IN_A_GROUP:
            yield group
            group = []
            cell_count = 0
    yield group


def _drafting_file(file: File, content: _Content, options: ReadOptions) -> Drafting:
    """Return the spectra in one file, with a note on any part of it that holds none.

    Raises
    ------
    ReadError
        If it holds no spectrum, or if a part of it can be read in more than one way.
    """
    if isinstance(content, ReadError):
        raise content
    if isinstance(content, Spectra):
        return [Draft(content)]
    drafts = []
    failures: list[tuple[Table, NotASpectrumError]] = []
    for table in content:
        try:
            drafts += yield from drafting(file, table, options)
        except NotASpectrumError as error:
            failures.append((table, error))
        except ReadError as error:
            if table.part:
                error.args = (f"[{table.part}] {error}",)
            raise
    if not any(draft.spectra for draft in drafts):
        causes = [error for table, error in failures if table.columns]
        raise causes[0] if causes else NotASpectrumError(_NO_TABLE)
    if failures:
        return [draft.with_notes(_notes_on(failures)) for draft in drafts]
    return drafts


def _notes_on(failures: list[tuple[Table, NotASpectrumError]]) -> list[str]:
    notes = [f"[{table.part}] left out ({error})" for table, error in failures[:_MOST_PARTS]]
    if len(failures) > _MOST_PARTS:
        notes.append(f"{counted(len(failures) - _MOST_PARTS, 'more part')} left out")
    return notes


def table_behind(file: File, source: str) -> Table:
    """Return the table that a spectrum came from, with its columns as `ReadOptions` counts them."""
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
    options = options or ReadOptions()
    reading = Reading()
    wanted = []
    for found in _find_all(inputs, reading.problems, progress):
        if found.inside and (_NEVER_SPECTRA.search(found.inside) or _is_spline_fit(found.file)):
            reading.skipped.append(found.file.source)
        else:
            wanted.append(found)

    spectra, outcomes = _read_on_two_cores(wanted, options, progress)
    reading.spectra = spectra
    for found, outcome in zip(wanted, outcomes, strict=True):
        if not isinstance(outcome, ReadError):
            reading.files += [found.file] * outcome
        elif _is_documentation(found, outcome):
            reading.skipped.append(found.file.source)
        else:
            reading.problems.append(Problem(found.file, outcome))
    return reading


def _read_on_two_cores(all_found: list[_Found], options: ReadOptions, progress: Progress) -> _Read:
    """Read many files half here and half in a copy of this process, where that can be done."""
    if len(all_found) < _FEWEST_FILES_FOR_TWO_CORES or not can_fork():
        return _read(all_found, options, progress)
    if any(is_worth_a_thread(found.file) for found in all_found):
        return _read(all_found, options, progress)  # A copy would only double the threads' memory.
    middle = len(all_found) // 2

    def progress_of_both(stage: str, done: int, total: int) -> None:
        progress(stage, done * len(all_found) // max(total, 1), len(all_found))

    first, second = in_two_processes(
        partial(_read, all_found[:middle], options, progress_of_both),
        partial(_read, all_found[middle:], options, silent),
    )
    return _Read(Spectra.joined([first.spectra, second.spectra]), first.outcomes + second.outcomes)


def _read(all_found: list[_Found], options: ReadOptions, progress: Progress) -> _Read:
    parts = []
    outcomes: list[int | ReadError] = []
    with reading_ahead(found.file for found in all_found) as tables_of:
        for group in _parsed_in_groups(all_found, options, progress, tables_of):
            drafts = []
            all_work = [_drafting_file(found.file, content, options) for found, content in group]
            for outcome in drafted_in_step(all_work):
                if isinstance(outcome, ReadError):
                    outcomes.append(outcome)
                else:
                    drafts += outcome
                    outcomes.append(sum(len(draft.spectra) for draft in outcome))
            parts.append(finished(drafts))
    return _Read(Spectra.joined(parts), outcomes)


def _find_all(inputs: Iterable[Input], problems: list[Problem], progress: Progress) -> list[_Found]:
    """Return each file once. A PDS label stands for its table."""
    by_source: dict[str, _Found] = {}
    folders: dict[Path, Folder] = {}
    for given in inputs:
        for found in _find(given, folders, problems):
            file = table_of(found.file)
            if file.label or file.source not in by_source:
                by_source[file.source] = _Found(file, found.inside)
            progress("Looking for files", 0, 0)
    return list(by_source.values())


def _find(given: Input, folders: dict[Path, Folder], problems: list[Problem]) -> Iterator[_Found]:
    """Yield the files of one input, and add what cannot be opened to `problems`."""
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
        problems.append(Problem(root, error))
        return
    for file in files:
        is_hidden = file is not root and file.name.startswith(".")
        try:
            members = unpack(file) if is_archive(file) and not is_hidden else [file]
            if not members:
                raise ReadError("the archive is empty")
        except ReadError as error:
            problems.append(Problem(file, error))
            continue
        for member in members:
            yield _Found(member, member.source.removeprefix(root.source))


def _is_documentation(found: _Found, error: ReadError) -> bool:
    """Whether a file that could not be read is an index or a readme, and so no fault."""
    # A PDS label says for certain whether its table is a spectrum.
    is_damaged_spectrum = found.file.label and not isinstance(error, NotASpectrumError)
    return not is_damaged_spectrum and bool(_DOCUMENTATION.search(found.inside))


def _is_spline_fit(file: File) -> bool:
    """SMASS keeps a smoothed copy beside each spectrum."""
    return ".spfit." in file.name and file.sibling(file.name.replace(".spfit.", ".")) is not None
