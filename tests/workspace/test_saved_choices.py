"""What the user chose for a spectrum stays with that spectrum, and with no other."""

import json

import pytest

import asterview
from asterview.gui.shell.summaries import tally
from tests.made_up import VISIBLE, as_text, write


def write_hot_star(path):
    path.write_text(as_text(VISIBLE, VISIBLE**-3))
    return path


def test_a_workspaces_model_is_for_its_own_rows(tmp_path):
    own, other = (write(tmp_path / name, model="visnir") for name in ("own.txt", "other.txt"))
    saved = tmp_path / "w.asterview"
    workspace = asterview.Workspace(model="visible")
    workspace.add(own)
    workspace.save(saved)
    results = asterview.classify([other, saved])
    models = {result.spectrum.short_source: result.model.name for result in results}
    assert models == {"own.txt": "visible", "other.txt": "visnir"}

    both = asterview.Workspace()
    both.add([saved, other])
    both.edit(0, mask=(0.6, 0.65))
    reopened = asterview.Workspace.open(both.save(tmp_path / "both.asterview"))
    assert [result.model.name for result in reopened.results] == ["visible", "visnir"]


def test_smoothing_and_anyway_are_the_same_after_opening(tmp_path):
    files = [write(tmp_path / "a.txt", "X", noise=0.06), write_hot_star(tmp_path / "b.txt")]
    workspace = asterview.Workspace()
    noisy, star = workspace.add(files)
    workspace.edit(noisy, smooth=0.03, normalise=0.7)
    workspace.edit(star, anyway=True)
    workspace.save(tmp_path / "w.asterview")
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
    assert tally(asterview.Workspace().add(star)) == "Refused 1 spectrum"
    assert (
        tally(asterview.Workspace().add([star, asteroid])) == "Classified 1 spectrum and refused 1"
    )
