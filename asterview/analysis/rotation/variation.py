"""Whether an asteroid's spectra differ by more than observing them can explain.

Each trait is fitted by generalised least squares, with a covariance for all that is not the
asteroid. The series' own scatter then rescales that covariance, which counts as a prior.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.analysis.rotation.traits import Trait
from asterview.spectra.spectrum import Bools, Floats

# The figures in this module are our choice.
FALSE_ALARMS = 0.01
"""How often a uniform body is called varying."""
FEWEST_FOR_A_WAVE = 6
"""How many spectra with linked phases it takes to test a trait against rotation."""
WIDEST_GAP = 0.5
"""In turns. A wider gap between phases leaves a part of the surface unseen."""
CONFIDENCE = 0.95
"""How often an upper limit is above the true variation."""
_LIMIT_HARMONICS = 2  # An elongated body shows a feature twice in a turn.
_LIMIT_PHASES = np.arange(36) / 36
_FEWEST_FOR_TWO_HARMONICS = 2 * FEWEST_FOR_A_WAVE

_PRIOR_SPECTRA = 8  # The covariance weighs as much as the scatter of so many spectra.
_DRIFT_HOURS = 2.0
_UNKNOWN_PHASE_ANGLE = 12.0  # Degrees.
_EXPOSURES_PER_AIRMASS = 2  # One airmass changes a trait by so many exposures' scatter.
_RANK_TOLERANCE = 1e-6
_HIGHEST_CHANCE = 1 - 1e-12  # The logarithm of 1 minus it must be finite.


@dataclass(frozen=True)
class Conditions:
    """The conditions under which a series was observed.

    Each has one value for each spectrum, NaN where unknown. `days` are Julian dates.
    """

    days: Floats
    nights: NDArray[np.intp]
    airmass: Floats
    phase_angle: Floats
    is_gaia: Bools


@dataclass(frozen=True)
class Finding:
    """The outcome of one test of one slope or band depth for variation.

    `chance` is the p-value of this test alone, and `spectrum` is the position of the spectrum that
    stands out most in it.
    """

    trait: Trait
    follows_rotation: bool
    statistic: str
    chance: float
    spectrum: int


@dataclass(frozen=True)
class Limit:
    """A 95% upper limit on how much a slope or a band depth changes over one rotation.

    Attributes
    ----------
    trait
        The slope or band depth, with its `name` and `unit`.
    size : float
        The limit on the change from lowest to highest, in that unit.

    Examples
    --------
    >>> rotation = asterview.phase(asterview.example("rotation"), period=6)
    >>> limit = rotation.verdict.limits[0]
    >>> limit.trait.name, round(limit.size), limit.trait.unit
    ('depth at 0.71 µm', 1, '%')
    """

    trait: Trait
    size: float


@dataclass(frozen=True)
class Verdict:
    """Whether the spectra differ, and how much variation could have been missed.

    Attributes
    ----------
    strongest
        The most significant test, with its `trait` and the position of the `spectrum` that stands
        out most in it.
    tests : int
        How many tests were made.
    chance : float
        The p-value: the probability that a uniform body gives so strong a result in any test.
    limits : tuple of Limit
        An upper limit for each slope or band depth that was measured all round the rotation.
    is_varying : bool
        Whether the spectra differ by more than the observing conditions can explain.

    Examples
    --------
    >>> rotation = asterview.phase(asterview.example("rotation"), period=6)
    >>> verdict = rotation.verdict
    >>> verdict.is_varying, verdict.is_uniform, verdict.chance > 0.01
    (False, True, True)
    >>> verdict.tests >= len(verdict.limits), verdict.chance >= verdict.strongest.chance
    (True, True)
    """

    strongest: Finding
    tests: int
    chance: float
    limits: tuple[Limit, ...]

    @property
    def is_varying(self) -> bool:
        """Whether the spectra differ by more than the observing conditions can explain."""
        return self.chance < FALSE_ALARMS

    @property
    def is_uniform(self) -> bool:
        """Whether a whole rotation was seen without variation.

        If too little of the rotation was seen, both this and `is_varying` can be false.
        """
        return bool(self.limits) and not self.is_varying


class TraitFit:
    """One trait of a series, weighted by all that observing does to it."""

    def __init__(self, trait: Trait, conditions: Conditions) -> None:
        self.trait = trait
        self.rows = np.flatnonzero(np.isfinite(trait.values))
        inverse = np.linalg.inv(_covariance(trait, conditions)[np.ix_(self.rows, self.rows)])
        # The precision that is left once the asteroid's own mean value has been fitted.
        self._precision = inverse - np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
        self._pulls = self._precision @ trait.values[self.rows]
        self._misfit = float(self._pulls @ trait.values[self.rows])

    def outlier(self) -> Finding:
        """Test whether any one spectrum stands apart from the rest."""
        gains = self._pulls**2 / self._precision.diagonal()
        ratio, freedom, chance = self._f_test(float(gains.max()), 1)
        # Two spectra stand equally far apart, which makes one test.
        count = len(self.rows) if len(self.rows) > 2 else 1
        statistic = f"t = {ratio**0.5:.1f} on {freedom} degrees of freedom"
        worst = int(self.rows[gains.argmax()])
        return Finding(
            self.trait,
            follows_rotation=False,
            statistic=statistic,
            chance=_in_any(chance, count),
            spectrum=worst,
        )

    def wave(self, phases: Floats) -> Finding | None:
        """Test whether the trait follows the rotation, over the spectra that have a phase."""
        phases = phases[self.rows]
        known = np.isfinite(phases)
        if known.sum() < FEWEST_FOR_A_WAVE:
            return None
        harmonics = 2 if known.sum() >= _FEWEST_FOR_TWO_HARMONICS else 1
        design = np.nan_to_num(_waves(phases, harmonics))
        normal = design.T @ self._precision @ design
        pulls = design.T @ self._pulls
        amplitudes, _, terms, _ = np.linalg.lstsq(normal, pulls, rcond=_RANK_TOLERANCE)
        if not terms:
            return None
        ratio, freedom, chance = self._f_test(float(amplitudes @ pulls), int(terms))
        statistic = f"F({terms}, {freedom}) = {ratio:.1f}"
        phased_rows = self.rows[known]
        values = self.trait.values[phased_rows]
        worst = int(phased_rows[np.abs(values - np.median(values)).argmax()])
        return Finding(
            self.trait, follows_rotation=True, statistic=statistic, chance=chance, spectrum=worst
        )

    def limit(self, phases: Floats) -> Limit | None:
        """Return the largest change with rotation that the spectra allow, if they span a turn."""
        from scipy.special import stdtrit

        phases = phases[self.rows]
        known = np.isfinite(phases)
        if known.sum() < FEWEST_FOR_A_WAVE or widest_gap(phases) > WIDEST_GAP:
            return None
        precision = self._precision_among(known)
        values = self.trait.values[self.rows][known]
        design = _waves(phases[known], _LIMIT_HARMONICS)
        normal = design.T @ precision @ design
        if np.linalg.matrix_rank(normal, rtol=_RANK_TOLERANCE) < len(normal):
            return None
        covariance = np.linalg.inv(normal)
        amplitudes = covariance @ design.T @ precision @ values
        residuals = values - design @ amplitudes
        freedom = _PRIOR_SPECTRA + len(values) - 1 - len(amplitudes)
        scale = (_PRIOR_SPECTRA + residuals @ precision @ residuals) / freedom

        # The true extremes lie at some pair of phases, so the highest bound of any pair holds.
        waves = _waves(_LIMIT_PHASES, _LIMIT_HARMONICS)
        contrasts = (waves[:, None] - waves).reshape(-1, len(amplitudes))
        errors = np.sqrt(scale * np.sum(contrasts @ covariance * contrasts, axis=1))
        bounds = contrasts @ amplitudes + stdtrit(freedom, CONFIDENCE) * errors
        return Limit(self.trait, float(bounds.max()))

    def _precision_among(self, chosen: Bools) -> Floats:
        """Return the precision of some spectra, when the others' values may be anything."""
        others = ~chosen
        cross = self._precision[np.ix_(others, chosen)]
        explained = cross.T @ np.linalg.solve(self._precision[np.ix_(others, others)], cross)
        return np.asarray(self._precision[np.ix_(chosen, chosen)] - explained)

    def _f_test(self, gain: float, terms: int) -> tuple[float, int, float]:
        """Return F, its degrees of freedom and its chance, for a fall of `gain` in the misfit."""
        from scipy.special import fdtrc

        freedom = _PRIOR_SPECTRA + len(self.rows) - 1 - terms
        scale = (_PRIOR_SPECTRA + max(self._misfit - gain, 0)) / freedom
        ratio = max(gain, 0) / terms / scale
        return ratio, freedom, float(fdtrc(terms, freedom, ratio))


