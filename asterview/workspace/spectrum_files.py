"""One spectrum as a file, in the format that its suffix names."""

import re
from collections.abc import Iterable
from math import isfinite
from pathlib import Path

from asterview.catalog.names import identified
from asterview.errors import AsterViewError
from asterview.outputs import REFLECTANCE, SPECTRUM, OutputKind, check_output, unused_name
from asterview.readers.text_output import as_ecsv, as_text, quantity_of, save_text
from asterview.spectra.asteroid import in_ascii
from asterview.spectra.spectrum import Spectrum
from asterview.workspace import table_formats

_SEPARATORS = {"table": " ", "csv": ",", "tsv": "\t"}
_SIGNIFICANT_DIGITS = 7


def save_spectrum(spectrum: Spectrum, path: Path) -> None:
    """Write a spectrum, with its header in those formats for which `reads_back` holds.

    Raises
    ------
    AsterViewError
        If the suffix names no format of table.
    """
    format = table_formats.format_for(path, default="table")
    # In the header, a guess at the object would pass for a fact, so it is checked and noted first.
    [spectrum] = identified([spectrum])
    if format in _SEPARATORS:
        save_text(as_text(spectrum, _SEPARATORS[format]), path)
    elif format == "ecsv":
        save_text(as_ecsv(spectrum), path)
    else:
        table_formats.save(_points(spectrum), path)


def reads_back(path: Path) -> bool:
    """Whether a spectrum that is saved under this name can be read again with nothing lost."""
    return table_formats.format_for(path, default="table") in (*_SEPARATORS, "ecsv")


def check_name_keeps_history(path: Path) -> None:
    """Raise `AsterViewError` unless a file of this name has room for a spectrum's history."""
    try:
        has_room = reads_back(path)
    except AsterViewError:
        has_room = False
    if not has_room:
        endings = ".txt, .dat, .csv, .tsv or .ecsv"
        raise AsterViewError(f"{path}: the name must end in {endings}, which keep the history")


def save_prepared(
    spectrum: Spectrum, path: Path, inputs: Iterable[str] = (), overwrite: bool = False
) -> None:
    """Write a spectrum with its history, but over no input, and over no file of another kind."""
    check_name_keeps_history(path)
    check_output(path, SPECTRUM, inputs, overwrite)
    save_spectrum(spectrum, path)


def file_name_for(title: str, taken: set[str]) -> str:
    """Return a plain name for a spectrum's file that is not among those taken, and take it."""
    stem = re.sub(r"[^A-Za-z0-9.-]+", "_", in_ascii(title)).strip("_.") or "spectrum"
    return unused_name(stem, taken, ".txt")


def reflectance_kind(path: Path) -> OutputKind:
    """Return how a reflectance that was saved under this name is known."""
    if reads_back(path):
        return REFLECTANCE
    return OutputKind.table(REFLECTANCE.title, ("wavelength", "reflectance", "error", "mask"))


def _points(spectrum: Spectrum) -> table_formats.Rows:
    columns = {"wavelength": float, quantity_of(spectrum): float, "error": float, "mask": int}
    arrays = (spectrum.wavelength, spectrum.reflectance, spectrum.error, spectrum.quality)
    rows: list[list[table_formats.Cell]] = []
    for *numbers, mask in zip(*arrays, strict=True):
        rows.append([*map(_rounded, numbers), int(mask)])
    return table_formats.Rows(columns, rows)


def _rounded(number: float) -> float | None:
    return float(f"{number:.{_SIGNIFICANT_DIGITS}g}") if isfinite(number) else None
