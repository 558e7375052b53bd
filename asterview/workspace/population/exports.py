"""A population's rows as a table with every column, and the table of families' shares."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from asterview.spectra.block_sequence import Positions
from asterview.workspace.population.columns import Column
from asterview.workspace.population.family import FamilyStudy
from asterview.workspace.population.table import Population
from asterview.workspace.result_tables import result_cells, result_columns
from asterview.workspace.table_formats import (
    ROWS_AT_ONCE,
    Cell,
    Cells,
    ColumnBatches,
    ColumnNote,
    Rows,
    number_cell,
)

_DIGITS = 6  # After the decimal point. Our choice.
_SHARE_DIGITS = 4
_ASTROPY_UNITS = {"°": "deg", "%/µm": "%/um", "au": "AU"}

_RESULT_MEANINGS = {
    "source": "File or survey that the spectrum is from",
    "model": "Model that classified the spectrum",
    "taxonomy": "Taxonomy of the classes",
    "group": "Place of the class among the six groups of Ge et al. 2024",
    "parameters": "Parameters that the model was given",
    "note": "Doubts, and what was inferred or masked",
    "time": "Time of the observation, in UTC",
    "model_version": "Checksum of the model's files",
    "asterview_version": "Version of AsterView",
    "spectrum_probability": "Probability of spectrum_class, from the spectrum alone",
    "set": "Fewest classes or subclasses that together are 90% likely",
    "set_probability": "Probability of that set",
    "subclass_probability": "Probability of the subclass",
    "demeo_slope": "Slope on the Bus-DeMeo diagram, per micron",
    "demeo_pc1": "First principal component on the Bus-DeMeo diagram",
    "demeo_pc2": "Second principal component on the Bus-DeMeo diagram",
}
_SHARE_NOTES = {
    "family": ColumnNote("Name of the family"),
    "members": ColumnNote("Members that have a class from Gaia"),
    "class": ColumnNote("Class"),
    "share": ColumnNote("Fitted share of the members, from their own spectra and albedos"),
    "share_error": ColumnNote("Standard error of the share, from sampling and noise"),
    "mean_probability": ColumnNote("Mean probability of the class"),
    "clearest": ColumnNote("Mean probability among the fifth with the highest S/N"),
}
_STUDIED = {"studied_family": ColumnNote("The family that the unlikeness refers to")}


def population_rows(population: Population, rows: Positions) -> Rows:
    """Return the columns of `result_rows` for some rows, and then the population's others."""
    headings = result_columns(population.results)
    added = {key: one for key, one in population.columns.items() if key not in headings}

    def batches() -> Iterator[list[Cells]]:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            some = rows[start : start + ROWS_AT_ONCE]
            cells = result_cells(population.results.take(some), headings)
            yield cells + [_cells(population, key, some) for key in added]

    kinds = {key: str if column.is_text else float for key, column in added.items()}
    notes = {key: ColumnNote(_meaning_of(key)) for key in headings}
    for key, column in population.columns.items():
        notes[key] = _note_on(column)
    return Rows(headings | kinds, ColumnBatches(batches()), notes)


def _note_on(column: Column) -> ColumnNote:
    if column.unit == "%":  # astropy does not read this unit back from a VOTable.
        return ColumnNote(f"{column.meaning}, in percent")
    return ColumnNote(column.meaning, _ASTROPY_UNITS.get(column.unit, column.unit))


def _meaning_of(heading: str) -> str:
    """Describe a column of `result_rows`."""
    if heading.startswith("p_"):
        return f"Probability of class {heading.removeprefix('p_')}"
    if heading.startswith("subclass_p_"):
        return f"Probability of subclass {heading.removeprefix('subclass_p_')}"
    return _RESULT_MEANINGS.get(heading, "")


def _cells(population: Population, key: str, rows: Positions) -> Cells:
    if key not in population.values:
        return list(population.texts(key, rows))
    return np.asarray(population.values[key][rows], np.float64).round(_DIGITS)


def member_rows(studies: Sequence[FamilyStudy], rows: Sequence[Positions] = ()) -> Rows:
    """Return some `rows` of each of several families that were studied alike, or else all."""
    rows = rows or [np.arange(len(study.results)) for study in studies]
    tables = list(map(population_rows, (study.population for study in studies), rows))

    def named(study: FamilyStudy, table: Rows) -> Iterator[list[Cell]]:
        return ([*row, study.name] for row in table.rows)

    cells = chain.from_iterable(map(named, studies, tables))
    first = tables[0]
    return Rows({**first.columns, "studied_family": str}, cells, {**first.notes, **_STUDIED})


def share_rows(studies: Sequence[FamilyStudy]) -> Rows:
    """Return a row for each class of each family."""
    rows: list[list[Cell]] = []
    for study in studies:
        for name, share in study.shares.items():
            figures = (share.value, share.error, share.mean_probability, share.clearest)
            cells = [number_cell(figure, _SHARE_DIGITS) for figure in figures]
            rows.append([study.name, len(study.results), name, *cells])
    kinds = dict.fromkeys(_SHARE_NOTES, float) | {"family": str, "members": int, "class": str}
    return Rows(kinds, rows, _SHARE_NOTES)
