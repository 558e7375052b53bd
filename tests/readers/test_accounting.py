"""Every column, block of rows and sheet is used, or is named as left out."""

import json

import numpy as np
import pandas as pd
import pytest

import asterview
from asterview.errors import ReadError
from asterview.readers.formats import text as text_format
from tests.made_up import as_text, gaia_table, points, read_text
from tests.readers.test_statements import csv

W, V, E = points("V")
C, S = points("C", seed=1)[1], points("S", seed=2)[1]


def classes(spectra):
    return "".join(result.class_ for result in asterview.classify(spectra))


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(text_format, "_FEWEST_BYTES_FOR_PANDAS", 0)


@pytest.mark.parametrize(
    "heading", ["wavelength,A,E,R", "wavelength,X,R,Sq", "wavelength,refl_spex,refl_smass,refl_x"]
)
def test_labels_that_resemble_headings_are_spectra(heading):
    assert classes(read_text(csv(heading, W, V, C, S))) == "VCS"


def test_e_beside_r_is_an_error_only_if_it_is_small():
    assert read_text(csv("wavelength,R,E", W, V, E))[0].error == pytest.approx(E)
    assert classes(read_text(csv("wavelength,R,E", W, V, C))) == "VC"


@pytest.mark.parametrize("scale", [0.1, 0.2, 0.4])
def test_a_dark_asteroid_is_not_taken_for_an_error(scale):
    assert classes(read_text(csv("wavelength,Vesta,Ceres", W, V, scale * C))) == "VC"
    with pytest.raises(ReadError, match="which is reflectance and which is error"):
        read_text(as_text(W, V, scale * C))


@pytest.mark.parametrize("errors", [0.3 + 40 * (W - 0.68) ** 4 * 10, 0.2 * V, 0.2 + 0 * W])
def test_large_errors_are_still_errors(errors):
    (spectrum,) = read_text(as_text(W, V, errors))
    assert spectrum.error == pytest.approx(errors)


@pytest.mark.parametrize("heading", ["wave_min wave_max refl err\n", "bin_lo bin_hi R dR\n", ""])
def test_bin_edges_give_their_centres(heading):
    (spectrum,) = read_text(as_text(W - 0.00125, W + 0.00125, V, E, heading=heading))
    assert spectrum.wavelength == pytest.approx(W)
    assert spectrum.reflectance == pytest.approx(V)


FILTERS = np.array([0.40, 0.43, 0.47, 0.50, 0.54, 0.57, 0.635, 0.67, 0.73, 0.765, 0.83, 0.9])
WIDTHS = np.resize([0.025, 0.028, 0.03, 0.026], len(FILTERS))


@pytest.mark.parametrize("widths", [WIDTHS, np.where(FILTERS < 0.6, 2.5, 5.0)])
def test_band_widths_are_no_spectrum(widths):
    _, values, errors = points("V", at=FILTERS)
    (spectrum,) = read_text(as_text(FILTERS, widths, values, errors))
    assert spectrum.reflectance == pytest.approx(values)
    assert "column 2 not used" in spectrum.notes


@pytest.mark.parametrize(
    "text",
    [
        as_text(FILTERS, WIDTHS),
        csv("number,H,a,e", np.arange(len(W)) * 7, 4 * V, W + 2, E),
        csv("depth,colour", np.random.default_rng(0).permutation(W), V),
        csv("phase,flux", W, V),
    ],
    ids=["filters", "orbits", "measurements", "lightcurve"],
)
def test_other_tables_are_no_spectra(text):
    with pytest.raises(ReadError, match="not a spectrum"):
        read_text(text)


def test_every_column_that_is_left_out_is_named():
    heading = "wavelength,flux,flux_err,reflectance,sky,chi"
    (spectrum,) = read_text(csv(heading, W, 90 * V, 9 * E, V, C, S))
    assert "columns flux, flux_err, sky and chi not used" in spectrum.notes
    assert np.isnan(spectrum.error).all()


@pytest.mark.parametrize(
    ("keys", "numbers"),
    [
        (["000001", "000002"], [1, 2]),
        (["4", "433"], [4, 433]),
        (["1", "2"], [None, None]),
    ],
)
def test_a_first_column_may_number_the_spectra(keys, numbers):
    rows = [
        f"{key} {w} {r}"
        for key, values in zip(keys, (V, C), strict=True)
        for w, r in zip(W, values, strict=True)
    ]
    spectra = read_text("\n".join(rows))
    assert classes(spectra) == "VC"
    assert [spectrum.asteroid.number for spectrum in spectra] == numbers


@pytest.mark.parametrize("options", [{}, {"index": False}, {"index": False, "sep": " "}])
def test_pandas_numbers_for_headings(options, either_size):
    (spectrum,) = read_text(pd.DataFrame(np.c_[W, V, E]).to_csv(**options))
    assert spectrum.reflectance == pytest.approx(V)
    assert spectrum.error == pytest.approx(E)


@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("sign", [" ± ", "+/-"])
def test_errors_in_the_same_cell(separator, sign, either_size):
    rows = [f"{w}{separator}{r}{sign}{e}" for w, r, e in zip(W, V, E, strict=True)]
    (spectrum,) = read_text("\n".join([f"wavelength{separator}reflectance", *rows]))
    assert spectrum.reflectance == pytest.approx(V)
    assert spectrum.error == pytest.approx(E)


