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

FALSE_ALARMS = 0.01
"""How often a uniform body is called varying."""
_PRIOR_SPECTRA = 8
_DRIFT_HOURS = 2.0
_UNKNOWN_PHASE_ANGLE = 12.0
FEWEST_FOR_A_WAVE = 6
"""How many spectra with linked phases it takes to test a trait against rotation."""
WIDEST_GAP = 0.5
"""In turns. A wider gap between phases leaves a part of the surface unseen."""
CONFIDENCE = 0.95
"""How often an upper limit is above the true variation."""
_LIMIT_HARMONICS = 2  # An elongated body shows a feature twice in a turn.
_LIMIT_PHASES = np.arange(36) / 36


@dataclass(frozen=True)
class Conditions:
    """One value for each spectrum, NaN where unknown. `days` are Julian dates."""

    days: Floats
    nights: NDArray[np.intp]
    airmass: Floats
    phase_angle: Floats
    is_gaia: Bools


@dataclass(frozen=True)
class Finding:
    """`chance` is that of this test alone. `spectrum` is the one that stands out most in it."""

    trait: Trait
    follows_rotation: bool
    statistic: str
    chance: float
    spectrum: int


@dataclass(frozen=True)
class Limit:
    """An upper limit on a trait's change over one turn, from lowest to highest.

    Attributes
    ----------
    trait
        What was followed, with its `name` and `unit`.
    size : float
        The limit, in that unit.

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
        The strongest finding, with its `trait` and the position of its `spectrum`.
    tests : int
        How many tests were made.
    chance : float
        That of a uniform body giving so strong a finding in any of the tests.
    limits : tuple of Limit
        One for each trait that was followed round a turn.
    is_varying : bool
        Whether the spectra differ by more than observing them explains.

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
        """Whether the spectra differ by more than observing them explains."""
        return self.chance < FALSE_ALARMS

    @property
    def is_uniform(self) -> bool:
        """Whether a whole turn was seen, with no variation. Some verdicts are neither."""
        return bool(self.limits) and not self.is_varying


class TraitFit:
    """One trait of a series, weighted by all that observing does to it."""

    def __init__(self, trait: Trait, conditions: Conditions) -> None:
        self.trait, self.rows = trait, np.flatnonzero(np.isfinite(trait.values))
        inverse = np.linalg.inv(_covariance(trait, conditions)[np.ix_(self.rows, self.rows)])
        # The precision that is left once the asteroid's own mean value has been fitted.
        self._precision = inverse - np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
        self._pulls = self._precision @ trait.values[self.rows]
        self._misfit = float(self._pulls @ trait.values[self.rows])

    def outlier(self) -> Finding:
        """Test whether any one spectrum stands apart from the rest."""
        gains = self._pulls**2 / self._precision.diagonal()
        ratio, freedom, chance = self._f_test(float(gains.max()), 1)
        count = len(self.rows) if len(self.rows) > 2 else 1
        statistic = f"t = {ratio**0.5:.1f} on {freedom} degrees of freedom"
        worst = int(self.rows[gains.argmax()])
        return Finding(self.trait, False, statistic, _in_any(chance, count), worst)

    def wave(self, phases: Floats) -> Finding | None:
        """Harmonics of the rotation, over the spectra that have a phase."""
        phases = phases[self.rows]
        known = np.isfinite(phases)
        if known.sum() < FEWEST_FOR_A_WAVE:
            return None
        harmonics = 2 if known.sum() >= 2 * FEWEST_FOR_A_WAVE else 1
        design = np.nan_to_num(_waves(phases, harmonics))
        normal, pulls = design.T @ self._precision @ design, design.T @ self._pulls
        amplitudes, _, terms, _ = np.linalg.lstsq(normal, pulls, rcond=1e-6)
        if not terms:
            return None
        ratio, freedom, chance = self._f_test(float(amplitudes @ pulls), int(terms))
        values = self.trait.values[self.rows]
        worst = int(self.rows[known][np.abs(values[known] - np.median(values[known])).argmax()])
        return Finding(self.trait, True, f"F({terms}, {freedom}) = {ratio:.1f}", chance, worst)

    def limit(self, phases: Floats) -> Limit | None:
        """The largest change with rotation that the spectra allow, if they go round a turn."""
        from scipy.special import stdtrit

        phases = phases[self.rows]
        known = np.isfinite(phases)
        if known.sum() < FEWEST_FOR_A_WAVE or widest_gap(phases) > WIDEST_GAP:
            return None
        precision = self._precision_among(known)
        values = self.trait.values[self.rows][known]
        design = _waves(phases[known], _LIMIT_HARMONICS)
        normal = design.T @ precision @ design
        if np.linalg.matrix_rank(normal, rtol=1e-6) < len(normal):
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
        """The precision of some spectra, when the others' values may be anything."""
        others = ~chosen
        cross = self._precision[np.ix_(others, chosen)]
        explained = cross.T @ np.linalg.solve(self._precision[np.ix_(others, others)], cross)
        return np.asarray(self._precision[np.ix_(chosen, chosen)] - explained)

    def _f_test(self, gain: float, terms: int) -> tuple[float, int, float]:
        from scipy.special import fdtrc

        freedom = _PRIOR_SPECTRA + len(self.rows) - 1 - terms
        scale = (_PRIOR_SPECTRA + max(self._misfit - gain, 0)) / freedom
        ratio = max(gain, 0) / terms / scale
        return ratio, freedom, float(fdtrc(terms, freedom, ratio))


