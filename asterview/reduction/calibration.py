"""Bias, dark, flat and cosmic rays, through ccdproc and astroscrappy."""

from collections.abc import Iterable, Sequence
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

_FLAT_SMOOTHING = 15
_FAINTEST_FLAT = 2000
"""In electrons over all flats. Below it a flat would add more noise than it takes out."""
_SATURATED_SHARE = 0.01
_BLURRED_ROWS = 2  # At each end of the slit (our choice).


@dataclass(frozen=True)
class Image:
    """In electrons. `bad` pixels have been filled from their neighbours."""

    data: Floats
    variance: Floats
    bad: Bools
    saturated: Bools


class Calibration:
    """Images are cut to the `rows` that the slit lights. `problems` names frames left out."""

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
        self._bias = self._dark = self._flat = None
        self._bias = _median(CCDData(self._pixels(frame), unit="adu") for frame in biases)
        self._dark = _median(
            self._without_dark(frame, self._pixels(frame)).divide(seconds)
            for frame in darks
            if (seconds := frame.number(profile.exposure_key)) > 0
        )
        self._flat = self._normalised_flat(flats)

    def calibrate(self, frame: Frame, seek_cosmic_rays: bool) -> Image:
        """Return a frame in electrons, corrected for bias, dark current and the flat."""
        raw = self._pixels(frame)
        saturated = raw >= frame.saturation(self.profile)
        broken = ~np.isfinite(raw) | (raw > 2e9)  # A negative count that wrapped round.
        ccd = self._without_dark(frame, raw)
        gain, noise = frame.number(self.profile.gain, 1), frame.number(self.profile.read_noise, 5)
        level = gain * ccd.data
        if self._flat is not None:
            ccd = ccdproc.flat_correct(ccd, self._flat, min_value=0.2, norm_value=1)
        data = gain * ccd.data
        if broken.any():
            data = np.where(broken, ndimage.median_filter(np.nan_to_num(data), (1, 5)), data)
        # From the neighbours: a pixel's own noise in its weight would bias the flux low.
        variance = ndimage.median_filter(np.nan_to_num(level), (1, 5)).clip(0) + noise**2
        bad = broken
        if seek_cosmic_rays:
            sky = np.median(data, axis=0)
            steady = sky + ndimage.median_filter(data - sky, (1, 15))
            # Solar lines and the trace's wander are no hits, however bright the star.
            allowed = variance + (0.05 * (steady - sky)) ** 2
            hits, data = astroscrappy.detect_cosmics(
                data,
                broken,
                steady.astype("f4"),
                allowed.astype("f4"),
                sigclip=5,
                satlevel=np.inf,
                niter=2,
            )
            bad = bad | hits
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

    def _normalised_flat(self, frames: Sequence[Frame]) -> CCDData | None:
        """Without the lamp's spectrum, so that only the pixels' own response is left."""
        flats, electrons = [], 0.0
        for frame in frames:
            raw = self._pixels(frame)
            if np.mean(raw >= frame.saturation(self.profile)) > _SATURATED_SHARE:
                self.problems.append(f"{frame.name}: this flat is saturated, and was left out")
                continue
            ccd = self._without_dark(frame, raw)
            if not (level := np.nanmean(ccd.data.clip(0, 2e6))) > 0:
                raise ReadError(f"{frame.name}: this flat holds no light")
            flats.append(ccd.divide(level))
            electrons += level * frame.number(self.profile.gain, 1)
        if (combined := _median(flats)) is None:
            return None
        lamp = ndimage.gaussian_filter1d(
            np.nanmedian(combined.data, axis=0), _FLAT_SMOOTHING, mode="nearest"
        )
        bright = (lamp * electrons > _FAINTEST_FLAT) & np.isfinite(combined.data)
        return CCDData(np.where(bright, combined.data / np.maximum(lamp, 1e-9), 1), unit="adu")


def _lit_rows(lamps: Sequence[Frame], profile: Profile) -> slice:
    if not lamps:
        return slice(0, None)
    pixels = np.nan_to_num(lamps[0].pixels(profile)).clip(0, 2e6)
    across = pixels.mean(axis=1) - np.percentile(pixels, 1)
    lit = np.flatnonzero(across >= 0.6 * np.percentile(across, 90))
    start, stop = int(lit[0]), int(lit[-1]) + 1
    if start > 0:
        start += _BLURRED_ROWS
    if stop < len(across):
        stop -= _BLURRED_ROWS
    return slice(start, stop)


def _median(frames: Iterable[CCDData]) -> CCDData | None:
    stack = list(frames)
    if len(stack) < 2:
        return stack[0] if stack else None
    return CCDData(ccdproc.Combiner(stack, np.float32).median_combine().data, unit="adu")
