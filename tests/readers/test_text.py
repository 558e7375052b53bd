import gzip
from datetime import UTC, date, datetime
from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asterview
from asterview.errors import AmbiguousError, ReadError
from asterview.readers.formats import text as text_format
from tests.made_up import as_text, points, read_text

W, R, E = points()
PLAIN = as_text(W, R, E)
COMMAS = as_text(W, R, E, separator=",")
(EXPECTED,) = asterview.classify(asterview.from_arrays(W, R, E))


def assert_is_the_spectrum(spectra):
    (result,) = asterview.classify(spectra)
    used = ~result.spectrum.mask
    assert result.spectrum.wavelength[used] == pytest.approx(W)
    assert result.probabilities == pytest.approx(EXPECTED.probabilities, abs=1e-4)


FORMS = {
    "title with numbers": "4 Vesta 2004\n" + PLAIN,
    "title as wide as the table": "Asteroid 4 Vesta\n" + PLAIN,
    "title naming columns 1": "Vesta wavelength reflectance\n" + PLAIN,
    "title naming columns 2": "reflectance vs wavelength\n" + PLAIN,
    "title naming columns 3": "wavelength normalised reflectance\n" + PLAIN,
    "title naming columns 4": "# normalised reflectance spectrum\n" + PLAIN,
    "headings of several words": "Wavelength  Relative reflectance  1-sigma error\n" + PLAIN,
    "commented headings": "# Wavelength (micron) Reflectance Error\n" + PLAIN,
    "row count on top": f"{len(W)}\n" + PLAIN,
    "trailing comments": PLAIN.replace("\n", " # seen in both frames\n"),
    "doubled tabs in one row": PLAIN.replace(" ", "\t").replace("\n0.92\t", "\n0.92\t\t"),
    "footer": PLAIN + "END\n",
    "empty rows": COMMAS.replace("\n", "\n,,\n\n"),
    "title above headings": "My night,,\n,,\nWAVELENGTH,REFLECTANCE,ERROR\n" + COMMAS,
    "units row": "lambda,R,dR\nnm,-,-\n" + as_text(W * 1e3, R, E, separator=","),
    "semicolons": as_text(E, R, W, separator=";", heading="err;refl;wl\n").replace(".", ","),
    "blanks and decimal commas": PLAIN.replace(".", ","),
    "quoted decimal commas": "".join(
        f'"{w}","{r}"\n'.replace(".", ",") for w, r in zip(W, R, strict=True)
    ),
    "thousands": "".join(f"{w * 1e4:,.1f}\t{r}\n" for w, r in zip(W, R, strict=True)),
    "percent cells": "".join(f"{w},{100 * r:.2f}%\n" for w, r in zip(W, R, strict=True)),
    "aligned by tabs": PLAIN.replace(" ", "\t\t"),
    "row numbers": as_text(np.arange(len(W)), W, R, E),
    "pandas index": as_text(np.arange(len(W)), W, R, separator=",", heading=",wavelength,refl\n"),
    "count column": as_text(W, R, E, np.zeros(len(W))),
    "dummy errors": as_text(W, R, np.ones(len(W))),
    "errors that copy the values": as_text(W, R, R),
    "no errors": as_text(W, R),
    "albedo heading": as_text(W, R * 0.4, separator=",", heading="wavelength,albedo\n"),
    "ragged rows": PLAIN + "0.003\n0 0 0\n",
    "along rows": f"wavelength {' '.join(map(str, W))}\nreflectance {' '.join(map(str, R))}",
    "along rows, unnamed": "\n".join(" ".join(map(str, row)) for row in (W, R, E)),
    "damaged first row": "wavelength,reflectance,error\nabout 0.43,0.8,0.01\n" + COMMAS,
    "carriage returns": PLAIN.replace("\n", "\r"),
    "windows": PLAIN.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_however_it_was_saved(form):
    assert_is_the_spectrum(read_text(FORMS[form]))


@pytest.mark.parametrize(
    "form", [name for name in FORMS if not name.startswith(("along rows", "doubled"))]
)
def test_large_files_read_as_small_ones_do(form, monkeypatch):
    monkeypatch.setattr(text_format, "_FEWEST_BYTES_FOR_PANDAS", 0)
    assert_is_the_spectrum(read_text(FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(tmp_path, encoding, pack):
    content = "Object: 1088 Mitaké\nWavelength (µm),Reflectance,Error\n" + COMMAS
    (tmp_path / "s.csv").write_bytes(pack(content.encode(encoding)))
    (spectrum,) = asterview.read(tmp_path / "s.csv")
    assert_is_the_spectrum(spectrum)
    assert (str(spectrum.asteroid), spectrum.notes) == ("(1088) Mitaké", ())


@given(
    unit=st.sampled_from([1, 1e3, 1e4]),
    scale=st.floats(1e-3, 1e4),
    order=st.sampled_from(["rising", "falling", "shuffled"]),
    placeholder=st.sampled_from([-1, 0, np.nan, -9.99]),
    placeholders=st.integers(0, 60),
    separator=st.sampled_from([" ", "\t", ",", ";"]),
    with_errors=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_unit_order_scale_and_placeholders_change_nothing(
    unit, scale, order, placeholder, placeholders, separator, with_errors, seed
):
    rng = np.random.default_rng(seed)
    padding = np.full(placeholders, placeholder)
    wavelength = np.concatenate([W, rng.choice(W, placeholders, replace=False) + 0.001])
    columns = [wavelength * unit, np.r_[R * scale, padding], np.r_[E * scale, padding]]
    rows = np.argsort(wavelength)
    rows = {"rising": rows, "falling": rows[::-1], "shuffled": rng.permutation(rows)}[order]
    columns = [column[rows] for column in columns[: 2 + with_errors]]
    assert_is_the_spectrum(read_text(as_text(*columns, separator=separator)))


def test_overlapping_segments_give_one_answer_in_either_order():
    blue, red = as_text(W[:120], R[:120]), as_text(W[100:], R[100:] * 1.005)
    first, second = (asterview.classify(read_text(t))[0] for t in (blue + red, red + blue))
    assert first.class_ == "V"
    assert first.probabilities == second.probabilities


def test_spectra_side_by_side():
    dark = points("C")[1] * 0.2
    heading = "wavelength,Vesta,Vesta_err,Ceres,Ceres_err\n"
    results = asterview.classify(
        read_text(as_text(W, R, E, dark, E / 5, separator=",", heading=heading))
    )
    assert [(r.spectrum.asteroid.name, r.class_) for r in results] == [
        ("Vesta", "V"),
        ("Ceres", "C"),
    ]
    assert results[1].spectrum.error == pytest.approx(E / 5)
    assert [r.class_ for r in asterview.classify(read_text(as_text(W, R, W + 0.001, dark)))] == [
        "V",
        "C",
    ]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [("name", "Vesta", "Ceres"), ("date", "2004-01-01", "2004-01-02")],
)
def test_spectra_one_below_the_other(heading, first, second):
    lines = [f"{heading},wavelength,reflectance"]
    for key, values in ((first, R), (second, points("C")[1])):
        lines += [f"{key},{w},{r}" for w, r in zip(W, values, strict=True)]
    results = asterview.classify(read_text("\n".join(lines)))
    found = [(str(r.spectrum.time or r.spectrum.asteroid), r.class_) for r in results]
    assert found == [(first, "V"), (second, "C")]


@pytest.mark.parametrize(
    ("text", "option", "settled"),
    [
        (as_text(R, W), "columns", {"columns": (2, 1)}),
        (as_text(W, E * (1 + W), R), "columns", {"columns": (1, 3, 2)}),
        (as_text(W, R, heading="wavelength(nm) reflectance\n"), "unit", {"unit": "micron"}),
    ],
    ids=["swapped", "error first", "wrong unit"],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, option, settled):
    with pytest.raises(AmbiguousError) as raised:
        read_text(text, "s.txt")
    assert raised.value.option == option
    assert_is_the_spectrum(read_text(text, **settled))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("\0\1\2" * 50, "binary"),
        ("Dear diary,\nno spectrum today.", "no columns of numbers"),
        ("1 5\n2 6\n3 9\n4 2\n", "counts rows or pixels"),
        ("0.5 1.0\n0.6 1.1\n", "fewer than 3"),
        (as_text(W * 1e2, R), "not a visible or infrared range"),
        (as_text(W, R, separator=",", heading="wavelength,rel_mag\n"), "convert the magnitudes"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_spectrum_gets_one_line(text, cause):
    with pytest.raises(ReadError, match=f"^pasted.txt: .*{cause}.*$"):
        read_text(text)


@pytest.mark.parametrize(
    ("name", "asteroid", "time"),
    [
        ("a000433.sp223.txt", "(433)", None),
        ("au1997CZ5.[2]", "1997 CZ5", None),
        ("au1997bqvisir8.visir", "1997 BQ", None),
        ("00085_io.tab", "(85) Io", None),
        ("06297_1988.tab", "(6297)", None),
        ("2020ps_20200821.csv", "2020 PS", date(2020, 8, 21)),
        ("785_050510t090346.tab", "(785)", datetime(2005, 5, 10, 9, 3, 46, tzinfo=UTC)),
        ("125liberatrix_a.tab", "(125) Liberatrix", None),
        ("2023_Apophis.txt", "Apophis", None),
        ("240105_vesta.txt", "Vesta", None),
        ("1.txt", "", None),
        ("2_spectrum.txt", "", None),
    ],
)
def test_conventional_file_names(name, asteroid, time):
    (spectrum,) = read_text(PLAIN, name)
    assert (str(spectrum.asteroid), spectrum.time) == (asteroid, time)


def test_the_header_outranks_the_name_and_gives_mid_exposure():
    header = "# OBJECT = '4 Vesta' / target\n# DATE-OBS = 2004-11-20T03:00:00\n# EXPTIME = 600\n"
    (spectrum,) = read_text(header + PLAIN, "a000433.txt")
    assert str(spectrum.asteroid) == "(4) Vesta"
    assert spectrum.time == datetime(2004, 11, 20, 3, 5, tzinfo=UTC)


def test_an_ambiguous_date_is_reported_and_not_guessed():
    (spectrum,) = read_text("Date: 03/11/2004\n" + PLAIN)
    assert spectrum.time is None
    assert any("03/11/2004 is ambiguous" in note for note in spectrum.notes)


C = points("C")[1]


def classes_in(text, name="pasted.txt"):
    return [result.class_ for result in asterview.classify(read_text(text, name))]


@pytest.mark.parametrize("separator", ["\t", ","])
def test_spectra_of_unequal_length_side_by_side(separator):
    short = as_text(W[::3], R[::3], separator=separator).splitlines()
    long = as_text(W, C, separator=separator).splitlines()
    rows = [separator.join(pair) for pair in zip_longest(short, long, fillvalue=separator)]
    assert classes_in("\n".join(rows)) == ["V", "C"]


def test_blanks_cannot_show_a_missing_cell():
    with pytest.raises(ReadError, match="save it with commas or tabs"):
        read_text(as_text(W[:100], R[:100], C[:100]) + as_text(W[100:], C[100:]))


@pytest.mark.parametrize(
    "text",
    [
        f"# Object: Vesta\n{as_text(W, R)}# Object: Ceres\n{as_text(W[5:], C[5:])}",
        as_text(np.repeat([60314.1, 60315.2], len(W)), [*W, *W], [*R, *C], heading="mjd wl refl\n"),
    ],
    ids=["blocks", "unknown key"],
)
def test_stacked_spectra_are_never_blended(text):
    assert classes_in(text) == ["V", "C"]
    assert read_text(text)[1].asteroid.name != "Vesta"


def test_a_name_on_the_first_row_holds_for_the_rows_below():
    lines = ["name,date,ut,wavelength,reflectance"]
    for first, values in (("Vesta,2024-01-05,03:00", R), ("Ceres,2024-01-05,04:00", C)):
        lines += [f"{',,' if i else first},{W[i]},{values[i]}" for i in range(len(W))]
    found = [(s.asteroid.name, s.time.hour) for s in read_text("\n".join(lines))]
    assert found == [("Vesta", 3), ("Ceres", 4)]


@pytest.mark.parametrize("bad", [0, 1])
def test_a_mask_column_masks_its_rarer_value(bad):
    spoiled = (W > 0.6) & (W < 0.65)
    mask = np.where(spoiled, bad, 1 - bad)
    (spectrum,) = read_text(as_text(W, R + spoiled, mask, heading="wavelength refl mask\n"))
    assert (spectrum.mask == spoiled).all()


@pytest.mark.parametrize(
    ("heading", "columns"),
    [
        ("wavelength,solar_flux,asteroid_flux,reflectance", (W, W**-3, R * W**-3, R)),
        ("wavelength,normalized,error,flux", (W, R, E, R * W**-3)),
        ("wavelength,refl,refl_low,refl_high,refl_variance", (W, R, R - E, R + E, E**2)),
        ("wavelength,albedo,error,n", (W, R * 0.4, E * 0.4, W * 0 + 3)),
    ],
)
def test_only_the_reflectance_column_is_the_spectrum(heading, columns):
    assert_is_the_spectrum(read_text(as_text(*columns, separator=",", heading=f"{heading}\n")))


def test_a_designation_in_a_heading_is_no_error_column():
    spectra = read_text(as_text(W, R, C, separator=",", heading="wavelength,2001 SD,2005 YU55\n"))
    assert [spectrum.asteroid.name for spectrum in spectra] == ["2001 SD", "2005 YU55"]


@pytest.mark.parametrize(
    ("line", "time"),
    [("MJD: 60314", date(2024, 1, 5)), ("JD = 2460314.75", datetime(2024, 1, 5, 6, tzinfo=UTC))],
)
def test_julian_dates(line, time):
    assert read_text(f"{line}\n{PLAIN}")[0].time == time
