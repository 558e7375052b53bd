"""What stands above a table's data: headings, units, keywords and comments."""

import re
from collections.abc import Sequence

from asterview.readers.cells import Row
from asterview.readers.headings import Role, parse_heading
from asterview.readers.units import canonical_unit

_COMMENT_CHARACTERS = "#%!/\\ \t"
# These are our choices.
_HEADING_LINES = 4  # VizieR puts a line of units and a rule between the headings and the data.
_LONGEST_SENTENCE = 5  # In words. A title is seldom as wide as a table of more columns.
_MOST_COMMENTS = 300
_LONGEST_COMMENT = 500  # In characters.
_KEY_AND_VALUE = re.compile(r"([^=:]+)[=:]\s*(?:'([^']*)'|(.*?)(?: /.*)?$)")
_ADJECTIVE_AND_NOUN = re.compile(r"\b(normali[sz]ed|relative) (refl|flux|intens)", re.IGNORECASE)
_COLUMN_KEY = re.compile(r"COL(?:UMN)?\.? ?(\d{1,2})")


def headings_in(
    preamble: Sequence[Row], width: int, split_at_blanks: bool
) -> tuple[list[str], list[str]]:
    """Return the headings of a table's columns, and their units if a line below gives them.

    Parameters
    ----------
    preamble : sequence of sequence of str
        The rows above the data. The nearest that reads as headings is taken.
    width : int
        The number of columns that the data have.
    split_at_blanks : bool
        Whether blanks parted the cells, so that any sentence looks like a row of headings.
    """
    lines = [uncommented(row) for row in preamble if any(row)][-_HEADING_LINES:]
    lines = [line for line in lines if not is_rule(line)]
    units: list[str] = []
    for line in reversed(lines):
        if not units and line is not lines[0] and _is_units(line):
            units = [cell.strip("()[] ") for cell in line]
        elif _is_keyword(line):
            continue
        elif split_at_blanks:
            if len(line) == width and _cannot_be_a_sentence(line):
                return line, units[:width]
        elif _can_head_the_table(line, width, is_nearest=line is lines[-1]):
            return line, units[: len(line)]
    return _numbered_headings(keywords_in(preamble), width), units[:width]


def is_rule(line: Row) -> bool:
    """Return whether a line is empty, or holds only dashes and the like."""
    return not any(cell.strip("-=_: ") for cell in line)


def _is_keyword(line: Row) -> bool:
    return any(cell.endswith(":") or cell == "=" for cell in line)


def _can_head_the_table(line: Row, width: int, is_nearest: bool) -> bool:
    """It names a column that we know, or it stands right above the data and fills every one."""
    names_a_column = not {Role.WAVELENGTH, Role.REFLECTANCE, Role.NUMBER}.isdisjoint(roles_of(line))
    if names_a_column and len(line) >= width:
        return True
    return is_nearest and len(line) == width and all(line[1:])


def _numbered_headings(header: dict[str, str], width: int) -> list[str]:
    """Read lines such as `Column 2: flux (mJy)`."""
    found = {}
    for key, value in header.items():
        if numbered := _COLUMN_KEY.fullmatch(key):
            found[int(numbered[1])] = value
    if not found or min(found) > 1:
        return []
    return [found.get(position + min(found), "") for position in range(width)]


def _cannot_be_a_sentence(line: Row) -> bool:
    """Unlike `Vesta wavelength reflectance`, or `wavelength normalised reflectance`."""
    roles = roles_of(line)
    if len(roles) > _LONGEST_SENTENCE:
        return True
    if Role.WAVELENGTH not in roles or _ADJECTIVE_AND_NOUN.search(" ".join(line)):
        return False
    spectral = (Role.WAVELENGTH, Role.REFLECTANCE)
    last_named = max(position for position, role in enumerate(roles) if role in spectral)
    return Role.UNKNOWN not in roles[:last_named]


def roles_of(row: Row) -> list[Role]:
    """Return the role that each cell would have as a heading. Bin edges count as wavelength."""
    roles = (parse_heading(cell).role for cell in row)
    return [Role.WAVELENGTH if role is Role.BIN_EDGE else role for role in roles]


def uncommented(row: Row) -> list[str]:
    """Return a row without the mark that makes it a comment."""
    first = row[0].lstrip(_COMMENT_CHARACTERS)
    is_only_the_mark = bool(row[0]) and not first
    return list(row[1:]) if is_only_the_mark else [first, *row[1:]]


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
        is_pair = len(filled) == 2 and not re.search("[=:]", filled[0] + filled[1][0])
        line = ": ".join(filled) if is_pair else " ".join(filled)
        entry = _KEY_AND_VALUE.match(line[:_LONGEST_COMMENT])
        if entry:
            key, quoted, bare = entry.groups()
            value = bare if quoted is None else quoted
            header.setdefault(" ".join(key.upper().split()), value.strip(' "'))
    return header


def comments_in(preamble: Sequence[Row]) -> tuple[str, ...]:
    """Return the lines nearest to the data as text."""
    lines = (" ".join(filter(None, uncommented(row))) for row in preamble[-_MOST_COMMENTS:])
    return tuple(line[:_LONGEST_COMMENT] for line in lines)
