"""Train a model and write its folder."""

from pathlib import Path

import numpy as np

from asterview import __version__
from asterview.classification.card import Card, Member, ShapeSpace, Template
from asterview.classification.card_file import CARD_FILE
from asterview.classification.model import Model
from asterview.classification.model_store import write_model, writing
from asterview.classification.specification import specification_of
from asterview.errors import ModelError
from asterview.folders import written_atomically
from asterview.spectra.spectrum import Floats
from asterview.training.examples import Examples, TrainingSet
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets
from asterview.training.validation import cross_validate

_SHAPES = 8
_FEWEST_FOR_A_BAND = 3


def train_model(plan: Plan, folder: Path, run: Run, validate: bool = False) -> Model:
    """The folder appears only once it is whole."""
    run.progress("Reading the training data", 0, 0)
    recipe, everything = recipe_of(plan), training_set(plan)
    data, share = recipe.select(everything), 0.1 if validate else 1.0
    (fitted,) = recipe.fit([data], run.part(0, 0.9 * share))
    card = Card(
        kind=plan.kind,
        title=recipe.title,
        taxonomies=[data.taxonomy.name],
        specification=specification_of(plan.kind),
        recipe=plan.recipe,
        seed=run.seed,
        epochs=plan.epochs or plan.usual_epochs,
        trained_with=f"AsterView {__version__}",
        outputs=list(data.classes),
        grid=data.grid,
        parameters=list(data.parameter_keys),
        members=[
            Member(name=name, file=f"{part.file}.onnx", weight=1)
            for part in fitted
            for name in part.names
        ],
        combine=recipe.combine,
        temperature=1,
        templates=_templates(data),
        shapes=_shape_space(everything.examples),
        sources=list(data.sources),
        trained_on=_asteroids(data),
        trials=[],
    )
    run.part(0.9 * share, share).progress("Exporting", 0, 0)
    files = {f"{part.file}.onnx": part.export(data.examples.inputs[:4]) for part in fitted}
    if validate:
        card = _validated(card, plan, everything, run.part(share, 1))
    write_model(folder, files | {CARD_FILE: card.model_dump_json().encode()})
    return Model(folder)


def validate_model(plan: Plan, model: Model, run: Run) -> None:
    """Measure and calibrate a model that `plan` made, by ten more fits of the same."""
    run.progress("Reading the training data", 0, 0)
    everything = training_set(plan)
    if _asteroids(recipe_of(plan).select(everything)) != model.card.trained_on:
        raise ModelError(f"the training data have changed since {model.name} was trained")
    card = _validated(model.card, plan, everything, run)
    with writing(model.folder), written_atomically(model.folder / CARD_FILE) as draft:
        draft.write_text(card.model_dump_json(), "utf-8")


def _validated(card: Card, plan: Plan, everything: TrainingSet, run: Run) -> Card:
    recipe = recipe_of(plan)
    found = cross_validate(
        recipe, recipe.select(everything), trial_sets(plan.kind, everything), run
    )
    weighted = zip(card.members, found.calibration.weights, strict=True)
    members = [member.model_copy(update={"weight": weight}) for member, weight in weighted]
    changes = {"members": members, "temperature": found.calibration.temperature}
    return card.model_copy(update={**changes, "trials": found.trials})


def _asteroids(data: TrainingSet) -> list[str]:
    return sorted(set(data.examples.asteroid.tolist()))


def _templates(data: TrainingSet) -> dict[str, Template]:
    """The mean and spread of each main class, from measured channels where there are any."""
    examples = data.examples[data.examples.scored]
    letters = examples.truth.astype("U1")
    templates = {}
    for letter in data.taxonomy.main_names(data.classes):
        members = examples[letters == letter]
        whole = members.resampled.covered.mean(axis=1) > 0.8
        members = members[whole] if whole.any() else members
        measured = members.resampled.covered
        values = np.ma.masked_array(members.values, ~measured & measured.any(axis=0))
        # One or two spectra say nothing of the spread.
        spread = values.std(axis=0) * (len(members) >= _FEWEST_FOR_A_BAND)
        templates[letter] = Template(
            mean=_rounded(values.mean(axis=0)), spread=_rounded(spread), count=len(members)
        )
    return templates


def _shape_space(examples: Examples) -> ShapeSpace:
    """Rare classes count for more than their share, so that none of them is strange."""
    examples = examples[examples.scored]
    coverage = examples.resampled.covered.mean(axis=1)
    examples = examples[coverage >= min(0.9, np.median(coverage))]
    _, classes, counts = np.unique(
        examples.truth.astype("U1"), return_inverse=True, return_counts=True
    )
    weights = counts[classes] ** -0.7
    logs = np.log(np.maximum(examples.values, 0.05))
    variances, vectors = np.linalg.eigh(np.cov(logs.T, aweights=weights))
    components = (vectors * np.sqrt(np.abs(variances))).T[::-1][:_SHAPES]
    return ShapeSpace(
        mean=_rounded(np.average(logs, axis=0, weights=weights)),
        components=[_rounded(component) for component in components],
    )


def _rounded(values: Floats) -> list[float]:
    return [round(float(value), 4) for value in values]
