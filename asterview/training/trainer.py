"""A whole training: from a plan to a model's folder."""

from collections.abc import Sequence
from pathlib import Path

from asterview import __version__
from asterview.classification.card import Card, Member, ShapeSpace
from asterview.classification.card_file import CARD_FILE
from asterview.classification.model import Model, load_model
from asterview.classification.model_kinds import VARIANTS, input_of
from asterview.classification.model_store import write_model, writing
from asterview.classification.specification import specification_of
from asterview.errors import ModelError
from asterview.scratch import written_atomically
from asterview.training.class_shapes import class_templates, shape_space
from asterview.training.examples import TrainingSet
from asterview.training.network_fit import Fitted
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.run import Run
from asterview.training.training_sets import training_set
from asterview.training.trials import trial_sets
from asterview.training.validation import cross_validate

# Shares of the progress bar: of the model itself beside ten more fits, and of its fit within that.
_SHARE_BESIDE_VALIDATION = 0.1
_SHARE_OF_FIT = 0.9
_ROWS_TO_TRACE = 4  # The exporter follows a few rows through each member.


def train_model(plan: Plan, folder: Path, run: Run, validate: bool = False) -> Model:
    """Train a model and write its folder, which appears only once it is whole.

    With `validate`, ten more fits also measure and calibrate it.
    """
    run.progress("Reading the training data", 0, 0)
    recipe_of(plan)  # A plan that has no recipe is refused before the data are read.
    train_on(training_set(plan), plan, folder, run, validate)
    return Model(folder)


def train_on(
    everything: TrainingSet, plan: Plan, folder: Path, run: Run, validate: bool = False
) -> list[Fitted]:
    """Do as `train_model` does, on a set that is read already, and return the fitted members."""
    recipe = recipe_of(plan)
    data = recipe.select(everything)
    share = _SHARE_BESIDE_VALIDATION if validate else 1.0
    (fitted,) = recipe.fit([data], run.part(0, _SHARE_OF_FIT * share))
    priors = recipe.fit_priors(fitted, data, run.seed) if recipe.with_priors else None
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
        parameters=priors.parameters if priors else list(data.parameter_keys),
        priors=priors,
        members=_members(fitted),
        combine=recipe.combine,
        temperature=1,
        subclass_temperature=recipe.subclass_temperature,
        templates=class_templates(data),
        shapes=_shapes(plan, everything),
        sources=list(data.sources),
        trained_on=_asteroids(data),
        trials=[],
    )
    run.part(_SHARE_OF_FIT * share, share).progress("Exporting", 0, 0)
    example = recipe.inputs_of(data.examples)[:_ROWS_TO_TRACE]
    files = {f"{part.file}.onnx": part.export(example) for part in fitted}
    if validate:
        card = _validated(card, plan, everything, run.part(share, 1))
    files[CARD_FILE] = card.model_dump_json().encode()
    write_model(folder, files)
    return fitted


def validate_model(plan: Plan, model: Model, run: Run) -> None:
    """Measure and calibrate a model that `plan` made, by ten more fits of the same.

    Raises
    ------
    ModelError
        If the asteroids to train on are no longer those that the model learned from.
    """
    run.progress("Reading the training data", 0, 0)
    everything = training_set(plan)
    if _asteroids(recipe_of(plan).select(everything)) != model.card.trained_on:
        raise ModelError(f"the training data have changed since {model.name} was trained")
    card = _validated(model.card, plan, everything, run)
    with writing(model.folder), written_atomically(model.folder / CARD_FILE) as draft:
        draft.write_text(card.model_dump_json(), "utf-8")


def _shapes(plan: Plan, everything: TrainingSet) -> ShapeSpace:
    """A variant takes the shipped model's, so that a spectrum is as strange in every taxonomy."""
    if plan.kind in VARIANTS:
        return load_model(input_of(plan.kind)).card.shapes
    return shape_space(everything)


def _members(fitted: Sequence[Fitted]) -> list[Member]:
    members = []
    for part in fitted:
        for name in part.names:
            members.append(Member(name=name, file=f"{part.file}.onnx", weight=1))
    return members


def _validated(card: Card, plan: Plan, everything: TrainingSet, run: Run) -> Card:
    recipe = recipe_of(plan)
    trials = trial_sets(plan.kind, everything)
    found = cross_validate(recipe, recipe.select(everything), trials, run)
    members = [
        member.model_copy(update={"weight": weight})
        for member, weight in zip(card.members, found.calibration.weights, strict=True)
    ]
    temperature = found.calibration.temperature
    return card.model_copy(
        update={"members": members, "temperature": temperature, "trials": found.trials}
    )


def _asteroids(data: TrainingSet) -> list[str]:
    return sorted(set(data.examples.asteroid.tolist()))
