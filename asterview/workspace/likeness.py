"""The held asteroids that look most like a spectrum, with their classes, and their table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from asterview.catalog.look_alikes import look_alikes
from asterview.classification.classifier import classify_spectra
from asterview.classification.result import Result
from asterview.errors import AsterViewError
from asterview.progress import Progress, silent
from asterview.spectra.spectrum import Spectrum
from asterview.workspace.choices import Choices
from asterview.workspace.program_inputs import gather_or_raise
from asterview.workspace.result_measurements import is_reflectance
from asterview.workspace.table_formats import Cell, Rows
from asterview.workspace.workspace import Workspace

if TYPE_CHECKING:
    from asterview.workspace.workspace import Addable

USUAL_COUNT = 10
MOST_COUNT = 100  # Our choice.
_COLUMNS = {
    "like": str,
    "rank": int,
    "number": int,
    "name": str,
    "source": str,
    "difference": float,
    "low": float,
    "high": float,
    "taxonomy": str,
    "class": str,
}


@dataclass(frozen=True, eq=False, repr=False)
class Likeness:
    """Another asteroid's spectrum that resembles one of yours, as `similar` finds it.

    Attributes
    ----------
    like, spectrum : Spectrum
        Your spectrum, and the one that was found.
    result : Result
        The classification of the one that was found.
    rank : int
        1 for the nearest asteroid.
    difference : float
        Their rms difference as a fraction of the reflectance, including the found one's noise.
    low, high : float
        The range that the two share, in micron.

    Examples
    --------
    >>> (result,) = asterview.classify(asterview.example("visible_V"))
    >>> (given,) = asterview.read(asterview.example("visible_S"))
    >>> one = asterview.Likeness(given, result, rank=1, difference=0.08, low=0.46, high=0.9)
    >>> one
    <Likeness 1: Simulated V type, 8.0% from Simulated S type>
    >>> one.like is given, one.spectrum.short_source, one.result.class_
    (True, 'simulated_visible_V.txt', 'V')
    >>> one.rank, one.difference, one.low, one.high
    (1, 0.08, 0.46, 0.9)
    """

    like: Spectrum
    result: Result
    rank: int
    difference: float
    low: float
    high: float

    @property
    def spectrum(self) -> Spectrum:
        """The spectrum that was found."""
        return self.result.spectrum

    def __repr__(self) -> str:
        given = str(self.like.asteroid) or self.like.short_source
        nearness = f"{self.difference:.1%} from {given}"
        return f"<Likeness {self.rank}: {self.spectrum.asteroid}, {nearness}>"


def similar(
    inputs: "Addable | Iterable[Addable]",
    *,
    count: int = USUAL_COUNT,
    offline: bool = False,
    filters: str = "",
) -> list[Likeness]:
    """Find the asteroids in the downloaded surveys and Gaia that look most like each spectrum.

    A spectrum's own asteroid is never among them.

    Parameters
    ----------
    inputs
        As for `classify`.
    count : int
        How many asteroids to find for each spectrum, from 1 to 100.
    offline : bool
        Whether to stay off the network in looking the inputs up.
    filters : str, optional
        The filter system of tables of colours, as for `read`.

    Returns
    -------
    list of Likeness
        For each spectrum in turn, with the nearest first.

    Raises
    ------
    AsterViewError
        If an input gives no reflectance, or no spectra have been downloaded.

    Examples
    --------
    It needs the downloaded data, which this example does not have.

    >>> asterview.similar(asterview.example("visible_V"), count=3)
    Traceback (most recent call last):
    asterview.errors.DataError: there are no spectra to compare with...
    """
    workspace = Workspace()
    workspace.document.include(gather_or_raise(inputs, offline, filters))
    choices = workspace.document.choices
    return [one for result in workspace.results for one in likenesses_of(result, count, choices)]


def likenesses_of(
    result: Result, count: int, choices: Choices, progress: Progress = silent
) -> list[Likeness]:
    """Return the asteroids that are nearest to a result's spectrum."""
    if not 1 <= count <= MOST_COUNT:
        raise AsterViewError(f"the count must be from 1 to {MOST_COUNT}")
    if not (is_reflectance(result) or result.status == "forced"):
        raise AsterViewError(f"it cannot be compared: {result.remarks[0]}")
    # Without the thermal tail and the bad ends that the model was spared.
    sound = replace(result.spectrum, quality=result.seen.quality)
    found = look_alikes(sound, count, progress)
    if not found:
        raise AsterViewError("no survey's spectrum of another asteroid covers enough of its range")
    spectra = [one.spectrum for one in found]
    results = classify_spectra(
        spectra, choices.model, choices.use_parameters, progress, choices.taxonomy
    )
    return [
        Likeness(result.spectrum, own, rank, one.difference, one.low, one.high)
        for rank, (one, own) in enumerate(zip(found, results, strict=True), 1)
    ]


def likeness_rows(likenesses: Sequence[Likeness]) -> Rows:
    """Return the table that `asterview similar` prints."""
    rows: list[list[Cell]] = []
    for one in likenesses:
        asteroid = one.spectrum.asteroid
        like = f"{one.like.asteroid} {one.like.short_source}".strip()
        row: list[Cell] = [like, one.rank, asteroid.number, asteroid.name, one.spectrum.source]
        row += [round(one.difference, 4), round(one.low, 3), round(one.high, 3)]
        row += [one.result.model.taxonomy.name, one.result.class_]
        rows.append(row)
    return Rows(_COLUMNS, rows)
