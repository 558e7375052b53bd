"""A cut file replaces nothing, and a smaller one needs consent."""

import gzip
import shutil
import tarfile

import pytest

import asterview
from asterview.catalog.asteroid_record import record_of
from asterview.catalog.data_import import import_data
from asterview.catalog.datasets import DATASETS
from asterview.spectra.asteroid import Asteroid
from tests.built_services import everything_held
from tests.made_up import gaia_table

GAIA = "SsoReflectanceSpectrum_00.csv"


def first_lines(data, count):
    return b"".join(data.splitlines(keepends=True)[:count])


def assert_is_refused(cli, path):
    before = everything_held()
    status, _, message = cli("data", "import", path, "--allow-shrink")
    assert (status, "cut short" in message) == (1, True), message
    assert everything_held() == before


@pytest.mark.parametrize(
    "name",
    [
        *(f"{GAIA}.gz", "smass2data.tar.gz", "demeo2009_spectra.zip"),
        *("sbdb_query.json", "lc_summary.csv", "taxonomy10.tab"),
    ],
)
@pytest.mark.parametrize("padding", [0, 4000], ids=["bare", "preallocated"])
def test_each_kind_of_cut_file_is_refused(imported, cli, data_folder, tmp_path, name, padding):
    whole = (data_folder / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) // 2 + 20] + bytes(padding))
    assert_is_refused(cli, tmp_path)


def test_a_tar_that_is_cut_between_members_is_refused(cli, data_folder, tmp_path):
    whole = gzip.decompress((data_folder / "smass2data.tar.gz").read_bytes())
    with tarfile.open(data_folder / "smass2data.tar.gz") as archive:
        boundary = archive.getmembers()[60].offset
    (tmp_path / "smass2data.tar").write_bytes(whole[:boundary])
    assert_is_refused(cli, tmp_path)
    (tmp_path / "smass2data.tar").write_bytes(whole)
    assert import_data(tmp_path).records == {"smass2": 120}


@pytest.mark.parametrize(
    "name",
    [
        *("parameters/MPCORB.DAT", "parameters/lc_summary.csv", "labels/demeotax.tab"),
        *("labels/marsset2022_table7.txt", "labels/mahlke2022/class_vis.csv"),
    ],
)
def test_real_tables_cut_in_a_row_are_refused(shared, cli, tmp_path, name):
    real = shared / "data" / name
    (tmp_path / real.name).write_bytes(first_lines(real.read_bytes(), 300)[:-40])
    assert_is_refused(cli, tmp_path)


@pytest.mark.parametrize("rows", [16 * 2000, 16 * 2000 + 7])
def test_a_real_gaia_file_cut_between_rows_is_refused(shared, cli, tmp_path, rows):
    whole = gzip.decompress((shared / "data/gaia" / f"{GAIA}.gz").read_bytes())
    (tmp_path / GAIA).write_bytes(first_lines(whole, 80 + rows))
    assert_is_refused(cli, tmp_path)


def test_a_cut_download_is_refused(imported, services, cli, data_folder):
    before = everything_held()
    services.files["lc_summary.csv"] = (data_folder / "lc_summary.csv").read_bytes()[:-30]
    status, _, message = cli("data", "download", "lcdb", "--again", "--allow-shrink")
    assert (status, "cut short" in message, everything_held() == before) == (1, True, True)


@pytest.mark.parametrize("way", ["import", "download"])
def test_a_smaller_file_needs_consent(imported, services, cli, data_folder, tmp_path, way):
    smaller = first_lines((data_folder / "lc_summary.csv").read_bytes(), 50)
    (tmp_path / "lc_summary.csv").write_bytes(smaller)
    services.files["lc_summary.csv"] = smaller
    command = ("import", tmp_path) if way == "import" else ("download", "lcdb", "--again")
    before = everything_held()
    status, _, message = cli("data", *command)
    assert (status, everything_held() == before) == (1, True)
    assert "50 records, and would replace a file with 120" in message
    assert "--allow-shrink" in message
    assert cli("data", *command, "--allow-shrink")[0] == 0
    assert "period" not in record_of(Asteroid(51)).parameters


def test_the_same_or_a_larger_file_needs_none(data_folder, tmp_path):
    whole = (data_folder / "lc_summary.csv").read_bytes()
    for content in (first_lines(whole, 50), whole, whole):
        (tmp_path / "lc_summary.csv").write_bytes(content)
        assert import_data(tmp_path).problems == []


def test_of_two_copies_in_one_import_the_larger_is_kept(data_folder, tmp_path):
    shutil.copy(data_folder / "lc_summary.csv", tmp_path)
    (tmp_path / "old").mkdir()
    part = first_lines((tmp_path / "lc_summary.csv").read_bytes(), 50)
    (tmp_path / "old/lc_summary.csv").write_bytes(part)
    assert import_data(tmp_path).records == {"lcdb": 120}


def test_a_part_of_gaia_is_not_taken_for_the_whole(services, cli, tmp_path):
    table = gaia_table("CSVX" * 5)
    for number, name in enumerate(DATASETS["gaia"].downloads, 1):
        table[table["number_mp"] == number].to_csv(tmp_path / name, index=False)
    import_data(tmp_path)
    for text in ("23", "21-30"):
        message = cli("classify", text, "--offline")[2]
        assert "only 20 of the 60,518" in message and "has no spectrum" not in message
    assert "download gaia --again" in cli("data", "status")[2]
    assert asterview.classify(23)[0].class_ == "X"


def test_an_orbit_with_a_blank_a_is_kept(shared):
    import_data(shared / "data/parameters/MPCORB.DAT")
    (found,) = asterview.lookup("Leleakuhonua", offline=True)
    assert (found.asteroid.number, found.parameters["e"].value) == (541132, 0.9520394)
    assert "a" not in found.parameters
