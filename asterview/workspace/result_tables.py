"""Results, measurements, phases and resampled spectra as rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from asterview import __version__
from asterview.analysis.bands import BANDS
from asterview.analysis.measurements import Measured, Measurements
from asterview.classification.result import Result
from asterview.classification.taxonomy import LETTERS
from asterview.progress import Progress, silent
from asterview.spectra.times import format_time
from asterview.workspace.result_measurements import is_reflectance, measure
from asterview.workspace.table_formats import Cell, Rows

if TYPE_CHECKING:
    from asterview.workspace.rotation_series import Rotation

_IDENTITY = {"source": str, "number": int, "name": str}
VERDICT_COLUMNS = {
    **_IDENTITY,
    **dict.fromkeys(("model", "taxonomy", "status", "class"), str),
    "probability": float,
    **dict.fromkeys(("subclass", "group", "parameters", "note"), str),
}
_CHANCES = {f"p_{letter}": float for letter in LETTERS}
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
_DIGITS = 4


def result_rows(results: Sequence[Result]) -> Rows:
    return Rows(VERDICT_COLUMNS | _CHANCES | _PROVENANCE, map(_result_row, results))


def _result_row(result: Result) -> list[Cell]:
    refused, model = result.status == "refused", result.model
    rounded = [] if refused else result.class_probabilities.round(_DIGITS).tolist()
    chances = dict(zip(model.classes, rounded, strict=False))
    return [
        *_identity(result),
        *(model.name, model.card.taxonomy, result.status, result.class_),
        chances.get(result.class_),
        *(result.subclass, result.group, " ".join(result.parameters), result.note),
        *map(chances.get, LETTERS),
        *(format_time(result.spectrum.time), model.version, __version__),
    ]


def _identity(result: Result) -> list[Cell]:
    spectrum = result.spectrum
    return [spectrum.source, spectrum.asteroid.number, spectrum.asteroid.name]


def phase_rows(rotations: Sequence["Rotation"]) -> Rows:
    def rows(rotation: "Rotation") -> Iterator[list[Cell]]:
        series, phases = rotation.series, rotation.phases
        columns = [series.days, phases.values.round(6) % 1, phases.errors, series.light_minutes]
        columns += [series.conditions.airmass, series.conditions.phase_angle]
        for result, numbers in zip(series.results, np.transpose(columns), strict=True):
            spin = rotation.spin.period, _number(phases.epoch, 7)
            yield [*_result_row(result), *(_number(number, 6) for number in numbers), *spin]

    all_rows = (row for rotation in rotations for row in rows(rotation))
    return Rows({**result_rows([]).columns, **_PHASES}, all_rows)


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
