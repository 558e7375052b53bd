"""A night's asteroids, each divided by the solar analogs nearest to it in airmass and time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from asterview.errors import AsterViewError
from asterview.folders import is_reserved_name
from asterview.outputs import FLUX, REFLECTANCE, check_output, unused_name
from asterview.readers.text_output import as_text, save_text
from asterview.reduction.exposures import combined
from asterview.reduction.fluxes import altitude_of, find_extinction, read_fluxes, read_target
from asterview.reduction.options import Options
from asterview.reduction.outcomes import Night, Reduced, Target
from asterview.reduction.reflectance import Flux, likeness_to_the_sun, to_reflectance
from asterview.reduction.solar_lines import Likeness
from asterview.reduction.targets import (
    ANALOG,
    ASTEROID,
    OTHER,
    is_hotter_than_the_sun,
    key_of,
    kind_of,
)
from asterview.spectra.times import julian_date

# All the limits below are our choice.
_ONE_NIGHT = 12  # In hours. An asteroid's exposures within this time are combined.
_ONE_VISIT = 0.5  # In hours, for an analog, which is seen again at other airmasses.
_AIRMASS_STEP = 0.1  # An analog that is this far in airmass is as remote as one...
_HOURS_STEP = 2  # ...that is this far in time.
_AS_GOOD = 1.5  # In those steps: analogs that are little more remote than the nearest count too.
_MOST_ANALOGS = 3
_FAR_AIRMASS = 0.3
_LONGEST_STEM = 60


@dataclass(frozen=True)
class _Visit:
    """An object's combined exposures."""

    target: Target
    set_up: str
    flux: Flux

    def hours_from(self, other: "_Visit") -> float:
        days = julian_date(self.flux.spectrum.time) - julian_date(other.flux.spectrum.time)
        return float(np.nan_to_num(24 * abs(days)))

    def airmass_from(self, other: "_Visit") -> float:
        gap = abs(self.flux.spectrum.airmass - other.flux.spectrum.airmass)
        return float(np.nan_to_num(gap, nan=np.inf))


def check_names(reduced: Sequence[Reduced], options: Options) -> None:
    """Raise `AsterViewError` if the options name an object that the night does not hold."""
    known = {key_of(one.target): one.target for one in reduced if one.target}
    analogs = [name for names in options.pairs.values() for name in names]
    for name in (*options.kinds, *options.pairs, *analogs):
        if key_of(name) not in known:
            raise AsterViewError(f"no frame is of {name}; there are: {', '.join(known.values())}")


def divide_asteroids(night: Night, output: Path, options: Options) -> None:
    """Fill in a night's `targets`, and write their combined flux and their reflectance."""
    groups = defaultdict(list)
    for reduced in night.reduced:
        if reduced.file:
            groups[key_of(reduced.target) or reduced.frame, reduced.set_up].append(reduced)

    stems: set[str] = set()
    visits = []
    for (_, set_up), frames in groups.items():
        target = Target(frames[0].target or frames[0].frame, OTHER, [one.frame for one in frames])
        night.targets.append(target)
        try:
            exposures = read_fluxes([Path(one.file) for one in frames])
            given = _given_kind(target.name, options)
            target.kind = given or kind_of(frames[0].target)
            if (
                target.kind == ANALOG
                and not given
                and is_hotter_than_the_sun(exposures[0].spectrum)
            ):
                target.kind = OTHER
                raise AsterViewError("its lines are those of a hot star, so it is no solar analog")
            for together in _visits_of(exposures, target.kind):
                path = output / "combined" / f"{_free_stem(target.name, stems)}.txt"
                flux = _combine(together, path, options, night)
                target.fluxes.append(str(path))
                visits.append(_Visit(target, set_up, flux))
        except AsterViewError as error:
            target.summary = str(error)
            night.warnings.append(f"{target.name}: {error}")

    for visit in visits:
        if visit.target.kind != ASTEROID:
            continue
        target = visit.target
        if target.summary:  # It was seen on several nights, and each has a reflectance.
            target = replace(target, file="", analogs=[])
            night.targets.append(target)
        target.fluxes = [visit.flux.spectrum.source]
        try:
            analogs, warnings = _analogs_for(visit, visits, options)
            warnings += _divide(visit, target, analogs, output, options)
        except AsterViewError as error:
            target.summary = f"no reflectance: {error}"
            warnings = [target.summary]
        night.warnings += [f"{target.name}: {warning}" for warning in warnings]


def _given_kind(name: str, options: Options) -> str:
    """Return the kind that the user gave an object, or an empty string."""
    kinds = {}
    for asteroid, analogs in options.pairs.items():
        kinds[key_of(asteroid)] = ASTEROID
        kinds |= dict.fromkeys(map(key_of, analogs), ANALOG)
    kinds |= {key_of(given): kind for given, kind in options.kinds.items()}
    return kinds.get(key_of(name), "")


