"""The points of many spectra, end to end, so that each step of the work is done for all at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from asterview.spectra.block_sequence import Positions
from asterview.spectra.runs import Runs
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum

# Enough to share numpy's overhead, and few enough to stay in the processor's cache.
_POINTS_AT_ONCE = 32_000


@dataclass(frozen=True)
class JoinedPoints:
    """The points of a batch of spectra.

    Attributes
    ----------
    rows
        The place of each of these spectra among all that were given.
    runs
        Where each one's points lie.
    wavelength, reflectance, error, is_used
        A value for each point. One that is not used is masked.
    """

    rows: Positions
    runs: Runs
    wavelength: Floats
    reflectance: Floats
    error: Floats
    is_used: Bools

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, is_kept: Bools, fewest: int) -> "JoinedPoints":
        """Return some of the points, without the spectra that keep fewer than `fewest`."""
        counts = self.runs.count(is_kept)
        has_enough = counts >= fewest
        if not has_enough.all():
            is_kept = is_kept & self.runs.spread(has_enough)
        elif is_kept.all():
            return self
        return JoinedPoints(
            self.rows[has_enough],
            Runs(counts[has_enough]),
            self.wavelength[is_kept],
            self.reflectance[is_kept],
            self.error[is_kept],
            self.is_used[is_kept],
        )


def joined_points(spectra: Sequence[Spectrum]) -> Iterator[JoinedPoints]:
    """Yield the points of all the spectra, in batches."""
    everything = Runs([len(spectrum.wavelength) for spectrum in spectra])
    (firsts,) = np.diff(everything.starts // _POINTS_AT_ONCE, prepend=-1).nonzero()
    for start, stop in pairwise([*firsts.tolist(), len(spectra)]):
        batch = spectra[start:stop]
        yield JoinedPoints(
            np.arange(start, stop),
            Runs(everything.lengths[start:stop]),
            np.concatenate([spectrum.wavelength for spectrum in batch]),
            np.concatenate([spectrum.reflectance for spectrum in batch]),
            np.concatenate([spectrum.error for spectrum in batch]),
            np.concatenate([spectrum.quality for spectrum in batch]) < Quality.FLAGGED.value,
        )
