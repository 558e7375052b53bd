"""Ge et al.'s selection of parameters: statistics, and then a search of every subset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import mutual_info_score

from asterview.progress import silent
from asterview.spectra.spectrum import Floats
from asterview.training.examples import TUNING_FOLDS, TrainingSet
from asterview.training.papers.checkpoints import run_tasks
from asterview.training.papers.ge_data import GeData
from asterview.training.plan import Plan
from asterview.training.recipes import ge_bands, recipe_of
from asterview.training.run import Run
from asterview.training.validation import predict

_BINS = 10
_FEWEST_FOR_A_RATIO = 30


def gain_ratio(values: Floats, classes: np.ndarray) -> float:
    """Over the known values, in ten bins of equal count unless there are few distinct ones."""
    known = np.isfinite(values)
    values, edges = values[known], np.unique(values[known])
    if len(values) < _FEWEST_FOR_A_RATIO or len(edges) < 2:
        return np.nan
    if len(edges) > _BINS + 1:
        edges = np.unique(np.quantile(values, np.linspace(0, 1, _BINS + 1)[1:-1]))
    bins = np.digitize(values, edges)
    return float(mutual_info_score(classes[known], bins) / max(entropy(np.bincount(bins)), 1e-9))


def gain_ratios(data: GeData) -> pd.DataFrame:
    """For each parameter as the LCDB lists it, and for its assumed and measured values apart."""
    classes, rows = data.listed.examples.truth, {}
    # Few values make a ratio larger, and shuffled classes show by how much.
    shuffled = np.random.default_rng(0).permuted(np.tile(classes, (20, 1)), axis=1)
    for column, key in enumerate(data.listed.parameter_keys):
        listed = data.listed.examples.parameters[:, column]
        measured = data.measured.examples.parameters[:, column]
        rows[key] = {
            "as listed": gain_ratio(listed, classes),
            "measured": gain_ratio(measured, classes),
            "assumed": gain_ratio(np.where(np.isnan(measured), listed, np.nan), classes),
            "measured, by chance": np.mean([gain_ratio(measured, c) for c in shuffled]),
            "share assumed": np.isnan(measured).mean(),
        }
    return pd.DataFrame(rows).T.sort_values("as listed", ascending=False)


def spearman_matrix(data: GeData) -> pd.DataFrame:
    table = pd.DataFrame(data.listed.examples.parameters, columns=data.listed.parameter_keys)
    return table.corr("spearman")


@dataclass(frozen=True)
class Search:
    """`subsets` has each one's accuracy in the forest, and the best ones' in the model."""

    subsets: pd.DataFrame
    frequency: "pd.Series[float]"
    spectrum_alone: float
    scored_on: int


def search(data: GeData, keys: Sequence[str], architecture: str, best: int, run: Run) -> Search:
    """Measured values only. The forest sees the tuning folds; the model is scored on the rest."""
    rows = data.measured.examples
    tuning = rows.folds < TUNING_FOLDS
    spectra = rows.values[tuning][:, ge_bands(data.measured)]
    values = pd.DataFrame(rows.parameters[tuning], columns=data.measured.parameter_keys)
    values = values.fillna(values.median()).fillna(0)
    labels, columns = rows.allowed[tuning].argmax(axis=1), values.to_numpy()
    subsets = [c for size in range(len(keys)) for c in combinations(keys, size + 1)]
    behind, quiet = [*data.arrays, run.seed, run.effort], replace(run, progress=silent, threads=1)
    forests = {
        " ".join(subset): partial(
            _out_of_bag,
            spectra,
            columns,
            values.columns.get_indexer(pd.Index(subset)),
            labels,
            quiet,
        )
        for subset in subsets
    }
    table = pd.DataFrame({"forest": run_tasks("Forests", forests, behind, run.progress)})
    table = table.sort_values("forest", ascending=False, kind="stable")
    models = {
        name: partial(_held_out, data.measured, architecture, tuple(name.split()), quiet)
        for name in ("", *table.index[:best])
    }
    scores = run_tasks("Best subsets", models, [*behind, architecture], run.progress)
    table["model"] = pd.Series(scores)
    leaders = table["model"].nlargest(max(1, best // 2)).dropna().index.str.split()
    frequency = pd.Series({key: np.mean([key in s for s in leaders]) for key in keys})
    return Search(table, frequency.sort_values(ascending=False), scores[""], int((~tuning).sum()))


def _out_of_bag(
    spectra: Floats, values: Floats, columns: np.ndarray, labels: np.ndarray, run: Run
) -> float:
    """One fit on real asteroids scores each by the trees that did not see it."""
    trees = max(30, round(100 * min(run.effort, 1)))
    forest = RandomForestClassifier(trees, oob_score=True, random_state=run.seed)
    return float(forest.fit(np.hstack([spectra, values[:, columns]]), labels).oob_score_)


def _held_out(data: TrainingSet, architecture: str, keys: tuple[str, ...], run: Run) -> float:
    data = data.with_parameters(keys)
    tuning = data.examples.folds < TUNING_FOLDS
    (members,) = recipe_of(Plan("gaia", "paper", architecture)).fit([data.only(tuning)], run)
    rest = data.examples[~tuning]
    chosen = predict(members, rest.inputs).mean(axis=0).argmax(axis=1)
    return float(rest.allowed[np.arange(len(rest)), chosen].mean())
