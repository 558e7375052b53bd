"""Trace, sky subtraction and optimal extraction, through specreduce."""

import warnings
from dataclasses import dataclass

import numpy as np
from astropy.modeling.models import Legendre1D
from astropy.nddata import CCDData, VarianceUncertainty
from scipy import ndimage, signal
from specreduce.background import Background
from specreduce.extract import HorneExtract
from specreduce.tracing import FitTrace, FlatTrace

from asterview.errors import ReadError
from asterview.reduction.calibration import Image
from asterview.spectra.spectrum import Bools, Floats

_LEAST_SIGNAL_TO_NOISE = 8
_NEIGHBOUR, _RIVAL = 0.05, 0.2  # As shares of the object's brightness.
_TRACE_BINS = 20
_MOST_SATURATED_COLUMNS = 5


@dataclass(frozen=True)
class Trace:
    """`rows` has the object's place along the slit for every column, and `width` is its FWHM.

    `neighbours` are the offsets of other objects in the slit.
    """

    rows: Floats
    width: float
    measured: tuple[Floats, Floats]
    neighbours: tuple[int, ...] = ()

    def strip(self, image: Floats | Bools, reach: int, order: int) -> Floats:
        """The rows around the trace, straightened. specreduce would shift by whole pixels only."""
        rows = self.rows + np.arange(-reach, reach + 1)[:, None]
        columns = np.broadcast_to(np.arange(len(self.rows)), rows.shape)
        straight = ndimage.map_coordinates(
            image.astype(float), [rows, columns], order=order, mode="nearest"
        )
        return np.asarray(straight)


def find_trace(image: Image, position: float | None, first_row: int) -> Trace:
    """`position` counts in the whole frame, of which the image starts at `first_row`."""
    light = image.data - np.median(image.data, axis=0)
    # Medians, so that what is left of cosmic rays makes no peak.
    across = np.mean([np.median(part, axis=1) for part in np.array_split(light, 10, 1)], axis=0)
    across -= ndimage.median_filter(across, len(across) // 4 | 1, mode="mirror")
    noise = 1.48 * np.median(np.abs(np.diff(across))) / 2**0.5
    peaks, found = signal.find_peaks(across, height=_LEAST_SIGNAL_TO_NOISE * noise, width=1.2)
    if not len(peaks):
        raise ReadError("no trace is found: check the profile's dispersion axis")
    best = (
        found["peak_heights"].argmax()
        if position is None
        else np.abs(peaks + first_row - position).argmin()
    )
    peak, width = int(peaks[best]), float(found["widths"][best])
    shares = dict(zip(peaks.tolist(), found["peak_heights"] / across[peak], strict=True))
    others = {row: share for row, share in shares.items() if row != peak and share > _NEIGHBOUR}
    for row, share in others.items():
        both = f"{peak + first_row} and {row + first_row} along the slit"
        if abs(row - peak) < 3 * width:
            raise ReadError(f"two objects, at {both}, are too close to be told apart")
        if position is None and share > _RIVAL:
            raise ReadError(f"objects lie at {both}: give the profile the position of yours")
    if not 1.5 * width < peak < len(across) - 1 - 1.5 * width:
        raise ReadError(f"its trace, at {peak + first_row}, is too close to the slit's end")

    near = light[max(0, peak - round(width)) : peak + round(width) + 1].sum(axis=0)
    along = ndimage.median_filter(near, len(near) // _TRACE_BINS | 1)
    lit = np.flatnonzero(along >= min(0.08 * along.max(), along.max()))
    first, last = int(lit[0]), int(lit[-1]) + 1
    with warnings.catch_warnings(action="ignore"):
        fit = FitTrace(
            light[:, first:last],
            bins=min(_TRACE_BINS, max(4, (last - first) // 10)),
            guess=peak,
            window=min(round(2 * width + 2), peak, len(across) - 1 - peak),
            trace_model=Legendre1D(3),
            peak_method="gaussian",
        )
    rows = np.asarray(fit.trace_model_fit(np.arange(len(along)) - first))
    columns, places = _bin_peaks(light, rows, width, first, last)
    if (
        not np.nanmedian(np.abs(places - np.interp(columns, np.arange(len(rows)), rows)))
        < width / 3
    ):
        raise ReadError("no trace is found that is bright and straight enough to follow")
    return Trace(rows, width, (columns, places), tuple(row - peak for row in others))


def _bin_peaks(
    light: Floats, rows: Floats, width: float, first: int, last: int
) -> tuple[Floats, Floats]:
    """The light's centre near the trace, in bins of columns: the check of the fit."""
    reach = round(width) + 1
    strip = Trace(rows, width, (rows, rows)).strip(light, reach, 1)
    bins = np.array_split(np.arange(first, last), _TRACE_BINS)
    profiles = np.array([strip[:, part].sum(axis=1) for part in bins]).clip(1e-9)
    offsets = profiles @ np.arange(-reach, reach + 1) / profiles.sum(axis=1)
    return np.array([part.mean() for part in bins]), offsets + [rows[part].mean() for part in bins]


def extract(image: Image, trace: Trace) -> tuple[Floats, Floats, Bools]:
    """Electrons in each column, their errors, and the columns that cannot be trusted."""
    aperture, reach = round(2 * trace.width) + 1, round(7 * trace.width) + 4
    data, variance = trace.strip(image.data, reach, 3), trace.strip(image.variance, reach, 1)
    bad, saturated = (trace.strip(flags, reach, 1) > 0.05 for flags in (image.bad, image.saturated))
    offsets = np.arange(-reach, reach + 1)[:, None]
    outside = (trace.rows + offsets < 0) | (trace.rows + offsets > len(image.data) - 1)
    no_sky = (
        outside | (np.abs(offsets - np.array(trace.neighbours)) < 1.5 * trace.width).any(1)[:, None]
    )
    core = slice(reach - aperture, reach + aperture + 1)
    spoilt = (saturated & ~bad)[core].any(axis=0)
    if spoilt.sum() > _MOST_SATURATED_COLUMNS:
        raise ReadError(f"its trace is saturated in {spoilt.sum():,} columns")
    with warnings.catch_warnings(action="ignore"):
        whole = CCDData(data, mask=no_sky, unit="electron")
        sky = (
            Background.two_sided(
                whole,
                FlatTrace(whole, reach),
                5 * trace.width,
                width=3 * trace.width,
                statistic="median",
            )
            .bkg_image()
            .flux.value
        )
        star = CCDData(
            np.where(outside, 0, data - sky)[core],
            VarianceUncertainty(variance[core]),
            bad[core],
            unit="electron",
        )
        profile = {"name": "interpolated_profile", "n_bins_interpolated_profile": 10}
        spectrum = HorneExtract(star, FlatTrace(star, aperture), spatial_profile=profile)()
    if np.isfinite(spectrum.flux.value).mean() < 0.5:
        raise ReadError("too many pixels along its trace are bad")
    centre = slice(reach - round(trace.width / 2), reach + round(trace.width / 2) + 1)
    errors = np.sqrt(spectrum.uncertainty.array)
    return (
        np.asarray(spectrum.flux.value),
        errors,
        np.asarray(spoilt | bad[centre].all(axis=0) | outside[centre].any(axis=0)),
    )
