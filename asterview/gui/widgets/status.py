"""A message, or the progress of some lanes of jobs with Cancel."""

from math import ceil
from time import monotonic

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from asterview.errors import cause_of
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.style import plain_label, row_of
from asterview.progress import WHOLE, in_words


class JobStatus(QWidget):
    idle = Signal()

    def __init__(self, jobs: JobRunner, *lanes: str) -> None:
        super().__init__()
        self._jobs, self._lanes, self._message = jobs, lanes, ""
        self._started: tuple[float, int] | None = None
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
        return any(map(self._jobs.is_running, self._lanes))

    def say(self, message: str) -> None:
        self._message = message
        self.label.setText(message)

    def complain(self, error: Exception) -> None:
        file = getattr(error, "filename", None)
        self.say(f"{file}: {cause_of(error)}" if file else cause_of(error))

    def cancel(self) -> None:
        if self.busy:
            for lane in self._lanes:
                self._jobs.cancel(lane)
            self.say("Cancelled")

    def _on_progress(self, lane: str, stage: str, done: int, total: int) -> None:
        if lane in self._lanes:
            self.label.setText(in_words(stage, done, total) + self._time_left(done, total))
            self.bar.setRange(0, total if total > 1 else 0)
            self.bar.setValue(done)
            self._show_controls(True)

    def _time_left(self, done: int, total: int) -> str:
        if total != WHOLE:
            self._started = None
            return ""
        self._started = started, first = self._started or (monotonic(), done)
        if done - first < 0.03 * total:
            return ""
        seconds = (monotonic() - started) * (total - done) / (done - first)
        left = f"{seconds / 60:.0f} min" if seconds > 90 else f"{5 * ceil(seconds / 5)} s"
        return f", about {left} left"

    def _on_emptied(self, lane: str) -> None:
        if lane in self._lanes and not self.busy:
            self._show_controls(False)
            self.label.setText(self._message)
            self.idle.emit()

    def _show_controls(self, shown: bool) -> None:
        self.bar.setVisible(shown)
        self.cancel_button.setVisible(shown)
