"""Where and how long a fit runs, and what it reports."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

import torch

from asterview.errors import ModelError
from asterview.progress import Progress, portion, silent
from asterview.training.plan import Plan

T = TypeVar("T")


@dataclass(frozen=True)
class Epoch:
    """The loss and accuracy on the last batch of an epoch, whose `number` is one `of` so many.

    The default recipes make that batch harder than real spectra.
    """

    number: int
    of: int
    loss: float
    accuracy: float


@dataclass(frozen=True)
class Run:
    """The circumstances of a fit.

    Attributes
    ----------
    effort
        A factor on the number of steps.
    progress, observe
        They are told of the steps, and of the end of each epoch.
    together
        Whether the networks of all folds are fitted as one.
    threads
        How many share the work that stays on the CPU, or -1 for one on each core.
    timed
        It is told how many seconds each fit of networks took.
    """

    seed: int = 0
    device: str = "cpu"
    effort: float = 1.0
    progress: Progress = silent
    observe: Callable[[Epoch], object] = lambda epoch: None
    together: bool = False
    threads: int = -1
    timed: Callable[[float], object] = lambda seconds: None

    @classmethod
    def of(
        cls, plan: Plan, progress: Progress, note: Callable[[str], object] = lambda text: None
    ) -> "Run":
        """Return the run that a plan asks for. `note` is told if `auto` falls back to the CPU.

        Raises
        ------
        ModelError
            If the plan asks for CUDA, and no GPU works.
        """
        if plan.device != "cpu":
            problem = gpu_problem()
            if not problem:
                return cls(plan.seed, "cuda", plan.effort, progress, together=True)
            if plan.device == "cuda":
                raise ModelError(f"CUDA was asked for, but {problem}")
            note(f"training on the CPU, because {problem}")
        _hide_gpu()
        return cls(plan.seed, "cpu", plan.effort, progress)

    def part(self, start: float, end: float, prefix: str = "") -> "Run":
        """Return the same run, with its progress shown between two shares of the whole."""
        return replace(self, progress=portion(self.progress, start, end, prefix))

    def side_by_side(self, stage: str, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """Return the results of one task for each fold, run on several cores of the CPU.

        The tasks must not draw from torch's random numbers, which all threads share.
        """
        threads = self.threads if self.threads > 0 else os.cpu_count() or 1
        if threads == 1 or len(tasks) == 1:
            return [task() for task in tasks]
        with _one_torch_thread():
            pool = ThreadPoolExecutor(threads)
            try:
                results = []
                for done, future in enumerate([pool.submit(task) for task in tasks]):
                    self.progress(stage, done, len(tasks))
                    results.append(future.result())
                return results
            finally:
                pool.shutdown(cancel_futures=True)


def gpu_problem() -> str:
    """Return why the GPU cannot train, or nothing if a small computation ran on it.

    torch calls a card available even if the build has no kernels for it.
    """
    if not torch.cuda.is_available():
        if torch.version.cuda is None:
            return "this build of torch has no CUDA"
        return "torch finds no usable GPU"
    try:
        # The networks need cuBLAS, which starts once more for gradients, and nothing of cuDNN.
        weights = torch.ones(2, 8, 8).cuda().requires_grad_()
        (gradient,) = torch.autograd.grad((weights @ weights).square().sum(), weights)
        gradient.sum().item()  # It waits for the result.
    except Exception as error:  # A driver, a library and torch itself each raise their own.
        cause = str(error).strip().partition("\n")[0]
        return f"the GPU failed a trial computation ({cause})"
    return ""


def _hide_gpu() -> None:
    """Keep torch off the GPU for the rest of this process.

    Its optimisers call into any card that it finds available, even for a fit on the CPU, and so
    fail with that card. CUDA_VISIBLE_DEVICES comes too late once the card has been tried.
    """
    torch.cuda.is_available = lambda: False


def gpu_name(progress: Progress = silent) -> str:
    """Return the name of the GPU that training would use, or nothing if none works."""
    return "" if gpu_problem() else torch.cuda.get_device_name()


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Seed torch for a block, and turn a GPU's failure in it into a `ModelError`."""
    try:
        with _one_torch_thread(), torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    except torch.OutOfMemoryError as error:
        raise ModelError("the GPU ran out of memory: free some, or train on the CPU") from error
    except torch.AcceleratorError as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"the GPU failed ({cause}): train on the CPU") from error


@contextmanager
def _one_torch_thread() -> Iterator[None]:
    """One thread makes the sums' order fixed, and is as fast as two for nets this small."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
