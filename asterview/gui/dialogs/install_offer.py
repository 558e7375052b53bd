"""The offer to install the libraries that training needs."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import plain_label, row_of, sentence
from asterview.training import libraries
from asterview.training.torch_builds import TorchBuild, pypi_build, suitable_build

_OTHER_WAYS = (
    "Help > Manual tells how to get a copy that trains, under Installing and Desktop builds. You "
    "can also train on another computer, and bring the model here with Import in Tools > Models."
)


class InstallOffer(QWidget):
    """A page that says what is missing and how large it is. Only its button starts a download.

    Parameters
    ----------
    jobs, lane
        Where the installation runs.
    status
        The line that shows that lane's progress, with Cancel.
    """

    started = Signal()
    installed = Signal()
    _noted = Signal(str)

    def __init__(self, jobs: JobRunner, lane: str, status: JobStatus) -> None:
        super().__init__()
        self._jobs = jobs
        self._lane = lane
        self._status = status
        self._build: TorchBuild | None = None
        self.title = plain_label("Training needs more libraries", size=1.3, bold=True)
        self.text = plain_label()
        self.button = QPushButton("&Install", autoDefault=False)
        self.button.hide()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(60, 0, 60, 0)
        layout.setSpacing(12)
        layout.addStretch(1)
        layout.addWidget(self.title)
        layout.addWidget(self.text)
        layout.addLayout(row_of(self.button, None))
        layout.addStretch(2)
        self.button.clicked.connect(self._install)
        self._noted.connect(self._show_note, Qt.ConnectionType.QueuedConnection)

    def prepare(self) -> None:
        """Find out what suits this machine, and offer it or say what to do instead."""
        if libraries.can_be_installed():
            self._jobs.submit("devices", lambda _: suitable_build(), self._offer)
        else:
            self.title.setText("This copy of AsterView cannot train")
            self.text.setText(f"{sentence(libraries.advice())}\n\n{_OTHER_WAYS}")

    def _offer(self, build: TorchBuild) -> None:
        self._build = build
        paragraphs = [
            f"AsterView can install {libraries.description(build)}. They go into its own folder, "
            "and you can go on working meanwhile."
        ]
        if pypi_build().gigabytes > build.gigabytes:
            paragraphs.append(
                "If PyTorch's own index cannot be reached, PyPI's build is taken, which needs "
                f"about {pypi_build().gigabytes} GB."
            )
        self.text.setText("\n\n".join(paragraphs))
        self.button.show()

    def _install(self) -> None:
        assert self._build
        work = partial(libraries.install, self._build, note=self._noted.emit)
        self._jobs.submit(self._lane, work, self._finish, self._status.complain)
        self.started.emit()

    def _show_note(self, note: str) -> None:
        self.text.setText(sentence(note))

    def _finish(self, _: None) -> None:
        self._status.say("The libraries are installed.")
        self.installed.emit()
