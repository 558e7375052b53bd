"""The sets of real spectra, and the conditions, under which a model is scored."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.spectra.spectrum import Bools, Spectrum
from asterview.training.examples import OWN, Examples, TrainingSet
from asterview.training.training_sets import LUO_CLASSES, REFERENCE_SCHEMES

_FAINT_SIGNAL_TO_NOISE = 30
# Fixed, so that every recipe and seed meets the same simulated noise.
_SEED = 2024

CALIBRATING_TRIALS = (
    *("gaia", "gaia+parameters", "faint", "faint+parameters", "really-faint"),
    *("smass2", "s3os2", "noisy", "demeo", "infrared", "neo"),
)
"""Each counts equally, so that the largest and cleanest survey does not set the confidence."""


@dataclass(frozen=True)
class TrialSet:
    """`truth` in these examples is the subclass if `subclass` is set, else the main letter.

    `choices`, if given, are the only classes that the model may answer with.
    """

    key: str
    title: str
    examples: Examples
    subclass: bool = False
    choices: tuple[str, ...] = ()


def trial_sets(kind: str, data: TrainingSet) -> list[TrialSet]:
    data = data.only(data.examples.scored)
    sets = {"gaia": _gaia, "visible": _visible, "visnir": _visnir}[kind](data)
    own = data.examples[data.examples.survey == OWN]
    sets.append(TrialSet("own", "Your own labelled spectra", own))
    return [
        trial if trial.subclass else _by_letter(trial, data)
        for trial in sets
        if len(trial.examples)
    ]


def _by_letter(trial: TrialSet, data: TrainingSet) -> TrialSet:
    truth = np.array([data.taxonomy.main_class_of(name).name for name in trial.examples.truth])
    return replace(trial, examples=replace(trial.examples, truth=truth))


def _gaia(data: TrainingSet) -> list[TrialSet]:
    everything = data.examples[data.examples.survey != OWN]
    bright = everything[np.isin(everything.survey, REFERENCE_SCHEMES)]
    faint = _made_faint(bright, data)
    really_faint = everything[everything.resampled.signal_to_noise() < _FAINT_SIGNAL_TO_NOISE]
    usual = data.parameter_keys == ALBEDO_AND_ORBIT
    with_both = "with orbit and measured albedo" if usual else "with measured parameters"
    sets = [
        TrialSet("gaia", "Gaia, spectrum only", _without_parameters(bright)),
        TrialSet("gaia+parameters", f"Gaia, {with_both}", bright),
        TrialSet("faint", "Faint Gaia (simulated), spectrum only", _without_parameters(faint)),
        TrialSet("faint+parameters", f"Faint Gaia (simulated), {with_both}", faint),
        TrialSet(
            "really-faint",
            f"Gaia, real S/N under {_FAINT_SIGNAL_TO_NOISE}, mostly Mahlke's labels",
            _without_parameters(really_faint),
        ),
    ]
    return [trial for trial in sets if data.parameter_keys or "+parameters" not in trial.key]


def _without_parameters(examples: Examples) -> Examples:
    return replace(examples, parameters=np.full_like(examples.parameters, np.nan))


def _made_faint(examples: Examples, data: TrainingSet) -> Examples:
    """Give each spectrum an unlabelled asteroid's error bars, and Gaussian noise to match."""
    rng = np.random.default_rng(_SEED)
    errors = rng.choice(data.faint_errors, len(examples))
    values = examples.values + rng.normal(size=errors.shape) * np.nan_to_num(errors)
    anchor = values[:, [np.abs(np.array(data.grid.wavelengths) - data.grid.anchor).argmin()]]
    errors = np.where(examples.resampled.covered, errors, np.nan)
    return replace(examples, values=values / anchor, errors=errors / anchor)


