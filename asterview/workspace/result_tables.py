"""The tables of results, of their phases, and of the spectra as the models saw them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress, groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from asterview import __version__
from asterview.classification.answer_sets import answer_sets
from asterview.classification.model import Model
from asterview.classification.result import Result
from asterview.classification.result_columns import ResultBlock, Results
from asterview.classification.taxonomy import SHIPPED_TAXONOMIES, main_classes_of
from asterview.spectra.block_sequence import Positions, object_array
from asterview.spectra.spectrum import Floats
from asterview.spectra.times import format_time
from asterview.workspace.result_measurements import is_reflectance
from asterview.workspace.table_formats import (
    PROBABILITY_DIGITS,
    ROWS_AT_ONCE,
    Cell,
    Cells,
    ColumnBatches,
    Rows,
    number_cell,
)

if TYPE_CHECKING:
    from asterview.workspace.rotation import Rotation

IDENTITY_COLUMNS: dict[str, type] = {"source": str, "number": int, "name": str}
"""The columns with which a table of spectra starts."""
VERDICT_COLUMNS = IDENTITY_COLUMNS | {
    "model": str,
    "taxonomy": str,
    "status": str,
    "class": str,
    "probability": float,
    "subclass": str,
    "group": str,
    "parameters": str,
    "note": str,
}
"""The first columns of `result_rows`, which are those that a person reads."""
_PROVENANCE_COLUMNS = {"time": str, "model_version": str, "asterview_version": str}
_SPECTRUM_ALONE_COLUMNS = {"spectrum_class": str, "spectrum_probability": float, "conflict": str}
_SET_COLUMNS = {"set": str, "set_probability": float, "subclass_probability": float}
DEMEO_COLUMNS = dict.fromkeys(("demeo_slope", "demeo_pc1", "demeo_pc2"), float)
_USUAL_TAXONOMIES = ("Ge", "Bus", "Bus-DeMeo")
_PHASE_COLUMNS = dict.fromkeys(
    ("jd", "phase", "phase_error", "light_time", "airmass", "phase_angle", "period", "epoch"), float
)
_MEAN_COLUMNS = {"class": str, "count": int, "wavelength": float, "mean": float, "spread": float}
_SPECTRUM_COLUMNS = IDENTITY_COLUMNS | {
    "wavelength": float,
    "reflectance": float,
    "error": float,
    "status": str,
    "note": str,
}

# These are our choices.
_DIGITS = 6  # After the decimal point.
_EPOCH_DIGITS = 7


def result_rows(results: Sequence[Result]) -> Rows:
    """Return the table that `asterview classify` prints, with a row for each result."""
    results = Results.of(results)
    headings = result_columns(results)

    def batches() -> Iterator[list[Cells]]:
        for chunk in results.chunks(ROWS_AT_ONCE):
            yield result_cells(chunk, headings)

    return Rows(headings, ColumnBatches(batches()))


def result_columns(results: Results) -> dict[str, type]:
    """Return the headings of `result_rows`, each with the type of its cells.

    The usual taxonomies' main classes always have a column, and other models' follow them. The
    last columns are those of the subclasses that the results' models have.
    """
    classes = list(main_classes_of(SHIPPED_TAXONOMIES[name] for name in _USUAL_TAXONOMIES))
    given = {name for block in results.blocks for name in block.model.classes}
    classes += sorted(given.difference(classes))
    probabilities = {f"p_{name}": float for name in classes}
    finer = [block.model for block in results.blocks if block.model.has_subclasses]
    subclasses = sorted({name for model in finer for name in model.card.outputs})
    return {
        **VERDICT_COLUMNS,
        **probabilities,
        **_PROVENANCE_COLUMNS,
        **_SPECTRUM_ALONE_COLUMNS,
        **_SET_COLUMNS,
        **DEMEO_COLUMNS,
        **{f"subclass_p_{name}": float for name in subclasses},
    }


def result_cells(results: Results, headings: Mapping[str, type]) -> list[Cells]:
    """Return the cells of `result_rows`, column by column."""
    cells: dict[str, Any] = {}
    for name, kind in headings.items():
        cells[name] = np.full(len(results), np.nan if kind is float else None)
    spectra = results.spectra
    asteroids = spectra.asteroids
    classes = results.classes
    cells["source"] = spectra.column("source")
    cells["number"] = [asteroid.number for asteroid in asteroids]
    cells["name"] = [asteroid.name for asteroid in asteroids]
    cells["status"] = results.statuses
    cells["class"] = classes
    cells["subclass"] = results.column("subclass")
    cells["spectrum_class"] = results.column("spectrum_class")
    cells["conflict"] = list(map(" ".join, results.column("conflicts").tolist()))
    cells["note"] = results.notes
    cells["time"] = list(map(cache(format_time), spectra.column("time").tolist()))
    cells["asterview_version"][:] = __version__
    for block, rows, positions in results.parts():
        model = block.model
        cells["model"][positions] = model.name
        cells["model_version"][positions] = model.version
        cells["taxonomy"][positions] = model.taxonomy.name
        group_of = cache(model.taxonomy.group_of)
        cells["group"][positions] = list(map(group_of, classes[positions].tolist()))
        cells["parameters"][positions] = parameters_used(
            model.card.parameters, block.parameter_values[rows]
        )

        has_class = classes[positions] != ""
        rows = rows[has_class]
        positions = positions[has_class]
        cells["probability"][positions] = block.probability[rows].round(PROBABILITY_DIGITS)
        alone = model.sum_to_classes(block.spectrum_output_probabilities[rows])
        cells["spectrum_probability"][positions] = alone.max(axis=1).round(PROBABILITY_DIGITS)
        chances = block.class_probabilities[rows].round(PROBABILITY_DIGITS)
        for name, column in zip(model.classes, chances.T, strict=True):
            cells[f"p_{name}"][positions] = column
        for name, column in _finer_columns(block, rows):
            cells[name][positions] = column
    unmet = results.column("unmet_taxonomy")
    cells["taxonomy"] = np.where(unmet == "", cells["taxonomy"], unmet)
    return list(map(as_cells, cells.values()))


def as_cells(column: NDArray[Any] | list[Any]) -> Cells:
    """Return a column as `ColumnBatches` hold it, where only floats may be in an array."""
    if isinstance(column, np.ndarray) and column.dtype != float:
        return list(column.tolist())
    return column


def _finer_columns(block: ResultBlock, rows: Positions) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield the cells of the answer set, the subclasses and DeMeo's diagram, by heading."""
    model = block.model
    names: Sequence[str] = model.classes
    chances = block.class_probabilities[rows]
    if model.has_subclasses:
        names = model.card.outputs
        chances = block.output_probabilities[rows]
        rounded = chances.round(PROBABILITY_DIGITS)
        for name, column in zip(names, rounded.T, strict=True):
            yield f"subclass_p_{name}", column
        verdicts = [block.verdicts[number] for number in block.verdict_numbers[rows].tolist()]
        given = [names.index(model.taxonomy.unmarked(verdict.subclass)) for verdict in verdicts]
        yield "subclass_probability", rounded[np.arange(len(rows)), given]
    sets = answer_sets(chances, names, model.taxonomy)
    yield "set", sets.names
    yield "set_probability", sets.probabilities.round(PROBABILITY_DIGITS)
    if block.demeo_places is not None:
        places = block.demeo_places[rows].round(PROBABILITY_DIGITS)
        yield from zip(DEMEO_COLUMNS, places.T, strict=True)