def _visits_of(exposures: Sequence[Flux], kind: str) -> list[list[Flux]]:
    """Return the exposures in groups that are combined. Other objects' are left as they are."""
    if kind == OTHER:
        return []

    def hours(flux: Flux) -> float:
        return float(np.nan_to_num(24 * julian_date(flux.spectrum.time)))

    longest = _ONE_VISIT if kind == ANALOG else _ONE_NIGHT
    visits: list[list[Flux]] = []
    for flux in sorted(exposures, key=hours):
        if visits and hours(flux) - hours(visits[-1][0]) < longest:
            visits[-1].append(flux)
        else:
            visits.append([flux])
    return visits


def _free_stem(name: str, taken: set[str]) -> str:
    """Return a file's name for an object that no other has, and note it as taken."""
    plain = re.sub(r"[^\w+-]+", "_", name).strip("_-")[:_LONGEST_STEM]
    if not plain or is_reserved_name(f"{plain}.txt"):
        plain = "object"
    return unused_name(plain, taken)


def _combine(exposures: Sequence[Flux], path: Path, options: Options, night: Night) -> Flux:
    """Write the mean of some exposures, and return it as a user's own division would read it."""
    spectrum, warnings = combined(exposures)
    night.warnings += warnings
    check_output(path, FLUX, overwrite=options.overwrite)
    save_text(as_text(spectrum, HEIGHT=exposures[0].altitude, EXT_CORR="no"), path)
    return read_target(path)


def _analogs_for(
    asteroid: _Visit, visits: Sequence[_Visit], options: Options
) -> tuple[list[_Visit], list[str]]:
    """Return the nearest visit of each analog that the user named, or else the nearest analogs.

    With them come the warnings about stars that were passed over, or that could not be checked.
    """

    def remoteness(analog: _Visit) -> float:
        in_airmass = analog.airmass_from(asteroid) / _AIRMASS_STEP
        return in_airmass + analog.hours_from(asteroid) / _HOURS_STEP

    analogs = [one for one in visits if one.target.kind == ANALOG and one.set_up == asteroid.set_up]
    analogs.sort(key=remoteness)
    pairs = {key_of(name): names for name, names in options.pairs.items()}
    chosen = []
    for name in pairs.get(key_of(asteroid.target.name), ()):
        own = [one for one in analogs if key_of(one.target.name) == key_of(name)]
        if not own:
            raise AsterViewError(f"{name} has no flux in its set-up")
        chosen.append(own[0])
    if chosen:
        return chosen, []
    if not analogs:
        raise AsterViewError("no object in its set-up is known as a solar analog")

    warnings = []
    for analog in analogs:
        is_remote = bool(chosen) and remoteness(analog) > remoteness(chosen[0]) + _AS_GOOD
        if is_remote or len(chosen) == _MOST_ANALOGS:
            break
        name = analog.target.name
        likeness = Likeness.ALIKE
        if not _given_kind(name, options):
            likeness = likeness_to_the_sun(analog.flux, asteroid.flux)
        if likeness.is_unlike:
            warnings.append(f"{name} was passed over, as it is {likeness.value}")
            continue
        if likeness is Likeness.UNKNOWN:
            warnings.append(f"{name} is {likeness.value}")
        chosen.append(analog)
    warnings = list(dict.fromkeys(warnings))  # A star may have several visits.
    if not chosen:
        raise AsterViewError(f"{'; '.join(warnings)}. To use a star anyway, name it as the analog")
    return chosen, warnings


def _divide(
    asteroid: _Visit, target: Target, analogs: Sequence[_Visit], output: Path, options: Options
) -> list[str]:
    """Write an asteroid's reflectance, fill in `target`, and return the warnings."""
    stars = [analog.flux for analog in analogs]
    target.analogs = [star.spectrum.source for star in stars]
    extinction = find_extinction(options.extinction, altitude_of([asteroid.flux, *stars]))
    found = to_reflectance(asteroid.flux, stars, extinction)
    path = output / "reflectance" / asteroid.flux.name
    check_output(path, REFLECTANCE, overwrite=options.overwrite)
    save_text(as_text(found.spectrum), path)
    target.file = str(path)
    named = [f"{one.target.name} at {one.flux.spectrum.airmass:.2f}" for one in analogs]
    airmass = asteroid.flux.spectrum.airmass
    target.summary = f"at airmass {airmass:.2f}, divided by {', '.join(named)}"

    warnings = list(found.warnings)
    airmass_gap = min(one.airmass_from(asteroid) for one in analogs)
    if airmass_gap > _FAR_AIRMASS:
        warnings.append(f"its nearest analog is {airmass_gap:.2f} away in airmass")
    if min(one.hours_from(asteroid) for one in analogs) > _ONE_NIGHT:
        warnings.append("its analogs are from another night")
    return warnings
