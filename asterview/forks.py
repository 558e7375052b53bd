"""A second core for work that the interpreter itself does, where threads would only queue.

Starting a new Python takes longer than such work does, so the process is forked. The copy sends its
outcome through a private pipe, as a pickle. No file is ever unpickled.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar

Outcome = TypeVar("Outcome")


def can_fork() -> bool:
    """Return whether there is a second core, and a copy of this process is safe to run on it.

    Another thread might hold a lock that the copy needs, and macOS's libraries forbid forking.
    """
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    return len(list(Path("/proc/self/task").glob("*"))) == 1


def in_two_processes(
    here: Callable[[], Outcome], in_a_copy: Callable[[], Outcome]
) -> tuple[Outcome, Outcome]:
    """Return the outcomes of two functions that run at once, if `can_fork` allows it.

    What the second changes is lost with the copy. If it fails there, it is called here, so that its
    error is raised as usual.
    """
    reading_end, writing_end = os.pipe()
    with os.fdopen(reading_end, "rb") as pipe:
        try:
            copy = os.fork()
        except OSError:  # The system has no room for another process.
            os.close(writing_end)
            return here(), in_a_copy()
        if copy == 0:
            pipe.close()
            _send_and_exit(in_a_copy, writing_end)
        os.close(writing_end)
        try:
            first = here()
            with suppress(EOFError, pickle.UnpicklingError):
                return first, pickle.load(pipe)
        finally:
            _stop(copy)
    return first, in_a_copy()


def _send_and_exit(function: Callable[[], object], writing_end: int) -> NoReturn:
    try:
        # It is pickled whole before any is sent, since the other end may not be reading yet.
        content = pickle.dumps(function(), pickle.HIGHEST_PROTOCOL)
        with os.fdopen(writing_end, "wb") as pipe:
            pipe.write(content)
    finally:
        os._exit(0)  # Without the original's exit handlers, or its unwritten output.


def _stop(process: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # A program may reap its children itself.
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
