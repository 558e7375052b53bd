"""An object's trace, and the optimal extraction of its flux along it (specreduce)."""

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
from asterview.spectra.medians import SIGMAS_PER_MEDIAN_DEVIATION
from asterview.spectra.spectrum import Bools, Floats

_LINEAR = 1  # Orders of interpolation.
_CUBIC = 3

# All the limits below are our choice. A "width" is the trace's FWHM.
# Finding the object.
_SEARCH_BINS = 10
_LEAST_SIGNAL_TO_NOISE = 8
_NARROWEST_PEAK = 1.2  # In rows.
_NEIGHBOUR = 0.05  # Another object counts above this share of the object's brightness.
_RIVAL = 0.2  # Above this share, the profile must say which object is meant.
_LEAST_SEPARATION = 3  # In widths.
_OBJECT_REACH = 1.5  # In widths, on each side.

# Following it.
_LIT_SHARE = 0.08  # The trace is fitted where it has this share of its brightest light.
_TRACE_BINS = 20
_FEWEST_TRACE_BINS = 4
_FEWEST_COLUMNS_PER_BIN = 10
_TRACE_DEGREE = 3
_MISSES_PER_WIDTH = 3  # The fit's median miss must be under a third of the width.
_TINY = 1e-9  # Prevents a division by zero.

# Extracting it.
_APERTURE = 2  # In widths, on each side.
_STRIP_REACH = 7  # In widths, on each side. It takes in the sky.
_SPARE_ROWS = 4  # Beyond that.
_SKY_OFFSET = 5  # In widths.
_SKY_WIDTH = 3  # In widths.
_PROFILE_BINS = 10
_FLAGGED_SHARE = 0.05  # A straightened pixel is flagged if more of it comes from flagged ones.
_MOST_SATURATED_COLUMNS = 5
_LEAST_FINITE_SHARE = 0.5  # Of the extracted columns.


@dataclass(frozen=True)
class Trace:
    """An object's path across an image.

    `rows` has its place along the slit for every column, and `width` is its FWHM.
    `measured` has the columns and rows of the light's centre in bins, which check the fit.
    `neighbours` are the offsets of other objects in the slit.
    """

    rows: Floats
    width: float
    measured: tuple[Floats, Floats]
    neighbours: tuple[int, ...] = ()

    def strip(self, image: Floats | Bools, reach: int, order: int) -> Floats:
        """Return `reach` rows on each side of the trace, straightened by a spline of `order`."""
        # specreduce would shift by whole pixels only.
        rows = self.rows + np.arange(-reach, reach + 1)[:, None]
        columns = np.broadcast_to(np.arange(len(self.rows)), rows.shape)
        straight = ndimage.map_coordinates(
            image.astype(float), [rows, columns], order=order, mode="nearest"
        )
        return np.asarray(straight)


def find_trace(image: Image, position: float | None, first_row: int) -> Trace:
    """Return the trace of the object nearest to `position`, or else of the brightest.

    `position` counts in the whole frame, of which the image starts at `first_row`.
    """
    light = image.data - np.median(image.data, axis=0)
    peak, width, neighbours = _find_object(light, position, first_row)
    first, last = _lit_columns(light, peak, width)
    rows = _fitted_rows(light, peak, width, first, last)

    columns, centres = _bin_peaks(light, rows, width, first, last)
    fitted = np.interp(columns, np.arange(len(rows)), rows)
    miss = np.nanmedian(np.abs(centres - fitted))
    if np.isnan(miss) or miss >= width / _MISSES_PER_WIDTH:
        raise ReadError("no trace is found that is bright and straight enough to follow")
    return Trace(rows, width, (columns, centres), neighbours)


