"""Fit networks and forests, and export them to ONNX."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from asterview.classification.ensemble import sum_to_letters
from asterview.errors import ModelError
from asterview.progress import Progress, silent
from asterview.spectra.spectrum import Bools, Floats
from asterview.training.features import as_tensor

Inputs = NDArray[np.float32]
_OPSET = 18


@dataclass(frozen=True)
class Run:
    """What the user chooses about a fit. `effort` scales the number of steps."""

    seed: int = 0
    device: str = "cpu"
    effort: float = 1.0
    progress: Progress = silent


@dataclass(frozen=True)
class Schedule:
    """`letter_weight` adds a loss on the main letter to that on the subclass."""

    steps: int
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
    classes: tuple[str, ...]


class Fitted(Protocol):
    """One or more members that go into one ONNX file."""

    file: str
    names: list[str]

    def predict(self, inputs: Inputs) -> Floats:
        """Spectra by members by classes."""

    def export(self, example: Inputs) -> bytes: ...


def choose_device(wanted: str) -> str:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise ModelError("CUDA was asked for, but torch finds no usable GPU")
    return "cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu"


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One thread makes the sums' order fixed, and is as fast as two for nets this small."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)


class Networks(nn.Module):
    def __init__(self, file: str, names: list[str], features: nn.Module, body: nn.Module) -> None:
        super().__init__()
        self.file, self.names, self.features, self.body = file, names, features, body

    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.body(self.features(inputs)[None])
        return logits.softmax(-1).transpose(0, 1)

    def fit(self, data: Batchable, augment: nn.Module, schedule: Schedule, run: Run) -> "Networks":
        """Every member draws its own batch. A label may allow several classes."""
        self.to(run.device).train()
        augment.to(run.device)
        to_letters = sum_to_letters(np.eye(len(data.classes)), data.classes)
        same_letter = data.allowed @ to_letters @ to_letters.T > 0
        inputs, allowed, same, weights = (
            as_tensor(array).to(run.device)
            for array in (data.inputs, data.allowed, same_letter, data.weights)
        )
        steps = max(10, round(schedule.steps * run.effort))
        optimiser = torch.optim.AdamW(
            self.parameters(),
            schedule.learning_rate,
            weight_decay=schedule.weight_decay,
            fused=True,
        )
        for step in range(steps):
            if step % 20 == 0:
                run.progress(f"Training {self.file}", step, steps)
            if schedule.anneal:
                share = min((step + 1) / (0.1 * steps), (1 + np.cos(np.pi * step / steps)) / 2)
                optimiser.param_groups[0]["lr"] = schedule.learning_rate * float(share)
            rows = torch.multinomial(weights, len(self.names) * schedule.batch, replacement=True)
            features = self.features(augment(inputs[rows])).unflatten(0, (len(self.names), -1))
            probabilities = self.body(features).softmax(-1).flatten(0, 1)
            loss = _surprise(probabilities, allowed[rows])
            if schedule.letter_weight:
                loss = loss + schedule.letter_weight * _surprise(probabilities, same[rows])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
        return self.cpu().eval()

    def predict(self, inputs: Inputs) -> Floats:
        return apply(self, inputs).astype(np.float64)

    def export(self, example: Inputs) -> bytes:
        return bytes(_to_onnx(self, example, "probabilities").SerializeToString())


def _surprise(probabilities: Tensor, allowed: Tensor) -> Tensor:
    return -((probabilities * allowed).sum(1) + 1e-7).log().mean()


class Forest:
    """A random forest behind torch features, so that it never meets a NaN."""

    file = "forest"

    def __init__(self, features: nn.Module, class_count: int, **settings: Any) -> None:
        from sklearn.ensemble import RandomForestClassifier

        self.names = ["Random forest"]
        self.features, self.class_count = features.eval(), class_count
        self.trees = RandomForestClassifier(warm_start=True, n_jobs=-1, **settings)

    def fit(self, inputs: Inputs, labels: NDArray[np.intp], run: Run) -> "Forest":
        features = apply(self.features, inputs)
        total = max(10, round(100 * min(run.effort, 1)))
        for grown in range(0, total, 10):
            run.progress("Training forest", grown, total)
            self.trees.set_params(n_estimators=grown + 10, random_state=run.seed)
            self.trees.fit(features, labels)
        return self

    def predict(self, inputs: Inputs) -> Floats:
        found = self.trees.predict_proba(apply(self.features, inputs))
        return np.asarray(found @ self._to_all_classes())[:, None]

    def export(self, example: Inputs) -> bytes:
        import onnx
        from skl2onnx import to_onnx

        trees = to_onnx(
            self.trees,
            apply(self.features, example),
            options={"zipmap": False},
            target_opset={"": _OPSET, "ai.onnx.ml": 3},
        )
        trees = onnx.compose.add_prefix(trees, "trees/")
        layout = _Layout(self._to_all_classes()).eval()
        votes = np.ones((len(example), len(self.trees.classes_)), np.float32)
        front = _to_onnx(self.features, example, "features")
        back = onnx.compose.add_prefix(
            _to_onnx(layout, votes, "probabilities"), "layout/", rename_outputs=False
        )
        graph = onnx.compose.merge_graphs(
            front.graph, trees.graph, [("features", "trees/X")], outputs=["trees/probabilities"]
        )
        graph = onnx.compose.merge_graphs(
            graph, back.graph, [("trees/probabilities", "layout/inputs")]
        )
        opsets = [onnx.helper.make_opsetid("", _OPSET), onnx.helper.make_opsetid("ai.onnx.ml", 3)]
        whole = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=front.ir_version)
        return bytes(whole.SerializeToString())

    def _to_all_classes(self) -> Floats:
        """A rare class can be missing from the rows that the trees saw."""
        return np.asarray(np.eye(self.class_count)[self.trees.classes_])


class _Layout(nn.Module):
    """Give a forest's output the shape of every other member's."""

    matrix: Tensor

    def __init__(self, matrix: Floats) -> None:
        super().__init__()
        self.register_buffer("matrix", as_tensor(matrix))

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs @ self.matrix)[:, None]


def apply(module: nn.Module, inputs: Inputs) -> Inputs:
    with torch.no_grad():
        return np.asarray(module(torch.tensor(inputs)).numpy())


def _to_onnx(module: nn.Module, example: Inputs, output: str) -> Any:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The exporter warns about its own internals.
        program = torch.onnx.export(
            module,
            (torch.tensor(example),),
            input_names=["inputs"],
            output_names=[output],
            dynamic_shapes=({0: torch.export.Dim("spectra")},),
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model: Any = program.model_proto
    # The exporter records stack traces, which hold paths from the user's machine.
    graph = model.graph
    for part in (
        model,
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del part.metadata_props[:]
    return model
