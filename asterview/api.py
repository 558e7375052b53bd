"""The Python interface. `asterview` itself offers these names."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from asterview.classification.classifier import classify_spectra
from asterview.classification.explanation import explain
from asterview.classification.model import Model, load_model, model_folders
from asterview.classification.result import Result
from asterview.errors import AsterViewError, ReadError
from asterview.readers import File, Input, ReadOptions, read_inputs
from asterview.readers.building import build_spectra
from asterview.readers.table import Column, Table
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Spectrum
from asterview.workspace import export

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "AsterViewError",
    "Asteroid",
    "Model",
    "Result",
    "Spectrum",
    "classify",
    "explain",
    "from_arrays",
    "models",
    "read",
    "to_frame",
]


def read(
    inputs: Input | Iterable[Input],
    *,
    columns: Sequence[str | int] = (),
    unit: str = "",
    keep_outliers: bool = False,
) -> list[Spectrum]:
    """Read files, folders and archives. Raise `ReadError`, naming each file that failed."""
    given = [inputs] if isinstance(inputs, str | os.PathLike | File) else inputs
    reading = read_inputs(given, ReadOptions(tuple(map(str, columns)), unit, keep_outliers))
    if reading.problems:
        raise ReadError("\n".join(map(str, reading.problems)))
    return reading.spectra


def from_arrays(
    wavelength: ArrayLike,
    reflectance: ArrayLike,
    error: ArrayLike | None = None,
    *,
    unit: str = "",
    asteroid: str | int = "",
    time: date | None = None,
) -> Spectrum:
    """Make a spectrum, sorted and masked as it would be if it came from a file."""
    arrays = {"wavelength": wavelength, "reflectance": reflectance, "error": error}
    columns = [Column(k, np.array(a, dtype=np.float64)) for k, a in arrays.items() if a is not None]
    if any(column.values.shape != (columns[0].values.size,) for column in columns):
        raise ReadError("the arrays must have one dimension, and the same length")
    file = File.from_text("", "arrays")
    spectrum = next(build_spectra(file, Table(columns), ReadOptions(unit=unit)))
    return replace(spectrum, asteroid=Asteroid.parse(str(asteroid)), time=time)


def classify(
    inputs: Spectrum | Input | Iterable[Spectrum | Input],
    *,
    model: str | None = None,
    parameters: bool = True,
) -> list[Result]:
    """One result for each spectrum, in the order given. Paths are read first."""
    given = [inputs] if isinstance(inputs, Spectrum | str | os.PathLike | File) else inputs
    spectra: list[Spectrum] = []
    for item in given:
        spectra += [item] if isinstance(item, Spectrum) else read(item)
    return classify_spectra(spectra, model, parameters)


def models() -> list[Model]:
    """The shipped models, and then the user's."""
    return [load_model(name) for name in model_folders()]


def to_frame(results: Sequence[Result]) -> "pd.DataFrame":
    """The table that `asterview classify` prints."""
    import pandas as pd

    frame = pd.DataFrame(export.rows(results), columns=export.COLUMNS)
    chances = [name for name in export.COLUMNS if name.startswith(("p_", "probability"))]
    return frame.astype({"number": "Int64"} | dict.fromkeys(chances, "float64"))
