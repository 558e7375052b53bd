"""The functions of the Python interface. `interface.py` lists all the public names.

What classifying a file does not need is imported by the functions that do, so that it starts fast.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import ArrayLike

from asterview import folders
from asterview.analysis.rotation.phases import Spin
from asterview.catalog.asteroid_record import AsteroidRecord
from asterview.catalog.names import asteroid_called, identified
from asterview.classification.model import Model, load_model, model_folders
from asterview.classification.result import Result, summary_of
from asterview.classification.result_columns import Results
from asterview.errors import (
    AsterViewError,
    ReadError,
)
from asterview.readers import Input, ReadOptions, read_inputs
from asterview.readers.arrays import spectrum_from_arrays
from asterview.readers.specutils_spectra import in_utc, is_from_specutils, spectrum_from_specutils
from asterview.spectra.notebook import html_table
from asterview.spectra.spectrum import Spectrum
from asterview.wording import counted
from asterview.workspace import result_measurements
from asterview.workspace.choices import Choices
from asterview.workspace.document import Document
from asterview.workspace.history import Snapshot
from asterview.workspace.program_inputs import (
    as_list,
    gather_or_raise,
    gathered,
    one_error,
    raise_for,
    raise_or_warn,
)
from asterview.workspace.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd
    import specutils
    from astropy.time import Time
    from astropy.units import Quantity

    from asterview.analysis.measurements import Measurements
    from asterview.classification.asteroid.answer import AsteroidAnswer
    from asterview.workspace.rotation import Rotation

Found = AsteroidRecord
_MOST_ROWS_SHOWN = 20
_EXAMPLE_PREFIX = "simulated_"

Classifiable: TypeAlias = "Spectrum | specutils.Spectrum | AsteroidRecord | Input | int"


class ResultList(list[Result]):
    """A list of results, which a notebook shows as a table. In all else it is a plain list.

    Examples
    --------
    >>> results = asterview.classify(asterview.example("gaia"))
    >>> isinstance(results, list), len(results)
    (True, 3)
    """

    def __repr__(self) -> str:
        shown = [repr(result) for result in self[:_MOST_ROWS_SHOWN]]
        if len(self) > _MOST_ROWS_SHOWN:
            shown.append(f"and {len(self) - _MOST_ROWS_SHOWN:,} more")
        return "[" + ",\n ".join(shown) + "]"

    def _repr_html_(self) -> str:
        title = counted(len(self), "result")
        if len(self) > _MOST_ROWS_SHOWN:
            title = f"The first {_MOST_ROWS_SHOWN} of {title}"
        summaries = [summary_of(result) for result in self[:_MOST_ROWS_SHOWN]]
        headings = list(summaries[0]) if summaries else []
        return html_table(title, [list(summary.values()) for summary in summaries], headings)


def example(name: str = "") -> Path:
    """Return the path of a simulated example that comes with AsterView.

    Parameters
    ----------
    name : str, optional
        "visible_C", "visible_S", "visible_V", "visnir_A" or "gaia" for reflectances; "rotation"
        for one night's series; "flux_asteroid" or "flux_analog" for flux; "colours" for SDSS
        colours. Without a name, it is the folder that holds the first five.

    Returns
    -------
    pathlib.Path

    Examples
    --------
    >>> asterview.example("visible_V").name
    'simulated_visible_V.txt'
    """
    if not name:
        return folders.EXAMPLES
    paths = {}
    for folder in (folders.EXAMPLES, folders.RESOURCES / "more_examples"):
        for path in sorted(folder.glob(f"{_EXAMPLE_PREFIX}*")):
            paths[path.stem.removeprefix(_EXAMPLE_PREFIX)] = path
    if name not in paths:
        raise AsterViewError(f"there is no example called {name!r}; there are: {', '.join(paths)}")
    return paths[name]


def read(
    inputs: Input | Iterable[Input],
    *,
    columns: Sequence[str | int] = (),
    unit: str = "",
    keep_outliers: bool = False,
    filters: str = "",
) -> list[Spectrum]:
    """Read the spectra in files, folders and archives.

    Parameters
    ----------
    inputs : path or iterable of paths
    columns : sequence of str or int, optional
        The wavelength, reflectance and error columns, as headings or positions from 1.
    unit : {"micron", "nm", "Angstrom"}, optional
        The unit of the wavelengths, where it cannot be inferred.
    keep_outliers : bool
        Whether to keep the spikes and the very noisy ends that would be masked.
    filters : {"sdss", "lsst", "panstarrs", "johnson", "ecas"}, optional
        The filter system of a table of colours, where the table does not settle it.

    Returns
    -------
    list of Spectrum

    Raises
    ------
    ReadError
        If a file cannot be read. It names each one.

    Examples
    --------
    >>> asterview.read(asterview.example("visible_V"))
    [<Spectrum Simulated V type from 'simulated_visible_V.txt', 161 points>]
    """
    options = ReadOptions(tuple(map(str, columns)), unit, keep_outliers, filters)
    reading = read_inputs(as_list(inputs), options)
    if reading.problems:
        errors = [problem.error for problem in reading.problems]
        raise one_error("\n".join(map(str, reading.problems)), errors, ReadError)
    return list(identified(reading.spectra))


def from_arrays(
    wavelength: ArrayLike,
    reflectance: ArrayLike,
    error: ArrayLike | None = None,
    *,
    unit: str = "",
    asteroid: str | int = "",
    time: "date | Time | str | None" = None,
) -> Spectrum:
    """Make a spectrum, sorted and masked as it would be if it came from a file.

    Parameters
    ----------
    wavelength, reflectance, error : array_like or Quantity
        They are copied. Masks and astropy units are honoured.
    unit : {"micron", "nm", "Angstrom"}, optional
        The unit of wavelengths that carry none, where it cannot be inferred.
    asteroid : str or int, optional
        Its number, name or designation.
    time : datetime or date or astropy.time.Time or str, optional
        A time without a zone is taken to be in UTC.

    Returns
    -------
    Spectrum

    Examples
    --------
    >>> from astropy import units
    >>> wavelength = [500, 600, 700, 800] * units.nm
    >>> asterview.from_arrays(wavelength, [0.95, 1.03, 1.1, 1.12], asteroid=4).wavelength
    array([0.5, 0.6, 0.7, 0.8])
    """
    spectrum = spectrum_from_arrays(wavelength, reflectance, error, unit)
    return replace(spectrum, asteroid=asteroid_called(str(asteroid)), time=in_utc(time))


def from_specutils(spectrum: "specutils.Spectrum") -> Spectrum:
    """Convert a specutils spectrum. `Spectrum.to_specutils` goes the other way.

    Parameters
    ----------
    spectrum : specutils.Spectrum
        One spectrum. Its uncertainty and mask are taken, and `OBJECT`, `DATE-OBS` and `AIRMASS`
        from ``meta["header"]``, or else from `meta`.

    Returns
    -------
    Spectrum

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visible_V"))
    >>> print(asterview.from_specutils(spectrum.to_specutils()).asteroid)
    Simulated V type
    """
    return identified([spectrum_from_specutils(spectrum)])[0]


def measure(spectrum: "Spectrum | specutils.Spectrum | Result") -> "Measurements":
    """Measure a spectrum's slope, absorption bands and band area ratio.

    Parameters
    ----------
    spectrum : Spectrum or specutils.Spectrum or Result
        A spectrum, or the result of classifying one.

    Returns
    -------
    Measurements
        Its `note` says why any quantity is missing. If the input is flux, noise or otherwise no
        asteroid's reflectance, the `status` is "refused" and there are no values.

    Examples
    --------
    >>> (spectrum,) = asterview.read(asterview.example("visnir_A"))
    >>> round(asterview.measure(spectrum).bands["1"].centre.value, 1)
    1.1
    """
    if is_from_specutils(spectrum):
        spectrum = from_specutils(spectrum)
    return result_measurements.measure(spectrum)


def classify(
    inputs: "Classifiable | Iterable[Classifiable]",
    *,
    model: str | None = None,
    parameters: bool = True,
    offline: bool = False,
    anyway: bool = False,
    taxonomy: str | None = None,
    filters: str = "",
) -> ResultList:
    """Classify spectra. Pass many at once, because they run as a batch.

    Parameters
    ----------
    inputs
        A spectrum, a specutils spectrum, the path of a file or folder, a record from `lookup`, or
        an asteroid's number or name; or a list of any of these.
    model
        The name of the model for every spectrum. Without it, each gets the one that suits it.
    parameters
        Whether a model may use the albedo and the orbit.
    offline
        Whether to stay off the network.
    anyway
        Whether a spectrum that would be refused gets a class, with the status "forced".
    taxonomy : {"ge", "bus", "bus-demeo", "tholen", "mahlke"}, optional
        The taxonomy for every spectrum. A spectrum that lacks the wavelengths for it is refused.
    filters
        The filter system of tables of colours, as for `read`.

    Returns
    -------
    ResultList
        A list with one `Result` for each spectrum, in the order given.

    Raises
    ------
    AsterViewError
        If an input cannot be read or found. The message names each such input. A spectrum that
        gets no class raises nothing, and has the status "refused".

    Examples
    --------
    >>> files = [asterview.example("visible_S"), asterview.example("visnir_A")]
    >>> [result.class_ for result in asterview.classify(files)]
    ['S', 'A']
    >>> [result.model.name for result in asterview.classify(files, taxonomy="mahlke")]
    ['visible-mahlke', 'visnir-mahlke']
    """
    workspace = Workspace(model=model, parameters=parameters, taxonomy=taxonomy)
    arrival = gather_or_raise(inputs, offline, filters)
    workspace.document.include(arrival.classified_anyway() if anyway else arrival)
    return ResultList(workspace.results)


def classify_asteroids(
    inputs: "Classifiable | Iterable[Classifiable]",
    *,
    taxonomy: str = "mahlke",
    parameters: bool = True,
    offline: bool = False,
    filters: str = "",
) -> "list[AsteroidAnswer]":
    """Give each asteroid one class, from all its spectra and colours, its albedo and its orbit.

    Parameters
    ----------
    inputs
        As for `classify`. A number or a name stands for all that asteroid's observations, and
        an asteroid that has none is judged by its albedo and orbit.
    taxonomy : {"mahlke", "ge", "bus", "bus-demeo", "tholen"}
        The taxonomy of the answers.
    parameters, offline, filters
        As in `classify`.

    Returns
    -------
    list of AsteroidAnswer
        One for each asteroid, in the order given.

    Raises
    ------
    AsterViewError
        If an input cannot be read or found. It names each one.

    Examples
    --------
    >>> files = [asterview.example("visible_S"), asterview.example("visible_V")]
    >>> [answer.class_ for answer in asterview.classify_asteroids(files, taxonomy="bus")]
    ['S', 'V']
    """
    from asterview.workspace.asteroid_answers import answers_of, choices_for_observations
    from asterview.workspace.asteroid_codes import is_unobserved

    given = []
    for one in as_list(inputs):
        is_bare_record = isinstance(one, AsteroidRecord) and not one.spectra
        given.append(str(one.asteroid.number or one.asteroid) if is_bare_record else one)
    arrival = gathered(given, offline, filters)
    raise_for([failure for failure in arrival.failures if not is_unobserved(failure)], arrival)
    choices = Choices(None, parameters, taxonomy)
    document = Document(Snapshot(choices=choices_for_observations(choices)))
    document.include(arrival)
    return answers_of(document.entries, choices)


def lookup(
    asteroids: str | int | Iterable[str | int], *, offline: bool = False
) -> list[AsteroidRecord]:
    """Find what is known of asteroids, on this computer first and then online.

    Parameters
    ----------
    asteroids : str or int or an iterable of them
        Numbers, names, designations, or ranges such as "1-100".
    offline : bool
        Whether to stay off the network.

    Returns
    -------
    list of AsteroidRecord

    Examples
    --------
    >>> [record.asteroid.number for record in asterview.lookup("4, 433", offline=True)]
    [4, 433]
    """
    from asterview.catalog.search import search

    outcome = search(map(str, as_list(asteroids)), offline)
    raise_or_warn(list(outcome.problems.items()), outcome.warnings)
    return outcome.records()


def phase(
    inputs: "Classifiable | Iterable[Classifiable]",
    *,
    period: "float | Quantity | None" = None,
    epoch: "float | Time | None" = None,
    offline: bool = False,
) -> "Rotation":
    """Compare one asteroid's spectra by rotational phase.

    Parameters
    ----------
    inputs
        As for `classify`.
    period : float or Quantity, optional
        The rotation period. A plain number is in hours. By default, the catalogues' period.
    epoch : float or astropy.time.Time, optional
        The time of phase zero. A plain number is a Julian date.
    offline : bool
        Whether to stay off the network. Otherwise the times go to JPL, for their light times.

    Returns
    -------
    Rotation

    Examples
    --------
    >>> from astropy import units
    >>> asterview.phase(asterview.example("rotation"), period=0.25 * units.day)
    <Rotation of 8 spectra: Consistent with a uniform surface ...>
    """
    from asterview.workspace.rotation import phased
    from asterview.workspace.rotation_series import build_series

    spin = Spin(_in_hours(period), _as_julian_date(epoch))
    workspace = Workspace()
    workspace.document.include(gather_or_raise(inputs, offline))
    groups = workspace.entries.by_group()
    if len(groups) != 1:
        raise AsterViewError(f"these are spectra of {len(groups)} asteroids, and not of one")
    name, results = groups.popitem()
    return phased(build_series(results, offline), workspace.document.contents.spin_of(name, spin))


def reflectance(
    target: Input, analogs: Input | Iterable[Input], *, extinction: str | os.PathLike[str] = ""
) -> Spectrum:
    """Divide an asteroid's flux by that of solar analogs.

    Parameters
    ----------
    target : path
        The asteroid's flux.
    analogs : path or iterable of paths
        The stars' flux.
    extinction : path or str, optional
        A file with an extinction curve, or the name of a site.

    Returns
    -------
    Spectrum

    Examples
    --------
    >>> target, star = asterview.example("flux_asteroid"), asterview.example("flux_analog")
    >>> asterview.classify(asterview.reflectance(target, star))[0].class_
    'V'
    """
    from asterview.reduction import fluxes
    from asterview.reduction.reflectance import to_reflectance

    own = fluxes.read_target(target)
    stars = fluxes.read_fluxes(as_list(analogs))
    curve = fluxes.find_extinction(os.fspath(extinction), fluxes.altitude_of([own, *stars]))
    return identified([to_reflectance(own, stars, curve).spectrum])[0]


def _in_hours(period: Any) -> float | None:
    if not hasattr(period, "unit"):
        return period  # type: ignore[no-any-return]
    if not period.unit.is_equivalent("h"):
        raise AsterViewError(f"the period must be a time, and not {period}")
    return float(period.to_value("h"))


def _as_julian_date(epoch: Any) -> float | None:
    return float(epoch.utc.jd) if hasattr(epoch, "utc") else epoch


def models() -> list[Model]:
    """List the models: the default ones, those for the other taxonomies, and then your own.

    Returns
    -------
    list of Model

    Examples
    --------
    >>> [model.name for model in asterview.models()[:3]]
    ['gaia', 'visible', 'visnir']
    """
    return [load_model(name) for name in model_folders()]


def to_frame(results: "Sequence[Result] | Sequence[AsteroidAnswer] | Rotation") -> "pd.DataFrame":
    """Make the table that `asterview classify`, or `asterview phase`, prints.

    Parameters
    ----------
    results : sequence of Result or of AsteroidAnswer, or Rotation

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> asterview.to_frame(asterview.classify(asterview.example("gaia")))["class"][0]
    'S'
    """
    from asterview.classification.asteroid.answer import AsteroidAnswer
    from asterview.workspace import asteroid_tables, result_tables
    from asterview.workspace.rotation import Rotation
    from asterview.workspace.table_formats import as_frame

    if isinstance(results, Rotation):
        return as_frame(result_tables.phase_rows([results]), len(results.series.results))
    given: Any = results if isinstance(results, Sequence) else list(results)
    if given and isinstance(given[0], AsteroidAnswer):
        return as_frame(asteroid_tables.answer_rows(given), len(given))
    held = Results.of(given)
    return as_frame(result_tables.result_rows(held), len(held))
