from dataclasses import replace

import numpy as np
import pytest
import torch

import asterview
from asterview import folders
from asterview.catalog.data_import import import_data
from asterview.catalog.published_classes import Label
from asterview.classification.ensemble import combine
from asterview.classification.scores import score
from asterview.errors import CancelledError
from asterview.spectra.asteroid import Asteroid
from asterview.training.examples import fold_of
from asterview.training.label_book import LabelBook
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.recipes.recipe import Recipe
from asterview.training.run import Run
from asterview.training.trainer import train_model
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets
from asterview.training.validation import cross_validate, predict
from tests.made_up import points

BRIEF = Run(effort=0.03)


@pytest.mark.parametrize(
    "plan",
    [
        Plan("gaia"),
        Plan("gaia", "default", "a2net", "none"),
        Plan("gaia", "default", "mlp", "selected"),
        Plan("gaia", "paper", "asterrf", "all"),
        Plan("visible"),
        Plan("visible", "paper"),
        Plan("visnir", architecture="ann"),
    ],
    ids=lambda plan: f"{plan.kind}-{plan.recipe}-{plan.body}",
)
def test_the_exported_model_is_the_trained_one(imported, plan):
    model = train_model(plan, folders.user_models() / "mine", BRIEF)
    recipe = recipe_of(plan)
    data = recipe.select(training_set(plan))
    rng = np.random.default_rng(0)
    examples = replace(
        data.examples,
        errors=np.where(rng.random(data.examples.errors.shape) < 0.1, np.nan, data.examples.errors),
        parameters=np.where(
            rng.random(data.examples.parameters.shape) < 0.5, np.nan, data.examples.parameters
        ),
    )
    # A second fit with the same seed, so this also shows that training repeats.
    original = predict(recipe.fit([data], BRIEF)[0], examples.inputs)
    exported = model.run_members(examples.resampled, examples.parameters)
    assert np.abs(exported - original).mean() < 1e-4
    assert np.abs(exported - original).max() < 0.11  # One tree of ten may round the other way.
    for file in model.folder.iterdir():
        assert b"site-packages" not in file.read_bytes()  # No stack traces from the exporter.


def test_train_then_list_then_classify(imported, cli):
    status, output, _ = cli(
        "train", "visible", "--name", "mine", "--epochs", "3", "--cross-validate"
    )
    assert (status, "120 asteroids" in output) == (0, True)
    assert "visible (in use)" in output
    assert "SMASS II, all, main letter" in cli("models", "mine")[1]
    for letter in "CSVX":
        (result,) = asterview.classify(
            asterview.from_arrays(*points(letter, seed=999)), model="mine"
        )
        assert result.class_ == letter
    assert "already a model" in cli("train", "visible", "--name", "mine")[2]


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


def test_folds_are_fixed_and_a_designation_joins_its_number():
    assert [fold_of(key) for key in ("1", "4", "433", "1997 CZ5")] == [3, 4, 5, 8]
    book = LabelBook([Label(Asteroid(85490), "Bus", "S", provisional="1997 CZ5")])
    assert book.key(Asteroid(None, "1997 CZ5")) == "85490"
    assert book.of(Asteroid(None, "1997 CZ5")) == {"Bus": "S"}


def test_scores():
    truth, predicted = np.array(list("SSSSSSSSCC")), np.array(list("SSSSSSSSCS"))
    found = score(truth, predicted, np.array([0.95] * 8 + [0.75] * 2))
    assert (found.accuracy, found.balanced_accuracy) == (0.9, 0.75)
    assert found.calibration_error == pytest.approx(0.8 * 0.05 + 0.2 * 0.25)


def test_a_vote_follows_the_majority_and_a_mean_does_not():
    members = np.array([[[0.55, 0.45]], [[0.55, 0.45]], [[0.0, 1.0]]])
    assert combine(members, [1, 1, 1], "vote").argmax() == 0
    assert combine(members, [1, 1, 1], "mean").argmax() == 1


def test_a_cancelled_training_leaves_nothing(imported):
    def cancel(stage, done, total):
        if stage == "Exporting":
            raise CancelledError

    with pytest.raises(CancelledError):
        train_model(
            Plan("visible"),
            folders.user_models() / "x",
            replace(BRIEF, progress=cancel),
        )
    assert not list(folders.user_models().glob("*"))


def test_training_without_data_says_how_to_get_it(cli):
    status, _, message = cli("train", "gaia", "--name", "mine")
    assert (status, "asterview data download" in message) == (1, True)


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


def test_the_real_training_sets_are_the_papers(shared):
    import_data(shared / "data")
    luo = recipe_of(Plan("visible", "paper")).select(training_set(Plan("visible"))).examples
    counts = dict(zip(*np.unique(luo.truth, return_counts=True), strict=True))
    assert counts == dict(
        zip("ABCDKLSTVX", [16, 60, 142, 9, 31, 34, 382, 14, 35, 111], strict=True)
    )
    assert len(trial_sets("gaia", training_set(Plan("gaia")))[0].examples) == 1805


@pytest.mark.parametrize("plan", [Plan("gaia", architecture="asternet"), Plan("visible")])
def test_folds_that_train_together_each_learn_from_their_own_rows(imported, plan):
    data = training_set(plan)
    swapped = replace(data.examples, allowed=np.roll(data.examples.allowed, 2, axis=1))
    sets = [data, replace(data, examples=swapped[np.arange(len(swapped)) % 5 > 0])]
    models = recipe_of(plan).fit(sets, Run(effort=0.08, together=True))
    for members, own in zip(models, sets, strict=True):
        chances = predict(members, own.examples.inputs).mean(axis=0)
        assert (chances * own.examples.allowed).sum(axis=1).mean() > 0.5


def test_a_gpu_out_of_memory_is_explained(imported):
    def run_out(epoch):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 MiB")

    with pytest.raises(asterview.AsterViewError, match="train on the CPU"):
        train_model(Plan("visible"), folders.user_models() / "x", replace(BRIEF, observe=run_out))
    assert not list(folders.user_models().glob("*"))


def test_visnir_trains_from_the_downloadable_sets_alone(shared):
    for name in ("ground/demeo2009_splined_spectra.csv", "labels/taxonomy10.tab"):
        import_data(shared / "data" / name)
    data = training_set(Plan("visnir"))
    assert len(data.classes) == 24 and data.examples.scored.sum() > 360
