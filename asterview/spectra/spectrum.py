"""One reflectance spectrum, as every part of AsterView passes it around."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from enum import IntEnum
from math import nan
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.asteroid import Asteroid
from asterview.spectra.filters import bands_at
from asterview.spectra.frozen import FrozenDict, frozen_array
from asterview.spectra.history import Treatment, history_in_words
from asterview.spectra.notebook import html_card
from asterview.spectra.times import format_time

if TYPE_CHECKING:
    import specutils
    from astropy.table import QTable
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Instrument = Literal["gaia", "ground", "colours"]

NO_PARAMETERS: Mapping[str, float] = FrozenDict()


class Quality(IntEnum):
    """What is known of one point of a spectrum. Everything from `FLAGGED` on is masked.

    Attributes
    ----------
    GOOD, POOR
        The point is used. Gaia rates some of its bands as poor.
    FLAGGED, PLACEHOLDER
        The file marks the point as bad, or its value is empty or not positive.
    SPIKE, WILD_END, TELLURIC, FRINGED
        AsterView found the point to be spoilt in this way.
    BY_USER
        The user masked the point.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
    >>> asterview.Quality(spectrum.quality[0])
    <Quality.GOOD: 0>
    """

    GOOD = 0
    POOR = 1
    FLAGGED = 2
    PLACEHOLDER = 3
    SPIKE = 4
    WILD_END = 5
    BY_USER = 6
    TELLURIC = 7
    FRINGED = 8


MASK_REASONS = {
    Quality.FLAGGED: "flagged",
    Quality.PLACEHOLDER: "empty or not positive",
    Quality.SPIKE: "in spikes",
    Quality.WILD_END: "in wild ends",
    Quality.BY_USER: "by you",
    Quality.TELLURIC: "in telluric residue",
    Quality.FRINGED: "in fringes",
}
_ARRAY_TYPES: dict[str, np.dtype[Any]] = {
    "wavelength": np.dtype(np.float64),
    "reflectance": np.dtype(np.float64),
    "error": np.dtype(np.float64),
    "quality": np.dtype(np.uint8),
    "unsmoothed": np.dtype(np.float64),
}


@dataclass(frozen=True, slots=True, eq=False)
class Spectrum:
    """One reflectance spectrum, which cannot be changed.

    `read` and `from_arrays` make spectra, and `dataclasses.replace` gives a changed copy.

    Attributes
    ----------
    wavelength : ndarray
        The wavelengths in micron, rising.
    reflectance : ndarray
        The values, on the scale that the file gave them.
    error : ndarray
        One standard deviation for each point, or NaN where that is unknown.
    quality : ndarray
        The `Quality` of each point.
    source : str
        The file or the survey.
    instrument : str
        "gaia", "ground" or "colours". Colours have a point at each band's effective wavelength.
    asteroid : Asteroid
        The asteroid, whose number or name may be unknown.
    time : datetime or date or None
        The time in UTC, or a plain date where the time of day is unknown.
    parameters : mapping
        Values such as the albedo, from the file or from you. They override the catalogues', and
        NaN means that the parameter is not to be used.
    notes : tuple of str
        What was assumed in reading the file, such as the unit of its wavelengths.
    flux_unit : str
        The unit of the values, where the file says that they are flux.
    airmass : float
        The airmass of the observation, or NaN.
    phase_angle : float
        The solar phase angle in degrees, or NaN.
    anchor : float
        The wavelength at which the user normalised the spectrum, or NaN.
    unsmoothed : ndarray or None
        The values from before the user smoothed them.
    anyway : bool
        Whether the user wants a class even if the spectrum is refused.
    other_release : str
        The release of a Gaia spectrum, if it is not the one that the models know.
    sun_distance : float
        The asteroid's distance from the Sun in au, or NaN.
    history : tuple of Treatment
        What has been done to the points, in order.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
    >>> spectrum.wavelength[:2], spectrum.reflectance[:2], spectrum.error[:2]
    (array([0.44 , 0.443]), array([0.7938, 0.7998]), array([0.015, 0.015]))
    >>> spectrum.quality[:2]
    array([0, 0], dtype=uint8)
    >>> spectrum.source
    '...simulated_visible_V.txt'
    >>> print(spectrum.asteroid, spectrum.instrument, sep="; ")
    Simulated V type; ground

    This file says nothing more of the observation, and nobody has edited it.

    >>> spectrum.time, spectrum.airmass, spectrum.phase_angle, spectrum.parameters
    (None, nan, nan, {})
    >>> spectrum.notes, spectrum.flux_unit, spectrum.other_release
    ((), '', '')
    >>> spectrum.anchor, spectrum.unsmoothed, spectrum.anyway
    (nan, None, False)
    >>> spectrum.sun_distance, spectrum.history
    (nan, ())
    """

    wavelength: Floats
    reflectance: Floats
    error: Floats
    quality: NDArray[np.uint8]
    source: str = ""
    instrument: Instrument = "ground"
    asteroid: Asteroid = field(default_factory=Asteroid)
    time: date | None = None
    parameters: Mapping[str, float] = field(default_factory=lambda: NO_PARAMETERS)
    notes: tuple[str, ...] = ()
    flux_unit: str = ""
    airmass: float = nan
    phase_angle: float = nan
    anchor: float = nan
    unsmoothed: Floats | None = None
    anyway: bool = False
    other_release: str = ""
    sun_distance: float = nan
    history: tuple[Treatment, ...] = ()

    def __post_init__(self) -> None:
        for name, dtype in _ARRAY_TYPES.items():
            given = getattr(self, name)
            if given is not None:
                object.__setattr__(self, name, frozen_array(given, dtype))
        if not isinstance(self.parameters, FrozenDict):
            object.__setattr__(self, "parameters", FrozenDict(self.parameters))

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy goes through the constructor, so that its arrays are read-only too.
        return Spectrum, tuple(getattr(self, one.name) for one in fields(self))

    @property
    def mask(self) -> Bools:
        """An array that is true at the points which are not used.

        Examples
        --------
        >>> spectrum = asterview.from_arrays([0.5, 0.6, 0.7, 0.8], [1, 0, 1.1, 1.2])
        >>> spectrum.wavelength[spectrum.mask]
        array([0.6])
        """
        return self.quality >= Quality.FLAGGED.value

    @property
    def filters(self) -> str:
        """The filter system of colours, such as "sdss". It is empty for any other spectrum.

        Examples
        --------
        >>> asterview.read(asterview.example("colours"))[0].filters
        'sdss'
        """
        if self.instrument != "colours":
            return ""
        return next((band.system for band in bands_at(self.wavelength)), "")

    @property
    def short_source(self) -> str:
        """The source without its folders.

        Examples
        --------
        >>> asterview.read(asterview.example("visible_V"))[0].short_source
        'simulated_visible_V.txt'
        """
        return self.source.replace("\\", "/").rpartition("/")[2]

    def describe_mask(self) -> str:
        """Return how many points are masked for each reason.

        Examples
        --------
        >>> asterview.from_arrays([0.5, 0.6, 0.7, 0.8], [1, 0, 1.1, 1.2]).describe_mask()
        '1 empty or not positive'
        """
        counts = np.bincount(self.quality, minlength=len(Quality))
        parts = []
        for quality, reason in MASK_REASONS.items():
            if counts[quality]:
                parts.append(f"{counts[quality]} {reason}")
        return ", ".join(parts)

    def of(self, asteroid: Asteroid) -> "Spectrum":
        """Return the same points as a spectrum of the given asteroid.

        Examples
        --------
        >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
        >>> print(spectrum.of(asterview.Asteroid(4, "Vesta")).asteroid)
        (4) Vesta
        """
        if asteroid == self.asteroid:
            return self
        return with_details(self, asteroid=asteroid)

    def unmasked(self) -> "Spectrum":
        """Return a copy that uses every point with a value, except those that the user masked.

        Examples
        --------
        >>> values = np.ma.array([1, 1.05, 1.1, 1.2], mask=[False, True, False, False])
        >>> asterview.from_arrays([0.5, 0.6, 0.7, 0.8], values).unmasked().mask
        array([False, False, False, False])
        """
        stays = np.isin(self.quality, (Quality.PLACEHOLDER.value, Quality.BY_USER.value))
        quality = np.where(self.mask & ~stays, Quality.GOOD.value, self.quality)
        return replace(self, quality=quality.astype(np.uint8))

    def to_table(self) -> "QTable":
        """Return the points as an astropy table, whose columns are quantities.

        Returns
        -------
        astropy.table.QTable
            The columns `wavelength`, `reflectance`, `error` and `mask`, as copies. Its `meta`
            has what is known of the observation.

        Examples
        --------
        >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
        >>> spectrum.to_table()["wavelength"][0].to("nm").round()
        <Quantity 440. nm>
        """
        from asterview.spectra.astropy_objects import table_of

        return table_of(self)

    def to_specutils(self) -> "specutils.Spectrum":
        """Return a copy as a spectrum of specutils, which must be installed.

        Returns
        -------
        specutils.Spectrum
            It has the uncertainty and the mask. The object and the time are in
            ``meta["header"]``, as `OBJECT` and `DATE-OBS`.

        Examples
        --------
        >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
        >>> converted = spectrum.to_specutils()
        >>> converted.spectral_axis.unit, converted.meta["header"]["OBJECT"]
        (Unit("micron"), 'Simulated V type')
        """
        from asterview.spectra.astropy_objects import specutils_spectrum_of

        return specutils_spectrum_of(self)

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Plot the points with matplotlib, in the style of your `rcParams`.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. Without it, pyplot makes a new figure.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
        >>> figure = spectrum.plot()
        >>> figure.axes[0].get_xlabel()
        'Wavelength (µm)'
        """
        from asterview.charts.pyplot_figures import plot_spectrum

        return plot_spectrum(self, ax)

    def __repr__(self) -> str:
        of_whom = f" {self.asteroid}" if self.asteroid.key else ""
        return f"<Spectrum{of_whom} from {self.short_source!r}, {len(self.wavelength)} points>"

    def _repr_html_(self) -> str:
        points = f"{len(self.wavelength):,}"
        if len(self.wavelength):
            points += f", from {self.wavelength[0]:.3f} to {self.wavelength[-1]:.3f} µm"
        shown: dict[str, object] = {
            "Asteroid": str(self.asteroid),
            "Source": self.source,
            "Time (UTC)": format_time(self.time),
            "Points": points,
            "Masked": self.describe_mask(),
            "Notes": "; ".join(self.notes),
            "History": "; ".join(history_in_words(self.history)),
        }
        return html_card("Spectrum", shown)


_FIELDS = tuple(one.name for one in fields(Spectrum))


def with_details(spectrum: Spectrum, **details: Any) -> Spectrum:
    """Do as `replace` does, but sooner, for fields that need no check: no arrays or parameters."""
    changed = object.__new__(Spectrum)
    for name in _FIELDS:
        object.__setattr__(changed, name, getattr(spectrum, name))
    for name, value in details.items():
        object.__setattr__(changed, name, value)
    return changed
