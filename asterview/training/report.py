"""Confusion matrices, reliability curves and accuracy against S/N."""

import csv
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asterview.classification.card import Trial
from asterview.classification.scores import confidence_bins, confusion
from asterview.folders import written_atomically
from asterview.outputs import PLOT, OutputKind, check_output
from asterview.training.evaluation import Methods

_FEWEST_IN_A_BIN = 10
_CONFUSION_MATRIX = OutputKind.table("confusion matrix", ("published", "predicted"))


def check_report_folder(folder: Path, overwrite: bool) -> None:
    """Raise `AsterViewError` if a report could replace a file that is not of an earlier one."""
    for pattern, kind in (("*-confusion.csv", _CONFUSION_MATRIX), ("*.png", PLOT)):
        for path in folder.glob(pattern):
            check_output(path, kind, overwrite=overwrite)


def write_report(methods: Methods, recipe_name: str, folder: Path) -> None:
    """For each test, a figure and the recipe's confusion matrix as CSV."""
    folder.mkdir(parents=True, exist_ok=True)
    for key, trial in methods[recipe_name].items():
        classes, counts = confusion(trial.truth, trial.predicted)
        with (
            written_atomically(folder / f"{key}-confusion.csv") as draft,
            draft.open("w", newline="", encoding="utf-8") as stream,
        ):
            rows = ([name, *row] for name, row in zip(classes, counts.tolist(), strict=True))
            csv.writer(stream).writerows([["published \\ predicted", *classes], *rows])

        figure = Figure(figsize=(15, 5), layout="constrained")
        figure.suptitle(f"{trial.title}: {trial.score.count:,} spectra")
        matrix, reliability, noise = figure.subplots(1, 3)
        draw_confusion(matrix, classes, counts)
        matrix.set_title(f"Confusion matrix, {recipe_name} recipe")
        reliability.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        for name, trials in methods.items():
            if key in trials:
                confidence = np.array(trials[key].probability)
                _draw_binned(
                    reliability, trials[key], confidence, confidence_bins(confidence), name
                )
                ratio = np.array(trials[key].signal_to_noise)
                _draw_binned(
                    noise, trials[key], ratio, ratio.argsort().argsort() * 6 // len(ratio), name
                )
        reliability.set(title="Reliability", xlabel="stated probability", ylabel="share right")
        noise.set(title="Accuracy against S/N", xlabel="S/N per channel", ylabel="share right")
        noise.set_xscale("log")
        with written_atomically(folder / f"{key}.png") as draft:
            figure.savefig(draft, dpi=100)


def draw_confusion(axes: Axes, classes: list[str], counts: np.ndarray) -> None:
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    size = 9 if len(classes) < 15 else 6
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(
            column, row, counts[row, column], ha="center", va="center", color=colour, size=size
        )
    axes.set_xticks(range(len(classes)), classes, size=size)
    axes.set_yticks(range(len(classes)), classes, size=size)
    axes.set(xlabel="predicted", ylabel="published")


def _draw_binned(axes: Axes, trial: Trial, x: np.ndarray, bins: np.ndarray, label: str) -> None:
    right = np.array(trial.truth) == np.array(trial.predicted)
    counts = np.bincount(bins)
    full = counts >= _FEWEST_IN_A_BIN
    centres, shares = (np.bincount(bins, values)[full] / counts[full] for values in (x, right))
    errors = np.sqrt(shares * (1 - shares) / counts[full])
    axes.errorbar(centres, shares, errors, marker="o", capsize=2, label=label)
    axes.legend()
