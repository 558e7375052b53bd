"""The reduction of a night, in which every object frame becomes a file of 1-D flux."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from asterview.errors import AsterViewError, ReadError
from asterview.outputs import FLUX, check_output
from asterview.progress import Progress, silent
from asterview.readers.object_names import find_asteroid
from asterview.readers.observation_time import find_time
from asterview.readers.provenance import find_altitude
from asterview.readers.text_output import as_text, save_text
from asterview.reduction.calibration import Calibration, Image
from asterview.reduction.extraction import Trace, extract, find_trace
from asterview.reduction.frames import ROLES, Frame, find_frames
from asterview.reduction.profiles import Profile, load_profile, profile_files, profile_for
from asterview.reduction.wavelengths import PoorSolutionError, Solution, solve
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.times import julian_date

SUFFIX = "_1d.txt"
_ANGSTROM_PER_MICRON = 1e4
_ARC_REACH = 3  # An arc is read from this many rows on each side of the trace (our choice).
_SATURATED_SHARE = 0.5  # A column is saturated if more of those rows are (our choice).


@dataclass
class Reduced:
    """The outcome for one object frame.

    `curves` are x and y of what is drawn to check it, as far as it came.
    """

    frame: str
    file: str = ""
    problem: str = ""
    summary: str = ""
    curves: dict[str, list[list[float]]] = field(default_factory=dict)


@dataclass
class Night:
    """The outcome of a night's reduction: each object frame, and what went wrong."""

    reduced: list[Reduced]
    problems: list[str]
    warnings: list[str]
    frames_by_role: dict[str, int]


def reduce_night(
    folder: str | Path,
    output: str | Path,
    profile: str = "",
    roles: Mapping[str, str] | None = None,
    progress: Progress = silent,
    overwrite: bool = False,
) -> Night:
    """Reduce each object frame in a folder to a file of 1-D flux.

    `roles` are the user's corrections, by a frame's name or its path inside the folder. Without
    `overwrite`, only flux from an earlier reduction is replaced.
    """
    frames, problems = find_frames(Path(folder), progress)
    settings = load_profile(profile or _only_profile(frames))
    by_role = _sorted(frames, settings, roles or {}, problems)
    if not by_role["object"]:
        raise AsterViewError(
            "\n".join([*problems, f"{folder} holds no object frame of this set-up"])
        )
    progress("Combining the calibration frames", 0, 0)
    calibration = Calibration(
        settings, by_role["bias"], by_role["dark"], by_role["flat"], by_role["arc"]
    )
    warnings = [f"there is no {role} frame" for role in ("bias", "flat") if not by_role[role]]
    counts = {role: len(own) for role, own in by_role.items() if own}
    night = Night([], problems + calibration.problems, warnings, counts)
    calibrated_arcs: dict[str, Image] = {}
    stems = Counter(_stem(frame).lower() for frame in by_role["object"])
    for done, frame in enumerate(by_role["object"]):
        progress("Extracting", done, len(by_role["object"]))
        reduced = Reduced(frame.name)
        night.reduced.append(reduced)
        name = _stem(frame)
        if stems[name.lower()] > 1:  # Frames of one name must not share a file.
            name = frame.name.replace("/", "_")
        path = Path(output) / (name + SUFFIX)
        try:
            check_output(path, FLUX, overwrite=overwrite)
            spectrum = _reduce(frame, by_role["arc"], calibrated_arcs, calibration, reduced)
        except AsterViewError as error:
            reduced.problem = f"{frame.name}: {error}"
            night.problems.append(reduced.problem)
            continue
        if np.isnan(spectrum.airmass):
            night.warnings.append(f"{frame.name} has no airmass, which its reflectance will need")
        altitude = round(find_altitude(frame.header), 0)
        save_text(as_text(spectrum, HEIGHT=altitude, EXT_CORR="no"), path)
        reduced.file = str(path)
    return night


def _stem(frame: Frame) -> str:
    return re.sub(r"\.f\w+(\.[gf]z)?$", "", frame.path.name, flags=re.I)


def _only_profile(frames: Sequence[Frame]) -> str:
    name = profile_for(frame.header for frame in frames)
    if name:
        return name
    raise AsterViewError(
        f"no profile ({', '.join(profile_files())}) matches these frames: make one in the window, "
        "under Tools > Reduce a night, or give one with --profile"
    )


