"""Whether a training ends well when it is cancelled, or runs out of memory."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import torch

from asterview.errors import CancelledError, ModelError
from asterview.training.gpu_check.graphics_card import bytes_in_use, memory_used_up
from asterview.training.gpu_check.outcome import Outcome, Status
from asterview.training.run import Epoch, Run

Training = Callable[[Path, Run], object]
"""It trains a model, and writes it to a folder."""

# Our own choices.
_MOST_SECONDS_TO_STOP = 2
_BRIEF_EFFORT = 0.03  # Three epochs, so that there is training left after the first.


def cancelled(train: Training, folder: Path, run: Run) -> Outcome:
    """Cancel a training after its first epoch. `folder` is an empty one for it to write in."""
    asked_at: list[float] = []

    def ask(epoch: Epoch) -> None:
        asked_at.append(perf_counter())

    def progress(stage: str, done: int, total: int) -> None:
        if asked_at:
            raise CancelledError
        run.progress(stage, done, total)

    before = bytes_in_use()
    try:
        train(folder / "model", replace(run, effort=_BRIEF_EFFORT, progress=progress, observe=ask))
    except CancelledError:
        seconds = perf_counter() - asked_at[0]
    else:
        return Outcome(Status.FAILED, "the training went on to its end")
    is_clean, remains = _remains(folder, before, run)
    return Outcome.judged(
        is_clean and seconds <= _MOST_SECONDS_TO_STOP,
        f"stopped in {seconds:.2f} s (limit {_MOST_SECONDS_TO_STOP} s); {remains}",
    )


def out_of_memory(train: Training, folder: Path, run: Run) -> Outcome:
    """Train without enough of the GPU's memory, and then with it. `folder` is an empty one."""
    if run.device == "cpu":
        return Outcome(Status.NOT_RUN, "only a GPU's memory can be capped")
    run = replace(run, effort=_BRIEF_EFFORT)
    before = bytes_in_use()
    try:
        with memory_used_up():
            train(folder / "model", run)
    except ModelError as error:
        if not isinstance(error.__cause__, torch.OutOfMemoryError):
            raise
        message = str(error)
    else:
        return Outcome(Status.NOT_RUN, "torch's allocator did not apply the cap")
    is_clean, remains = _remains(folder, before, run)
    train(folder / "model", run)
    return Outcome.judged(is_clean, f'it said "{message}"; {remains}; then it trained again')


def _remains(folder: Path, bytes_before: int, run: Run) -> tuple[bool, str]:
    """Whether a stopped training left nothing behind, and what it left in words."""
    files = len(list(folder.iterdir()))
    if run.device == "cpu":
        return not files, f"{files} files left; GPU memory not checked"
    held = max(bytes_in_use() - bytes_before, 0)
    return not files and not held, f"{files} files and {held:,} bytes of GPU memory left"
