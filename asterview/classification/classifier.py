"""Classify many spectra at once, each with the model that suits it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from asterview.catalog.parameters import parameters_of
from asterview.classification import demeo_diagram, priors, shapes
from asterview.classification.disguises import disguises
from asterview.classification.model import Model, load_model
from asterview.classification.model_choice import Assignment, ModelChoice
from asterview.classification.model_input import Prepared, prepared, without_bad_ends
from asterview.classification.refusals import Reason, refusals, sunlit
from asterview.classification.result import Refusal
from asterview.classification.result_columns import ResultBlock, Results
from asterview.classification.taxonomy import GROUPS, taxonomy_called
from asterview.classification.verdict import Findings, verdict_on
from asterview.progress import Progress, silent
from asterview.spectra.block_sequence import Positions, numbered, object_array
from asterview.spectra.resampling import Resampled
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra
from asterview.threads import in_threads

# These are our choices.
SURE = 0.7
"""Below this probability a result is uncertain."""
_PLAUSIBLE = 0.1  # The probability with which an uncertain result names a third class too.
_MOST_PLAUSIBLE_CLASSES = 3
# Progress is reported, and the work can be stopped, after so many spectra.
_ROWS_AT_ONCE = {"gaia": 4096, "ground": 512, "colours": 8192}


def classify_spectra(
    spectra: Sequence[Spectrum],
    model: str | None = None,
    use_parameters: bool = True,
    progress: Progress = silent,
    taxonomy: str | None = None,
) -> Results:
    """Return a result for each spectrum, in the order given.

    Parameters
    ----------
    spectra
        Any sequence. `Spectra` are classified without making an object for each.
    model
        The name of the model for every spectrum. Without it, each gets the one that suits it.
    use_parameters
        Whether a model may use the albedo and the orbit.
    progress
        Is told how many are done.
    taxonomy
        The name of a shipped one, in any letter case. A spectrum that does not allow it is refused.
        Without it, each model answers in its own.
    """
    taxonomy = taxonomy_called(taxonomy).name if taxonomy else None
    spectra = Spectra.of(spectra)
    blocks = []
    order: list[Positions] = []
    done = 0
    for (name, obstacle), positions in _by_model(spectra, ModelChoice(model, taxonomy)).items():
        loaded = load_model(name)
        answering = loaded.in_groups if taxonomy == GROUPS.name else loaded
        own = spectra.take(positions)
        instrument = own[0].instrument
        classify = partial(_classify, loaded, answering, use_parameters, obstacle)
        # Ground-based spectra take many short steps, between which threads would only queue.
        for_each = map if instrument == "ground" else in_threads
        progress("Classifying", done, len(spectra))
        for block in for_each(classify, own.chunks(_ROWS_AT_ONCE[instrument])):
            blocks.append(block.with_unmet(taxonomy) if taxonomy and obstacle else block)
            done += len(block)
            progress("Classifying", done, len(spectra))
        order.append(positions)
    return Results(blocks).placed_at(order)


def _by_model(spectra: Spectra, choice: ModelChoice) -> dict[Assignment, Positions]:
    """Return the positions of the spectra that each model gets."""
    assignments, numbers = numbered(spectra.mapped(choice.assignment_for).tolist())
    return {one: np.flatnonzero(numbers == number) for number, one in enumerate(assignments)}


@dataclass(frozen=True)
class _ModelInput:
    """Spectra as a model is to see them.

    Attributes
    ----------
    preparations
        What was done to each, and the doubts that this raised.
    changed
        By row, the spectra that are no longer as they were given.
    fits, strangeness
        All of them on the model's grid, and how far they are from what it knows.
    """

    preparations: list[Prepared]
    changed: dict[int, Spectrum]
    fits: Resampled
    strangeness: shapes.Strangeness


def _classify(
    screening: Model, model: Model, use_parameters: bool, obstacle: str, spectra: Spectra
) -> ResultBlock:
    """`model` answers. It is `screening` itself, or the same in groups."""
    given = _input_for(screening, spectra)
    fits = given.fits
    seen = _with_changes(spectra, given.changed)
    reasons = refusals(seen, fits, given.strangeness, screening)
    doubts = disguises(seen, fits, given.strangeness, screening)
    is_refused = np.zeros(len(spectra), dtype=bool)
    is_refused[list(reasons)] = True
    # Without a measured channel the model has nothing to go on, however much the user insists.
    is_refused &= ~(spectra.column("anyway", bool) & fits.covered.any(axis=1))
    if obstacle:
        for row in np.flatnonzero(~is_refused).tolist():
            reasons[row] = Reason(Refusal.TAXONOMY, obstacle)
        is_refused[:] = True

    parameters = np.full((len(spectra), len(model.card.parameters)), np.nan)
    if use_parameters and model.card.parameters:
        parameters = parameters_of(spectra, model.card.parameters)
    parameters[is_refused] = np.nan
    signal_to_noise = fits.signal_to_noise()
    members = model.run_members(fits, parameters)
    combined = model.combine(members)
    factors = model.factors(parameters)
    outputs = priors.with_factors(combined, factors, signal_to_noise)
    albedos = parameters[:, np.array(model.card.parameters) == "albedo"]
    chances = model.sum_to_classes(outputs, has_albedo=np.isfinite(albedos).any(axis=1))
    places = None
    if model.taxonomy.name == demeo_diagram.TAXONOMY:
        places = demeo_diagram.places(fits, model.wavelengths)
        places[is_refused] = np.nan
    alone = _from_spectra_alone(model, fits, parameters, combined)
    classes_alone = object_array(model.classes)[model.sum_to_classes(alone).argmax(axis=1)]

    # In the order of the fields of `Findings`.
    rows = range(len(spectra))
    all_findings = zip(
        _plausible_classes(chances, model),
        _subclasses(outputs, chances, places, model),
        given.strangeness.exceeds(model.limits.unusual).tolist(),
        map(reasons.get, rows),
        is_refused.tolist(),
        map(doubts.get, rows),
        [preparation.doubts for preparation in given.preparations],
        [preparation.remarks for preparation in given.preparations],
        [preparation.steps for preparation in given.preparations],
        spectra.column("instrument").tolist(),
        classes_alone.tolist(),
        priors.conflicts(alone, factors),
        strict=True,
    )
    distinct, verdict_numbers = numbered(all_findings)
    return ResultBlock(
        model=model,
        spectra=spectra,
        verdicts=tuple(verdict_on(Findings(*found), model) for found in distinct),
        verdict_numbers=verdict_numbers,
        probability=np.where(is_refused, np.nan, chances.max(axis=1)),
        signal_to_noise=signal_to_noise,
        class_probabilities=chances,
        output_probabilities=outputs,
        spectrum_output_probabilities=alone,
        member_probabilities=members.swapaxes(0, 1).astype(np.float32),
        parameter_values=parameters,
        seen={row: spectrum for row, spectrum in given.changed.items() if not is_refused[row]},
        demeo_places=places,
    )


def _from_spectra_alone(
    model: Model, fits: Resampled, parameters: Floats, combined: Floats
) -> Floats:
    """Return the members' joint probabilities without parameters, running them again if need be."""
    rows = ~np.isnan(parameters).all(axis=1)
    if model.card.priors or not rows.any():
        return combined
    own = Resampled(fits.values[rows], fits.errors[rows])
    alone = combined.copy()
    alone[rows] = model.combine(model.run_members(own, np.full_like(parameters[rows], np.nan)))
    return alone


