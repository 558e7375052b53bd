"""An asteroid's distance from the Sun and its phase angle, from the tables and orbits held.

The indexes have neither a distance nor an orbit's epoch, so this reads the data sets' own files.
"""

import csv
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import lru_cache
from pathlib import Path, PurePosixPath

from asterview.catalog import marsset_table
from asterview.catalog.datasets import DATASETS
from asterview.catalog.held_observations import with_listed_circumstances
from asterview.catalog.held_spectra import held_spectra
from asterview.catalog.mpcorb_lines import orbit_in
from asterview.readers.files import plain_errors
from asterview.spectra.asteroid import Asteroid
from asterview.spectra.duplicates import is_copy
from asterview.spectra.orbits import Orbit
from asterview.spectra.spectrum import Spectrum
from asterview.spectra.times import julian_date, parse_time

# Each table's number, designation, file, start, distance from the Sun and phase angle.
_MITHNEOS_COLUMNS = (0, 1, 3, 4, 12, 14)
_MARSSET_BYTES = (
    marsset_table.NUMBER,
    marsset_table.DESIGNATION,
    marsset_table.FILE,
    marsset_table.START,
    marsset_table.SUN_DISTANCE,
    marsset_table.PHASE_ANGLE,
)

MOST_DAYS_FROM_EPOCH = 10 * 365
"""How far an orbit is followed without the planets' pull. See docs/preparing.md."""


@dataclass(frozen=True)
class Position:
    """A distance from the Sun in au, a phase angle in degrees, and the data set that gave them."""

    distance: float
    phase_angle: float
    source: str


@dataclass(frozen=True)
class _Logged:
    keys: tuple[str, str]
    file: str
    day: date
    position: Position


def listed_position(spectrum: Spectrum) -> Position | None:
    """Return what a survey's table lists for a spectrum's file, or for its asteroid on its day."""
    logged = [row for key in ("marsset-classes", "mithneos") for row in _log_of(key)]
    name = spectrum.short_source.rpartition(": ")[2].lower()
    when = _time_of(spectrum)
    for row in logged:
        is_that_day = when is not None and when.toordinal() == row.day.toordinal()
        is_of_asteroid = bool(spectrum.asteroid.key) and spectrum.asteroid.key in row.keys
        is_that_file = _stem(row.file) == _stem(name)
        if (is_of_asteroid and is_that_day) or (is_that_file and (is_that_day or when is None)):
            return row.position
    return None


def orbital_position(spectrum: Spectrum) -> Position | None:
    """Return where the MPC's orbit puts a spectrum's asteroid, if its epoch is near enough."""
    when = _time_of(spectrum)
    dataset = DATASETS["mpcorb"]
    if when is None or not spectrum.asteroid.key:
        return None
    if not isinstance(when, datetime):
        when = datetime.combine(when, time(12), UTC)
    for path in dataset.files():
        orbit = _orbit_in(path, path.stat().st_mtime_ns, spectrum.asteroid)
        if orbit and abs(julian_date(when) - orbit.epoch) <= MOST_DAYS_FROM_EPOCH:
            return Position(*orbit.distance_and_phase_angle(julian_date(when)), dataset.title)
    return None


def _time_of(spectrum: Spectrum) -> date | None:
    """A survey's file may have no time of its own, but the logs or a held copy may have it."""
    when = spectrum.time or with_listed_circumstances({"": [spectrum]})[""][0].time
    if when or not spectrum.asteroid.key:
        return when
    held = [one for own in held_spectra([spectrum.asteroid]).values() for one in own]
    return next((one.time for one in held if is_copy(one, spectrum)), None)


def _stem(file: str) -> str:
    """Marsset's table names some files as they are with their tails removed."""
    return file.replace(".corrected", "")


def _log_of(key: str) -> list[_Logged]:
    files = DATASETS[key].files()
    return [row for path in files for row in _logged_in(path, path.stat().st_mtime_ns, key)]


@lru_cache(maxsize=4)
def _logged_in(path: Path, modified: int, key: str) -> list[_Logged]:
    """`modified` only keeps a file that was replaced from being answered out of the cache."""
    rows = []
    with plain_errors():
        table = list(_mithneos_cells(path) if key == "mithneos" else _marsset_cells(path))
    for number, designation, file, start, distance, angle in table:
        day = parse_time(start[: len("2005-05-10")])
        with suppress(ValueError):  # A line of the table's description, or one without values.
            position = Position(float(distance), float(angle), DATASETS[key].title)
            if day and position.distance > 0 and position.phase_angle >= 0:
                name = PurePosixPath(file).name.lower()
                rows.append(_Logged((number, designation.upper()), name, day, position))
    return rows


def _marsset_cells(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("utf-8", "replace").splitlines():
        yield [line[where].strip() for where in _MARSSET_BYTES]


def _mithneos_cells(path: Path) -> Iterator[list[str]]:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if "observationalparameters" in name and name.endswith(".csv"):
                for row in csv.reader(archive.read(name).decode(errors="replace").splitlines()):
                    if len(row) > max(_MITHNEOS_COLUMNS):
                        yield [row[column].strip() for column in _MITHNEOS_COLUMNS]


@lru_cache(maxsize=64)
def _orbit_in(path: Path, modified: int, asteroid: Asteroid) -> Orbit | None:
    """`modified` is there only as part of the cache's key."""
    return orbit_in(path, asteroid)