def widest_gap(phases: Floats) -> float:
    """Return the longest part of a turn with no spectrum in it. NaN phases are left out."""
    ordered = np.sort(phases[np.isfinite(phases)])
    if not len(ordered):
        return 1.0
    return float(np.diff(ordered, append=ordered[0] + 1).max())


def _waves(phases: Floats, harmonics: int) -> Floats:
    angles = 2 * np.pi * phases[:, None] * np.arange(1, harmonics + 1)
    return np.hstack([np.sin(angles), np.cos(angles)])


def verdict_of(fits: Sequence[TraitFit], phases: Floats) -> Verdict | None:
    """Return the verdict of all the tests, or None if there is none to make.

    Phases that are not linked must be NaN.
    """
    findings = []
    for fit in fits:
        findings.append(fit.outlier())
        wave = fit.wave(phases)
        if wave:
            findings.append(wave)
    if not findings:
        return None
    strongest = min(findings, key=lambda finding: finding.chance)
    chance = _in_any(strongest.chance, len(findings))
    limits = []
    for fit in fits:
        limit = fit.limit(phases)
        if limit:
            limits.append(limit)
    return Verdict(strongest, len(findings), chance, tuple(limits))


def _in_any(chance: float, tests: int) -> float:
    """Return 1 - (1 - chance) ** tests, in a form that stays precise for tiny chances."""
    log_of_none = tests * np.log1p(-min(chance, _HIGHEST_CHANCE))
    return float(-np.expm1(log_of_none))


