"""A set-up's object frames, which are all surveyed before each is extracted."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np
from astropy.nddata import block_reduce

from asterview.errors import ReadError
from asterview.readers.object_names import find_asteroid
from asterview.reduction.arc_frames import Arc, ArcError, Arcs
from asterview.reduction.calibration import Calibration, Image
from asterview.reduction.cosmic_rays import without_cosmic_rays
from asterview.reduction.extraction import Extracted, extract, reach_of
from asterview.reduction.frames import Frame, dispersion_of
from asterview.reduction.options import EVERY_FRAME, Options
from asterview.reduction.outcomes import Picture, Reduced
from asterview.reduction.profiles import Profile
from asterview.reduction.set_ups import SetUp, same_slit, slit_of
from asterview.reduction.targets import ANALOG, ASTEROID, is_star_name, key_of, kind_of
from asterview.reduction.trace_choice import Candidate, Scene, choose
from asterview.reduction.traces import Trace, find_candidates, follow, light_along_slit, without_sky
from asterview.reduction.wavelengths import PoorSolutionError, Solution
from asterview.reduction.zero_point import zero_point
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.medians import SIGMAS_PER_MEDIAN_DEVIATION
from asterview.spectra.spectrum import Floats, Spectrum

_ANGSTROM_PER_MICRON = 1e4
# These are our choice.
_STEEPEST_TRACE = 0.015  # The rows by which a trace may leave its peak, for each column.
_PICTURE_SIZE = (400, 250)  # The fewest rows and columns that a large frame is reduced to.
_BLACK = -2  # In units of the picture's noise.
_WHITE = 60


class ObjectFrames:
    """The reducer of one set-up's object frames. Making it combines the calibration frames."""

    def __init__(self, set_up: SetUp, options: Options) -> None:
        self._set_up = set_up
        self._options = options
        self.profile = set_up.profile or Profile(dispersion=_dispersion(set_up))
        self.calibration = Calibration(set_up, self.profile)
        self._arcs = Arcs(set_up, self.calibration, options)
        self._scenes: dict[str, Scene] = {}
        self._bend: Floats | None = None
        self._first_arc: Arc | None = None

    def survey(self, frame: Frame, reduced: Reduced) -> None:
        """Find the objects in a frame, and put them and its picture into `reduced`."""
        rows = self.calibration.rows
        light = without_sky(self._calibrated(frame).data)
        reduced.candidates = find_candidates(light, rows.start)
        reduced.picture = _picture(light, rows.start)
        reduced.curves["slit"] = [
            list(range(rows.start, rows.stop)),
            light_along_slit(light).round(2).tolist(),
        ]
        positions = self._options.positions
        names = [name for name in (frame.name, frame.path.name, EVERY_FRAME) if name in positions]
        self._scenes[frame.name] = Scene(
            key_of(reduced.target) or frame.name,
            self._is_star(reduced.target),
            reduced.candidates,
            len(light),
            positions[names[0]] if names else self.profile.position,
        )

    def flux_of(self, frame: Frame, reduced: Reduced) -> tuple[Spectrum, list[str]]:
        """Return a surveyed frame's flux and its warnings, and fill in `reduced` on the way."""
        choice = choose(self._scenes[frame.name], list(self._scenes.values()))
        reduced.row = choice.candidate.row
        arc, warnings = self._arc_for(frame, reduced)
        image = self._prepared(frame, choice.candidate, arc)
        extracted = extract(image, self._trace(image, choice.candidate, reduced))
        angstrom, zero_words = _corrected(arc.solution, extracted)
        if not zero_words:
            zero_words = "no zero point"
            warnings.append("no sky or telluric line checks its wavelengths, which are the arc's")
        flats = self._set_up.flats_for(frame)
        if flats and not same_slit(flats[0], frame):
            warnings.append(f"its flat's slit is {slit_of(flats[0])}")

        solution = arc.solution
        reduced.summary = (
            f"row {reduced.row}, {choice.why}; {len(solution.lines)} lines of {arc.frame.name} "
            f"fit to {solution.scatter:.2f} pixels; {zero_words}"
        )
        micron = angstrom / _ANGSTROM_PER_MICRON
        spectrum = cleaned_spectrum(micron, extracted.flux, extracted.errors).unmasked()
        reduced.curves["flux"] = [
            spectrum.wavelength.tolist(),
            spectrum.reflectance.round(1).tolist(),
        ]
        spectrum = replace(
            spectrum,
            asteroid=asteroid_in(frame, self.profile),
            time=frame.time(self.profile),
            airmass=frame.airmass(self.profile),
            flux_unit="electrons",
            notes=(f"extracted from {frame.name}", reduced.summary, *warnings),
        )
        if np.isnan(spectrum.airmass):
            warnings.append("it has no airmass, which its reflectance will need")
        return spectrum, warnings

    def found_profile(self) -> Profile | None:
        """Return what was found out about this set-up, or None if no arc was solved."""
        if self._first_arc is None:
            return None
        solution = self._first_arc.solution
        in_raw_frame = replace(solution, pixels=solution.pixels + self.calibration.columns.start)
        marked = self.profile.model_copy(update={"match": self._set_up.marks()})
        return in_raw_frame.as_profile(marked)

    def _is_star(self, target: str) -> bool:
        kinds = {key_of(name): kind for name, kind in self._options.kinds.items()}
        if key_of(target) in kinds:
            return kinds[key_of(target)] == ANALOG
        return kind_of(target) != ASTEROID and is_star_name(target)

    def _calibrated(self, frame: Frame) -> Image:
        return self.calibration.calibrate(frame, self._set_up.flats_for(frame))

    def _arc_for(self, frame: Frame, reduced: Reduced) -> tuple[Arc, list[str]]:
        try:
            arc, warnings = self._arcs.serving(frame)
        except ArcError as error:
            if isinstance(error.__cause__, PoorSolutionError):
                reduced.curves["residuals"] = _residual_curve(error.__cause__.solution)
            raise
        reduced.curves["residuals"] = _residual_curve(arc.solution)
        self._first_arc = self._first_arc or arc
        return arc, warnings

    def _prepared(self, frame: Frame, chosen: Candidate, arc: Arc) -> Image:
        """Return a frame with straight sky lines, and with no cosmic rays around the object."""
        image = self._calibrated(frame)
        peak = chosen.row - self.calibration.rows.start
        reach = reach_of(chosen.width) + round(_STEEPEST_TRACE * image.data.shape[1])
        image = without_cosmic_rays(image, slice(max(peak - reach, 0), peak + reach + 1))
        planes = (image.data, image.variance, image.bad, image.saturated)
        return Image(*map(arc.straightening.apply, planes))

    def _trace(self, image: Image, chosen: Candidate, reduced: Reduced) -> Trace:
        first_row = self.calibration.rows.start
        first_column = self.calibration.columns.start
        trace = follow(without_sky(image.data), chosen, reduced.candidates, first_row, self._bend)
        rows = first_row + trace.rows
        if self._bend is None:
            self._bend = rows - chosen.row
        columns = first_column + np.arange(len(rows))
        reduced.curves["trace"] = [columns.tolist(), rows.round(3).tolist()]
        middles, centres = trace.measured
        reduced.curves["centres"] = [
            (first_column + middles).tolist(),
            (first_row + centres).tolist(),
        ]
        return trace


