"""The fewest classes that together are 90% likely, named as astronomers write them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asterview.classification.taxonomy import Complex, Taxonomy
from asterview.spectra.block_sequence import object_array
from asterview.spectra.spectrum import Bools, Floats

SET_PROBABILITY = 0.9
"""The least probability of an answer set."""
_MOST_CLASSES_LISTED = 3  # Our choice. A longer list is shortened by naming complexes.


@dataclass(frozen=True)
class AnswerSet:
    """The fewest classes that together are at least 90% likely.

    Attributes
    ----------
    name : str
        Such as "S", "S or Sq" or "C complex". The likeliest comes first.
    classes : tuple of str
        All that the name stands for, in alphabetical order.
    probability : float
        The total probability of those classes.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visible_V"))
    >>> answer = result.answer_set
    >>> answer.name, answer.classes, answer.probability >= 0.9
    ('V', ('V',), True)
    """

    name: str
    classes: tuple[str, ...]
    probability: float


class AnswerSets(NamedTuple):
    """Each row's set: its name, its probability, and which of the classes are in it."""

    names: NDArray[np.object_]
    probabilities: Floats
    members: Bools


def answer_set(probabilities: Floats, classes: Sequence[str], taxonomy: Taxonomy) -> AnswerSet:
    """Return the set for one row of probabilities. The arguments are as in `answer_sets`."""
    sets = answer_sets(np.asarray(probabilities)[None], classes, taxonomy)
    members = sorted(compress(classes, sets.members[0]))
    return AnswerSet(sets.names[0], tuple(members), float(sets.probabilities[0]))


def answer_sets(probabilities: Floats, classes: Sequence[str], taxonomy: Taxonomy) -> AnswerSets:
    """Return the set for each row of probabilities.

    Parameters
    ----------
    probabilities, classes
        Rows by classes, each adding up to 1, and the names of those classes or subclasses.
    taxonomy
        It names the complexes.
    """
    # The terms of a name are the classes, and after them the complexes.
    terms = [*classes, *(one.name for one in taxonomy.complexes)]
    of_complexes = [_members_of(one, classes) for one in taxonomy.complexes]
    chances = np.zeros((len(probabilities), len(terms)))
    chances[:, : len(classes)] = probabilities
    chosen = _fewest(chances)

    long_rows = np.flatnonzero(chosen.sum(axis=1) > _MOST_CLASSES_LISTED)
    for term, is_member in enumerate(of_complexes, len(classes)):
        columns = np.flatnonzero(is_member)
        rows = long_rows[chosen[np.ix_(long_rows, columns)].sum(axis=1) > 1]
        chances[rows, term] = chances[np.ix_(rows, columns)].sum(axis=1)
        chances[np.ix_(rows, columns)] = 0
    chosen[long_rows] = _fewest(chances[long_rows])

    members = chosen[:, : len(classes)].copy()
    for term, is_member in enumerate(of_complexes, len(classes)):
        members[chosen[:, term]] |= is_member
    names = _names(chosen, chances.argmax(axis=1), terms)
    return AnswerSets(names, (chances * chosen).sum(axis=1), members)


def _members_of(one: Complex, classes: Sequence[str]) -> Bools:
    return np.array([name in one.classes for name in classes])


def _fewest(chances: Floats) -> Bools:
    """Return the likeliest columns of each row, until they reach `SET_PROBABILITY`."""
    ranking = np.argsort(-chances, axis=1)
    ranked = np.take_along_axis(chances, ranking, axis=1)
    before = ranked.cumsum(axis=1) - ranked
    chosen = np.empty(chances.shape, dtype=bool)
    np.put_along_axis(chosen, ranking, before < SET_PROBABILITY, axis=1)
    return chosen


def _names(chosen: Bools, likeliest: NDArray[np.intp], terms: Sequence[str]) -> NDArray[np.object_]:
    """Return each row's name. Many rows share one, which is written once."""
    is_likeliest = likeliest[:, None] == np.arange(len(terms))
    packed = np.packbits(np.hstack([chosen, is_likeliest]), axis=1)
    keys = packed.view(f"S{packed.shape[1]}").ravel()
    _, first_rows, numbers = np.unique(keys, return_index=True, return_inverse=True)
    names = []
    for row in first_rows.tolist():
        others = compress(terms, chosen[row] & ~is_likeliest[row])
        *leading, last = terms[likeliest[row]], *sorted(others)
        names.append(f"{', '.join(leading)} or {last}" if leading else last)
    return object_array(names)[numbers]
