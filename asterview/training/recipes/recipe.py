"""What a recipe is, and how it is carried out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from torch import nn

from asterview.classification.priors import Priors
from asterview.training import prior_fit
from asterview.training.examples import Examples, Inputs, TrainingSet
from asterview.training.forest import Forest
from asterview.training.network_fit import Batchable, Fitted, Networks, Schedule, fit_networks
from asterview.training.run import Run, repeatable

_NETWORKS_SHARE_BESIDE_A_FOREST = 0.65  # Of the progress bar.


@dataclass(frozen=True)
class Untrained:
    """One model, ready to be fitted. It has networks, a way to grow a forest, or both.

    One that has a `pupil` is only a teacher: that function makes the real model from its fitted
    networks.
    """

    rows: Batchable
    augment: nn.Module
    networks: Networks | None
    schedule: Schedule
    grow_forest: Callable[[Run], Forest] | None = None
    pupil: Callable[[Networks], "Untrained"] | None = None


@dataclass(frozen=True)
class Recipe:
    """A way to make a model from a training set.

    Attributes
    ----------
    title
        The model's title in its card.
    prepare
        Builds the model that is to be fitted to a set.
    select
        Narrows the kind's training set to the rows and classes that are learned from.
    combine
        How the members' probabilities become one answer.
    calibrated
        Whether cross-validation fits a temperature.
    least_temperature
        The lowest that it may fit. With 1, calibration never makes the members surer.
    subclass_temperature
        That of the card.
    with_priors
        Whether the members see the spectrum alone, and the albedo and the orbit count as priors.
        The set's parameters are then for `prior_fit.py`, and `prepare` must leave them out.
    fit_priors
        Makes those priors, from the members, their set and a seed.
    """

    title: str
    prepare: Callable[[TrainingSet, Run], Untrained]
    select: Callable[[TrainingSet], TrainingSet] = lambda data: data
    combine: Literal["mean", "vote"] = "mean"
    calibrated: bool = True
    with_priors: bool = False
    least_temperature: float = 0
    subclass_temperature: float = 1
    fit_priors: Callable[[Sequence[Fitted], TrainingSet, int], Priors] = prior_fit.fit_priors

    def inputs_of(self, examples: Examples) -> Inputs:
        """Return rows as the recipe's members take them."""
        return examples.spectrum_inputs if self.with_priors else examples.inputs

    def fit(self, sets: Sequence[TrainingSet], run: Run) -> list[list[Fitted]]:
        """Return the members of one model for each set. All their networks train as one."""
        with repeatable(run.seed):
            models = _taught([self.prepare(data, run) for data in sets], run.part(0, 0))
            first = models[0]
            networks = [model.networks for model in models if model.networks]
            networks_share = 0.0
            if networks:
                networks_share = _NETWORKS_SHARE_BESIDE_A_FOREST if first.grow_forest else 1.0
                rows = [model.rows for model in models]
                networks_run = run.part(0, networks_share)
                fit_networks(networks, rows, first.augment, first.schedule, networks_run)

            edges = np.linspace(networks_share, 1, len(models) + 1)
            fitted = []
            for model, start, end in zip(models, edges[:-1], edges[1:], strict=True):
                members: list[Fitted] = []
                if model.networks:
                    members.append(model.networks)
                if model.grow_forest:
                    members.append(model.grow_forest(run.part(start, end)))
                fitted.append(members)
        return fitted


def _taught(models: list[Untrained], run: Run) -> list[Untrained]:
    """Fit all the teachers as one, and return the models with their pupils in their place."""
    teachers = []
    networks = []
    lessons = {}
    for position, model in enumerate(models):
        if model.networks and model.pupil:
            teachers.append(model)
            networks.append(model.networks)
            lessons[position] = partial(model.pupil, model.networks)
    if not teachers:
        return models
    rows = [teacher.rows for teacher in teachers]
    unobserved = replace(run, observe=lambda epoch: None)
    fit_networks(networks, rows, teachers[0].augment, teachers[0].schedule, unobserved)
    made = run.side_by_side("Labelling the catalogue", list(lessons.values()))
    pupils = dict(zip(lessons, made, strict=True))
    return [pupils.get(position, model) for position, model in enumerate(models)]


def batchable(data: TrainingSet, balance: float = 0.0, least_size: float = 1) -> Batchable:
    """Return a training set as a member sees it.

    `balance` runs from 0, classes as common as they are, to 1, all equally common. The rows of a
    class that is smaller than `least_size` are favoured no more than those of a class of that size.
    """
    examples = data.examples
    shares = examples.label_shares
    class_sizes = np.maximum(examples.weight @ shares, least_size)
    weights = examples.weight * (shares @ class_sizes**-balance)
    return Batchable(examples.inputs, examples.allowed, weights, data.membership)
