"""What stands above a table's data: headings, units, keywords and comments."""

import re
from collections.abc import Sequence

from asterview.readers.cells import Row
from asterview.readers.headings import Role, parse_heading
from asterview.readers.units import canonical_unit

_COMMENT_CHARACTERS = "#%!/\\ \t"
_HEADING_LINES = 4
_MOST_COMMENTS, _LONGEST_COMMENT = 300, 500
_KEY_AND_VALUE = re.compile(r"([^=:]+)[=:]\s*(?:'([^']*)'|(.*?)(?: /.*)?$)")
_ADJECTIVE_AND_NOUN = re.compile(r"\b(normali[sz]ed|relative) (refl|flux|intens)", re.IGNORECASE)
_COLUMN_KEY = re.compile(r"COL(?:UMN)?\.? ?(\d{1,2})")


def headings_in(preamble: Sequence[Row], width: int, doubtful: bool) -> tuple[list[str], list[str]]:
    """The nearest line above the data that reads as headings, and a line of units below it."""
    lines = [uncommented(row) for row in preamble if any(row)][-_HEADING_LINES:]
    lines = [line for line in lines if any(cell.strip("-=_: ") for cell in line)]
    units: list[str] = []
    for line in reversed(lines):
        roles = roles_of(line)
        known = not {Role.WAVELENGTH, Role.REFLECTANCE, Role.NUMBER}.isdisjoint(roles)
        if not units and line is not lines[0] and _is_units(line):
            units = [cell.strip("()[] ") for cell in line]
        elif any(cell.endswith(":") or cell == "=" for cell in line):
            continue
        elif doubtful:
            if len(line) == width and _cannot_be_a_sentence(line, roles):
                return line, units[:width]
        elif (known and len(line) >= width) or (
            line is lines[-1] and len(line) == width and all(line[1:])
        ):
            return line, units[: len(line)]
    return _numbered_headings(keywords_in(preamble), width), units[:width]


def _numbered_headings(header: dict[str, str], width: int) -> list[str]:
    """Read lines such as `Column 2: flux (mJy)`."""
    found = {}
    for key, value in header.items():
        if numbered := _COLUMN_KEY.fullmatch(key):
            found[int(numbered[1])] = value
    if not found or min(found) > 1:
        return []
    return [found.get(position + min(found), "") for position in range(width)]


def _cannot_be_a_sentence(line: Row, roles: list[Role]) -> bool:
    """Unlike `Vesta wavelength reflectance`, or `wavelength normalised reflectance`."""
    if len(roles) > 5:
        return True
    if Role.WAVELENGTH not in roles or _ADJECTIVE_AND_NOUN.search(" ".join(line)):
        return False
    last_named = max(i for i, r in enumerate(roles) if r in (Role.WAVELENGTH, Role.REFLECTANCE))
    return Role.UNKNOWN not in roles[:last_named]


def roles_of(row: Row) -> list[Role]:
    """Return the role that each cell would have as a heading. Bin edges count as wavelength."""
    roles = (parse_heading(cell).role for cell in row)
    return [Role.WAVELENGTH if role is Role.BIN_EDGE else role for role in roles]


def uncommented(row: Row) -> list[str]:
    """Return a row without the mark that makes it a comment."""
    first = row[0].lstrip(_COMMENT_CHARACTERS)
    return [first, *row[1:]] if first or not row[0] else list(row[1:])


def _is_units(line: Row) -> bool:
    """Such as VizieR's `nm` under `lambda`, or `(um) (-) (-)`."""
    words = [cell.strip("()[] ") for cell in line]
    names_a_column = {Role.REFLECTANCE, Role.NUMBER, Role.ERROR}.intersection(roles_of(words))
    return any(map(canonical_unit, words)) and not names_a_column


def keywords_in(preamble: Sequence[Row]) -> dict[str, str]:
    """Collect `key = value` and `key: value` lines, FITS cards, and rows of two cells."""
    header: dict[str, str] = {}
    for row in filter(any, preamble):
        filled = [cell for cell in uncommented(row) if cell]
        line = " ".join(filled)[:500]
        two_cells = len(filled) == 2 and not re.search("[=:]", filled[0] + filled[1][0])
        if entry := _KEY_AND_VALUE.match(": ".join(filled)[:500] if two_cells else line):
            value = entry[2] if entry[2] is not None else entry[3]
            header.setdefault(" ".join(entry[1].upper().split()), value.strip(' "'))
    return header


def comments_in(preamble: Sequence[Row]) -> tuple[str, ...]:
    """Return the lines nearest to the data as text."""
    lines = (" ".join(filter(None, uncommented(row))) for row in preamble[-_MOST_COMMENTS:])
    return tuple(line[:_LONGEST_COMMENT] for line in lines)
