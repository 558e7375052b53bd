"""Ge et al.'s data set, as nearly as it can be made from the tables held."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asterview.catalog.datasets import DATASETS
from asterview.catalog.parameters import facts_of, tabled_values
from asterview.errors import DataError
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.parameters import PARAMETERS
from asterview.spectra.spectrum import Floats
from asterview.training.examples import TrainingSet
from asterview.training.plan import Plan
from asterview.training.recipes import recipe_of
from asterview.training.training_sets import training_set

VISITED = {1: "C", 4: "V", 21: "X", 243: "S", 433: "S", 951: "S", 2867: "X", 162173: "C"}
"""The asteroids that spacecraft have seen, with their classes."""
FROM_LCDB = ("H", "G", "amplitude", "period", "diameter", "albedo")
_FEWEST = 50


@dataclass(frozen=True)
class GeData:
    """One set of asteroids: with measured parameters, and with the LCDB's, assumed or not."""

    measured: TrainingSet
    listed: TrainingSet

    @property
    def arrays(self) -> list[np.ndarray]:
        rows = self.measured.examples
        return [rows.inputs, rows.truth, self.listed.examples.parameters]


def ge_data() -> GeData:
    """As in the paper: no gap in the LCDB's values, no tumbler, no binary, and none visited."""
    if not DATASETS["lcdb"].is_held:
        raise DataError("this needs the LCDB: get it with `asterview data download lcdb`")
    plan = Plan("gaia", "paper", parameters=",".join(PARAMETERS))
    data = recipe_of(plan).select(training_set(plan))
    asteroids = [spectrum.asteroid for spectrum in data.examples.spectrum]
    listed = as_listed(data.examples.parameters, asteroids, data.parameter_keys)
    notes = [f.note if (f := facts_of(asteroid).get("period")) else "" for asteroid in asteroids]
    keep = np.isfinite(listed).all(axis=1) & np.array(
        [
            asteroid.number not in VISITED and "tumble" not in note and "binary" not in note
            for asteroid, note in zip(asteroids, notes, strict=True)
        ]
    )
    if keep.sum() < _FEWEST:
        raise DataError("too few labelled asteroids have an orbit and a whole record in the LCDB")
    # Only arrays go to the other processes.
    rows = replace(data.examples, spectrum=np.full(len(keep), None))
    data = replace(data, examples=rows, faint_errors=np.empty(0))
    assumed = replace(data, examples=replace(rows, parameters=listed))
    return GeData(data.only(keep), assumed.only(keep))


def as_listed(measured: Floats, asteroids: Sequence[Asteroid], keys: Sequence[str]) -> Floats:
    values, own = measured.copy(), [key for key in keys if key in FROM_LCDB]
    values[:, list(map(keys.index, own))] = tabled_values(asteroids, own, as_listed_in="lcdb")
    return values
