"""Results, measurements, phases and resampled spectra as rows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, groupby
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from asterview import __version__
from asterview.analysis.bands import BANDS
from asterview.analysis.measurements import Measured, Measurements
from asterview.classification.result import Result
from asterview.classification.result_columns import ResultBlock, Results
from asterview.classification.taxonomy import SHIPPED_TAXONOMIES, main_classes_of
from asterview.progress import Progress, silent
from asterview.spectra.block_sequence import Positions
from asterview.spectra.times import format_time
from asterview.workspace.result_measurements import is_reflectance, measure
from asterview.workspace.table_formats import Cell, Rows

if TYPE_CHECKING:
    from asterview.workspace.rotation import Rotation

_IDENTITY = {"source": str, "number": int, "name": str}
VERDICT_COLUMNS = {
    **_IDENTITY,
    **dict.fromkeys(("model", "taxonomy", "status", "class"), str),
    "probability": float,
    **dict.fromkeys(("subclass", "group", "parameters", "note"), str),
}
_PROVENANCE = dict.fromkeys(("time", "model_version", "asterview_version"), str)
_PHASES = dict.fromkeys(
    ("jd", "phase", "phase_error", "light_time", "airmass", "phase_angle", "period", "epoch"), float
)
_OUTCOME = {"status": str, "note": str}
_QUANTITIES = (
    "slope",
    *(f"band_{name}_{part}" for name in BANDS for part in ("centre", "depth")),
    "area_ratio",
)
_DIGITS = 4  # Of a probability.
_ROWS_AT_ONCE = 8192


def result_rows(results: Sequence[Result]) -> Rows:
    """Return the table that `asterview classify` prints, with a row for each result."""
    results = Results.of(results)
    headings = result_columns(results)

    def rows() -> Iterator[Sequence[Cell]]:
        for chunk in results.chunks(_ROWS_AT_ONCE):
            columns = [column.tolist() for column in result_cells(chunk, headings).values()]
            yield from zip(*columns, strict=True)

    return Rows(headings, rows())


def result_columns(results: Results) -> dict[str, type]:
    """Return the headings of `result_rows`, each with the type of its cells.

    The shipped taxonomies' main classes always have a column, and other models' follow them.
    """
    classes = list(main_classes_of(SHIPPED_TAXONOMIES.values()))
    given = {name for block in results.blocks for name in block.model.classes}
    classes += sorted(given.difference(classes))
    return VERDICT_COLUMNS | {f"p_{name}": float for name in classes} | _PROVENANCE


def result_cells(results: Results, headings: Iterable[str]) -> dict[str, NDArray[np.object_]]:
    """Return the cells of `result_rows`, column by column. None is an empty cell."""
    cells = {name: np.full(len(results), None, dtype=object) for name in headings}
    spectra = results.spectra
    asteroids = spectra.asteroids
    classes = results.classes
    cells["source"] = spectra.column("source")
    cells["number"][:] = [asteroid.number for asteroid in asteroids]
    cells["name"][:] = [asteroid.name for asteroid in asteroids]
    cells["status"] = results.statuses
    cells["class"] = classes
    cells["subclass"] = results.column("subclass")
    cells["note"][:] = results.notes
    cells["time"][:] = list(map(format_time, spectra.column("time").tolist()))
    cells["asterview_version"][:] = __version__
    for block, rows, positions in results.parts():
        model = block.model
        cells["model"][positions] = model.name
        cells["model_version"][positions] = model.version
        cells["taxonomy"][positions] = model.card.taxonomy
        group_of = cache(model.taxonomy.group_of)
        cells["group"][positions] = list(map(group_of, classes[positions].tolist()))
        cells["parameters"][positions] = _parameters_used(block, rows)

        has_class = classes[positions] != ""
        rows = rows[has_class]
        positions = positions[has_class]
        cells["probability"][positions] = block.probability[rows].round(_DIGITS)
        chances = block.class_probabilities[rows].round(_DIGITS)
        for name, column in zip(model.classes, chances.T, strict=True):
            cells[f"p_{name}"][positions] = column
    return cells


def _parameters_used(block: ResultBlock, rows: Positions) -> list[str]:
    """Return, for each row, the names of the parameters that the model was given."""

    @cache
    def names(is_known: tuple[bool, ...]) -> str:
        return " ".join(compress(block.model.card.parameters, is_known))

    is_known = ~np.isnan(block.parameter_values[rows])
    return [names(tuple(row)) for row in is_known.tolist()]


def _identity(result: Result) -> list[Cell]:
    spectrum = result.spectrum
    return [spectrum.source, spectrum.asteroid.number, spectrum.asteroid.name]


def phase_rows(rotations: Sequence["Rotation"]) -> Rows:
    table = result_rows([result for rotation in rotations for result in rotation.series.results])
    verdicts = iter(table.rows)

    def rows(rotation: "Rotation") -> Iterator[list[Cell]]:
        series, phases = rotation.series, rotation.phases
        columns = [series.days, phases.values.round(6) % 1, phases.errors, series.light_minutes]
        columns += [series.conditions.airmass, series.conditions.phase_angle]
        for numbers in np.transpose(columns):
            spin = rotation.spin.period, _number(phases.epoch, 7)
            yield [*next(verdicts), *(_number(number, 6) for number in numbers), *spin]

    all_rows = (row for rotation in rotations for row in rows(rotation))
    return Rows({**table.columns, **_PHASES}, all_rows)


def measurement_rows(results: Sequence[Result], progress: Progress = silent) -> Rows:
    """Each spectrum's measurements, with a column for every value and every error."""
    numbers = [column for name in _QUANTITIES for column in (name, f"{name}_error")]
    numbers += ["slope_from", "slope_to", "slope_anchor"]

    def rows() -> Iterator[list[Cell]]:
        for result, found in _measured(results, progress):
            row = _identity(result)
            for quantity in _quantities(found):
                row += quantity.rounded() if quantity else (None, None)
            row += [_number(wavelength, 3) for wavelength in (*found.slope_range, found.anchor)]
            yield [*row, found.status, _note(result, found)]

    return Rows(_IDENTITY | dict.fromkeys(numbers, float) | _OUTCOME, rows())


