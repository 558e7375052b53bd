"""The composition of classified spectra, with what the tables and the imported libraries add."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from asterview.analysis.composition.adjustments import AUTOMATIC, Adjustments
from asterview.analysis.composition.analogues import nearest
from asterview.analysis.composition.band_parameters import surface_temperature
from asterview.analysis.composition.estimate import Composition, channels_before, estimate
from asterview.analysis.thermal import thermal_onset
from asterview.catalog.meteorite_library import held_library
from asterview.catalog.parameters import parameters_of
from asterview.classification.result import Refusal, Result
from asterview.progress import Progress, silent
from asterview.spectra.edits import without_smoothing
from asterview.spectra.spectrum import Floats
from asterview.workspace.entries import Entries
from asterview.workspace.result_measurements import is_reflectance, masked_onset

_PARAMETERS = ("albedo", "a", "e")
# These are our choices.
_NEAREST_SAMPLES = 3
_ROWS_AT_ONCE = 256  # That the tables are asked about.


def composition_of(
    result: Result, adjustments: Adjustments = AUTOMATIC, use_parameters: bool = True
) -> Composition:
    """Return the composition of a classified spectrum, or a refusal that says why there is none.

    With `use_parameters`, a measured albedo weights the groups, and the orbit gives a
    temperature unless `adjustments` has one.
    """
    (parameters,) = _parameters_of([result], [use_parameters])
    return _composition_with(result, adjustments, parameters)


def _parameters_of(results: Sequence[Result], are_used: Sequence[bool]) -> Floats:
    """Return a row of `_PARAMETERS` for each result, which is NaN unless they are to be used."""
    parameters = np.full((len(results), len(_PARAMETERS)), np.nan)
    rows = np.flatnonzero(are_used).tolist()
    if rows:
        parameters[rows] = parameters_of([results[row].spectrum for row in rows], _PARAMETERS)
    return parameters


def _composition_with(result: Result, adjustments: Adjustments, parameters: Floats) -> Composition:
    spectrum = result.spectrum
    refused = Composition(spectrum, "refused", remarks=result.remarks)
    if spectrum.flux_unit or result.refusal is Refusal.NOISE:
        return refused
    if spectrum.instrument == "colours":
        return replace(refused, remarks=("colours are too coarse for a composition",))
    albedo, a, e = parameters.tolist()
    if adjustments.temperature is None:
        adjustments = replace(adjustments, temperature=surface_temperature(a, e, albedo))

    found = refused
    if is_reflectance(result):
        found = estimate(result.cleaned, masked_onset(result), adjustments, albedo)
    is_screened_out = not is_reflectance(result) or result.seen.mask.sum() > spectrum.mask.sum()
    if is_screened_out and not found.meteorite and not spectrum.asteroid.number:
        # The classifier knows only asteroids. What it refuses or cuts may be a sound sample.
        sample = estimate(without_smoothing(spectrum), thermal_onset(spectrum), adjustments, albedo)
        if sample.meteorite:
            return _doubted(
                sample, "it is like no asteroid, and is taken for a laboratory spectrum"
            )

    for step in result.steps:
        found = _doubted(found, f"it has {step.in_words()}")
    if spectrum.asteroid.number and found.band_parameters and not found.temperature:
        remark = "the bands are not corrected for temperature, since no orbit is used"
        found = replace(found, remarks=(*found.remarks, remark))
    return found


def _doubted(found: Composition, doubt: str) -> Composition:
    if not found.meteorite:
        return found
    return replace(found, status="uncertain", remarks=(*found.remarks, doubt))


def with_samples(found: Composition) -> Composition:
    """Return a composition with the nearest samples of the imported libraries, if there are any."""
    library = held_library()
    if library is None or found.status == "refused":
        return found
    channels = channels_before(found.spectrum, found.measurements.thermal_onset)
    typical = library.take(library.is_typical)
    samples = nearest(channels, typical.titles, typical.logs, _NEAREST_SAMPLES)
    return replace(found, samples=tuple(samples))


def compositions_of(
    entries: Entries,
    given: Adjustments = AUTOMATIC,
    progress: Progress = silent,
) -> Iterator[Composition]:
    """Give the composition of each row that has a spectrum, with its nearest samples.

    Each row's own shoulders and temperature count wherever `given` sets none.
    """
    classified = ((entry, entry.result) for entry in entries if entry.result)
    done = 0
    while batch := list(islice(classified, _ROWS_AT_ONCE)):
        are_used = [entries.choices_of(entry).use_parameters for entry, _ in batch]
        all_parameters = _parameters_of([result for _, result in batch], are_used)
        for (entry, result), parameters in zip(batch, all_parameters, strict=True):
            progress("Estimating compositions", done, len(entries))
            done += 1
            yield with_samples(_composition_with(result, given.over(entry.adjustments), parameters))
