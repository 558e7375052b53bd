from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from astropy.io import fits
from astropy.table import Table

import asterview
from asterview.errors import ReadError
from tests.made_up import as_text, points

W, R, E = points()
LINEAR = {"CRVAL1": 4425.0, "CRPIX1": 2, "CD1_1": 25.0}


def read_image(tmp_path, data, header):
    fits.writeto(tmp_path / "s.fits", np.asarray(data), fits.Header(header))
    return asterview.read(tmp_path / "s.fits")


def assert_points(spectrum, wavelength=W, values=R, errors=None):
    assert spectrum.wavelength == pytest.approx(wavelength, abs=2e-7)
    assert spectrum.reflectance == pytest.approx(values)
    if errors is not None:
        assert spectrum.error == pytest.approx(errors)


def test_iraf_linear(tmp_path):
    header = LINEAR | {"OBJECT": "4", "DATE-OBS": "2004-11-20", "DATE": "2020-01-01T01:01:01"}
    (spectrum,) = read_image(tmp_path, R, header)
    assert_points(spectrum)
    assert (spectrum.asteroid.number, spectrum.time) == (4, date(2004, 11, 20))


@pytest.mark.parametrize(
    "header",
    [
        {"CRVAL1": np.log10(4400), "CDELT1": 0.004 / np.log(10), "DC-FLAG": 1},
        {"CRVAL1": 440.0, "CDELT1": 0.004 * 440, "CTYPE1": "WAVE-LOG", "CUNIT1": "nm"},
    ],
    ids=["iraf", "standard"],
)
def test_logarithmic(tmp_path, header):
    (spectrum,) = read_image(tmp_path, R, header)
    assert_points(spectrum, 0.44 * np.exp(0.004 * np.arange(len(R))))


def test_iraf_bands_give_the_error(tmp_path):
    header = LINEAR | {"WAT0_001": "system=equispec", "BANDID4": "sigma - background fit"}
    (spectrum,) = read_image(tmp_path, [[R], [R * 2], [R * 0], [E]], header)
    assert_points(spectrum, errors=E)


def test_multispec_gives_a_spectrum_per_aperture(tmp_path):
    solutions = "wtype=multispec " + " ".join(
        f'spec{n} = "{n} {n} 0 {start} 25. {len(R)} 0. 10. 20."'
        for n, start in ((1, 4400.0), (2, 4500.0))
    )
    header = {"CTYPE1": "MULTISPE", "CTYPE2": "MULTISPE", "WAT0_001": "system=multispec"}
    header |= {"WAT1_001": "wtype=multispec label=Wavelength units=angstroms"}
    header |= {"WAT2_001": solutions[:68], "WAT2_002": solutions[68:]}
    first, second = read_image(tmp_path, [R, 2 * R], header)
    assert_points(first)
    assert_points(second, W + 0.01, 2 * R)
    assert second.source.endswith("[aperture 2]")


def test_spextool_orders_are_joined(tmp_path):
    orders = [[W[part], R[part], E[part], 0 * E[part]] for part in (slice(96, 192), slice(96))]
    (spectrum,) = read_image(tmp_path, orders, {"XUNITS": "um", "YUNITS": "DN / s", "NAPS": 1})
    assert_points(spectrum, W[:192], R[:192], E[:192])
    assert not spectrum.flux_unit


@pytest.mark.parametrize(
    "data", [np.array([W, R, E]), np.array([W, R, E]).T], ids=["rows", "columns"]
)
def test_bare_arrays(tmp_path, data):
    assert_points(*read_image(tmp_path, data, {}), errors=E)


@pytest.mark.parametrize("shape", [(-1,), (1, -1)], ids=["long", "one row"])
def test_tables(tmp_path, shape):
    columns = {"WAVE": W * 1e3, "FLUX": R, "ERR": E}
    table = Table({name: a.reshape(shape) for name, a in columns.items()}, units={"WAVE": "nm"})
    table.write(tmp_path / "t.fits")
    (spectrum,) = asterview.read(tmp_path / "t.fits")
    assert_points(spectrum, errors=E)
    assert spectrum.notes == ()


