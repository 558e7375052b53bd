"""The choice of a device. The GPU is a stand-in: nothing here runs on CUDA."""

import pytest
import torch

from asterview.errors import ModelError
from asterview.progress import silent
from asterview.training.plan import Plan
from asterview.training.run import Run, gpu_name


@pytest.fixture
def working_card(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "A card")
    monkeypatch.setattr(torch.Tensor, "cuda", lambda tensor: tensor)


@pytest.fixture
def card_without_kernels(working_card, monkeypatch):
    def fail(*arguments):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with more flags")

    monkeypatch.setattr(torch.Tensor, "cuda", fail)


def test_auto_takes_a_card_that_computes(working_card):
    notes = []
    run = Run.of(Plan("gaia"), silent, notes.append)
    assert (run.device, run.together, notes, gpu_name()) == ("cuda", True, [], "A card")
    assert Run.of(Plan("gaia", device="cpu"), silent).device == "cpu"


def test_auto_trains_on_the_cpu_with_a_note_if_the_card_fails(card_without_kernels, imported, cli):
    status, output, messages = cli("train", "visible", "--name", "mine", "--epochs", "1")
    assert status == 0 and "(cpu)" in output
    assert "training on the CPU" in messages and "no kernel image is available)" in messages


def test_a_card_that_fails_is_neither_offered_nor_used(card_without_kernels):
    assert gpu_name() == ""
    with pytest.raises(ModelError, match="no kernel image"):
        Run.of(Plan("gaia", device="cuda"), silent)
