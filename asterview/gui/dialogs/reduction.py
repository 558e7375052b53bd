"""Reduce a night: check how its frames are sorted, run, and look at each trace and arc."""

from functools import partial
from math import isnan
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from asterview.charts.reduction import extraction_chart
from asterview.errors import AsterViewError
from asterview.gui import tasks
from asterview.gui.dialogs.profile_editor import ProfileEditor
from asterview.gui.jobs import JobRunner
from asterview.gui.plot.canvas import Canvas
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import row_of
from asterview.gui.widgets.text_table import TextTable
from asterview.progress import Progress
from asterview.reduction import profiles
from asterview.reduction.frames import ROLES, Frame, find_frames
from asterview.subprocesses import run_apart
from asterview.wording import counted

_LANE = "reduction"
_HEADING = ("Frame", "Role", "Object", "Seconds", "Airmass", "Pixels")
_ROLE_COLUMN = 1
_FRAMES_TAB = 0
_RESULTS_TAB = 2
_NEW_PROFILE = "New profile"
_MOST_LINES_SHOWN = 4  # in the status message; our choice


class ReductionDialog(QDialog):
    """The dialog that reduces a night. `fluxes_ready` gives the paths of the 1-D spectra."""

    fluxes_ready = Signal(object)  # paths

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reduce a night")
        self.resize(1000, 660)
        self._jobs = jobs
        self.status = JobStatus(jobs, _LANE)
        self._folder: Path | None = None
        self._frames: list[Frame] = []
        self._roles: dict[str, str] = {}
        self._reduced: list[dict[str, Any]] = []
        self.frames = TextTable("Frames")
        self.results = TextTable("Results")
        self.canvas = Canvas()
        self.results.setFixedHeight(6 * (self.fontMetrics().height() + 7))
        self.editor = ProfileEditor(jobs, self.status)
        self.profile = QComboBox()
        self.output = QLineEdit()
        self.profile.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.folder_button = QPushButton("Choose a &night…", autoDefault=False)
        self.run_button = QPushButton("&Reduce", autoDefault=False)
        self.next_button = QPushButton("On to re&flectance…", autoDefault=False)
        self._lay_out()
        self._connect()
        self.status.say("Choose the folder of a night's raw frames. They are never changed.")
        self._enable()

    def _lay_out(self) -> None:
        checks = QWidget()
        column = QVBoxLayout(checks)
        column.addWidget(self.results)
        column.addWidget(self.canvas, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.frames, "Frames")
        self.tabs.addTab(self.editor, "Profile")
        self.tabs.addTab(checks, "Results")
        layout = QVBoxLayout(self)
        layout.addLayout(
            row_of(self.folder_button, "&Instrument", self.profile, "&Write to", self.output)
        )
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.status)
        layout.addLayout(row_of(None, self.run_button, self.next_button))

    def _connect(self) -> None:
        self.folder_button.clicked.connect(
            lambda: self.open_folder(QFileDialog.getExistingDirectory(self, "A night's raw frames"))
        )
        self.profile.activated.connect(lambda: self._show_frames())
        self.editor.saved.connect(self._choose_profile)
        self.run_button.clicked.connect(self._reduce)
        self.results.itemSelectionChanged.connect(self._draw)
        self.next_button.clicked.connect(lambda: self.fluxes_ready.emit(self._written_files))
        self.status.idle.connect(self._enable)

    @property
    def _written_files(self) -> list[str]:
        return [reduced["file"] for reduced in self._reduced if reduced["file"]]

    def open_folder(self, name: str) -> None:
        """List a folder's frames and choose their profile, unless the name is empty."""

        def work(progress: Progress) -> tuple[list[Frame], list[str], str]:
            frames, problems = find_frames(Path(name), progress)
            return frames, problems, profiles.profile_for(frame.header for frame in frames)

        def show(found: tuple[list[Frame], list[str], str]) -> None:
            self._folder = Path(name).absolute()
            self._roles = {}
            self._reduced = []
            self._frames, problems, profile = found
            self.output.setText(str(self._folder.with_name(f"{self._folder.name}_1d")))
            self._choose_profile(profile)
            self.tabs.setCurrentIndex(_FRAMES_TAB)
            if profile:
                hint = "Check their roles."
            else:
                hint = "No profile matches: make one under Profile."
            self._say([f"{counted(len(self._frames), 'frame')}. {hint}", *problems])

        if name:
            self._jobs.submit(_LANE, work, show, self.status.complain)

    def _choose_profile(self, name: str) -> None:
        self.profile.clear()
        self.profile.addItem(_NEW_PROFILE, "")
        for known in profiles.profile_files():
            self.profile.addItem(known, known)
        self.profile.setCurrentIndex(max(self.profile.findData(name), 0))
        self.status.say(f"The profile is {name}")
        self._show_frames()

    def _show_frames(self) -> None:
        name = self.profile.currentData()
        profile = profiles.load_profile(name) if name else profiles.Profile()
        roles = [self._roles.get(frame.name) or frame.role(profile) for frame in self._frames]
        self.frames.show_rows(_HEADING, [_cells_of(frame, profile) for frame in self._frames])
        first_arc = None
        for row, (frame, role) in enumerate(zip(self._frames, roles, strict=True)):
            self.frames.put_choice(row, _ROLE_COLUMN, ROLES, role, partial(self._on_role, frame))
            if role == "arc" and first_arc is None:
                first_arc = frame
        self.editor.show_profile(name, profile, first_arc)
        self._enable()

    def _on_role(self, frame: Frame, role: str) -> None:
        self._roles[frame.name] = role
        if role == "arc" and not self.editor.canvas.chart.columns:
            self._show_frames()

    def _reduce(self) -> None:
        folder = str(self._folder)
        output = self.output.text().strip()
        profile = self.profile.currentData()
        roles = dict(self._roles)

        def work(progress: Progress) -> Any:
            if not (profile and output):
                raise AsterViewError("first save a profile, and say where to write")
            profiles.require_reduction_libraries()
            return run_apart(
                tasks.reduce_night,
                progress,
                roles=roles,
                folder=folder,
                output=output,
                profile=profile,
            )

        self._jobs.submit(_LANE, work, self._show_night, self.status.complain)
        self._enable()

    def _show_night(self, night: dict[str, Any]) -> None:
        self._reduced = night["reduced"]
        rows = []
        for reduced in self._reduced:
            _, _, cause = reduced["problem"].partition(": ")
            rows.append([reduced["frame"], cause or reduced["summary"]])
        self.results.show_rows(["Frame", "Result"], rows)
        self.results.selectRow(0)
        self._draw()
        self.tabs.setCurrentIndex(_RESULTS_TAB)
        written = counted(len(self._written_files), "spectrum", "spectra")
        self._say(
            [f"Wrote {written} to {self.output.text()}", *night["problems"], *night["warnings"]]
        )

    def _draw(self) -> None:
        row = self.results.currentRow()
        if 0 <= row < len(self._reduced):
            reduced = self._reduced[row]
            self.canvas.show_chart(extraction_chart(reduced["frame"], reduced["curves"]))

    def _say(self, lines: list[str]) -> None:
        more = len(lines) - _MOST_LINES_SHOWN
        shown = lines[:_MOST_LINES_SHOWN]
        if more > 0:
            shown.append(f"and {more} more")
        self.status.say("\n".join(shown))

    def _enable(self) -> None:
        idle = not self.status.busy
        self.folder_button.setEnabled(idle)
        self.run_button.setEnabled(idle and bool(self._frames))
        self.next_button.setEnabled(idle and bool(self._written_files))


def _cells_of(frame: Frame, profile: profiles.Profile) -> list[str]:
    """Return a frame's row of the table. A choice covers the role's cell, so that is empty."""
    seconds = frame.number(profile.exposure_key)
    airmass = frame.airmass(profile)
    return [
        frame.name,
        "",
        frame.header.get(profile.object_key, ""),
        "" if isnan(seconds) else f"{seconds:g}",
        "" if isnan(airmass) else f"{airmass:.2f}",
        f"{frame.shape[1]} × {frame.shape[0]}",
    ]
