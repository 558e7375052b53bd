"""The sets of real spectra, and the conditions, under which a model is scored."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from asterview.spectra.cleaning import cleaned_spectrum
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.spectra.spectrum import Bools, Floats, Spectrum
from asterview.training.examples import OWN, Examples, TrainingSet
from asterview.training.training_sets import LUO_CLASSES, REFERENCE_SCHEMES

# Fixed, so that every recipe and seed meets the same simulated noise.
_SEED = 2024

# The conditions are our own choices, and the tests' titles state them. Wavelengths are in micron.
_FAINT_SIGNAL_TO_NOISE = 30
_ADDED_NOISE = 0.05
_TILT_PER_MICRON = 0.03
_GAP_WIDTH = 0.08
_GAP_CENTRES = (0.5, 0.85)
_BIN_WIDTH = 0.04
_SHORT_END = 0.83
_INFRARED_START = 0.85


@dataclass(frozen=True)
class TrialSet:
    """The spectra of one test of a model.

    Attributes
    ----------
    key, title
        The test's names in the card and in tables.
    subclass
        Whether `truth` in the examples is the subclass, and not the main class.
    choices
        If given, the only classes that the model may answer with.
    calibrates
        Whether the members' weights and the temperature are fitted to it. Each such test counts
        equally, so that the largest and cleanest survey does not set the confidence.
    with_parameters
        Whether the test is of what the parameters add.
    """

    key: str
    title: str
    examples: Examples
    subclass: bool = False
    choices: tuple[str, ...] = ()
    calibrates: bool = False
    with_parameters: bool = False


def trial_sets(kind: str, data: TrainingSet) -> list[TrialSet]:
    """Return the tests of a kind of model for which the training set has spectra."""
    data = data.only(data.examples.scored)
    own = TrialSet("own", "Your own labelled spectra", data.examples.of_survey(OWN))
    trials = []
    for trial in (*_TRIAL_BUILDERS[kind](data), own):
        if not trial.subclass:
            trial = replace(trial, examples=trial.examples.by_main_class(data.taxonomy))
        if len(trial.examples):
            trials.append(trial)
    return trials


def _gaia(data: TrainingSet) -> list[TrialSet]:
    published = data.examples[data.examples.survey != OWN]
    bright = published[np.isin(published.survey, REFERENCE_SCHEMES)]
    faint = _made_faint(bright, data)
    really_faint = published[published.resampled.signal_to_noise() < _FAINT_SIGNAL_TO_NOISE]
    with_them = "with measured parameters"
    if data.parameter_keys == ALBEDO_AND_ORBIT:
        with_them = "with orbit and measured albedo"

    trials = []
    for key, title, examples in (
        ("gaia", "Gaia", bright),
        ("faint", "Faint Gaia (simulated)", faint),
    ):
        alone = _without_parameters(examples)
        trials.append(TrialSet(key, f"{title}, spectrum only", alone, calibrates=True))
        if data.parameter_keys:
            trials.append(
                TrialSet(
                    f"{key}+parameters",
                    f"{title}, {with_them}",
                    examples,
                    calibrates=True,
                    with_parameters=True,
                )
            )
    title = f"Gaia, real S/N under {_FAINT_SIGNAL_TO_NOISE}, mostly Mahlke's labels"
    alone = _without_parameters(really_faint)
    return [*trials, TrialSet("really-faint", title, alone, calibrates=True)]


def _visible(data: TrainingSet) -> list[TrialSet]:
    rng = np.random.default_rng(_SEED)

    def add_noise(spectrum: Spectrum) -> Spectrum:
        return _scaled(spectrum, rng.normal(1, _ADDED_NOISE, len(spectrum.wavelength)))

    def tilt(spectrum: Spectrum) -> Spectrum:
        slope = rng.normal(0, _TILT_PER_MICRON)
        return _scaled(spectrum, 1 + slope * (spectrum.wavelength - data.grid.anchor))

    def cut_a_gap(spectrum: Spectrum) -> Spectrum:
        centre = rng.uniform(*_GAP_CENTRES)
        return _kept(spectrum, np.abs(spectrum.wavelength - centre) > _GAP_WIDTH / 2)

    def cut_short(spectrum: Spectrum) -> Spectrum:
        return _kept(spectrum, spectrum.wavelength <= _SHORT_END)

    smass = data.examples.of_survey("smass2")
    s3os2 = data.examples.of_survey("s3os2")
    near_earth = data.examples.of_survey("smass-neo")
    is_pure = np.isin(smass.truth, LUO_CLASSES)
    short = _changed(smass, data, cut_short)
    noisy = _changed(smass, data, add_noise)
    tilted = _changed(smass, data, tilt)
    gapped = _changed(smass, data, cut_a_gap)
    coarse = _changed(smass, data, _binned)
    ten_classes = "SMASS II, pure, ten classes"
    cut = f"cut at {_SHORT_END} micron"
    return [
        TrialSet("pure", ten_classes, smass[is_pure], choices=LUO_CLASSES),
        TrialSet("short", f"{ten_classes}, {cut}", short[is_pure], choices=LUO_CLASSES),
        TrialSet("pure-free", "SMASS II, pure, main letter", smass[is_pure]),
        TrialSet("smass2", "SMASS II, all, main letter", smass, calibrates=True),
        TrialSet("subclass", "SMASS II, all, Bus subclass", smass, subclass=True),
        TrialSet("s3os2", "S3OS2, all labelled, main letter", s3os2, calibrates=True),
        TrialSet("neo", "SMASS near-Earth objects, main letter", near_earth, calibrates=True),
        TrialSet("short-all", f"SMASS II, all, {cut}", short),
        TrialSet(
            "noisy",
            f"SMASS II with {_ADDED_NOISE:.0%} noise added (simulated)",
            noisy,
            calibrates=True,
        ),
        TrialSet(
            "tilted", f"SMASS II tilted by {_TILT_PER_MICRON:.0%} per micron (simulated)", tilted
        ),
        TrialSet("gapped", f"SMASS II with a {_GAP_WIDTH} micron gap", gapped),
        TrialSet("coarse", f"SMASS II in {_BIN_WIDTH} micron bins", coarse),
    ]


def _visnir(data: TrainingSet) -> list[TrialSet]:
    def cut_the_visible(spectrum: Spectrum) -> Spectrum:
        return _kept(spectrum, spectrum.wavelength >= _INFRARED_START)

    demeo = data.examples.of_survey("demeo")
    infrared = _changed(demeo, data, cut_the_visible)
    infrared_title = f"DeMeo's spectra from {_INFRARED_START} micron up, main letter"
    marsset = data.examples.of_survey("marsset")
    return [
        TrialSet("subclass", "DeMeo's spectra, Bus-DeMeo class without w", demeo, subclass=True),
        TrialSet("demeo", "DeMeo's spectra, main letter", demeo, calibrates=True),
        TrialSet("infrared", infrared_title, infrared, calibrates=True),
        TrialSet("neo", "Marsset's near-Earth objects, main letter", marsset, calibrates=True),
    ]


_TRIAL_BUILDERS = {"gaia": _gaia, "visible": _visible, "visnir": _visnir}


def _without_parameters(examples: Examples) -> Examples:
    return replace(examples, parameters=np.full_like(examples.parameters, np.nan))


def _made_faint(examples: Examples, data: TrainingSet) -> Examples:
    """Give each spectrum an unlabelled asteroid's error bars, and Gaussian noise to match."""
    rng = np.random.default_rng(_SEED)
    errors = rng.choice(data.faint_errors, len(examples))
    values = examples.values + rng.normal(size=errors.shape) * np.nan_to_num(errors)
    errors = np.where(examples.resampled.covered, errors, np.nan)
    anchor_band = np.abs(np.array(data.grid.wavelengths) - data.grid.anchor).argmin()
    level = values[:, [anchor_band]]
    return replace(examples, values=values / level, errors=errors / level)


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


def _scaled(spectrum: Spectrum, factors: Floats) -> Spectrum:
    return replace(spectrum, reflectance=spectrum.reflectance * factors)


def _binned(spectrum: Spectrum) -> Spectrum:
    spectrum = _kept(spectrum, ~spectrum.mask)
    bin_numbers = spectrum.wavelength // _BIN_WIDTH
    _, bins, counts = np.unique(bin_numbers, return_inverse=True, return_counts=True)
    wavelength = np.bincount(bins, spectrum.wavelength) / counts
    reflectance = np.bincount(bins, spectrum.reflectance) / counts
    return cleaned_spectrum(wavelength, reflectance, np.full(len(counts), np.nan))
