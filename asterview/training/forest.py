"""The random forest, and its export."""

from typing import Any

import numpy as np
from joblib import parallel_config
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from torch import Tensor, nn

from asterview.spectra.spectrum import Floats
from asterview.training.examples import Inputs
from asterview.training.features import apply, as_tensor
from asterview.training.onnx_export import OPSET, to_graph
from asterview.training.run import Run

_ML_OPSET = 3  # Of ONNX's operators for trees.
_MOST_TREES = 100  # scikit-learn's default.
_TREES_BETWEEN_REPORTS = 10


class Forest:
    """A random forest behind torch features, so that it never meets a NaN.

    `settings` are those of scikit-learn's `RandomForestClassifier`.
    """

    file = "forest"

    def __init__(self, features: nn.Module, class_count: int, **settings: Any) -> None:
        self.names = ["Random forest"]
        self.features = features.eval()
        self.class_count = class_count
        self.trees = RandomForestClassifier(warm_start=True, **settings)

    def fit(self, inputs: Inputs, labels: NDArray[np.intp], run: Run) -> "Forest":
        """Grow the trees on model inputs and the positions of their classes, and return self."""
        features = apply(self.features, inputs)
        total = max(_TREES_BETWEEN_REPORTS, round(_MOST_TREES * min(run.effort, 1)))
        self.trees.set_params(random_state=run.seed, n_jobs=run.threads)
        for grown in range(0, total, _TREES_BETWEEN_REPORTS):
            run.progress("Training forest", grown, total)
            self.trees.set_params(n_estimators=grown + _TREES_BETWEEN_REPORTS)
            # Unless told to use threads, joblib gives the window's child process only one.
            with parallel_config(backend="threading"):
                self.trees.fit(features, labels)
        return self

    def predict(self, inputs: Inputs) -> Floats:
        """Return probabilities as spectra by one member by classes."""
        with parallel_config(backend="threading"):
            found = self.trees.predict_proba(apply(self.features, inputs))
        return np.asarray(found @ self._to_all_classes())[:, None]

    def export(self, example: Inputs) -> bytes:
        """Return one ONNX graph of three in a row: the features, the trees and the layout."""
        import onnx
        from onnx.compose import add_prefix, merge_graphs
        from skl2onnx import to_onnx

        opsets = {"": OPSET, "ai.onnx.ml": _ML_OPSET}
        front = to_graph(self.features, example, "features")

        features = apply(self.features, example)
        trees = to_onnx(self.trees, features, options={"zipmap": False}, target_opset=dict(opsets))
        trees = add_prefix(trees, "trees/")

        votes = np.ones((len(example), len(self.trees.classes_)), np.float32)
        back = to_graph(_Layout(self._to_all_classes()).eval(), votes, "probabilities")
        back = add_prefix(back, "layout/", rename_outputs=False)

        graph = merge_graphs(
            front.graph, trees.graph, [("features", "trees/X")], outputs=["trees/probabilities"]
        )
        graph = merge_graphs(graph, back.graph, [("trees/probabilities", "layout/inputs")])
        imports = [onnx.helper.make_opsetid(domain, version) for domain, version in opsets.items()]
        whole = onnx.helper.make_model(graph, opset_imports=imports, ir_version=front.ir_version)
        return bytes(whole.SerializeToString())

    def _to_all_classes(self) -> Floats:
        """Return a matrix from the trees' classes to all, as they may have missed a rare one."""
        return np.asarray(np.eye(self.class_count)[self.trees.classes_])


class _Layout(nn.Module):
    """The layer that gives a forest's output the shape of every other member's."""

    matrix: Tensor

    def __init__(self, matrix: Floats) -> None:
        super().__init__()
        self.register_buffer("matrix", as_tensor(matrix))

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs @ self.matrix)[:, None]
