"""A torch module as an ONNX graph."""

import logging
import warnings
from typing import Any

import torch
from torch import nn

from asterview.training.examples import Inputs

OPSET = 18


def to_graph(module: nn.Module, example: Inputs, output: str) -> Any:
    """Return a module as an ONNX model that takes `inputs`, of any length, and gives `output`."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The exporter warns about its own internals.
        program = torch.onnx.export(
            module,
            (torch.tensor(example),),
            input_names=["inputs"],
            output_names=[output],
            dynamic_shapes=({0: torch.export.Dim("spectra")},),
            opset_version=OPSET,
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
