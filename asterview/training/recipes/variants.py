"""The recipe of the models in an input's other taxonomies.

They are small, because there are many. Their features and their kinds of noise are those of the
input's usual model. Every number here is our own choice, made on the tuning folds.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from torch import nn

from asterview.classification.model_kinds import VARIANTS, input_of
from asterview.training.examples import TrainingSet
from asterview.training.features import BandFeatures, CurveFeatures
from asterview.training.kinds import KINDS
from asterview.training.network_fit import Schedule
from asterview.training.plan import Plan
from asterview.training.recipes.architectures import architecture_title, dense_networks
from asterview.training.recipes.default_colours import colour_recipe
from asterview.training.recipes.default_gaia import gaia_reading
from asterview.training.recipes.default_ground import visible_reading, visnir_reading
from asterview.training.recipes.recipe import Recipe, Untrained, batchable
from asterview.training.run import Run
from asterview.training.variants.priors import variant_priors


class _Settings(NamedTuple):
    """The steps of a fit, and its `balance` and `least_size` as `batchable` takes them."""

    steps: int
    balance: float
    least_size: int = 1


_Reading = Callable[[TrainingSet], tuple[BandFeatures | CurveFeatures, nn.Module]]
_READINGS: dict[str, _Reading] = {
    "gaia": gaia_reading,
    # The labels are the asteroids', so the members must allow for an observer's tilt.
    "visible": partial(visible_reading, tilt=0.012),
    "visnir": visnir_reading,
}
_SETTINGS = {
    # Gaia's bands cannot outline a class from a handful of asteroids. Favoured any further, such a
    # class only takes asteroids from the common class beside it.
    "gaia": _Settings(steps=1200, balance=0.25, least_size=30),
    "visible": _Settings(steps=1200, balance=0.1),
    "visnir": _Settings(steps=1500, balance=0.1),
}
_HIDDEN_LAYERS = (96, 64)
_DROPOUT = 0.1


def variant_recipe(plan: Plan) -> Recipe:
    """Return the recipe whose members see the spectrum alone, with the albedo as a prior."""
    input_name, taxonomy_name = VARIANTS[plan.kind]
    title = f"{architecture_title(plan)}, {KINDS[input_name].title}, {taxonomy_name}"
    # The usual recipe for colours is small enough already.
    prepare = colour_recipe(plan).prepare if input_name == "colours" else partial(_variant, plan)
    return Recipe(
        title,
        prepare,
        with_priors=True,
        # The priors come after the temperature, and surer members gave sets that missed too often.
        least_temperature=1,
        fit_priors=partial(variant_priors, input_name),
    )


def _variant(plan: Plan, data: TrainingSet, run: Run) -> Untrained:
    input_name = input_of(plan.kind)
    settings = _SETTINGS[input_name]
    seen = data.with_parameters(())
    features, augment = _READINGS[input_name](seen)
    sizes = (features.size, *_HIDDEN_LAYERS, len(data.classes))
    networks = dense_networks(plan, features, sizes, nn.SiLU, _DROPOUT)
    schedule = Schedule(
        steps=settings.steps,
        epochs=plan.usual_epochs,
        batch=96,
        learning_rate=8e-3,
        weight_decay=0.1,
    )
    rows = batchable(seen, settings.balance, settings.least_size)
    return Untrained(rows, augment, networks, schedule)
