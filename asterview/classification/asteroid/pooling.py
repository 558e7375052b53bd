"""How the observations of one asteroid add up. docs/asteroids.md explains it to users.

Each observation's probabilities, over the class shares that its model assumes, are a likelihood.
Likelihoods would multiply if the observations were independent, but they share the asteroid's
oddities, a range of wavelengths, and perhaps a night. So each further one counts for less.
"""

from typing import NamedTuple

import numpy as np

from asterview.classification.priors import weighed
from asterview.spectra.block_sequence import Positions
from asterview.spectra.spectrum import Bools, Floats

# Our own choices, made on the tuning folds. The first two are correlations.
_SHARED_IN_A_NIGHT = 0.9  # Ten spectra of one night count as 1.1.
_SHARED_IN_A_RANGE = 0.8  # Ten nights or instruments count as 1.2.
_WEIGHT_OF_THE_OTHER_RANGE = 0.3
_CHANCE_OF_A_BAD_OBSERVATION = 0.05
_LEAST_OVERLAP = 0.2


class Observations(NamedTuple):
    """What some observations say, with a row for each.

    Attributes
    ----------
    asteroid, kind, night
        Numbers that two rows share if they are of one asteroid, one model or one night.
    is_infrared
        Whether it reaches the near infrared, and so can see what the others cannot.
    probabilities, shares
        Rows by classes: the answer of the observation alone, and the answer without it.
    trust
        1 for a sound observation, and less for a doubted one. With 0 it has no say.
    """

    asteroid: Positions
    kind: Positions
    night: Positions
    is_infrared: Bools
    probabilities: Floats
    shares: Floats
    trust: Floats

    def take(self, rows: Positions | Bools) -> "Observations":
        """Return some of the rows."""
        return Observations._make(column[rows] for column in self)


class _Pool(NamedTuple):
    """Rows that were taken together: one of them, their mean, and how many they count as."""

    examples: Positions
    means: Floats
    counts: Floats


def disagree(one: Floats, other: Floats) -> Bools:
    """Return which rows of two tables of probabilities have little in common."""
    return np.asarray(np.minimum(one, other).sum(axis=1) < _LEAST_OVERLAP)


def dissenters(observations: Observations) -> Bools:
    """Return which observations disagree with the mean of their asteroid's others."""
    voters = _voters(observations)
    rows = np.flatnonzero((observations.trust > 0) & (voters > 1))
    _, asteroid = np.unique(observations.asteroid[rows], return_inverse=True)
    chances = observations.probabilities[rows]
    others = (_sums(asteroid, chances)[asteroid] - chances) / (voters[rows, None] - 1)
    dissents = np.zeros(len(voters), dtype=bool)
    dissents[rows] = disagree(chances, others)
    return dissents


def outvoted(observations: Observations) -> Bools:
    """Return the dissenters that are a minority. Of two that disagree, neither is outvoted."""
    asteroid = observations.asteroid
    dissents = dissenters(observations)
    is_minority = 2 * np.bincount(asteroid, dissents)[asteroid] < _voters(observations)
    return np.asarray(dissents & is_minority)


def _voters(observations: Observations) -> Floats:
    """Return, for each observation, how many of its asteroid's have a say."""
    asteroid = observations.asteroid
    return np.asarray(np.bincount(asteroid, observations.trust > 0)[asteroid], dtype=float)


def pooled(observations: Observations, unobserved: Floats) -> Floats:
    """Return asteroids by classes: what each one's observations say together.

    A lone, sound observation keeps its probabilities. `unobserved` has a row for each asteroid,
    which stands where no observation has a say.
    """
    answers = unobserved.copy()
    is_lone = (observations.trust == 1) & (_voters(observations) == 1)
    answers[observations.asteroid[is_lone]] = observations.probabilities[is_lone]
    is_pooled = (observations.trust > 0) & ~is_lone
    if not is_pooled.any():
        return answers
    own = observations.take(is_pooled)

    keys = [own.asteroid, own.kind, own.night]
    nights = _pool(keys, own.probabilities, own.trust, _SHARED_IN_A_NIGHT)
    own = own.take(nights.examples)
    # No one night may rule out a class that the others see.
    is_one_of_several = np.bincount(own.asteroid)[own.asteroid] > 1
    doubt = (_CHANCE_OF_A_BAD_OBSERVATION * is_one_of_several)[:, None]
    support = np.log((1 - doubt) * nights.means / own.shares + doubt)

    keys = [own.asteroid, own.is_infrared.astype(np.intp)]
    ranges = _pool(keys, support, nights.counts, _SHARED_IN_A_RANGE)
    support = ranges.means * ranges.counts[:, None]
    shares = np.exp(_pool(keys, np.log(own.shares), nights.counts, _SHARED_IN_A_RANGE).means)
    asteroid = own.asteroid[ranges.examples]

    # The surer range counts in full, so that a vague one cannot water it down.
    leaders = _best_rows(asteroid, weighed(shares, np.exp(support)).max(axis=1))
    weights = np.full(len(asteroid), _WEIGHT_OF_THE_OTHER_RANGE)
    weights[leaders] = 1
    total = _sums(asteroid, support * weights[:, None])[asteroid[leaders]]
    answers[asteroid[leaders]] = weighed(shares[leaders], np.exp(total))
    return answers


def _pool(keys: list[Positions], values: Floats, weights: Floats, shared: float) -> _Pool:
    """Take together the rows that agree in all keys. `shared` is the correlation between two."""
    key = np.ravel_multi_index(keys, [int(one.max()) + 1 for one in keys])
    _, examples, pools = np.unique(key, return_index=True, return_inverse=True)
    totals = np.bincount(pools, weights)
    means = _sums(pools, values * weights[:, None]) / totals[:, None]
    return _Pool(examples, means, totals / (1 + shared * np.maximum(totals - 1, 0)))


def _sums(numbers: Positions, values: Floats) -> Floats:
    """Return the sum of the rows that have each number."""
    return np.column_stack([np.bincount(numbers, column) for column in values.T])


def _best_rows(numbers: Positions, scores: Floats) -> Positions:
    """Return, for each number that occurs, the row with its highest score."""
    best_first = np.argsort(-scores, stable=True)
    return best_first[np.unique(numbers[best_first], return_index=True)[1]]
