"""Spectra in FITS images: along a wavelength solution, or as Spextool's rows of arrays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from asterview.errors import NotASpectrumError, ReadError
from asterview.readers import limits
from asterview.readers.formats.fits_axes import axis_column, has_solution
from asterview.readers.headings import Role, parse_heading
from asterview.readers.table import Column, Table
from asterview.spectra.spectrum import Floats

MOST_APERTURES = 200
"""An image of more lines than this is a frame, whatever its header says."""
_MOST_ROWS_OF_ARRAYS = 5
_SPEXTOOL_ROWS = ("wavelength", "flux", "error")
# How astropy's CCDData and specutils say what their UNCERT extension holds.
_UNCERTAINTY_TYPES = {"VarianceUncertainty": "variance", "InverseVariance": "ivar"}
_FRAME = (
    "a two-dimensional frame, not a spectrum: extract it first, with `asterview reduce` or "
    "Tools > Reduce a night"
)


@dataclass(frozen=True)
class Image:
    """An image unit of a FITS file, and its keywords together with the primary unit's."""

    unit: Any
    header: Mapping[str, str]

    @property
    def name(self) -> str:
        """The heading that the image would have as a column."""
        return _UNCERTAINTY_TYPES.get(self.header.get("UTYPE", ""), str(self.unit.name))

    def belongs_to(self, spectrum: "Image") -> bool:
        """Return whether this holds the other's errors, flags, wavelengths, sky or the like."""
        is_a_spectrum = parse_heading(self.name).role in (Role.REFLECTANCE, Role.UNKNOWN)
        return not is_a_spectrum and bool(self.unit.shape == spectrum.unit.shape)


def image_tables(image: Image, companions: Sequence[Image], file: Any) -> list[Table]:
    """Return a table for each aperture of an image.

    Parameters
    ----------
    image : Image
        The one that holds the values.
    companions : sequence of Image
        Those that belong to it, each of which becomes a column.
    file : astropy.io.fits.HDUList
        The whole file.
    """
    header, shape = image.header, image.unit.shape
    length = max(shape)
    axis = len(shape) - shape.index(length)
    lines = math.prod(shape) // length
    has_apertures = any(word in header.get("WAT0_001", "") for word in ("equispec", "multispec"))
    if lines > (MOST_APERTURES if has_apertures or "XUNITS" in header else _MOST_ROWS_OF_ARRAYS):
        raise NotASpectrumError(_FRAME)
    if length > limits.MAX_POINTS:
        raise ReadError(f"it has more than {limits.MAX_POINTS:,} points in one spectrum")

    data = _planes(image)
    has_axis = any(parse_heading(other.name).role is Role.WAVELENGTH for other in companions)
    if "XUNITS" in header and data.shape[1] > 1:
        return _spextool_tables(data, header)
    if not has_axis and not has_solution(header, axis):
        if data.shape[1] < 2:
            cause = "it has no wavelength solution: calibrate it against an arc first"
            raise NotASpectrumError(cause)
        return [Table([Column("", row) for row in plane]) for plane in data]

    tables = []
    is_bare = not has_apertures and not companions and data.shape[:2] == (1, lines) != (1, 1)
    for line in range(1 if is_bare else data.shape[1]):
        columns = [] if has_axis else [axis_column(header, axis, length, line + 1, file)]
        if is_bare:  # Nothing says that its lines are apertures, and one may be the errors.
            columns += [Column("", row) for row in data[0]]
        else:
            columns += _bands(data[:, line], image)
        for other in companions:
            unit = other.unit.header.get("BUNIT", "")
            columns.append(Column(other.name, _planes(other)[0, line], unit))
        tables.append(Table(columns, part=f"aperture {line + 1}" if data.shape[1] > 1 else ""))
    return tables


def _planes(image: Image) -> Floats:
    """Return the image as bands by lines by pixels."""
    data = np.array(image.unit.data, dtype=np.float64)
    data = np.moveaxis(data, data.shape.index(max(data.shape)), -1)
    return data.reshape(-1, data.shape[-2] if data.ndim > 1 else 1, data.shape[-1])


def _bands(bands: Floats, image: Image) -> list[Column]:
    """The first band is the spectrum. IRAF's others are the raw one, the sky and the errors."""
    is_named = parse_heading(image.name).role is Role.REFLECTANCE
    columns = [Column(image.name if is_named else "flux", bands[0])]
    for number, values in enumerate(bands[1:], 2):
        is_sigma = image.header.get(f"BANDID{number}", "").startswith("sigma")
        columns.append(Column("error" if is_sigma else f"band {number}", values))
    return columns


def _spextool_tables(data: Floats, header: Mapping[str, str]) -> list[Table]:
    """Spextool stacks wavelength, flux, error and flags, once for each order and aperture.

    Its flags record what was repaired, and not what is bad, so they get no heading.
    """
    apertures = int(header.get("NAPS", 1))
    names = [*_SPEXTOOL_ROWS, *[""] * data.shape[1]]
    tables = []
    for start in range(min(apertures, len(data))):
        orders = data[start::apertures]
        columns = [Column(names[row], orders[:, row].ravel()) for row in range(data.shape[1])]
        tables.append(Table(columns, part=f"aperture {start + 1}" if apertures > 1 else ""))
    return tables
