"""Reduce a night: check how its frames are sorted, run, and look at each trace and arc."""

from functools import partial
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
from asterview.progress import Progress, counted
from asterview.reduction import profiles
from asterview.reduction.frames import ROLES, Frame, find_frames
from asterview.subprocesses import run_apart

_LANE = "reduction"
_HEADING = ("Frame", "Role", "Object", "Seconds", "Airmass", "Pixels")
_NEW_PROFILE = "New profile"
_MOST_LINES_SHOWN = 4


class ReductionDialog(QDialog):
    fluxes_ready = Signal(object)  # paths

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent)
        self.setWindowTitle("Reduce a night")
        self.resize(1000, 660)
        self._jobs, self.status = jobs, JobStatus(jobs, _LANE)
        self._folder: Path | None = None
        self._frames: list[Frame] = []
        self._roles: dict[str, str] = {}
        self._reduced: list[dict[str, Any]] = []
        self.frames, self.results, self.canvas = TextTable("Frames"), TextTable("Results"), Canvas()
        self.results.setFixedHeight(6 * (self.fontMetrics().height() + 7))
        self.editor, self.profile, self.output = (
            ProfileEditor(jobs, self.status),
            QComboBox(),
            QLineEdit(),
        )
        self.profile.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.folder_button, self.run_button, self.next_button = (
            QPushButton(text, autoDefault=False)
            for text in ("Choose a &night…", "&Reduce", "On to re&flectance…")
        )
        checks = QWidget()
        column = QVBoxLayout(checks)
        column.addWidget(self.results)
        column.addWidget(self.canvas, 1)
        self.tabs = QTabWidget()
        for page, title in ((self.frames, "Frames"), (self.editor, "Profile"), (checks, "Results")):
            self.tabs.addTab(page, title)
        layout = QVBoxLayout(self)
        layout.addLayout(
            row_of(self.folder_button, "&Instrument", self.profile, "&Write to", self.output)
        )
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.status)
        layout.addLayout(row_of(None, self.run_button, self.next_button))

        self.folder_button.clicked.connect(
            lambda: self.open_folder(QFileDialog.getExistingDirectory(self, "A night's raw frames"))
        )
        self.profile.activated.connect(lambda: self._show_frames())
        self.editor.saved.connect(self._choose_profile)
        self.run_button.clicked.connect(self._reduce)
        self.results.itemSelectionChanged.connect(self._draw)
        self.next_button.clicked.connect(
            lambda: self.fluxes_ready.emit([one["file"] for one in self._reduced if one["file"]])
        )
        self.status.idle.connect(self._enable)
        self.status.say("Choose the folder of a night's raw frames. They are never changed.")
        self._enable()

    def open_folder(self, name: str) -> None:
        def work(progress: Progress) -> tuple[list[Frame], list[str], str]:
            frames, problems = find_frames(Path(name), progress)
            return frames, problems, profiles.profile_for(frame.header for frame in frames)

        def show(found: tuple[list[Frame], list[str], str]) -> None:
            self._folder, self._roles, self._reduced = Path(name).absolute(), {}, []
            self._frames, problems, profile = found
            self.output.setText(str(self._folder.with_name(f"{self._folder.name}_1d")))
            self._choose_profile(profile)
            self.tabs.setCurrentIndex(0)
            hint = (
                "Check their roles." if profile else "No profile matches: make one under Profile."
            )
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
        rows = [
            [
                *(frame.name, "", frame.header.get(profile.object_key, "")),
                f"{frame.number(profile.exposure_key):g}".replace("nan", ""),
                f"{frame.airmass(profile):.2f}".replace("nan", ""),
                "{1} × {0}".format(*frame.shape),
            ]
            for frame in self._frames
        ]
        self.frames.show_rows(_HEADING, rows)
        for row, (frame, role) in enumerate(zip(self._frames, roles, strict=True)):
            self.frames.put_choice(row, 1, ROLES, role, partial(self._on_role, frame))
        arcs = (frame for frame, role in zip(self._frames, roles, strict=True) if role == "arc")
        self.editor.show_profile(name, profile, next(arcs, None))
        self._enable()

    def _on_role(self, frame: Frame, role: str) -> None:
        self._roles[frame.name] = role
        if role == "arc" and not self.editor.canvas.chart.columns:
            self._show_frames()

    def _reduce(self) -> None:
        given = {"folder": str(self._folder), "output": self.output.text().strip()}
        given["profile"], roles = self.profile.currentData(), dict(self._roles)

        def work(progress: Progress) -> Any:
            if not (given["profile"] and given["output"]):
                raise AsterViewError("first save a profile, and say where to write")
            profiles.require_reduction_libraries()
            return run_apart(tasks.reduce_night, progress, roles=roles, **given)

        self._jobs.submit(_LANE, work, self._show_night, self.status.complain)
        self._enable()

    def _show_night(self, night: dict[str, Any]) -> None:
        self._reduced = night["reduced"]
        rows = [
            [one["frame"], one["problem"].partition(": ")[2] or one["summary"]]
            for one in self._reduced
        ]
        self.results.show_rows(["Frame", "Result"], rows)
        self.results.selectRow(0)
        self._draw()
        self.tabs.setCurrentIndex(2)
        written = counted(sum(bool(one["file"]) for one in self._reduced), "spectrum", "spectra")
        self._say(
            [f"Wrote {written} to {self.output.text()}", *night["problems"], *night["warnings"]]
        )

    def _draw(self) -> None:
        if 0 <= (row := self.results.currentRow()) < len(self._reduced):
            one = self._reduced[row]
            self.canvas.show_chart(extraction_chart(one["frame"], one["curves"]))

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
        self.next_button.setEnabled(idle and any(one["file"] for one in self._reduced))
