"""What every request shares: a plain message for each fault, and a prompt cancel."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

import requests
from urllib3.exceptions import TimeoutError as SocketTimeout

from asterview.errors import ServiceError
from asterview.progress import Progress

T = TypeVar("T")


@contextmanager
def plain_errors(service: str, timeout: float) -> Iterator[None]:
    try:
        yield
    except requests.HTTPError as error:
        assert error.response is not None
        status = f"HTTP {error.response.status_code} {error.response.reason}".strip()
        raise ServiceError(f"{service} answered with an error ({status})") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise ServiceError(f"the reply of {service} was cut short") from error
    except requests.RequestException as error:
        # requests reports a reply that stalls half-way as a fault of the connection.
        stalled = error.args and isinstance(error.args[0], SocketTimeout)
        if stalled or isinstance(error, requests.Timeout):
            raise ServiceError(f"{service} did not answer within {timeout:g} s") from error
        raise ServiceError(f"{service} cannot be reached: check the connection") from error


def refuse_web_page(content: bytes, service: str) -> None:
    if re.match(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", content[:500], re.I):
        raise ServiceError(f"{service} sent a web page and no data: it may be under maintenance")


def waiting_for(request: Callable[[], T], stage: str, progress: Progress) -> T:
    """A request cannot be interrupted, so a cancel leaves it to its own thread and time-out."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name="request", daemon=True).start()
    while not wait([outcome], 0.05).done:
        progress(stage, 0, 0)
    return outcome.result()
