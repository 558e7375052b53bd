"""The asteroid, and any parameters, of each row in a table of colours."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column
from asterview.spectra.asteroid import LARGEST_NUMBER, Asteroid, tidy_name
from asterview.spectra.block_sequence import object_array
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import Floats

_NAMES = r"(mpc|prov|provisional|unpacked|packed)?(designation|desig|provid)|minorplanet"
_IDENTIFIERS = r"(ss)?(obj|object|sso|ast|asteroid|target|mo)?id"
_NO_NAMES = frozenset(("", "-", "--", "---", "nan", "NaN", "null", "NULL", "NA", "N/A"))
_TIDY_DESIGNATION = re.compile(r"(19|20)\d\d [A-HJ-Y][A-HJ-Z]\d{0,4}")
_MOST_DIGITS = 7
_UNKNOWN = Asteroid()


def role_beside_colours(heading: str) -> Role:
    """Return the role of a column that is neither a colour nor a magnitude."""
    parsed = parse_heading(heading)
    if re.fullmatch(_NAMES, parsed.key):
        return Role.NAME
    if re.fullmatch(_IDENTIFIERS, parsed.key):
        return Role.IDENTIFIER
    return parsed.role


def asteroids_in(columns: Sequence[Column], row_count: int) -> NDArray[np.object_]:
    """Return each row's asteroid. An identifier is kept as a name, and never taken for a number."""
    by_role: dict[Role, Column] = {}
    for column in columns:
        role = role_beside_colours(column.name)
        if role is Role.NUMBER and not column.numeric:
            role = Role.NAME
        elif role is Role.UNKNOWN and column is columns[0] and not column.numeric:
            role = Role.IDENTIFIER
        by_role.setdefault(role, column)

    if Role.NUMBER not in by_role and Role.NAME not in by_role:
        identifiers = _texts(by_role.get(Role.IDENTIFIER), row_count)
        return object_array(Asteroid(None, text) if text else _UNKNOWN for text in identifiers)
    names = _texts(by_role.get(Role.NAME), row_count)
    if Role.NUMBER not in by_role:
        return object_array(map(_named, names))
    numbers = by_role[Role.NUMBER].values
    numbers = np.where((numbers > 0) & (numbers < LARGEST_NUMBER), numbers, 0).astype(np.int64)
    if Role.NAME not in by_role and numbers.all():
        return object_array(map(Asteroid, numbers.tolist()))
    return object_array(map(_numbered, numbers.tolist(), names))


def _texts(column: Column | None, row_count: int) -> list[str]:
    if column is None:
        return [""] * row_count
    if column.numeric:
        return [f"{value:.0f}" if value > 0 else "" for value in column.values.tolist()]
    texts = map(str.strip, map(str, column.values.tolist()))
    return ["" if text in _NO_NAMES else text for text in texts]


def _named(name: str) -> Asteroid:
    # Nearly every row of a large table has one of these two forms, which need no parsing.
    if _TIDY_DESIGNATION.fullmatch(name):
        return Asteroid(None, name)
    if name.isdecimal() and len(name) <= _MOST_DIGITS:
        return Asteroid(int(name) or None)
    return Asteroid.parse(name) if name else _UNKNOWN


def _numbered(number: int, name: str) -> Asteroid:
    if not number:
        return _named(name)
    return Asteroid(number, tidy_name(name) if name else "")


def parameters_in(columns: Sequence[Column]) -> dict[str, Floats]:
    """Return the albedo and the orbital elements that a table gives.

    A lone `a` or `e` may be a colour or an error, so the elements count only together.
    """
    found = {}
    for column in columns:
        heading = parse_heading(column.name)
        if column.numeric and heading.role is Role.PARAMETER:
            found[heading.parameter] = PARAMETERS[heading.parameter].plausible(column.values)
    if found.keys() >= {"a", "e", "i"}:
        return found
    return {key: values for key, values in found.items() if key == "albedo"}
