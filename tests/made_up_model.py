"""A made-up taxonomy and a tiny model for it, written by hand as a user would write them."""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from asterview import folders
from asterview.classification.model import load_model

TAXONOMY = {
    "name": "Made-up",
    "citation": "a made-up taxonomy",
    "classes": [
        {
            "name": "Ch",
            "subclasses": ["Wet"],
            "group": "C",
            "colour": "#112233",
            "meaning": "Damp.",
        },
        {
            "name": "E",
            "subclasses": ["Sqw", "Pale"],
            "group": "X",
            "colour": "#445566",
            "meaning": "Bright.",
        },
        {"name": "Lava", "group": "V", "colour": "#778899", "meaning": "Once molten."},
    ],
}
# Each output's main class, the shipped class whose mean it takes, and its share of its main class.
OUTPUTS = {
    "Ch": ("Ch", "C", 0.2),
    "Wet": ("Ch", "C", 0.8),
    "Sqw": ("E", "S", 0.7),
    "Pale": ("E", "S", 0.3),
    "Lava": ("Lava", "V", 1.0),
}
WAVELENGTHS = np.arange(450, 901, 25) / 1000


def write_model(name="made-up", kind="made-up", **accepts):
    """Write the model into the user's home, and return its folder."""
    shapes = load_model("visible").card.shapes
    card = {
        "format": 2,
        "kind": kind,
        "title": "Nearest mean",
        "taxonomies": [TAXONOMY],
        "specification": {
            "method": "the nearest mean",
            "accepts": {"instrument": "ground", "coverage": 0.4} | accepts,
            "limits": {
                "systematic_error": 0.02,
                "unusual": {"residual": 2, "distance": 6},
                "impossible": {"residual": 3, "distance": 9},
                "sunlit_distance": 4,
            },
            "headline_trial": "by-hand",
            "trial_rules": [{"trial": "by-hand", "span": [0.45, 0.9]}],
        },
        "recipe": "by hand",
        "seed": 0,
        "trained_with": "onnx.helper",
        "outputs": list(OUTPUTS),
        "grid": {"wavelengths": WAVELENGTHS.tolist(), "anchor": 0.55, "knot_spacing": 0.05},
        "parameters": [],
        "members": [{"name": "Nearest", "file": "nearest.onnx", "weight": 1}],
        "combine": "mean",
        "temperature": 1,
        "templates": {
            main: {"mean": _class_mean(like), "spread": [0.02] * len(WAVELENGTHS), "count": 1}
            for main, like, _ in OUTPUTS.values()
        },
        "shapes": {
            "mean": _on_grid(shapes.mean),
            "components": [_on_grid(component) for component in shapes.components],
        },
        "sources": [],
        "trained_on": [],
        "trials": [_trial()],
    }
    folder = folders.user_models() / name
    folder.mkdir(parents=True)
    (folder / "card.json").write_text(json.dumps(card))
    (folder / "nearest.onnx").write_bytes(_graph().SerializeToString())
    return folder


def _on_grid(curve):
    return np.interp(WAVELENGTHS, load_model("visible").wavelengths, curve).tolist()


def _class_mean(shipped_class):
    return _on_grid(load_model("visible").card.templates[shipped_class].mean)


def _graph():
    """A softmax of minus the squared distance to each mean, which is linear in the values."""
    sharpness = 100
    means = np.array([_class_mean(like) for _, like, _ in OUTPUTS.values()])
    shares = np.array([share for *_, share in OUTPUTS.values()])
    constants = {
        "values_at": np.arange(len(WAVELENGTHS), dtype=np.int64),
        "weights": (2 * sharpness * means.T).astype(np.float32),
        "biases": (np.log(shares) - sharpness * (means**2).sum(axis=1)).astype(np.float32),
        "member_axis": np.array([1], dtype=np.int64),
    }
    nodes = [
        helper.make_node("Gather", ["inputs", "values_at"], ["values"], axis=1),
        helper.make_node("Gemm", ["values", "weights", "biases"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["chances"]),
        helper.make_node("Unsqueeze", ["chances", "member_axis"], ["probabilities"]),
    ]
    graph = helper.make_graph(
        nodes,
        "nearest",
        [helper.make_tensor_value_info("inputs", TensorProto.FLOAT, [None, 2 * len(WAVELENGTHS)])],
        [
            helper.make_tensor_value_info(
                "probabilities", TensorProto.FLOAT, [None, 1, len(OUTPUTS)]
            )
        ],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)


def _trial():
    """Twenty sure answers, of which fifteen are right."""
    score = {"count": 20, "accuracy": 0.75, "balanced_accuracy": 0.5, "calibration_error": 0.24}
    for interval in ("accuracy_interval", "balanced_interval", "calibration_interval"):
        score[interval] = [0, 1]
    return {
        "key": "by-hand",
        "title": "Twenty made-up spectra",
        "score": score,
        "asteroid": [str(number) for number in range(20)],
        "truth": ["E"] * 15 + ["Ch"] * 5,
        "predicted": ["E"] * 20,
        "probability": [0.99] * 20,
        "signal_to_noise": [200] * 20,
    }
