"""Luo et al. 2023: five voting networks on SMASS II and S3OS2, by their protocol and by ours."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asterview.classification.ensemble import combine
from asterview.classification.scores import confusion
from asterview.training.papers.ge import Matrix, cloned_and_shuffled
from asterview.training.plan import Plan
from asterview.training.recipes import LUO_CLONES, recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from asterview.training.validation import out_of_fold, predict

_TRAINING_FOLDS = 8  # Their split is 4:1.


@dataclass(frozen=True)
class LuoResults:
    accuracies: pd.DataFrame
    confusions: dict[str, Matrix]


def reproduce_luo(run: Run) -> LuoResults:
    plan = Plan("visible", "paper")
    everything = training_set(plan)
    data, rows = recipe_of(plan).select(everything), everything.examples
    scored = rows[np.isin(rows.survey, ("smass2", "s3os2")) & np.isin(rows.truth, data.classes)]

    cloned = cloned_and_shuffled(data, LUO_CLONES, run.seed)
    training = cloned.only(cloned.examples.folds < _TRAINING_FOLDS)
    (theirs,) = recipe_of(plan, cloned_already=True).fit([training], run.part(0, 0.1))
    members = {
        "theirs": predict(theirs, scored.inputs),
        "honest": out_of_fold(recipe_of(plan), data, scored.inputs, scored.folds, run.part(0.1, 1)),
    }
    table: dict[tuple[str, int], dict[str, float]] = {}
    confusions = {}
    for protocol, votes in members.items():
        chosen = np.array(data.classes)[combine(votes, [1] * len(votes), "vote").argmax(axis=1)]
        for survey, title in (("smass2", "SMASS II"), ("s3os2", "S3OS2")):
            if (own := scored.survey == survey).any():
                right = float(np.mean(chosen[own] == scored.truth[own]))
                table.setdefault((title, int(own.sum())), {})[protocol] = 100 * right
        own = scored.survey == "smass2"
        confusions[protocol] = confusion(scored.truth[own].tolist(), chosen[own].tolist())
    return LuoResults(pd.DataFrame(table).T.rename_axis(["test", "spectra"]), confusions)
