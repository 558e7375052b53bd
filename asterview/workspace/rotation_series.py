"""One asteroid's spectra, compared by rotational phase."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.analysis.rotation.phases import Phases, Spin, nights_of, phases_of
from asterview.analysis.rotation.traits import traits_of
from asterview.analysis.rotation.variation import (
    CONFIDENCE,
    FALSE_ALARMS,
    FEWEST_FOR_A_WAVE,
    WIDEST_GAP,
    Conditions,
    Limit,
    TraitFit,
    Verdict,
    verdict_of,
    widest_gap,
)
from asterview.analysis.thermal import thermal_onset
from asterview.catalog.parameters import facts_of
from asterview.catalog.search import search
from asterview.classification.asteroid_answer import combine_results
from asterview.classification.result import Result
from asterview.errors import AsterViewError, ServiceError
from asterview.progress import Progress, counted, silent
from asterview.settings import load_settings
from asterview.spectra.asteroid import Asteroid, designation
from asterview.spectra.bins import Binned, binned
from asterview.spectra.duplicates import without_shared_parts
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.times import format_time, julian_date

MOST_SPECTRA = 2000
_BIN_WIDTH = 0.01  # Micron.
_RANGE = (0.35, 2.5)


class Series:
    """One asteroid's spectra, with all that does not depend on the period.

    `could_ask` says that JPL might add to it. `repeating` is the number of spectra that hold a
    part of an earlier one, which is compared only once.
    """

    def __init__(
        self, results: Sequence[Result], offline: bool = False, progress: Progress = silent
    ) -> None:
        if len(results) > MOST_SPECTRA:
            raise AsterViewError(f"at most {MOST_SPECTRA:,} spectra are compared at once")
        self.results, spectra = results, [result.spectrum for result in results]
        known = {s.asteroid.key: s.asteroid for s in spectra if s.asteroid.key}
        self.asteroid = next(iter(known.values())) if len(known) == 1 else Asteroid()
        self.days = np.array([julian_date(spectrum.time) for spectrum in spectra])
        self.light_minutes = np.full(len(spectra), np.nan)
        self._angles = np.array([spectrum.phase_angle for spectrum in spectra])
        self.could_ask = False
        self.period = facts_of(self.asteroid).get("period") if self.asteroid.key else None
        self.without_light_time = self._ask_jpl(offline, progress)
        self.conditions = Conditions(
            self.days,
            nights_of([spectrum.time for spectrum in spectra]),
            np.array([spectrum.airmass for spectrum in spectra]),
            self._angles,
            np.array([spectrum.instrument == "gaia" for spectrum in spectra]),
        )
        self.points = [_reflected_points(result) for result in results]
        own_points = without_shared_parts(self.points, _BIN_WIDTH)
        self.repeating = sum(
            len(own.values) < len(whole.values)
            for own, whole in zip(own_points, self.points, strict=True)
        )
        self.slopes, self.depths = traits_of(own_points)
        compared = [trait for trait in (*self.depths, *self.slopes) if trait.count > 1]
        self._fits = [TraitFit(trait, self.conditions) for trait in compared]
        self.combined = combine_results(results)
        self.phased(Spin())  # Loads what the tests need, so that a change of period is quick.

    def _ask_jpl(self, offline: bool, progress: Progress) -> str:
        """Return why light time is not corrected for. Only a number or a designation is sent."""
        timed, settings = np.isfinite(self.days), load_settings()
        target = str(self.asteroid.number or designation(self.asteroid.name) or "")
        if not timed.any():
            return "no spectrum has a time of day"
        if not target:
            return "the asteroid is not known"
        if offline or settings.offline:
            self.could_ask = not settings.offline
            return "offline" if settings.offline else "JPL was not asked"
        from asterview.catalog.services.horizons import fetch_geometry

        if self.period is None:
            search([target], progress=progress)
            self.period = facts_of(self.asteroid).get("period")
        try:
            minutes, angles = fetch_geometry(target, self.days[timed].tolist(), settings, progress)
        except ServiceError as error:
            self.could_ask = True
            return str(error)
        self.light_minutes[timed] = minutes
        self._angles[timed] = np.where(np.isnan(self._angles[timed]), angles, self._angles[timed])
        return ""

    @property
    def tumbles(self) -> bool:
        return self.period is not None and "tumbles" in self.period.note

    def phased(self, spin: Spin) -> "Rotation":
        used = replace(spin, period=spin.period or (self.period.value if self.period else None))
        days = self.days - np.nan_to_num(self.light_minutes) / 1440
        phases = phases_of(days, self.conditions.nights, used)
        comparable = phases.linked & (not self.tumbles)
        verdict = verdict_of(self._fits, np.where(comparable, phases.values, np.nan))
        return Rotation(self, used, phases, verdict)


def _reflected_points(result: Result) -> Binned:
    """The points that tell of the surface: none of a refused spectrum, nor of a thermal tail."""
    points = binned(result.seen, _BIN_WIDTH, without_tellurics=True)
    if result.refusal:
        return points.between(0, 0)
    return points.between(_RANGE[0], thermal_onset(result.seen) or _RANGE[1])


def _limit_in_words(limit: Limit) -> str:
    decimals = max(0, 1 - math.floor(math.log10(limit.size)))
    rounded_up = math.ceil(limit.size * 10**decimals) / 10**decimals
    return f"{rounded_up:.{decimals}f} {limit.trait.unit}"


@dataclass(frozen=True)
class Rotation:
    """A series at one period: its phases, and the verdict on the surface in words."""

    series: Series
    spin: Spin
    phases: Phases
    verdict: Verdict | None

    @property
    def headline(self) -> str:
        """Varying, uniform with an upper limit, or why rotation cannot be tested."""
        if self.verdict is None:
            return "Rotation cannot be tested: no two separate spectra share enough wavelengths"
        chance = self.verdict.chance
        figure = f"p = {chance:.2g}" if chance > 1e-6 else "p < 0.000001"
        if self.verdict.is_varying:
            return f"Varying beyond the errors ({figure})"
        if not self.verdict.is_uniform:
            return f"Rotation cannot be tested: {self._obstacle}"
        limit = self.verdict.limits[0]
        return (
            f"Consistent with a uniform surface ({figure}), "
            f"to {_limit_in_words(limit)} in {limit.trait.name}"
        )

    @property
    def _obstacle(self) -> str:
        """What keeps the spectra from being followed round a turn."""
        linked = self.phases.values[self.phases.linked]
        if not np.isfinite(self.series.days).any():
            return "no spectrum has a time of day"
        if self.spin.period is None:
            return "no period is known"
        if self.series.tumbles:
            return "the asteroid tumbles"
        if len(linked) < 2:
            return "no two spectra are linked in phase"
        if len(linked) < FEWEST_FOR_A_WAVE:
            return (
                f"only {len(linked)} spectra are linked in phase, and it takes {FEWEST_FOR_A_WAVE}"
            )
        if widest_gap(linked) > WIDEST_GAP:
            return f"the spectra span only {1 - widest_gap(linked):.0%} of a turn"
        return "too few separate spectra cover one range round a turn"

    @property
    def evidence(self) -> str:
        """The upper limits, the strongest test, and the spectrum that stands out most in it."""
        if self.verdict is None:
            return ""
        sentences = []
        if self.verdict.is_uniform:
            limits = "; ".join(
                f"{_limit_in_words(limit)} in {limit.trait.name}" for limit in self.verdict.limits
            )
            sentences.append(f"Upper limits ({CONFIDENCE:.0%}) on the change in a turn: {limits}.")
        elif not self.verdict.is_varying:
            sentences.append("No spectrum stands out, but that does not show a uniform surface.")
        finding = self.verdict.strongest
        trait, row = finding.trait, finding.spectrum
        test = "against phase" if finding.follows_rotation else "in one spectrum"
        lead = "Standing out" if self.verdict.is_varying else "Furthest out"
        values = f"{trait.values[row]:.1f} against a median of {np.nanmedian(trait.values):.1f}"
        sentences += [
            f"The strongest of {counted(self.verdict.tests, 'test')} is the {trait.name} {test}: "
            f"{finding.statistic}.",
            f"{lead}: {self.describe(row)}, with {values} {trait.unit}.",
            f"A uniform body is called varying {FALSE_ALARMS:.0%} of the time.",
        ]
        return " ".join(sentences)

    def describe(self, row: int) -> str:
        spectrum, conditions = self.series.results[row].spectrum, self.series.conditions
        airmass, angle = conditions.airmass[row], conditions.phase_angle[row]
        details = [
            f"night of {format_time(spectrum.time)[:10]}" if spectrum.time else "night unknown",
            f"airmass {airmass:.2f}" if np.isfinite(airmass) else "airmass unknown",
            f"solar phase angle {f'{angle:.1f}°' if np.isfinite(angle) else 'unknown'}",
        ]
        return f"{spectrum.short_source} ({', '.join(details)})"

    @property
    def period_origin(self) -> str:
        tabled = self.series.period
        if self.spin.period is None:
            return "no period is known: give one"
        if tabled is None:
            return "your own period"
        listed = ", ".join(filter(None, (tabled.source, tabled.note or "unrated")))
        is_tabled = self.spin.period == tabled.value
        return listed if is_tabled else f"your own; {tabled.value:.10g} h in the {listed}"

    @property
    def caveats(self) -> list[str]:
        series, caveats = self.series, []
        timed = np.isfinite(series.days)
        if "tumble" in (note := series.period.note if series.period else ""):
            how = "tumbles" if "tumbles" in note else "may tumble"
            caveats.append(f"it {how}, and then one phase is not one face")
        if untimed := int((~timed).sum()):
            caveats.append(
                f"no time of day, so no phase: {counted(untimed, 'spectrum', 'spectra')}"
            )
        adrift = np.isfinite(self.phases.values) & ~self.phases.linked
        if adrift.any():
            days = sorted(
                {
                    format_time(series.results[r].spectrum.time)[:10]
                    for r in np.flatnonzero(adrift).tolist()
                }
            )
            listed = ", ".join(days[:3]) + f" and {len(days) - 3} more" * (len(days) > 3)
            caveats.append(f"the period is not precise enough to link the phases of {listed}")
        if series.repeating:
            repeating = counted(series.repeating, "spectrum", "spectra")
            caveats.append(f"points that repeat another spectrum's are counted once: {repeating}")
        if series.without_light_time and timed.any():
            caveats.append(f"not corrected for light time: {series.without_light_time}")
        return caveats


def by_group(results: Sequence[Result], chosen: Mapping[Spectrum, str]) -> dict[str, list[Result]]:
    """By asteroid, unless `chosen` otherwise. Unknown objects go with the only known one."""
    known = {result.spectrum.asteroid.key for result in results} - {""}
    unknown = known.pop() if len(known) == 1 else ""
    groups: dict[str, list[Result]] = {}
    for result in results:
        name = chosen.get(result.spectrum) or result.spectrum.asteroid.key or unknown
        groups.setdefault(name, []).append(result)
    return groups