def test_pypeit_masks_and_is_known_as_flux(tmp_path):
    good = np.arange(len(W)) != 9
    Table({"OPT_WAVE": W * 1e4, "OPT_COUNTS": R * 900, "OPT_MASK": good}).write(tmp_path / "p.fits")
    (result,) = asterview.classify(tmp_path / "p.fits")
    assert (result.spectrum.mask == ~good).all()
    assert result.status == "refused"
    assert "flux (counts)" in result.note and "solar analog" in result.note


@pytest.mark.parametrize(
    ("data", "header", "cause"),
    [
        (np.ones((60, 300)), LINEAR, "two-dimensional frame.*extract"),
        (R, {}, "no wavelength solution"),
    ],
)
def test_unreduced_data_say_what_to_do(tmp_path, data, header, cause):
    with pytest.raises(ReadError, match=cause):
        read_image(tmp_path, data, header)


def test_workbook_with_titles_and_other_sheets(tmp_path):
    with pd.ExcelWriter(tmp_path / "w.xlsx") as book:
        pd.DataFrame({"note": ["clear night"]}).to_excel(book, sheet_name="notes")
        frame = pd.DataFrame({"Wavelength (nm)": W * 1e3, "Reflectance": R, "Error": E})
        frame.to_excel(book, sheet_name="data", startrow=3, startcol=1, index=False)
        book.sheets["data"]["A1"], book.sheets["data"]["B1"] = "Object", "4 Vesta"
    (spectrum,) = asterview.read(tmp_path / "w.xlsx")
    assert_points(spectrum, errors=E)
    assert spectrum.asteroid.number == 4


PDS3 = """PDS_VERSION_ID = PDS3
^TABLE = "{table}"
TARGET_NAME = "4 VESTA"
START_TIME = 2004-11-20T03:00:00
STOP_TIME = 2004-11-20T03:10:00
OBJECT = TABLE
  OBJECT = COLUMN
    NAME = "REFLECTANCE"
    MISSING_CONSTANT = 1.5
  END_OBJECT = COLUMN
  OBJECT = COLUMN
    NAME = "WAVELENGTH"
    UNIT = "NANOMETER"
  END_OBJECT = COLUMN
END_OBJECT = TABLE
END
"""
PDS4 = """<?xml version="1.0"?>
<Product_Observational xmlns="http://pds.nasa.gov/pds4/pds/v1">
<start_date_time>2004-11-20T03:00:00Z</start_date_time>
<stop_date_time>2004-11-20T03:10:00Z</stop_date_time>
<Target_Identification><name>(4) Vesta</name></Target_Identification>
<file_name>{table}</file_name>
<Field_Character><name>Reflectance</name>
<Special_Constants><missing_constant>1.5</missing_constant></Special_Constants></Field_Character>
<Field_Character><name>Wavelength</name><unit>nm</unit></Field_Character>
</Product_Observational>
"""


@pytest.mark.parametrize(
    ("label", "content"), [("v.lbl", PDS3), ("v.xml", PDS4)], ids=["pds3", "pds4"]
)
@pytest.mark.parametrize("dropped", ["table", "label", "both", "folder"])
def test_a_table_its_label_or_both_give_one_spectrum(tmp_path, label, content, dropped):
    table, label = tmp_path / "v.tab", tmp_path / label
    table.write_text(as_text([*R, 1.5], [*W * 1e3, 925]))
    label.write_text(content.format(table="V.TAB"))
    inputs = {"table": [table], "label": [label], "both": [label, table], "folder": [tmp_path]}
    (spectrum,) = asterview.read(inputs[dropped])
    assert spectrum.reflectance[~spectrum.mask] == pytest.approx(R)
    assert (spectrum.source, str(spectrum.asteroid)) == (str(table), "(4) Vesta")
    assert spectrum.time == datetime(2004, 11, 20, 3, 5, tzinfo=UTC)


def test_a_label_reads_nothing_outside_its_folder(tmp_path):
    (tmp_path / "v.tab").write_text(as_text(R, W * 1e3))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/v.lbl").write_text(PDS3.format(table="../v.tab"))
    with pytest.raises(ReadError, match="is not beside it"):
        asterview.read(tmp_path / "in/v.lbl")
