"""Published classes, from the tables of the surveys."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass

from asterview.spectra.asteroid import Asteroid, designation, tidy_name


@dataclass(frozen=True)
class Label:
    """`text` is the class as published. `file` names the spectrum, where it is for just one."""

    asteroid: Asteroid
    scheme: str
    text: str
    provisional: str = ""
    file: str = ""
    reference: str = ""


REFERENCES = {
    "Tholen": "Tholen 1984, 1989",
    "Bus": "Bus & Binzel 2002",
    "S3OS2": "Lazzaro et al. 2004",
    "Bus-DeMeo": "DeMeo et al. 2009",
    "Binzel": "Binzel et al. 2019, in an unchecked transcription",
    "Marsset": "Marsset et al. 2022",
    "Mahlke": "Mahlke et al. 2022",
}
"""By scheme: one survey's classes in one taxonomy."""
TAXONOMIES = {"S3OS2": "Bus", "Binzel": "Bus-DeMeo", "Marsset": "Bus-DeMeo"}
"""Of the schemes that are not named after theirs."""

# Byte ranges from the table's PDS label.
_TAXONOMY_COLUMNS = {
    "Tholen": slice(37, 43),
    "Bus": slice(80, 83),
    "S3OS2": slice(92, 95),
    "Bus-DeMeo": slice(96, 99),
}


def read_taxonomy(data: bytes) -> Iterator[Label]:
    return _pds_labels(data, _TAXONOMY_COLUMNS)


def read_demeo(data: bytes) -> Iterator[Label]:
    return _pds_labels(data, {"Bus-DeMeo": slice(37, 40)})


def read_binzel(data: bytes) -> Iterator[Label]:
    for line in _lines(data):
        identity, text = line.split()
        yield Label(Asteroid.parse(identity), "Binzel", text)


def read_marsset(data: bytes) -> Iterator[Label]:
    for line in _lines(data):
        file = line[:32].strip()
        if file.endswith(".txt") and " " not in file:
            provisional = designation(line[40:50].strip()) or ""
            number = int(line[33:39].strip() or 0) or None
            asteroid = Asteroid(number, line[51:64].strip() or provisional)
            yield Label(asteroid, "Marsset", line[123:129].strip(), provisional, file)


def read_mahlke(data: bytes) -> Iterator[Label]:
    for row in csv.DictReader(_lines(data)):
        asteroid = Asteroid(int(float(row["number"] or 0)) or None, tidy_name(row["name"]))
        yield Label(asteroid, "Mahlke", row["class_"], designation(row["name"]) or "")


def _pds_labels(data: bytes, columns: dict[str, slice]) -> Iterator[Label]:
    for line in _lines(data):
        provisional = designation(line[26:36].strip()) or ""
        asteroid = Asteroid(int(line[:7]) or None, line[8:25].strip(" -") or provisional)
        for scheme, where in columns.items():
            if text := line[where].strip(" -*"):
                yield Label(asteroid, scheme, text, provisional)


def _lines(data: bytes) -> list[str]:
    return [line for line in data.decode("utf-8-sig").splitlines() if line.strip()]