def _input_for(model: Model, spectra: Spectra) -> _ModelInput:
    grid = model.card.grid
    preparations = prepared(spectra, model)
    changed = {}
    for row in spectra.positions_of_objects().tolist():
        if preparations[row].spectrum is not spectra[row]:
            changed[row] = preparations[row].spectrum
    fits = grid.resample(_with_changes(spectra, changed))
    strangeness = shapes.strangeness(fits, model)

    is_suspect = strangeness.exceeds(model.limits.unusual)
    is_suspect &= spectra.column("instrument") == "ground"
    suspects = np.flatnonzero(is_suspect)
    if not len(suspects):
        return _ModelInput(preparations, changed, fits, strangeness)
    # Flux without its ends might pass for reflectance.
    is_suspect[suspects[list(sunlit(fits[suspects], strangeness[suspects], model))]] = False
    cut_rows = []
    for row in np.flatnonzero(is_suspect).tolist():
        shorter = without_bad_ends(preparations[row], fits[row : row + 1], model)
        if shorter is not preparations[row]:
            preparations[row] = shorter
            changed[row] = shorter.spectrum
            cut_rows.append(row)
    if cut_rows:
        refits = grid.resample([changed[row] for row in cut_rows])
        fits.values[cut_rows] = refits.values
        fits.errors[cut_rows] = refits.errors
        shorter_strangeness = shapes.strangeness(refits, model)
        strangeness.residual[cut_rows] = shorter_strangeness.residual
        strangeness.distance[cut_rows] = shorter_strangeness.distance
    return _ModelInput(preparations, changed, fits, strangeness)


def _with_changes(spectra: Spectra, changed: dict[int, Spectrum]) -> Spectra:
    return spectra.replaced(list(changed), Spectra.of(changed.values()))


def _plausible_classes(chances: Floats, model: Model) -> list[tuple[str, ...]]:
    """Return each row's class, and after it its rivals if it is not `SURE`."""
    ranking = np.argsort(-chances, axis=1)[:, :_MOST_PLAUSIBLE_CLASSES]
    ranked = np.take_along_axis(chances, ranking, axis=1)
    counts = np.maximum((ranked >= _PLAUSIBLE).sum(axis=1), 2)
    counts[ranked[:, 0] >= SURE] = 1
    names = object_array(model.classes)[ranking].tolist()
    return [tuple(own[:count]) for own, count in zip(names, counts.tolist(), strict=True)]


def _subclasses(outputs: Floats, chances: Floats, places: Floats | None, model: Model) -> list[str]:
    """Return the likeliest subclass of each row's class, with the mark that its slope earns."""
    if not model.has_subclasses:
        return [""] * len(outputs)
    is_of_class = model.sum_to_classes(np.eye(outputs.shape[1]), has_albedo=True).T
    within_class = outputs * is_of_class[chances.argmax(axis=1)]
    names = object_array(model.card.outputs)[within_class.argmax(axis=1)].tolist()
    if places is None:
        return list(names)
    return list(map(model.taxonomy.marked, names, places[:, 0].tolist()))
