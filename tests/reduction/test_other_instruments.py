"""Nights that no profile describes."""

import re
import zipfile

import numpy as np
import pytest
from astropy.io import fits

import asterview
from asterview.reduction.targets import is_hotter_than_the_sun
from tests.made_up import points
from tests.made_up_night import MICRON, write_night


def vesta(micron):
    return np.interp(micron, *points("V", noise=0)[:2])


def rewrite(night, units_of, without=()):
    for path in list(night.iterdir()):
        pixels, header = fits.getdata(path, header=True)
        path.unlink()
        if not path.name.startswith(without):
            fits.HDUList(units_of(pixels, header)).writeto(path)


def assert_is_vesta(file):
    (found,) = asterview.read(file)
    good = ~found.mask & (found.wavelength > 0.44)
    ratio = (found.reflectance / vesta(found.wavelength))[good]
    assert found.wavelength[good][-1] > 0.9
    assert np.abs([part.mean() - 1 for part in np.array_split(ratio, 20)]).max() < 0.02


@pytest.mark.slow
def test_a_turned_compressed_night_with_a_silent_overscan_and_no_bias(cli, tmp_path):
    def turned(pixels, header):
        padded = np.pad(pixels, [(0, 0), (12, 30)], constant_values=500)
        return [fits.PrimaryHDU(), fits.CompImageHDU(padded.T[::-1].copy(), header)]

    night = write_night(tmp_path / "night", vesta)
    rewrite(night, turned, without=("bias", "dark"))
    status, table, _ = cli("reduce", night, "-o", tmp_path / "a", "--save-profile", "mine")
    assert status == 0 and re.search(r"Vesta .* V ", table)
    assert_is_vesta(tmp_path / "a/reflectance/4_Vesta.txt")
    (star,) = asterview.read(tmp_path / "a/star_1d.txt")
    assert MICRON[0] <= star.wavelength[0] < star.wavelength[-1] <= MICRON[-1]

    again = asterview.reduce(night, tmp_path / "b", profile="mine", save_profile="mine")
    assert again.problems == ["the profile mine exists: choose another name, or add --overwrite"]
    (same,) = asterview.read(tmp_path / "b/star_1d.txt")
    assert np.abs(same.wavelength - star.wavelength).max() < 1e-4


def test_two_amplifiers_and_a_frame_that_fails_alone(tmp_path):
    levels = iter(range(100, 2000, 37))

    def split(pixels, header):
        units = [fits.PrimaryHDU(header=header)]
        halves = [(pixels[:, :450], "1:450", 1), (pixels[:, :449:-1], "900:451", 0.8)]
        for half, columns, share in halves:
            counts = share * (np.pad(half, [(0, 0), (0, 20)], constant_values=500) - 500.0)
            keys = {"DATASEC": "[1:450,1:110]", "BIASSEC": "[451:470,1:110]"}
            keys |= {"DETSEC": f"[{columns},1:110]", "GAIN": header["GAIN"] / share}
            units.append(fits.ImageHDU(counts + next(levels), fits.Header(keys)))
        return units

    night = write_night(tmp_path / "night", vesta)
    fits.writeto(
        night / "blank.fits", np.full((110, 900), 500, "u2"), fits.getheader(night / "star.fits")
    )
    rewrite(night, split)
    outcome = asterview.reduce(night, tmp_path / "out")
    assert [problem.partition(":")[0] for problem in outcome.problems] == ["blank.fits"]
    assert_is_vesta(*outcome.reflectances)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--lamp", "candle"], "no known lamp"),
        (["--range", "0.4-0.9"], "in Angstrom"),
        (["--position", "star.fits=top"], "top is no row"),
        (["--position", "moon.fits=4"], "moon.fits, which is no object frame"),
        (["--pair", "4 Vesta=Sirius"], "no frame is of Sirius"),
        (["--kind", "HD 1=sun"], "asteroid, analog, other"),
        (["--lines", "missing.txt"], "missing.txt is no file"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(cli, tmp_path, arguments, words):
    for name, target in [("star", "HD 1"), ("target", "4 Vesta")]:
        fits.writeto(tmp_path / f"{name}.fits", np.zeros((30, 30)), fits.Header({"OBJECT": target}))
    status, _, message = cli("reduce", tmp_path, "-o", tmp_path / "out", *arguments)
    assert status != 0 and words in message and not (tmp_path / "out").exists()


def real_night(shared, tmp_path, name, **options):
    zipfile.ZipFile(shared / f"calibration/{name}_night.zip").extractall(tmp_path / "raw")
    return asterview.reduce(tmp_path / "raw", tmp_path / "out", profile="none", **options)


def test_goodmans_faint_target_is_taken(shared, tmp_path):
    night = real_night(shared, tmp_path, "goodman")
    target = night.reduced[0]
    assert night.problems == [] and abs(target.row - 457) < 5
    assert abs(max(target.candidates, key=lambda one: one.height).row - 742) < 5
    assert "another night" in night.warnings[0]


def test_efosc2s_standard_agrees_with_its_table(shared, tmp_path):
    night = real_night(shared, tmp_path, "efosc2")
    assert night.problems == [] and night.frames_by_role["bias"] == 3
    (star,) = asterview.read(night.reduced[1].file)
    angstrom = 1e4 * star.wavelength[~star.mask]
    per_angstrom = star.reflectance[~star.mask] / np.gradient(angstrom)
    table = np.loadtxt(tmp_path / "raw/eg21.dat")
    centres, magnitudes, _ = table[(table[:, 0] >= 3700) & (table[:, 0] <= 5950)].T
    ours = np.array([per_angstrom[np.abs(angstrom - centre) < 25].mean() for centre in centres])
    ratio = ours * centres**2 * 10 ** (0.4 * magnitudes)
    assert (ratio / np.polynomial.Legendre.fit(centres, ratio, 7)(centres)).std() < 0.015
    assert is_hotter_than_the_sun(star)


@pytest.mark.slow
def test_dbsps_arms_are_kept_apart_and_its_glowing_columns_masked(shared, tmp_path):
    night = real_night(shared, tmp_path, "dbsp")
    assert night.problems == []
    blue, red = (asterview.read(one.file)[0] for one in night.reduced)
    assert red.mask[(red.wavelength > 0.535) & (red.wavelength < 0.56)].all()
    helium = 0.46857
    near = np.abs(blue.wavelength - helium) < 0.002
    assert abs(blue.wavelength[near][blue.reflectance[near].argmin()] - helium) < 1.1e-4
