"""Results, measurements, phases and resampled spectra as rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from asterview import __version__
from asterview.classification.result import Result
from asterview.classification.taxonomy import LETTERS
from asterview.progress import Progress, silent
from asterview.spectra.measurements import BANDS, Measured, measure
from asterview.spectra.times import format_time
from asterview.workspace.tables import Cell, Rows

if TYPE_CHECKING:
    from asterview.workspace.series import Rotation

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
    parts = ("centre", "depth")
    names = ["slope", *(f"band_{band}_{part}" for band in BANDS for part in parts), "area_ratio"]
    columns = [column for name in names for column in (name, f"{name}_error")]
    columns += ["slope_from", "slope_to", "slope_anchor"]

    def rows() -> Iterator[list[Cell]]:
        for done, result in enumerate(results):
            progress("Measuring", done, len(results))
            found = measure(result.spectrum)
            bands = (getattr(found.bands.get(band), part, None) for band in BANDS for part in parts)
            values = [
                x or Measured(np.nan, np.nan) for x in (found.slope, *bands, found.area_ratio)
            ]
            numbers = [number for x in values for number in (x.value, x.error)]
            numbers += [*found.slope_range, found.anchor]
            yield [*_identity(result), *(_number(number, 5) for number in numbers)]

    return Rows(_IDENTITY | dict.fromkeys(columns, float), rows())


def spectrum_rows(results: Sequence[Result]) -> Rows:
    """Each spectrum as its model saw it: one row for each channel that was measured."""

    def rows() -> Iterator[list[Cell]]:
        for model, run in groupby(results, lambda result: result.model):
            own = list(run)
            found = model.card.grid.resample([result.spectrum for result in own])
            for result, values, errors in zip(own, found.values, found.errors, strict=True):
                points = np.column_stack([model.wavelengths, values, errors])[np.isfinite(errors)]
                yield from ([*_identity(result), *point] for point in points.round(6).tolist())

    return Rows(_IDENTITY | dict.fromkeys(("wavelength", "reflectance", "error"), float), rows())


def _number(value: float, digits: int) -> float | None:
    return round(float(value), digits) if np.isfinite(value) else None
