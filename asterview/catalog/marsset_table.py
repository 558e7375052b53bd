"""The columns of table 7 of Marsset et al. 2022, as the table's own description gives them."""

FILE = slice(0, 32)
NUMBER = slice(33, 39)
DESIGNATION = slice(40, 50)
NAME = slice(51, 64)
CLASS = slice(123, 129)
START = slice(178, 200)
END = slice(201, 223)
AIRMASSES = (slice(246, 251), slice(252, 257))
SUN_DISTANCE = slice(301, 306)
PHASE_ANGLE = slice(307, 312)


def file_in(line: str) -> str:
    """Return the name of a line's spectrum, or an empty string for a line of the description."""
    file = line[FILE].strip()
    return file if file.endswith(".txt") and " " not in file else ""
