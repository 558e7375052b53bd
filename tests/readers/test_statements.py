"""What a file states of its quantity, axis, flags and time is believed."""

from datetime import UTC, date, datetime

import numpy as np
import pytest

import asterview
from asterview.errors import AmbiguousError, ReadError
from tests.made_up import as_text, points, read_text

W, R, E = points("S")
SUN = W**-3


def csv(heading, *columns):
    return as_text(*columns, separator=",", heading=f"{heading}\n")


@pytest.mark.parametrize(
    ("above", "unit"),
    [
        ("wavelength,flux (mJy)", "mJy"),
        ("wavelength,flux_uJy", "uJy"),
        ("wavelength,f_lambda", "f_lambda"),
        ("wavelength,counts", "counts"),
        ("wavelength,Vesta [W/m2/um]", "W/m2/um"),
        ("wavelength,reflectance (Jy)", "Jy"),
        ("wavelength,flux\num,ADU", "ADU"),
        ("# BUNIT = erg/s/cm2/A\nwavelength,flux", "erg/s/cm2/A"),
        ("# YUNITS = 'Jy'", "Jy"),
        ("# Column 1: wavelength\n# Column 2: flux (nJy)", "nJy"),
        ("# wavelength in micron and flux density in mJy", "mJy"),
    ],
)
def test_flux_is_flux_whatever_the_size_of_its_values(above, unit):
    (result,) = asterview.classify(read_text(csv(above, W, R)))
    assert result.status == "refused"
    assert unit in result.spectrum.flux_unit


@pytest.mark.parametrize(
    "above",
    [
        "wavelength,flux",
        "wavelength,Bergengruen",
        "wavelength,Magnya",
        "wavelength,radiance factor",
        "# YUNITS = 'DN / s'",
        "# BUNIT = counts\nwavelength,reflectance",
        "wavelength,extinction corrected reflectance",
        "wavelength,masked_reflectance",
        "wavelength,refl_low_phase",
        "# V magnitude: 15.2",
        "# wavelength in micron (V = 15.2 mag), corrected for extinction",
        "# flux in counts was divided by that of a solar analog",
        "# the continuum was not removed",
    ],
)
def test_words_that_only_resemble_a_statement_change_nothing(above):
    (result,) = asterview.classify(read_text(csv(above, W, R)))
    assert (result.status, result.class_) == ("ok", "S")


@pytest.mark.parametrize(
    ("above", "zero_point"),
    [
        ("wavelength,flux (AB mag),error", 3631),
        ("wavelength,STmag,mag_err", 3.631e-9),
        ("# BUNIT = mag", 1),
        ("wavelength,Vmag,error", 1),
    ],
)
def test_magnitudes_become_flux(above, zero_point):
    magnitudes = 17 - 2.5 * np.log10(R)
    (spectrum,) = read_text(csv(above, W, magnitudes, 0 * W + 0.01))
    assert spectrum.reflectance == pytest.approx(zero_point * R * 10**-6.8)
    assert spectrum.error / spectrum.reflectance == pytest.approx(0.00921, rel=1e-3)
    assert "magnitudes" in spectrum.flux_unit


@pytest.mark.parametrize(
    ("heading", "convert"),
    [("flux (mJy)", lambda flux: flux), ("mag", lambda flux: 15 - 2.5 * np.log10(flux))],
)
def test_flux_is_divided_by_its_like_and_by_nothing_else(tmp_path, heading, convert):
    above = "# AIRMASS = 1.2\nwavelength,"
    (tmp_path / "target.csv").write_text(csv(above + heading, W, convert(0.2 * R * SUN)))
    (tmp_path / "star.csv").write_text(csv(above + heading, W, convert(500 * SUN)))
    (tmp_path / "counts.csv").write_text(csv(above + "counts", W, 500 * SUN))
    divided = asterview.reflectance(tmp_path / "target.csv", tmp_path / "star.csv")
    assert asterview.classify(divided)[0].class_ == "S"
    with pytest.raises(asterview.AsterViewError, match="cannot be divided"):
        asterview.reflectance(tmp_path / "target.csv", tmp_path / "counts.csv")


@pytest.mark.parametrize(
    "above",
    [
        "wavelength,absorbance",
        "wavelength,Transmission (%)",
        "wavelength,emissivity",
        "wavelength,log(1/R)",
        "wavelength,log10_reflectance",
        "wavelength,continuum_removed_reflectance",
        "wavelength,star/asteroid",
        "wavelength,sky",
        "wavelength,snr",
        "# BUNIT = absorbance",
        "# Continuum-removed spectrum\nwavelength,reflectance",
        "# solar analog divided by the asteroid",
    ],
)
def test_what_is_named_as_something_else_is_no_reflectance(above):
    with pytest.raises(ReadError, match="reflectance"):
        read_text(csv(above, W, R))
    (chosen,) = read_text(csv(above, W, R), columns=(1, 2))
    assert chosen.reflectance == pytest.approx(R)


def test_a_name_that_says_continuum_removed_gets_a_question():
    with pytest.raises(ReadError, match="continuum_removed"):
        read_text(as_text(W, R), "eros_continuum_removed.txt")


