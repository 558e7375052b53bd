import gzip

import numpy as np
import pytest
from astropy.table import Table

import asterview
from asterview.errors import ReadError
from asterview.spectra.spectrum import Quality
from tests.made_up import BANDS, as_text, gaia_table, points, read_text

TABLE = gaia_table()
TABLE.loc[0, ["reflectance_spectrum", "reflectance_spectrum_err", "reflectance_spectrum_flag"]] = [
    np.nan,
    np.nan,
    2,
]
TABLE.loc[[6, 7], "reflectance_spectrum_flag"] = [2, 1]
VALUES = TABLE["reflectance_spectrum"].to_numpy().reshape(3, 16)
VIZIER = {
    "number_mp": "MPC",
    "denomination": "Name",
    "wavelength": "lambda",
    "reflectance_spectrum": "ReflSp",
    "reflectance_spectrum_err": "e_ReflSp",
    "reflectance_spectrum_flag": "f_ReflSp",
}


def assert_is_the_table(spectra):
    spectra = sorted(spectra, key=lambda spectrum: spectrum.asteroid.number)
    assert [(s.asteroid.number, s.instrument) for s in spectra] == [(n, "gaia") for n in (1, 2, 3)]
    np.testing.assert_allclose([s.reflectance for s in spectra], VALUES, rtol=1e-6)
    assert spectra[1].error == pytest.approx(0.005)
    assert np.flatnonzero(spectra[0].mask).tolist() == [0, 6]
    assert spectra[0].quality[7] == Quality.POOR
    assert [result.class_ for result in asterview.classify(spectra)] == ["C", "S", "V"]


@pytest.mark.parametrize("form", ["ascii.csv", "ascii.ecsv", "votable", "fits"])
@pytest.mark.parametrize("names", [{}, VIZIER], ids=["archive", "vizier"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_export_format(tmp_path, form, names, pack):
    path = tmp_path / "result"
    Table.from_pandas(TABLE.rename(columns=names)).write(path, format=form)
    path.write_bytes(pack(path.read_bytes()))
    assert_is_the_table(asterview.read(path))


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.rename(columns=str.upper),
        lambda table: table.sample(frac=1, random_state=0),
        lambda table: table[table.columns[::-1]],
        lambda table: table.drop(columns=["source_id", "denomination"]),
        lambda table: table.dropna(),
        lambda table: table.assign(albedo_err=0.1, quality=3, number=table.index).iloc[:, ::-1],
        lambda table: table.loc[[*table.index, 20]],
        lambda table: table.assign(wavelength=table["wavelength"] / 1000),
        lambda table: table.assign(denomination=["Other", *table["denomination"][1:]]),
        lambda table: table.rename(columns=lambda name: name.replace("_spectrum", "")),
    ],
)
def test_case_order_and_subsets(change):
    assert_is_the_table(read_text(change(TABLE).to_csv(index=False, na_rep="null")))


def test_viziers_text_with_units_and_rules():
    heading, *rows = (
        TABLE[list(VIZIER)].rename(columns=VIZIER).to_csv(sep="\t", index=False).splitlines()
    )
    lines = ["#Title: Gaia DR3", heading, " \t \tnm\t \t \t ", "\t".join(["-----"] * 6), *rows]
    assert_is_the_table(read_text("\n".join(lines)))


def test_one_row_per_asteroid_with_a_column_per_band():
    short = {
        "reflectance_spectrum": "refl",
        "reflectance_spectrum_err": "err",
        "reflectance_spectrum_flag": "flag",
    }
    wide = TABLE.pivot(index="number_mp", columns="wavelength", values=list(short))
    wide.columns = [f"{short[name]}_{band:.0f}" for name, band in wide.columns]
    assert_is_the_table(read_text(wide.to_csv()))


@pytest.mark.parametrize("form", ["fits", "votable", "ascii.ecsv"])
def test_one_row_per_asteroid_with_arrays(tmp_path, form):
    arrays = {name: TABLE[name].to_numpy().reshape(3, 16) for name in TABLE.columns[3:]}
    Table({"number_mp": [1, 2, 3], **arrays}).write(tmp_path / "rows", format=form)
    assert_is_the_table(asterview.read(tmp_path / "rows"))


def test_parameter_columns_are_used_and_placeholders_are_not():
    table = TABLE.assign(albedo=np.repeat([0.06, -9.99, 0.4], 16), a=2.4, e=0.1, incl=7.0)
    results = asterview.classify(read_text(table.to_csv(index=False)))
    assert results[0].parameters == {"albedo": 0.06, "a": 2.4, "e": 0.1, "i": 7.0}
    assert list(results[1].parameters) == ["a", "e", "i"]


def test_bare_columns_on_gaias_bands_are_gaia():
    (spectrum,) = read_text(as_text(BANDS, points("S", "gaia")[1]))
    assert spectrum.instrument == "gaia"
    assert "no error column: typical errors assumed" in spectrum.notes


def test_another_grid_is_resampled_with_a_note():
    shifted = TABLE.assign(wavelength=TABLE["wavelength"] + 3)
    result = asterview.classify(read_text(shifted.to_csv(index=False)))[2]
    assert result.class_ == "V"
    assert "not on the Gaia DR3 bands" in result.note


@pytest.mark.parametrize(
    ("dropped", "cause"),
    [
        (["wavelength"], "lacks its wavelength"),
        (["source_id", "number_mp", "denomination"], "several asteroids"),
    ],
)
def test_a_subset_that_loses_the_meaning_is_refused(dropped, cause):
    with pytest.raises(ReadError, match=cause):
        read_text(TABLE.drop(columns=dropped).to_csv(index=False))


def test_a_votable_never_fetches_a_linked_stream(tmp_path):
    (tmp_path / "link.vot").write_text(
        '<VOTABLE><RESOURCE><TABLE><FIELD name="x" datatype="int"/><DATA><BINARY>'
        '<STREAM href="http://127.0.0.1:9/data"/></BINARY></DATA></TABLE></RESOURCE></VOTABLE>'
    )
    with pytest.raises(ReadError, match="only links to its data"):
        asterview.read(tmp_path / "link.vot")
