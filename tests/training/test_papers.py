from functools import partial

import numpy as np
import pandas as pd
import pytest

from asterview.errors import CancelledError
from asterview.progress import silent
from asterview.training.clones import with_clones
from asterview.training.papers import ge
from asterview.training.papers.checkpoints import run_tasks
from asterview.training.papers.ge_data import ge_data
from asterview.training.papers.parameter_statistics import gain_ratio


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib's pool would outlive the test.


def test_the_gain_ratio():
    classes = np.repeat(list("CSVX"), 10)
    assert gain_ratio(np.repeat([1.0, 2, 3, 4], 10), classes) == pytest.approx(1)
    assert gain_ratio(np.tile([1.0, 2], 20), classes) == pytest.approx(0)
    assert gain_ratio(np.arange(40.0) // 5, classes) == pytest.approx(2 / 3)


def test_clones_fill_the_classes_and_keep_near_their_parameters(imported):
    data = ge_data().listed.with_parameters(("a", "orbit_type"))
    assert not {"1", "4", "21"} & set(data.examples.asteroid)
    cloned = with_clones(data, 100, np.random.default_rng(0)).examples
    assert cloned.allowed.sum(axis=0).tolist() == [100] * 4
    assert 0 < np.abs(cloned.parameters[:, 0] - 2.5).max() <= 0.001 + 1e-12
    assert not cloned.parameters[:, 1].any() and (data.examples.parameters[:, 0] == 2.5).all()


def test_a_stopped_search_resumes():
    ran = []
    tasks = {name: partial(lambda x: ran.append(x) or x.upper(), name) for name in "abcd"}

    def stop(stage, done, total):
        if done == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        run_tasks("Test", tasks, [1], stop)
    assert run_tasks("Test", tasks, [1], silent) == dict(zip("abcd", "ABCD", strict=True))
    assert ran == list("abcd")
    run_tasks("Test", tasks, [2], silent)
    assert len(ran) == 8


def test_features_shows_what_assumed_values_add(imported, cli, tmp_path):
    options = ("--among", "H,albedo", "--best", 2, "--effort", 0.01, "--report", tmp_path)
    status, output, _ = cli("features", "--search", *options)
    assert (status, "The best of 3 subsets" in output) == (0, True)
    ratios = pd.read_csv(tmp_path / "gain-ratios.csv", index_col=0)
    assert ratios.loc["G", ["as listed", "share assumed"]].tolist() == pytest.approx([1, 1])
    assert pd.read_csv(tmp_path / "subsets.csv")["model"].notna().sum() == 2
    assert pd.read_csv(tmp_path / "spearman.csv", index_col=0).shape == (19, 19)

    assert cli("features", *options)[0] == 0
    (tmp_path / "spearman.csv").write_text("my own notes")
    assert "--overwrite" in cli("features", *options)[2]
    assert (tmp_path / "spearman.csv").read_text() == "my own notes"


@pytest.mark.slow
def test_both_papers_are_reproduced(imported, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(ge, "GE_CLONES", 60)
    monkeypatch.setattr("asterview.training.recipes.published.GE_CLONES", 60)
    monkeypatch.setattr(ge, "_RECOMMENDED", ())
    for paper, effort in (("ge", 0.01), ("luo", 0.05)):
        assert cli("reproduce", paper, "--effort", effort, "--report", tmp_path)[0] == 0
        assert (tmp_path / f"{paper}-confusion.png").read_bytes().startswith(b"\x89PNG")
    table = pd.read_csv(tmp_path / "ge-accuracy.csv", index_col=[0, 1])
    assert len(table) == 15 and table.loc["Random forest", "honest"].min() > 90
    assert pd.read_csv(tmp_path / "luo-accuracy.csv")["honest"][0] > 90
    assert len(pd.read_csv(tmp_path / "ge-visited.csv")) == 3
