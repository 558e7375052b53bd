"""Merging and the removal of thermal tails, with what the data on this computer add to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan, nan

from asterview.analysis.thermal_fit import (
    ThermalError,
    ThermalFit,
    check_for_tail,
    fit_tail,
    too_cold,
)
from asterview.catalog.held_positions import listed_position, orbital_position
from asterview.catalog.held_spectra import held_spectra
from asterview.catalog.parameters import parameters_of
from asterview.spectra.merging import MergeError, check_is_reflectance, merge_spectra
from asterview.spectra.spectrum import Spectrum

# These are our choice. Wavelengths are in micron.
_VISIBLE_START = 0.55  # A spectrum that starts after this lacks the visible.
_VISIBLE_END = 1.2
_THERMAL_RANGE = 2.3
_FURTHEST_WARM = 2.0  # In au. Beyond it, the darkest surface adds under 1% at 2.45 micron.


@dataclass(frozen=True)
class Whereabouts:
    """The distance from the Sun in au and the phase angle in degrees, or NaN, and their sources."""

    distance: float
    phase_angle: float
    sources: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Whether both values are known."""
        return not isnan(self.distance + self.phase_angle)

    def filled(self, distance: float, phase_angle: float, source: str) -> "Whereabouts":
        """Return these values, with the others' in place of any that is unknown."""
        found = self
        if isnan(found.distance) and not isnan(distance):
            found = replace(found, distance=distance, sources=(*self.sources, source))
        if isnan(found.phase_angle) and not isnan(phase_angle):
            found = replace(found, phase_angle=phase_angle, sources=(*self.sources, source))
        return found


def merge(
    spectra: Sequence[Spectrum], held_visible: bool = False, remove_tails: bool = False
) -> Spectrum:
    """Return one spectrum from several of one asteroid.

    Parameters
    ----------
    held_visible
        Whether a survey's visible spectrum is joined on, if none of these reaches the visible.
    remove_tails
        Whether each loses any thermal tail first. A lone spectrum is then returned without it.

    Raises
    ------
    MergeError
        If they cannot be made one, or there is nothing to do.
    """
    for spectrum in spectra:
        check_is_reflectance(spectrum)
    parts = [_without_any_tail(one) if remove_tails else one for one in spectra]
    try:
        whole = merge_spectra(parts)
    except MergeError as error:
        ground = [one for one in parts if one.instrument == "ground"]
        if error.code != "too few" or not ground:
            raise
        whole = max(ground, key=lambda one: (~one.mask).sum())
        if whole in spectra and not held_visible:
            raise
    if not held_visible:
        return whole
    try:
        return merge_spectra([visible_for(whole), whole])
    except MergeError as error:
        if whole in spectra:  # Nothing at all has been done.
            raise
        if lacks_the_visible(whole):
            return replace(whole, notes=(*whole.notes, str(error)))
        return whole


def by_asteroid(spectra: Sequence[Spectrum]) -> list[list[int]]:
    """Return the positions of each asteroid's spectra. An unknown object stands alone."""
    groups: dict[str | int, list[int]] = {}
    for position, spectrum in enumerate(spectra):
        groups.setdefault(spectrum.asteroid.key or position, []).append(position)
    return list(groups.values())


def lacks_the_visible(spectrum: Spectrum) -> bool:
    """Return whether a spectrum covers the infrared alone."""
    x = spectrum.wavelength[~spectrum.mask]
    is_reflectance = spectrum.instrument == "ground" and not spectrum.flux_unit
    return bool(is_reflectance and len(x) and x[0] > _VISIBLE_START and x[-1] > _VISIBLE_END)


def visible_for(infrared: Spectrum) -> Spectrum:
    """Return the held visible spectrum that joins an infrared one with the smallest error.

    Raises
    ------
    MergeError
        If none is held, or none of those held can be joined to it.
    """
    if not lacks_the_visible(infrared):
        cause = "it has the visible already, or no infrared to join a visible spectrum to"
        raise MergeError("too few", cause)
    if not infrared.asteroid.key:
        raise MergeError("too few", "its asteroid is not known, so no visible spectrum is found")
    held = [one for own in held_spectra([infrared.asteroid]).values() for one in own]
    refusal = MergeError("too few", f"no visible spectrum of {infrared.asteroid} is on disk")
    errors = {}
    for visible in filter(_is_visible, held):
        visible = visible.of(infrared.asteroid)
        try:
            errors[visible] = merge_spectra([visible, infrared]).history[-1].values["error"]
        except MergeError as error:
            refusal = error
    if not errors:
        raise refusal
    return min(errors, key=errors.__getitem__)


def _is_visible(spectrum: Spectrum) -> bool:
    x = spectrum.wavelength[~spectrum.mask]
    is_ground = spectrum.instrument == "ground"
    return bool(is_ground and len(x) and x[0] < _VISIBLE_START and x[-1] < _VISIBLE_END)


def check_tail(spectrum: Spectrum) -> None:
    """Raise `ThermalError` unless a tail is seen, in an asteroid that comes near enough the Sun."""
    check_for_tail(spectrum)
    perihelion = float(parameters_of([spectrum], ["q"])[0, 0])
    if perihelion > _FURTHEST_WARM:
        raise too_cold(perihelion)


def remove_tail(
    spectrum: Spectrum,
    distance: float | None = None,
    phase_angle: float | None = None,
    beaming: float | None = None,
) -> ThermalFit:
    """Fit and remove a thermal tail. What is not given is looked for in `whereabouts_of`."""
    if distance is None:
        check_tail(spectrum)
    where = whereabouts_of(spectrum, _or_nan(distance), _or_nan(phase_angle))
    fit = fit_tail(spectrum, where.distance, where.phase_angle, _or_nan(beaming))
    return replace(fit, sources=where.sources)


def _or_nan(value: float | None) -> float:
    return nan if value is None else float(value)


def whereabouts_of(
    spectrum: Spectrum, distance: float = nan, phase_angle: float = nan
) -> Whereabouts:
    """Return what is given, or else the spectrum's own, a survey's table's, or the orbit's."""
    found = Whereabouts(nan, nan).filled(distance, phase_angle, "given")
    found = found.filled(spectrum.sun_distance, spectrum.phase_angle, "the spectrum")
    for find in (listed_position, orbital_position):
        position = None if found.is_whole else find(_as_observed(spectrum))
        if position:
            found = found.filled(position.distance, position.phase_angle, position.source)
    return found


def _as_observed(spectrum: Spectrum) -> Spectrum:
    """Return a merged spectrum under the name of its one infrared part, which tables may list."""
    parts = [step for step in spectrum.history if step.code == "part"]
    names = [part.source for part in parts if part.values["high"] > _THERMAL_RANGE]
    return replace(spectrum, source=names[0]) if len(names) == 1 else spectrum


def _without_any_tail(spectrum: Spectrum) -> Spectrum:
    try:
        return remove_tail(spectrum).spectrum
    except ThermalError:
        return spectrum