def widest_gap(phases: Floats) -> float:
    """The longest part of a turn with no spectrum in it. NaN phases are left out."""
    ordered = np.sort(phases[np.isfinite(phases)])
    return float(np.diff(ordered, append=ordered[0] + 1).max()) if len(ordered) else 1.0


def _waves(phases: Floats, harmonics: int) -> Floats:
    angles = 2 * np.pi * phases[:, None] * np.arange(1, harmonics + 1)
    return np.hstack([np.sin(angles), np.cos(angles)])


def verdict_of(fits: Sequence[TraitFit], phases: Floats) -> Verdict | None:
    """The verdict of all the tests, or None if there is none to make. Unlinked phases are NaN."""
    findings = []
    for fit in fits:
        findings.append(fit.outlier())
        wave = fit.wave(phases)
        if wave:
            findings.append(wave)
    if not findings:
        return None
    strongest = min(findings, key=lambda finding: finding.chance)
    limits = tuple(limit for fit in fits if (limit := fit.limit(phases)))
    return Verdict(strongest, len(findings), _in_any(strongest.chance, len(findings)), limits)


def _in_any(chance: float, tests: int) -> float:
    return float(-np.expm1(tests * np.log1p(-min(chance, 1 - 1e-12))))


def _covariance(trait: Trait, conditions: Conditions) -> Floats:
    allowed, nights = trait.allowance, conditions.nights
    same_night = nights[:, None] == nights
    hours = 24 * np.nan_to_num(conditions.days[:, None] - conditions.days)
    # Slit losses and the weather drift over hours, which must not pass for rotation.
    drift = same_night * np.exp(-0.5 * (hours / _DRIFT_HOURS) ** 2)
    airmass, angle = _centred(conditions.airmass), _centred(conditions.phase_angle)
    no_angle = np.isnan(conditions.phase_angle)
    reddening = np.outer(angle, angle)
    reddening += _UNKNOWN_PHASE_ANGLE**2 * (same_night & no_angle & no_angle[:, None])
    return np.asarray(
        np.diag(np.nan_to_num(trait.errors) ** 2)
        + allowed.exposure**2 * (np.eye(len(nights)) + drift + 4 * np.outer(airmass, airmass))
        + allowed.night**2 * same_night
        + allowed.phase_angle**2 * reddening
        + allowed.gaia**2 * np.outer(conditions.is_gaia, conditions.is_gaia)
    )


def _centred(values: Floats) -> Floats:
    known = np.isfinite(values)
    return np.where(known, values - values[known].sum() / max(known.sum(), 1), 0)
