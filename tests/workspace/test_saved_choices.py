"""What the user chose for a spectrum stays with that spectrum, and with no other."""

import json

import pytest

import asterview
from asterview.spectra import edits as editing
from asterview.workspace.file_format import Workspace, save_workspace
from asterview.workspace.loading import Choices, load
from tests.made_up import VISIBLE, as_text, write


def write_hot_star(path):
    path.write_text(as_text(VISIBLE, VISIBLE**-3))
    return path


def test_a_workspaces_model_is_for_its_own_rows(tmp_path):
    own, other = (write(tmp_path / name, model="visnir") for name in ("own.txt", "other.txt"))
    saved = tmp_path / "w.asterview"
    save_workspace(Workspace(load([own], Choices()).entries, Choices("visible")), saved)
    results = asterview.classify([other, saved])
    models = {result.spectrum.short_source: result.model.name for result in results}
    assert models == {"own.txt": "visible", "other.txt": "visnir"}


def test_smoothing_and_anyway_are_the_same_after_opening(tmp_path):
    files = [write(tmp_path / "a.txt", "X", noise=0.06), write_hot_star(tmp_path / "b.txt")]
    noisy, star = load(files, Choices()).entries
    noisy.change_to(editing.normalised(editing.smoothed(noisy.spectrum, 0.03), 0.7))
    star.edit(anyway=True)
    save_workspace(Workspace([noisy, star]), tmp_path / "w.asterview")
    smoothed, forced = asterview.classify(tmp_path / "w.asterview")
    assert smoothed.probabilities == pytest.approx(noisy.result.probabilities, abs=1e-4)
    assert forced.status == "forced"


def test_anyway_forces_only_what_is_refused(cli, tmp_path):
    (tmp_path / "far.txt").write_text(as_text(VISIBLE + 3, VISIBLE))
    files = [write_hot_star(tmp_path / "a.txt"), write(tmp_path / "b.txt"), tmp_path / "far.txt"]
    rows = json.loads(cli("classify", *files, "--classify-anyway", "--format", "json")[1])
    assert [row["status"] for row in rows] == ["forced", "ok", "refused"]
    assert rows[0]["class"] and rows[0]["note"].startswith("classified anyway")
    (result,) = asterview.classify(files[0], anyway=True)
    assert (result.status, result.refusal) == ("forced", asterview.Refusal.FLUX)


def test_the_summary_counts_refusals_apart(tmp_path):
    star, asteroid = write_hot_star(tmp_path / "a.txt"), write(tmp_path / "b.txt")
    assert load([star], Choices()).summary == "Refused 1 spectrum"
    assert load([star, asteroid], Choices()).summary == "Classified 1 spectrum and refused 1"
