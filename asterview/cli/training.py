"""`asterview train` and `asterview evaluate`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from asterview.cli.console import complain, print_table, progress_line
from asterview.cli.models import with_interval
from asterview.errors import AsterViewError

Kind = Annotated[Literal["gaia", "visible", "visnir"], typer.Argument(help="The kind of model.")]
Recipe = Annotated[Literal["default", "paper"], typer.Option(help="paper: as published.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="auto: CUDA if present.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]
Effort = Annotated[float, typer.Option(min=0.001, max=100, help="Scales the length of training.")]


def train(
    kind: Kind,
    name: Annotated[str, typer.Option(help="What to call the new model.")],
    recipe: Recipe = "default",
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
    cross_validate: Annotated[
        bool,
        typer.Option("--cross-validate", help="Also measure and calibrate it: ten more fits."),
    ] = False,
    folder: Annotated[
        Path | None, typer.Option(help="Write it here, and not among your models.")
    ] = None,
) -> None:
    """Train a model on the imported data."""
    _require_training_libraries()
    from asterview.classification.model import new_model_folder
    from asterview.training.building import train_model
    from asterview.training.fitting import Run, choose_device

    target = new_model_folder(name, folder)
    with progress_line() as progress:
        run = Run(seed, choose_device(device), effort, progress)
        model = train_model(kind, recipe, target, run, cross_validate)
    print(f"Trained {name} on {len(model.trained_on):,} asteroids ({run.device}): {target}")
    if trial := model.headline_trial:
        print(f"Cross-validated accuracy {trial.score.accuracy:.1%} ({trial.title})")


def evaluate(
    kind: Kind,
    recipe: Recipe = "default",
    report: Annotated[Path | None, typer.Option(help="Write plots and tables here.")] = None,
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> None:
    """Cross-validate a recipe by asteroid, beside the paper's and logistic regression."""
    _require_training_libraries()
    from asterview.training import evaluation
    from asterview.training.fitting import Run, choose_device

    if report:
        report.mkdir(parents=True, exist_ok=True)
    with progress_line() as progress:
        methods = evaluation.compare(
            kind, recipe, Run(seed, choose_device(device), effort, progress)
        )
    rows = [["test", "spectra", *methods, f"{recipe}, untuned folds"]]
    for line in evaluation.table(methods, recipe):
        cells = [with_interval(*figure) if figure else "-" for figure in line.figures]
        rows.append([line.title, str(line.count), *cells])
    print("Percent, with 95% intervals; ten folds by asteroid.")
    print_table(rows)
    if report:
        from asterview.training.report import write_report

        write_report(methods, recipe, report / kind)
        complain(f"wrote the report to {report / kind}")


def _require_training_libraries() -> None:
    needed = ("torch", "sklearn", "skl2onnx", "onnxscript")
    if not all(map(find_spec, needed)):
        raise AsterViewError(
            'training needs the "train" extra: in the AsterView folder, run pip install ".[train]"'
        )
