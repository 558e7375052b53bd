"""Segments that a file lists one after the other, and the factors that make them agree."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from asterview.spectra.block_sequence import Positions
from asterview.spectra.medians import MEDIAN_DEVIATION
from asterview.spectra.spectrum import Floats

# The limits are our choices. Rows that turn round more often than this are shuffled.
_FEWEST_ROWS_PER_SEGMENT = 5
_MOST_SEGMENTS = 200
_FEWEST_SHARED_POINTS = 2
_GAP_IN_SPACINGS = 15
# The parts of MIT's spliced files, which their authors scaled, mostly agree within this.
_SMALLEST_OFFSET = 0.03
_OFFSET_SIGMAS = 3.0
_LARGEST_FACTOR = 1e4
_MOST_SEGMENTS_NAMED = 3
_ERROR_OF_MEDIAN_PER_DEVIATION = 1.253 / MEDIAN_DEVIATION


@dataclass(frozen=True)
class Scaling:
    """The factor by which the segment from `low` to `high` micron was multiplied."""

    low: float
    high: float
    factor: float


def segment_factors(wavelength: Floats, values: Floats) -> tuple[Floats, list[Scaling]]:
    """Return the factors that bring overlapping segments to the scale of the bluest.

    Parameters
    ----------
    wavelength, values
        The usable points, in the file's order. A segment may rise or fall in wavelength.

    Returns
    -------
    factors
        One for each point.
    scalings
        The segments whose factor is not 1.
    """
    factors = np.ones(len(values))
    segments = _segments(wavelength)
    scalings = []
    for position, rows in enumerate(segments[1:], 1):
        reference = max(segments[:position], key=lambda earlier: wavelength[earlier[-1]])
        offset = _offset(wavelength, values, reference, rows)
        factor = float(factors[reference[0]] * offset)
        if factor != 1 and 1 / _LARGEST_FACTOR < factor < _LARGEST_FACTOR:
            factors[rows] = factor
            scalings.append(Scaling(wavelength[rows[0]], wavelength[rows[-1]], factor))
    return factors, scalings


def describe_scalings(scalings: list[Scaling]) -> tuple[str, ...]:
    """Return the notes that tell the user which segments were scaled, and by how much."""
    if len(scalings) > _MOST_SEGMENTS_NAMED:
        factors = [scaling.factor for scaling in scalings]
        span = f"{min(factors):.3g} to {max(factors):.3g}"
        return (f"{len(scalings)} segments were scaled by {span} to agree where they overlap",)
    return tuple(
        f"the segment from {scaling.low:.2f} to {scaling.high:.2f} micron was scaled by "
        f"{scaling.factor:.3g} ({scaling.factor - 1:+.0%}) to agree where it overlaps"
        for scaling in scalings
    )


def _segments(wavelength: Floats) -> list[Positions]:
    """Each segment's rows in rising wavelength, the bluest first. A single run gives none."""
    strides = np.diff(wavelength)
    moving = np.flatnonzero(strides)
    rising = strides[moving] > 0
    turns = np.flatnonzero(rising[1:] != rising[:-1])
    if not len(turns):
        return []
    # Of the two strides that meet at a turn, the longer is the leap between segments.
    before, after = moving[turns], moving[turns + 1]
    leaps = np.unique(np.where(np.abs(strides[before]) > np.abs(strides[after]), before, after))
    if len(leaps) >= min(len(wavelength) / _FEWEST_ROWS_PER_SEGMENT, _MOST_SEGMENTS):
        return []
    leaps = np.union1d(leaps, _leaps_over_other_rows(wavelength))
    runs = np.split(np.arange(len(wavelength)), leaps + 1)
    segments = [rows[np.argsort(wavelength[rows], kind="stable")] for rows in runs]
    return sorted(segments, key=lambda rows: (wavelength[rows[0]], wavelength[rows[-1]]))


def _leaps_over_other_rows(wavelength: Floats) -> Positions:
    """A file may list the blue segment, then the red one, and last the one between them."""
    places = np.searchsorted(np.unique(wavelength), wavelength)
    skipped = np.abs(np.diff(places))
    return np.flatnonzero(skipped > _GAP_IN_SPACINGS * max(float(np.median(skipped)), 1))


def _offset(wavelength: Floats, values: Floats, reference: Positions, rows: Positions) -> float:
    """The reference over the segment where they overlap, or 1 if they are not seen to differ."""
    shared = rows[wavelength[rows] <= wavelength[reference[-1]]]
    shared_by_reference = int(np.sum(wavelength[reference] >= wavelength[rows[0]]))
    if min(len(shared), shared_by_reference) < _FEWEST_SHARED_POINTS:
        return 1.0
    expected = np.interp(wavelength[shared], wavelength[reference], values[reference])
    logs = np.log(expected / values[shared])
    offset = float(np.median(logs))
    deviation = float(np.median(np.abs(logs - offset)))
    error = _ERROR_OF_MEDIAN_PER_DEVIATION * deviation / sqrt(len(logs))
    if abs(offset) < max(_SMALLEST_OFFSET, _OFFSET_SIGMAS * error):
        return 1.0
    return float(np.exp(offset))
