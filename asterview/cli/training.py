"""`asterview train`, `asterview evaluate` and `asterview check-gpu`."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from asterview.classification.model_kinds import TAXONOMIES_BY_INPUT, input_of, kind_of
from asterview.cli.console import complain, print_table, printable, progress_line
from asterview.cli.inputs import TaxonomyName
from asterview.cli.libraries import provide_training_libraries
from asterview.cli.output import Overwrite
from asterview.training.kinds import KINDS

if TYPE_CHECKING:
    from asterview.training.evaluation import ScoreLine


_ASTEROIDS = "asteroids"
_CHECKED_KINDS = ("gaia", "visible", "visnir")


def _known_kind(kind: str) -> str:
    if kind not in KINDS:
        raise typer.BadParameter(f"{kind!r} is not one of {', '.join(TAXONOMIES_BY_INPUT)}")
    return kind


def _in_taxonomy(kind: str, taxonomy: str | None) -> str:
    """Return the kind that reads the same spectra, and answers in a taxonomy if one is given."""
    if taxonomy is None:
        return kind
    input_name = input_of(kind)
    offered = {name.lower(): name for name in TAXONOMIES_BY_INPUT[input_name]}
    chosen = kind_of(input_name, offered.get(taxonomy, ""))
    if chosen is None:
        raise typer.BadParameter(f"a {input_name} model is trained in one of {', '.join(offered)}")
    return chosen


Kind = Annotated[
    str,
    typer.Argument(
        help=f"The kind of model: {', '.join(TAXONOMIES_BY_INPUT)}.", callback=_known_kind
    ),
]
Recipe = Annotated[Literal["default", "paper"], typer.Option(help="paper: as published.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="auto: CUDA if it works.")]
Epochs = Annotated[int, typer.Option(min=0, max=10_000, help="0: the recipe's own.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1)]
Effort = Annotated[float, typer.Option(min=0.001, max=100, help="Scales the length of training.")]
Report = Annotated[Path | None, typer.Option(help="Write plots and tables into this folder.")]


def train(
    kind: Kind,
    name: Annotated[str, typer.Option(help="What to call the new model.")],
    taxonomy: TaxonomyName = None,
    recipe: Recipe = "default",
    architecture: Annotated[
        str, typer.Option(help="gaia: asterrf, asternet, forest, a2net, mlp. Else: five-anns, ann.")
    ] = "",
    parameters: Annotated[
        str, typer.Option(help="For gaia: a set such as none or selected, or keys such as H,a.")
    ] = "",
    labels: Annotated[
        str, typer.Option(help="A CSV of your own: `class`, and `file` or `asteroid`.")
    ] = "",
    epochs: Epochs = 0,
    device: Device = "auto",
    seed: Seed = 0,
    cross_validate: Annotated[
        bool,
        typer.Option("--cross-validate", help="Also measure and calibrate it: ten more fits."),
    ] = False,
    folder: Annotated[
        Path | None, typer.Option(help="Write it here, and not among your models.")
    ] = None,
) -> None:
    """Train a model on the data held."""
    from asterview.classification.model import load_model, new_model_folder
    from asterview.classification.model_choice import models_in_use
    from asterview.classification.model_comparison import contests
    from asterview.classification.model_tables import side_by_side
    from asterview.training.plan import Plan, missing_data

    kind = _in_taxonomy(kind, taxonomy)
    plan = Plan(kind, recipe, architecture, parameters, epochs, seed, device, labels)
    target = new_model_folder(name, folder)
    provide_training_libraries()
    from asterview.training.run import Run
    from asterview.training.trainer import train_model

    with progress_line() as progress:
        run = Run.of(plan, progress, complain)
        model = train_model(plan, target, run, cross_validate)
    print(f"Trained {name} on {len(model.trained_on):,} asteroids ({run.device}): {target}")
    current = load_model(models_in_use()[kind])
    found = contests(model.card, current.card)
    if found:
        print("Percent right, out of fold, with 95% intervals:")
        print_table(side_by_side(found, [name, f"{current.name} (in use)"]))
    missing = missing_data(kind)
    if missing:
        complain(f"there is more to train on: asterview data download {' '.join(missing)}")


def evaluate(
    kind: Annotated[
        str,
        typer.Argument(help=f"One of {', '.join(TAXONOMIES_BY_INPUT)} and {_ASTEROIDS}."),
    ],
    taxonomy: TaxonomyName = None,
    recipe: Recipe = "default",
    report: Report = None,
    overwrite: Overwrite = False,
    device: Device = "auto",
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> None:
    """Cross-validate a recipe by asteroid, beside the paper's and logistic regression."""
    from asterview.training.plan import Plan

    if kind == _ASTEROIDS:
        if report or recipe != "default" or taxonomy not in (None, "mahlke"):
            raise typer.BadParameter("this test is in Mahlke's classes, with no recipe or report")
        _evaluate_asteroids(device, seed, effort)
        return
    kind = _in_taxonomy(_known_kind(kind), taxonomy)
    plan = Plan(kind, recipe, seed=seed, device=device)
    provide_training_libraries()
    from asterview.training import evaluation
    from asterview.training.run import Run

    if report:
        from asterview.training.report import check_report_folder

        check_report_folder(report / kind, overwrite)
        report.mkdir(parents=True, exist_ok=True)
    with progress_line() as progress:
        run = replace(Run.of(plan, progress, complain), effort=effort)
        methods = evaluation.compare_methods(plan, run)
    columns = ["spectra", *methods, f"{recipe}, untuned folds"]
    print("Percent, with 95% intervals; ten folds by asteroid.")
    _print_scores(["test", *columns], evaluation.score_lines(methods, recipe))
    print()
    _print_scores(["recall by class", *columns], evaluation.recall_lines(methods, recipe))
    print()
    print_table(evaluation.set_table(methods))
    if report:
        from asterview.training.report import write_report

        write_report(methods, recipe, report / kind)
        complain(f"wrote the report to {report / kind}")


