"""The Python interface. `asterview` itself offers these names."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from asterview.analysis.rotation.phases import Spin
from asterview.catalog.asteroid_record import AsteroidRecord as Found
from asterview.catalog.names import asteroid_called, identified
from asterview.catalog.search import search
from asterview.classification.explanation import explain
from asterview.classification.model import Model, load_model, model_folders
from asterview.classification.result import Refusal, Result
from asterview.errors import AsterViewError, ReadError
from asterview.readers import File, Input, ReadOptions, read_inputs
from asterview.readers.arrays import spectrum_from_arrays
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Spectrum
from asterview.workspace import result_tables
from asterview.workspace.arrivals import Arrival, describe, gather
from asterview.workspace.result_measurements import measure
from asterview.workspace.rotation import Rotation
from asterview.workspace.rotation_series import build_series
from asterview.workspace.table_formats import as_frame
from asterview.workspace.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "AsterViewError",
    "Asteroid",
    "Found",
    "Model",
    "Refusal",
    "Result",
    "Rotation",
    "Spectrum",
    "Workspace",
    "classify",
    "explain",
    "from_arrays",
    "lookup",
    "measure",
    "models",
    "phase",
    "read",
    "reflectance",
    "to_frame",
]

Classifiable = Spectrum | Found | Input | int


def read(
    inputs: Input | Iterable[Input],
    *,
    columns: Sequence[str | int] = (),
    unit: str = "",
    keep_outliers: bool = False,
) -> list[Spectrum]:
    """Read files, folders and archives. Raise `ReadError`, naming each file that failed."""
    given = [inputs] if isinstance(inputs, str | os.PathLike | File) else inputs
    reading = read_inputs(given, ReadOptions(tuple(map(str, columns)), unit, keep_outliers))
    if reading.problems:
        raise ReadError("\n".join(map(str, reading.problems)))
    return list(identified(reading.spectra))


def from_arrays(
    wavelength: ArrayLike,
    reflectance: ArrayLike,
    error: ArrayLike | None = None,
    *,
    unit: str = "",
    asteroid: str | int = "",
    time: date | None = None,
) -> Spectrum:
    """Make a spectrum, sorted and masked as it would be if it came from a file.

    The masks of masked arrays and the units of astropy quantities are honoured.
    """
    spectrum = spectrum_from_arrays(wavelength, reflectance, error, unit)
    return replace(spectrum, asteroid=asteroid_called(str(asteroid)), time=time)


def classify(
    inputs: Classifiable | Iterable[Classifiable],
    *,
    model: str | None = None,
    parameters: bool = True,
    offline: bool = False,
    anyway: bool = False,
) -> list[Result]:
    """One result for each spectrum, in the order given.

    Parameters
    ----------
    inputs
        Spectra, paths, or asteroids by number or name.
    model
        The name of the model for every spectrum. Without it, each gets the one that suits it.
    parameters
        Whether a model may use the albedo and the orbit.
    offline
        Whether to stay off the network.
    anyway
        Whether a spectrum that would be refused gets a class, with the status "forced".
    """
    workspace = Workspace(model=model, parameters=parameters)
    arrival = _gather(inputs, offline)
    workspace.document.include(arrival.classified_anyway() if anyway else arrival)
    return list(workspace.results)


def _gather(inputs: Classifiable | Iterable[Classifiable], offline: bool) -> Arrival:
    given: Iterable[Any] = inputs if _is_many(inputs) else [inputs]  # type: ignore[assignment]
    flat = (item for x in given for item in (x.spectra if isinstance(x, Found) else [x]))
    arrival = gather(flat, offline=offline)
    problems = [(failure.subject, failure.error) for failure in arrival.failures]
    _raise_or_warn(problems, [*arrival.warnings, *arrival.absences])
    return arrival


def lookup(asteroids: str | int | Iterable[str | int], *, offline: bool = False) -> list[Found]:
    """What is known of each asteroid, given by number, name or designation, or as a range."""
    given: Iterable[Any] = asteroids if _is_many(asteroids) else [asteroids]  # type: ignore[assignment]
    outcome = search(map(str, given), offline)
    _raise_or_warn(list(outcome.problems.items()), outcome.warnings)
    return outcome.records()


def phase(
    inputs: Classifiable | Iterable[Classifiable],
    *,
    period: float | None = None,
    epoch: float | None = None,
    offline: bool = False,
) -> Rotation:
    """Compare one asteroid's spectra by rotational phase. The period is in hours."""
    spin = Spin(period, epoch)
    workspace = Workspace()
    workspace.document.include(_gather(inputs, offline))
    groups = workspace.entries.by_group()
    if len(groups) != 1:
        raise AsterViewError(f"these are spectra of {len(groups)} asteroids, and not of one")
    name, results = groups.popitem()
    return build_series(results, offline).phased(workspace.document.contents.spin_of(name, spin))


def reflectance(
    target: Input, analogs: Input | Iterable[Input], *, extinction: str | os.PathLike[str] = ""
) -> Spectrum:
    """An asteroid's flux over that of solar analogs. `extinction` is a file or a site."""
    from asterview.reduction import fluxes
    from asterview.reduction.reflectance import to_reflectance

    own = fluxes.read_target(target)
    stars = fluxes.read_fluxes(
        [analogs] if isinstance(analogs, str | os.PathLike | File) else analogs
    )
    curve = fluxes.find_extinction(os.fspath(extinction), fluxes.altitude_of([own, *stars]))
    return identified([to_reflectance(own, stars, curve).spectrum])[0]


def _is_many(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


def _raise_or_warn(problems: list[tuple[str, AsterViewError]], warnings: list[str]) -> None:
    if problems:
        raise AsterViewError("\n".join(describe(*problem) for problem in problems))
    for warning in warnings:
        logging.getLogger("asterview").warning(warning)


def models() -> list[Model]:
    """The shipped models, and then the user's."""
    return [load_model(name) for name in model_folders()]


def to_frame(results: Sequence[Result] | Rotation) -> "pd.DataFrame":
    """The table that `asterview classify`, or `asterview phase`, prints."""
    table = (
        result_tables.phase_rows([results])
        if isinstance(results, Rotation)
        else result_tables.result_rows(results)
    )
    return as_frame(table)
