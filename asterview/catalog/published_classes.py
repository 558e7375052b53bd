"""Published classes, from the tables of the surveys."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from asterview.catalog import marsset_table
from asterview.spectra.asteroid import Asteroid, designation, tidy_name


@dataclass(frozen=True)
class Label:
    """One class in a survey's table: its `text` as published, and any one spectrum's `file`."""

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
_PDS_NUMBER = slice(0, 7)
_PDS_NAME = slice(8, 25)
_PDS_DESIGNATION = slice(26, 36)
_CLASS_BEFORE_DATE = re.compile(r" ([A-Z][a-z:]*) +\d{4}-\d\d-\d\d")


def read_taxonomy(data: bytes) -> Iterator[Label]:
    """Read the PDS's Asteroid Taxonomy table, which has four surveys' classes."""
    for line in _lines(data):
        asteroid, provisional = _pds_asteroid(line)
        for scheme, where in _TAXONOMY_COLUMNS.items():
            text = line[where].strip(" -*")
            if text:
                yield Label(asteroid, scheme, text, provisional)


def read_demeo(data: bytes) -> Iterator[Label]:
    """Read the classes of DeMeo et al. 2009.

    Some copies have lost their columns' alignment, so a class is the word before the date.
    """
    for line in _lines(data):
        asteroid, provisional = _pds_asteroid(line)
        found = _CLASS_BEFORE_DATE.search(line)
        if found:
            yield Label(asteroid, "Bus-DeMeo", found[1], provisional)


def read_binzel(data: bytes) -> Iterator[Label]:
    """Read the classes of Binzel et al. 2019."""
    for line in _lines(data):
        identity, text = line.split()
        yield Label(Asteroid.parse(identity), "Binzel", text)


def read_marsset(data: bytes) -> Iterator[Label]:
    """Read table 7 of Marsset et al. 2022, which has a class for each file."""
    for line in _lines(data):
        if file := marsset_table.file_in(line):
            provisional = designation(line[marsset_table.DESIGNATION].strip()) or ""
            number = int(line[marsset_table.NUMBER].strip() or 0) or None
            asteroid = Asteroid(number, line[marsset_table.NAME].strip() or provisional)
            yield Label(asteroid, "Marsset", line[marsset_table.CLASS].strip(), provisional, file)


def read_mahlke(data: bytes) -> Iterator[Label]:
    """Read the classes of Mahlke et al. 2022."""
    for row in csv.DictReader(_lines(data)):
        asteroid = Asteroid(int(float(row["number"] or 0)) or None, tidy_name(row["name"]))
        yield Label(asteroid, "Mahlke", row["class_"], designation(row["name"]) or "")


def _pds_asteroid(line: str) -> tuple[Asteroid, str]:
    """Return the asteroid of a row in a PDS table, and its provisional designation."""
    provisional = designation(line[_PDS_DESIGNATION].strip()) or ""
    name = line[_PDS_NAME].strip(" -") or provisional
    return Asteroid(int(line[_PDS_NUMBER]) or None, name), provisional


def _lines(data: bytes) -> list[str]:
    return [line for line in data.decode("utf-8-sig").splitlines() if line.strip()]
