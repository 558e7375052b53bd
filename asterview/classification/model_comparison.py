"""Two models side by side, by their stored out-of-fold predictions for the same spectra."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

import numpy as np

from asterview.classification.card import Card, Score, Trial
from asterview.classification.scores import confusion, score


@dataclass(frozen=True)
class Side:
    """`only_right` counts the spectra that this model got right and the other did not."""

    score: Score
    confusion: np.ndarray
    only_right: int


@dataclass(frozen=True)
class Contest:
    title: str
    classes: list[str]
    sides: tuple[Side, Side]

    @property
    def is_decisive(self) -> bool:
        """McNemar's test, at 5%."""
        first, second = (side.only_right for side in self.sides)
        return abs(first - second) - 1 > 1.96 * sqrt(first + second)


def contests(first: Card, second: Card) -> list[Contest]:
    """One for each test that both cards hold, the main survey's first."""
    others = {trial.key: trial for trial in second.trials if first.kind == second.kind}
    found = (_contest(t, others[t.key]) for t in first.trials if t.key in others)
    headline = [
        trial.title for trial in first.trials if trial.key == first.specification.headline_trial
    ]
    return sorted(filter(None, found), key=lambda contest: contest.title not in headline)


def _contest(*trials: Trial) -> Contest | None:
    first, second = map(_answers, trials)
    shared = [key for key in first if key in second]
    if not shared:
        return None
    truth = [name for _, name, _ in shared]
    predicted = [[answers[key][0] for key in shared] for answers in (first, second)]
    classes = sorted({*truth, *predicted[0], *predicted[1]})
    right = np.array(predicted) == np.array(truth)
    sides = [
        Side(
            score(np.array(truth), np.array(names), np.array([answers[k][1] for k in shared])),
            confusion(truth, names, classes)[1],
            int((right[side] & ~right[1 - side]).sum()),
        )
        for side, (names, answers) in enumerate(zip(predicted, (first, second), strict=True))
    ]
    return Contest(trials[0].title, classes, (sides[0], sides[1]))


def _answers(trial: Trial) -> dict[tuple[str, str, int], tuple[str, float]]:
    """By asteroid, published class and, as an asteroid may have several spectra, occurrence."""
    seen, answers = Counter[tuple[str, str]](), {}
    columns = trial.asteroid, trial.truth, trial.predicted, trial.probability
    for asteroid, truth, predicted, probability in zip(*columns, strict=True):
        seen[asteroid, truth] += 1
        answers[asteroid, truth, seen[asteroid, truth]] = predicted, probability
    return answers
