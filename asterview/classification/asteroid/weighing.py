"""The evidence on many asteroids and what it comes to, held in arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from asterview.catalog.parameters import tabled_values
from asterview.classification import priors
from asterview.classification.answer_sets import AnswerSets, answer_sets
from asterview.classification.asteroid.class_space import ClassSpace
from asterview.classification.asteroid.observations import in_taxonomy, observations_of
from asterview.classification.asteroid.pooling import Observations, disagree, dissenters, pooled
from asterview.classification.classifier import SURE
from asterview.classification.result_columns import Results
from asterview.classification.taxonomy import taxonomy_called
from asterview.progress import Progress, silent
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.parameters import ALBEDO_AND_ORBIT
from asterview.spectra.spectrum import Bools, Floats

USUAL_TAXONOMY = "Mahlke"
"""The taxonomy of an asteroid's answer, unless another is asked for. It has room for the albedo."""
_LEAST_SHARE = 1e-9  # Keeps a division finite.


@dataclass(frozen=True, eq=False, repr=False)
class Weighing:
    """The evidence on some asteroids, and their answers. A column is made when first needed.

    Attributes
    ----------
    asteroids, parameters, factors
        Each asteroid, its `ALBEDO_AND_ORBIT` with NaN where one is unknown, and what those say.
    space
        The classes of the columns.
    results, observations, roles
        The observations of all the asteroids, what each says, and its `Role`.
    """

    asteroids: Sequence[Asteroid]
    parameters: Floats
    factors: priors.Factors
    space: ClassSpace
    results: Results
    observations: Observations
    roles: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.asteroids)

    @cached_property
    def observed(self) -> Floats:
        """Asteroids by the space's `names`, from their observations alone."""
        return pooled(self.observations, np.tile(self.space.shares, (len(self), 1)))

    @cached_property
    def outputs(self) -> Floats:
        """Asteroids by the space's `names`, from all their evidence."""
        counts = self.observations.trust > 0
        ratios = self.results.gathered(lambda block, rows: block.signal_to_noise[rows], float)
        best_ratios = np.zeros(len(self))
        np.maximum.at(best_ratios, self.observations.asteroid[counts], ratios[counts])
        return priors.with_factors(self.observed, self.factors, best_ratios)

    @cached_property
    def class_probabilities(self) -> Floats:
        """Asteroids by the space's `classes`."""
        return self.space.sum_to_classes(self.outputs, self.has_albedo)

    @cached_property
    def has_albedo(self) -> Bools:
        """Which asteroids have a measured albedo."""
        return np.isfinite(self.parameters[:, 0])

    @cached_property
    def has_orbit(self) -> Bools:
        """Which asteroids have a whole orbit."""
        return np.asarray(np.isfinite(self.parameters[:, 1:]).all(axis=1))

    @cached_property
    def is_observed(self) -> Bools:
        """Which asteroids have an observation with a say."""
        return self._any_of_own(self.observations.trust > 0)

    @cached_property
    def statuses(self) -> NDArray[np.object_]:
        """Each status. It is `ok` only where a sound observation stands behind a likely class."""
        statuses = np.full(len(self), "uncertain", dtype=object)
        is_sure = self.class_probabilities.max(axis=1) >= SURE
        statuses[is_sure & self._any_of_own(self.roles == "counted")] = "ok"
        statuses[~(self.is_observed | self.has_albedo | self.has_orbit)] = "refused"
        return statuses

    @cached_property
    def classes(self) -> NDArray[np.object_]:
        """Each likeliest main class, or an empty string where there is no evidence."""
        classes = object_array(self.space.classes)[self.class_probabilities.argmax(axis=1)]
        classes[self.statuses == "refused"] = ""
        return np.asarray(classes)

    @cached_property
    def subclasses(self) -> NDArray[np.object_]:
        """The likeliest subclass of each class, with the mark that its mean slope earns."""
        space = self.space
        if not space.has_subclasses:
            return np.full(len(self), "", dtype=object)
        main_names = [space.taxonomy.main_class_of(name).name for name in space.names]
        within_class = self.outputs * (self.classes[:, None] == object_array(main_names))
        names = object_array(space.names)[within_class.argmax(axis=1)]
        names[self.classes == ""] = ""
        return object_array(map(space.taxonomy.marked, names, self.demeo_places[:, 0]))

    @cached_property
    def demeo_places(self) -> Floats:
        """The mean slope and components of each asteroid's spectra in DeMeo's diagram, or NaN."""
        places = np.full((len(self.results), 3), np.nan)
        for block, rows, positions in self.results.parts():
            if block.demeo_places is not None:
                places[positions] = block.demeo_places[rows]
        counts = np.isfinite(places).all(axis=1) & (self.observations.trust > 0)
        owners = self.observations.asteroid[counts]
        sums = np.zeros((len(self), 3))
        np.add.at(sums, owners, places[counts])
        numbers = np.bincount(owners, minlength=len(self))
        return np.asarray(sums / np.where(numbers, numbers, np.nan)[:, None])

    @cached_property
    def sets(self) -> AnswerSets:
        """Each asteroid's answer set, of subclasses where the taxonomy has them."""
        space = self.space
        if space.has_subclasses:
            return answer_sets(self.outputs, space.names, space.taxonomy)
        return answer_sets(self.class_probabilities, space.classes, space.taxonomy)

    @cached_property
    def dissent(self) -> Bools:
        """Which observations were weighed, and speak against their asteroid's others or its answer.

        One that makes a rare class likelier than it was does not, however vague it is.
        """
        observations = self.observations
        own = self.space.sum_to_classes(observations.probabilities, has_albedo=False)
        shares = self.space.sum_to_classes(observations.shares, has_albedo=False)
        answered = self.space.sum_to_classes(self.outputs, has_albedo=False)[observations.asteroid]
        support = (answered * own / shares.clip(min=_LEAST_SHARE)).sum(axis=1)
        is_against = disagree(own, answered) & (support < 1) & (observations.trust > 0)
        return np.asarray(is_against | dissenters(observations))

    @cached_property
    def conflicts(self) -> list[tuple[str, ...]]:
        """For each asteroid, which of `observations`, `albedo` and `orbit` are at odds."""
        found: list[tuple[str, ...]] = list(priors.conflicts(self.observed, self.factors))
        for row in np.flatnonzero(~self.is_observed).tolist():
            found[row] = ()
        owners = self.observations.asteroid
        has_others = np.bincount(owners, self.observations.trust > 0)[owners] > 1
        is_at_odds = (self.dissent & has_others) | (self.roles == "outvoted")
        for row in np.flatnonzero(self._any_of_own(is_at_odds)).tolist():
            found[row] = ("observations", *found[row])
        return found

    @cached_property
    def own_rows(self) -> list[list[int]]:
        """The positions in `results` of each asteroid's observations."""
        own_rows: list[list[int]] = [[] for _ in range(len(self))]
        for position, owner in enumerate(self.observations.asteroid.tolist()):
            own_rows[owner].append(position)
        return own_rows

    def _any_of_own(self, holds: Bools) -> Bools:
        return np.asarray(np.bincount(self.observations.asteroid, holds, len(self)) > 0)


