"""Bring spectra onto a model's wavelength grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asterview.spectra import gaia
from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools, Floats, Quality, Spectrum
from asterview.spectra.spectrum_columns import Banded, Spectra
from asterview.spectra.splines import SMALLEST_ERROR, fit_splines

LUO_CHANNELS = 0.435 * (1 + 1 / 200) ** np.arange(1, 152)
"""The wavelengths of Luo et al. 2024, in micron: 151 channels, each 0.5% beyond the last."""

# These are our choice, and the shipped models were trained with them. All are shares of the level.
_LARGEST_ERROR = 1e3
_LOWEST_ANCHOR = 0.05
_POOR_BAND_ERROR = 0.03
_UNKNOWN_BAND_ERROR = 0.03

_SAME_WAVELENGTH = 1e-4  # Micron.


@dataclass(frozen=True)
class Resampled:
    """Spectra by channels, each normalised at the anchor wavelength.

    `values` is finite: gaps are bridged and missing ends extrapolated. `errors` is NaN in just
    those channels, so it also says what was measured.
    """

    values: Floats
    errors: Floats

    @property
    def covered(self) -> Bools:
        """True in the channels that were measured."""
        return np.isfinite(self.errors)

    def __getitem__(self, rows: slice | Bools | Positions | list[int]) -> "Resampled":
        return Resampled(self.values[rows], self.errors[rows])

    def signal_to_noise(self) -> Floats:
        """Return each spectrum's mean over its measured channels, or zero if it has none."""
        covered = self.covered
        used = covered.any(axis=0)  # Colours have only a few of their model's channels.
        total = np.nansum(np.abs(self.values[:, used]) / self.errors[:, used], axis=1)
        return np.asarray(total / np.maximum(covered[:, used].sum(axis=1), 1))


@dataclass(frozen=True)
class Grid:
    """A model's channels.

    Attributes
    ----------
    wavelengths
        The channels, in micron.
    anchor
        The wavelength at which each spectrum is scaled to 1.
    knot_spacing
        How far apart, in micron, the knots of the splines that fit ground spectra lie.
    """

    wavelengths: tuple[float, ...]
    anchor: float
    knot_spacing: float

    def resample(self, spectra: Sequence[Spectrum]) -> Resampled:
        """Fit ground spectra with splines, interpolate Gaia's, place colours, and normalise."""
        channels = np.array(self.wavelengths)
        spectra = Spectra.of(spectra)
        ground_rows = np.flatnonzero(spectra.column("instrument") == "ground").tolist()
        values = np.empty((len(spectra), len(channels)))
        errors = np.empty_like(values)
        if ground_rows:
            ground = [spectra[row] for row in ground_rows]
            fits = fit_splines(ground, channels, self.knot_spacing)
            values[ground_rows], errors[ground_rows] = fits
        for banded in spectra.by_bands():
            rows = banded.positions
            put_on_grid = _place_colours if banded.instrument == "colours" else _interpolate_bands
            values[rows], errors[rows] = put_on_grid(banded, channels)

        at_anchor = values @ _interpolation_weights(np.array([self.anchor]), channels)[0]
        scale = np.maximum(at_anchor, _LOWEST_ANCHOR * np.abs(values).mean(axis=1))[:, None]
        values /= scale
        errors /= scale
        return Resampled(values, errors.clip(SMALLEST_ERROR, _LARGEST_ERROR, out=errors))


GAIA_GRID = Grid(tuple(gaia.BANDS), anchor=0.55, knot_spacing=0.044)


def _interpolation_weights(at: Floats, bands: Floats) -> Floats:
    """Return the matrix that interpolates linearly from `bands` to `at`."""
    indices = np.arange(len(bands))
    # Rounded, so that a channel which lies on a band takes nothing from the next one.
    positions = np.interp(at, bands, indices).round(4)
    return np.asarray(np.maximum(1 - np.abs(positions[:, None] - indices), 0))


def _interpolate_bands(spectra: Banded, channels: Floats) -> tuple[Floats, Floats]:
    """Resample Gaia spectra that share their bands, all at once, keeping their error bars."""
    *_, bands, values, errors, quality = spectra
    masked = quality >= Quality.FLAGGED.value

    level = np.where(masked, 0, values).sum(axis=1) / np.maximum((~masked).sum(axis=1), 1)
    level = np.where(level > 0, level, 1)[:, None]
    errors = np.where(np.isfinite(errors), errors, _UNKNOWN_BAND_ERROR * level)
    values = _bridge_masked(values, masked)
    extra_errors = np.where(quality == Quality.POOR.value, _POOR_BAND_ERROR * values, 0)
    errors = np.hypot(errors, extra_errors)

    weights = _interpolation_weights(channels, bands).T
    outside = (channels < bands[0] - _SAME_WAVELENGTH) | (channels > bands[-1] + _SAME_WAVELENGTH)
    unmeasured = (masked @ weights > 0) | outside
    return values @ weights, np.where(unmeasured, np.nan, errors @ weights)


def _place_colours(colours: Banded, channels: Floats) -> tuple[Floats, Floats]:
    """Give each band to the channel of its own wavelength. A filter measures no other channel."""
    *_, bands, values, errors, quality = colours
    masked = quality >= Quality.FLAGGED.value
    has_gaps = masked.any(axis=1)
    values = values.copy()
    values[has_gaps] = _bridge_masked(values[has_gaps], masked[has_gaps])
    errors = np.where(np.isfinite(errors), errors, _UNKNOWN_BAND_ERROR * values)
    errors[masked] = np.nan
    on_grid = np.full((len(values), len(channels)), np.nan)
    own_channels, own_bands = np.nonzero(channels[:, None] == bands)
    on_grid[:, own_channels] = errors[:, own_bands]
    return values @ _interpolation_weights(channels, bands).T, on_grid


def _bridge_masked(values: Floats, masked: Bools) -> Floats:
    """Interpolate across masked bands, and hold the last good value at a masked end."""
    count = values.shape[1]
    index = np.arange(count)
    # The nearest good band on each side, which is -1 or `count` where there is none.
    good_before = np.maximum.accumulate(np.where(masked, -1, index), axis=1)
    good_after = np.minimum.accumulate(np.where(masked, count, index)[:, ::-1], axis=1)[:, ::-1]
    before = np.where(good_before < 0, good_after, good_before)
    after = np.where(good_after == count, good_before, good_after)

    known = np.where(masked, 1.0, values)
    low = np.take_along_axis(known, before.clip(0, count - 1), axis=1)
    high = np.take_along_axis(known, after.clip(0, count - 1), axis=1)
    return np.asarray(low + (high - low) * (index - before) / np.maximum(after - before, 1))
