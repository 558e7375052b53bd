"""IRAF's multispec dispersion solutions, as section 5 of its `specwcs` help defines them.

wcslib does not know them, and specutils leaves out the offsets, the splines and the trimming.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
from numpy.polynomial.chebyshev import chebval
from numpy.polynomial.legendre import legval

from asterview.errors import NotASpectrumError
from asterview.spectra.spectrum import Floats

_CARD_CHARACTERS = 68
_SOLUTION = re.compile(r'spec(\d+) *= *"([^"]*)"')
_UNCALIBRATED, _LINEAR, _LOGARITHMIC = -1, 0, 1
_CHEBYSHEV, _LEGENDRE, _CUBIC_SPLINE, _LINEAR_SPLINE, _PIXEL_ARRAY, _SAMPLED_ARRAY = range(1, 7)


def multispec_wavelengths(header: Mapping[str, str], line: int, length: int) -> Floats:
    """Return the wavelength of each pixel, in the header's unit.

    Parameters
    ----------
    header : mapping of str to str
        The image's keywords, with the blanks at the start of each WAT card kept.
    line : int
        The image line, from 1.
    length : int
        The number of pixels in it.
    """
    fields = map(float, _solution(header, line).split())
    _aperture, _beam, sampling, first, step, valid, doppler, _low, _high = islice(fields, 9)
    pixels = np.arange(1, length + 1)
    # A solution refers to the pixels of the image as it was before any trimming or binning.
    physical = (pixels - float(header.get("LTV1", 0))) / float(header.get("LTM1_1", 1))
    if sampling == _UNCALIBRATED:
        raise NotASpectrumError("it has no wavelength solution: calibrate it against an arc first")
    if sampling in (_LINEAR, _LOGARITHMIC):
        linear = (first + step * (physical - 1)) / (1 + doppler)
        wavelengths = linear if sampling == _LINEAR else 10**linear
    else:
        wavelengths = np.zeros(length)
        for weight in fields:
            offset = next(fields)
            wavelengths += weight * (offset + _function(fields, physical)) / (1 + doppler)
    return np.where(pixels <= valid, wavelengths, np.nan)


def _solution(header: Mapping[str, str], line: int) -> str:
    cards = [header[key] for key in sorted(header) if key.startswith("WAT2_")]
    # FITS drops the blank at the end of a card, which may be all that parts two numbers.
    joined = "".join(card.ljust(_CARD_CHARACTERS) for card in cards)
    solutions = {int(number): text for number, text in _SOLUTION.findall(joined)}
    if len(solutions) == 1:
        return str(*solutions.values())
    physical_line = (line - float(header.get("LTV2", 0))) / float(header.get("LTM2_2", 1))
    # A single line that was cut out of an image names its place there, from 0.
    mapping = header.get("WAXMAP01", "").split()
    if len(mapping) > 3 and mapping[2] == "0":
        physical_line = int(mapping[3]) + 1
    return str(solutions[round(physical_line)])


def _function(fields: Iterator[float], pixels: Floats) -> Floats:
    """Evaluate the next dispersion function, and take its fields off the iterator."""

    def take(count: int) -> Floats:
        return np.fromiter(islice(fields, count), dtype=np.float64)

    kind, size = int(next(fields)), int(next(fields))
    if kind == _PIXEL_ARRAY:
        table = take(size)
        return np.interp(pixels, np.arange(1, len(table) + 1), table)
    if kind == _SAMPLED_ARRAY:
        pairs = take(1 + 2 * size)[1:]  # The first field is a dummy.
        return np.interp(pixels, pairs[0::2], pairs[1::2])

    lowest, highest = take(2)
    share = (pixels - lowest) / (highest - lowest)
    if kind == _CHEBYSHEV:
        return np.asarray(chebval(2 * share - 1, take(size)))
    if kind == _LEGENDRE:
        return np.asarray(legval(2 * share - 1, take(size)))

    piece = (share * size).astype(int).clip(0, size - 1)
    after = share * size - piece
    before = 1 - after
    if kind == _LINEAR_SPLINE:
        weights = [before, after]
    elif kind == _CUBIC_SPLINE:
        middle = 1 + before * after
        weights = [before**3, 1 + 3 * before * middle, 1 + 3 * after * middle, after**3]
    else:
        raise ValueError(f"IRAF has no dispersion function of type {kind}")
    coefficients = take(size + len(weights) - 1)
    return np.asarray(sum(coefficients[piece + i] * weight for i, weight in enumerate(weights)))
