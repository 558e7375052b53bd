"""Measurements of those spectra that are asteroids' reflectances, and refusals of the rest."""

from dataclasses import replace
from typing import TYPE_CHECKING

from asterview.analysis.thermal import thermal_onset
from asterview.classification.classifier import classify_spectra
from asterview.classification.result import SOUND_POINTS, Result
from asterview.spectra.spectrum import Spectrum

if TYPE_CHECKING:
    from asterview.analysis.measurements import Measurements


def is_reflectance(result: Result) -> bool:
    """Tell whether the points can be used: there is a class, or only too short a range for one."""
    return result.refusal in SOUND_POINTS


def masked_onset(result: Result) -> float | None:
    """Return where a thermal tail begins that the model's copy of the spectrum may have lost."""
    return None if result.seen is result.spectrum else thermal_onset(result.spectrum)


def measure(spectrum: Spectrum | Result) -> "Measurements":
    """Return the slope and bands of a spectrum, or a refusal if it is no reflectance."""
    from asterview.analysis.measurements import Measurements
    from asterview.analysis.slope_and_bands import measure_reflectance

    if isinstance(spectrum, Result):
        result = spectrum
    else:
        (result,) = classify_spectra([spectrum], use_parameters=False)
    if not is_reflectance(result):
        return Measurements(status="refused", remarks=result.remarks)
    if result.spectrum.instrument == "colours":
        return Measurements(status="refused", remarks=("colours are too coarse to measure bands",))
    # Cleaned as for the model, because a step or a wild end would pass for a band.
    found = measure_reflectance(result.cleaned, masked_onset(result))
    return replace(found, remarks=tuple(f"it has {step.in_words()}" for step in result.steps))
