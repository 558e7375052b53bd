"""Put a table's columns together: each spectrum with its wavelengths, errors and flags."""

from dataclasses import dataclass, replace

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers.guesses import Roles
from asterview.readers.headings import Role, parse_heading
from asterview.readers.quantities import (
    UNSTATED,
    Kind,
    Quantity,
    distortion_in,
    quantity_of_column,
    stated_quantity,
)
from asterview.readers.roles import ABOUT_OBJECTS, roles_in
from asterview.readers.table import Column, Table
from asterview.wording import listed

# Where a table has several, the most finished is the spectrum: reflectance before flux.
_PREFERENCE = {
    Kind.REFLECTANCE: 0,
    Kind.UNSTATED: 1,
    Kind.FLUX: 1,
    Kind.MAGNITUDE: 2,
    Kind.FOREIGN: 3,
}
_GAIA_BOOKKEEPING = ("solutionid", "solid", "nbsamples", "numofspectra", "nsp", "recno")


@dataclass(frozen=True)
class Series:
    """The columns of one spectrum, or of many that lie one below the other.

    Attributes
    ----------
    wavelength, reflectance : Column
        The axis, and the values along it, which may be flux.
    error, flag : Column or None
        Those that belong to the values.
    quantity : Quantity
        What the file says that the values are.
    keys : tuple of (Role, Column)
        The columns that give each row's asteroid, time or parameters.
    notes : tuple of str
        What was guessed, and which columns are left out.
    """

    wavelength: Column
    reflectance: Column
    error: Column | None = None
    flag: Column | None = None
    quantity: Quantity = UNSTATED
    keys: tuple[tuple[Role, Column], ...] = ()
    notes: tuple[str, ...] = ()


def find_series(table: Table, chosen: tuple[str, ...] = ()) -> list[Series]:
    """Return the spectra that stand side by side in a table.

    Parameters
    ----------
    table : Table
        With one point to a row.
    chosen : tuple of str
        The user's choice of wavelength, reflectance and error, as in `ReadOptions`.
    """
    if chosen:
        return [_chosen_series(table, chosen)]
    roles = roles_in(table)
    all_series = _most_finished(_assembled(table, roles))
    _refuse_what_is_no_reflectance(table, roles, all_series)
    if len(all_series) > 1 and table.ragged:
        raise ReadError(
            "it holds several spectra, and blanks cannot show which of them a short row lacks: "
            "save it with commas or tabs"
        )
    keys = _keys(table, roles)
    notes = (*_guesses(table, roles, all_series), *_left_out(table, roles, all_series))
    if not keys and not notes:
        return all_series
    return [replace(series, keys=keys, notes=notes) for series in all_series]


def series_labels(all_series: list[Series]) -> list[str]:
    """Return what tells spectra side by side apart: their headings, or else their positions."""
    if len(all_series) == 1:
        return [""]
    names = [series.reflectance.name for series in all_series]
    if all(names) and len(set(names)) == len(names):
        return names
    return [f"spectrum {position}" for position in range(1, len(names) + 1)]


def _with_role(roles: Roles, wanted: Role) -> list[Column]:
    return [column for column, role in roles.items() if role is wanted]


def _assembled(table: Table, roles: Roles) -> list[Series]:
    spectra = _with_role(roles, Role.REFLECTANCE)
    if not spectra:
        cause = "not a spectrum: it has wavelengths but no reflectance column"
        raise NotASpectrumError("; ".join((cause, *table.notes)))
    axes = _axes_of(spectra, roles)
    errors = _companions(spectra, roles, Role.ERROR)
    flags = _companions(spectra, roles, Role.FLAG)
    all_flags = _with_role(roles, Role.FLAG)
    if len(all_flags) == 1 and not _whose(all_flags[0], spectra):
        flags = dict.fromkeys(spectra, all_flags[0])  # It marks whole rows.
    return [
        Series(axis, column, errors.get(column), flags.get(column), stated_quantity(column, table))
        for axis, column in zip(axes, spectra, strict=True)
    ]


def _axes_of(spectra: list[Column], roles: Roles) -> list[Column]:
    """Each spectrum's own axis where there is one for each, and else the last before it."""
    if edges := _with_role(roles, Role.BIN_EDGE):
        lower, upper = edges
        return [replace(lower, values=(lower.values + upper.values) / 2)] * len(spectra)
    axes = _with_role(roles, Role.WAVELENGTH)
    if len(axes) == len(spectra):
        return axes
    found = []
    axis = axes[0]
    for column, role in roles.items():
        if role is Role.WAVELENGTH:
            axis = column
        elif role is Role.REFLECTANCE:
            found.append(axis)
    return found


def _companions(spectra: list[Column], roles: Roles, wanted: Role) -> dict[Column, Column]:
    """Give each spectrum its error or flag column: by name, in order, or by standing after it."""
    columns = _with_role(roles, wanted)
    if not columns:
        return {}
    in_order = dict(zip(columns, spectra, strict=True)) if len(columns) == len(spectra) else {}
    found: dict[Column, Column] = {}
    before = spectra[0]
    for column, role in roles.items():
        if role is Role.REFLECTANCE:
            before = column
        elif role is wanted:
            owner = in_order.get(column) or _whose(column, spectra) or before
            found.setdefault(owner, column)
    return found