def parameters_used(keys: Sequence[str], values: Floats) -> NDArray[np.object_]:
    """Return the names of the parameters that are known, for each row of their values."""
    is_known = ~np.isnan(values)
    codes = is_known @ 2 ** np.arange(len(keys))
    _, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    return object_array(" ".join(compress(keys, is_known[row])) for row in firsts)[places]


def identity_cells(result: Result) -> list[Cell]:
    """Return a result's cells for `IDENTITY_COLUMNS`."""
    spectrum = result.spectrum
    return [spectrum.source, spectrum.asteroid.number, spectrum.asteroid.name]


def phase_rows(rotations: Sequence["Rotation"]) -> Rows:
    """Return the table that `asterview phase` prints: each result, with its time and phase."""
    table = result_rows([result for rotation in rotations for result in rotation.series.results])
    phases = chain.from_iterable(map(_phase_cells, rotations))
    # Programs may count on the places of the phase's columns, so the newer ones follow them.
    place = list(table.columns).index(next(iter(_SPECTRUM_ALONE_COLUMNS)))
    columns = dict(list(table.columns.items())[:place]) | _PHASE_COLUMNS | dict(table.columns)
    pairs = zip(table.rows, phases, strict=True)
    return Rows(columns, ([*cells[:place], *phase, *cells[place:]] for cells, phase in pairs))


def _phase_cells(rotation: "Rotation") -> Iterator[list[Cell]]:
    """Yield each spectrum's cells for `_PHASE_COLUMNS`."""
    series = rotation.series
    phases = rotation.phases
    columns = [
        series.days,
        phases.values.round(_DIGITS) % 1,  # Rounded first, so that no phase is printed as 1.
        phases.errors,
        series.light_minutes,
        series.conditions.airmass,
        series.conditions.phase_angle,
    ]
    epoch = number_cell(phases.epoch, _EPOCH_DIGITS)
    for numbers in np.transpose(columns):
        cells = [number_cell(number, _DIGITS) for number in numbers]
        yield [*cells, rotation.spin.period, epoch]


def mean_rows(model: Model) -> Rows:
    """Return the mean and spread of each of a model's classes and subclasses, by channel."""
    wavelengths = model.wavelengths.round(_DIGITS).tolist()
    rows: list[list[Cell]] = []
    for name, template in model.card.templates.items():
        for point in zip(wavelengths, template.mean, template.spread, strict=True):
            rows.append([name, template.count, *point])
    return Rows(_MEAN_COLUMNS, rows)


def spectrum_rows(results: Sequence[Result]) -> Rows:
    """Return each spectrum as its model saw it: one row for each channel that was measured.

    A spectrum that is no reflectance, or that has no such channel, gets one row that says why.
    Those rows come last, so that the table starts with numbers and can be read as spectra.
    """

    def rows() -> Iterator[list[Cell]]:
        refused: list[list[Cell]] = []
        for result, points in _seen_points(results):
            identity = identity_cells(result)
            if not is_reflectance(result) or not len(points):
                refused.append([*identity, None, None, None, "refused", result.note])
                continue
            remarks = "; ".join(result.remarks)
            for point in points.round(_DIGITS).tolist():
                yield [*identity, *point, "ok", remarks]
        yield from refused

    return Rows(_SPECTRUM_COLUMNS, rows())


def _seen_points(results: Sequence[Result]) -> Iterator[tuple[Result, Floats]]:
    """Yield each result with the wavelength, value and error of its measured channels."""
    for chunk in Results.of(results).chunks(ROWS_AT_ONCE):
        for model, run in groupby(chunk, lambda result: result.model):
            own = list(run)
            fits = model.card.grid.resample([result.seen for result in own])
            for result, values, errors in zip(own, fits.values, fits.errors, strict=True):
                points = np.column_stack([model.wavelengths, values, errors])
                yield result, points[np.isfinite(errors)]
