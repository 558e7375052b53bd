from dataclasses import replace

import numpy as np
import pytest

import asterview
from asterview import folders
from asterview.catalog.importing import import_data
from asterview.catalog.labels import Label
from asterview.classification.ensemble import combine
from asterview.errors import CancelledError
from asterview.spectra.asteroid import Asteroid
from asterview.training.building import train_model
from asterview.training.examples import fold_of
from asterview.training.fitting import Run
from asterview.training.labelling import LabelBook
from asterview.training.recipes import RECIPES, TRAINING_SETS, inputs_of
from asterview.training.scoring import score
from asterview.training.trials import trial_sets
from asterview.training.validation import cross_validate, fit_members, predict
from tests.made_up import points

BRIEF = Run(effort=0.03)


@pytest.mark.parametrize(("kind", "name"), RECIPES)
def test_the_exported_model_is_the_trained_one(imported, kind, name):
    model = train_model(kind, name, folders.user_models() / "mine", BRIEF, validate=False)
    recipe = RECIPES[kind, name]
    data = recipe.select(TRAINING_SETS[kind]())
    rng = np.random.default_rng(0)
    examples = replace(
        data.examples,
        errors=np.where(rng.random(data.examples.errors.shape) < 0.1, np.nan, data.examples.errors),
        parameters=np.where(
            rng.random((len(data.examples), 4)) < 0.5, np.nan, data.examples.parameters
        ),
    )
    # A second fit with the same seed, so this also shows that training repeats.
    original = predict(
        fit_members(recipe, data, BRIEF), inputs_of(examples, recipe.uses_parameters)
    )
    exported = model.run_members(
        examples.resampled, examples.parameters[:, : len(model.card.parameters)]
    )
    assert np.abs(exported - original).mean() < 1e-4
    assert np.abs(exported - original).max() < 0.11  # One tree of ten may round the other way.
    for file in model.folder.iterdir():
        assert b"site-packages" not in file.read_bytes()  # No stack traces from the exporter.


def test_train_then_list_then_classify(imported, cli):
    status, output, _ = cli(
        "train", "visible", "--name", "mine", "--effort", "0.03", "--cross-validate"
    )
    assert (status, "120 asteroids" in output) == (0, True)
    assert "SMASS II, all, main letter" in cli("models", "mine")[1]
    for letter in "CSVX":
        (result,) = asterview.classify(
            asterview.from_arrays(*points(letter, seed=999)), model="mine"
        )
        assert result.class_ == letter
    assert "already a model" in cli("train", "visible", "--name", "mine")[2]


def test_no_asteroid_is_scored_by_members_that_trained_on_it(imported):
    data = TRAINING_SETS["visible"]()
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

    recipe = replace(RECIPES["visible", "default"], fit=lambda seen, run: [Witness(seen)])
    (found,) = cross_validate(recipe, data, [trial], Run()).trials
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
            "visible",
            "default",
            folders.user_models() / "x",
            replace(BRIEF, progress=cancel),
            False,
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
    luo = RECIPES["visible", "paper"].select(TRAINING_SETS["visible"]()).examples
    counts = dict(zip(*np.unique(luo.truth, return_counts=True), strict=True))
    assert counts == dict(
        zip("ABCDKLSTVX", [16, 60, 142, 9, 31, 34, 382, 14, 35, 111], strict=True)
    )
    assert len(trial_sets("gaia", TRAINING_SETS["gaia"]())[0].examples) == 1805
