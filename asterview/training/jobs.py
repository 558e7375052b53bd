"""What the window runs in a process of its own. `plan` has the fields of a `Plan`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from asterview.classification.model import load_model, new_model_folder
from asterview.progress import Progress
from asterview.training.plan import Plan
from asterview.training.run import Epoch, Run
from asterview.training.trainer import train_model, validate_model


def train(
    name: str, plan: dict[str, Any], progress: Progress, emit: Callable[[Epoch], None]
) -> None:
    """Train a model among the user's own, and `emit` each epoch as it ends."""
    chosen = Plan(**plan)
    run = replace(Run.of(chosen, progress), observe=emit)
    train_model(chosen, new_model_folder(name), run)


def validate(name: str, plan: dict[str, Any], progress: Progress) -> None:
    """Measure and calibrate the model that `train` made from the same plan."""
    chosen = Plan(**plan)
    validate_model(chosen, load_model(name), Run.of(chosen, progress))