@pytest.mark.parametrize(
    ("above", "axis"),
    [
        ("wavenumber,reflectance", 1e4 / W),
        ("x (cm-1),reflectance", 1e4 / W),
        ("wavenumber [1/m],reflectance", 1e6 / W),
        ("# XUNITS = 'cm^-1'", 1e4 / W),
        ("# reflectance against wavenumber", 1e4 / W),
        ("frequency (THz),reflectance", 299.792458 / W),
        ("energy (eV),reflectance", 1.239841984 / W),
        ("loglam,flux", np.log10(1e4 * W)),
        ("log10(wavelength),reflectance", np.log10(W)),
        ("ln_lambda,reflectance", np.log(1e3 * W)),
    ],
)
def test_any_stated_axis_becomes_wavelength(above, axis):
    (spectrum,) = read_text(csv(above, axis, R))
    assert spectrum.wavelength == pytest.approx(W, abs=2e-7)
    assert spectrum.reflectance == pytest.approx(R)


def test_pixels_are_no_wavelengths():
    with pytest.raises(ReadError, match="in pixel"):
        read_text(csv("x (pixel),flux", 500 + np.arange(len(W)), R))


@pytest.mark.parametrize(
    ("heading", "column"),
    [
        ("ivar", E**-2),
        ("variance", E**2),
        ("error (%)", 100 * E / R),
        ("rel_err", E / R),
    ],
)
def test_errors_become_standard_deviations(heading, column):
    (spectrum,) = read_text(csv(f"wavelength,reflectance,{heading}", W, R, column))
    assert spectrum.error == pytest.approx(E)


MOST = W > 0.6
FEW = (W > 0.6) & (W < 0.65)


@pytest.mark.parametrize(
    ("above", "heading", "column", "bad"),
    [
        ("", "bad_flag", MOST, MOST),
        ("", "flag", MOST, MOST),
        ("", "rejected", MOST, MOST),
        ("", "good", ~MOST, MOST),
        ("", "use", ~FEW, FEW),
        ("", "QUAL", 16 * FEW, FEW),
        ("", "flag", 2 * FEW + (W < 0.45), FEW | (W < 0.45)),
        ("", "flag (1=good)", ~MOST, MOST),
        ("# mask: 0 = bad, 1 = good\n", "mask", ~MOST, MOST),
        ("# PYP_SPEC = not_alfosc\n", "mask", ~MOST, MOST),
    ],
)
def test_a_flag_runs_the_way_that_its_file_says(above, heading, column, bad):
    (spectrum,) = read_text(csv(f"{above}wavelength,reflectance,{heading}", W, R, 1.0 * column))
    assert (spectrum.mask == bad).all()


def test_the_weights_show_which_way_a_mask_runs():
    (spectrum,) = read_text(csv("wave,flux,ivar,mask", W, R, 4e4 * ~MOST, 1.0 * ~MOST))
    assert (spectrum.mask == MOST).all()


def test_flags_may_be_words():
    rows = (f"{w},{r},{bad}" for w, r, bad in zip(W, R, FEW, strict=True))
    (spectrum,) = read_text("\n".join(["wavelength,reflectance,masked", *rows]))
    assert (spectrum.mask == FEW).all()


def test_a_mask_that_could_run_either_way_gets_a_question():
    text = csv("wavelength,reflectance,mask", W, R, 1.0 * MOST)
    with pytest.raises(AmbiguousError, match="head it `good` or `bad`"):
        read_text(text, "s.csv")
    (spectrum,) = read_text(text, columns=(1, 2))
    assert not spectrum.mask.any()
    assert "column mask not used" in spectrum.notes


@pytest.mark.parametrize(
    "keywords",
    [
        "DATE-AVG = 2020-01-02T03:30:00\nDATE-OBS = 2020-01-02T03:00:00\nEXPTIME = 10",
        "MJD-AVG = 58850.1458333333",
        "TMID = 58850.1458333333\nMJD-OBS = 58850.125",
        "AVE_DATE = 2020-01-02\nAVE_TIME = 03:30:00",
        "DATE-BEG = 2020-01-02T03:00:00\nDATE-END = 2020-01-02T04:00:00",
        "MJD-OBS = 58850.125\nMJD-END = 58850.1666666667\nEXPTIME = 1200",
        "DATE-OBS = 2020-01-02T03:20:00\nEXPOSURE = 1200",
        "DATE-END = 2020-01-02T03:40:00\nXPOSURE = 1200",
        "DATE-AVG = 2020-01-02T03:30:37\nTIMESYS = TAI",
        "DATE-AVG = 2020-01-02T03:31:09.184\nTIMESYS = TT",
        "DATE-AVG = 2020-01-02T03:30:18\nTIMESYS = GPS",
    ],
)
def test_every_way_to_state_a_time_gives_mid_exposure_in_utc(keywords):
    (spectrum,) = read_text(f"# {keywords}".replace("\n", "\n# ") + "\n" + as_text(W, R))
    wanted = datetime(2020, 1, 2, 3, 30, tzinfo=UTC)
    assert abs((spectrum.time - wanted).total_seconds()) < 0.01


def test_a_column_of_julian_dates_gives_each_spectrum_its_time():
    days = np.repeat([60314.25, 60315], len(W))
    spectra = read_text(csv("mjd,wavelength,reflectance", days, [*W, *W], [*R, *R]))
    assert [s.time for s in spectra] == [datetime(2024, 1, 5, 6, tzinfo=UTC), date(2024, 1, 6)]
