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
    run = replace(Run.of(Plan(**plan), progress), observe=emit)
    train_model(Plan(**plan), new_model_folder(name), run)


def validate(name: str, plan: dict[str, Any], progress: Progress) -> None:
    validate_model(Plan(**plan), load_model(name), Run.of(Plan(**plan), progress))
