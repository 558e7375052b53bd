"""Whether a star is like the Sun, by the lines that stay when an asteroid is divided by it.

An asteroid reflects sunlight, so a true analog cancels its lines at any resolution. A hotter star
has stronger hydrogen lines and weaker magnesium lines than the Sun, and a cooler one the reverse.
"""

from enum import Enum

import numpy as np

from asterview.spectra.spectrum import Floats

# H beta, H alpha and Mg b: where each begins and ends in micron, and 1 if it grows with heat.
_LINES = ((0.4836, 0.4886, 1), (0.6538, 0.6588, 1), (0.515, 0.522, -1))
_SIDE_BAND = 0.005
_ANGSTROMS_PER_MICRON = 1e4
# In Angstrom of equivalent width, summed over the lines. Against the Sun, CALSPEC's seven G stars
# have -2.4 to 2.5 and its F8 subdwarf 3.9. Kurucz's dwarfs reach it near 5450 and 6100 K.
_LARGEST_EXCESS = 3.0
# These are our choice.
_SIGNIFICANCE = 3
_FEWEST_LINES = 2
_FEWEST_POINTS = 2  # In a line, and on each side of it.


class Likeness(Enum):
    """How a star compares with the Sun. The value completes a sentence that begins `It is`."""

    ALIKE = "like the Sun"
    HOTTER = "hotter than the Sun by its lines, and would make the asteroid too red"
    COOLER = "cooler than the Sun by its lines, and would make the asteroid too blue"
    UNKNOWN = "taken for a solar analog by its name alone, so check its spectral type"

    @property
    def is_unlike(self) -> bool:
        """Whether the star is shown to be no solar analog."""
        return self in (Likeness.HOTTER, Likeness.COOLER)


def likeness_in(wavelength: Floats, ratio: Floats, error: Floats) -> Likeness:
    """Return what an asteroid's flux over a star's, with its errors, says of the star."""
    known = np.isfinite(ratio + error)
    excesses = []
    errors = []
    for start, end, sign in _LINES:
        found = _emission(wavelength[known], ratio[known], error[known], start, end)
        if found:
            excesses.append(sign * found[0])
            errors.append(found[1])
    if len(excesses) < _FEWEST_LINES:
        return Likeness.UNKNOWN

    excess = sum(excesses)
    noise = float(np.linalg.norm(errors))
    if abs(excess) > max(_LARGEST_EXCESS + noise, _SIGNIFICANCE * noise):
        return Likeness.HOTTER if excess > 0 else Likeness.COOLER
    is_checked = abs(excess) <= _LARGEST_EXCESS and noise < _LARGEST_EXCESS / 2
    return Likeness.ALIKE if is_checked else Likeness.UNKNOWN


def _emission(
    wavelength: Floats, ratio: Floats, error: Floats, start: float, end: float
) -> tuple[float, float] | None:
    """Return the equivalent width of what stands above the continuum, and its error."""
    blue = (wavelength > start - _SIDE_BAND) & (wavelength <= start)
    line = (wavelength > start) & (wavelength <= end)
    red = (wavelength > end) & (wavelength <= end + _SIDE_BAND)
    if min(blue.sum(), line.sum(), red.sum()) < _FEWEST_POINTS:
        return None
    continuum = (ratio[blue].mean() + ratio[red].mean()) / 2
    of_blue, of_line, of_red = (np.linalg.norm(error[own]) / own.sum() for own in (blue, line, red))
    scale = _ANGSTROMS_PER_MICRON * (end - start) / continuum
    noise = np.linalg.norm([of_line, of_blue / 2, of_red / 2])
    return float(scale * (ratio[line].mean() - continuum)), float(scale * noise)