def check_gpu(
    kinds: Annotated[
        list[str] | None,
        typer.Argument(help=f"The kinds of model. By default: {', '.join(_CHECKED_KINDS)}."),
    ] = None,
    device: Annotated[
        Literal["cuda", "cpu"], typer.Option(help="cpu: try the checks without a GPU.")
    ] = "cuda",
    epochs: Epochs = 0,
    seed: Seed = 0,
) -> None:
    """Check that training on your GPU is correct and fast. Your models are not touched."""
    from asterview.training.plan import Plan

    plans = []
    for kind in kinds or _CHECKED_KINDS:
        plans.append(Plan(_known_kind(kind), epochs=epochs, seed=seed, device=device))
    provide_training_libraries()
    from asterview.training.gpu_check.checks import check_kind
    from asterview.training.gpu_check.graphics_card import equipment
    from asterview.training.gpu_check.outcome import Status

    print_table(equipment())
    counts = Counter[Status]()
    width = max(len(plan.kind) for plan in plans)
    for plan in plans:
        with progress_line() as progress:
            for name, (status, figures) in check_kind(plan, progress, complain):
                if sys.stderr.isatty():
                    print("\r", end="", file=sys.stderr, flush=True)  # Over the progress line.
                line = f"{status:7}  {plan.kind:{width}}  {name:16}  {figures}"
                print(printable(line), flush=True)
                counts[status] += 1
    print(", ".join(f"{counts[status]} {status.lower()}" for status in Status) + f", on {device}.")
    if counts[Status.FAILED] or not counts[Status.PASSED]:
        raise typer.Exit(1)


def _evaluate_asteroids(device: str, seed: int, effort: float) -> None:
    from asterview.training.plan import Plan

    provide_training_libraries()
    from asterview.training.asteroids.trial import asteroid_trial, in_words, score_table
    from asterview.training.run import Run

    with progress_line() as progress:
        run = Run.of(Plan("gaia", seed=seed, device=device), progress, complain)
        trial = asteroid_trial(replace(run, effort=effort))
    print("Percent, with 95% intervals; ten folds by asteroid.")
    print_table(score_table(trial))
    print(in_words(trial))


def _print_scores(heading: list[str], lines: Iterable["ScoreLine"]) -> None:
    from asterview.classification.model_tables import with_interval

    rows = [heading]
    for line in lines:
        cells = [with_interval(*estimate) if estimate else "-" for estimate in line.estimates]
        rows.append([line.title, str(line.count), *cells])
    print_table(rows)
