"""The plots of the papers' experiments."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from asterview.classification.scores import Confusion
from asterview.training.report import draw_confusion

_BLUE = "#1f7fc4"
_ORANGE = "#e69f00"
_PROTOCOLS = {"theirs": "Their protocol", "honest": "By asteroid, real spectra only"}


def save_confusions(confusions: dict[str, Confusion], path: Path) -> None:
    """Write the two protocols' confusion matrices side by side."""
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    for axes, (protocol, matrix) in zip(figure.subplots(1, 2), confusions.items(), strict=True):
        draw_confusion(axes, matrix)
        axes.set_title(_PROTOCOLS[protocol])
    figure.savefig(path, dpi=100)


def save_statistics(ratios: pd.DataFrame, spearman: pd.DataFrame, path: Path) -> None:
    """Write the parameters' gain ratios beside their correlations."""
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    bars, matrix = figure.subplots(1, 2)
    ratios[["measured", "as listed"]][::-1].plot.barh(ax=bars, color=[_BLUE, _ORANGE])
    bars.set_xlabel("Information gain ratio")
    image = matrix.imshow(spearman, cmap="RdBu_r", vmin=-1, vmax=1)
    matrix.set_xticks(range(len(spearman)), spearman.columns, rotation=90, size=8)
    matrix.set_yticks(range(len(spearman)), spearman.columns, size=8)
    figure.colorbar(image, label="Spearman's r")
    figure.savefig(path, dpi=100)


def save_frequency(frequency: "pd.Series[float]", path: Path) -> None:
    """Write how often each parameter is in the best subsets."""
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = frequency[::-1].plot.barh(ax=figure.subplots(), color=_BLUE)
    axes.set(xlabel="Share of the better half of the best subsets", xlim=(0, 1))
    figure.savefig(path, dpi=100)
