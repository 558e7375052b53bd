"""The names that a saved plot may have. They are checked without loading matplotlib."""

from pathlib import Path

from asterview.errors import AsterViewError

_SUFFIXES = (".png", ".svg", ".pdf")


def check_picture_name(path: Path) -> None:
    """Raise `AsterViewError` unless the suffix names a format in which plots are written."""
    if path.suffix.lower() not in _SUFFIXES:
        raise AsterViewError(f"{path}: a plot's name must end in .png, .svg or .pdf")
