"""Decide the role of each of a table's columns.

This is the one place where that is done, and the order is the rule: what the file states is
believed; the values are consulted only about columns of which it says nothing; and what stays in
doubt is put to the user.
"""

import numpy as np

from asterview.errors import AmbiguousError, NotASpectrumError
from asterview.readers.guesses import Roles, guess_axis, guess_spectra, set_aside_counters
from asterview.readers.headings import Role, parse_heading
from asterview.readers.quantities import Kind, quantity_of_column
from asterview.readers.table import Column, Table

ABOUT_OBJECTS = (Role.NUMBER, Role.NAME, Role.IDENTIFIER, Role.TIME, Role.PARAMETER)
"""The roles of columns that describe a whole spectrum, and not its points."""
_SHORTHAND = {"r": Role.REFLECTANCE, "y": Role.REFLECTANCE, "e": Role.ERROR}
_LONGEST_CLASS_NAME = 3


def roles_in(table: Table) -> Roles:
    """Return the role of each column that holds numbers, in the table's order.

    Raises
    ------
    NotASpectrumError
        If the table is one of something else.
    AmbiguousError
        If its columns can be read in more than one way.
    """
    roles = _stated_roles(table)
    if Role.WAVELENGTH not in roles.values() and Role.BIN_EDGE not in roles.values():
        _refuse_other_tables(table, roles)
        guess_axis(roles)
    set_aside_counters(roles)
    stated = [column for column, role in roles.items() if role is Role.REFLECTANCE]
    if not stated:
        guess_spectra(roles)
    elif all(quantity_of_column(column).kind is Kind.FOREIGN for column in stated):
        _ask_about_unknown_columns(table, roles, stated[0])
    return roles


def _stated_roles(table: Table) -> Roles:
    """Each heading's role, except where another column has a better claim to it."""
    headings = {one: parse_heading(one.name) for one in table.columns if one.has_numbers}
    roles = {column: heading.role for column, heading in headings.items()}
    gaias_own = {heading.role for heading in headings.values() if heading.is_gaias}
    edges = [column for column, role in roles.items() if role is Role.BIN_EDGE]
    for column, heading in headings.items():
        if heading.role in gaias_own and not heading.is_gaias:
            roles[column] = Role.OTHER
        elif heading.role is Role.UNKNOWN and quantity_of_column(column).kind is not Kind.UNSTATED:
            roles[column] = Role.REFLECTANCE  # Its unit says so.
        elif heading.role is Role.BIN_EDGE and Role.WAVELENGTH in roles.values():
            roles[column] = Role.OTHER
        elif heading.role is Role.BIN_EDGE and len(edges) != 2:
            roles[column] = Role.WAVELENGTH
    if not gaias_own and any(column.name for column in roles):
        _settle_letters(roles)
        parameters = {headings[c].key for c, role in roles.items() if role is Role.PARAMETER}
        for column, heading in headings.items():
            if heading.role is Role.ERROR and heading.owner in parameters:
                roles[column] = Role.OTHER  # Such as `albedo_err`.
    return roles


def _settle_letters(roles: Roles) -> None:
    """Tell the shorthand of `w r e` from the class letters of `wavelength A E R X`."""
    keys = {column: parse_heading(column.name).key for column in roles}
    if Role.WAVELENGTH not in roles.values():
        return
    per_point = [
        column
        for column, role in roles.items()
        if role is Role.PARAMETER and _varies_by_point(column) and Role.NUMBER not in roles.values()
    ]
    # Without a or i beside it, `e` is no eccentricity, however constant.
    if not {"a", "i", "inc", "incl", "sma"}.intersection(keys.values()):
        per_point += [column for column in roles if keys[column] == "e"]
    for column in per_point:
        roles[column] = _SHORTHAND.get(keys[column], Role.UNKNOWN)

    letters = [c for c in roles if len(keys[c]) == 1 and roles[c] is not Role.PARAMETER]
    if not any(role is Role.WAVELENGTH and c not in letters for c, role in roles.items()):
        return
    has_class_names = any(
        role in (Role.UNKNOWN, Role.WAVELENGTH) and _is_like_a_class(column.name)
        for column, role in roles.items()
    )
    if has_class_names or _e_is_no_error(letters, roles):
        for column in letters:
            roles[column] = Role.UNKNOWN


def _is_like_a_class(name: str) -> bool:
    is_axis_word = len(name) > 1 and parse_heading(name).role is Role.WAVELENGTH
    is_short_word = name.isalpha() and len(name) <= _LONGEST_CLASS_NAME
    return is_short_word and name == name.capitalize() and not is_axis_word


def _e_is_no_error(letters: list[Column], roles: Roles) -> bool:
    """An error is smaller than the values that it belongs to."""
    levels = {roles[column]: np.nanmedian(column.values) for column in letters}
    if Role.ERROR not in levels or Role.REFLECTANCE not in levels:
        return False
    return bool(levels[Role.ERROR] > 0.5 * levels[Role.REFLECTANCE])


def _varies_by_point(column: Column) -> bool:
    values = column.values
    return len(values) > 1 and bool(np.mean(values[1:] != values[:-1]) > 0.5)


def _refuse_other_tables(table: Table, roles: Roles) -> None:
    """Without a wavelength heading, a table that has a row for each object is no spectrum."""
    text_columns = sum(not column.numeric for column in table.columns)
    per_object = [
        column
        for column in table.columns
        if parse_heading(column.name).role in ABOUT_OBJECTS and _varies_by_point(column)
    ]
    # A lone `e` or `albedo` may be the spectrum's own column.
    is_catalogue = len(per_object) > 1 or any(
        parse_heading(column.name).role is not Role.PARAMETER for column in per_object
    )
    if text_columns > 1 or is_catalogue or len(roles) < 2 or Role.UNKNOWN not in roles.values():
        raise NotASpectrumError("not a spectrum: it has no wavelength column")
    for column in per_object:
        if column in roles:
            roles[column] = _SHORTHAND.get(parse_heading(column.name).key, Role.UNKNOWN)


def _ask_about_unknown_columns(table: Table, roles: Roles, foreign: Column) -> None:
    for column, role in roles.items():
        if role is Role.UNKNOWN:
            raise AmbiguousError(
                f"column {foreign.name} is not reflectance, and nothing says what column "
                f"{table.title_of(column)} is",
                "columns",
            )
