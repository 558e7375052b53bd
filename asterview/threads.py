"""A few threads for work that is mostly done outside the interpreter, as numpy's is."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_THREADS = 4  # Our choice. More would only wait for the interpreter, and take memory.


def in_threads(
    function: Callable[[Item], Outcome], items: Iterable[Item]
) -> Generator[Outcome, None, None]:
    """Yield what `map` would, while threads work on the next few items.

    The items are taken in the caller's thread. The threads end when the iterator is used up or
    closed, or raises what the function raised.
    """
    items = iter(items)
    first_two = list(islice(items, 2))
    if len(first_two) < 2:
        yield from map(function, first_two)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    _give_back_freed_memory()
    thread_count = min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(thread_count)
    pending: deque[Future[Outcome]] = deque()
    try:
        for item in chain(first_two, items):
            pending.append(pool.submit(function, item))
            if len(pending) > thread_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        _give_back_freed_memory()


def _give_back_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread alone: 200 MB with ten times Gaia."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Another C library.
            ctypes.CDLL(None).malloc_trim(0)
