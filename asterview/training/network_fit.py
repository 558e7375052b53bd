"""The fit of networks. The data and their augmentation stay on the device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from time import perf_counter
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

# Our own choices.
_FEWEST_STEPS = 10
_WARM_UP_SHARE = 0.1
_STEPS_BETWEEN_REPORTS = 20
_ROWS_PREDICTED_AT_ONCE = 4096
_LEAST_PROBABILITY = 1e-7  # Keeps the logarithm finite.


@dataclass(frozen=True)
class Schedule:
    """The length and pace of a fit.

    Attributes
    ----------
    steps, epochs
        The steps in all, and the number of parts in which they are reported.
    batch
        The rows that each member learns from in a step.
    anneal
        Whether the learning rate warms up and then falls as a cosine, or stays as it is.
    main_class_weight
        The weight of a loss on the main class, which is added to that on the subclass.
    """

    steps: int
    epochs: int
    batch: int
    learning_rate: float
    weight_decay: float = 0.0
    anneal: bool = True
    main_class_weight: float = 0.0

    def rate_at(self, step: int, steps: int) -> float:
        """Return the learning rate at one step of a fit that has `steps` in all."""
        if not self.anneal:
            return self.learning_rate
        warming = (step + 1) / (_WARM_UP_SHARE * steps)
        cooling = (1 + np.cos(np.pi * step / steps)) / 2
        return self.learning_rate * float(min(warming, cooling))


@dataclass(frozen=True)
class Batchable:
    """A training set as a member sees it. The fields are as in `Examples` and `TrainingSet`."""

    inputs: Inputs
    allowed: Bools
    weights: Floats
    membership: Floats


class Fitted(Protocol):
    """One or more members, called `names`, that go into the ONNX file whose stem is `file`."""

    file: str
    names: list[str]

    def predict(self, inputs: Inputs) -> Floats:
        """Return probabilities as spectra by members by classes."""

    def export(self, example: Inputs) -> bytes:
        """Return the content of the ONNX file. `example` is a few rows of inputs."""


def predict(members: Sequence[Fitted], inputs: Inputs) -> Floats:
    """Return the probabilities of fitted members, as members by spectra by classes."""
    parts = []
    for start in range(0, len(inputs), _ROWS_PREDICTED_AT_ONCE):
        rows = inputs[start : start + _ROWS_PREDICTED_AT_ONCE]
        parts.append(np.concatenate([member.predict(rows) for member in members], axis=1))
    return np.concatenate(parts).swapaxes(0, 1)


class Networks(nn.Module):
    """Networks that share their features and one file. Once trained, they are `Fitted`."""

    def __init__(self, file: str, names: list[str], features: nn.Module, body: nn.Module) -> None:
        super().__init__()
        self.file = file
        self.names = names
        self.features = features
        self.body = body

    def forward(self, inputs: Tensor) -> Tensor:
        """Return probabilities as spectra by members by classes.

        In training, each member takes its own share of the rows, which gives spectra by classes.
        """
        features = self.features(inputs)
        if self.training:
            shares = torch.unflatten(features, 0, (len(self.names), -1))
            return torch.softmax(self.body(shares), -1).flatten(0, 1)
        return torch.softmax(self.body(features[None]), -1).transpose(0, 1)

    def predict(self, inputs: Inputs) -> Floats:
        """Return probabilities as spectra by members by classes."""
        return apply(self, inputs).astype(np.float64)

    def export(self, example: Inputs) -> bytes:
        """Return the content of the ONNX file."""
        return bytes(to_graph(self, example, "probabilities").SerializeToString())


class _RowsOnDevice:
    """The rows of several sets, one after the other, on the training device."""

    def __init__(self, sets: Sequence[Batchable], device: str) -> None:
        allowed = np.concatenate([rows.allowed for rows in sets])
        membership = sets[0].membership
        self.inputs = as_tensor(np.concatenate([rows.inputs for rows in sets])).to(device)
        self.allowed = as_tensor(allowed).to(device)
        self.same_main_class = as_tensor(allowed @ membership @ membership.T > 0).to(device)
        weights = [as_tensor(rows.weights) for rows in sets]
        self._weights = pad_sequence(weights, batch_first=True).to(device)
        sizes = np.array([len(rows.inputs) for rows in sets])
        self._starts = torch.tensor(np.cumsum(sizes) - sizes, device=device)[:, None]

    def batches(self, count: int, size: int, at_once: bool) -> Iterator[Tensor]:
        """Yield the positions of `size` rows of each set, `count` times.

        A GPU would wait on each draw, so there they are all made `at_once`.
        """
        draws: Iterable[Tensor]
        if at_once:
            draws = self._draw(count * size).chunk(count, 1)
        else:
            draws = (self._draw(size) for _ in range(count))
        for drawn in draws:
            yield (drawn + self._starts).flatten()

    def _draw(self, size: int) -> Tensor:
        return torch.multinomial(self._weights, size, replacement=True)


def fit_networks(
    nets: Sequence[Networks],
    sets: Sequence[Batchable],
    augment: nn.Module,
    schedule: Schedule,
    run: Run,
) -> None:
    """Fit each of `nets` to its own set alone, in place. A label may allow several classes."""
    started = perf_counter()
    data = _RowsOnDevice(sets, run.device)
    augment.to(run.device)
    steps = max(_FEWEST_STEPS, round(schedule.steps * run.effort))
    epoch_count = min(steps, max(1, round(schedule.epochs * run.effort)))
    batch_size = len(nets[0].names) * schedule.batch

    with _as_one(nets, run.device) as (forward, parameters):
        optimiser = torch.optim.AdamW(
            parameters, schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
        for number, epoch in enumerate(np.array_split(np.arange(steps), epoch_count), 1):
            batches = data.batches(len(epoch), batch_size, at_once=run.together)
            for step, rows in zip(epoch.tolist(), batches, strict=True):
                if step % _STEPS_BETWEEN_REPORTS == 0:
                    run.progress(f"Training {nets[0].file}", step, steps)
                optimiser.param_groups[0]["lr"] = schedule.rate_at(step, steps)
                probabilities = forward(augment(data.inputs[rows]))
                loss = _surprise(probabilities, data.allowed[rows])
                if schedule.main_class_weight:
                    main_class_loss = _surprise(probabilities, data.same_main_class[rows])
                    loss = loss + schedule.main_class_weight * main_class_loss
                optimiser.zero_grad()
                # The loss is a mean over all the nets, and each is to learn as if it were alone.
                torch.autograd.backward(loss * len(nets))
                optimiser.step()
            is_right = data.same_main_class[rows, probabilities.argmax(1)]
            run.observe(Epoch(number, epoch_count, loss.item(), is_right.mean().item()))
    run.timed(perf_counter() - started)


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

        def forward(inputs: Tensor) -> Tensor:
            outputs: Tensor = stacked(torch.unflatten(inputs, 0, (len(nets), -1)))
            return outputs.flatten(0, 1)

        yield forward, list(parameters.values())
        for position, net in enumerate(nets):
            own = {name: stack[position] for name, stack in parameters.items()}
            net.load_state_dict(own, strict=False)
    for net in nets:
        net.cpu().eval()


def _surprise(probabilities: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy, for labels that allow several classes."""
    return -((probabilities * allowed).sum(1) + _LEAST_PROBABILITY).log().mean()
