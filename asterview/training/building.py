"""Train a model and write its folder."""

from pathlib import Path

import numpy as np

from asterview import __version__
from asterview.classification.card import Card, Kind, Member, ShapeSpace, Template
from asterview.classification.ensemble import letters_of
from asterview.classification.model import CARD_FILE, Model
from asterview.errors import ModelError
from asterview.folders import written_atomically
from asterview.spectra.spectrum import Floats
from asterview.training.examples import Examples, TrainingSet
from asterview.training.fitting import Run
from asterview.training.recipes import TRAINING_SETS, find_recipe, inputs_of
from asterview.training.trials import trial_sets
from asterview.training.validation import Calibration, cross_validate, fit_members

_SHAPES = 8
_FEWEST_FOR_A_BAND = 3


def train_model(kind: Kind, recipe_name: str, folder: Path, run: Run, validate: bool) -> Model:
    """The folder appears only once it is whole."""
    recipe = find_recipe(kind, recipe_name)
    run.progress("Reading the training data", 0, 0)
    everything = TRAINING_SETS[kind]()
    data = recipe.select(everything)
    fitted = fit_members(recipe, data, run)
    names = [(name, f"{part.file}.onnx") for part in fitted for name in part.names]
    trials, calibration = [], Calibration([1.0] * len(names), 1.0)
    if validate:
        validation = cross_validate(recipe, data, trial_sets(kind, everything), run)
        trials, calibration = validation.trials, validation.calibration

    card = Card(
        kind=kind,
        title=recipe.title,
        taxonomy=recipe.taxonomy,
        recipe=recipe_name,
        seed=run.seed,
        trained_with=f"AsterView {__version__}",
        outputs=list(data.classes),
        grid=data.grid,
        parameters=recipe.parameters,
        members=[
            Member(name=name, file=file, weight=weight)
            for (name, file), weight in zip(names, calibration.weights, strict=True)
        ],
        combine=recipe.combine,
        temperature=calibration.temperature,
        templates=_templates(data),
        shapes=_shape_space(everything.examples),
        sources=list(data.sources),
        trained_on=sorted(set(data.examples.asteroid.tolist())),
        trials=trials,
    )
    run.progress("Exporting", 0, 0)
    example = inputs_of(data.examples, recipe.uses_parameters)[:4]
    graphs = {f"{part.file}.onnx": part.export(example) for part in fitted}
    try:
        with written_atomically(folder) as draft:
            draft.mkdir()
            for file, content in {**graphs, CARD_FILE: card.model_dump_json().encode()}.items():
                (draft / file).write_bytes(content)
    except OSError as error:
        raise ModelError(f"{folder} cannot be written: {error.strerror}") from error
    return Model(folder)


def _templates(data: TrainingSet) -> dict[str, Template]:
    """The mean and spread of each main class, from measured channels where there are any."""
    examples = data.examples[data.examples.scored]
    letters = examples.truth.astype("U1")
    templates = {}
    for letter in letters_of(data.classes):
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
