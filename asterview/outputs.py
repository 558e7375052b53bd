"""Whether a command may replace the file that is already at its output's path."""

import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from asterview.errors import AsterViewError

# A table's headings stand at its start. A PDF names its maker, and a zip its files, at the end.
_BYTES_AT_EACH_END = 1 << 16


@dataclass(frozen=True)
class OutputKind:
    """A kind of file that AsterView writes.

    Attributes
    ----------
    title : str
        What a message calls it.
    marks : tuple of str
        Regular expressions that all match such a file, in any of its formats.
    """

    title: str
    marks: tuple[str, ...]

    @classmethod
    def table(cls, title: str, headings: Iterable[str]) -> "OutputKind":
        """Return the kind of a table that is known by some of its headings."""
        # LaTeX puts a backslash before an underscore.
        patterns = (re.escape(heading).replace("_", r"\\?_") for heading in headings)
        return cls(title, tuple(rf"(?<!\w){pattern}(?!\w)" for pattern in patterns))


CLASSES = OutputKind.table("table of classes", ("source", "taxonomy", "class", "probability"))
PHASES = OutputKind.table("table of phases", ("source", "jd", "phase_error"))
MEASUREMENTS = OutputKind.table("table of measurements", ("source", "slope_error", "area_ratio"))
RESAMPLED = OutputKind.table(
    "table of resampled spectra", ("source", "number", "name", "wavelength", "reflectance", "error")
)
MEANS = OutputKind.table("table of class means", ("class", "count", "wavelength", "spread"))
MEMBERS = OutputKind.table("table of family members", ("number", "unlikeness", "studied_family"))
SHARES = OutputKind.table("table of class shares", ("family", "share_error", "clearest"))
PAPER_TABLE_START = "% A table from AsterView, which the next export replaces."
REFERENCES_START = "% References from AsterView, which the next export replaces."
REFERENCES_END = "% The end of AsterView's references."
# A manuscript or a bibliography that has taken in one of these is the user's own.
PAPER_TABLE = OutputKind(
    "table for a paper",
    (rf"\A{re.escape(PAPER_TABLE_START)}(?s:.*)\\end{{table\*}}\s*\Z|meteorite_probability",),
)
REFERENCES = OutputKind(
    "list of references from AsterView",
    (rf"\A{re.escape(REFERENCES_START)}", rf"{re.escape(REFERENCES_END)}\s*\Z"),
)
REFLECTANCE = OutputKind("reflectance that AsterView made", (r"AsterView \d", "divided by"))
# It has a history, or else it is no output of the reduction, which has the same form.
SPECTRUM = OutputKind(
    "spectrum that AsterView prepared",
    (r"AsterView \d", "MASK_CODES", r"(?s)STEP_1_CODE|\A(?!.*(divided by|extracted from))"),
)
FLUX = OutputKind("flux that AsterView extracted", (r"AsterView \d", "extracted from"))
PLOT = OutputKind("plot", (r"Matplotlib v", r"^(.PNG|%PDF|<\?xml)"))
MODEL = OutputKind("exported model", (r"^PK", r"card\.json"))


def check_output(
    path: Path, kind: OutputKind, inputs: Iterable[str] = (), overwrite: bool = False
) -> None:
    """Raise `AsterViewError` if writing to `path` would lose something.

    Parameters
    ----------
    path : Path
        The output. It need not exist.
    kind : OutputKind
        What is to be written. An earlier file of the same kind may be replaced.
    inputs : iterable of str
        The paths that were read, which are never replaced.
    overwrite : bool
        The user's consent to replace a file that is read-only or of another kind.
    """
    refuse_to_overwrite(path, inputs)
    if overwrite or not path.is_file():
        return
    if is_read_only(path):
        raise AsterViewError(f"{path} is read-only: choose another name, or add --overwrite")
    if not _is_of_kind(path, kind):
        raise AsterViewError(
            f"{path} exists, and is no {kind.title}: choose another name, or add --overwrite"
        )


def refuse_to_overwrite(path: Path, inputs: Iterable[str]) -> None:
    """Raise `AsterViewError` if `path` is one of the files that were read."""
    if path.exists() and path.resolve() in {Path(name).resolve() for name in inputs}:
        raise AsterViewError(f"{path} is one of the inputs: choose another output file")


def unused_name(stem: str, taken: set[str], suffix: str = "") -> str:
    """Return a name that is not in `taken`, numbered if need be, and add it there.

    `taken` is in lower case, since some file systems do not tell the cases apart.
    """
    name = f"{stem}{suffix}"
    number = 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}_{number}{suffix}"
    taken.add(name.lower())
    return name


def is_read_only(path: Path) -> bool:
    """Return whether a file is protected, even from a user who could write to it regardless."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def _is_of_kind(path: Path, kind: OutputKind) -> bool:
    with path.open("rb") as stream:
        ends = stream.read(_BYTES_AT_EACH_END)
        stream.seek(max(stream.tell(), path.stat().st_size - _BYTES_AT_EACH_END))
        ends += stream.read()
    text = ends.decode("latin-1")
    is_empty = not text.strip("[] \r\n")
    return is_empty or all(re.search(mark, text) for mark in kind.marks)
