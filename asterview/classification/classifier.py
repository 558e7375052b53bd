"""Classify many spectra at once, each with the model that suits it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from asterview.catalog.parameters import parameters_of
from asterview.classification.card import Kind
from asterview.classification.ensemble import sum_to_letters
from asterview.classification.model import Model, load_model, models_in_use
from asterview.classification.result import Result, Status
from asterview.classification.screening import screen
from asterview.progress import Progress, silent
from asterview.spectra.spectrum import Floats, Spectrum

SURE = 0.7
"""Below this probability a result is uncertain."""
_PLAUSIBLE = 0.1
_SUPPORTED_SUBCLASS = 0.6
_CHUNK = 4096


def suitable_kind(spectrum: Spectrum) -> Kind:
    if spectrum.instrument == "gaia":
        return "gaia"
    used = spectrum.wavelength[~spectrum.mask]
    # Half of the 2 micron band's rise, or too little of the visible for that model.
    infrared = len(used) and (used[-1] >= 1.5 or (used[0] >= 0.7 and used[-1] >= 1.1))
    return "visnir" if infrared else "visible"


def classify_spectra(
    spectra: Sequence[Spectrum],
    model: str | None = None,
    use_parameters: bool = True,
    progress: Progress = silent,
) -> list[Result]:
    """Results in the order given."""
    in_use = models_in_use()
    by_model: dict[str, list[int]] = defaultdict(list)
    for position, spectrum in enumerate(spectra):
        by_model[model or in_use[suitable_kind(spectrum)]].append(position)
    results: dict[int, Result] = {}
    for name, positions in by_model.items():
        loaded = load_model(name)
        keys = loaded.card.parameters
        parameters = np.full((len(positions), len(keys)), np.nan)
        if use_parameters and keys:
            parameters = parameters_of([spectra[i] for i in positions], keys)
        size = _CHUNK if spectra[positions[0]].instrument == "gaia" else _CHUNK // 16
        for start in range(0, len(positions), size):
            progress("Classifying", len(results), len(spectra))
            chunk = positions[start : start + size]
            answers = _classify(
                [spectra[i] for i in chunk], loaded, parameters[start : start + size]
            )
            results.update(zip(chunk, answers, strict=True))
    return [results[position] for position in range(len(spectra))]


def _classify(spectra: Sequence[Spectrum], model: Model, parameters: Floats) -> Iterator[Result]:
    resampled = model.card.grid.resample(spectra)
    refusals, unusual = screen(spectra, resampled, model)
    parameters[list(refusals)] = np.nan

    members = model.run_members(resampled, parameters)
    outputs = model.combine(members)
    letters = sum_to_letters(outputs, model.card.outputs)
    for array in (members, outputs, letters):
        array.setflags(write=False)
    ranking = np.argsort(-letters, axis=1)[:, :3]
    ranked = np.take_along_axis(letters, ranking, axis=1).tolist()
    names = np.array(model.classes)[ranking].tolist()
    has_subclasses = len(model.card.outputs) > len(model.classes)
    supported = has_subclasses & (outputs.max(axis=1) >= _SUPPORTED_SUBCLASS)
    subclasses = np.where(
        supported, np.array(model.card.outputs)[outputs.argmax(axis=1)], ""
    ).tolist()
    noise, values = resampled.signal_to_noise().tolist(), parameters.tolist()

    for i, spectrum in enumerate(spectra):
        refused = i in refusals
        odd = bool(unusual[i]) and not refused
        status, plausible, remarks = _verdict(names[i], ranked[i], odd)
        if (spectrum.instrument == "gaia") != (model.card.kind == "gaia"):
            remarks += ("this model was trained on another instrument's spectra",)
        yield Result(
            spectrum=spectrum,
            model=model,
            status="refused" if refused else status,
            class_="" if refused else names[i][0],
            probability=None if refused else ranked[i][0],
            subclass="" if refused else subclasses[i],
            plausible=() if refused else plausible,
            unusual=odd,
            remarks=(refusals[i].words,) if refused else remarks,
            signal_to_noise=noise[i],
            class_probabilities=letters[i],
            output_probabilities=outputs[i],
            member_probabilities=members[:, i],
            parameter_values=tuple(values[i]),
            refusal=refusals[i].kind if refused else None,
        )


def _verdict(
    names: list[str], probabilities: list[float], unusual: bool
) -> tuple[Status, tuple[str, ...], tuple[str, ...]]:
    remarks = ("unusual: far from the spectra that the model learned from",) if unusual else ()
    if probabilities[0] >= SURE:
        return "ok", (names[0],), remarks
    count = max(2, sum(p >= _PLAUSIBLE for p in probabilities))
    plausible = tuple(names[:count])
    return "uncertain", plausible, (" or ".join(plausible), *remarks)
