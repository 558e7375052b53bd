"""Published classes, from the tables of the surveys."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from asterview.spectra.asteroid import Asteroid, designation, tidy_name


@dataclass(frozen=True)
class Label:
    """`text` is the class as published. `file` names the spectrum, where it is for just one."""

    asteroid: Asteroid
    scheme: str
    text: str
    provisional: str = ""
    file: str = ""


# Byte ranges from the table's PDS label.
_TAXONOMY_COLUMNS = {
    "Tholen": slice(37, 43),
    "Bus": slice(80, 83),
    "S3OS2": slice(92, 95),
    "Bus-DeMeo": slice(96, 99),
}


def read_taxonomy(path: Path) -> Iterator[Label]:
    return _pds_labels(path, _TAXONOMY_COLUMNS)


def read_demeo(path: Path) -> Iterator[Label]:
    return _pds_labels(path, {"Bus-DeMeo": slice(37, 40)})


def read_binzel(path: Path) -> Iterator[Label]:
    for line in _lines(path):
        identity, text = line.split()
        yield Label(Asteroid.parse(identity), "Binzel", text)


def read_marsset(path: Path) -> Iterator[Label]:
    for line in _lines(path):
        file = line[:32].strip()
        if file.endswith(".txt") and " " not in file:
            provisional = designation(line[40:50].strip()) or ""
            number = int(line[33:39].strip() or 0) or None
            asteroid = Asteroid(number, line[51:64].strip() or provisional)
            yield Label(asteroid, "Marsset", line[123:129].strip(), provisional, file)


def read_mahlke(path: Path) -> Iterator[Label]:
    for row in csv.DictReader(_lines(path)):
        asteroid = Asteroid(int(float(row["number"] or 0)) or None, tidy_name(row["name"]))
        yield Label(asteroid, "Mahlke", row["class_"], designation(row["name"]) or "")


def read_numbered_designations(path: Path) -> set[Asteroid]:
    """The designations in an observation log, with the numbers that they have since been given."""
    return {
        Asteroid(int(float(row["number"])), name)
        for row in csv.DictReader(_lines(path))
        if row["number"] and (name := designation(row["name"]))
    }


def _pds_labels(path: Path, columns: dict[str, slice]) -> Iterator[Label]:
    for line in _lines(path):
        provisional = designation(line[26:36].strip()) or ""
        asteroid = Asteroid(int(line[:7]) or None, line[8:25].strip(" -") or provisional)
        for scheme, where in columns.items():
            if text := line[where].strip(" -*"):
                yield Label(asteroid, scheme, text, provisional)


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line.strip()]
