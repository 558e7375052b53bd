import numpy as np
import pytest

import asterview
from asterview.spectra import edits as editing
from tests.made_up import VISIBLE, VISNIR


def banded(at, *bands, slope=0.2, noise=0.004, seed=0, with_errors=True):
    values = 1 + slope * (at - 0.55)
    for centre, depth, width in bands:
        values = values * (1 - depth * np.exp(-0.5 * ((at - centre) / width) ** 2))
    values = values + np.random.default_rng(seed).normal(0, noise, len(at))
    return asterview.from_arrays(at, 7 * values, 7 * noise + 0 * at if with_errors else None)


def test_bands_come_back_with_their_area_ratio():
    found = asterview.measure(banded(VISNIR, (0.98, 0.2, 0.08), (1.95, 0.1, 0.14)))
    one, two = found.bands["1"], found.bands["2"]
    assert (one.centre.value, two.centre.value) == pytest.approx((0.98, 1.95), abs=0.01)
    assert (one.depth.value, two.depth.value) == pytest.approx((20, 10), abs=0.7)
    assert found.area_ratio.value == pytest.approx(0.1 * 0.14 / (0.2 * 0.08), rel=0.06)


def test_only_what_is_covered_and_detected_is_given():
    hydrated = asterview.measure(banded(VISIBLE, (0.7, 0.03, 0.05)))
    assert list(hydrated.bands) == ["0.7"] and hydrated.area_ratio is None
    assert hydrated.bands["0.7"].depth.value == pytest.approx(3, abs=0.4)
    false = sum(
        bool(asterview.measure(banded(VISIBLE, noise=0.02, seed=s)).bands["0.7"]) for s in range(40)
    )
    assert false <= 1
    assert list(asterview.measure(banded(VISNIR[38:], (0.98, 0.2, 0.08))).bands) == ["2"]


@pytest.mark.parametrize("with_errors", [True, False])
def test_the_noise_matches_the_scatter(with_errors):
    spectra = (
        banded(VISNIR, (0.98, 0.2, 0.08), seed=s, with_errors=with_errors) for s in range(40)
    )
    found = list(map(asterview.measure, spectra))
    for part in (lambda m: m.slope, lambda m: m.bands["1"].centre, lambda m: m.bands["1"].depth):
        values, errors = np.array([(part(m).value, part(m).noise) for m in found]).T
        assert values.std() / errors.mean() == pytest.approx(1, abs=0.35)
    assert asterview.measure(banded(VISIBLE)).slope.value == pytest.approx(20, abs=0.7)


def test_real_bands_are_the_published_ones(shared):
    (eros,) = asterview.read(shared / "samples/mit/a000433.sp223.txt")
    found = asterview.measure(eros)
    assert 0.94 < found.bands["1"].centre.value < 0.99 and 0.3 < found.area_ratio.value < 0.5


def test_edits():
    spectrum = banded(VISIBLE, noise=0.01)
    assert (~editing.trimmed(spectrum, 0.5, 0.6).mask).sum() == 41
    assert editing.masked(spectrum, 0.5, 0.6).describe_mask() == "41 by you"
    smooth = editing.smoothed(spectrum, 0.03)
    assert np.diff(smooth.reflectance).std() < 0.3 * np.diff(spectrum.reflectance).std()
    assert asterview.measure(smooth).slope.value == pytest.approx(20, abs=1.5)
    assert editing.normalised(smooth, 0.8).reflectance[144] == pytest.approx(1, abs=0.002)
    with pytest.raises(asterview.AsterViewError, match="does not cover"):
        editing.normalised(spectrum, 1.2)
    with pytest.raises(asterview.AsterViewError, match="no point"):
        editing.trimmed(spectrum, 2, 3)
