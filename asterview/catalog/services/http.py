"""What every request shares: retries, a deadline, a prompt cancel and a plain message."""

import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from io import BytesIO
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter

from asterview import __version__
from asterview.catalog.services.complaints import complaint_in, refuse_web_page
from asterview.errors import ServiceError
from asterview.readers import limits

T = TypeVar("T")

RETRY = urllib3.Retry(
    total=3, other=1, backoff_factor=1, status_forcelist=(408, 429, 500, 502, 503, 504)
)
"""Three more tries, after 1, 2 and 4 s. `other` is for a host that cannot be reached."""
PIECE = 1 << 16
"""The bytes that must come within each time-out, so that a reply cannot drip for ever."""
_LONGEST_PAUSE = 120  # Seconds, by our choice. A service that asks for more is left alone.
_SECONDS_BETWEEN_REPORTS = 0.05


class Fault(Enum):
    """A kind of failure that may pass."""

    BUSY = auto()
    UNREACHABLE = auto()
    DROPPED = auto()
    STALLED = auto()


class PassingError(ServiceError):
    """A failure that another try may not meet. `pause` is the seconds of any `Retry-After`."""

    def __init__(self, cause: str, fault: Fault, pause: float = 0) -> None:
        super().__init__(cause)
        self.fault = fault
        self.pause = pause


@dataclass(frozen=True)
class Reply:
    """A reply whose headers have come. `pieces` gives its body as that arrives."""

    response: requests.Response
    pieces: Iterator[bytes]