def test_each_block_has_its_own_object_time_and_headings(either_size):
    first = csv("# Object: Vesta\n# Date: 2020-01-01\nwavelength,reflectance,error", W, V, E)
    second = csv("# Object: Ceres\n# Date: 2020-02-02", W, C, E)
    third = csv("# Object: Juno\nwavelength (nm),error,reflectance", 1e3 * W, E, S)
    spectra = read_text(f"{first}\n{second}\n{third}")
    assert classes(spectra) == "VCS"
    assert [spectrum.asteroid.name for spectrum in spectra] == ["Vesta", "Ceres", "Juno"]
    assert [str(spectrum.time) for spectrum in spectra[:2]] == ["2020-01-01", "2020-02-02"]


def test_a_block_of_something_else_is_named():
    text = csv("wavelength,reflectance", W, V) + csv("wavelength,transmission", W, C)
    (spectrum,) = read_text(text)
    assert spectrum.reflectance == pytest.approx(V)
    assert "[2] left out (it holds transmission, and not reflectance)" in spectrum.notes


def test_segments_under_remarks_stay_one_spectrum():
    text = f"# arm: blue\n{as_text(W[:100], V[:100])}# arm: red\n{as_text(W[100:], V[100:])}"
    assert len(read_text(text)[0].wavelength) == len(W)


def test_a_sheet_that_is_left_out_is_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "w.xlsx") as book:
        pd.DataFrame({"wavelength": W, "reflectance": V}).to_excel(book, sheet_name="data")
        pd.DataFrame({"wavelength": W, "absorbance": C}).to_excel(book, sheet_name="lab")
        pd.DataFrame({"seeing": ["good"]}).to_excel(book, sheet_name="log")
    notes = " ".join(asterview.read(tmp_path / "w.xlsx")[0].notes)
    assert "[lab] left out" in notes and "[log] left out" in notes


GAIA = gaia_table()


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table"])
def test_json_as_pandas_writes_it(orient):
    assert classes(read_text(GAIA.to_json(orient=orient), "gaia.json")) == "CSV"


def test_json_as_the_gaia_archive_writes_it():
    reply = {"metadata": [{"name": name} for name in GAIA], "data": GAIA.to_numpy().tolist()}
    assert classes(read_text(json.dumps(reply), "gaia.json")) == "CSV"


def test_json_of_one_spectrum():
    content = {"object": "4 Vesta", "wavelength": W.tolist(), "reflectance": V.tolist()}
    (spectrum,) = read_text(json.dumps(content), "s.json")
    assert (spectrum.asteroid.number, classes([spectrum])) == (4, "V")


@pytest.mark.parametrize("index", ["number_mp", ["number_mp", "denomination"]])
@pytest.mark.parametrize("quantities", [1, 2, 3])
def test_a_pivot_table_with_two_rows_of_headings(index, quantities):
    values = ["reflectance_spectrum", "reflectance_spectrum_err", "reflectance_spectrum_flag"]
    wide = GAIA.pivot(index=index, columns="wavelength", values=values[:quantities])
    spectra = read_text(wide.to_csv())
    assert classes(spectra) == "CSV"
    assert [spectrum.asteroid.number for spectrum in spectra] == [1, 2, 3]


@pytest.mark.parametrize("cell", ["#N/A", "#VALUE!"])
def test_a_spreadsheets_error_costs_only_its_cell(cell, either_size):
    table = GAIA.astype({"reflectance_spectrum_err": object, "source_id": object})
    table.loc[5, "reflectance_spectrum_err"] = cell
    table["denomination"] = "sample #3"
    first, *_ = read_text(table.to_csv(index=False))
    assert not first.mask.any()
    assert np.flatnonzero(np.isnan(first.error)).tolist() == [5]


@pytest.mark.parametrize("order", [(0, 2, 1), (1, 0, 2), (2, 1, 0)])
def test_three_segments_are_one_spectrum_in_any_order(order):
    at, values, _ = points("S", "visnir")
    segments = [at < 0.95, (at > 0.85) & (at < 1.7), at > 1.6]
    text = "".join(as_text(at[segments[i]], values[segments[i]]) for i in order)
    assert classes(read_text(text)) == "S"


def test_a_pivot_table_in_reverse_order_or_with_a_rule():
    values = ["reflectance_spectrum", "reflectance_spectrum_err"]
    wide = GAIA.pivot(index="number_mp", columns="wavelength", values=values)
    first, *rest = wide.to_csv().splitlines()
    assert classes(read_text(wide.iloc[:, ::-1].to_csv())) == "CSV"
    assert classes(read_text("\n".join([first, ",-" * wide.shape[1], *rest]))) == "CSV"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("// exported today\n" + GAIA.to_json(orient="records"), "damaged JSON file.*line 1"),
        ("".join(f"4 {w};{r}\n" for w, r in zip(W, V, strict=True)), "blanks part some"),
    ],
    ids=["remark above JSON", "mixed separators"],
)
def test_a_rejection_names_its_cause(text, cause):
    with pytest.raises(ReadError, match=cause):
        read_text(text)
