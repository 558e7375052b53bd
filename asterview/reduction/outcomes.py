"""What the reduction of a night gives, as plain values that can pass between processes."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from asterview.reduction.targets import ASTEROID
from asterview.reduction.trace_choice import Candidate


@dataclass(frozen=True)
class Picture:
    """A small copy of a frame without its sky, in greys from 0 to 255.

    It shows the frame's rows from `first_row` up to `end_row`, with the first at index 0.
    """

    greys: NDArray[np.uint8]
    first_row: int
    end_row: int


@dataclass
class Reduced:
    """The outcome for one object frame.

    Attributes
    ----------
    frame, target : str
        The frame's name, and the object that it shows.
    set_up : str
        A name for the instrument's set-up. Frames that share it have comparable flux.
    file, problem, summary : str
        The file of its 1-D flux, or why it has none, and what was done.
    candidates, row
        The traces found along the slit, and the row of the one that was extracted.
    picture, curves
        A small image of the frame, and the x and y of each curve that is drawn to check it.
    """

    frame: str
    target: str = ""
    set_up: str = ""
    file: str = ""
    problem: str = ""
    summary: str = ""
    candidates: list[Candidate] = field(default_factory=list)
    row: int | None = None
    picture: Picture | None = None
    curves: dict[str, list[list[float]]] = field(default_factory=dict)


@dataclass
class Target:
    """The outcome for one asteroid or star, in one set-up of the instrument.

    Attributes
    ----------
    name, kind : str
        The object's name, and whether it is an "asteroid", an "analog" or "other".
    frames, fluxes : list of str
        Its frames, and the files of its combined exposures, one for each visit.
    analogs : list of str
        The stars by which an asteroid was divided.
    file, summary : str
        The file of an asteroid's reflectance, and how it was made.
    """

    name: str
    kind: str
    frames: list[str]
    fluxes: list[str] = field(default_factory=list)
    analogs: list[str] = field(default_factory=list)
    file: str = ""
    summary: str = ""


@dataclass
class Night:
    """The outcome of a night's reduction, as `asterview.reduce` gives it.

    Attributes
    ----------
    reduced : list of Reduced
        The outcome for each object frame.
    targets : list of Target
        The outcome for each asteroid or star.
    problems, warnings : list of str
        What failed, and what you should check.
    frames_by_role : dict of str to int
        How many frames were taken as biases, flats, arcs and so on.
    saved_profiles : list of str
        The instrument profiles that were saved.
    """

    reduced: list[Reduced] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    frames_by_role: dict[str, int] = field(default_factory=dict)
    saved_profiles: list[str] = field(default_factory=list)

    @property
    def lacks_asteroids(self) -> bool:
        """Whether objects were reduced, and none of them was taken for an asteroid."""
        return bool(self.targets) and all(target.kind != ASTEROID for target in self.targets)

    @property
    def reflectances(self) -> list[str]:
        """The files of the asteroids' reflectance."""
        return [target.file for target in self.targets if target.file]
