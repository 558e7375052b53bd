"""Pair PDS labels with their tables, so that either one, or both, give one spectrum."""

import re
from contextlib import suppress
from dataclasses import replace

from asterview.errors import ReadError
from asterview.readers.files import File

_LABEL_SUFFIXES = (".lbl", ".xml", ".lblx")
_POINTER = re.compile(
    rb'\^\w*(?:TABLE|SPECTRUM|SPREADSHEET)\s*=\s*\(?\s*"([^"]+)"|<file_name>\s*([^<\s]+)'
)
_BYTES_SEARCHED = 1 << 20


def table_name(label: bytes) -> str:
    """Return the name of the file that a label points to, or an empty string."""
    pointer = _POINTER.search(label, 0, _BYTES_SEARCHED)
    if pointer is None:
        return ""
    in_pds3, in_pds4 = pointer.groups()
    return (in_pds3 or in_pds4).decode("latin-1")


def table_of(file: File) -> File:
    """Return the table that a label describes. Any other file stands for itself."""
    if file.suffix in _LABEL_SUFFIXES:
        with suppress(ReadError):  # Reading it as a spectrum will report the cause.
            if table := file.sibling(table_name(file.read())):
                return replace(table, label=file)
    return file


def find_label(file: File) -> File | None:
    """Return the label that stands beside a file under the same name, and points to it."""
    if file.label or file.suffix in _LABEL_SUFFIXES:
        return file.label
    stem = file.name[: len(file.name) - len(file.suffix)]
    for suffix in _LABEL_SUFFIXES:
        label = file.sibling(stem + suffix)
        if label and table_of(label).source == file.source:
            return label
    return None
