"""A series at one period: its phases, and the verdict on the surface in words."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from asterview.analysis.rotation.phases import Phases, Spin
from asterview.analysis.rotation.variation import (
    CONFIDENCE,
    FALSE_ALARMS,
    FEWEST_FOR_A_WAVE,
    WIDEST_GAP,
    Limit,
    Verdict,
    widest_gap,
)
from asterview.catalog.period_notes import Tumbling
from asterview.spectra.notebook import html_card
from asterview.spectra.times import format_time
from asterview.wording import counted
from asterview.workspace.rotation_series import RotationSeries

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SMALLEST_CHANCE_SHOWN = 1e-6
_MOST_NIGHTS_LISTED = 3


@dataclass(frozen=True, repr=False)
class Rotation:
    """One asteroid's spectra at their rotational phases, and the verdict on its surface.

    Attributes
    ----------
    series
        The spectra. Its `results` are in the order of the phases, and its `record` is the
        asteroid's.
    spin : Spin
        The period and the epoch that were used.
    phases : Phases
        The phase of each spectrum.
    verdict : Verdict or None
        Whether the spectra differ. It is None if no two of them can be compared.

    Examples
    --------
    >>> rotation = asterview.phase(asterview.example("rotation"), period=6)
    >>> len(rotation.series.results), rotation.spin.period
    (8, 6)
    >>> rotation.phases.values[:3]
    array([0.   , 0.125, 0.25 ])
    >>> rotation.verdict.is_varying
    False
    """

    series: RotationSeries
    spin: Spin
    phases: Phases
    verdict: Verdict | None

    @property
    def headline(self) -> str:
        """The verdict: varying, uniform with an upper limit, or why it cannot be tested.

        Examples
        --------
        >>> asterview.phase(asterview.example("rotation"), period=6).headline
        'Consistent with a uniform surface (p = ...), to ...'
        """
        if self.verdict is None:
            return "Rotation cannot be tested: no two separate spectra share enough wavelengths"
        chance = f"p = {self.verdict.chance:.2g}"
        if self.verdict.chance <= _SMALLEST_CHANCE_SHOWN:
            chance = f"p < {_SMALLEST_CHANCE_SHOWN:f}"
        if self.verdict.is_varying:
            return f"Varying beyond the errors ({chance})"
        if not self.verdict.is_uniform:
            return f"Rotation cannot be tested: {self._obstacle}"
        limit = _limit_in_words(self.verdict.limits[0])
        return f"Consistent with a uniform surface ({chance}), to {limit}"

    @property
    def _obstacle(self) -> str:
        """What keeps the spectra from being followed round a turn."""
        linked = self.phases.values[self.phases.linked]
        if not np.isfinite(self.series.days).any():
            return "no spectrum has a time of day"
        if self.spin.period is None:
            return "no period is known"
        if self.series.tumbling is Tumbling.CERTAIN:
            return "the asteroid tumbles"
        if len(linked) < 2:
            return "no two spectra are linked in phase"
        if len(linked) < FEWEST_FOR_A_WAVE:
            shortfall = f"only {len(linked)} spectra are linked in phase"
            return f"{shortfall}, and it takes {FEWEST_FOR_A_WAVE}"
        if widest_gap(linked) > WIDEST_GAP:
            return f"the spectra span only {1 - widest_gap(linked):.0%} of a turn"
        return "too few separate spectra cover one range round a turn"

    @property
    def evidence(self) -> str:
        """The upper limits, the strongest test, and the spectrum that stands out most in it.

        Examples
        --------
        >>> asterview.phase(asterview.example("rotation"), period=6).evidence
        'Upper limits (95%) on the change in a turn: ...'
        """
        if self.verdict is None:
            return ""
        sentences = []
        if self.verdict.is_uniform:
            limits = "; ".join(map(_limit_in_words, self.verdict.limits))
            sentences.append(f"Upper limits ({CONFIDENCE:.0%}) on the change in a turn: {limits}.")
        elif not self.verdict.is_varying:
            sentences.append("No spectrum stands out, but that does not show a uniform surface.")

        finding = self.verdict.strongest
        trait = finding.trait
        tests = counted(self.verdict.tests, "test")
        how = "against phase" if finding.follows_rotation else "in one spectrum"
        sentences.append(
            f"The strongest of {tests} is the {trait.name} {how}: {finding.statistic}."
        )

        lead = "Standing out" if self.verdict.is_varying else "Furthest out"
        value = trait.values[finding.spectrum]
        values = f"{value:.1f} against a median of {np.nanmedian(trait.values):.1f} {trait.unit}"
        sentences.append(f"{lead}: {self._describe(finding.spectrum)}, with {values}.")
        sentences.append(f"A uniform body is called varying {FALSE_ALARMS:.0%} of the time.")
        return " ".join(sentences)

    def _describe(self, row: int) -> str:
        """Return one spectrum's name, with the conditions that could have spoilt it."""
        night = self._night_of(row)
        airmass = self.series.conditions.airmass[row]
        angle = self.series.conditions.phase_angle[row]
        details = [
            f"night of {night}" if night else "night unknown",
            f"airmass {airmass:.2f}" if np.isfinite(airmass) else "airmass unknown",
        ]
        if np.isfinite(angle):
            details.append(f"solar phase angle {angle:.1f}°")
        else:
            details.append("solar phase angle unknown")
        return f"{self.series.record.spectra[row].short_source} ({', '.join(details)})"

    def _night_of(self, row: int) -> str:
        day, _, _ = format_time(self.series.record.spectra[row].time).partition(" ")
        return day

    @property
    def period_origin(self) -> str:
        """Where the period came from, in words.

        Examples
        --------
        >>> asterview.phase(asterview.example("rotation"), period=6).period_origin
        'your own period'
        """
        tabled = self.series.period
        if self.spin.period is None:
            return "no period is known: give one"
        if tabled is None:
            return "your own period"
        listed = f"{tabled.source}, {tabled.note or 'unrated'}"
        if self.spin.period == tabled.value:
            return listed
        return f"your own; {tabled.value:.10g} h in the {listed}"

    @property
    def caveats(self) -> list[str]:
        """What the phases and the verdict could not allow for.

        Examples
        --------
        >>> asterview.phase(asterview.example("rotation"), period=6).caveats
        ['not corrected for light time: the asteroid is not known']
        """
        series = self.series
        caveats = []
        if series.tumbling:
            caveats.append(f"it {series.tumbling.value}, and then one phase is not one face")
        timed = np.isfinite(series.days)
        if not timed.all():
            untimed = counted(int((~timed).sum()), "spectrum", "spectra")
            caveats.append(f"no time of day, so no phase: {untimed}")
        unlinked = self._unlinked_nights()
        if unlinked:
            caveats.append(f"the period is not precise enough to link the phases of {unlinked}")
        if series.repeating:
            repeating = counted(series.repeating, "spectrum", "spectra")
            caveats.append(f"points that repeat another spectrum's are counted once: {repeating}")
        if series.without_light_time and timed.any():
            caveats.append(f"not corrected for light time: {series.without_light_time}")
        return caveats

    def _unlinked_nights(self) -> str:
        is_adrift = np.isfinite(self.phases.values) & ~self.phases.linked
        nights = sorted({self._night_of(row) for row in np.flatnonzero(is_adrift).tolist()})
        listed = ", ".join(nights[:_MOST_NIGHTS_LISTED])
        if len(nights) > _MOST_NIGHTS_LISTED:
            listed += f" and {len(nights) - _MOST_NIGHTS_LISTED} more"
        return listed

    def plot(self) -> "Figure":
        """Plot the spectra by phase with matplotlib, in the style of your `rcParams`.

        Returns
        -------
        matplotlib.figure.Figure
            A new figure of pyplot's, with the panels of the window's Rotation tab.

        Examples
        --------
        >>> figure = asterview.phase(asterview.example("rotation"), period=6).plot()
        >>> figure.axes[-1].get_xlabel()
        'Rotational phase'
        """
        from asterview.charts.pyplot_figures import plot_rotation

        return plot_rotation(self)

    def __repr__(self) -> str:
        spectra = counted(len(self.series.results), "spectrum", "spectra")
        return f"<Rotation of {spectra}: {self.headline}>"

    def _repr_html_(self) -> str:
        period = self.period_origin
        if self.spin.period:
            period = f"{self.spin.period:.10g} h ({period})"
        shown: dict[str, object] = {
            "Asteroid": str(self.series.asteroid),
            "Spectra": len(self.series.results),
            "Period": period,
            "Verdict": self.headline,
            "Evidence": self.evidence,
            "Caveats": "; ".join(self.caveats),
        }
        return html_card("Rotation", shown)


def _limit_in_words(limit: Limit) -> str:
    """Return a limit to two digits, rounded up so that it still holds."""
    decimals = max(0, 1 - math.floor(math.log10(limit.size)))
    rounded_up = math.ceil(limit.size * 10**decimals) / 10**decimals
    return f"{rounded_up:.{decimals}f} {limit.trait.unit} in {limit.trait.name}"


def phased(series: RotationSeries, spin: Spin) -> Rotation:
    """Return a series at the period of `spin`, or else at that of the tables."""
    return Rotation(series, *series.tested_at(spin))
