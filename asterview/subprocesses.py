"""Run a function in a process of its own, where it cannot hold up or bring down the window.

multiprocessing pickles what passes between the two. That is safe here, since the pipe is private
and both ends are this program. No file, and nothing from a service, is ever unpickled.
"""

import gc
import io
import multiprocessing
import os
import signal
import sys
import traceback
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from threading import Lock, Thread
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from asterview.errors import AsterViewError, cause_of
from asterview.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

P = ParamSpec("P")
T = TypeVar("T")
E = TypeVar("E")

_SECONDS_TO_TIDY_UP = 0.6
_SECONDS_BETWEEN_REPORTS = 0.05


class _Message(Enum):
    PROGRESS = auto()
    EVENT = auto()
    RESULT = auto()
    ERROR = auto()  # Written for the user.
    FAULT = auto()  # A traceback.


def run_apart(
    task: Callable[Concatenate[Progress, P], T],
    progress: Progress,
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """Return the result of `task(progress, *args, **kwargs)`, called in a new process.

    The task is a function at the top level of a module. If `progress` raises, or if this process
    dies, the task is interrupted and has a moment to tidy up.

    Raises
    ------
    AsterViewError
        If the task raised one or an `OSError`, or if its process was killed.
    RuntimeError
        With the traceback of any other exception.
    """
    result: T = _supervise(partial(task, **kwargs), args, progress, None)
    return result


def run_apart_with_events(
    task: Callable[Concatenate[Progress, Callable[[E], None], P], T],
    progress: Progress,
    on_event: Callable[[E], object],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """Do as `run_apart` does, for a task whose second argument passes events to `on_event`."""
    result: T = _supervise(partial(task, **kwargs), args, progress, on_event)
    return result


def _supervise(
    task: Callable[..., Any],
    args: tuple[Any, ...],
    progress: Progress,
    on_event: Callable[[Any], object] | None,
) -> Any:
    with _started_child() as (child, pipe):
        with suppress(OSError):  # If the child is gone already, `_receive` says so.
            pipe.send((task, args, on_event is not None))
        latest = ("Starting", 0, 0)
        while True:
            progress(*latest)  # Even with no news, since this is how a cancel is noticed.
            if not wait([pipe, child.sentinel], _SECONDS_BETWEEN_REPORTS):
                continue
            kind, content = _receive(pipe)
            if kind is _Message.RESULT:
                return content
            if kind is _Message.ERROR:
                raise AsterViewError(content)
            if kind is _Message.FAULT:
                raise RuntimeError(content)
            if kind is _Message.PROGRESS:
                latest = content
            elif on_event:
                on_event(content)


@contextmanager
def _started_child() -> Iterator[tuple[BaseProcess, "Connection"]]:
    # Otherwise a `random.py` among the user's files would replace Python's as the child starts.
    os.environ["PYTHONSAFEPATH"] = "1"
    # The child runs the same executable, so a program with no console starts none on Windows.
    context = multiprocessing.get_context("spawn")
    pipe, childs_end = context.Pipe()
    child = context.Process(target=_serve, args=(childs_end,), daemon=True)
    with childs_end:
        child.start()
    try:
        yield child, pipe
    finally:
        pipe.close()  # The child stops when this closes, as it also does if we crash.
        child.join(_SECONDS_TO_TIDY_UP)
        child.kill()
        child.join()


def _receive(pipe: "Connection") -> tuple[_Message, Any]:
    with suppress(EOFError, OSError):
        if pipe.poll():
            kind, content = pipe.recv()
            return kind, content
    raise AsterViewError("the work was stopped from outside, perhaps for lack of memory")


class _Reporter:
    """The child's way of speaking to its parent, from any thread."""

    def __init__(self, pipe: "Connection") -> None:
        self._pipe = pipe
        self._lock = Lock()
        self._stage = ""
        self._reported_at = 0.0

    def send(self, kind: _Message, content: Any) -> None:
        # Once the parent has hung up, `_stop_with_parent` ends the work.
        with self._lock, suppress(OSError):
            self._pipe.send((kind, content))

    def progress(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage or monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._stage = stage
            self._reported_at = monotonic()
            self.send(_Message.PROGRESS, (stage, done, total))

    def event(self, event: Any) -> None:
        self.send(_Message.EVENT, event)


def _serve(pipe: "Connection") -> None:
    """The child's side."""
    reporter = _Reporter(pipe)
    try:
        _prepare_child()
        task, args, has_events = pipe.recv()
        Thread(target=_stop_with_parent, args=(pipe,), daemon=True).start()
        if has_events:
            args = (reporter.event, *args)
        reporter.send(_Message.RESULT, task(reporter.progress, *args))
    except AsterViewError as error:
        reporter.send(_Message.ERROR, str(error))
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        reporter.send(_Message.ERROR, subject + cause_of(error))
    except Exception:
        reporter.send(_Message.FAULT, traceback.format_exc())
    finally:
        os._exit(0)  # Quietly after an interrupt too, and without waiting for any library.


def _prepare_child() -> None:
    if sys.platform != "win32":
        os.nice(5)  # The window comes first.
    # Libraries expect both streams, and a Windows program with no console has neither.
    sys.stdout = sys.stderr = sys.stderr or io.StringIO()
    # `interrupt_main` does nothing in a process that inherited an order to ignore interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(100_000, 20, 1000)  # Spares walking the libraries again and again.


def _stop_with_parent(pipe: "Connection") -> None:
    # Standard input cannot serve here: on Windows, a thread that is reading it makes the import of
    # numpy hang (numpy issue 24290).
    wait([pipe])
    interrupt_main()
    sleep(2 * _SECONDS_TO_TIDY_UP)  # A library may swallow the interrupt.
    os._exit(0)
