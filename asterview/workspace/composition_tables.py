"""The tables of compositions: one for programs, and one for the eye."""

from collections.abc import Iterable, Iterator

from asterview.analysis.composition.band_parameters import AREA_RATIO, BAND_1, BAND_2
from asterview.analysis.composition.estimate import Composition
from asterview.analysis.composition.groups import GROUPS
from asterview.analysis.composition.minerals import MINERALS
from asterview.analysis.measurements import Measured
from asterview.classification.result import HIGHEST_PROBABILITY_SHOWN
from asterview.workspace.table_formats import Cell, Rows, probability_cell

_ANSWER_COLUMNS: dict[str, type] = {
    "source": str,
    "number": int,
    "name": str,
    "status": str,
    "meteorite": str,
    "probability": float,
    "subgroup": str,
}
_BAND_PARAMETERS = (BAND_1, BAND_2, AREA_RATIO)


def composition_rows(compositions: Iterable[Composition]) -> Rows:
    """Return a row for each composition, with a column for every value and every error."""
    columns = _ANSWER_COLUMNS | with_errors(MINERALS) | {"note": str}
    columns |= {"subgroup_probability": float, "temperature": float}
    columns |= with_errors(_BAND_PARAMETERS) | {"nearest_samples": str}
    columns |= {f"p_{group}": float for group in GROUPS}

    def rows() -> Iterator[list[Cell]]:
        for found in compositions:
            yield [
                *_answer_cells(found, found.probability),
                *_value_cells(minerals_of(found).values()),
                _note(found),
                probability_cell(found.subgroup_probabilities.get(found.subgroup)),
                round(found.temperature, 1) if found.temperature else None,
                *_value_cells(map(found.band_parameters.get, _BAND_PARAMETERS)),
                "; ".join(sample.name for sample in found.samples),
                *(probability_cell(found.probabilities.get(group)) for group in GROUPS),
            ]

    return Rows(columns, rows())


def readable_composition_rows(compositions: Iterable[Composition]) -> Rows:
    """Return a row for each composition, with each error beside its value."""

    def rows() -> Iterator[list[Cell]]:
        for found in compositions:
            shown = found.probability and min(found.probability, HIGHEST_PROBABILITY_SHOWN)
            minerals = [str(value) if value else None for value in minerals_of(found).values()]
            yield [*_answer_cells(found, shown), *minerals, _note(found)]

    return Rows(_ANSWER_COLUMNS | dict.fromkeys((*MINERALS, "note"), str), rows())


def minerals_of(found: Composition) -> dict[str, Measured | None]:
    """Return each of `MINERALS`, or None where it is not given."""
    return {name: getattr(found, name) for name in MINERALS}


def with_errors(names: Iterable[str]) -> dict[str, type]:
    """Return a column for each quantity, and one for its error."""
    return {heading: float for name in names for heading in (name, f"{name}_error")}


def _value_cells(quantities: Iterable[Measured | None]) -> Iterator[Cell]:
    for quantity in quantities:
        yield from quantity.rounded() if quantity else (None, None)


def _answer_cells(found: Composition, probability: float | None) -> list[Cell]:
    asteroid = found.spectrum.asteroid
    identity = (found.spectrum.source, asteroid.number, asteroid.name)
    return [*identity, found.status, found.meteorite, probability_cell(probability), found.subgroup]


def _note(found: Composition) -> str:
    """Return why values are missing, and then what reading the file inferred."""
    return "; ".join((*found.remarks, *found.spectrum.notes))