def _sorted(
    frames: Sequence[Frame], profile: Profile, roles: Mapping[str, str], problems: list[str]
) -> dict[str, list[Frame]]:
    """Return the frames by role. Those of an odd size are left out, and added to `problems`."""
    names = {frame.name for frame in frames} | {frame.path.name for frame in frames}
    for name, role in roles.items():
        if name not in names or role not in ROLES:
            raise AsterViewError(
                f"{name}={role}: give a frame's name, and one of {', '.join(ROLES)}"
            )
    chosen = []
    object_shapes: Counter[tuple[int, ...]] = Counter()
    for frame in frames:
        role = roles.get(frame.name) or roles.get(frame.path.name) or frame.role(profile)
        chosen.append(role)
        if role == "object":
            object_shapes[frame.shape] += 1
    usual: tuple[int, ...] = ()
    if object_shapes:
        usual, _ = object_shapes.most_common(1)[0]

    by_role: dict[str, list[Frame]] = {role: [] for role in ROLES}
    for frame, role in zip(frames, chosen, strict=True):
        if role != "unused" and usual and frame.shape != usual:
            own_size = f"{frame.shape[1]} × {frame.shape[0]}"
            usual_size = f"{usual[1]} × {usual[0]}"
            problems.append(f"{frame.name}: it has {own_size} pixels, and the others {usual_size}")
        else:
            by_role[role].append(frame)
    return by_role


def _reduce(
    frame: Frame,
    arcs: Sequence[Frame],
    calibrated_arcs: dict[str, Image],
    calibration: Calibration,
    reduced: Reduced,
) -> Spectrum:
    """Return a frame's flux, and fill in `reduced` on the way.

    `calibrated_arcs` keeps the last arc used, which the next frame is likely to need too.
    """
    profile = calibration.profile
    if not arcs:
        raise ReadError("there is no arc frame to give it wavelengths")
    image = calibration.calibrate(frame, seek_cosmic_rays=True)
    first_row = calibration.rows.start
    trace = find_trace(image, profile.position, first_row)
    reduced.curves["trace"] = [
        list(range(len(trace.rows))),
        (first_row + trace.rows).round(3).tolist(),
    ]
    columns, centres = trace.measured
    reduced.curves["centres"] = [columns.tolist(), (first_row + centres).tolist()]
    flux, errors, spoilt = extract(image, trace)

    header = dict(frame.header)
    header["OBJECT"] = frame.header.get(profile.object_key, "")
    header["EXPTIME"] = str(frame.number(profile.exposure_key, 0))
    time = find_time(header, frame.path.name)
    arc = _nearest_in_time(arcs, julian_date(time))
    if arc.name not in calibrated_arcs:
        calibrated_arcs.clear()
        calibrated_arcs[arc.name] = calibration.calibrate(arc, seek_cosmic_rays=False)
    solution = _solution(arc, calibrated_arcs[arc.name], trace, profile, reduced)

    micron = solution.angstrom / _ANGSTROM_PER_MICRON
    spectrum = cleaned_spectrum(micron, np.where(spoilt, np.nan, flux), errors).unmasked()
    reduced.summary = (
        f"{len(solution.lines)} lines of {arc.name} fit to {solution.scatter:.2f} pixels"
    )
    reduced.curves["flux"] = [spectrum.wavelength.tolist(), spectrum.reflectance.round(1).tolist()]
    return replace(
        spectrum,
        asteroid=find_asteroid(header, frame.path.name),
        time=time,
        airmass=frame.airmass(profile),
        flux_unit="electrons",
        notes=(f"extracted from {frame.name}", reduced.summary),
    )


def _nearest_in_time(arcs: Sequence[Frame], date: float) -> Frame:
    """Return the arc nearest to a Julian date, or the first if no time is known."""
    gaps = []
    for arc in arcs:
        arc_date = julian_date(find_time(arc.header, arc.path.name))
        gaps.append(abs(arc_date - date))
    nearest = np.nan_to_num(gaps, nan=np.inf).argmin()
    return arcs[int(nearest)]


def _solution(
    arc: Frame, image: Image, trace: Trace, profile: Profile, reduced: Reduced
) -> Solution:
    """Return the wavelengths along the object's own trace, since lines curve across the slit."""
    lamp = np.median(trace.strip(image.data, _ARC_REACH, order=1), axis=0)
    saturated_share = trace.strip(image.saturated, _ARC_REACH, order=0).mean(axis=0)
    try:
        solution = solve(lamp, saturated_share > _SATURATED_SHARE, profile)
    except ReadError as error:
        if isinstance(error, PoorSolutionError):
            reduced.curves["residuals"] = _residual_curve(error.solution)
        raise ReadError(f"arc {arc.name}: {error}") from error
    reduced.curves["residuals"] = _residual_curve(solution)
    return solution


def _residual_curve(solution: Solution) -> list[list[float]]:
    micron = solution.lines / _ANGSTROM_PER_MICRON
    return [micron.tolist(), solution.residuals.tolist()]
