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
    """On the last batch of an epoch. The default recipes make it harder than real spectra."""

    number: int
    of: int
    loss: float
    accuracy: float


@dataclass(frozen=True)
class Run:
    """`effort` scales the number of steps. `together` fits all folds' networks as one."""

    seed: int = 0
    device: str = "cpu"
    effort: float = 1.0
    progress: Progress = silent
    observe: Callable[[Epoch], object] = lambda epoch: None
    together: bool = False
    threads: int = -1

    @classmethod
    def of(cls, plan: Plan, progress: Progress) -> "Run":
        if plan.device == "cuda" and not torch.cuda.is_available():
            raise ModelError("CUDA was asked for, but torch finds no usable GPU")
        on_gpu = plan.device != "cpu" and torch.cuda.is_available()
        return cls(plan.seed, "cuda" if on_gpu else "cpu", plan.effort, progress, together=on_gpu)

    def part(self, start: float, end: float, prefix: str = "") -> "Run":
        return replace(self, progress=portion(self.progress, start, end, prefix))


def gpu_name(progress: Progress = silent) -> str:
    return torch.cuda.get_device_name() if torch.cuda.is_available() else ""


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One thread makes the sums' order fixed, and is as fast as two for nets this small."""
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
