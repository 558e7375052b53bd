"""The first step of Ge et al.'s selection of parameters: what each says of the class."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from asterview.spectra.spectrum import Floats
from asterview.training.papers.ge_data import GeData

# Our own choices.
_BINS = 10
_FEWEST_FOR_A_RATIO = 30
_SHUFFLES = 20
_LEAST_ENTROPY = 1e-9


def gain_ratio(values: Floats, classes: NDArray[np.str_]) -> float:
    """Return the information gain ratio of the known values, or NaN if they are too few.

    They go into ten bins of equal count, unless there are few distinct ones.
    """
    known = np.isfinite(values)
    values = values[known]
    edges = np.unique(values)
    if len(values) < _FEWEST_FOR_A_RATIO or len(edges) < 2:
        return np.nan
    if len(edges) > _BINS + 1:
        inner_quantiles = np.linspace(0, 1, _BINS + 1)[1:-1]
        edges = np.unique(np.quantile(values, inner_quantiles))
    bins = np.digitize(values, edges)
    gain = mutual_info_score(classes[known], bins)
    return float(gain / max(entropy(np.bincount(bins)), _LEAST_ENTROPY))


def gain_ratios(data: GeData) -> pd.DataFrame:
    """Return each parameter's ratio as the LCDB lists it, and for assumed and measured values."""
    classes = data.listed.examples.truth
    # Few values make a ratio larger, and shuffled classes show by how much.
    shuffles = np.random.default_rng(0).permuted(np.tile(classes, (_SHUFFLES, 1)), axis=1)
    rows = {}
    for column, key in enumerate(data.listed.parameter_keys):
        listed = data.listed.examples.parameters[:, column]
        measured = data.measured.examples.parameters[:, column]
        is_assumed = np.isnan(measured)
        by_chance = [gain_ratio(measured, shuffled) for shuffled in shuffles]
        rows[key] = {
            "as listed": gain_ratio(listed, classes),
            "measured": gain_ratio(measured, classes),
            "assumed": gain_ratio(np.where(is_assumed, listed, np.nan), classes),
            "measured, by chance": np.mean(by_chance),
            "share assumed": is_assumed.mean(),
        }
    return pd.DataFrame(rows).T.sort_values("as listed", ascending=False)


def spearman_matrix(data: GeData) -> pd.DataFrame:
    """Return the rank correlation of each pair of parameters, as the LCDB lists them."""
    table = pd.DataFrame(data.listed.examples.parameters, columns=data.listed.parameter_keys)
    return table.corr("spearman")
