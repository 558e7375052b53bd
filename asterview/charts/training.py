"""The curves of a training."""

from collections.abc import Mapping, Sequence

import numpy as np

from asterview.charts.chart import SERIES_COLOURS, Chart, Column, Marks, Panel

_EPOCHS_OF_AN_EMPTY_CHART = 100  # Our choice.


def training_chart(epochs: Sequence[Mapping[str, float]]) -> Chart:
    """Return the chart of a network's progress, epoch by epoch."""
    numbers = np.array([epoch["number"] for epoch in epochs])
    loss = np.array([epoch["loss"] for epoch in epochs])
    accuracy = np.array([epoch["accuracy"] for epoch in epochs])
    loss_line = Marks("line", numbers, loss, SERIES_COLOURS[1], size=2)
    accuracy_line = Marks("line", numbers, 100 * accuracy, SERIES_COLOURS[0], size=2)
    caption = "on the training spectra: cross-validation gives the real accuracy"
    panels = [
        Panel("Loss", [loss_line], (0, 1.1 * loss.max(initial=1))),
        Panel("Accuracy (%)", [accuracy_line], (0, 112), caption),
    ]
    last_epoch = epochs[-1]["of"] if epochs else _EPOCHS_OF_AN_EMPTY_CHART
    return Chart("Training", [Column("Epoch", (0, last_epoch), panels)])