@dataclass(frozen=True)
class Service:
    """A service, as one piece of work asks it.

    Attributes
    ----------
    name
        What messages call it.
    timeout
        The seconds within which a reply must begin, and then each `PIECE` of it must come.
    waiting
        Called often during every wait. It may raise to cancel the work.
    """

    name: str
    timeout: float
    waiting: Callable[[], None] = lambda: None

    def ask(
        self,
        address: str,
        query: Mapping[str, Any] | None = None,
        form: Mapping[str, Any] | None = None,
    ) -> requests.Response:
        """Return the whole reply to a GET of `query`, or to a POST of `form`.

        Raises
        ------
        ServiceError
            If no try brings a reply, or the reply is an error or a web page.
        """

        def attempt() -> requests.Response:
            with self.opened(address, params=query, data=form) as reply:
                self.refuse_error(reply)
                body = b"".join(reply.pieces)
            refuse_web_page(body, self.name)
            reply.response.raw = BytesIO(body)
            return reply.response

        return self.with_retries(attempt)

    def with_retries(self, attempt: Callable[[], T]) -> T:
        """Return what `attempt` does, trying again after each failure that may pass.

        The loop is not urllib3's own, which covers no body and cannot be cancelled as it sleeps.
        """
        retry = RETRY
        while True:
            try:
                return attempt()
            except PassingError as error:
                if error.fault is Fault.STALLED:  # The user has waited as long as they wish to.
                    raise
                if error.pause > _LONGEST_PAUSE:
                    minutes = f"{error.pause / 60:.0f} minutes"
                    raise ServiceError(f"{error}; it asks for a pause of {minutes}") from error
                is_unreachable = error.fault is Fault.UNREACHABLE
                try:
                    retry = retry.increment(error=error if is_unreachable else None)
                except urllib3.exceptions.MaxRetryError:
                    raise error from error.__cause__
                self._pause(max(error.pause, retry.get_backoff_time(), retry.backoff_factor))

    def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.waiting()
            time.sleep(_SECONDS_BETWEEN_REPORTS)

    @contextmanager
    def opened(self, address: str, **options: Any) -> Iterator[Reply]:
        """Make one request. The options are those of `requests.request`.

        A socket cannot be interrupted, so a thread reads it, and a cancel or the deadline leaves
        that thread to end by itself.
        """
        inbox: SimpleQueue[Any] = SimpleQueue()
        abandoned = Event()
        arguments = (address, {"timeout": self.timeout, **options}, inbox, abandoned)
        Thread(target=_receive, args=arguments, name="request", daemon=True).start()
        try:
            response = self._next_in(inbox, time.monotonic() + self.timeout)
            yield Reply(response, self._pieces(inbox))
        finally:
            abandoned.set()

    def refuse_error(self, reply: Reply) -> None:
        """Raise if the reply has an error's status, with whatever the service says of it."""
        response = reply.response
        if response.ok:
            return
        status = f"HTTP {response.status_code} {response.reason}".strip()
        cause = f"{self.name} answered with an error ({status})"
        with suppress(ServiceError):
            complaint = complaint_in(b"".join(reply.pieces))
            if complaint:
                cause += f": {complaint}"
        if not RETRY.is_retry("GET", response.status_code):  # No request here changes anything.
            raise ServiceError(cause)
        pause = 0.0
        with suppress(urllib3.exceptions.InvalidHeader):
            pause = RETRY.parse_retry_after(response.headers.get("Retry-After", "0"))
        raise PassingError(cause, Fault.BUSY, pause)

    def _pieces(self, inbox: SimpleQueue[Any]) -> Iterator[bytes]:
        received = 0
        due = PIECE
        deadline = time.monotonic() + self.timeout
        while piece := self._next_in(inbox, deadline):
            received += len(piece)
            if received > limits.MAX_FILE_BYTES:
                limit = limits.gigabytes(limits.MAX_FILE_BYTES)
                raise ServiceError(f"{self.name} sent over {limit}")
            yield piece
            if received >= due:
                due = received + PIECE
                deadline = time.monotonic() + self.timeout

    def _next_in(self, inbox: SimpleQueue[Any], deadline: float) -> Any:
        while time.monotonic() < deadline or not inbox.empty():
            self.waiting()
            with suppress(Empty):
                arrival = inbox.get(timeout=_SECONDS_BETWEEN_REPORTS)
                if isinstance(arrival, Exception):
                    raise self._in_plain_words(arrival) from arrival
                return arrival
        raise self._in_plain_words(TimeoutError())

    def _in_plain_words(self, error: Exception) -> ServiceError:
        causes = list(_causes_of(error))
        for cause in causes:
            if isinstance(cause, ssl.SSLCertVerificationError):
                why = getattr(cause, "verify_message", None) or cause
                return ServiceError(
                    f"the certificate of {self.name} is not trusted ({why}): check this "
                    "computer's clock, and that the system holds any certificate of your network"
                )
        if any(isinstance(cause, TimeoutError) for cause in causes):
            late = f"{self.name} did not answer within {self.timeout:g} s"
            return PassingError(late, Fault.STALLED)
        if isinstance(error, requests.exceptions.SSLError):
            insecure = f"no secure connection to {self.name} could be made"
            return PassingError(insecure, Fault.UNREACHABLE)
        is_in_body = isinstance(error, urllib3.exceptions.HTTPError)
        is_dropped = any(isinstance(cause, urllib3.exceptions.ProtocolError) for cause in causes)
        if is_in_body or is_dropped:
            return self.cut_short()
        unreachable = f"{self.name} cannot be reached: check the connection"
        return PassingError(unreachable, Fault.UNREACHABLE)

    def cut_short(self) -> PassingError:
        """Return the error for a reply that ends too soon."""
        return PassingError(f"the reply of {self.name} was cut short", Fault.DROPPED)

    def not_as_asked(self, detail: str = "") -> ServiceError:
        """Return the error for a reply to another question than the one that was put."""
        cause = f"the reply of {self.name} is not what was asked for"
        return ServiceError(f"{cause}: {detail}" if detail else cause)


def _causes_of(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


class _SystemCertificates(HTTPAdapter):
    """Trusts what the operating system does, which includes an institute's own authority."""

    def build_connection_pool_key_attributes(self, *given: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*given, **named)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def _receive(
    address: str, options: dict[str, Any], inbox: SimpleQueue[Any], abandoned: Event
) -> None:
    """Put the response in `inbox`, then each piece of its body, and last `b""` or an error."""
    method = "POST" if options.get("data") else "GET"
    try:
        with requests.Session() as session:
            session.mount("https://", _SystemCertificates())
            session.headers["User-Agent"] = f"AsterView/{__version__}"
            with session.request(method, address, stream=True, **options) as response:
                inbox.put(response)
                while piece := response.raw.read1(PIECE, decode_content=True):
                    inbox.put(piece)
                    if abandoned.is_set():
                        break
        inbox.put(b"")
    except Exception as error:
        inbox.put(error)
