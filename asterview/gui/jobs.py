"""The one owner of worker threads, progress, cancellation, errors and stale results."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, Thread
from time import monotonic
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from asterview.errors import AsterViewError, CancelledError
from asterview.progress import Progress

T = TypeVar("T")

# These are our choice, and in seconds.
_LONGEST_WAIT_TO_BEGIN = 0.06
_SECONDS_BETWEEN_REPORTS = 0.05
_SECONDS_TO_STOP = 2.0


@dataclass(eq=False)
class _Job:
    lane: str
    work: Callable[[Progress], Any]
    deliver: Callable[[Any], object]
    fail: Callable[[Exception], object]
    cancelled: Event = field(default_factory=Event)
    may_begin: Event = field(default_factory=Event)
    thread: Thread | None = None


class JobRunner(QObject):
    """The runner of background jobs, in lanes. Jobs in one lane run in turn.

    A job is a plain function that takes a progress callback.
    Results and signals arrive on the GUI thread, and never from a job that was cancelled.
    """

    progressed = Signal(str, str, int, int)  # lane, stage, done, total
    emptied = Signal(str)  # lane
    failed = Signal(object)  # exception
    _reported = Signal(object, str, int, int)  # job, stage, done, total
    _ended = Signal(object, object, object)  # job, boxed result, exception

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lanes: dict[str, deque[_Job]] = {}
        self._reported.connect(self._on_report, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._on_end, Qt.ConnectionType.QueuedConnection)
        # Outcomes are delivered one at a time, so that keys and painting get a turn in between.
        self._outcomes: deque[tuple[_Job, _Box | None, Exception | None]] = deque()
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._deliver_next)

    @property
    def busy(self) -> bool:
        """Whether any lane holds a job, even a cancelled one that has not yet ended."""
        return any(self._lanes.values())

    def submit(
        self,
        lane: str,
        work: Callable[[Progress], T],
        deliver: Callable[[T], object],
        fail: Callable[[Exception], object] | None = None,
    ) -> None:
        """Add a job to the end of a lane.

        Parameters
        ----------
        lane
            The name of the lane.
        work
            The job, which runs on a thread of its own.
        deliver
            What takes the job's result.
        fail
            What takes the errors that are written for the user. Other errors go to `failed`,
            as all do without it.
        """
        queue = self._lanes.setdefault(lane, deque())
        queue.append(_Job(lane, work, deliver, fail or self.failed.emit))
        if len(queue) == 1:
            self._start(queue[0])

    def replace(
        self,
        lane: str,
        work: Callable[[Progress], T],
        deliver: Callable[[T], object],
        fail: Callable[[Exception], object] | None = None,
    ) -> None:
        """Submit a job that makes those before it in its lane needless."""
        self.cancel(lane)
        self.submit(lane, work, deliver, fail)

    def replace_if(
        self, is_slow: bool, lane: str, work: Callable[[], T], deliver: Callable[[T], object]
    ) -> None:
        """Do as `replace` does if the work is slow, and else do the work here and now."""
        if is_slow:
            self.replace(lane, lambda _: work(), deliver)
        else:
            self.cancel(lane)
            deliver(work())

    def is_running(self, lane: str) -> bool:
        """Tell whether a lane holds a job that has not been cancelled."""
        return any(not job.cancelled.is_set() for job in self._lanes.get(lane, ()))

    def cancel(self, lane: str) -> None:
        """Drop a lane's waiting jobs, and stop the running one at its next report of progress."""
        queue = self._lanes.get(lane, deque())
        while len(queue) > 1:
            queue.pop()
        for job in queue:
            job.cancelled.set()
        self.emptied.emit(lane)

    def stop(self) -> None:
        """Cancel everything, and wait briefly for the threads."""
        for lane in list(self._lanes):
            self.cancel(lane)
        for lane in list(self._lanes):
            self.finish(lane, _SECONDS_TO_STOP)

    def wait_for(self, lane: str) -> None:
        """Let a lane's jobs run to their end, and deliver them."""
        queue = self._lanes.get(lane)
        while queue and queue[0].thread:
            queue[0].thread.join()
            QCoreApplication.sendPostedEvents(self)
            while self._outcomes:
                self._deliver_next()

    def finish(self, lane: str, seconds: float | None = None) -> None:
        """Cancel a lane, and wait for its thread."""
        self.cancel(lane)
        queue = self._lanes.get(lane)
        if queue and queue[0].thread:
            queue[0].thread.join(seconds)
            if not queue[0].thread.is_alive():
                queue.clear()

    def _start(self, job: _Job) -> None:
        job.thread = Thread(target=self._run, args=(job,), name=f"job-{job.lane}", daemon=True)
        job.thread.start()
        # The window paints first, which would take twice as long beside a job.
        # With a delay of 0, Qt would make the call before the painting.
        QTimer.singleShot(1, self, job.may_begin.set)

    def _run(self, job: _Job) -> None:
        job.may_begin.wait(_LONGEST_WAIT_TO_BEGIN)
        last_report = 0.0

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal last_report
            if job.cancelled.is_set():
                raise CancelledError
            if monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
                last_report = monotonic()
                self._reported.emit(job, stage, done, total)

        try:
            self._ended.emit(job, _Box(job.work(progress)), None)
        except Exception as error:
            self._ended.emit(job, None, error)

    def _on_report(self, job: _Job, stage: str, done: int, total: int) -> None:
        if not job.cancelled.is_set():
            self.progressed.emit(job.lane, stage, done, total)

    def _on_end(self, job: _Job, result: "_Box | None", error: Exception | None) -> None:
        self._outcomes.append((job, result, error))
        self._next_turn.start()

    def _deliver_next(self) -> None:
        if not self._outcomes:
            return
        job, result, error = self._outcomes.popleft()
        self._next_turn.start()
        queue = self._lanes[job.lane]
        if job not in queue:
            return
        if job.thread:
            job.thread.join()
        try:
            if job.cancelled.is_set():
                return
            if result is not None:
                job.deliver(result.value)
            elif isinstance(error, AsterViewError | OSError):
                job.fail(error)
            else:
                self.failed.emit(error)
        finally:
            # Only now, so that the next job sees what this one delivered.
            queue.popleft()
            if queue:
                self._start(queue[0])
            else:
                self.emptied.emit(job.lane)


@dataclass
class _Box:
    """A job's result, wrapped because Qt would convert a list or dictionary in a signal."""

    value: Any
