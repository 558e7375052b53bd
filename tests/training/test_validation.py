from dataclasses import replace

import numpy as np
import pytest

from asterview.training.network_fit import predict
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.recipes.recipe import Recipe
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets
from asterview.training.validation import cross_validate


@pytest.mark.parametrize("together", [False, True])
def test_no_asteroid_is_scored_by_members_that_trained_on_it(imported, together):
    data = training_set(Plan("visible"))
    (trial,) = [t for t in trial_sets("visible", data) if t.key == "smass2"]
    owner = {
        row.astype(np.float32).tobytes(): key
        for row, key in zip(trial.examples.values, trial.examples.asteroid, strict=True)
    }
    scored = []

    class Witness:
        def __init__(self, seen):
            self.seen = set(seen.examples.asteroid)

        def predict(self, inputs):
            asteroids = [owner[row[:151].tobytes()] for row in inputs]
            assert self.seen and self.seen.isdisjoint(asteroids)
            scored.extend(asteroids)
            names = [trial.examples.truth[trial.examples.asteroid == key][0] for key in asteroids]
            return np.array([[[float(c == name) for c in data.classes]] for name in names])

    class Witnessed(Recipe):
        def fit(self, sets, run):
            return [[Witness(seen)] for seen in sets]

    (found,) = cross_validate(Witnessed("", None), data, [trial], Run(together=together)).trials
    assert sorted(scored) == sorted(trial.examples.asteroid)
    assert found.predicted == found.truth  # Each prediction went back to its own row.


@pytest.mark.slow
def test_evaluate_prints_every_method_and_writes_a_report(imported, cli, tmp_path):
    status, output, _ = cli("evaluate", "gaia", "--effort", "0.01", "--report", tmp_path)
    heading, first, *rest = output.splitlines()[1:]
    assert status == 0
    assert heading.split()[2:5] == ["logistic", "paper", "default"]
    assert first.startswith("Gaia, spectrum only") and first.count("(") == 4
    assert any("Faint Gaia (simulated), spectrum only: ECE" in line for line in rest)
    assert (tmp_path / "gaia/faint.png").read_bytes().startswith(b"\x89PNG")
    counts = np.loadtxt(tmp_path / "gaia/gaia-confusion.csv", delimiter=",", dtype=str)[1:, 1:]
    assert counts.astype(int).sum() == 120


@pytest.mark.parametrize("plan", [Plan("gaia", architecture="asternet"), Plan("visible")])
def test_folds_that_train_together_each_learn_from_their_own_rows(imported, plan):
    data = training_set(plan)
    swapped = replace(data.examples, allowed=np.roll(data.examples.allowed, 2, axis=1))
    sets = [data, replace(data, examples=swapped[np.arange(len(swapped)) % 5 > 0])]
    models = recipe_of(plan).fit(sets, Run(effort=0.08, together=True))
    for members, own in zip(models, sets, strict=True):
        chances = predict(members, recipe_of(plan).inputs_of(own.examples)).mean(axis=0)
        assert (chances * own.examples.allowed).sum(axis=1).mean() > 0.5
