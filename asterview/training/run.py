"""Where and how long a fit runs, and what it reports."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import torch

from asterview.errors import ModelError
from asterview.progress import Progress, portion, silent
from asterview.training.plan import Plan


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
        How many grow a forest, or -1 for one on each core.
    """

    seed: int = 0
    device: str = "cpu"
    effort: float = 1.0
    progress: Progress = silent
    observe: Callable[[Epoch], object] = lambda epoch: None
    together: bool = False
    threads: int = -1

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


def gpu_problem() -> str:
    """Return why the GPU cannot train, or nothing if a small computation ran on it.

    torch calls a card available even if the build has no kernels for it.
    """
    if not torch.cuda.is_available():
        return "torch finds no usable GPU"
    try:
        signals = torch.ones(2, 2, 8).cuda()
        filtered = torch.nn.functional.conv1d(signals, signals)  # Through cuDNN.
        (filtered @ filtered.mT).sum().item()  # Through cuBLAS; `item` waits for the result.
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
    """Seed torch for a block, and turn a GPU's failure in it into a `ModelError`.

    One thread makes the sums' order fixed, and is as fast as two for nets this small.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    except torch.OutOfMemoryError as error:
        raise ModelError("the GPU ran out of memory: free some, or train on the CPU") from error
    except torch.AcceleratorError as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"the GPU failed ({cause}): train on the CPU") from error
    finally:
        torch.set_num_threads(threads)
