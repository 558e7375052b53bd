"""Ge et al. 2024: five models and the recommended parameters, by their protocol and by ours."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from asterview.catalog.parameters import parameters_of
from asterview.catalog.records import held_spectra
from asterview.classification.ensemble import model_inputs
from asterview.classification.scores import confusion
from asterview.progress import silent
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.gaia import is_of_known_release
from asterview.training.augmentation import with_clones
from asterview.training.examples import TrainingSet
from asterview.training.papers.checkpoints import run_tasks
from asterview.training.papers.ge_data import VISITED, GeData, as_listed
from asterview.training.plan import ARCHITECTURES, PARAMETER_SETS, Plan
from asterview.training.recipes import GE_CLONES, recipe_of
from asterview.training.run import Run
from asterview.training.validation import out_of_fold, predict

Protocol = Literal["theirs", "honest", "honest, assumed values"]
Matrix = tuple[list[str], np.ndarray]

_COMPARED = ("none", "all", "selected")
_RECOMMENDED = ("orbit-type", "with-H", "with-period", "with-albedo", "with-G")
_THEIR_FOLDS = 3
"""Of ten. They score 4,500 spectra, which fixes an accuracy to 0.4 points."""


@dataclass(frozen=True)
class GeResults:
    accuracies: pd.DataFrame
    confusions: dict[str, Matrix]
    visited: pd.DataFrame


def reproduce_ge(data: GeData, run: Run) -> GeResults:
    both: tuple[Protocol, ...] = ("theirs", "honest")
    cases: list[tuple[str, str, Protocol]] = [
        *((a, s, p) for a in ("asterrf", "a2net", "mlp") for s in _COMPARED for p in both),
        *(("asterrf", name, protocol) for name in _RECOMMENDED for protocol in both),
        ("asterrf", "selected", "honest, assumed values"),
    ]
    quiet = replace(run, progress=silent, threads=1, together=True)
    tasks = {"/".join(case): partial(_experiment, data, *case, quiet) for case in cases}
    found = run_tasks("Experiments", tasks, [*data.arrays, run.seed, run.effort], run.progress)
    rows: dict[tuple[str, str], dict[str, float]] = {}
    confusions = {}
    for (_, parameters, protocol), answers in zip(cases, found.values(), strict=True):
        truth = answers.pop("truth")
        for model, letters in answers.items():
            if parameters in _COMPARED or model == "AsterRF":
                right = np.mean(np.array(list(letters)) == np.array(list(truth)))
                rows.setdefault((model, parameters), {})[protocol] = 100 * float(right)
        if parameters == "selected" and "AsterRF" in answers and protocol in both:
            confusions[str(protocol)] = confusion(list(truth), list(answers["AsterRF"]))
    run.progress("The visited asteroids", 0, 0)
    table = (
        pd.DataFrame(rows)
        .T.rename_axis(["model", "parameters"])
        .sort_index(level=0, sort_remaining=False)
    )
    return GeResults(table, confusions, _visited(data, replace(run, progress=silent)))


def _experiment(
    data: GeData, architecture: str, parameters: str, protocol: Protocol, run: Run
) -> dict[str, str]:
    """The published classes, and each model's answers, as strings of letters."""
    chosen = data.measured if protocol == "honest" else data.listed
    chosen = chosen.with_parameters(PARAMETER_SETS[parameters])
    scored = chosen.examples
    if protocol == "theirs":
        chosen = cloned_and_shuffled(chosen, GE_CLONES, run.seed)
        scored = chosen.examples[chosen.examples.folds < _THEIR_FOLDS]
    recipe = recipe_of(Plan("gaia", "paper", architecture), cloned_already=protocol == "theirs")
    members = out_of_fold(recipe, chosen, scored.inputs, scored.folds, run)
    titles = ARCHITECTURES["gaia"]
    chances = {titles[architecture]: members[0]}
    if architecture == "asterrf":
        right = members.argmax(axis=2) == scored.allowed.argmax(axis=1)
        together = np.empty_like(members[0])
        for fold in np.unique(scored.folds):
            own = scored.folds == fold
            together[own] = np.tensordot(right[:, ~own].mean(axis=1), members[:, own], 1)
        names = (titles[name] for name in ("asternet", "forest", "asterrf"))
        chances = dict(zip(names, (*members, together), strict=True))
    classes = np.array(chosen.classes)
    answers = {name: "".join(classes[x.argmax(axis=1)]) for name, x in chances.items()}
    return {"truth": "".join(scored.truth), **answers}


def cloned_and_shuffled(data: TrainingSet, per_class: int, seed: int) -> TrainingSet:
    """The papers clone first, and then split at random: a clone's fold is not its asteroid's."""
    data = with_clones(data, per_class, np.random.default_rng(seed))
    keys = np.array([f"row {row}" for row in range(len(data.examples))])
    return replace(data, examples=replace(data.examples, asteroid=keys))


def _visited(data: GeData, run: Run) -> pd.DataFrame:
    held = held_spectra(list(map(Asteroid, VISITED)))
    spectra = [own[0] for own in held.values() if is_of_known_release(own[0])]
    if not spectra:
        return pd.DataFrame()
    asteroids, keys = [spectrum.asteroid for spectrum in spectra], PARAMETER_SETS["selected"]
    measured = parameters_of(spectra, keys)
    table = {"true": [VISITED[asteroid.number or 0] for asteroid in asteroids]}
    for name, trained, values in (
        ("values as listed", data.listed, as_listed(measured, asteroids, keys)),
        ("measured values", data.measured, measured),
    ):
        (members,) = recipe_of(Plan("gaia", "paper")).fit([trained.with_parameters(keys)], run)
        chances = predict(members, model_inputs(trained.grid.resample(spectra), values)).mean(
            axis=0
        )
        table[name] = [f"{trained.classes[row.argmax()]} {row.max():.2f}" for row in chances]
    return pd.DataFrame(table, index=pd.Index(list(map(str, asteroids)), name="asteroid"))
