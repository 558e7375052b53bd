"""The peaks of an arc or of the sky: where their emission lines are."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, signal

from asterview.spectra.medians import SIGMAS_PER_MEDIAN_DEVIATION
from asterview.spectra.spectrum import Floats

# All the limits below are our choice. Distances are in pixels.
_LEAST_SIGNAL_TO_NOISE = 10
_LEAST_PROMINENCE = 1e-9  # For an arc with no noise.
_NARROWEST_LINE = 1.2
_PROMINENCE_WINDOW = 41
_PLATEAU = 0.2  # A floor this high, as a share of the highest peak, is a block of bad columns.
_STRETCHES = 10


@dataclass(frozen=True)
class Peaks:
    """Peaks in the order of their pixels. `widths` are at half height."""

    centres: Floats
    heights: Floats
    widths: Floats

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: np.ndarray) -> "Peaks":
        return Peaks(self.centres[chosen], self.heights[chosen], self.widths[chosen])

    @property
    def width(self) -> float:
        """The usual width of a line, from the brighter half."""
        return float(np.median(self.widths[self.heights >= np.median(self.heights)]))

    def brightest(self, overall: int, in_each_stretch: int) -> "Peaks":
        """Return the brightest peaks, and the brightest in each tenth of their span."""
        by_height = np.argsort(-self.heights)
        chosen = set(by_height[:overall])
        edges = np.histogram_bin_edges(self.centres, _STRETCHES)
        stretches = np.digitize(self.centres[by_height], edges[1:-1])
        for stretch in range(_STRETCHES):
            chosen |= set(by_height[stretches == stretch][:in_each_stretch])
        return self[np.array(sorted(chosen), int)]


def find_peaks(counts: Floats, least_signal_to_noise: float = _LEAST_SIGNAL_TO_NOISE) -> Peaks:
    """Return the peaks of a spectrum, in which NaN marks a bad column.

    A centre is taken at half height, which suits flat-topped lines too.
    """
    is_known = np.isfinite(counts)
    if is_known.sum() < _PROMINENCE_WINDOW:
        return Peaks(np.empty(0), np.empty(0), np.empty(0))
    pixels = np.arange(len(counts))
    filled = np.interp(pixels, pixels[is_known], counts[is_known])
    # A second difference has six times the variance of one pixel.
    noise = SIGMAS_PER_MEDIAN_DEVIATION * np.median(np.abs(np.diff(counts[is_known], 2))) / 6**0.5
    _, found = signal.find_peaks(
        filled,
        prominence=max(least_signal_to_noise * noise, _LEAST_PROMINENCE),
        width=_NARROWEST_LINE,
        wlen=_PROMINENCE_WINDOW,
    )
    centres = (found["left_ips"] + found["right_ips"]) / 2
    peaks = Peaks(centres, found["prominences"], found["widths"])
    # A line whose top has two equal summits is found twice, with one centre.
    _, in_order = np.unique(centres, return_index=True)
    return _off_plateaus(peaks[in_order], filled)


def _off_plateaus(peaks: Peaks, counts: Floats) -> Peaks:
    floor = ndimage.grey_opening(counts, _PROMINENCE_WINDOW)
    raised = floor - ndimage.median_filter(floor, len(floor) // 4, mode="reflect")
    highest = peaks.heights.max(initial=0)
    is_plateau = raised[peaks.centres.round().astype(int)] > _PLATEAU * highest
    return peaks[~is_plateau]
