"""When and how each file of a survey was observed, as the survey's tables list it.

Each reader takes the files of one data set's archive, or its one file.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from math import nan

from asterview.catalog import marsset_table
from asterview.readers.files import File
from asterview.spectra.times import parse_time, without_false_midnight


@dataclass(frozen=True)
class Observation:
    """The middle of one file's exposures, where a table gives both ends, and its geometry."""

    file: str
    time: date | None = None
    airmass: float = nan
    phase_angle: float = nan


# The positions of the file, the start, the end, the airmass and the phase angle.
_MITHNEOS_COLUMNS = (3, 4, 5, 10, 14)
_PRIMASS_COLUMNS = (0, 13, 14, 17, 19)
# The end of the file names of each survey that the SMASS log has.
_SMASS_SUFFIXES = {"Xu+ 1995": "[1]", "Bus and Binzel 2002": "[2]"}
_HIGHEST_AIRMASS = 40  # At the horizon.


def read_mithneos(files: Sequence[File]) -> Iterator[Observation]:
    """Read the tables of observational parameters in the PDS's MITHNEOS bundle."""
    return _listed(files, "observationalparameters", _MITHNEOS_COLUMNS)


def read_primass(files: Sequence[File]) -> Iterator[Observation]:
    """Read the collection table of PRIMASS-L."""
    return _listed(files, "primassl_visible_spectral_data", _PRIMASS_COLUMNS)


def read_marsset(files: Sequence[File]) -> Iterator[Observation]:
    """Read table 7 of Marsset et al. 2022."""
    for line in _lines(files[0]):
        if file := marsset_table.file_in(line):
            start, end = line[marsset_table.START], line[marsset_table.END]
            first, last = (_airmass(line[where]) for where in marsset_table.AIRMASSES)
            phase_angle = _phase_angle(line[marsset_table.PHASE_ANGLE])
            yield Observation(file, _middle(start, end), (first + last) / 2, phase_angle)


def read_obslog(files: Sequence[File]) -> Iterator[Observation]:
    """Read a log of SMASS or MITHNEOS. A file that joins several nights gets no time."""
    times: dict[str, set[date | None]] = defaultdict(set)
    for row in csv.DictReader(_lines(files[0]), restval=""):
        if "url" in row:
            file = row["url"].rpartition("/")[2]
        elif row.get("shortbib") in _SMASS_SUFFIXES and row["number"]:
            file = f"a{int(float(row['number'])):06}.{_SMASS_SUFFIXES[row['shortbib']]}"
        else:
            continue
        for text in row.get("date_obs", "").split(","):
            times[file].add(without_false_midnight(parse_time(text)))
    for file, own in times.items():
        if len(own) > 1:
            own = {time.date() if isinstance(time, datetime) else time for time in own}
        if len(own) == 1 and None not in own:
            yield Observation(file, own.pop())


def _listed(files: Sequence[File], prefix: str, columns: Sequence[int]) -> Iterator[Observation]:
    for table in files:
        if table.name.lower().startswith(prefix) and table.suffix == ".csv":
            for row in csv.reader(_lines(table)):
                if len(row) > max(columns):
                    file, start, end, airmass, phase_angle = (row[place] for place in columns)
                    name = file.strip().rpartition("/")[2]
                    time = _middle(start, end)
                    yield Observation(name, time, _airmass(airmass), _phase_angle(phase_angle))


def _lines(file: File) -> list[str]:
    return file.read().decode("utf-8-sig", errors="replace").splitlines()


def _middle(start_text: str, end_text: str) -> date | None:
    """Return the middle of an observation, or its start if the end is not in the same night."""
    start = without_false_midnight(parse_time(start_text))
    end = parse_time(end_text)
    if isinstance(start, datetime) and isinstance(end, datetime) and (end - start).days == 0:
        return start + (end - start) / 2
    return start


def _airmass(text: str) -> float:
    return _between(text, 1, _HIGHEST_AIRMASS)


def _phase_angle(text: str) -> float:
    return _between(text, 0, 180)


def _between(text: str, low: float, high: float) -> float:
    try:
        value = float(text)
    except ValueError:
        return nan
    return value if low <= value <= high else nan
