"""Two models side by side, by their stored out-of-fold predictions for the same spectra."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from asterview.classification.card import Card, Score, Trial
from asterview.classification.scores import confusion, score

_SIGMAS_AT_FIVE_PERCENT = 1.96  # Of the normal distribution, on both sides.

_SpectrumKey = tuple[str, str, int]
"""The asteroid, its published class and, as an asteroid may have several spectra, which one."""


@dataclass(frozen=True)
class Side:
    """One model's part in a contest.

    Attributes
    ----------
    confusion
        The counts by published class and by predicted class.
    only_right
        How many spectra this model got right and the other did not.
    """

    score: Score
    confusion: NDArray[np.intp]
    only_right: int


@dataclass(frozen=True)
class Contest:
    """One test of two models, on the spectra that both were tested on."""

    title: str
    classes: list[str]
    sides: tuple[Side, Side]

    @property
    def is_decisive(self) -> bool:
        """Whether one model is better by McNemar's test, at 5% and corrected for continuity."""
        first, second = (side.only_right for side in self.sides)
        return abs(first - second) - 1 > _SIGMAS_AT_FIVE_PERCENT * sqrt(first + second)


def contests(first: Card, second: Card) -> list[Contest]:
    """Return a contest for each test that two cards of one kind share, the headline test first."""
    if first.kind != second.kind:
        return []
    headline = first.specification.headline_trial
    found = []
    for trial in sorted(first.trials, key=lambda trial: trial.key != headline):
        rival = second.trial(trial.key)
        contest = _contest(trial, rival) if rival else None
        if contest:
            found.append(contest)
    return found


def _contest(first: Trial, second: Trial) -> Contest | None:
    first_rows = _rows_by_spectrum(first)
    second_rows = _rows_by_spectrum(second)
    shared = [key for key in first_rows if key in second_rows]
    if not shared:
        return None
    truth = np.array([published for _, published, _ in shared])
    first_said, first_sureness = _answers(first, [first_rows[key] for key in shared])
    second_said, second_sureness = _answers(second, [second_rows[key] for key in shared])
    classes = np.unique([truth, first_said, second_said]).tolist()

    def side(
        said: NDArray[np.str_], sureness: NDArray[np.float64], rival: NDArray[np.str_]
    ) -> Side:
        matrix = confusion(truth.tolist(), said.tolist(), classes)
        only_right = (said == truth) & (rival != truth)
        return Side(score(truth, said, sureness), matrix.counts, int(only_right.sum()))

    sides = (
        side(first_said, first_sureness, second_said),
        side(second_said, second_sureness, first_said),
    )
    return Contest(first.title, classes, sides)


def _rows_by_spectrum(trial: Trial) -> dict[_SpectrumKey, int]:
    seen = Counter[tuple[str, str]]()
    rows = {}
    for row, (asteroid, truth) in enumerate(zip(trial.asteroid, trial.truth, strict=True)):
        seen[asteroid, truth] += 1
        rows[asteroid, truth, seen[asteroid, truth]] = row
    return rows


def _answers(trial: Trial, rows: list[int]) -> tuple[NDArray[np.str_], NDArray[np.float64]]:
    return np.array(trial.predicted)[rows], np.array(trial.probability)[rows]
