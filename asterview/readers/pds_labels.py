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


def table_name(label: bytes) -> str:
    match = _POINTER.search(label, 0, 1 << 20)
    return (match[1] or match[2]).decode("latin-1") if match else ""


def table_of(file: File) -> File:
    """The table that a label describes; any other file stands for itself."""
    if file.suffix in _LABEL_SUFFIXES:
        with suppress(ReadError):  # Reading it as a spectrum will report the cause.
            if table := file.sibling(table_name(file.read())):
                return replace(table, label=file)
    return file


def find_label(file: File) -> File | None:
    if file.label or file.suffix in _LABEL_SUFFIXES:
        return file.label
    stem = file.name[: -len(file.suffix) or None]
    labels = filter(None, (file.sibling(stem + suffix) for suffix in _LABEL_SUFFIXES))
    return next((x for x in labels if table_of(x).source == file.source), None)
