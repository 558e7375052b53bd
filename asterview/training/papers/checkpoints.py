"""Checkpoints: the results of many long tasks, kept so that a stopped run can go on."""

import hashlib
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from asterview import __version__, folders
from asterview.progress import Progress

_ALL_CORES = -1


def run_tasks(
    stage: str, tasks: Mapping[str, Callable[[], Any]], behind: list[Any], progress: Progress
) -> dict[str, Any]:
    """Return the result of each task by its name. Those that an earlier run finished are kept.

    Parameters
    ----------
    stage
        What the progress calls the tasks.
    tasks
        Functions whose results can be stored as JSON.
    behind
        Whatever the results depend on, besides the tasks' names.
    """
    path = _checkpoint_file(stage, behind)
    path.parent.mkdir(parents=True, exist_ok=True)
    done: dict[str, Any] = {}
    with path.open("a+", encoding="utf-8", buffering=1) as record:
        record.seek(0)
        for line in record.readlines():
            with suppress(ValueError):  # A kill may have cut a line short.
                done.update(json.loads(line))
        record.write("\n")
        due = [delayed(_named)(name, task) for name, task in tasks.items() if name not in done]
        finished = len(tasks) - len(due)
        progress(stage, finished, len(tasks))
        # joblib's processes would start a frozen program again from its beginning.
        processes = 1 if getattr(sys, "frozen", False) else _ALL_CORES
        for result in Parallel(processes, return_as="generator_unordered")(due):
            record.write(json.dumps(result) + "\n")
            done.update(result)
            finished += 1
            progress(stage, finished, len(tasks))
    return {name: done[name] for name in tasks}


def _checkpoint_file(stage: str, behind: list[Any]) -> Path:
    digest = hashlib.sha256(f"{__version__} {stage}".encode())
    for part in behind:
        digest.update(np.asarray(part).tobytes())
    return folders.user_cache() / "experiments" / f"{digest.hexdigest()[:20]}.jsonl"


def _named(name: str, task: Callable[[], Any]) -> dict[str, Any]:
    return {name: task()}
