"""A workspace as one file: a zip archive of `workspace.json` and two arrays of points."""

import json
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import isnan, nan
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from asterview.analysis.rotation.phases import Spin
from asterview.catalog.parameters import tabled_values
from asterview.classification.model import model_folders
from asterview.classification.taxonomy import CLASS_NAME_PATTERN
from asterview.errors import AsterViewError, cause_of
from asterview.folders import written_atomically
from asterview.progress import Progress, silent
from asterview.readers import File, ReadOptions, limits
from asterview.readers.files import Folder
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.edits import with_unsmoothed
from asterview.spectra.parameters import STORED
from asterview.spectra.spectrum import NO_PARAMETERS, Instrument, Quality, Spectrum
from asterview.spectra.times import parse_time
from asterview.workspace.entries import INFERRED, Entry
from asterview.workspace.loading import Choices

FORMAT = 1
_INDEX, _POINTS, _QUALITY = "workspace.json", "points.f8", "quality.u1"

_Count = Annotated[int, Field(ge=0)]


class _StoredSpectrum(NamedTuple):
    """Stored as a list, which keeps a whole catalogue quick to read."""

    points: _Count
    source: str
    instrument: Instrument
    number: _Count | None
    name: str
    time: str | None
    parameters: dict[str, float | None]
    notes: tuple[str, ...]
    flux_unit: str
    airmass: float | None
    phase_angle: float | None
    anchor: float | None


# As read and as edited, by position; file; label; group; the options that it was read with; and
# the tables' parameters that its result used.
_StoredEntry = tuple[_Count, _Count, _Count | None, str, str, ReadOptions | None, dict[str, float]]


class _Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: Literal[1]
    choices: Choices
    spins: dict[str, Spin]
    files: list[str]
    spectra: list[_StoredSpectrum]
    entries: list[_StoredEntry]
    anyway: list[_Count] = []  # The positions of the spectra that are classified anyway.
    other_releases: dict[_Count, str] = {}  # By the spectrum's position.


@dataclass(frozen=True)
class Workspace:
    """`spins` are by group."""

    entries: Sequence[Entry]
    choices: Choices = field(default_factory=Choices)
    spins: dict[str, Spin] = field(default_factory=dict)
    remarks: Sequence[str] = ()


