"""A paper's table, with a row for each observation: its class, measurements and composition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from asterview.analysis.composition.minerals import MINERALS
from asterview.analysis.measurements import Measured
from asterview.progress import Progress, silent
from asterview.spectra.history import history_in_words
from asterview.spectra.times import format_time
from asterview.workspace.asteroid_tables import answer_rows
from asterview.workspace.composition_tables import minerals_of, with_errors
from asterview.workspace.measurement_tables import QUANTITIES, quantities_of
from asterview.workspace.paper.targets import Observation, Target
from asterview.workspace.table_formats import Cell, Rows, number_cell, probability_cell

_ANSWER_COLUMNS: dict[str, type] = {
    "number": int,
    "name": str,
    "taxonomy": str,
    "status": str,
    "class": str,
    "probability": float,
    "subclass": str,
    "subclass_probability": float,
    "set": str,
    "set_probability": float,
    "family": str,
}
_OBSERVATION_COLUMNS: dict[str, type] = {
    "source": str,
    "time": str,
    "observation_class": str,
    "role": str,
    "slope_from": float,
    "slope_to": float,
    "slope_anchor": float,
}
_METEORITE_COLUMNS: dict[str, type] = {
    "composition_status": str,
    "meteorite": str,
    "meteorite_probability": float,
    "subgroup": str,
    "subgroup_probability": float,
}
_WAVELENGTH_DIGITS = 3


@dataclass(frozen=True, eq=False)
class Line:
    """One row of the table.

    Attributes
    ----------
    answer
        The asteroid's cells in the table of `classify --by-asteroid`, by heading.
    quantities
        Each of `QUANTITIES` and `MINERALS`, or None where it is not given.
    """

    target: Target
    observation: Observation
    answer: dict[str, Any]
    quantities: dict[str, Measured | None]


def lines_of(targets: Sequence[Target], progress: Progress = silent) -> list[Line]:
    """Measure each observation, and return the table's rows."""
    answers = answer_rows([target.answer for target in targets])
    total = sum(len(target.observations) for target in targets)
    lines: list[Line] = []
    for target, cells in zip(targets, answers.rows, strict=True):
        answer = dict(zip(answers.columns, cells, strict=True))
        for observation in target.observations:
            progress("Measuring", len(lines), total)
            measured = dict(zip(QUANTITIES, quantities_of(observation.measurements), strict=True))
            quantities = measured | minerals_of(observation.composition)
            lines.append(Line(target, observation, answer, quantities))
    return lines


def paper_rows(lines: Sequence[Line]) -> Rows:
    """Return the table for programs, with a column for every value and every error."""
    columns = _ANSWER_COLUMNS | _OBSERVATION_COLUMNS | with_errors(QUANTITIES)
    columns |= _METEORITE_COLUMNS | with_errors(list(MINERALS)) | {"note": str}

    def rows() -> Iterator[list[Cell]]:
        for line in lines:
            cells = _cells(line)
            yield [cells.get(heading) for heading in columns]

    return Rows(columns, rows())


def _cells(line: Line) -> dict[str, Cell]:
    observation = line.observation
    spectrum = observation.result.spectrum
    measurements = observation.measurements
    composition = observation.composition
    low, high = measurements.slope_range
    subgroup_chance = composition.subgroup_probabilities.get(composition.subgroup)
    notes = [
        line.answer["note"],
        *history_in_words(spectrum.history),
        measurements.note,
        *composition.remarks,
    ]
    cells: dict[str, Cell] = line.answer | {
        "source": spectrum.source,
        "time": format_time(spectrum.time),
        "observation_class": observation.evidence.class_,
        "role": observation.evidence.role,
        "slope_from": number_cell(low, _WAVELENGTH_DIGITS),
        "slope_to": number_cell(high, _WAVELENGTH_DIGITS),
        "slope_anchor": number_cell(measurements.anchor, _WAVELENGTH_DIGITS),
        "composition_status": composition.status,
        "meteorite": composition.meteorite,
        "meteorite_probability": probability_cell(composition.probability),
        "subgroup": composition.subgroup,
        "subgroup_probability": probability_cell(subgroup_chance),
        "note": "; ".join(dict.fromkeys(filter(None, notes))),
    }
    for name, quantity in line.quantities.items():
        if quantity:
            cells[name], cells[f"{name}_error"] = quantity.rounded()
    return cells
