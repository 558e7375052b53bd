"""Whether an asteroid's spectra differ by more than observing them can explain.

Each trait is fitted by generalised least squares, with a covariance for all that is not the
asteroid. The series' own scatter then rescales that covariance, which counts as a prior.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asterview.spectra.spectrum import Bools, Floats
from asterview.spectra.traits import Trait

FALSE_ALARMS = 0.01
"""How often a uniform body is called varying."""
_PRIOR_SPECTRA = 8
_DRIFT_HOURS = 2.0
_UNKNOWN_PHASE_ANGLE = 12.0
_FEWEST_FOR_A_WAVE = 6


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
class Verdict:
    """`chance` is that of a uniform body giving so strong a finding in any of the tests."""

    strongest: Finding
    tests: int
    chance: float

    @property
    def is_varying(self) -> bool:
        return self.chance < FALSE_ALARMS


class TraitFit:
    def __init__(self, trait: Trait, conditions: Conditions) -> None:
        self.trait, self.rows = trait, np.flatnonzero(np.isfinite(trait.values))
        inverse = np.linalg.inv(_covariance(trait, conditions)[np.ix_(self.rows, self.rows)])
        # The precision that is left once the asteroid's own mean value has been fitted.
        self._precision = inverse - np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
        self._pulls = self._precision @ trait.values[self.rows]
        self._misfit = float(self._pulls @ trait.values[self.rows])

    def outlier(self) -> Finding:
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
        if known.sum() < _FEWEST_FOR_A_WAVE:
            return None
        harmonics = np.arange(1, 2 + (known.sum() >= 2 * _FEWEST_FOR_A_WAVE))
        angles = 2 * np.pi * phases[:, None] * harmonics
        design = np.nan_to_num(np.hstack([np.sin(angles), np.cos(angles)]))
        normal, pulls = design.T @ self._precision @ design, design.T @ self._pulls
        amplitudes, _, terms, _ = np.linalg.lstsq(normal, pulls, rcond=1e-6)
        if not terms:
            return None
        ratio, freedom, chance = self._f_test(float(amplitudes @ pulls), int(terms))
        values = self.trait.values[self.rows]
        worst = int(self.rows[known][np.abs(values[known] - np.median(values[known])).argmax()])
        return Finding(self.trait, True, f"F({terms}, {freedom}) = {ratio:.1f}", chance, worst)

    def _f_test(self, gain: float, terms: int) -> tuple[float, int, float]:
        from scipy.special import fdtrc

        freedom = _PRIOR_SPECTRA + len(self.rows) - 1 - terms
        scale = (_PRIOR_SPECTRA + max(self._misfit - gain, 0)) / freedom
        ratio = max(gain, 0) / terms / scale
        return ratio, freedom, float(fdtrc(terms, freedom, ratio))


def verdict_of(fits: Sequence[TraitFit], phases: Floats) -> Verdict | None:
    findings = [found for fit in fits for found in (fit.outlier(), fit.wave(phases)) if found]
    if not findings:
        return None
    strongest = min(findings, key=lambda finding: finding.chance)
    return Verdict(strongest, len(findings), _in_any(strongest.chance, len(findings)))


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
