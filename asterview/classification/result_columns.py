"""Many results as one sequence, held in arrays. A `Result` is a view of one row."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asterview.classification.demeo_diagram import DemeoPlace
from asterview.classification.model import Model
from asterview.classification.result import Result, joined_note
from asterview.classification.verdict import Verdict
from asterview.spectra.block_sequence import BlockSequence, Positions, numbered, object_array
from asterview.spectra.spectrum import Floats, Spectrum
from asterview.spectra.spectrum_columns import Spectra

_FIELDS = tuple(field.name for field in fields(Result))
_NOWHERE = DemeoPlace(np.nan, np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class ResultBlock:
    """What one model says about some spectra. Each array has a row for each spectrum.

    Attributes
    ----------
    verdicts, verdict_numbers
        The distinct verdicts, and which of them each row has.
    probability
        That of the class. It is NaN for a row that has no class.
    member_probabilities
        Rows by members by outputs, in the single precision in which the members give them.
    seen
        By row, the spectra that the model saw otherwise than they were given.
    demeo_places
        Rows by the fields of `DemeoPlace`, with NaN for a row that has none. None if no row has.
    """

    model: Model
    spectra: Spectra
    verdicts: tuple[Verdict, ...]
    verdict_numbers: Positions
    probability: Floats
    signal_to_noise: Floats
    class_probabilities: Floats
    output_probabilities: Floats
    spectrum_output_probabilities: Floats
    member_probabilities: NDArray[np.float32]
    parameter_values: Floats
    seen: Mapping[int, Spectrum]
    demeo_places: Floats | None = None

    def __post_init__(self) -> None:
        if np.array_equal(self.class_probabilities, self.output_probabilities):
            object.__setattr__(self, "class_probabilities", self.output_probabilities)  # Held once.
        self.class_probabilities.setflags(write=False)
        self.output_probabilities.setflags(write=False)
        self.spectrum_output_probabilities.setflags(write=False)

    def __len__(self) -> int:
        return len(self.verdict_numbers)

    def __getitem__(self, row: int) -> Result:
        return _RowOfBlock.at(self, row)

    def with_unmet(self, taxonomy: str) -> "ResultBlock":
        """Return the same rows, marked as asked for in a taxonomy that no model has for them."""
        verdicts = tuple(verdict._replace(unmet_taxonomy=taxonomy) for verdict in self.verdicts)
        return replace(self, verdicts=verdicts)


class _RowOfBlock(Result):
    """A result that reads each field from its block when that field is first used.

    So a list of them takes a sixth of the memory that finished results would.
    """

    __slots__ = ("block", "row")
    block: ResultBlock
    row: int

    @classmethod
    def at(cls, block: ResultBlock, row: int) -> "_RowOfBlock":
        result = object.__new__(cls)
        object.__setattr__(result, "block", block)
        object.__setattr__(result, "row", row)
        return result

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for what has not been set yet."""
        if name not in _FIELDS:
            raise AttributeError(f"'Result' object has no attribute {name!r}")
        value = self._read(name)
        object.__setattr__(self, name, value)
        return value

    def _read(self, name: str) -> Any:
        block = self.block
        row = self.row
        if name in Verdict._fields:
            return getattr(block.verdicts[block.verdict_numbers[row]], name)
        match name:
            case "model":
                return block.model
            case "spectrum":
                return block.spectra[row]
            case "seen":
                return block.seen.get(row, self.spectrum)
            case "probability":
                return float(block.probability[row]) if self.class_ else None
            case "signal_to_noise":
                return float(block.signal_to_noise[row])
            case "member_probabilities":
                return block.member_probabilities[row].astype(np.float64)
            case "parameter_values":
                return tuple(block.parameter_values[row].tolist())
            case "demeo_place":
                if block.demeo_places is None or np.isnan(block.demeo_places[row, 0]):
                    return None
                return DemeoPlace(*block.demeo_places[row].tolist())
            case _:
                return getattr(block, name)[row]

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy or pickle this row alone, without its block."""
        return Result, tuple(getattr(self, name) for name in _FIELDS)


class Results(BlockSequence[Result, ResultBlock]):
    """An immutable sequence of results.

    A row becomes a new `Result` each time that it is asked for, so refer to a result by its
    position, and never by its identity. Each column is gathered anew, in about a millisecond for
    all of Gaia.

    Examples
    --------
    >>> workspace = asterview.Workspace()
    >>> added = workspace.add(asterview.example("gaia"))
    >>> len(workspace.results), workspace.results[0].class_, workspace.results.classes[0]
    (3, 'S', 'S')
    """

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Results":
        """Return any results as `Results`."""
        if isinstance(results, Results):
            return results
        given: list[Any] = list(results)
        if all(hasattr(result, "block") for result in given):
            blocks, numbers = numbered(result.block for result in given)
            rows = np.array([result.row for result in given], dtype=np.intp)
            return cls._laid_out(blocks, numbers, rows)
        by_model: dict[Model, list[int]] = defaultdict(list)
        for position, result in enumerate(given):
            by_model[result.model].append(position)
        blocks = [_block_of([given[i] for i in positions]) for positions in by_model.values()]
        return cls(blocks).placed_at(list(by_model.values()))

    @property
    def spectra(self) -> Spectra:
        """Each result's spectrum."""
        parts = list(self.parts())
        by_block = Spectra.joined(part.block.spectra.take(part.rows) for part in parts)
        return by_block.placed_at([part.positions for part in parts])

    def column(self, name: str, dtype: type = object) -> NDArray[Any]:
        """Return one field of `Verdict`, such as `subclass` or `unusual`, for every row."""

        def read(block: ResultBlock, rows: Positions) -> NDArray[np.object_]:
            values = object_array(getattr(verdict, name) for verdict in block.verdicts)
            return values[block.verdict_numbers[rows]]

        return self.gathered(read, dtype)

    @property
    def statuses(self) -> NDArray[np.object_]:
        """Each row's status."""
        return self.column("status")

    @property
    def classes(self) -> NDArray[np.object_]:
        """Each row's class, or an empty string."""
        return self.column("class_")

    @property
    def refusals(self) -> NDArray[np.object_]:
        """Each row's `Refusal`, or None."""
        return self.column("refusal")

    @property
    def models(self) -> NDArray[np.object_]:
        """Each row's model."""
        return self.gathered(lambda block, rows: object_array([block.model]))

    @property
    def probability(self) -> Floats:
        """The probability of each row's class, or NaN."""
        return self.gathered(lambda block, rows: block.probability[rows], np.float64)

    @property
    def signal_to_noise(self) -> Floats:
        """Each row's signal-to-noise ratio per channel."""
        return self.gathered(lambda block, rows: block.signal_to_noise[rows], np.float64)

    @property
    def notes(self) -> list[str]:
        """Each row's `Result.note`."""
        spectra = self.spectra
        parts = (
            self.column("remarks"),
            spectra.column("notes"),
            spectra.mapped(Spectrum.describe_mask),
        )
        # With the cache, rows that have the same note share one string.
        return list(map(cache(joined_note), *(part.tolist() for part in parts)))


def _block_of(results: Sequence[Result]) -> ResultBlock:
    """Return the results of one model as a block."""
    words_of = attrgetter(*Verdict._fields)
    verdicts, verdict_numbers = numbered(Verdict(*words_of(result)) for result in results)
    seen = {row: one.seen for row, one in enumerate(results) if one.seen is not one.spectrum}

    def stacked(name: str, dtype: type = np.float64) -> NDArray[Any]:
        return np.array([getattr(result, name) for result in results], dtype=dtype)

    return ResultBlock(
        model=results[0].model,
        spectra=Spectra.of(result.spectrum for result in results),
        verdicts=tuple(verdicts),
        verdict_numbers=verdict_numbers,
        probability=stacked("probability"),
        signal_to_noise=stacked("signal_to_noise"),
        class_probabilities=stacked("class_probabilities"),
        output_probabilities=stacked("output_probabilities"),
        spectrum_output_probabilities=stacked("spectrum_output_probabilities"),
        member_probabilities=stacked("member_probabilities", np.float32),
        parameter_values=stacked("parameter_values"),
        seen=seen,
        demeo_places=np.array([result.demeo_place or _NOWHERE for result in results]),
    )