def weigh(
    asteroids: Sequence[Asteroid],
    results: Results,
    owners: Positions,
    taxonomy: str | None = None,
    model: str | None = None,
    use_parameters: bool = True,
    progress: Progress = silent,
) -> Weighing:
    """Weigh all that is known of each asteroid.

    Parameters
    ----------
    asteroids
        Some may have no observation.
    results, owners
        The observations, and the position in `asteroids` of each one's asteroid. Those that are not
        in the taxonomy are classified again, with `model` if one is given.
    use_parameters
        Whether the albedo and the orbit count.
    """
    space = ClassSpace(taxonomy_called(taxonomy or USUAL_TAXONOMY))
    results = in_taxonomy(results, space.taxonomy, model, progress)
    observations, roles = observations_of(results, owners, space)
    parameters = np.full((len(asteroids), len(ALBEDO_AND_ORBIT)), np.nan)
    if use_parameters:
        parameters = _parameters(asteroids, results, owners)
    factors = space.factors(parameters)
    return Weighing(asteroids, parameters, factors, space, results, observations, roles)


def _parameters(asteroids: Sequence[Asteroid], results: Results, owners: Positions) -> Floats:
    """Return the tables' values. One that came with a spectrum wins, and of several the first."""
    values = tabled_values(asteroids, ALBEDO_AND_ORBIT)
    given = results.spectra.column("parameters")
    for position in np.flatnonzero(given.astype(bool))[::-1].tolist():
        for column, key in enumerate(ALBEDO_AND_ORBIT):
            if key in given[position]:
                values[owners[position], column] = given[position][key]
    return values
