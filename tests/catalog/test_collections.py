import shutil
import sys

import pytest

import asterview
from asterview.catalog.collection_import import add_collection, refresh_collection
from asterview.catalog.own_collections import own_collections
from asterview.errors import CancelledError, DataError
from tests.built_services import everything_held
from tests.made_up import as_text, points, write, write_gaia_file


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Our nights"
    (folder / "march").mkdir(parents=True)
    write(folder / "a000433.txt", "S")
    write(folder / "march/a000433.txt", "S", seed=1)
    write(folder / "1998KY26.txt", "C")
    write(folder / "target.txt")
    (folder / "star.txt").write_text("# Object: HD 28099\n" + as_text(*points()))
    (folder / "shopping.txt").write_text("milk and bread")
    (folder / "field.png").write_bytes(b"picture")
    return folder


def sources_of(search):
    return [spectrum.source for one in asterview.lookup(search) for spectrum in one.spectra]


def test_a_folder_is_added_found_listed_refreshed_and_removed(folder, cli):
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    status, out, err = cli("data", "collection", "add", folder)
    assert (status, out) == (0, "Our nights: 3 spectra of 2 asteroids\n")
    assert "2 files with no known asteroid: star.txt and target.txt" in err
    assert "2 files with no spectrum: shopping.txt and field.png" in err
    assert sources_of(433) == ["Our nights: a000433.txt", "Our nights: march > a000433.txt"]
    assert [result.class_ for result in asterview.classify("1998 KY26")] == ["C"]
    assert "Our nights" in cli("data", "status")[1]
    assert "left out: shopping.txt: " in cli("data", "collection", "list", "our nights")[1]
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before

    (folder / "a000433.txt").rename(folder / "a000951.txt")
    assert cli("data", "collection", "refresh")[0] == 0
    assert len(sources_of(433)) == len(sources_of(951)) == 1
    assert cli("data", "collection", "remove", "Our nights")[0] == 0
    assert (sources_of(433), own_collections()) == ([], [])
    assert len(list(folder.rglob("*.*"))) == len(before)


def test_a_spectrum_is_found_as_its_file_gives_it(tmp_path):
    header = "# Object: 433 Eros\n# AIRMASS: 1.3\n# DATE-OBS: 2024-01-15T01:30\n# Albedo: 0.3\n"
    file = tmp_path / "flux.txt"
    file.write_text(header + as_text(*points()[:2], heading="wavelength flux(Jy)"))
    add_collection(tmp_path, "Mine")
    (read,) = asterview.read(file)
    (found,) = asterview.lookup(433)[0].spectra
    assert read.flux_unit and read.airmass == 1.3
    for field in ("flux_unit", "airmass", "time", "parameters", "notes"):
        assert getattr(found, field) == getattr(read, field)
    assert found.reflectance.tolist() == read.reflectance.tolist()


def test_a_collection_stands_beside_the_data_sets_and_leaves_gaia_alone(imported, tmp_path):
    before = sources_of(5)
    write(tmp_path / "a000005.txt", seed=77)
    write_gaia_file(tmp_path, "CSV")
    add_collection(tmp_path, "Mine")
    assert sources_of(5) == [before[0], "Mine: a000005.txt", *before[1:]]
    assert sources_of(1)[0] == "Gaia DR3"


def test_a_refresh_that_fails_or_is_cancelled_keeps_what_was_held(folder, cli):
    add_collection(folder)
    held = everything_held()

    def cancel(stage, done, total):
        if stage == "Indexing":
            raise CancelledError

    with pytest.raises(CancelledError):
        refresh_collection("Our nights", cancel)
    shutil.rmtree(folder)
    status, _, err = cli("data", "collection", "refresh")
    assert status == 1 and "no such folder" in err
    folder.mkdir()  # As the mount point of a disk that is unplugged.
    with pytest.raises(DataError, match="no spectrum of a known asteroid"):
        refresh_collection("Our nights")
    assert everything_held() == held and len(sources_of(433)) == 2


@pytest.mark.parametrize("name", ["../gaia", "..", "a: b", "smass ii", "CON", "x" * 61])
def test_a_name_that_cannot_serve_is_refused(folder, name):
    with pytest.raises(DataError, match="name"):
        add_collection(folder, name)
    assert not everything_held()


def test_two_folders_cannot_share_a_name(folder, tmp_path, cli):
    add_collection(folder / "march", "Mine")
    with pytest.raises(DataError, match="choose another name"):
        add_collection(folder, "MINE")
    status, _, err = cli("data", "collection", "remove", "..")
    assert status == 1 and "you have mine" in err
    assert add_collection(folder.rename(tmp_path / "MITHNEOS")).name == "My MITHNEOS"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_file_name_that_is_no_text_spoils_nothing(folder):
    write(folder / "a000951.\udce9.txt")
    assert add_collection(folder).asteroids == 3
    assert sources_of(951) == ["Our nights: a000951.?.txt"]