def _odd(length: int) -> int:
    """Return an odd length as it is, and an even one plus 1."""
    return 2 * (length // 2) + 1


def _light_along_slit(light: Floats) -> Floats:
    """Return each row's light, above the slit's smooth background."""
    # Medians, so that what is left of cosmic rays makes no peak.
    parts = np.array_split(light, _SEARCH_BINS, axis=1)
    by_row = np.mean([np.median(part, axis=1) for part in parts], axis=0)
    quarter_of_slit = _odd(len(by_row) // 4)
    return np.asarray(by_row - ndimage.median_filter(by_row, quarter_of_slit, mode="mirror"))


def _find_object(
    light: Floats, position: float | None, first_row: int
) -> tuple[int, float, tuple[int, ...]]:
    """Return the object's row, its width, and the offsets of its neighbours."""
    by_row = _light_along_slit(light)
    # The difference of two rows has twice the variance of one.
    noise = SIGMAS_PER_MEDIAN_DEVIATION * np.median(np.abs(np.diff(by_row))) / 2**0.5
    peaks, found = signal.find_peaks(
        by_row, height=_LEAST_SIGNAL_TO_NOISE * noise, width=_NARROWEST_PEAK
    )
    if len(peaks) == 0:
        raise ReadError("no trace is found: check the profile's dispersion axis")
    if position is None:
        best = found["peak_heights"].argmax()
    else:
        best = np.abs(peaks + first_row - position).argmin()
    peak = int(peaks[best])
    width = float(found["widths"][best])

    neighbours = []
    shares = found["peak_heights"] / by_row[peak]
    for row, share in zip(peaks.tolist(), shares, strict=True):
        if row != peak and share > _NEIGHBOUR:
            both = f"{peak + first_row} and {row + first_row} along the slit"
            if abs(row - peak) < _LEAST_SEPARATION * width:
                raise ReadError(f"two objects, at {both}, are too close to be told apart")
            if position is None and share > _RIVAL:
                raise ReadError(f"objects lie at {both}: give the profile the position of yours")
            neighbours.append(row - peak)

    margin = _OBJECT_REACH * width
    if not margin < peak < len(by_row) - 1 - margin:
        raise ReadError(f"its trace, at {peak + first_row}, is too close to the slit's end")
    return peak, width, tuple(neighbours)


def _lit_columns(light: Floats, peak: int, width: float) -> tuple[int, int]:
    """Return the first column that the object lights, and the one after its last."""
    reach = round(width)
    by_column = light[max(0, peak - reach) : peak + reach + 1].sum(axis=0)
    smooth = ndimage.median_filter(by_column, _odd(len(by_column) // _TRACE_BINS))
    brightest = smooth.max()
    # The brightest column counts as lit even if it is negative.
    lit = np.flatnonzero(smooth >= min(_LIT_SHARE * brightest, brightest))
    return int(lit[0]), int(lit[-1]) + 1


def _fitted_rows(light: Floats, peak: int, width: float, first: int, last: int) -> Floats:
    """Return the object's row in every column, from a fit between `first` and `last`."""
    row_count, column_count = light.shape
    bins = max(_FEWEST_TRACE_BINS, (last - first) // _FEWEST_COLUMNS_PER_BIN)
    rows_to_slit_end = min(peak, row_count - 1 - peak)
    with warnings.catch_warnings(action="ignore"):
        fit = FitTrace(
            light[:, first:last],
            bins=min(_TRACE_BINS, bins),
            guess=peak,
            window=min(round(2 * width + 2), rows_to_slit_end),
            trace_model=Legendre1D(_TRACE_DEGREE),
            peak_method="gaussian",
        )
    return np.asarray(fit.trace_model_fit(np.arange(column_count) - first))


def _bin_peaks(
    light: Floats, rows: Floats, width: float, first: int, last: int
) -> tuple[Floats, Floats]:
    """Return the light's centre near the trace, in bins of columns: the check of the fit."""
    reach = round(width) + 1
    unchecked = Trace(rows, width, measured=(rows, rows))
    strip = unchecked.strip(light, reach, _LINEAR)
    bins = np.array_split(np.arange(first, last), _TRACE_BINS)
    profiles = np.array([strip[:, part].sum(axis=1) for part in bins]).clip(_TINY)
    offsets = profiles @ np.arange(-reach, reach + 1) / profiles.sum(axis=1)
    columns = np.array([part.mean() for part in bins])
    fitted = np.array([rows[part].mean() for part in bins])
    return columns, offsets + fitted


def extract(image: Image, trace: Trace) -> tuple[Floats, Floats, Bools]:
    """Return the electrons in each column, their errors, and the columns not to be trusted."""
    aperture = round(_APERTURE * trace.width) + 1
    reach = round(_STRIP_REACH * trace.width) + _SPARE_ROWS
    data = trace.strip(image.data, reach, _CUBIC)
    variance = trace.strip(image.variance, reach, _LINEAR)
    bad = trace.strip(image.bad, reach, _LINEAR) > _FLAGGED_SHARE
    saturated = trace.strip(image.saturated, reach, _LINEAR) > _FLAGGED_SHARE

    offsets = np.arange(-reach, reach + 1)[:, None]
    image_rows = trace.rows + offsets
    outside = (image_rows < 0) | (image_rows > len(image.data) - 1)
    to_neighbours = np.abs(offsets - np.array(trace.neighbours))
    on_neighbour = (to_neighbours < _OBJECT_REACH * trace.width).any(axis=1)
    no_sky = outside | on_neighbour[:, None]

    core = slice(reach - aperture, reach + aperture + 1)
    spoilt = (saturated & ~bad)[core].any(axis=0)
    if spoilt.sum() > _MOST_SATURATED_COLUMNS:
        raise ReadError(f"its trace is saturated in {spoilt.sum():,} columns")

    with warnings.catch_warnings(action="ignore"):
        sky = _sky(data, no_sky, reach, trace.width)
        star = CCDData(
            np.where(outside, 0, data - sky)[core],
            VarianceUncertainty(variance[core]),
            bad[core],
            unit="electron",
        )
        profile = {"name": "interpolated_profile", "n_bins_interpolated_profile": _PROFILE_BINS}
        extraction = HorneExtract(star, FlatTrace(star, aperture), spatial_profile=profile)
        spectrum = extraction()
    flux = np.asarray(spectrum.flux.value)
    if np.isfinite(flux).mean() < _LEAST_FINITE_SHARE:
        raise ReadError("too many pixels along its trace are bad")
    errors = np.sqrt(spectrum.uncertainty.array)

    half_width = round(trace.width / 2)
    centre = slice(reach - half_width, reach + half_width + 1)
    untrusted = spoilt | bad[centre].all(axis=0) | outside[centre].any(axis=0)
    return flux, errors, np.asarray(untrusted)


def _sky(strip: Floats, no_sky: Bools, trace_row: int, width: float) -> Floats:
    """Return the sky under a straightened strip, from a band on each side of the trace."""
    whole = CCDData(strip, mask=no_sky, unit="electron")
    background = Background.two_sided(
        whole,
        FlatTrace(whole, trace_row),
        _SKY_OFFSET * width,
        width=_SKY_WIDTH * width,
        statistic="median",
    )
    sky: Floats = background.bkg_image().flux.value
    return sky
