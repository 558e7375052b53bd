"""Training on a stand-in for a GPU, which refuses mixed devices. Nothing here runs on CUDA."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from asterview.catalog.data_import import import_data
from asterview.errors import CancelledError
from asterview.training.network_fit import predict
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from tests.made_up_colours import ecas_table
from tests.stand_in_gpu import stand_in_gpu

ON_THE_CARD = Run(device="cuda", effort=1e-6, together=True, threads=1)


@pytest.fixture
def self_training(monkeypatch):
    monkeypatch.setattr("asterview.training.self_training._FEWEST_UNLABELLED", 10)


def test_the_stand_in_refuses_what_cuda_does():
    with stand_in_gpu() as card:
        there = torch.ones(3, device="cuda") * torch.tensor(2.0)
        with pytest.raises(RuntimeError, match="same device"):
            there + torch.rand(3)
        with pytest.raises(RuntimeError, match="same device"):
            torch.nn.Linear(3, 1)(there)
        with pytest.raises(RuntimeError, match="generator"):
            torch.rand(3, device=there.device, generator=torch.Generator())
        with pytest.raises(TypeError, match="numpy"):
            there[1:].numpy()
        assert (there.sum().item(), there.cpu().numpy()[0]) == (6, 2)
        assert (card.waits, card.in_use()) == (2, 12)


@pytest.mark.parametrize(
    "plan",
    [
        Plan("gaia"),
        Plan("gaia", "default", "a2net", "selected"),
        Plan("gaia", "paper", "mlp"),
        Plan("visible"),
        Plan("gaia-bus"),
        Plan("visnir"),
        Plan("colours"),
    ],
    ids=lambda plan: f"{plan.kind}-{plan.recipe}-{plan.body}",
)
def test_folds_train_on_the_card_as_one_and_come_back(
    imported, self_training, monkeypatch, tmp_path, plan
):
    if plan.kind == "colours":
        (tmp_path / "ecasmean.tab").write_text(ecas_table("CCSSVX" * 3))
        import_data(tmp_path / "ecasmean.tab")
    recipe = recipe_of(plan)
    data = recipe.select(training_set(plan))

    monkeypatch.setattr("asterview.training.network_fit._FEWEST_STEPS", 3)
    monkeypatch.setattr("asterview.training.network_fit._STEPS_BETWEEN_REPORTS", 1)
    monkeypatch.setattr("asterview.training.recipes.default_gaia._VARIANTS_FOR_THE_FOREST", 1e8)

    def steps_with(fold_count):
        """The launches and the waits from each report of progress to the next."""
        counts = []

        def count(stage, done, total):
            if "forest" not in stage:
                counts.append((card.launches.total(), card.waits))

        sets = [data.without_fold(fold) for fold in range(fold_count)]
        with stand_in_gpu() as card:
            models = recipe.fit(sets, replace(ON_THE_CARD, progress=count))
            assert np.isfinite(predict(models[-1], recipe.inputs_of(data.examples))).all()
            assert card.in_use() == 0
        return np.diff(counts, axis=0)

    alone, together = steps_with(1), steps_with(2)
    assert len(together) == len(alone)  # No fold has steps of its own.
    launches, waits = together[-1]
    assert 20 < launches < 1.2 * alone[-1][0] and waits == 0


def test_folds_that_share_teachers_and_cores_get_the_answers_of_one_core(imported, self_training):
    plan = Plan("gaia", architecture="mlp")
    data = training_set(plan)
    sets = [data.without_fold(fold) for fold in range(3)]
    answers = []
    for threads in (1, 3):
        models = recipe_of(plan).fit(sets, Run(effort=0.001, together=True, threads=threads))
        answers.append([predict(members, data.examples.spectrum_inputs) for members in models])
    assert np.array_equal(*answers)


def test_a_cancel_stops_the_work_that_is_shared_among_cores():
    def cancel(stage, done, total):
        raise CancelledError

    with pytest.raises(CancelledError):
        Run(progress=cancel, threads=2).side_by_side("Scoring", [list] * 10)