def _whose(companion: Column, spectra: list[Column]) -> Column | None:
    """The one spectrum that a heading such as `Vesta_err` names."""
    name = parse_heading(companion.name).owner
    if not name:
        return None
    owners = [column for column in spectra if parse_heading(column.name).key == name]
    return owners[0] if len(owners) == 1 else None


def _most_finished(all_series: list[Series]) -> list[Series]:
    """Leave out flux that stands beside its reflectance."""
    if len(all_series) == 1:
        return all_series

    def rank(series: Series) -> int:
        return _PREFERENCE[quantity_of_column(series.reflectance).kind]

    best = min(map(rank, all_series))
    return [series for series in all_series if rank(series) == best]


def _refuse_what_is_no_reflectance(table: Table, roles: Roles, all_series: list[Series]) -> None:
    quantity = all_series[0].quantity
    if quantity.kind is Kind.FOREIGN:
        is_magnitude = "mag" in quantity.words.lower() and "air" not in quantity.words.lower()
        advice = ": convert the magnitudes, as 10^(-0.4 mag)" if is_magnitude else ""
        raise NotASpectrumError(f"it holds {quantity.words}, and not reflectance{advice}")
    # Beside a column that is headed as distorted, such a remark is about that column.
    if len(all_series) == len(_with_role(roles, Role.REFLECTANCE)):
        descriptions = (series.reflectance.description for series in all_series)
        if words := distortion_in((*table.comments, *descriptions)):
            raise NotASpectrumError(f"it says `{words}`, so it is no plain reflectance")


def _keys(table: Table, roles: Roles) -> tuple[tuple[Role, Column], ...]:
    keys = []
    for column in table.columns:
        role = roles.get(column) or parse_heading(column.name).role
        if role in ABOUT_OBJECTS:
            keys.append((role, column))
    return tuple(keys)


def _guesses(table: Table, roles: Roles, all_series: list[Series]) -> list[str]:
    """Wavelength, reflectance and error without headings are the custom, and get no note."""
    guessed: Roles = {}
    for column, role in roles.items():
        heading = parse_heading(column.name)
        is_custom = heading.is_blank and role not in (Role.BIN_EDGE, Role.NUMBER)
        if heading.role is Role.UNKNOWN and not is_custom:
            guessed[column] = role
    if not guessed:
        return []
    meanings = {
        Role.WAVELENGTH: "wavelength",
        Role.BIN_EDGE: "bin edges",
        Role.ERROR: "the error",
        Role.NUMBER: "the asteroid's number",
    }
    if len(all_series) == 1:
        meanings[Role.REFLECTANCE] = "reflectance"
    notes = []
    for role, meaning in meanings.items():
        if columns := _with_role(guessed, role):
            notes.append(f"{_called(table, columns)} taken as {meaning}")
    return notes


def _left_out(table: Table, roles: Roles, all_series: list[Series]) -> list[str]:
    used = {
        column
        for series in all_series
        for column in (series.wavelength, series.reflectance, series.error, series.flag)
    }
    unused = [
        column
        for column, role in roles.items()
        if column not in used
        and role not in (*ABOUT_OBJECTS, Role.BIN_EDGE)
        and parse_heading(column.name).key not in _GAIA_BOOKKEEPING
    ]
    return [f"{_called(table, unused)} not used"] if unused else []


def _called(table: Table, columns: list[Column]) -> str:
    noun = "column" if len(columns) == 1 else "columns"
    return f"{noun} {listed([table.title_of(column) for column in columns])}"


def _chosen_series(table: Table, chosen: tuple[str, ...]) -> Series:
    if len(chosen) not in (2, 3):
        raise ReadError("choose two or three columns: wavelength, reflectance and error")
    axis, values, *errors = (_column_called(table, key) for key in chosen)
    roles = {one: parse_heading(one.name).role for one in table.columns if one.has_numbers}
    roles |= {axis: Role.WAVELENGTH, values: Role.REFLECTANCE} | dict.fromkeys(errors, Role.ERROR)
    flags = _with_role(roles, Role.FLAG)
    series = Series(
        axis,
        values,
        error=errors[0] if errors else None,
        flag=flags[0] if len(flags) == 1 else None,
        quantity=stated_quantity(values, table),
        keys=_keys(table, roles),
    )
    notes = _left_out(table, roles, [series])
    if series.quantity.kind is Kind.FOREIGN:
        notes.insert(0, f"{series.quantity.words} taken as reflectance, as you chose")
    return replace(series, notes=tuple(notes))


def _column_called(table: Table, key: str) -> Column:
    for position, column in enumerate(table.columns, 1):
        if column.numeric and key.strip().lower() in (str(position), column.name.lower()):
            return column
    raise ReadError(f"it has no column of numbers called or numbered {key!r}")
