import numpy as np
import pytest

import asterview
from asterview.spectra.resampling import LUO_CHANNELS, Grid
from asterview.spectra.spectrum import Quality
from tests.made_up import VISIBLE, points

GRID = Grid(tuple(LUO_CHANNELS), anchor=0.55, knot_spacing=0.02)


def resample(wavelength, values):
    return GRID.resample([asterview.from_arrays(wavelength, values)])


def test_the_channels_are_luos():
    assert len(LUO_CHANNELS) == 151
    assert LUO_CHANNELS[[0, -1]] == pytest.approx([0.437175, 0.92377], abs=1e-5)


def test_the_spline_follows_the_curve_and_not_the_noise():
    def curve(x):
        return 1 + 0.2 * np.sin(8 * (x - 0.55))

    noisy = 7 * (curve(VISIBLE) + np.random.default_rng(0).normal(0, 0.02, len(VISIBLE)))
    fit = resample(VISIBLE, noisy)
    assert np.std(fit.values[0] - curve(LUO_CHANNELS)) < 0.01
    assert np.interp(0.55, LUO_CHANNELS, fit.values[0]) == pytest.approx(1)
    assert np.nanmedian(fit.errors) == pytest.approx(0.02 / np.sqrt(8), rel=0.35)


def test_ends_and_gaps_are_filled_but_marked_unmeasured():
    at = VISIBLE[(VISIBLE > 0.5) & (VISIBLE < 0.83) & (np.abs(VISIBLE - 0.7) > 0.05)]
    fit = resample(at, 1 + (at - 0.55))
    assert fit.values[0] == pytest.approx(1 + (LUO_CHANNELS - 0.55), abs=1e-3)
    covered = np.interp([0.45, 0.6, 0.7, 0.8, 0.9], LUO_CHANNELS, fit.covered[0])
    assert covered.tolist() == [0, 1, 0, 1, 0]


def test_spikes_and_wild_ends_are_masked_and_can_be_restored():
    wavelength, values, _ = points("S")
    values[[50, 51, 120]] = [3.0, 2.5, 0.2]
    values[-25:] = np.random.default_rng(1).uniform(0.1, 9, 25)
    spectrum = asterview.from_arrays(wavelength, values)
    assert np.flatnonzero(spectrum.quality[:150] == Quality.SPIKE).tolist() == [50, 51, 120]
    assert (spectrum.quality[-25:] == Quality.WILD_END).all()
    assert not spectrum.unmasked().mask.any()
    assert asterview.classify(spectrum)[0].class_ == "S"


def test_a_deep_band_on_a_coarse_grid_is_no_spike():
    at = np.arange(0.45, 2.46, 0.05)
    assert not asterview.from_arrays(*points("V", "visnir", at=at)).mask.any()


def test_a_spectrum_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        asterview.from_arrays(*points()).reflectance[0] = 2
