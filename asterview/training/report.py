"""An evaluation's report: confusion matrices, reliability curves and accuracy against S/N."""

import csv
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from asterview.classification.card import Trial
from asterview.classification.scores import Confusion, confidence_bins, confusion
from asterview.outputs import PLOT, OutputKind, check_output
from asterview.scratch import written_atomically
from asterview.spectra.spectrum import Floats
from asterview.training.evaluation import Methods

# Our own choices, by eye.
_FEWEST_IN_A_BIN = 10
_SIGNAL_TO_NOISE_BINS = 6
_MANY_CLASSES = 15  # From here on the print is smaller.
_DARK_CELL = 0.6  # Over this share, a cell needs white print.

_CONFUSION_MATRIX = OutputKind.table("confusion matrix", ("published", "predicted"))


def check_report_folder(folder: Path, overwrite: bool) -> None:
    """Raise `AsterViewError` if a report could replace a file that is not of an earlier one."""
    for pattern, kind in (("*-confusion.csv", _CONFUSION_MATRIX), ("*.png", PLOT)):
        for path in folder.glob(pattern):
            check_output(path, kind, overwrite=overwrite)


def write_report(methods: Methods, recipe_name: str, folder: Path) -> None:
    """Write a figure for each test, and the recipe's confusion matrix as CSV."""
    folder.mkdir(parents=True, exist_ok=True)
    for key, trial in methods[recipe_name].items():
        matrix = confusion(trial.truth, trial.predicted)
        _write_confusion(matrix, folder / f"{key}-confusion.csv")

        figure = Figure(figsize=(15, 5), layout="constrained")
        figure.suptitle(f"{trial.title}: {trial.score.count:,} spectra")
        left, middle, right = figure.subplots(1, 3)
        draw_confusion(left, matrix)
        left.set_title(f"Confusion matrix, {recipe_name} recipe")
        by_method = {name: trials[key] for name, trials in methods.items() if key in trials}
        _draw_reliability(middle, by_method)
        _draw_against_noise(right, by_method)
        with written_atomically(folder / f"{key}.png") as draft:
            figure.savefig(draft, dpi=100)


def draw_confusion(axes: Axes, matrix: Confusion) -> None:
    """Draw a confusion matrix, with each cell shaded by its share of its published class."""
    classes, counts = matrix
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    size = 9 if len(classes) < _MANY_CLASSES else 6
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > _DARK_CELL else "black"
        count = str(counts[row, column])
        axes.text(column, row, count, ha="center", va="center", color=colour, size=size)
    axes.set_xticks(range(len(classes)), classes, size=size)
    axes.set_yticks(range(len(classes)), classes, size=size)
    axes.set(xlabel="predicted", ylabel="published")


def _write_confusion(matrix: Confusion, path: Path) -> None:
    with written_atomically(path) as draft, draft.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["published \\ predicted", *matrix.classes])
        for name, counts in zip(matrix.classes, matrix.counts.tolist(), strict=True):
            writer.writerow([name, *counts])


def _draw_reliability(axes: Axes, by_method: dict[str, Trial]) -> None:
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    for name, trial in by_method.items():
        confidence = np.array(trial.probability)
        _draw_binned(axes, trial, confidence, confidence_bins(confidence), name)
    axes.set(title="Reliability", xlabel="stated probability", ylabel="share right")


def _draw_against_noise(axes: Axes, by_method: dict[str, Trial]) -> None:
    for name, trial in by_method.items():
        signal_to_noise = np.array(trial.signal_to_noise)
        ranks = signal_to_noise.argsort().argsort()
        equal_bins = ranks * _SIGNAL_TO_NOISE_BINS // len(ranks)
        _draw_binned(axes, trial, signal_to_noise, equal_bins, name)
    axes.set(title="Accuracy against S/N", xlabel="S/N per channel", ylabel="share right")
    axes.set_xscale("log")


def _draw_binned(
    axes: Axes, trial: Trial, across: Floats, bins: NDArray[np.intp], label: str
) -> None:
    """Draw the share right in each bin, with its binomial error, at the mean of `across`."""
    is_right = np.array(trial.truth) == np.array(trial.predicted)
    counts = np.bincount(bins)
    is_full = counts >= _FEWEST_IN_A_BIN
    counts = counts[is_full]
    centres = np.bincount(bins, across)[is_full] / counts
    shares = np.bincount(bins, is_right)[is_full] / counts
    errors = np.sqrt(shares * (1 - shares) / counts)
    axes.errorbar(centres, shares, errors, marker="o", capsize=2, label=label)
    axes.legend()
