"""Fit networks. The data and their augmentation stay on the device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from asterview.spectra.spectrum import Bools, Floats
from asterview.training.examples import Inputs
from asterview.training.features import apply, as_tensor
from asterview.training.onnx_export import to_graph
from asterview.training.run import Epoch, Run


@dataclass(frozen=True)
class Schedule:
    """`letter_weight` adds a loss on the main letter to that on the subclass."""

    steps: int
    epochs: int
    batch: int
    learning_rate: float
    weight_decay: float = 0.0
    anneal: bool = True
    letter_weight: float = 0.0


@dataclass(frozen=True)
class Batchable:
    """A training set as a member sees it."""

    inputs: Inputs
    allowed: Bools
    weights: Floats
    membership: Floats


class Fitted(Protocol):
    """One or more members that go into one ONNX file."""

    file: str
    names: list[str]

    def predict(self, inputs: Inputs) -> Floats:
        """Spectra by members by classes."""

    def export(self, example: Inputs) -> bytes: ...


class Networks(nn.Module):
    def __init__(self, file: str, names: list[str], features: nn.Module, body: nn.Module) -> None:
        super().__init__()
        self.file, self.names, self.features, self.body = file, names, features, body

    def forward(self, inputs: Tensor) -> Tensor:
        """In training, each member takes its own share of the rows."""
        features = self.features(inputs)
        shared = (
            torch.unflatten(features, 0, (len(self.names), -1)) if self.training else features[None]
        )
        chances = torch.softmax(self.body(shared), -1)
        return chances.flatten(0, 1) if self.training else chances.transpose(0, 1)

    def predict(self, inputs: Inputs) -> Floats:
        return apply(self, inputs).astype(np.float64)

    def export(self, example: Inputs) -> bytes:
        return bytes(to_graph(self, example, "probabilities").SerializeToString())


def fit_networks(
    nets: Sequence[Networks],
    sets: Sequence[Batchable],
    augment: nn.Module,
    schedule: Schedule,
    run: Run,
) -> None:
    """Each of `nets` learns from its own set alone. A label may allow several classes."""
    to_letters = sets[0].membership
    labels = np.concatenate([rows.allowed for rows in sets])
    inputs, allowed, same_letter = (
        as_tensor(array).to(run.device)
        for array in (
            np.concatenate([rows.inputs for rows in sets]),
            labels,
            labels @ to_letters @ to_letters.T > 0,
        )
    )
    weights = pad_sequence([as_tensor(rows.weights) for rows in sets], True).to(run.device)
    sizes = np.array([len(rows.inputs) for rows in sets])
    starts = torch.tensor(np.cumsum(sizes) - sizes, device=run.device)[:, None]
    augment.to(run.device)
    steps = max(10, round(schedule.steps * run.effort))
    epochs = np.array_split(
        np.arange(steps), min(steps, max(1, round(schedule.epochs * run.effort)))
    )

    def draw(count: int) -> Iterable[Tensor]:
        """Rows for `count` steps. A GPU would wait on each draw, so there it is one."""
        size = len(nets[0].names) * schedule.batch
        if run.together:
            return torch.multinomial(weights, count * size, True).chunk(count, 1)
        return (torch.multinomial(weights, size, True) for _ in range(count))

    with _as_one(nets, run.device) as (forward, parameters):
        optimiser = torch.optim.AdamW(
            parameters, schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
        for number, epoch in enumerate(epochs, 1):
            for step, drawn in zip(epoch.tolist(), draw(len(epoch)), strict=True):
                if step % 20 == 0:
                    run.progress(f"Training {nets[0].file}", step, steps)
                if schedule.anneal:
                    share = min((step + 1) / (0.1 * steps), (1 + np.cos(np.pi * step / steps)) / 2)
                    optimiser.param_groups[0]["lr"] = schedule.learning_rate * float(share)
                rows = (drawn + starts).flatten()
                probabilities = forward(augment(inputs[rows]))
                loss = _surprise(probabilities, allowed[rows])
                if schedule.letter_weight:
                    loss = loss + schedule.letter_weight * _surprise(
                        probabilities, same_letter[rows]
                    )
                optimiser.zero_grad()
                torch.autograd.backward(loss * len(nets))
                optimiser.step()
            right = same_letter[rows, probabilities.argmax(1)]
            run.observe(Epoch(number, len(epochs), loss.item(), right.mean().item()))


@contextmanager
def _as_one(
    nets: Sequence[Networks], device: str
) -> Iterator[tuple[Callable[[Tensor], Tensor], list[Tensor]]]:
    """One function and one list of parameters for all, so that a step costs one net's launches."""
    for net in nets:
        net.to(device).train()
    if len(nets) == 1:
        yield nets[0], list(nets[0].parameters())
    else:
        parameters, buffers = torch.func.stack_module_state(list(nets))
        call = partial(torch.func.functional_call, nets[0])
        stacked = partial(torch.vmap(call, randomness="different"), (parameters, buffers))
        yield (
            lambda inputs: stacked(torch.unflatten(inputs, 0, (len(nets), -1))).flatten(0, 1),
            list(parameters.values()),
        )
        for position, net in enumerate(nets):
            net.load_state_dict({k: v[position] for k, v in parameters.items()}, strict=False)
    for net in nets:
        net.cpu().eval()


def _surprise(probabilities: Tensor, allowed: Tensor) -> Tensor:
    return -((probabilities * allowed).sum(1) + 1e-7).log().mean()
