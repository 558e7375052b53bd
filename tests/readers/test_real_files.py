"""The archives' and observers' own files, checked against independent parses of them."""

import re
import shutil
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from astropy.io import fits
from astropy.table import Table

import asterview
from asterview.readers import read_inputs
from tests.made_up import as_text, read_text

SURVEYS = {
    "smass2data.tar.gz": 1341,
    "EAR_A_I0052_8_S3OS2_V1_0.zip": 820,
    "smass_neo.zip": 254,
    "demeo2009_spectra.zip": 371,
    "binzel2019_spectra.zip": 805,
    "marsset2022_spectra.zip": 491,
    "gbo.ast.mithneos.spectra_2000-2021_V1_0.zip": 769,
}


def assert_holds_the_files_numbers(spectrum, content):
    lines = (
        re.split(r"[\s,]+", line.strip())
        for line in content.decode("utf-8-sig", "replace").splitlines()
    )
    rows = np.array(
        [row[:2] for row in lines if len(row) > 1 and re.fullmatch(r"[\d.]+", row[0])], float
    )
    rows = rows[(rows > 0).all(axis=1)]
    rows[:, 0] /= 1e4 if np.median(rows[:, 0]) > 1000 else 1
    rows = rows[(rows[:, 0] > 0.1) & (rows[:, 0] < 30)]
    kept = spectrum.reflectance > 0
    found = np.c_[spectrum.wavelength[kept], spectrum.reflectance[kept]]
    if any("scaled by" in note for note in spectrum.notes):
        found, rows = found[:, :1], rows[:, :1]
    np.testing.assert_allclose(
        found, rows[np.lexsort(rows.T[::-1])], atol=1e-7, err_msg=spectrum.source
    )


@pytest.mark.parametrize("name", SURVEYS)
def test_every_survey_spectrum(shared, name):
    reading = read_inputs([shared / "data/ground" / name])
    assert (len(reading.spectra), reading.problems) == (SURVEYS[name], [])
    for spectrum, file in zip(reading.spectra, reading.files, strict=True):
        assert spectrum.asteroid.key
        assert_holds_the_files_numbers(spectrum, file.read())
    results = asterview.classify(reading.spectra)
    assert np.mean([result.status == "refused" for result in results]) <= 0.01


def test_the_surveys_folder_has_no_problems(shared, tmp_path):
    for path in (shared / "data/ground").glob("*.csv"):
        shutil.copy(path, tmp_path)
    reading = read_inputs([tmp_path])
    table = pd.read_csv(tmp_path / "demeo2009_splined_spectra.csv")
    assert (len(reading.skipped), reading.problems) == (2, [])
    np.testing.assert_allclose([s.reflectance for s in reading.spectra], table.iloc[:, :41])
    assert [s.asteroid.name for s in reading.spectra] == table["name"].tolist()


def test_every_text_sample(shared):
    reading = read_inputs([shared / "samples"])
    assert (len(reading.spectra), reading.problems) == (54, [])
    for spectrum, file in zip(reading.spectra, reading.files, strict=True):
        if not spectrum.source.endswith(".fits"):
            assert_holds_the_files_numbers(spectrum, file.read())


@pytest.mark.parametrize(
    ("name", "asteroid", "time"),
    [
        ("pds3/107camilla.lbl", "(107) Camilla", date(1990, 7, 8)),
        ("pds4/433_20020817.csv", "(433) Eros", datetime(2002, 8, 17, 12, 12, 5, 500000, UTC)),
        (
            "m4ast/1992HF_20150526_950_00.txt",
            "(152564) 1992 HF",
            datetime(2015, 5, 26, 23, 48, tzinfo=UTC),
        ),
        ("m4ast/1996FG3_20090330_568_00.txt", "(175706) 1996 FG3", date(2009, 3, 30)),
        ("spextool/00080.Sappho.txt", "(80) Sappho", datetime(2016, 2, 2, 10, 56, 24, 786188, UTC)),
    ],
)
def test_object_and_time(shared, name, asteroid, time):
    (spectrum,) = asterview.read(shared / "samples" / name)
    assert (str(spectrum.asteroid), spectrum.time) == (asteroid, time)


