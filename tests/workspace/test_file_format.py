"""A workspace as a file."""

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

import asterview
from asterview.analysis.rotation.phases import Spin
from asterview.workspace.storage.file_format import FORMAT
from asterview.workspace.workspace import Workspace
from tests.made_up import gaia_table, points, write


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
