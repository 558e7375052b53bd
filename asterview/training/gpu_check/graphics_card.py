"""The graphics card: what it is, and the memory that this process takes on it."""

import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from asterview import __version__
from asterview.training.run import gpu_problem
from asterview.training.torch_builds import driver_version

_GIGABYTE = 1024**3
_NEXT_TO_NO_MEMORY = 1e-6  # As a share of the card's: less than the 2 MB that torch takes at once.


def equipment() -> list[tuple[str, str]]:
    """Return the card, the driver and the versions, each after its title."""
    problem = gpu_problem()
    if problem:
        card = f"none: {problem}"
    else:
        properties = torch.cuda.get_device_properties(torch.cuda.current_device())
        card = (
            f"{properties.name}, {properties.total_memory / _GIGABYTE:.0f} GB, "
            f"compute capability {properties.major}.{properties.minor}"
        )
    return [
        ("GPU", card),
        ("Driver", driver_version() or "none found"),
        ("torch", f"{torch.__version__}, CUDA {torch.version.cuda or 'not included'}"),
        ("AsterView", f"{__version__} on {platform.system()}, with {os.cpu_count()} CPU cores"),
    ]


def bytes_in_use() -> int:
    """Return how much of the card's memory is held by this process's tensors."""
    gc.collect()
    return torch.cuda.memory_allocated()


@contextmanager
def memory_used_up() -> Iterator[None]:
    """Deny this process any more of the card's memory, for a block. Other programs keep theirs."""
    gc.collect()
    torch.cuda.empty_cache()  # The cap does not apply to memory that torch has kept for reuse.
    share = torch.cuda.get_per_process_memory_fraction()
    torch.cuda.set_per_process_memory_fraction(_NEXT_TO_NO_MEMORY)
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(share)
