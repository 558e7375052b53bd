"""The correction of frames for bias, dark, flat and cosmic rays (ccdproc and astroscrappy)."""

from collections.abc import Sequence
from dataclasses import dataclass

import astroscrappy
import ccdproc
import numpy as np
from astropy import units
from astropy.nddata import CCDData
from scipy import ndimage

from asterview.errors import ReadError
from asterview.reduction.frames import Frame
from asterview.reduction.profiles import Profile
from asterview.spectra.spectrum import Bools, Floats

# All the limits and defaults below are our choice.
_DEFAULT_GAIN = 1  # In electrons per ADU.
_DEFAULT_READ_NOISE = 5  # In electrons.
_WRAPPED_COUNT = 2e9  # In ADU. Anything higher is a negative count that wrapped round.
_NEIGHBOURS = (1, 5)  # The rows and columns whose median stands in for a pixel.

_HIGHEST_LAMP_COUNT = 2e6  # In ADU. Higher counts are clipped before a mean is taken.
_FLAT_SMOOTHING = 15  # The Gaussian's sigma, in columns.
_FAINTEST_FLAT = 2000
"""In electrons over all flats. Below it a flat would add more noise than it takes out."""
_SATURATED_SHARE = 0.01  # A flat with more of its pixels saturated is left out.
_LOWEST_RESPONSE = 0.2  # No pixel is divided by less.
_TINY = 1e-9  # Prevents a division by zero.

_STEADY_WINDOW = (1, 15)  # The rows and columns whose median is the light without cosmic rays.
_STEADY_TOLERANCE = 0.05  # As a share of the object's light.
_COSMIC_RAY_SIGMAS = 5
_COSMIC_RAY_PASSES = 2

_UNLIT_PERCENTILE = 1  # Of a lamp frame's pixels.
_FULL_LIGHT_PERCENTILE = 90  # Of its rows.
_LIT_SHARE = 0.6  # A row is lit if it has this share of the full light.
_BLURRED_ROWS = 2  # At each end of the slit.


@dataclass(frozen=True)
class Image:
    """A calibrated frame, in electrons. `bad` pixels have been filled from their neighbours."""

    data: Floats
    variance: Floats
    bad: Bools
    saturated: Bools


