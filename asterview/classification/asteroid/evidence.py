"""What each piece of evidence says by itself, as values and in words."""

from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from asterview.classification.asteroid.observations import Role
from asterview.classification.asteroid.weighing import Weighing
from asterview.classification.priors import weighed
from asterview.classification.result import HIGHEST_PROBABILITY_SHOWN, Result
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.spectrum import Spectrum

Kind = Literal["spectrum", "colours", "albedo", "orbit"]
_PARAMETER_KINDS: tuple[Kind, ...] = ("albedo", "orbit")
_MOST_OBSERVATIONS_NAMED = 12  # In one cell of a table. Our choice.


@dataclass(frozen=True, slots=True)
class Evidence:
    """One spectrum, set of colours, albedo or orbit, and what it says by itself.

    Attributes
    ----------
    kind : {"spectrum", "colours", "albedo", "orbit"}
    title : str
        The file or survey, or the parameter.
    class_ : str
        Its likeliest class, or an empty string if it was refused. A spectrum that lacks the
        wavelengths for the taxonomy gets one of Ge's six broad classes, such as "S group".
    probability : float or None
        The probability of that class.
    role : {"counted", "doubted", "outvoted", "copy", "refused"}
        How it was used. An observation with a fault such as a step is "doubted", and has half the
        weight. One that disagrees with most others, repeats another or has no class is not used.
    conflicts : bool
        Whether it disagrees with the other evidence.
    result : Result or None
        For an observation, its own result, without the albedo and the orbit.

    Examples
    --------
    >>> (answer,) = asterview.classify_asteroids(asterview.example("visible_V"))
    >>> (piece,) = answer.evidence
    >>> piece.kind, piece.title, piece.class_, piece.probability > 0.7
    ('spectrum', 'simulated_visible_V.txt', 'V', True)
    >>> piece.role, piece.conflicts, piece.result.model.name
    ('counted', False, 'visible-mahlke')
    >>> print(piece)
    simulated_visible_V.txt: V 0...
    """

    kind: Kind
    title: str
    class_: str
    probability: float | None
    role: Role = "counted"
    conflicts: bool = False
    result: Result | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return _in_words(self.title, self.class_, self.probability, self.role, self.conflicts)


class _Pieces(NamedTuple):
    """Pieces of evidence as columns, in the order of the fields of `Evidence` that are shown."""

    titles: list[str]
    classes: list[str]
    probabilities: list[float | None]
    roles: list[Role]
    conflicts: list[bool]


def evidence_of(weighing: Weighing, row: int) -> list[Evidence]:
    """Return the pieces of an asteroid: the observations, and then the albedo and the orbit."""
    positions = weighing.own_rows[row]
    observations = zip(*_observations(weighing, positions), strict=True)
    pieces = []
    for result, shown in zip(weighing.results.take(positions), observations, strict=True):
        kind: Kind = "colours" if result.spectrum.instrument == "colours" else "spectrum"
        pieces.append(Evidence(kind, *shown, result=result))
    for kind in _PARAMETER_KINDS:
        _, known = _parameters(weighing, kind, np.array([row]))
        pieces += [Evidence(kind, *shown) for shown in zip(*known, strict=True)]
    return pieces


def evidence_in_words(weighing: Weighing, rows: Positions) -> list[str]:
    """Return the pieces of each of many asteroids as one text, without making any `Evidence`."""
    own_rows = [weighing.own_rows[row] for row in rows.tolist()]
    observations = map(_in_words, *_observations(weighing, list(chain.from_iterable(own_rows))))
    all_words = [list(islice(observations, len(own))) for own in own_rows]
    for words in all_words:
        if len(words) > _MOST_OBSERVATIONS_NAMED:
            words[_MOST_OBSERVATIONS_NAMED:] = [f"{len(words) - _MOST_OBSERVATIONS_NAMED} more"]
    for kind in _PARAMETER_KINDS:
        places, known = _parameters(weighing, kind, rows)
        for place, text in zip(places.tolist(), map(_in_words, *known), strict=True):
            all_words[place].append(text)
    return list(map("; ".join, all_words))


def _in_words(
    title: str, class_: str, probability: float | None, role: Role, conflicts: bool
) -> str:
    if probability is None:
        return f"{title}: refused"
    words = f"{title}: {class_} {min(probability, HIGHEST_PROBABILITY_SHOWN):.2f}"
    if role != "counted":
        return f"{words} ({role})"
    return f"{words} (conflicts)" if conflicts else words


def _observations(weighing: Weighing, positions: list[int]) -> _Pieces:
    results = weighing.results.take(positions)
    classes = np.empty(len(results), dtype=object)
    probabilities = np.empty(len(results), dtype=object)
    for block, rows, places in results.parts():
        model = block.model
        names = model.classes
        if model.taxonomy.name != weighing.space.taxonomy.name:
            names = tuple(f"{name} group" for name in names)
        chances = model.sum_to_classes(block.spectrum_output_probabilities[rows])
        classes[places] = object_array(names)[chances.argmax(axis=1)]
        probabilities[places] = chances.max(axis=1)
    roles = weighing.roles[positions]
    classes[roles == "refused"] = ""
    probabilities[roles == "refused"] = None
    return _Pieces(
        results.spectra.mapped(_title).tolist(),
        classes.tolist(),
        probabilities.tolist(),
        roles.tolist(),
        (weighing.dissent[positions] | (roles == "outvoted")).tolist(),
    )


def _parameters(weighing: Weighing, kind: Kind, rows: Positions) -> tuple[Positions, _Pieces]:
    """Return the places among `rows` of those that have an albedo, or an orbit, and its pieces."""
    is_albedo = kind == "albedo"
    places = np.flatnonzero((weighing.has_albedo if is_albedo else weighing.has_orbit)[rows])
    rows = rows[places]
    if is_albedo:
        factors = weighing.factors.albedo[rows]
        titles = [f"albedo {albedo:.2g}" for albedo in weighing.parameters[rows, 0].tolist()]
    else:
        factors = weighing.factors.orbit[rows]
        titles = ["orbit"] * len(rows)
    space = weighing.space
    chances = space.sum_to_classes(weighed(space.shares, factors), has_albedo=is_albedo)
    return places, _Pieces(
        titles,
        object_array(space.classes)[chances.argmax(axis=1)].tolist(),
        chances.max(axis=1).tolist(),
        ["counted"] * len(rows),
        [kind in weighing.conflicts[row] for row in rows.tolist()],
    )


def _title(spectrum: Spectrum) -> str:
    """Return the name of a file, or that of a survey without its file's."""
    return spectrum.short_source.partition(": ")[0]