def save_workspace(workspace: Workspace, path: Path) -> None:
    spectra: dict[Spectrum, int] = {}
    files: dict[str, int] = {}
    entries = []
    for entry in workspace.entries:
        if entry.as_read and entry.spectrum:
            places = [spectra.setdefault(s, len(spectra)) for s in (entry.as_read, entry.spectrum)]
            file = files.setdefault(entry.file.source, len(files)) if entry.file else None
            options = None if entry.options is INFERRED else entry.options
            used = entry.result.parameters if entry.result else {}
            entries.append((*places, file, entry.label, entry.group, options, used))
    index = {"format": FORMAT, "choices": workspace.choices, "spins": workspace.spins}
    stored = {
        **index,
        "files": list(map(_storable, files)),
        "entries": entries,
        "spectra": list(map(_row, spectra)),
        "anyway": [position for spectrum, position in spectra.items() if spectrum.anyway],
        "other_releases": {n: s.other_release for s, n in spectra.items() if s.other_release},
    }
    points = [x for s in spectra for x in (s.wavelength, s.reflectance, s.error)]
    try:
        with (
            written_atomically(path.resolve()) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(_INDEX, to_json(stored, inf_nan_mode="null"))
            archive.writestr(
                _POINTS, b"".join([x.astype("<f8", copy=False).tobytes() for x in points])
            )
            archive.writestr(_QUALITY, b"".join([s.quality.tobytes() for s in spectra]))
    except OSError as error:
        raise AsterViewError(f"{path} was not saved: {cause_of(error)}") from error


def _row(s: Spectrum) -> tuple[object, ...]:
    who = s.asteroid.number, s.asteroid.name, s.time and s.time.isoformat()
    return (
        *(len(s.wavelength), _storable(s.source), s.instrument, *who, dict(s.parameters)),
        *(s.notes, s.flux_unit, s.airmass, s.phase_angle, s.anchor),
    )


def _storable(path: str) -> str:
    """A file's name need not be valid text."""
    return path if path.isascii() else path.encode(errors="backslashreplace").decode()


def open_workspace(path: Path, progress: Progress = silent) -> Workspace:
    """The spectra are classified afresh. The file is only ever read."""
    progress("Opening", 0, 0)
    try:
        stored, spectra = _read(path)
        # With no folder they count as the user's own work: the files may be gone.
        files = [File(name, Folder().file(Path(name)).load) for name in stored.files]
        entries = [
            Entry(
                None if file is None else files[file],
                spectra[as_read],
                with_unsmoothed(spectra[edited], spectra[as_read]),
                options=options or INFERRED,
                label=label if re.fullmatch(CLASS_NAME_PATTERN, label) else "",
                group=group,
            )
            for as_read, edited, file, label, group, options, _ in stored.entries
        ]
    except OSError as error:
        raise AsterViewError(f"{path}: {cause_of(error)}") from error
    except (
        *(EOFError, LookupError, RuntimeError, TypeError, ValueError),
        *(zipfile.BadZipFile, zlib.error),
    ) as error:
        raise AsterViewError(f"{path} is damaged, or is no AsterView workspace") from error
    _restore_parameters(entries, [row[-1] for row in stored.entries])
    choices, remarks = stored.choices, []
    if choices.model and choices.model not in model_folders():
        remarks.append(f"its model {choices.model} is not on this computer")
        choices = replace(choices, model=None)
    results = choices.classify([entry.spectrum for entry in entries if entry.spectrum], progress)
    for entry, result in zip(entries, results, strict=True):
        entry.result = result
    return Workspace(entries, choices, stored.spins, remarks)


def _read(path: Path) -> tuple[_Stored, list[Spectrum]]:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_ARCHIVE_BYTES:
            raise AsterViewError(
                f"{path} unpacks to over {limits.gigabytes(limits.MAX_ARCHIVE_BYTES)}"
            )
        index = archive.read(_INDEX)
        try:
            stored = _Stored.model_validate_json(index)
        except ValidationError:
            if json.loads(index)["format"] > FORMAT:
                raise AsterViewError(f"{path} needs a newer version of AsterView") from None
            raise
        points = np.frombuffer(archive.read(_POINTS), "<f8")
        quality = np.frombuffer(archive.read(_QUALITY), np.uint8)
    whole = len(points) == 3 * len(quality) == 3 * sum(row.points for row in stored.spectra)
    if not whole or quality.max(initial=0) >= len(Quality):
        raise ValueError
    spectra, start = [], 0
    for row in stored.spectra:
        stop = start + row.points
        x, y, errors = points[3 * start : 3 * stop].reshape(3, -1)
        values = {k: nan if v is None else v for k, v in row.parameters.items() if k in STORED}
        spectra.append(
            Spectrum(
                x, y, errors, quality[start:stop], row.source, row.instrument,
                Asteroid(row.number, row.name), parse_time(row.time) if row.time else None,
                values or NO_PARAMETERS, row.notes, row.flux_unit,
                row.airmass or nan, nan if row.phase_angle is None else row.phase_angle,
                row.anchor or nan,
            )
        )  # fmt: skip
        start = stop
    for position in stored.anyway:
        spectra[position] = replace(spectra[position], anyway=True)
    for position, release in stored.other_releases.items():
        spectra[position] = replace(spectra[position], other_release=release)
    return stored, spectra


def _restore_parameters(entries: Sequence[Entry], used: Sequence[dict[str, float]]) -> None:
    """Where this computer's tables lack a value that a result used, it goes with the spectrum."""
    rows = [row for row, values in enumerate(used) if values]
    keys = [key for key in STORED if any(key in used[row] for row in rows)]
    tabled = tabled_values([entries[row].asteroid for row in rows], keys).tolist()
    for row, held in zip(rows, tabled, strict=True):
        entry, values = entries[row], used[row]
        assert entry.as_read and entry.spectrum
        lacking = {
            key: values[key]
            for key, value in zip(keys, held, strict=True)
            if key in values and isnan(value) and key not in entry.spectrum.parameters
        }
        if lacking:
            edited = entry.spectrum is not entry.as_read
            entry.as_read = replace(
                entry.as_read, parameters={**lacking, **entry.as_read.parameters}
            )
            entry.spectrum = (
                replace(entry.spectrum, parameters={**lacking, **entry.spectrum.parameters})
                if edited
                else entry.as_read
            )
