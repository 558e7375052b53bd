"""The random forest, and its export."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from torch import Tensor, nn

from asterview.spectra.spectrum import Floats
from asterview.training.examples import Inputs
from asterview.training.features import apply, as_tensor
from asterview.training.onnx_export import OPSET, to_graph
from asterview.training.run import Run


class Forest:
    """A random forest behind torch features, so that it never meets a NaN."""

    file = "forest"

    def __init__(self, features: nn.Module, class_count: int, **settings: Any) -> None:
        self.names = ["Random forest"]
        self.features, self.class_count = features.eval(), class_count
        self.trees = RandomForestClassifier(warm_start=True, **settings)

    def fit(self, inputs: Inputs, labels: NDArray[np.intp], run: Run) -> "Forest":
        features = apply(self.features, inputs)
        total = max(10, round(100 * min(run.effort, 1)))
        for grown in range(0, total, 10):
            run.progress("Training forest", grown, total)
            self.trees.set_params(
                n_estimators=grown + 10, random_state=run.seed, n_jobs=run.threads
            )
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
            target_opset={"": OPSET, "ai.onnx.ml": 3},
        )
        trees = onnx.compose.add_prefix(trees, "trees/")
        layout = _Layout(self._to_all_classes()).eval()
        votes = np.ones((len(example), len(self.trees.classes_)), np.float32)
        front = to_graph(self.features, example, "features")
        back = onnx.compose.add_prefix(
            to_graph(layout, votes, "probabilities"), "layout/", rename_outputs=False
        )
        graph = onnx.compose.merge_graphs(
            front.graph, trees.graph, [("features", "trees/X")], outputs=["trees/probabilities"]
        )
        graph = onnx.compose.merge_graphs(
            graph, back.graph, [("trees/probabilities", "layout/inputs")]
        )
        opsets = [onnx.helper.make_opsetid("", OPSET), onnx.helper.make_opsetid("ai.onnx.ml", 3)]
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
