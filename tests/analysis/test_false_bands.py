from dataclasses import replace

import numpy as np
import pytest

import asterview
from asterview.analysis.bands import Absence
from asterview.analysis.measurements import Measured
from asterview.analysis.slope_and_bands import measure_reflectance
from asterview.catalog.published_classes import read_taxonomy
from asterview.spectra.spectrum import Quality
from asterview.training.examples import fold_of
from tests.made_up import VISNIR, gaia_table, points, read_text


def observed(values):
    noise = np.random.default_rng(0).normal(0, 0.003, len(VISNIR))
    return asterview.from_arrays(VISNIR, values + noise)


def seen_by_gaia(band_depth, dip_at_the_join):
    table = gaia_table("X", noise=0.002)
    at = table["wavelength"] / 1000
    band = band_depth * np.exp(-0.5 * ((at - 0.71) / 0.08) ** 2)
    table["reflectance_spectrum"] = 1 + 0.3 * (at - 0.55) - band - dip_at_the_join * (at == 0.638)
    (spectrum,) = read_text(table.to_csv(index=False))
    return spectrum


def test_the_join_of_gaias_photometers_is_no_band():
    assert measure_reflectance(seen_by_gaia(0, 0.07)).bands == {"0.7": None}
    band = measure_reflectance(seen_by_gaia(0.04, 0.07)).bands["0.7"]
    assert band.depth.value == pytest.approx(4, abs=2 * band.depth.error)
    assert band.centre.value == pytest.approx(0.71, abs=band.centre.error)


def test_gaias_doubtful_points_make_no_band():
    spectrum = seen_by_gaia(0, 0)
    doubtful = spectrum.wavelength.round(3) == 0.726
    spectrum = replace(
        spectrum,
        reflectance=spectrum.reflectance - 0.1 * doubtful,
        quality=(Quality.POOR * doubtful).astype(np.uint8),
    )
    assert measure_reflectance(spectrum).bands == {"0.7": None}


def test_gaias_band_follows_the_published_classes(shared):
    labels = read_taxonomy((shared / "data/labels/taxonomy10.tab").read_bytes())
    classes = {x.asteroid.number: x.text for x in labels if x.scheme == "Bus" and x.asteroid.number}
    hydrated, featureless = [], []
    for spectrum in asterview.read(shared / "data/gaia"):
        number = spectrum.asteroid.number
        if number == 2:
            assert asterview.measure(spectrum).bands == {"0.7": None}
        if number in classes and fold_of(str(number)) % 2:
            has_band = bool(measure_reflectance(spectrum).bands.get("0.7"))
            if classes[number] in ("Ch", "Cgh"):
                hydrated.append(has_band)
            elif classes[number][0] in "XTBD":
                featureless.append(has_band)
    assert np.mean(hydrated) >= 0.6 and np.mean(featureless) <= 0.1


def test_a_thermal_tail_is_neither_a_band_nor_a_slope():
    glow = 0.6 * np.exp(-36 * (1 / VISNIR - 1 / VISNIR[-1]))
    found = measure_reflectance(observed(1 + 0.1 * (VISNIR - 0.55) + glow))
    assert found.bands["2"] is None and found.area_ratio is None
    assert found.absences["2 µm band"] is Absence.THERMAL and "thermal" in found.note
    assert found.slope.value == pytest.approx(10, abs=1.5) and found.slope_range[1] < 2.2


@pytest.mark.parametrize(
    "curve", [1 + 0.2 * (VISNIR - 1.1) ** 2, 0.7 + 0.3 * np.exp(-2 * (VISNIR - 0.55))]
)
def test_a_gentle_curve_is_no_band(curve):
    found = measure_reflectance(observed(curve))
    assert found.bands["1"] is None and found.bands["2"] is None
    assert Absence.NO_SHOULDER in found.absences.values()


@pytest.mark.parametrize("letter", "SQV")
def test_silicates_keep_their_bands(letter):
    found = asterview.measure(asterview.from_arrays(*points(letter, "visnir")))
    assert found.bands["1"] and found.bands["2"] and found.area_ratio


def test_real_repeats_agree_within_their_errors(shared):
    spectra = asterview.read(shared / "data/ground/marsset2022_spectra.zip")
    eros = [asterview.measure(s) for s in spectra if s.asteroid.number == 433]
    for part in (lambda m: m.slope, lambda m: m.bands["1"].centre, lambda m: m.area_ratio):
        values, errors = np.array([(part(m).value, part(m).error) for m in eros]).T
        assert 0.2 < values.std(ddof=1) / errors.mean() < 1.5
    (hot,) = (s for s in spectra if "a354030.sp258" in s.source)
    assert asterview.measure(hot).absences["2 µm band"] is Absence.THERMAL


@pytest.mark.parametrize(
    ("value", "error", "text", "cells"),
    [
        (0.96012, 0.0188, "0.960 ± 0.019", (0.96, 0.019)),
        (4.62131, 0.64, "4.6 ± 0.6", (4.62, 0.64)),
        (-0.2, 13.04, "0 ± 13", (0, 13.0)),
        (28.44, 6.31, "28 ± 6", (28.4, 6.3)),
    ],
)
def test_digits_end_where_the_error_does(value, error, text, cells):
    assert str(Measured(value, error)) == text
    assert Measured(value, error).rounded() == cells
