"""Guess what the columns without a telling heading are, from their values.

Nothing here is asked about a column that its file has named. Where the values leave two readings
open, the user is asked.
"""

import numpy as np

from asterview.errors import AmbiguousError, NotASpectrumError
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column
from asterview.readers.units import units_around, units_of
from asterview.spectra.cleaning import is_placeholder, without_placeholders
from asterview.spectra.medians import median, middle_of
from asterview.spectra.spectrum import Floats

Roles = dict[Column, Role]

# A column's size is its lower quartile over the median of the spectrum before it. Of 5,104 error
# columns in the ground-based surveys, all are small, or match the scatter, or are uneven, or are
# a fixed share of the spectrum, by these limits.
_SMALLER_THAN_ANY_SPECTRUM = 0.04  # Albedos span a factor of about 20.
_MOST_ERRORS_PER_SCATTER = 3.0
_MORE_UNEVEN_THAN_ANY_SPECTRUM = 2.5  # From the 5th to the 95th percentile.
_FIXED_SHARE = 1.02
_SAME_SIZE = (0.5, 2.0)

# The other limits are our choices.
_MOST_ROWS = 0.8  # The share of the rows that must fit, since real files have stray ones.
_NEARLY_ALL_ROWS = 0.9
_EVEN_STEPS = 0.75  # The share of an axis' steps that are within half of the usual one.
_COPY_ROUNDING = 3e-4
_NORMALISED = (0.3, 3.0)  # Where the median of a normalised reflectance lies.
_MOST_WIDTHS = 3  # The 52-colour survey gives two: 2.5 and 5 percent.
_MOST_FILTERS = 60
_SMALLEST_NANOMETRES = 200
_WIDEST_SPECTRUM = 10  # As a factor to either side of its middle wavelength.


def guess_axis(roles: Roles) -> None:
    """Give one column of a table that names no wavelength the role of wavelength.

    It is the first that neither counts the rows nor tells the spectra apart.
    """
    unknown = [column for column, role in roles.items() if role is Role.UNKNOWN]
    if len(roles) > 2 and len(unknown) > 1 and _counts_rows(unknown[0].values):
        roles[unknown.pop(0)] = Role.OTHER
    if len(roles) > 2 and len(unknown) > 1 and _numbers_spectra(*unknown[:2]):
        key = unknown.pop(0)
        roles[key] = Role.OTHER if _counts_up(key.values) else Role.NUMBER
    first, *others = unknown
    if _counts_rows(first.values):
        raise NotASpectrumError("not a spectrum: its first column counts rows or pixels")
    if not parse_heading(first.name).is_blank and not _is_monotonic(first.values):
        raise NotASpectrumError("not a spectrum: it has no wavelength column")
    _require_one_unit(first)
    if others and _are_bin_edges(first.values, others[0].values):
        roles[first] = roles[others[0]] = Role.BIN_EDGE
        return
    if not _is_axis(first):
        positions = {column: position for position, column in enumerate(roles, 1)}
        for other in others:
            if _is_axis(other):
                raise AmbiguousError(
                    f"column {positions[other]} looks more like wavelength "
                    f"than column {positions[first]}",
                    "columns",
                )
    roles[first] = Role.WAVELENGTH


def set_aside_counters(roles: Roles) -> None:
    """Mark the unknown columns of whole numbers before the axis, such as an index, as of no use."""
    for column, role in roles.items():
        if role in (Role.WAVELENGTH, Role.BIN_EDGE):
            return
        if role is Role.UNKNOWN and _is_whole(column.values[np.isfinite(column.values)]):
            roles[column] = Role.OTHER


def guess_spectra(roles: Roles) -> None:
    """Give a role to each unknown column of a table that names no spectrum."""
    columns = list(roles)
    axis = next(column for column in columns if roles[column] in (Role.WAVELENGTH, Role.BIN_EDGE))
    spectrum: Column | None = None
    has_error = False
    for position, column in enumerate(columns):
        if roles[column] is Role.UNKNOWN and spectrum is None:
            later = [c for c in columns[position + 1 :] if roles[c] is Role.UNKNOWN]
            roles[column] = _role_after_axis(column, axis, later)
        elif roles[column] is Role.UNKNOWN and spectrum is not None:
            roles[column] = _role_after_spectrum(column, axis, spectrum, has_error)

        if roles[column] is Role.WAVELENGTH:
            axis, spectrum = column, None
        elif roles[column] is Role.REFLECTANCE:
            spectrum, has_error = column, False
        elif roles[column] is Role.ERROR:
            has_error = True