def legendre_solution(pixels):
    """From the coefficients in the sample's WAT2 cards."""
    coefficients = [5468.67555890614, 835.332144465668, -6.02202094803119, -1.13142953897168]
    return np.polynomial.legendre.legval(
        (2 * pixels - 4048.55 - 21.64) / (4048.55 - 21.64), coefficients
    )


@pytest.mark.parametrize(
    ("name", "angstrom"),
    [
        ("iraf_wcs/linear_fits_solution", lambda p: 3514.5662540243 + 0.653432383822811 * (p - 1)),
        (
            "iraf_wcs/log-linear_fits_solution",
            lambda p: 10 ** (3.66462103181651 + 3.31047113835551e-5 * (p - 1)),
        ),
        ("iraf_wcs/non-linear_fits_solution_legendre", legendre_solution),
        ("iraf_wcs/microns_reflectance", lambda p: 4350 + 45.302013422819 * (p - 1)),
        ("flux_pair/target_2df_ex", lambda p: 3306 + 2.2879442045832 * (p - 1)),
        ("flux_pair/analog_2df_ex", lambda p: 3300 + 2.2880452880453 * (p - 1)),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_iraf_samples(shared, name, angstrom):
    path = shared / f"samples/{name}.fits"
    (spectrum,) = asterview.read(path)
    values = np.array(fits.getdata(path), ndmin=3)[0, 0]
    assert spectrum.wavelength * 1e4 == pytest.approx(
        angstrom(np.arange(1, len(values) + 1)), abs=0.01
    )
    np.testing.assert_array_equal(spectrum.reflectance, values)


@pytest.mark.filterwarnings("ignore")
def test_spextool_and_pypeit_samples(shared):
    path = shared / "samples/spextool/HD190524_prism_00001.fits"
    (star,) = asterview.read(path)
    np.testing.assert_allclose(
        [star.wavelength, star.reflectance], fits.getdata(path)[:2], atol=1e-7
    )
    path = shared / "samples/pypeit/spec1d_kast.fits"
    (quasar,) = asterview.read(path)
    table = fits.getdata(path, 1)
    table = table[table["OPT_MASK"].astype(bool)]
    assert quasar.reflectance[np.isfinite(quasar.reflectance)] == pytest.approx(table["OPT_COUNTS"])


@pytest.mark.slow
def test_saving_a_sample_in_another_form_changes_nothing(shared, tmp_path):
    results = [r for r in asterview.classify(shared / "samples") if r.status != "refused"]
    assert len(results) == 47
    for result in results:
        w, r = result.spectrum.wavelength, result.spectrum.reflectance
        Table({"wavelength": w * 1e3, "reflectance": r}).write(tmp_path / "t.fits", overwrite=True)
        pd.DataFrame({"wl": w, "refl": r * 100}).to_excel(tmp_path / "t.xlsx")
        holes = np.where(r > 0, r * 0.2, -1)
        german = as_text(w[::-1] * 1e4, holes[::-1], separator=";", heading="Nacht 1\r\n")
        again = [tmp_path / "t.fits", tmp_path / "t.xlsx", *read_text(german.replace(".", ","))]
        # The copies have no error bars, which count where they exceed the scatter.
        (bare,) = asterview.classify(asterview.from_arrays(w, r))
        assert bare.class_ == result.class_
        for other in asterview.classify(again):
            assert other.probabilities == pytest.approx(bare.probabilities, abs=1e-3), (
                result.spectrum
            )


def test_the_gaia_catalogue(shared):
    spectra = asterview.read(shared / "data/gaia")
    table = pd.concat(pd.read_csv(f, comment="#") for f in sorted((shared / "data/gaia").iterdir()))
    assert [s.asteroid.number for s in spectra] == table["number_mp"][::16].tolist()
    values = np.concatenate([s.reflectance for s in spectra])
    np.testing.assert_allclose(values, table["reflectance_spectrum"])
    unusable = (table["reflectance_spectrum_flag"] == 2) | ~(table["reflectance_spectrum"] > 0)
    np.testing.assert_array_equal(np.concatenate([s.mask for s in spectra]), unusable)
