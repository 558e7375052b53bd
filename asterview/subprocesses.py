"""Run a function in a process of its own, where it cannot hold up or bring down the window.

Only JSON passes between the two: the arguments, the progress, and the result or the error.
"""

import json
import os
import subprocess
import sys
import traceback
from _thread import interrupt_main
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from importlib import import_module
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic, sleep
from typing import IO, Any

from asterview.errors import AsterViewError, cause_of
from asterview.progress import Progress

FLAG = "--worker"
_SECONDS_TO_TIDY_UP = 0.6
_SECONDS_BETWEEN_REPORTS = 0.05


def run_apart(
    function: str, progress: Progress, on_event: Callable[[Any], None] | None = None, **given: Any
) -> Any:
    """Call `package.module:function` with `progress` and `given`. Dataclasses come back as dicts.

    With `on_event`, the function also gets `emit`, and whatever it emits is passed on.
    """
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "asterview"]
    with subprocess.Popen(
        [sys.executable, *program, FLAG],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if sys.__stderr__ else subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        assert child.stdin and child.stdout
        lines: SimpleQueue[bytes] = SimpleQueue()
        reader = Thread(target=_relay, args=(child.stdout, lines))
        reader.start()
        try:
            child.stdin.write(json.dumps([function, given, bool(on_event)]).encode() + b"\n")
            child.stdin.flush()
            return _follow(lines, progress, on_event or print)
        finally:
            child.stdin.close()  # The child stops when this closes, as it does if we crash.
            try:
                child.wait(_SECONDS_TO_TIDY_UP)
            except subprocess.TimeoutExpired:
                child.kill()
            reader.join()


def _relay(stream: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    for line in stream:
        lines.put(line)
    lines.put(b"")


def _follow(lines: SimpleQueue[bytes], progress: Progress, on_event: Callable[[Any], None]) -> Any:
    latest: Any = ["Starting", 0, 0]
    while True:
        progress(*latest)
        try:
            line = lines.get(timeout=_SECONDS_BETWEEN_REPORTS)
        except Empty:
            continue
        if not line.endswith(b"\n"):
            raise AsterViewError("the work was stopped from outside, perhaps for lack of memory")
        kind, content = json.loads(line)
        if kind == "result":
            return content
        if kind == "error":
            raise AsterViewError(content)
        if kind == "fault":
            raise RuntimeError(content)
        if kind == "event":
            on_event(content)
        else:
            latest = content


def serve() -> None:
    """The child's side."""
    if hasattr(os, "nice"):
        os.nice(5)  # The window comes first.
    channel = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # Whatever a library prints must stay out of the messages.
    parent = os.fdopen(os.dup(0), "rb")
    function, given, emits = json.loads(parent.readline())
    Thread(target=_stop_with, args=(parent,), daemon=True).start()
    last = ("", 0.0)

    def send(kind: str, content: Any) -> None:
        print(json.dumps([kind, content], default=_plain), file=channel, flush=True)

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last
        if stage != last[0] or monotonic() - last[1] > _SECONDS_BETWEEN_REPORTS:
            last = stage, monotonic()
            send("progress", [stage, done, total])

    try:
        module, _, name = function.partition(":")
        extra = {"emit": lambda event: send("event", event)} if emits else {}
        send("result", getattr(import_module(module), name)(progress=progress, **given, **extra))
    except AsterViewError as error:
        send("error", str(error))
    except OSError as error:
        send("error", f"{error.filename}: {cause_of(error)}")
    except Exception:
        send("fault", traceback.format_exc())
    finally:
        os._exit(0)  # Quietly after an interrupt too, and without waiting for any library.


def _stop_with(parent: IO[bytes]) -> None:
    parent.read()
    interrupt_main()
    sleep(2 * _SECONDS_TO_TIDY_UP)  # A library may swallow the interrupt.
    os._exit(0)


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)
