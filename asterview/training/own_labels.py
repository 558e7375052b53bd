"""Spectra that the user has labelled, in the window or in a table."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from asterview.catalog.names import checked, identified
from asterview.catalog.search import search
from asterview.classification.model_choice import suitable_kind
from asterview.classification.taxonomy import known_class
from asterview.errors import AsterViewError, DataError
from asterview.readers import read_inputs
from asterview.readers.files import Folder
from asterview.readers.formats.text_rows import open_text
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.spectrum import Spectrum
from asterview.training.plan import Plan

_ARRAYS = ("wavelength", "reflectance", "error", "quality")
_HEADINGS = {
    "class": ("class", "label", "type"),
    "file": ("file", "path", "source", "spectrum"),
    "asteroid": ("asteroid", "object", "number", "name"),
}


@dataclass(frozen=True)
class Labelled:
    spectrum: Spectrum
    label: str

    def as_json(self) -> dict[str, Any]:
        s = self.spectrum
        plain = {"source": s.source, "instrument": s.instrument, "parameters": dict(s.parameters)}
        arrays = {name: getattr(s, name).tolist() for name in _ARRAYS}
        asteroid = [s.asteroid.number, s.asteroid.name]
        return {"label": self.label, "plain": plain, "arrays": arrays, "asteroid": asteroid}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Labelled":
        *points, quality = (np.array(stored["arrays"][name]) for name in _ARRAYS)
        wavelength, reflectance, error = points
        spectrum = Spectrum(wavelength, reflectance, error, quality.astype("u1"), **stored["plain"])
        return cls(spectrum.of(Asteroid(*stored["asteroid"])), stored["label"])


def own_labels(plan: Plan) -> list[Labelled]:
    found = [Labelled.from_json(stored) for stored in plan.labelled]
    if plan.labels_file:
        try:
            found += _read_table(Path(plan.labels_file), plan)
        except (AsterViewError, csv.Error) as error:
            raise DataError(f"{plan.labels_file}: {error}") from error
    # A spectrum of an unknown object is an asteroid of its own, for the folds.
    return [
        replace(one, spectrum=one.spectrum.of(Asteroid(None, f"own spectrum {position}")))
        if not one.spectrum.asteroid.key
        else one
        for position, one in enumerate(found, 1)
    ]


def _read_table(path: Path, plan: Plan) -> Iterator[Labelled]:
    rows = _rows(open_text(Folder(path.parent).file(path).read()).read())
    if not rows:
        raise DataError("it lists no spectra")
    for line, row in rows.items():
        try:
            label = known_class(row.get("class", ""))
            spectra = _spectra(row, path.parent)
            if not (suited := [s for s in spectra if suitable_kind(s) == plan.kind]):
                raise DataError(f"it gives no spectrum for the {plan.kind} model")
            if len({s.asteroid.key for s in suited}) > 1:
                raise DataError("it gives spectra of several asteroids: say which is meant")
        except AsterViewError as error:
            raise DataError(f"line {line}: {error}") from error
        yield from (Labelled(spectrum, label) for spectrum in suited)


def _rows(text: str) -> dict[int, dict[str, str]]:
    """By line. The heading is the first line that has a column of classes."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator)
        for cells in reader:
            headings = [cell.strip("# ").lower() for cell in cells]
            columns = {
                role: headings.index(name)
                for role, names in _HEADINGS.items()
                for name in reversed(names)
                if name in headings
            }
            if "class" in columns and len(columns) > 1:
                return {
                    line: {r: row[c].strip() for r, c in columns.items() if c < len(row)}
                    for line, row in enumerate(reader, reader.line_num + 1)
                    if "".join(row).strip() and not row[0].startswith("#")
                }
    raise DataError("it needs a heading with `class`, and `file` or `asteroid`")


def _spectra(row: dict[str, str], folder: Path) -> list[Spectrum]:
    named = re.sub(r"^(\d+),0$", r"\1", row.get("asteroid", ""))  # A decimal comma: 433,0.
    if not row.get("file"):
        outcome = search([named], offline=True)
        if outcome.problems:
            raise next(iter(outcome.problems.values()))
        return [s for found in outcome.found for s in found.spectra if not s.other_release]
    reading = read_inputs([folder / row["file"]])
    if reading.problems:
        raise DataError(str(reading.problems[0]))
    spectra = identified(reading.spectra)
    if not named:
        return list(spectra)
    verdict = checked(named)
    if verdict.is_contradicted:
        raise DataError(verdict.note)
    meant = verdict.asteroid
    if len({s.asteroid.key for s in spectra}) == 1:
        return [spectrum.of(meant) for spectrum in spectra]
    return [spectrum for spectrum in spectra if spectrum.asteroid.key == meant.key]