class Calibration:
    """A night's combined bias, dark and flat, which correct its other frames.

    Images are cut to the `rows` that the slit lights. `problems` names frames left out.
    """

    def __init__(
        self,
        profile: Profile,
        biases: Sequence[Frame],
        darks: Sequence[Frame],
        flats: Sequence[Frame],
        arcs: Sequence[Frame],
    ) -> None:
        self.profile = profile
        self.problems: list[str] = []
        self.rows = _lit_rows((*flats, *arcs), profile)
        # Each of the three is made from frames that are corrected by those before it.
        self._bias = _median([CCDData(self._pixels(frame), unit="adu") for frame in biases])
        self._dark: CCDData | None = None
        self._dark = self._dark_per_second(darks)
        self._flat = self._normalised_flat(flats)

    def calibrate(self, frame: Frame, seek_cosmic_rays: bool) -> Image:
        """Return a frame in electrons, corrected for bias, dark current and the flat."""
        raw = self._pixels(frame)
        saturated = raw >= frame.saturation(self.profile)
        broken = ~np.isfinite(raw) | (raw > _WRAPPED_COUNT)
        gain = frame.number(self.profile.gain, _DEFAULT_GAIN)
        read_noise = frame.number(self.profile.read_noise, _DEFAULT_READ_NOISE)

        ccd = self._without_dark(frame, raw)
        before_flat = gain * ccd.data
        if self._flat is not None:
            ccd = ccdproc.flat_correct(ccd, self._flat, min_value=_LOWEST_RESPONSE, norm_value=1)
        data = gain * ccd.data
        if broken.any():
            data = np.where(broken, _median_of_neighbours(data), data)
        # From the neighbours: a pixel's own noise in its weight would bias the flux low.
        variance = _median_of_neighbours(before_flat).clip(0) + read_noise**2

        bad = broken
        if seek_cosmic_rays:
            hits, data = _cosmic_rays(data, variance, broken)
            bad = broken | hits
        return Image(np.asarray(data, np.float64), variance, bad, saturated & ~broken)

    def _pixels(self, frame: Frame) -> Floats:
        return frame.pixels(self.profile)[self.rows]

    def _without_dark(self, frame: Frame, raw: Floats) -> CCDData:
        ccd = CCDData(raw, unit="adu")
        if self._bias is not None:
            ccd = ccdproc.subtract_bias(ccd, self._bias)
        if self._dark is not None:
            seconds = frame.number(self.profile.exposure_key, 0) * units.s
            ccd = ccdproc.subtract_dark(
                ccd, self._dark, dark_exposure=1 * units.s, data_exposure=seconds, scale=True
            )
        return ccd

    def _dark_per_second(self, frames: Sequence[Frame]) -> CCDData | None:
        darks = []
        for frame in frames:
            seconds = frame.number(self.profile.exposure_key)
            if seconds > 0:
                ccd = self._without_dark(frame, self._pixels(frame))
                darks.append(ccd.divide(seconds))
        return _median(darks)

    def _normalised_flat(self, frames: Sequence[Frame]) -> CCDData | None:
        """Return the flat without the lamp's spectrum: only the pixels' own response."""
        flats = []
        electrons = 0.0
        for frame in frames:
            raw = self._pixels(frame)
            if np.mean(raw >= frame.saturation(self.profile)) > _SATURATED_SHARE:
                self.problems.append(f"{frame.name}: this flat is saturated, and was left out")
                continue
            ccd = self._without_dark(frame, raw)
            level = np.nanmean(ccd.data.clip(0, _HIGHEST_LAMP_COUNT))
            if np.isnan(level) or level <= 0:
                raise ReadError(f"{frame.name}: this flat holds no light")
            flats.append(ccd.divide(level))
            electrons += level * frame.number(self.profile.gain, _DEFAULT_GAIN)

        combined = _median(flats)
        if combined is None:
            return None
        by_column = np.nanmedian(combined.data, axis=0)
        lamp = ndimage.gaussian_filter1d(by_column, _FLAT_SMOOTHING, mode="nearest")
        bright = (lamp * electrons > _FAINTEST_FLAT) & np.isfinite(combined.data)
        response = combined.data / np.maximum(lamp, _TINY)
        return CCDData(np.where(bright, response, 1), unit="adu")


def _median_of_neighbours(data: Floats) -> Floats:
    return np.asarray(ndimage.median_filter(np.nan_to_num(data), _NEIGHBOURS))


def _cosmic_rays(data: Floats, variance: Floats, broken: Bools) -> tuple[Bools, Floats]:
    """Return the pixels that cosmic rays hit, and the data with those filled in."""
    sky = np.median(data, axis=0)
    steady = sky + ndimage.median_filter(data - sky, _STEADY_WINDOW)
    # Solar lines and the trace's wander are no hits, however bright the star.
    allowed_variance = variance + (_STEADY_TOLERANCE * (steady - sky)) ** 2
    hits, cleaned = astroscrappy.detect_cosmics(
        data,
        broken,
        steady.astype(np.float32),
        allowed_variance.astype(np.float32),
        sigclip=_COSMIC_RAY_SIGMAS,
        satlevel=np.inf,
        niter=_COSMIC_RAY_PASSES,
    )
    return hits, cleaned


def _lit_rows(lamps: Sequence[Frame], profile: Profile) -> slice:
    """Return the rows that the first lamp frame lights, or all rows if there is none."""
    if not lamps:
        return slice(0, None)
    pixels = np.nan_to_num(lamps[0].pixels(profile)).clip(0, _HIGHEST_LAMP_COUNT)
    across = pixels.mean(axis=1) - np.percentile(pixels, _UNLIT_PERCENTILE)
    full_light = np.percentile(across, _FULL_LIGHT_PERCENTILE)
    lit = np.flatnonzero(across >= _LIT_SHARE * full_light)
    start = int(lit[0])
    stop = int(lit[-1]) + 1
    if start > 0:
        start += _BLURRED_ROWS
    if stop < len(across):
        stop -= _BLURRED_ROWS
    return slice(start, stop)


def _median(stack: list[CCDData]) -> CCDData | None:
    if not stack:
        return None
    if len(stack) == 1:
        return stack[0]
    combined = ccdproc.Combiner(stack, np.float32).median_combine()
    return CCDData(combined.data, unit="adu")
