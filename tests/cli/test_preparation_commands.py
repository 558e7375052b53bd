"""`asterview merge` and `asterview thermal`."""

import csv
import io

import pytest

import asterview
from tests.made_up_preparation import BLUE, RED, part, save, warm


@pytest.fixture
def pair(tmp_path):
    return save(part(BLUE), tmp_path / "vis.txt"), save(part(RED, 2, seed=1), tmp_path / "nir.txt")


def test_two_files_become_one(cli, pair, tmp_path):
    for _ in range(2):  # Its own output may be replaced.
        status, out, _ = cli("merge", *pair, "-o", tmp_path / "whole.csv")
        assert status == 0 and "joined at 0.80–0.92" in out
    assert asterview.classify(tmp_path / "whole.csv")[0].class_ == "S"


def test_no_file_is_lost_and_none_is_written_from_bad_input(cli, pair, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    flux, star = map(asterview.example, ("flux_asteroid", "flux_analog"))
    cli("reflectance", flux, "--analog", star, "-o", tmp_path / "reduced.txt")
    short = save(part(BLUE[:100]), tmp_path / "short.txt")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, words in (
        ((*pair, "-o", pair[0]), "one of the inputs"),
        ((*pair, "-o", tmp_path / "notes.txt"), "--overwrite"),
        ((*pair, "-o", tmp_path / "reduced.txt"), "--overwrite"),
        ((*pair, "-o", tmp_path / "whole.json"), "history"),
        ((short, pair[1], "-o", tmp_path / "whole.txt"), "do not overlap"),
        ((*pair, tmp_path / "gone.txt", "-o", tmp_path / "whole.txt"), "gone.txt"),
    ):
        status, _, messages = cli("merge", *arguments)
        assert status == 1 and words in messages
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_gets_a_file_for_each_asteroid(cli, imported, tmp_path):
    night = tmp_path / "night"
    night.mkdir()
    save(part(RED), night / "a000003.sp01.txt")
    save(warm(start=0.8), night / "a009998.sp01.txt")
    save(part(RED, seed=2), night / "a009999.sp01.txt")
    status, out, _ = cli("merge", night, "--held-visible", "--remove-tails", "-o", tmp_path / "out")
    assert status == 0 and "no visible spectrum of (9999) is on disk" in out
    steps = [[step.code for step in one.history] for one in asterview.read(tmp_path / "out")]
    assert steps == [["part", "part", "join"], ["thermal"], []]


def test_thermal_prints_albedos_and_writes_the_corrected_spectrum(cli, pair, tmp_path):
    heading = "# SUN_DISTANCE = 1.1\n# PHASE_ANGLE = 30\n"
    path = save(warm(), tmp_path / "warm.txt", heading)
    _, out, _ = cli("thermal", path, pair[1], "--format", "csv")
    tail, none = csv.DictReader(io.StringIO(out))
    assert float(tail["albedo"]) == pytest.approx(0.04, abs=0.003)
    assert (none["albedo"], none["note"]) == ("", "no thermal tail is seen")
    assert cli("thermal", path, "--distance", 1.0, "-o", tmp_path / "cold.txt")[0] == 0
    assert asterview.read(tmp_path / "cold.txt")[0].history[-1].values["albedo"] > 0.06
    assert cli("thermal", pair[1], "-o", tmp_path / "none.txt")[0] == 1
    assert not (tmp_path / "none.txt").exists()
