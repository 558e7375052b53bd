"""Reduce every object frame of a night to a file of 1-D flux."""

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


@dataclass
class Reduced:
    """One object frame. `curves` are x and y of what is drawn to check it, as far as it came."""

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
        settings, *(by_role[role] for role in ("bias", "dark", "flat", "arc"))
    )
    warnings = [f"there is no {role} frame" for role in ("bias", "flat") if not by_role[role]]
    counts = {role: len(own) for role, own in by_role.items() if own}
    night = Night([], problems + calibration.problems, warnings, counts)
    arcs: dict[str, Image] = {}
    stems = Counter(_stem(frame).lower() for frame in by_role["object"])
    for done, frame in enumerate(by_role["object"]):
        progress("Extracting", done, len(by_role["object"]))
        reduced = Reduced(frame.name)
        night.reduced.append(reduced)
        name = frame.name.replace("/", "_") if stems[_stem(frame).lower()] > 1 else _stem(frame)
        path = Path(output) / (name + SUFFIX)
        try:
            check_output(path, FLUX, overwrite=overwrite)
            spectrum = _reduce(frame, by_role["arc"], arcs, calibration, reduced)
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
    if name := profile_for(frame.header for frame in frames):
        return name
    raise AsterViewError(
        f"no profile ({', '.join(profile_files())}) matches these frames: make one in the window, "
        "under Tools > Reduce a night, or give one with --profile"
    )


def _sorted(
    frames: Sequence[Frame], profile: Profile, roles: Mapping[str, str], problems: list[str]
) -> dict[str, list[Frame]]:
    names = {name for frame in frames for name in (frame.name, frame.path.name)}
    for name, role in roles.items():
        if name not in names or role not in ROLES:
            raise AsterViewError(
                f"{name}={role}: give a frame's name, and one of {', '.join(ROLES)}"
            )
    chosen = [roles.get(f.name) or roles.get(f.path.name) or f.role(profile) for f in frames]
    shapes = Counter(f.shape for f, role in zip(frames, chosen, strict=True) if role == "object")
    usual = shapes.most_common(1)[0][0] if shapes else ()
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
    ready: dict[str, Image],
    calibration: Calibration,
    reduced: Reduced,
) -> Spectrum:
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
    reduced.curves["centres"] = [
        trace.measured[0].tolist(),
        (first_row + trace.measured[1]).tolist(),
    ]
    flux, errors, spoilt = extract(image, trace)

    header = {**frame.header, "OBJECT": frame.header.get(profile.object_key, "")}
    header["EXPTIME"] = str(frame.number(profile.exposure_key, 0))
    time = find_time(header, frame.path.name)
    gaps = [abs(julian_date(find_time(a.header, a.path.name)) - julian_date(time)) for a in arcs]
    arc = arcs[int(np.nan_to_num(gaps, nan=np.inf).argmin())]
    if arc.name not in ready:
        ready.clear()
        ready[arc.name] = calibration.calibrate(arc, seek_cosmic_rays=False)
    solution = _solution(arc, ready[arc.name], trace, profile, reduced)

    spectrum = cleaned_spectrum(solution.angstrom / 1e4, np.where(spoilt, np.nan, flux), errors)
    spectrum = spectrum.unmasked()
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


def _solution(
    arc: Frame, image: Image, trace: Trace, profile: Profile, reduced: Reduced
) -> Solution:
    """Along the object's own trace, since lines curve across the slit."""
    lamp = np.median(trace.strip(image.data, 3, 1), axis=0)
    solution = None
    try:
        solution = solve(lamp, trace.strip(image.saturated, 3, 0).mean(axis=0) > 0.5, profile)
    except ReadError as error:
        solution = error.solution if isinstance(error, PoorSolutionError) else None
        raise ReadError(f"arc {arc.name}: {error}") from error
    finally:
        if solution:
            reduced.curves["residuals"] = [
                (solution.lines / 1e4).tolist(),
                solution.residuals.tolist(),
            ]
    return solution