def _require_one_unit(axis: Column) -> None:
    positive = axis.positives
    if not len(positive):
        return
    middle = middle_of(positive)
    first_near = positive.searchsorted(middle / _WIDEST_SPECTRUM, "right")
    if positive.searchsorted(middle * _WIDEST_SPECTRUM) - first_near < _MOST_ROWS * len(positive):
        raise NotASpectrumError(
            f"not a spectrum: {positive[0]:g} to {positive[-1]:g} is no range of "
            "wavelengths in one unit"
        )


def _role_after_axis(column: Column, axis: Column, later: list[Column]) -> Role:
    """The spectrum comes next, unless the bands' widths stand before it."""
    if not parse_heading(column.name).is_blank:
        return Role.REFLECTANCE
    is_filter_width = _is_filter_width(column.values, axis.values)
    if later and (is_filter_width or _has_few_values(column.values)):
        following = later[0]
        if _is_normalised(following) and not _is_near(following.values, axis.values):
            return Role.OTHER
    if is_filter_width:
        raise NotASpectrumError("not a spectrum: it lists the centres and widths of filters")
    return Role.REFLECTANCE


def _has_few_values(values: Floats) -> bool:
    distinct = set()
    for value in values:
        distinct.add(value)
        if len(distinct) > _MOST_WIDTHS:
            return False
    return True


