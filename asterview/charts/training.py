"""The curves of a training."""

from collections.abc import Mapping, Sequence

import numpy as np

from asterview.charts.chart import SERIES_COLOURS, Chart, Column, Marks, Panel


def training_chart(epochs: Sequence[Mapping[str, float]]) -> Chart:
    """Return the chart of a network's progress, epoch by epoch."""
    x, loss, accuracy = (
        np.array([e[key] for e in epochs]) for key in ("number", "loss", "accuracy")
    )
    panels = [
        Panel(
            "Loss", [Marks("line", x, loss, SERIES_COLOURS[1], 2)], (0, 1.1 * loss.max(initial=1))
        ),
        Panel(
            "Accuracy (%)",
            [Marks("line", x, 100 * accuracy, SERIES_COLOURS[0], 2)],
            (0, 112),
            "on augmented training spectra: no measure of the model",
        ),
    ]
    return Chart("Training", [Column("Epoch", (0, epochs[-1]["of"] if epochs else 100), panels)])
