"""Models as tables of text, for the command line and the window. The first row is the heading."""

from collections.abc import Sequence

from asterview.classification.card import Score
from asterview.classification.model import Model, load_model, model_folders
from asterview.classification.model_choice import models_in_use
from asterview.classification.model_comparison import Contest
from asterview.errors import ModelError

Rows = list[list[str]]


def list_of_models() -> Rows:
    rows, in_use = [["name", "in use", "model", "asteroids", "accuracy", "on"]], models_in_use()
    for name in model_folders():
        used = next((f"for {kind}" for kind, chosen in in_use.items() if chosen == name), "")
        try:
            model = load_model(name)
        except ModelError as error:
            rows.append(
                [name, used, str(error).removeprefix(f"model {name}").strip(": "), *[""] * 3]
            )
            continue
        trial = model.headline_trial
        score = [f"{trial.score.accuracy:.1%}", trial.title] if trial else ["not measured", ""]
        rows.append([name, used, model.card.title, f"{len(model.card.trained_on):,}", *score])
    return rows


def card_of(model: Model) -> Rows:
    card = model.card
    span = f"{model.wavelengths[0]:.3f} to {model.wavelengths[-1]:.3f} micron"
    return [
        ["model", f"{model.name}: {card.title}"],
        ["recipe", f"{card.recipe}, {card.epochs} epochs, seed {card.seed}"],
        ["classes", f"{' '.join(card.outputs)} ({card.taxonomy})"],
        ["spectrum", f"{len(model.wavelengths)} channels, {span}"],
        ["parameters", ", ".join(card.parameters) or "none"],
        ["members", ", ".join(member.name for member in card.members)],
        ["trained on", f"{len(card.trained_on):,} asteroids, with {card.trained_with}"],
        *(["" if i else "data", source] for i, source in enumerate(card.sources)),
    ]


def scores_of(model: Model) -> Rows:
    rows = ([t.title, str(t.score.count), *_figures(t.score)] for t in model.card.trials)
    return [["test", "spectra", "accuracy (95%)", "balanced", "ECE"], *rows]


def side_by_side(contests: Sequence[Contest], names: Sequence[str]) -> Rows:
    rows = [["test", "spectra", *names, "better"]]
    for contest in contests:
        first, second = contest.sides
        winner = names[second.only_right > first.only_right] if contest.is_decisive else "a draw"
        figures = [_figures(side.score)[0] for side in contest.sides]
        rows.append([contest.title, str(first.score.count), *figures, winner])
    return rows


def with_interval(value: float, interval: tuple[float, float]) -> str:
    return f"{100 * value:.1f} ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})"


def _figures(score: Score) -> list[str]:
    others = (f"{100 * x:.1f}" for x in (score.balanced_accuracy, score.calibration_error))
    return [with_interval(score.accuracy, score.accuracy_interval), *others]
