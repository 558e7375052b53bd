"""What `classify`, `measure` and `export` write."""

import json
import shutil

import numpy as np
import pytest
from astropy.table import Table

import asterview
from tests.made_up import as_text, points, write


@pytest.mark.parametrize(("suffix", "name"), [("ecsv", "'=A1 <b>é"), ("vot", "=A1 <b>é")])
def test_tables_for_astronomers_name_the_model_and_keep_text(cli, tmp_path, suffix, name):
    (tmp_path / "s.txt").write_text(as_text(*points(), heading="# OBJECT = =A1 <b>é\n"), "utf-8")
    (tmp_path / "short.txt").write_text(as_text(*(column[:20] for column in points())))
    assert cli("classify", tmp_path, "-o", tmp_path / f"out.{suffix}")[0] == 0
    row, refused = Table.read(tmp_path / f"out.{suffix}", format={"vot": "votable"}.get(suffix))
    assert (row["name"], row["class"], row["asterview_version"]) == (
        name,
        "V",
        asterview.__version__,
    )
    assert row["model_version"] == asterview.models()[1].version and row["p_V"] > 0.9
    assert refused["probability"] is np.ma.masked


def test_resampled_spectra_can_be_read_again(cli, tmp_path):
    files = [write(tmp_path / f"a00000{n}.txt", x) for n, x in ((1, "C"), (4, "V"))]
    assert cli("export", "spectra", *files, "-o", tmp_path / "out.csv")[0] == 0
    results = asterview.classify(tmp_path / "out.csv")
    assert [(r.spectrum.asteroid.number, r.class_) for r in results] == [(1, "C"), (4, "V")]
    assert 145 < len(results[0].spectrum.wavelength) <= 151


@pytest.mark.parametrize(
    ("what", "suffix", "start"),
    [("plot", "svg", b"<?xml"), ("report", "pdf", b"%PDF"), ("slope-depth", "png", b"\x89PNG")],
)
def test_plots_need_no_display_and_names_are_no_markup(cli, tmp_path, what, suffix, start):
    (tmp_path / "s.txt").write_text(as_text(*points(), heading="# OBJECT = $\\bad{$\n"))
    assert cli("export", what, tmp_path / "s.txt", "-o", tmp_path / f"out.{suffix}")[0] == 0
    assert (tmp_path / f"out.{suffix}").read_bytes().startswith(start)
    assert "must end in" in cli("export", what, tmp_path / "s.txt", "-o", tmp_path / "out.doc")[2]


def test_measure(cli, tmp_path):
    (row,) = json.loads(
        cli("measure", write(tmp_path / "v.txt", model="visnir"), "--format", "json")[1]
    )
    assert 0.9 < row["band_1_centre"] < 0.97 and row["band_0.7_depth"] is None


def test_no_output_replaces_a_label_or_takes_another_formats_name(cli, shared, tmp_path):
    folder = shutil.copytree(shared / "samples/pds4", tmp_path / "q", copy_function=shutil.copyfile)
    assert "one of the inputs" in cli("measure", folder, "-o", folder / "433_20181107.xml")[2]
    assert "must end in" in cli("measure", folder, "-o", tmp_path / "m.xlsx")[2]
