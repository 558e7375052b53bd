"""What is measured in a spectrum, and its words. `slope_and_bands.py` does the measuring."""

import math
from dataclasses import dataclass, field
from typing import Literal

from asterview.analysis.bands import Absence, Window

# Our choice, for printing. An error that begins with less than 2.5 gets a second digit.
_LEAST_FOR_ONE_DIGIT = 2.5
_SMALLEST_ERROR = 1e-6


@dataclass(frozen=True)
class Measured:
    """A value with its standard error.

    Attributes
    ----------
    value, error : float
        In the unit of what was measured.
    noise : float
        The part of `error` that comes from this spectrum's noise and from any joins in it. The
        rest is the typical difference between separate observations of one asteroid.

    Examples
    --------
    >>> depth = asterview.Measured(38.005, 1.977, noise=0.3)
    >>> depth.value, depth.error, depth.noise, depth.rounded()
    (38.005, 1.977, 0.3, (38.0, 2.0))
    >>> print(depth)
    38.0 ± 2.0
    """

    value: float
    error: float
    noise: float = 0.0

    def rounded(self) -> tuple[float, float]:
        """Return the value and the error, both to the error's second significant digit."""
        decimals = self._first_decimal() + 1
        value = round(self.value, decimals)
        if value == 0:
            value = 0.0  # Never -0.0.
        return value, round(self.error, decimals)

    def __str__(self) -> str:
        decimals = self._first_decimal()
        if self.error * 10**decimals < _LEAST_FOR_ONE_DIGIT:
            decimals += 1
        decimals = max(decimals, 0)
        return f"{self.value:z.{decimals}f} ± {self.error:.{decimals}f}"

    def _first_decimal(self) -> int:
        return -math.floor(math.log10(max(self.error, _SMALLEST_ERROR)))


@dataclass(frozen=True)
class Band:
    """An absorption band.

    Attributes
    ----------
    centre, area : Measured
        In micron.
    depth : Measured
        In percent of the continuum.
    shoulders, levels : (float, float)
        The wavelengths between which the straight continuum runs, and the reflectance at each.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visnir_A"))
    >>> band = asterview.measure(spectrum).bands["1"]
    >>> round(band.centre.value, 2), round(band.depth.value), round(band.area.value, 1)
    (1.06, 38, 0.2)
    >>> round(band.shoulders[0], 1), band.levels[0] < band.levels[1]
    (0.7, True)
    """

    centre: Measured
    depth: Measured
    area: Measured
    shoulders: Window = (math.nan, math.nan)
    levels: tuple[float, float] = (math.nan, math.nan)


@dataclass(frozen=True)
class Measurements:
    """The slope and the absorption bands of one spectrum, as `measure` gives them.

    Attributes
    ----------
    slope, slope_range, anchor
        The slope in percent per micron, the wavelengths between which it was fitted, and the
        wavelength at which the spectrum was normalised for it.
    bands
        A `Band` for each of "0.7", "1" and "2" that the spectrum covers, or None if it is absent.
    area_ratio
        The 2 micron band's area over the 1 micron band's.
    absences
        Why each missing quantity is missing, by its title, such as "2 µm band".
    thermal_onset
        Where a thermal tail begins, in micron. Nothing is measured beyond it.
    status
        "refused" if the values are no asteroid's reflectance. Then nothing is measured.
    remarks
        The reason for a refusal, or the steps that the spectrum has.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visnir_A"))
    >>> found = asterview.measure(spectrum)
    >>> round(found.slope.value), found.slope_range, found.anchor
    (77, (0.45, 2.45), 0.55)
    >>> found.status, found.remarks, found.thermal_onset
    ('ok', (), None)
    >>> found.bands["2"], found.area_ratio, found.absences["2 µm band"].value
    (None, None, 'not detected')
    >>> found.note
    '0.7 µm band not detected; ...'
    >>> found.in_words()[0]
    'Slope 77 ± 6 %/µm ...'
    """

    slope: Measured | None = None
    slope_range: Window = (math.nan, math.nan)
    anchor: float = math.nan
    bands: dict[str, Band | None] = field(default_factory=dict)
    area_ratio: Measured | None = None
    absences: dict[str, Absence] = field(default_factory=dict)
    thermal_onset: float | None = None
    status: Literal["ok", "refused"] = "ok"
    remarks: tuple[str, ...] = ()

    @property
    def note(self) -> str:
        """The reasons why any quantities are missing, as one text."""
        reasons = list(self.remarks)
        if self.thermal_onset:
            reasons.append(f"the rise beyond {self.thermal_onset:.1f} µm looks thermal")
        reasons += [f"{title} {absence.value}" for title, absence in self.absences.items()]
        return "; ".join(reasons)

    def in_words(self) -> list[str]:
        """Return one line for the slope, each band that is covered, and the area ratio."""
        if self.status == "refused":
            return [f"Not measured: {self.note}"]
        if self.slope is None:
            return ["Too few points to measure"]
        low, high = self.slope_range
        lines = [f"Slope {self.slope} %/µm ({low:.2f}–{high:.2f} µm; 1 at {self.anchor:.2f})"]
        for name, band in self.bands.items():
            title = band_title(name)
            if band:
                lines.append(f"{title} at {band.centre} µm, {band.depth} % deep")
            else:
                lines.append(f"{title} {self.absences[title].value}")
        if self.area_ratio:
            lines.append(f"Band area ratio {self.area_ratio}")
        return [*lines, *(remark.capitalize() for remark in self.remarks)]


def band_title(band_name: str) -> str:
    """Return what a band is called in words, and in `Measurements.absences`."""
    return f"{band_name} µm band"
