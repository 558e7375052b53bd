"""One class for an asteroid, from all its spectra."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from asterview.analysis.rotation.phases import nights_of
from asterview.classification.classifier import SURE
from asterview.classification.result import Result
from asterview.classification.taxonomy import group_of
from asterview.progress import counted


@dataclass(frozen=True)
class Combined:
    """`chances` has, for each result given, its own probability of the class."""

    class_: str
    probabilities: dict[str, float]
    by_group: bool
    chances: list[float | None]
    agreeing: int

    @property
    def probability(self) -> float:
        return self.probabilities[self.class_]

    def in_words(self) -> str:
        names = " or ".join(list(self.probabilities)[: 1 + (self.probability < SURE)])
        total = sum(chance is not None for chance in self.chances)
        agree = f"{self.agreeing} of {counted(total, 'spectrum', 'spectra')}"
        chance = f"p({self.class_}) = {min(self.probability, 0.99):.2f}"
        return (
            f"{names} {'group' if self.by_group else 'type'}, {chance}; {agree} say {self.class_}"
        )


def combine_results(results: Sequence[Result]) -> Combined | None:
    """Spectra of one asteroid share its oddities, so their probabilities are averaged.

    A night counts once, however many spectra it has. With a Gaia result, all meet in Ge's groups.
    A spectrum that was classified in spite of a refusal has no say.
    """
    if all(result.refusal for result in results):
        return None
    by_group = any(not r.refusal and r.model.card.taxonomy == "Ge" for r in results)
    level = group_of if by_group else str
    nights = nights_of([result.spectrum.time for result in results]).tolist()
    sizes = Counter(night for night, r in zip(nights, results, strict=True) if not r.refusal)
    mean: dict[str, float] = defaultdict(float)
    each = []
    for result, night in zip(results, nights, strict=True):
        own: dict[str, float] = defaultdict(float)
        probabilities = {} if result.refusal else result.probabilities
        for letter, probability in probabilities.items():
            own[level(letter)] += probability
            mean[level(letter)] += probability / sizes[night] / len(sizes)
        each.append(own)
    ranked = dict(sorted(mean.items(), key=lambda item: -item[1]))
    best = next(iter(ranked))
    agreeing = sum(max(own, key=own.__getitem__) == best for own in each if own)
    return Combined(best, ranked, by_group, [own[best] if own else None for own in each], agreeing)
