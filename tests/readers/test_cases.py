"""Real files, and files built from them, that are easily misread."""

import pytest

import asterview
from asterview.errors import ReadError
from asterview.spectra.times import format_time


@pytest.fixture
def classified(shared):
    return lambda name: asterview.classify(shared / "cases" / name)


@pytest.mark.parametrize(
    "name", ["juno_magnitudes.csv", "juno_bunit_mag.txt", "lutetia_mJy.csv", "sappho_Jy.fits"]
)
def test_flux(classified, name):
    (result,) = classified(f"meaning/{name}")
    assert result.refusal is asterview.Refusal.FLUX


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("meaning/lutetia_absorbance.csv", "absorbance"),
        ("meaning/24filter.tab", "not a spectrum"),
        ("meaning/orbit_table.csv", "not a spectrum"),
        ("columns/albedo_scale.txt", "which is reflectance"),
    ],
)
def test_unread(shared, name, cause):
    with pytest.raises(ReadError, match=cause):
        asterview.read(shared / "cases" / name)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("class_letters.csv", 7),
        ("bin_edges.txt", 1),
        ("refl_spex.csv", 2),
        ("three_sheets.xlsx", 3),
        ("12victoria.tab", 1),
        ("1015christa.tab", 1),
        ("1929_kollaa.tab", 1),
        ("number_first.txt", 3),
        ("pandas_0_1_2.csv", 1),
        ("gaia_records.json", 3),
        ("gaia_pivot_multi.csv", 3),
    ],
)
def test_counts(classified, name, count):
    assert len(classified(f"columns/{name}")) == count


@pytest.mark.parametrize(
    ("name", "masked"),
    [
        ("eros_mask.csv", 299),
        ("ecas_1028.csv", 5),
        ("mostly_masked.fits", 66),
        ("eso_quality.fits", 60),
        ("xshooter_merge1d.fits", 6),
    ],
)
def test_flags(classified, name, masked):
    assert classified(f"columns/{name}")[0].spectrum.mask.sum() == masked


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("columns/albedo_scale.csv", "VCS"),
        ("columns/eros_mask.csv", "S"),
        ("columns/eso_quality.fits", "V"),
        ("axes/multispec_trimmed.fits", "V"),
        ("axes/wavenumber.fits", "S"),
    ],
)
def test_classes(classified, name, classes):
    assert "".join(result.class_ for result in classified(name)) == classes


@pytest.mark.parametrize(
    ("name", "span"),
    [
        ("multispec_trimmed.fits", (0.502, 0.910)),
        ("multispec_shifted.fits", (0.430, 0.910)),
        ("multispec_spline.fits", (0.430, 0.910)),
        ("loglam.fits", (0.450, 0.926)),
        ("wavenumber.fits", (0.769, 2.439)),
        ("four_axes.fits", (0.450, 0.926)),
    ],
)
def test_axes(classified, name, span):
    wavelength = classified(f"axes/{name}")[0].spectrum.wavelength
    assert wavelength[[0, -1]] == pytest.approx(span, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("axes/pyspextool_combined.fits", "2016-02-02 10:56:25"),
        ("axes/date_avg.fits", "2020-01-02 03:04:05"),
        ("axes/attached_label.tab", "1990-07-08"),
        ("columns/eso_quality.fits", "2020-01-02 03:30:01"),
    ],
)
def test_times(classified, name, time):
    assert format_time(classified(name)[0].spectrum.time) == time
