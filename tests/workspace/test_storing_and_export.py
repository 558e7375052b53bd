import errno
import json
import random
import shutil
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from math import nan

import numpy as np
import pytest
from astropy.table import Table

import asterview
from asterview.analysis.rotation.phases import Spin
from asterview.workspace.storage.file_format import FORMAT
from asterview.workspace.workspace import Workspace
from tests.made_up import as_text, gaia_table, points, write


@pytest.fixture
def saved(imported, tmp_path):
    files = [write(tmp_path / "v.txt"), tmp_path / "g.csv"]
    gaia_table("CS").to_csv(files[1], index=False)
    workspace = Workspace()
    ground, first, second = workspace.add(files)
    workspace.edit(second, parameters={"albedo": nan})
    workspace.remove(ground)
    observed = replace(ground.spectrum, airmass=1.2, phase_angle=0.0)
    (ground,) = workspace.add(observed)
    time = datetime(2020, 1, 2, 3, 4, 5, 678000, UTC)
    workspace.edit(ground, mask=(0.6, 0.65), normalise=0.7, time=time)
    workspace.label(ground, "Sq")
    workspace.group(ground, "1")
    workspace.set_period(ground, 9.07)
    assert first.result.parameters["albedo"] == 0.06
    workspace.save(tmp_path / "w.asterview")
    for file in files:
        file.unlink()
    return workspace, tmp_path / "w.asterview"


def test_a_workspace_opens_whole_without_its_files_and_tables(saved, home):
    workspace, path = saved
    before = workspace.entries
    shutil.rmtree(home / "data")
    opened = Workspace.open(path)
    assert opened.spin_of(0) == opened.spin_of(2) == Spin(9.07)
    frames = [
        asterview.to_frame([e.result for e in entries]) for entries in (before, opened.entries)
    ]
    assert frames[0].equals(frames[1])
    ground = opened.entries[2]
    assert (ground.label, ground.group, ground.spectrum.time) == (
        "Sq",
        "1",
        before[2].spectrum.time,
    )
    assert (ground.spectrum.airmass, ground.spectrum.phase_angle, ground.spectrum.anchor) == (
        1.2,
        0,
        0.7,
    )
    assert [entry.is_as_read for entry in opened.entries] == [True, False, False]
    opened.revert(ground)
    assert np.array_equal(opened.entries[2].spectrum.reflectance, points()[1])
    assert [result.class_ for result in asterview.classify(path)] == list("CSV")


def test_a_newer_or_damaged_file_is_explained_and_left_alone(saved):
    _, path = saved
    good, rng = path.read_bytes(), random.Random(0)
    for _ in range(60):
        damaged = bytearray(good[: rng.choice([len(good), rng.randrange(1, len(good))])])
        damaged[rng.randrange(len(damaged))] ^= 0xFF
        path.write_bytes(damaged)
        try:
            assert len(Workspace.open(path).entries) == 3  # The byte was in an unused field.
        except asterview.AsterViewError as error:
            assert str(path) in str(error)
        assert path.read_bytes() == damaged
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("workspace.json", json.dumps({"format": FORMAT + 1}))
    with pytest.raises(asterview.AsterViewError, match="newer version"):
        Workspace.open(path)


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    workspace, path = saved
    before = path.read_bytes()

    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "writestr", fill_disk)
    with pytest.raises(asterview.AsterViewError, match="the disk is full"):
        workspace.save(path)
    assert path.read_bytes() == before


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