def readable_measurement_rows(results: Sequence[Result], progress: Progress = silent) -> Rows:
    """The same for the eye: each value is text, with its error beside it."""

    def rows() -> Iterator[list[Cell]]:
        for result, found in _measured(results, progress):
            texts = [str(quantity) if quantity else None for quantity in _quantities(found)]
            low, high = found.slope_range
            span = f"{low:.2f}-{high:.2f}" if found.slope else None
            yield [result.spectrum.source, found.status, *texts, span, _note(result, found)]

    return Rows(
        dict.fromkeys(("source", "status", *_QUANTITIES, "slope_range", "note"), str), rows()
    )


def _measured(
    results: Sequence[Result], progress: Progress
) -> Iterator[tuple[Result, Measurements]]:
    for done, result in enumerate(results):
        progress("Measuring", done, len(results))
        yield result, measure(result)


def _quantities(found: Measurements) -> list[Measured | None]:
    """In the order of `_QUANTITIES`."""
    quantities = [found.slope]
    for name in BANDS:
        band = found.bands.get(name)
        quantities += [band.centre, band.depth] if band else [None, None]
    return [*quantities, found.area_ratio]


def _note(result: Result, found: Measurements) -> str:
    """Why values are missing, and then what reading the file inferred."""
    return "; ".join(filter(None, (found.note, *result.spectrum.notes)))


def spectrum_rows(results: Sequence[Result]) -> Rows:
    """Each spectrum as its model saw it: one row for each channel that was measured.

    A spectrum that is no reflectance, or that has no such channel, gets one row that says why.
    Those rows come last, so that the table starts with numbers and can be read as spectra.
    """

    def rows() -> Iterator[list[Cell]]:
        refused: list[list[Cell]] = []
        for model, run in groupby(results, lambda result: result.model):
            own = list(run)
            found = model.card.grid.resample([result.seen for result in own])
            for result, values, errors in zip(own, found.values, found.errors, strict=True):
                points = np.column_stack([model.wavelengths, values, errors])[np.isfinite(errors)]
                if not is_reflectance(result) or not len(points):
                    refused.append([*_identity(result), None, None, None, "refused", result.note])
                    continue
                for point in points.round(6).tolist():
                    yield [*_identity(result), *point, "ok", "; ".join(result.remarks)]
        yield from refused

    numbers = dict.fromkeys(("wavelength", "reflectance", "error"), float)
    return Rows(_IDENTITY | numbers | _OUTCOME, rows())


def _number(value: float, digits: int) -> float | None:
    return round(float(value), digits) if np.isfinite(value) else None
