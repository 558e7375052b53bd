import numpy as np
import pytest

import asterview
from asterview.analysis.thermal import thermal_onset

AT = np.arange(0.8, 2.46, 0.005)
LINE = 1 + 0.1 * (AT - 1.2)
GLOW = np.exp(-36 * (1 / AT - 1 / AT[-1]))


def observed(values, at=AT):
    noise = np.random.default_rng(1).normal(0, 0.01, len(at))
    return asterview.from_arrays(at, values + noise, unit="micron")


def band(centre, depth, sigma):
    return 1 - depth * np.exp(-0.5 * ((AT - centre) / sigma) ** 2)


def test_a_hotter_tail_starts_sooner():
    weak, strong = (thermal_onset(observed(LINE + excess * GLOW)) for excess in (0.2, 1.0))
    assert 1.9 < strong < weak < 2.35


@pytest.mark.parametrize("depth", [0, 0.05, 0.15, 0.4])
def test_the_climb_out_of_a_2_micron_band_is_no_tail(depth):
    silicate = LINE * band(0.95, 1.5 * depth, 0.1) * band(2.0, depth, 0.22)
    assert thermal_onset(observed(silicate)) is None


def test_a_spectrum_that_ends_early_has_none():
    assert thermal_onset(observed((LINE + GLOW)[:200], AT[:200])) is None


def test_a_real_tail(shared):
    (spectrum,) = asterview.read(shared / "cases/refused/au2011BE38.sp98.txt")
    assert 1.9 < thermal_onset(spectrum) < 2.2
