"""The checks of one kind of model, in their order, and the work that they share."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter

from asterview.classification.model import Model
from asterview.classification.specification import specification_of
from asterview.errors import AsterViewError, DataError
from asterview.progress import Progress, prefixed
from asterview.spectra.spectrum import Floats
from asterview.training.examples import TUNING_FOLDS, Examples
from asterview.training.gpu_check import agreement, interruptions
from asterview.training.gpu_check.outcome import Outcome, Status
from asterview.training.gpu_check.timing import Timed, speed_up, timed_validation
from asterview.training.network_fit import Fitted, predict
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.trainer import train_on
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets

_NEEDS_A_MODEL = Outcome(Status.NOT_RUN, "it needs the training to have passed")
# After one epoch, models from two seeds can differ by more than the limits allow.
_FEWEST_EPOCHS_TO_COMPARE = 10


class _Checks:
    """One kind's data, and what its earlier checks made for the later ones.

    Models learn from the tuning folds, and are compared on the tests' spectra in the others.
    """

    def __init__(self, plan: Plan, scratch: Path) -> None:
        self._plan = plan
        self._scratch = scratch
        self._recipe = recipe_of(plan)
        self._data = training_set(plan)
        self._learned = self._data.only(self._data.examples.folds < TUNING_FOLDS)
        self._trials = trial_sets(plan.kind, self._data)
        tested = Examples.joined([trial.examples for trial in self._trials])
        self._unseen = tested[tested.folds >= TUNING_FOLDS]
        self._inputs = self._recipe.inputs_of(self._unseen)
        self._train = partial(train_on, self._learned, plan)
        self._members: list[Fitted] = []
        self._exported: Floats | None = None
        self._timings: tuple[Timed, Timed] | None = None

    def training(self, run: Run) -> Outcome:
        folder = self._empty_folder() / "model"
        fits: list[float] = []
        started = perf_counter()
        self._members = self._train(folder, replace(run, timed=fits.append))
        seconds = perf_counter() - started
        model = Model(folder)
        self._exported = model.run_members(self._unseen.resampled, self._unseen.parameters)
        figures = f"{len(model.trained_on):,} asteroids in {seconds:.1f} s"
        return Outcome(Status.PASSED, f"{figures}, of which the networks took {sum(fits):.1f} s")

    def export(self, run: Run) -> Outcome:
        if self._exported is None:
            return _NEEDS_A_MODEL
        return agreement.export_agreement(self._members, self._inputs, self._exported, run.device)

    def against_the_cpu(self, run: Run) -> Outcome:
        if self._exported is None:
            return _NEEDS_A_MODEL
        answers = []
        for number in (1, 2):
            part = run.part((number - 1) / 2, number / 2)
            on_cpu = replace(part, device="cpu", seed=run.seed + number, together=False)
            (members,) = self._recipe.fit([self._learned], on_cpu)
            answers.append(predict(members, self._inputs))
        return self._if_long_enough(agreement.cpu_agreement(self._exported, *answers))

    def cancelling(self, run: Run) -> Outcome:
        if self._exported is None:
            return _NEEDS_A_MODEL
        return interruptions.cancelled(self._train, self._empty_folder(), run)

    def out_of_memory(self, run: Run) -> Outcome:
        if self._exported is None:
            return _NEEDS_A_MODEL
        return interruptions.out_of_memory(self._train, self._empty_folder(), run)

    def cross_validation(self, run: Run) -> Outcome:
        validate = partial(timed_validation, self._recipe, self._data, self._trials)
        together = validate(replace(run.part(0, 0.5), together=True))
        one_by_one = validate(replace(run.part(0.5, 1), together=False))
        self._timings = together, one_by_one
        headline = specification_of(self._plan.kind).headline_trial
        pairs = zip(together.trials, one_by_one.trials, strict=True)
        compared = min(pairs, key=lambda pair: pair[0].key != headline)  # Or else the first.
        return self._if_long_enough(agreement.fold_agreement(*compared))

    def speed(self, run: Run) -> Outcome:
        if self._timings is None:
            return Outcome(Status.NOT_RUN, "it needs the cross-validation to have finished")
        return speed_up(*self._timings, run)

    def _if_long_enough(self, comparison: Outcome) -> Outcome:
        if 0 < self._plan.epochs < _FEWEST_EPOCHS_TO_COMPARE:
            reason = f"a verdict needs {_FEWEST_EPOCHS_TO_COMPARE} epochs"
            return Outcome(Status.NOT_RUN, f"{reason}: {comparison.figures}")
        return comparison

    def _empty_folder(self) -> Path:
        return Path(mkdtemp(dir=self._scratch))


_CHECKS: dict[str, Callable[[_Checks, Run], Outcome]] = {
    "training": _Checks.training,
    "export": _Checks.export,
    "against the CPU": _Checks.against_the_cpu,
    "cancelling": _Checks.cancelling,
    "out of memory": _Checks.out_of_memory,
    "cross-validation": _Checks.cross_validation,
    "speed": _Checks.speed,
}


def check_kind(
    plan: Plan, progress: Progress, note: Callable[[str], object]
) -> Iterator[tuple[str, Outcome]]:
    """Yield the name and the outcome of each check. Models are written to a temporary folder.

    An error fails its check, and `note` is told each line of its traceback if it was unforeseen.

    Raises
    ------
    ModelError
        If the plan asks for CUDA, and no GPU works.
    """
    run = Run.of(plan, progress)
    with TemporaryDirectory() as scratch:
        progress("Reading the training data", 0, 0)
        try:
            checks = _Checks(plan, Path(scratch))
        except DataError as error:
            yield "all checks", Outcome(Status.NOT_RUN, str(error))
            return
        for name, check in _CHECKS.items():
            try:
                outcome = check(checks, replace(run, progress=prefixed(progress, name)))
            except AsterViewError as error:
                outcome = Outcome(Status.FAILED, str(error))
            except Exception as error:  # To find such faults is what the checks are for.
                for line in traceback.format_exc().splitlines():
                    note(line)
                cause = str(error).strip().partition("\n")[0]
                outcome = Outcome(Status.FAILED, f"{type(error).__name__}: {cause}")
            yield name, outcome
