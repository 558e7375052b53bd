"""Reduce a night: check how its frames are sorted, run, and look at each trace and asteroid."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import isnan
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from asterview.errors import AsterViewError, ReadError
from asterview.gui import tasks
from asterview.gui.dialogs.night_results import FramesPage, TargetsPage
from asterview.gui.dialogs.profile_editor import ProfileEditor
from asterview.gui.dialogs.tool_dialog import Messages, ToolDialog
from asterview.gui.jobs import JobRunner
from asterview.gui.widgets.status import JobStatus
from asterview.gui.widgets.style import row_of
from asterview.gui.widgets.text_table import TextTable
from asterview.progress import Progress
from asterview.reduction import profiles
from asterview.reduction.frames import Frame, dispersion_of, find_frames
from asterview.reduction.options import Options, parse_range, read_lines
from asterview.reduction.outcomes import Night
from asterview.reduction.roles import ROLES
from asterview.reduction.set_ups import NO_PROFILE, grating_of, profiles_of, roles_of, slit_of
from asterview.subprocesses import run_apart
from asterview.wording import counted

_LANE = "reduction"
_HEADING = ("Frame", "Role", "Object", "Seconds", "Airmass", "Grating", "Slit", "Pixels")
_ROLE_COLUMN = 1


class ReductionDialog(ToolDialog):
    """The dialog that reduces a night.

    `fluxes_ready` gives the paths of 1-D flux, and `made` those of reflectance for the list.
    """

    fluxes_ready = Signal(object)  # paths
    made = Signal(object)  # paths

    def __init__(self, parent: QWidget, jobs: JobRunner) -> None:
        super().__init__(parent, "Reduce a night", 1100)
        self._jobs = jobs
        self.status = JobStatus(jobs, _LANE)
        self.messages = Messages(self.status)
        self._folder: Path | None = None
        self._frames: list[Frame] = []
        self._roles: dict[str, str] = {}
        self._blank_profile = profiles.Profile()
        self._night = Night()
        self.frames = TextTable("Frames")
        self.editor = ProfileEditor(jobs, self.status)
        self.checks = FramesPage()
        self.results = self.checks.table
        self.canvas = self.checks.canvas
        self.targets = TargetsPage()
        self.profile = QComboBox()
        self.profile.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.output = QLineEdit()
        self.lamp = QLineEdit(placeholderText="from the header")
        self.lamp.setToolTip("The elements of the arc lamp, such as HgArNe")
        self.rough_range = QLineEdit(placeholderText="automatic")
        self.rough_range.setToolTip("The rough range of wavelengths, such as 4000-8000")
        self.line_list = QLineEdit(placeholderText="built-in lists")
        self.line_list.setToolTip("The path of your own list of arc lines, in Å in air")
        self.new_profile = QLineEdit(placeholderText="optional name")
        self.new_profile.setToolTip(
            "Store the wavelength solution under this name, for other nights"
        )
        self.folder_button = QPushButton("Choose a &night…", autoDefault=False)
        self.run_button = QPushButton("&Reduce", autoDefault=False)
        self.next_button = QPushButton("On to re&flectance…", autoDefault=False)
        self.list_button = QPushButton("Add to the &list", autoDefault=False)
        self._lay_out()
        self._connect()
        self._list_profiles("")
        self.status.say("Choose the folder of a night's raw frames. They are never changed.")
        self._enable()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.addTab(self.frames, "Frames")
        self.tabs.addTab(self.editor, "Profile")
        self.tabs.addTab(self.checks, "Results")
        self.tabs.addTab(self.targets, "Objects")
        layout = QVBoxLayout(self)
        layout.addLayout(
            row_of(self.folder_button, "&Instrument", self.profile, "&Write to", self.output)
        )
        arc_fields = ("La&mp", self.lamp, "Ran&ge (Å)", self.rough_range, "Lin&es", self.line_list)
        layout.addLayout(row_of(*arc_fields, "&Keep as a profile", self.new_profile))
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.status)
        layout.addWidget(self.messages)
        steps = (self.run_button, self.next_button, self.list_button)
        layout.addLayout(row_of(*steps, None, self.close_button))

    def _connect(self) -> None:
        self.folder_button.clicked.connect(
            lambda: self.open_folder(QFileDialog.getExistingDirectory(self, "A night's raw frames"))
        )
        self.profile.activated.connect(lambda: self._show_frames())
        self.editor.saved.connect(self._on_saved)
        self.run_button.clicked.connect(self._reduce)
        self.checks.corrected.connect(self._on_correction)
        self.targets.corrected.connect(self._on_correction)
        self.next_button.clicked.connect(self._go_on)
        self.list_button.clicked.connect(self._add_to_list)
        self.status.idle.connect(self._enable)

    @property
    def _written_files(self) -> list[str]:
        return [reduced.file for reduced in self._night.reduced if reduced.file]

    def open_folder(self, name: str) -> None:
        """List a folder's frames, unless the name is empty."""

        def work(progress: Progress) -> tuple[list[Frame], list[str], str, profiles.Profile]:
            frames, problems = find_frames(Path(name), progress)
            matching = profiles.profile_for(frame.header for frame in frames)
            return frames, problems, matching, _blank_profile(frames)

        def show(found: tuple[list[Frame], list[str], str, profiles.Profile]) -> None:
            self._folder = Path(name).absolute()
            self._frames, problems, matching, self._blank_profile = found
            self._roles = {}
            self.checks.positions.clear()
            self.targets.kinds.clear()
            self.targets.pairs.clear()
            self._list_night(Night(), {})
            self.output.setText(str(self._folder.with_name(f"{self._folder.name}_1d")))
            self._list_profiles("")
            self._show_frames()
            self.tabs.setCurrentWidget(self.frames)
            hint = "No profile matches, so the arc's lines will be identified automatically."
            if matching:
                hint = f"The profile {matching} matches."
            count = counted(len(self._frames), "frame")
            news = f"Found {count}. {hint} Check the roles, and press Reduce."
            self.messages.say([news, *problems])

        if name:
            self._jobs.submit(_LANE, work, show, self.status.complain)

    def _list_profiles(self, chosen: str) -> None:
        self.profile.clear()
        self.profile.addItem("Automatic", "")
        self.profile.addItem("No profile", NO_PROFILE)
        for known in profiles.profile_files():
            self.profile.addItem(known, known)
        self.profile.setCurrentIndex(max(self.profile.findData(chosen), 0))

    def _on_saved(self, name: str) -> None:
        self._list_profiles(name)
        self.status.say(f"Saved the profile {name}, which is chosen as the instrument.")
        self._show_frames()

    def _show_frames(self) -> None:
        name = self.profile.currentData()
        own_profiles = profiles_of(self._frames, name)
        roles = roles_of(self._frames, own_profiles, self._roles)
        self.frames.show_rows(_HEADING, list(map(_cells_of, self._frames, own_profiles)))
        first_arc = None
        for row, (frame, role) in enumerate(zip(self._frames, roles, strict=True)):
            self.frames.put_choice(row, _ROLE_COLUMN, ROLES, role, partial(self._on_role, frame))
            if role == "arc" and first_arc is None:
                first_arc = frame
        if name == NO_PROFILE:
            name = ""
        elif first_arc and not name:
            name = profiles.profile_for([first_arc.header])
        profile = profiles.load_profile(name) if name else self._blank_profile
        self.editor.show_profile(name, profile, first_arc)
        self._enable()

    def _on_role(self, frame: Frame, role: str) -> None:
        self._roles[frame.name] = role
        self.checks.positions.pop(frame.name, None)
        if role == "arc" and not self.editor.canvas.chart.columns:
            self._show_frames()

    def _on_correction(self) -> None:
        self.status.say("Press Reduce once you have made your corrections.")
        self.next_button.setEnabled(False)
        self.list_button.setEnabled(False)

    def _reduce(self) -> None:
        folder = str(self._folder)
        output = self.output.text().strip()
        lamp = self.lamp.text().strip()
        rough_range = self.rough_range.text()
        line_list = self.line_list.text().strip()
        chosen = Options(
            profile=self.profile.currentData(),
            roles=dict(self._roles),
            positions=dict(self.checks.positions),
            kinds=dict(self.targets.kinds),
            pairs=dict(self.targets.pairs),
            save_profile=self.new_profile.text().strip(),
        )

        def work(progress: Progress) -> tuple[Night, dict[str, str]]:
            if not output:
                raise AsterViewError("give a folder for the results under Write to")
            profiles.require_reduction_libraries()
            lines = read_lines(Path(line_list)) if line_list else ()
            options = replace(chosen, lamp=lamp, rough_range=parse_range(rough_range), lines=lines)
            return run_apart(tasks.reduce_night, progress, folder, output, options)

        self.messages.say([])
        self._jobs.submit(_LANE, work, self._show_night, self.status.complain)
        self._enable()

    def _list_night(self, night: Night, classes: dict[str, str]) -> None:
        self._night = night
        self.checks.show_night(night)
        self.targets.show_night(night, classes)
        self._enable()

    def _show_night(self, outcome: tuple[Night, dict[str, str]]) -> None:
        night, classes = outcome
        self._list_night(night, classes)
        is_finished = night.reflectances and not night.problems
        self.tabs.setCurrentWidget(self.targets if is_finished else self.checks)
        written = counted(len(self._written_files), "spectrum", "spectra")
        if night.reflectances:
            written += f" and {counted(len(night.reflectances), 'reflectance')}"
        news = f"Wrote {written} to {self.output.text()}"
        if night.saved_profiles:
            news += f", and saved the profile {', '.join(night.saved_profiles)}"
            self.new_profile.clear()
            self._list_profiles(self.profile.currentData())
        if night.lacks_asteroids:
            news += ". No object was taken for an asteroid: to change that, see Objects."
        self.messages.say([news, *night.problems, *night.warnings])

    def _go_on(self) -> None:
        asteroid = self.targets.divided
        files = [*asteroid.analogs, *asteroid.fluxes] if asteroid else self._written_files
        self.fluxes_ready.emit(files)

    def _add_to_list(self) -> None:
        self.made.emit(self._night.reflectances)
        self.hide()

    def _enable(self) -> None:
        idle = not self.status.busy
        self.folder_button.setEnabled(idle)
        self.profile.setEnabled(bool(self._frames))
        # Only the tabs: a plot on a page that is disabled would be drawn in grey.
        bar = self.tabs.tabBar()
        bar.setTabEnabled(self.tabs.indexOf(self.editor), bool(self._frames))
        for page in (self.checks, self.targets):
            bar.setTabEnabled(self.tabs.indexOf(page), bool(self._night.reduced))
        self.run_button.setEnabled(idle and bool(self._frames))
        self.next_button.setEnabled(idle and bool(self._written_files))
        self.list_button.setEnabled(idle and bool(self._night.reflectances))


def _blank_profile(frames: list[Frame]) -> profiles.Profile:
    """Return the profile from which the user starts a new one: it has the first arc's axis."""
    blank = profiles.Profile()
    arc = next((frame for frame in frames if frame.role(blank) == "arc"), None)
    with suppress(ReadError):  # The editor says so, when it reads the arc itself.
        if arc:
            return profiles.Profile(dispersion=dispersion_of(arc))
    return blank


def _cells_of(frame: Frame, profile: profiles.Profile | None) -> list[str]:
    """Return a frame's row of the table. A choice covers the role's cell, so that is empty."""
    keys = profile or profiles.Profile()
    seconds = frame.seconds(keys)
    airmass = frame.airmass(keys)
    return [
        frame.name,
        "",
        frame.target(keys),
        "" if isnan(seconds) else f"{seconds:g}",
        "" if isnan(airmass) else f"{airmass:.2f}",
        grating_of(frame),
        slit_of(frame),
        f"{frame.shape[1]} × {frame.shape[0]}",
    ]