def _covariance(trait: Trait, conditions: Conditions) -> Floats:
    """Return the covariance of a trait between spectra, if the asteroid is uniform."""
    nights = conditions.nights
    same_night = nights[:, None] == nights
    hours_apart = 24 * np.nan_to_num(conditions.days[:, None] - conditions.days)
    # Slit losses and the weather drift over hours, which must not pass for rotation.
    drift = same_night * np.exp(-0.5 * (hours_apart / _DRIFT_HOURS) ** 2)
    airmass = _centred(conditions.airmass)
    extinction = _EXPOSURES_PER_AIRMASS**2 * np.outer(airmass, airmass)

    angle = _centred(conditions.phase_angle)
    no_angle = np.isnan(conditions.phase_angle)
    share_an_unknown_angle = same_night & no_angle & no_angle[:, None]
    reddening = np.outer(angle, angle) + _UNKNOWN_PHASE_ANGLE**2 * share_an_unknown_angle

    allowed = trait.allowance
    return np.asarray(
        np.diag(np.nan_to_num(trait.errors) ** 2)
        + allowed.exposure**2 * (np.eye(len(nights)) + drift + extinction)
        + allowed.night**2 * same_night
        + allowed.phase_angle**2 * reddening
        + allowed.gaia**2 * np.outer(conditions.is_gaia, conditions.is_gaia)
    )


def _centred(values: Floats) -> Floats:
    """Return the values less their mean, and 0 where they are unknown."""
    known = np.isfinite(values)
    mean = values[known].sum() / max(known.sum(), 1)
    return np.where(known, values - mean, 0)
