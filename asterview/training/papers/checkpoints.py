"""Run many long tasks on all cores, and keep each result, so that a stopped run can go on."""

import hashlib
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from asterview import __version__, folders
from asterview.progress import Progress


def run_tasks(
    stage: str, tasks: Mapping[str, Callable[[], Any]], behind: list[Any], progress: Progress
) -> dict[str, Any]:
    """`behind` holds whatever the results depend on, besides the tasks' names."""
    digest = hashlib.sha256(f"{__version__} {stage}".encode())
    for part in behind:
        digest.update(np.asarray(part).tobytes())
    path = folders.user_cache() / "experiments" / f"{digest.hexdigest()[:20]}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    done: dict[str, Any] = {}
    with path.open("a+", encoding="utf-8", buffering=1) as record:
        record.seek(0)
        for line in record.readlines():
            with suppress(ValueError):  # A kill may have cut a line short.
                done.update(json.loads(line))
        record.write("\n")
        progress(stage, len(done.keys() & tasks.keys()), len(tasks))
        # joblib's processes would start a frozen program again from its beginning.
        jobs = 1 if getattr(sys, "frozen", False) else -1
        due = [delayed(_named)(name, task) for name, task in tasks.items() if name not in done]
        for count, result in enumerate(Parallel(jobs, return_as="generator_unordered")(due), 1):
            record.write(json.dumps(result) + "\n")
            done.update(result)
            progress(stage, len(tasks) - len(due) + count, len(tasks))
    return {name: done[name] for name in tasks}


def _named(name: str, task: Callable[[], Any]) -> dict[str, Any]:
    return {name: task()}
