"""The time that cross-validation takes, with the folds together and one by one."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from asterview.classification.card import Trial
from asterview.training.examples import TrainingSet
from asterview.training.gpu_check.outcome import Outcome, Status
from asterview.training.recipes.recipe import Recipe
from asterview.training.run import Run
from asterview.training.trial_set import TrialSet
from asterview.training.validation import cross_validate

_TARGET_SPEED_UP = 5  # The project's own goal.


class Timed(NamedTuple):
    """A cross-validation's tests, its whole time, and the part of it that trained networks."""

    trials: list[Trial]
    seconds: float
    network_seconds: float


def timed_validation(
    recipe: Recipe, data: TrainingSet, trials: Sequence[TrialSet], run: Run
) -> Timed:
    """Cross-validate a recipe, and return its tests with the times."""
    fits: list[float] = []
    started = perf_counter()
    found = cross_validate(recipe, data, trials, replace(run, timed=fits.append))
    return Timed(found.trials, perf_counter() - started, sum(fits))


def speed_up(together: Timed, one_by_one: Timed, run: Run) -> Outcome:
    """Compare the whole times with the target, which is for a GPU and a training of full length."""
    ratio = one_by_one.seconds / together.seconds
    network_ratio = one_by_one.network_seconds / together.network_seconds
    figures = (
        f"{together.seconds:.1f} s together, {one_by_one.seconds:.1f} s one by one: "
        f"{ratio:.1f} times as fast; the networks alone {together.network_seconds:.1f} s and "
        f"{one_by_one.network_seconds:.1f} s: {network_ratio:.1f} times"
    )
    if run.device == "cpu" or run.effort < 1:
        return Outcome(Status.NOT_RUN, f"a verdict needs a GPU and all epochs: {figures}")
    return Outcome.judged(ratio >= _TARGET_SPEED_UP, f"{figures} (target {_TARGET_SPEED_UP})")
