"""`asterview models`."""

from typing import Annotated

import typer

from asterview.cli.console import complain, print_table
from asterview.errors import ModelError


def models(name: Annotated[str, typer.Argument(help="Show this model's card.")] = "") -> None:
    """List the models, with their cross-validated accuracy."""
    from asterview.classification.model import load_model, model_folders

    if name:
        _print_card(name)
        return
    rows = [["name", "model", "recipe", "taxonomy", "classes", "asteroids", "accuracy", "on"]]
    for name in model_folders():
        try:
            model = load_model(name)
        except ModelError as error:
            complain(str(error))
            continue
        card, trial = model.card, model.headline_trial
        score = [f"{trial.score.accuracy:.1%}", trial.title] if trial else ["not measured", ""]
        about = [card.title, card.recipe, card.taxonomy, "".join(model.classes)]
        rows.append([name, *about, f"{len(card.trained_on):,}", *score])
    print_table(rows)


def _print_card(name: str) -> None:
    from asterview.classification.model import load_model

    model = load_model(name)
    card = model.card
    span = f"{model.wavelengths[0]:.3f} to {model.wavelengths[-1]:.3f} micron"
    print_table(
        [
            ["model", f"{name}: {card.title}, {card.recipe} recipe, seed {card.seed}"],
            ["classes", f"{' '.join(card.outputs)} ({card.taxonomy})"],
            ["spectrum", f"{len(model.wavelengths)} channels, {span}"],
            ["parameters", ", ".join(card.parameters) or "none"],
            ["members", ", ".join(member.name for member in card.members)],
            ["trained on", f"{len(card.trained_on):,} asteroids, with {card.trained_with}"],
            *(["" if i else "data", source] for i, source in enumerate(card.sources)),
        ]
    )
    if card.trials:
        print("\nTen-fold cross-validation by asteroid, in percent:")
        rows = [["test", "spectra", "accuracy (95%)", "balanced", "ECE"]]
        for trial in card.trials:
            score = trial.score
            others = [f"{100 * x:.1f}" for x in (score.balanced_accuracy, score.calibration_error)]
            rows.append(
                [
                    trial.title,
                    str(score.count),
                    with_interval(score.accuracy, score.accuracy_interval),
                    *others,
                ]
            )
        print_table(rows)


def with_interval(value: float, interval: tuple[float, float]) -> str:
    return f"{100 * value:.1f} ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})"