def asteroid_in(frame: Frame, profile: Profile) -> Asteroid:
    """Return the object that a frame's header, or else its file's name, tells of."""
    return find_asteroid({**frame.header, "OBJECT": frame.target(profile)}, frame.path.name)


def _dispersion(set_up: SetUp) -> Literal["x", "y"]:
    for arc in set_up.calibrations["arc"]:
        with suppress(ReadError):
            return dispersion_of(arc)
    return "x"  # With no arc, the calibration says what is missing.


def _corrected(solution: Solution, extracted: Extracted) -> tuple[Floats, str]:
    """Return each column's wavelength, and words on its zero point if one was found."""
    sky = np.where(np.isfinite(extracted.flux), extracted.sky, np.nan)
    zero = zero_point(solution.angstrom, sky, extracted.flux)
    if zero is None:
        return solution.angstrom, ""
    words = f"moved by {zero.shift:+.1f} ± {zero.error:.1f} Å to meet {zero.source}"
    return zero.corrected(solution.angstrom), words


def _residual_curve(solution: Solution) -> list[list[float]]:
    micron = solution.lines / _ANGSTROM_PER_MICRON
    return [micron.tolist(), solution.residuals.tolist()]


def _picture(light: Floats, first_row: int) -> Picture:
    """Return a small picture, stretched so that faint objects show beside bright ones."""
    block = np.maximum(np.array(light.shape) // _PICTURE_SIZE, 1)
    small = block_reduce(light, block)
    noise = SIGMAS_PER_MEDIAN_DEVIATION * np.median(np.abs(small)) or 1
    stretched = np.arcsinh(small / noise / 2)
    greys = np.interp(stretched, np.arcsinh([_BLACK / 2, _WHITE / 2]), [0, 255])
    return Picture(greys.astype(np.uint8), first_row, first_row + len(small) * int(block[0]))