def _visible(data: TrainingSet) -> list[TrialSet]:
    def of(survey: str) -> Examples:
        return data.examples[data.examples.survey == survey]

    def changed(examples: Examples, change: Callable[[Spectrum], Spectrum]) -> Examples:
        return _changed(examples, data, change)

    smass = of("smass2")
    pure = np.isin(smass.truth, LUO_CLASSES)
    rng = np.random.default_rng(_SEED)

    def noisy(s: Spectrum) -> Spectrum:
        return _scaled(s, rng.normal(1, 0.05, len(s.wavelength)))

    def tilted(s: Spectrum) -> Spectrum:
        return _scaled(s, 1 + rng.normal(0, 0.03) * (s.wavelength - 0.55))

    def gapped(s: Spectrum) -> Spectrum:
        return _kept(s, np.abs(s.wavelength - rng.uniform(0.5, 0.85)) > 0.04)

    short = changed(smass, lambda s: _kept(s, s.wavelength <= 0.83))
    return [
        TrialSet("pure", "SMASS II, pure, ten classes", smass[pure], choices=LUO_CLASSES),
        TrialSet(
            "short",
            "SMASS II, pure, ten classes, cut at 0.83 micron",
            short[pure],
            choices=LUO_CLASSES,
        ),
        TrialSet("pure-free", "SMASS II, pure, main letter", smass[pure]),
        TrialSet("smass2", "SMASS II, all, main letter", smass),
        TrialSet("subclass", "SMASS II, all, Bus subclass", smass, subclass=True),
        TrialSet("s3os2", "S3OS2, all labelled, main letter", of("s3os2")),
        TrialSet("neo", "SMASS near-Earth objects, main letter", of("smass-neo")),
        TrialSet("short-all", "SMASS II, all, cut at 0.83 micron", short),
        TrialSet("noisy", "SMASS II with 5% noise added (simulated)", changed(smass, noisy)),
        TrialSet("tilted", "SMASS II tilted by 3% per micron (simulated)", changed(smass, tilted)),
        TrialSet("gapped", "SMASS II with a 0.08 micron gap", changed(smass, gapped)),
        TrialSet("coarse", "SMASS II in 0.04 micron bins", changed(smass, _binned)),
    ]


def _visnir(data: TrainingSet) -> list[TrialSet]:
    demeo = data.examples[data.examples.survey == "demeo"]
    infrared = _changed(demeo, data, lambda s: _kept(s, s.wavelength >= 0.85))
    marsset = data.examples[data.examples.survey == "marsset"]
    return [
        TrialSet("subclass", "DeMeo's spectra, Bus-DeMeo class without w", demeo, subclass=True),
        TrialSet("demeo", "DeMeo's spectra, main letter", demeo),
        TrialSet("infrared", "DeMeo's spectra from 0.85 micron up, main letter", infrared),
        TrialSet("neo", "Marsset's near-Earth objects, main letter", marsset),
    ]


def _changed(
    examples: Examples, data: TrainingSet, change: Callable[[Spectrum], Spectrum]
) -> Examples:
    """Change the points themselves, so that resampling is part of what is scored."""
    resampled = data.grid.resample([change(spectrum) for spectrum in examples.spectrum])
    return replace(examples, values=resampled.values, errors=resampled.errors)


def _kept(spectrum: Spectrum, keep: Bools) -> Spectrum:
    keep = keep & ~spectrum.mask
    return cleaned_spectrum(
        spectrum.wavelength[keep], spectrum.reflectance[keep], spectrum.error[keep]
    )


def _scaled(spectrum: Spectrum, factors: np.ndarray) -> Spectrum:
    return replace(spectrum, reflectance=spectrum.reflectance * factors)


def _binned(spectrum: Spectrum) -> Spectrum:
    spectrum = _kept(spectrum, ~spectrum.mask)
    _, bins, counts = np.unique(
        spectrum.wavelength // 0.04, return_inverse=True, return_counts=True
    )
    wavelength, values = (
        np.bincount(bins, a) / counts for a in (spectrum.wavelength, spectrum.reflectance)
    )
    return cleaned_spectrum(wavelength, values, np.full(len(values), np.nan))
