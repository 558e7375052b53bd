"""`asterview check-gpu`, on the CPU and on a stand-in for a GPU."""

import numpy as np
import pytest
import torch
from torch import nn

from asterview import folders
from asterview.catalog.data_import import import_data
from asterview.classification.model import load_model
from asterview.training.gpu_check import agreement, interruptions
from asterview.training.gpu_check.outcome import Status
from asterview.training.gpu_check.timing import Timed, speed_up
from asterview.training.network_fit import Batchable, Networks, Schedule, predict
from asterview.training.networks import dense_ensemble
from asterview.training.recipes.recipe import Recipe, Untrained
from asterview.training.run import Run
from tests.made_up_colours import ecas_table
from tests.stand_in_gpu import stand_in_gpu

ON_THE_CARD = Run(device="cuda")


def two_networks():
    return Networks("", ["a", "b"], nn.Identity(), dense_ensemble(2, (3, 4, 2), nn.ReLU, 0))


def test_on_the_cpu_all_runs_but_what_needs_a_card(imported, cli, tmp_path):
    (tmp_path / "ecasmean.tab").write_text(ecas_table("CCSSVX" * 10))
    import_data(tmp_path / "ecasmean.tab")
    status, output, _ = cli("check-gpu", "colours", "--device", "cpu", "--epochs", "1")
    assert status == 0 and torch.__version__ in output
    assert "not run  colours  out of memory" in output and "not run  colours  speed" in output
    assert output.endswith("3 passed, 0 failed, 4 not run, on cpu.\n")
    assert "from two CPU models" in output and "right with the folds together" in output
    assert not list(folders.user_models().glob("*"))


def test_a_fault_fails_its_check_and_the_command(imported, cli, monkeypatch):
    def fail(*arguments):
        raise RuntimeError("no kernel image")

    monkeypatch.setattr("asterview.training.recipes.recipe.fit_networks", fail)
    status, output, messages = cli("check-gpu", "visnir", "--device", "cpu")
    assert status == 1 and "no kernel image" in output and "Traceback" in messages
    assert output.endswith("0 passed, 2 failed, 5 not run, on cpu.\n")


def test_it_says_what_is_missing(cli, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    status, output, messages = cli("check-gpu")
    assert status == 1 and "CUDA was asked for, but" in messages and "passed" not in output

    status, output, _ = cli("check-gpu", "--device", "cpu")
    assert status == 1 and output.count("asterview data download") == 3

    monkeypatch.setattr("asterview.training.libraries.MODULES", ("a_missing_library",))
    monkeypatch.setattr("asterview.training.libraries.can_be_installed", lambda: False)
    status, _, messages = cli("check-gpu")
    assert status == 1 and "training needs" in messages


@pytest.mark.parametrize("check", [interruptions.cancelled, interruptions.out_of_memory])
def test_a_stopped_training_passes_only_if_it_leaves_nothing(tmp_path, monkeypatch, check):
    monkeypatch.setattr(interruptions, "_MOST_SECONDS_TO_STOP", 60)
    monkeypatch.setattr("asterview.training.network_fit._FEWEST_STEPS", 2)
    monkeypatch.setattr("asterview.training.network_fit._STEPS_BETWEEN_REPORTS", 1)
    monkeypatch.setattr("gc.collect", lambda: 0)  # It is slow, and nothing may wait for it.
    inputs = np.ones((4000, 3), np.float32)
    rows = Batchable(inputs, np.ones((4000, 2), bool), np.ones(4000), np.eye(2))
    schedule = Schedule(steps=1, epochs=100, batch=4, learning_rate=0.01)
    recipe = Recipe("", lambda data, run: Untrained(rows, nn.Identity(), two_networks(), schedule))
    leaked = []

    def train(folder, run):
        recipe.fit([None], run)

    def leak(folder, run):
        leaked.append(torch.ones(5, device="cuda"))
        train(folder, run)

    with stand_in_gpu():
        assert check(train, tmp_path, ON_THE_CARD).status is Status.PASSED
        status, figures = check(leak, tmp_path, ON_THE_CARD)
        assert status is Status.FAILED and "20 bytes" in figures
        (tmp_path / "half-written").touch()
        assert check(train, tmp_path, ON_THE_CARD).status is Status.FAILED


def test_an_export_must_give_what_the_card_does():
    networks = two_networks()
    inputs = np.eye(3, dtype=np.float32)
    right = predict([networks.eval()], inputs)
    with stand_in_gpu():
        for error, expected in ((0, Status.PASSED), (1e-3, Status.FAILED), (np.nan, Status.FAILED)):
            outcome = agreement.export_agreement([networks], inputs, right + error, "cuda")
            assert outcome.status is expected


def test_a_model_may_differ_from_the_cpus_only_as_seeds_do():
    first, second, near, far = (np.array([[[p, 1 - p]]]) for p in (0.8, 0.82, 0.79, 0.7))
    assert agreement.cpu_agreement(near, first, second).status is Status.PASSED
    assert agreement.cpu_agreement(far, first, second).status is Status.FAILED


def test_folds_that_train_together_may_not_be_clearly_worse():
    trial = load_model("visible").headline_trial
    worse = trial.model_copy(update={"predicted": ["?"] * 40 + trial.predicted[40:]})
    assert agreement.fold_agreement(worse, trial).status is Status.FAILED
    assert agreement.fold_agreement(trial, worse).status is Status.PASSED


def test_the_speed_is_that_of_the_whole_and_counts_only_in_a_full_run_on_a_card():
    plain = Timed([], seconds=100, network_seconds=90)
    assert speed_up(Timed([], 19, 9), plain, ON_THE_CARD).status is Status.PASSED
    assert speed_up(Timed([], 21, 9), plain, ON_THE_CARD).status is Status.FAILED
    assert speed_up(Timed([], 9, 9), plain, Run(device="cuda", effort=0.5)).status is Status.NOT_RUN
