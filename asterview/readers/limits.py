"""Sizes past which input is refused. Each is far above real use."""

MAX_FILE_BYTES = 2 * 1024**3  # The whole Gaia DR3 table is 78 MB as text.
MAX_ARCHIVE_BYTES = 2 * 1024**3
MAX_ARCHIVE_FILES = 200_000
MAX_POINTS = 1_000_000  # In one spectrum.
MAX_LINE_CHARACTERS = 2_000_000
MAX_COLUMNS = 20_000
MAX_SHEET_CELLS = 20_000_000


def gigabytes(size: int) -> str:
    """Return a number of bytes in words."""
    return f"{size / 1024**3:g} GB"