def _role_after_spectrum(column: Column, axis: Column, spectrum: Column, has_error: bool) -> Role:
    values = _measured(column)
    previous = _measured(spectrum)
    if not len(values) or len(previous) < 2:
        return Role.OTHER
    if _is_whole(values) and not _is_whole(previous):
        is_axis = values[0] > _SMALLEST_NANOMETRES and _is_axis(column)
        return Role.WAVELENGTH if is_axis else Role.OTHER  # Counts or flags.
    if _is_another_axis(column, axis, values):
        return Role.WAVELENGTH
    is_named = not parse_heading(column.name).is_blank
    if not is_named and _is_copy(column.values, spectrum.values):
        return Role.OTHER  # It stands in for errors that were never computed.

    # The lower quartile, because a spliced-in part may have a dummy error of 1.
    size = values[len(values) // 4] / middle_of(previous)
    if values[0] == values[-1]:
        return Role.ERROR if size < _SAME_SIZE[0] and not has_error else Role.OTHER
    if not has_error and _is_like_errors(column, axis, spectrum, size):
        return Role.ERROR
    if _SAME_SIZE[0] < size < _SAME_SIZE[1] or is_named:
        return Role.REFLECTANCE
    raise AmbiguousError(
        "its columns have no headings that say which is reflectance and which is error", "columns"
    )


def _is_like_errors(column: Column, axis: Column, spectrum: Column, size: float) -> bool:
    """Tell errors from the spectrum of a darker asteroid."""
    if size < _SMALLER_THAN_ANY_SPECTRUM:
        return True
    previous = spectrum.values[axis.values.argsort()]
    previous = previous[~is_placeholder(previous)]
    scatter = median(np.abs(previous[1:] - previous[:-1])) / middle_of(_measured(spectrum))
    if size < _MOST_ERRORS_PER_SCATTER * scatter:
        return True
    both = (column.values > 0) & (spectrum.values > 0)
    if size > _SAME_SIZE[0] or not both.any():
        return False
    values = column.values[both]
    is_uneven = _spread(values) > _MORE_UNEVEN_THAN_ANY_SPECTRUM
    is_fixed_share = _spread(values / spectrum.values[both]) < _FIXED_SHARE
    # Errors are written to a digit or two, and spectra to three or more.
    is_coarse = len(np.unique(values)) < len(np.unique(previous)) / 2 and _has_two_digits(values)
    return is_uneven or is_fixed_share or is_coarse


def _spread(values: Floats) -> float:
    low, high = np.percentile(values, (5, 95))
    return float(high / low)


def _has_two_digits(values: Floats) -> bool:
    scaled = values / 10 ** np.floor(np.log10(values))
    return bool(np.allclose(scaled, scaled.round(1)))


def _measured(column: Column) -> Floats:
    """Return the values that are no placeholders, in rising order."""
    return without_placeholders(column.positives)


def _is_normalised(column: Column) -> bool:
    measured = _measured(column)
    return len(measured) > 0 and _NORMALISED[0] < middle_of(measured) < _NORMALISED[1]


def _is_near(values: Floats, axis: Floats) -> bool:
    return bool(np.allclose(values, axis, rtol=0.1))


def _is_filter_width(values: Floats, centres: Floats) -> bool:
    """Filters are unevenly spaced, and about as wide as they are apart."""
    if not 4 < len(values) <= _MOST_FILTERS or not _is_monotonic(centres):
        return False
    gaps = np.abs(np.gradient(centres))
    if not np.ptp(gaps) > 0.2 * median(gaps):
        return False
    fits = (values > 0.25 * gaps) & (values < 2 * gaps)
    return bool(fits.mean() > _MOST_ROWS)


def _counts_rows(values: Floats) -> bool:
    if not _is_whole(values):
        return False
    return bool(values.min() in (0, 1) and np.all(np.diff(np.sort(values)) == 1))


def _numbers_spectra(key: Column, axis: Column) -> bool:
    """Whether a column of whole numbers stays the same along each run of wavelengths."""
    if not _is_whole(key.values):
        return False
    stays = np.diff(key.values) == 0
    return len(stays) > 0 and stays.mean() > _MOST_ROWS and _is_monotonic(axis.values)


def _counts_up(values: Floats) -> bool:
    """1, 2, 3 and so on may number orders or exposures, and are not taken for asteroids."""
    distinct = np.unique(values)
    return bool(np.all(np.diff(distinct) == 1) and distinct[0] < 10)


def _is_monotonic(values: Floats) -> bool:
    """Whether the values rise, or fall, from most rows to the next."""
    steps = np.diff(values[values > 0])
    return len(steps) > 0 and bool(max(np.mean(steps > 0), np.mean(steps < 0)) > _MOST_ROWS)


def _is_axis(column: Column) -> bool:
    """Rising or falling in nearly every row, by steps that seldom change."""
    if len(column.positives) < 4 or not units_of(column):
        return False
    values = column.values[column.values > 0]
    steps = values[1:] - values[:-1]
    typical = median(steps)
    even = int(np.count_nonzero(np.abs(steps - typical) < 0.5 * abs(typical)))
    return even > _EVEN_STEPS * len(steps)


def _are_bin_edges(lower: Floats, upper: Floats) -> bool:
    """Whether each row's second value is about the next row's first, and never below its own."""
    if len(lower) < 4 or np.count_nonzero(upper > lower) < len(lower):
        return False
    is_narrow = upper[:-1] - lower[:-1] < 3 * np.abs(lower[1:] - lower[:-1])
    return int(np.count_nonzero(is_narrow)) / len(is_narrow) > _NEARLY_ALL_ROWS


def _is_another_axis(column: Column, axis: Column, measured: Floats) -> bool:
    shortest, longest = float(measured[0]), float(measured[-1])
    if not units_around(longest) and not units_around(shortest):
        return False
    # The first test alone settles it for nearly every column, and is quicker.
    has_same_end = len(axis.positives) > 0 and column.positives[0] == axis.positives[0]
    if has_same_end and np.array_equal(column.values, axis.values, equal_nan=True):
        return True
    if column.name and parse_heading(axis.name).role is Role.WAVELENGTH:
        return False  # Another axis would be headed like the first.
    # A smooth red spectrum also rises steadily, but never by a factor this large from below 0.9.
    is_wide = longest > 1.5 * shortest and (shortest < 0.9 or shortest > _SMALLEST_NANOMETRES)
    return is_wide and _is_axis(column)


def _is_copy(values: Floats, original: Floats) -> bool:
    alike = int(np.count_nonzero(np.abs(values - original) <= _COPY_ROUNDING * np.abs(original)))
    return alike > _NEARLY_ALL_ROWS * len(values)


def _is_whole(values: Floats) -> bool:
    # The first value alone settles it for nearly every column, and is quicker.
    return not len(values) or (values[0].is_integer() and bool(np.all(values == values.round())))
