"""Classify many spectra at once, each with the model that suits it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from asterview.catalog.parameters import parameters_of
from asterview.classification import shapes
from asterview.classification.disguises import disguises
from asterview.classification.model import Model, load_model
from asterview.classification.model_choice import ModelChoice
from asterview.classification.model_input import Prepared, prepared, without_bad_ends
from asterview.classification.refusals import Reason, refusals, sunlit
from asterview.classification.result import Result, Status
from asterview.classification.result_columns import Results
from asterview.progress import Progress, silent
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats, Spectrum

SURE = 0.7
"""Below this probability a result is uncertain."""
_PLAUSIBLE = 0.1
_SUPPORTED_SUBCLASS = 0.6
_CHUNK = 4096


def classify_spectra(
    spectra: Sequence[Spectrum],
    model: str | None = None,
    use_parameters: bool = True,
    progress: Progress = silent,
) -> Results:
    """Results in the order given."""
    spectra = list(spectra)
    choice = ModelChoice()
    by_model: dict[str, list[int]] = defaultdict(list)
    for position, spectrum in enumerate(spectra):
        by_model[model or choice.name_for(spectrum)].append(position)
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
    return Results.of(results[position] for position in range(len(spectra)))


def _classify(spectra: Sequence[Spectrum], model: Model, parameters: Floats) -> Iterator[Result]:
    inputs, fits, strangeness = _fitted(spectra, model)
    unusual = strangeness.exceeds(model.limits.unusual).tolist()
    seen = [given.spectrum for given in inputs]
    reasons = refusals(seen, fits, strangeness, model)
    suspicions = disguises(seen, fits, model)
    # Without a measured channel the model has nothing to go on, however much the user insists.
    refused = {
        row for row in reasons if not (spectra[row].anyway and fits[row : row + 1].covered.any())
    }
    parameters[list(refused)] = np.nan

    members = model.run_members(fits, parameters)
    outputs = model.combine(members)
    letters = model.sum_to_classes(outputs)
    for array in (members, outputs, letters):
        array.setflags(write=False)
    ranking = np.argsort(-letters, axis=1)[:, :3]
    ranked = np.take_along_axis(letters, ranking, axis=1).tolist()
    names = np.array(model.classes)[ranking].tolist()
    supported = model.has_subclasses & (outputs.max(axis=1) >= _SUPPORTED_SUBCLASS)
    subclasses = np.where(
        supported, np.array(model.card.outputs)[outputs.argmax(axis=1)], ""
    ).tolist()
    noise, values = fits.signal_to_noise().tolist(), parameters.tolist()

    for i, (spectrum, given) in enumerate(zip(spectra, inputs, strict=True)):
        reason, has_class = reasons.get(i), i not in refused
        doubts = (*given.doubts, suspicions[i]) if i in suspicions else given.doubts
        if reason and not has_class:
            verdict = _Verdict("refused", (), (reason.words,))
        else:
            remarks = given.remarks + _cautions(spectrum, model, unusual[i])
            verdict = _verdict(names[i], ranked[i], reason, doubts, remarks)
        yield Result(
            spectrum=spectrum,
            model=model,
            status=verdict.status,
            class_=names[i][0] if has_class else "",
            probability=ranked[i][0] if has_class else None,
            subclass=subclasses[i] if has_class else "",
            plausible=verdict.plausible,
            unusual=unusual[i] and has_class,
            remarks=verdict.remarks,
            signal_to_noise=noise[i],
            class_probabilities=letters[i],
            output_probabilities=outputs[i],
            member_probabilities=members[:, i],
            parameter_values=tuple(values[i]),
            seen=given.spectrum if has_class else spectrum,
            refusal=reason.kind if reason else None,
            steps=given.steps if has_class else (),
            doubted=has_class and bool(doubts or reason),
        )


def _fitted(
    spectra: Sequence[Spectrum], model: Model
) -> tuple[list[Prepared], Resampled, shapes.Strangeness]:
    """The spectra as the model is to see them, the same on its grid, and how strange they are."""
    grid = model.card.grid
    inputs = [prepared(spectrum, model) for spectrum in spectra]
    fits = grid.resample([given.spectrum for given in inputs])
    strangeness = shapes.strangeness(fits, model)
    unusual = np.flatnonzero(strangeness.exceeds(model.limits.unusual))
    suspects = {row for row in unusual.tolist() if spectra[row].instrument == "ground"}
    if not suspects:
        return inputs, fits, strangeness
    # Flux without its ends might pass for reflectance.
    for row in suspects - sunlit(fits, strangeness, model).keys():
        shorter = without_bad_ends(inputs[row], fits[row : row + 1], model)
        if shorter is not inputs[row]:
            fit = grid.resample([shorter.spectrum])
            inputs[row], fits.values[row], fits.errors[row] = shorter, fit.values, fit.errors
    return inputs, fits, shapes.strangeness(fits, model)


def _cautions(spectrum: Spectrum, model: Model, unusual: bool) -> tuple[str, ...]:
    cautions = []
    if unusual:
        cautions.append("unusual: far from the spectra that the model learned from")
    if spectrum.instrument != model.accepts.instrument:
        cautions.append("this model was trained on another instrument's spectra")
    return tuple(cautions)


class _Verdict(NamedTuple):
    status: Status
    plausible: tuple[str, ...]
    remarks: tuple[str, ...]


def _verdict(
    names: list[str],
    probabilities: list[float],
    overruled: Reason | None,
    doubts: tuple[str, ...],
    remarks: tuple[str, ...],
) -> _Verdict:
    """The verdict on a spectrum that gets a class. `names` are the likeliest classes, in order."""
    status: Status = "uncertain" if doubts else "ok"
    plausible: tuple[str, ...] = (names[0],)
    remarks = doubts + remarks
    if probabilities[0] < SURE:
        count = max(2, sum(p >= _PLAUSIBLE for p in probabilities))
        status, plausible = "uncertain", tuple(names[:count])
        remarks = (" or ".join(plausible), *remarks)
    if overruled:
        status, remarks = (
            "forced",
            (f"classified anyway, despite this: {overruled.words}", *remarks),
        )
    return _Verdict(status, plausible, remarks)
