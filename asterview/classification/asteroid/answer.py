"""The answer for one asteroid."""

from functools import cached_property

import numpy as np

from asterview.catalog.families import family_names_of
from asterview.catalog.held_classes import PublishedClass, classes_of
from asterview.classification.answer_sets import AnswerSet
from asterview.classification.asteroid.evidence import Evidence, evidence_of
from asterview.classification.asteroid.weighing import Weighing
from asterview.classification.result import HIGHEST_PROBABILITY_SHOWN
from asterview.classification.taxonomy import Taxonomy
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.notebook import html_card

_CONFLICT_WORDS = {
    "observations": "its observations disagree",
    "albedo": "what its observations say is rare at this albedo",
    "orbit": "what its observations say is rare among its neighbours in orbit",
}


class AsteroidAnswer:
    """One class for an asteroid, from all its spectra and colours, its albedo and its orbit.

    `classify_asteroids` and `Workspace.answers` give them.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
    >>> (answer,) = asterview.classify_asteroids(spectrum.of(asterview.Asteroid(4, "Vesta")))
    >>> answer
    <AsteroidAnswer (4) Vesta: V, p = 0...>
    >>> answer.asteroid.number, answer.taxonomy.name, answer.status, answer.class_, answer.subclass
    (4, 'Mahlke', 'ok', 'V', '')
    >>> answer.probability == answer.probabilities["V"], "V" in answer.answer_set.classes
    (True, True)
    >>> [piece.kind for piece in answer.evidence], answer.conflicts, answer.note
    (['spectrum'], (), '')

    These two come from the downloaded data, which this example does not have.

    >>> answer.family, answer.published
    ('', ())
    """

    def __init__(self, weighing: Weighing, row: int) -> None:
        self._weighing = weighing
        self._row = row

    @property
    def asteroid(self) -> Asteroid:
        """The asteroid, whose number or name may be unknown."""
        return self._weighing.asteroids[self._row]

    @property
    def taxonomy(self) -> Taxonomy:
        """The taxonomy of the classes."""
        return self._weighing.space.taxonomy

    @property
    def status(self) -> str:
        """One of "ok", "uncertain", and "refused" if there is no evidence at all."""
        return str(self._weighing.statuses[self._row])

    @property
    def class_(self) -> str:
        """The likeliest main class, or an empty string if it is refused."""
        return str(self._weighing.classes[self._row])

    @property
    def subclass(self) -> str:
        """The likeliest subclass of that class, where the taxonomy has subclasses."""
        return str(self._weighing.subclasses[self._row])

    @property
    def probability(self) -> float | None:
        """The probability of the class, or None if it is refused."""
        return self.probabilities.get(self.class_)

    @property
    def probabilities(self) -> dict[str, float]:
        """Each main class's probability, unless it is refused."""
        if not self.class_:
            return {}
        chances = self._weighing.class_probabilities[self._row].tolist()
        return dict(zip(self._weighing.space.classes, chances, strict=True))

    @property
    def answer_set(self) -> AnswerSet | None:
        """The fewest classes that together are 90% likely, or None if it is refused."""
        if not self.class_:
            return None
        space = self._weighing.space
        sets = self._weighing.sets
        names = np.array(space.names if space.has_subclasses else space.classes)
        members = tuple(names[sets.members[self._row]].tolist())
        return AnswerSet(sets.names[self._row], members, float(sets.probabilities[self._row]))

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        """What each observation says by itself, and then the albedo and the orbit."""
        return tuple(evidence_of(self._weighing, self._row))

    @property
    def conflicts(self) -> tuple[str, ...]:
        """Which of "observations", "albedo" and "orbit" disagree with the other evidence."""
        return self._weighing.conflicts[self._row]

    @property
    def note(self) -> str:
        """What a reader should know of the answer, in words."""
        return note_on(self._weighing, self._row)

    @cached_property
    def family(self) -> str:
        """The name of the smallest family that it is listed in, or an empty string."""
        return family_names_of([self.asteroid])[0]

    @cached_property
    def published(self) -> tuple[PublishedClass, ...]:
        """Its published classes in the downloaded tables. They play no part in the answer."""
        return tuple(classes_of([self.asteroid])[0])

    def __repr__(self) -> str:
        return f"<AsteroidAnswer {self._title}: {self._verdict}>"

    def _repr_html_(self) -> str:
        shown: dict[str, object] = {
            "Class": self._verdict,
            "Taxonomy": self.taxonomy.name,
            "Evidence": "; ".join(map(str, self.evidence)),
            "Note": self.note,
            "Family": self.family,
            "Published": ", ".join(map(str, self.published)),
        }
        return html_card(self._title, shown)

    @property
    def _title(self) -> str:
        return str(self.asteroid) or "Unknown object"

    @property
    def _verdict(self) -> str:
        if self.probability is None:
            return self.status
        words = f"{self.class_}, p = {min(self.probability, HIGHEST_PROBABILITY_SHOWN):.2f}"
        return words if self.status == "ok" else f"{words} ({self.status})"


def answers_in(weighing: Weighing) -> list[AsteroidAnswer]:
    """Return the answer for each asteroid of a weighing."""
    return [AsteroidAnswer(weighing, row) for row in range(len(weighing))]


def place_of(answer: AsteroidAnswer) -> tuple[Weighing, int]:
    """Return the weighing that an answer is of, and its row there."""
    return answer._weighing, answer._row


def note_on(weighing: Weighing, row: int) -> str:
    """Return what an asteroid's answer lacks, and what conflicts in it."""
    if weighing.is_observed[row]:
        return "; ".join(_CONFLICT_WORDS[conflict] for conflict in weighing.conflicts[row])
    own_rows = weighing.own_rows[row]
    lack = "it has no spectrum or colours"
    if own_rows:
        lack = f"no observation could be used ({weighing.results[own_rows[0]].remarks[0]})"
    known = {"albedo": weighing.has_albedo[row], "orbit": weighing.has_orbit[row]}
    used = " and ".join(name for name, is_known in known.items() if is_known)
    return f"{lack}, so this is from its {used} alone" if used else lack
