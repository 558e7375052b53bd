"""FITS axes by their conventions, and the extensions that go with an image."""

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

import asterview
from tests.made_up import points
from tests.readers.test_binary_formats import LINEAR, assert_points, read_image

W, R, E = points()
COUNT = len(W)
ANGSTROM = 1e4 * W
STEP = 25.0
SPAN = STEP * (COUNT - 1)


def multispec(solution, **more):
    text = f'wtype=multispec spec1 = "1 1 {solution}"'
    cards = {f"WAT2_{n + 1:03}": text[68 * n : 68 * (n + 1)] for n in range(len(text) // 68 + 1)}
    axes = {"CTYPE1": "MULTISPE", "WAT0_001": "system=multispec", "WAT1_001": "units=angstroms"}
    return axes | cards | more


def nonlinear(*functions):
    return f"2 4400. 25. {COUNT} 0. 1. 9. " + " ".join(functions)


def spaced(values):
    return " ".join(map(str, values))


SOLUTIONS = {
    "chebyshev": multispec(nonlinear(f"1. 0. 1 2 1. {COUNT}. 6800. 2400.")),
    "offset": multispec(nonlinear(f"1. 100. 2 2 1. {COUNT}. 6700. 2400.")),
    "weighted pair": multispec(
        nonlinear(f".25 0. 1 2 1. {COUNT}. 6500. 2400.", f".75 0. 2 2 1. {COUNT}. 6900. 2400.")
    ),
    "cubic spline": multispec(
        nonlinear(f"1. 0. 3 2 1. {COUNT}. {spaced((4400 + SPAN / 2 * np.arange(-1, 4)) / 6)}")
    ),
    "linear spline": multispec(nonlinear(f"1. 0. 4 2 1. {COUNT}. 4400. 6800. 9200.")),
    "pixel array": multispec(nonlinear(f"1. 0. 5 {COUNT} {spaced(ANGSTROM.round(2))}")),
    "sampled array": multispec(nonlinear(f"1. 0. 6 2 0 1. 4400. {COUNT}. 9200.")),
    "trimmed": multispec(f"0 4150. 25. {COUNT} 0. 1. 9.", LTV1=-10.0),
    "binned": multispec(f"0 4393.75 12.5 {COUNT} 0. 1. 9.", LTV1=0.25, LTM1_1=0.5),
    "doppler": multispec(f"0 4840. 27.5 {COUNT} 0.1 1. 9."),
}


@pytest.mark.parametrize("kind", SOLUTIONS)
def test_every_multispec_solution(tmp_path, kind):
    assert_points(*read_image(tmp_path, R, SOLUTIONS[kind]))


@pytest.mark.parametrize(
    "header",
    [
        {"CTYPE1": "WAVN", "CUNIT1": "cm-1", "CRVAL1": 4100.0, "CDELT1": 40.0},
        {"CTYPE1": "FREQ", "CUNIT1": "Hz", "CRVAL1": 3.3e14, "CDELT1": 1.5e12},
        {"CTYPE1": "WAVE-F2W", "CUNIT1": "nm", "CRVAL1": 450.0, "CDELT1": 1.2},
        {"CTYPE1": "AWAV-GRA", "CUNIT1": "Angstrom", "CRVAL1": 5000.0, "CDELT1": 20.0}
        | {"PV1_0": 3e5, "PV1_1": 1, "PV1_2": 13.9},
    ],
    ids=lambda header: header["CTYPE1"],
)
def test_the_standards_axes(tmp_path, header):
    header = header | {"CRPIX1": 1.0}
    (spectrum,) = read_image(tmp_path, R, header)
    wanted = WCS(fits.Header(header)).pixel_to_world(np.arange(COUNT)).to_value("um")
    # astropy turns wavelengths in air to those in vacuum, 3 parts in 10,000 longer.
    assert spectrum.wavelength == pytest.approx(np.sort(wanted), rel=3e-4)


def test_axes_of_one_pixel_do_not_matter(tmp_path):
    assert_points(*read_image(tmp_path, R.reshape(1, 1, 1, -1), LINEAR | {"CDELT2": 0.0}))
    along_third = {"CTYPE3": "WAVE", "CRVAL3": 4400.0, "CRPIX3": 1, "CDELT3": STEP}
    (tmp_path / "s.fits").unlink()
    assert_points(*read_image(tmp_path, R.reshape(-1, 1, 1), along_third))


def test_a_second_line_of_small_values_is_the_error(tmp_path):
    assert_points(*read_image(tmp_path, [R, E], LINEAR), errors=E)


@pytest.mark.parametrize(
    ("error", "values", "flag"), [("ERRS", E, "QUAL"), ("IVAR", E**-2, "DQ"), ("VAR", E**2, "MASK")]
)
def test_extensions_give_errors_and_flags_or_are_named(tmp_path, error, values, flag):
    bad = (W > 0.6) & (W < 0.62)
    units = [
        fits.PrimaryHDU(R, fits.Header(LINEAR)),
        fits.ImageHDU(values, name=error),
        fits.ImageHDU(bad.astype(np.uint8), name=flag),
        fits.ImageHDU(R, name="SKY"),
        fits.ImageHDU(np.ones((40, 300)), name="FRAME"),
    ]
    fits.HDUList(units).writeto(tmp_path / "s.fits")
    (spectrum,) = asterview.read(tmp_path / "s.fits")
    assert_points(spectrum, errors=E)
    assert (spectrum.mask == bad).all()
    assert "column SKY not used" in spectrum.notes
    assert any(note.startswith("[FRAME] left out") for note in spectrum.notes)


def test_each_extension_with_a_solution_is_a_spectrum(tmp_path):
    arms = [fits.ImageHDU(R, fits.Header(LINEAR), name=name) for name in ("FIRST", "SECOND")]
    fits.HDUList([fits.PrimaryHDU(), *arms]).writeto(tmp_path / "s.fits")
    first, second = asterview.read(tmp_path / "s.fits")
    assert (first.source[-7:], second.source[-8:]) == ("[FIRST]", "[SECOND]")
