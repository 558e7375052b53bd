"""A message, or the progress of some lanes of jobs with Cancel."""

from math import ceil
from time import monotonic

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from asterview.errors import cause_of
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.style import plain_label, row_of
from asterview.progress import WHOLE, in_words

# How the time left is told. All three are our choice.
_LEAST_SHARE_FOR_ESTIMATE = 0.03
_LONGEST_TOLD_IN_SECONDS = 90
_SECONDS_STEP = 5


class JobStatus(QWidget):
    """A status line for some lanes of jobs. `idle` says that none of them is running."""

    idle = Signal()

    def __init__(self, jobs: JobRunner, *lanes: str) -> None:
        super().__init__()
        self._jobs = jobs
        self._lanes = lanes
        self._message = ""
        self._first_report: tuple[float, int] | None = None  # its time, and how much was done
        self.label = plain_label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMaximumWidth(220)
        self.cancel_button = QPushButton("Cancel", autoDefault=False)
        self.cancel_button.clicked.connect(self.cancel)
        row = row_of(self.label, self.bar, self.cancel_button)
        row.setContentsMargins(0, 0, 0, 0)
        self.setLayout(row)
        # The height stays, or what is above would jump at each job.
        self.setMinimumHeight(self.cancel_button.sizeHint().height())
        self._show_controls(False)
        jobs.progressed.connect(self._on_progress)
        jobs.emptied.connect(self._on_emptied)

    @property
    def busy(self) -> bool:
        """Whether a job is running in any of the lanes."""
        return any(self._jobs.is_running(lane) for lane in self._lanes)

    def say(self, message: str) -> None:
        """Show a message, which returns after any progress that covers it."""
        self._message = message
        self.label.setText(message)

    def complain(self, error: Exception) -> None:
        """Show an error's cause, after the name of its file if it has one."""
        file = getattr(error, "filename", None)
        self.say(f"{file}: {cause_of(error)}" if file else cause_of(error))

    def cancel(self) -> None:
        """Cancel the jobs in all the lanes."""
        if self.busy:
            for lane in self._lanes:
                self._jobs.cancel(lane)
            self.say("Cancelled")

    def _on_progress(self, lane: str, stage: str, done: int, total: int) -> None:
        if lane in self._lanes:
            self.label.setText(in_words(stage, done, total) + self._time_left(done, total))
            # With a maximum of 0, the bar shows only that work goes on.
            self.bar.setRange(0, total if total > 1 else 0)
            self.bar.setValue(done)
            self._show_controls(True)

    def _time_left(self, done: int, total: int) -> str:
        if total != WHOLE:
            self._first_report = None
            return ""
        if self._first_report is None:
            self._first_report = (monotonic(), done)
        started, done_at_start = self._first_report
        done_since = done - done_at_start
        if done_since < _LEAST_SHARE_FOR_ESTIMATE * total:
            return ""
        seconds = (monotonic() - started) * (total - done) / done_since
        if seconds > _LONGEST_TOLD_IN_SECONDS:
            return f", about {seconds / 60:.0f} min left"
        rounded_up = _SECONDS_STEP * ceil(seconds / _SECONDS_STEP)
        return f", about {rounded_up} s left"

    def _on_emptied(self, lane: str) -> None:
        if lane in self._lanes and not self.busy:
            self._show_controls(False)
            self.label.setText(self._message)
            self.idle.emit()

    def _show_controls(self, shown: bool) -> None:
        self.bar.setVisible(shown)
        self.cancel_button.setVisible(shown)
