"""Which asteroid was observed, from a header or from a conventional file name."""

import re
from collections.abc import Mapping

from asterview.spectra.asteroid import Asteroid, designation, tidy_name

_OBJECT_KEYS = (
    "OBJECT",
    "TARGET_NAME",
    "TARGET",
    "TARGNAME",
    "OBJNAME",
    "ASTEROID",
    "ASTEROID NAME",
    "OBJECT NAME",
    "TARGET NAME",
)
_M4AST_OBJECT = "ASTEROID DESIGNATIONS"

_PROVISIONAL = r"(?P<provisional>(?:19|20)\d\d[ _]?[a-z]{2}\d{0,3})"
_FILE_NAMES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"a(?P<number>\d{6})(?!\d)",  # MIT: a000433.sp223.txt
        rf"(?:au)?{_PROVISIONAL}(?:(?:vis)?ir\d|avg)?(?:[._ -]|$)",  # au1997CZ5.[2]
        r"(?P<number>\d{1,6})_(?:\d{8}|\d{6}t\d{6})[._]",  # 433_20020817.csv
        r"(?P<number>\d{5})_\d{4}(?:[a-z]{2})?\.",  # S3OS2: 06297_1988.tab
        r"\(?(?P<number>0\d{4,5}|[1-9]\d{0,5})\)?[._ -]?(?P<name>[a-z]{2,}(?:_[a-z]{3,})?)[._ -]",
    )
]
_NOT_NAMES = re.compile(
    r"(spec|refl|night|final|copy)\w*|data?|test|raw|red|avg|obs|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|run|vis|n?ir|txt|csv|tsv|tab|fits?|xlsx",
    re.I,
)
_YEAR_OR_DAY = re.compile(r"(199|20[0-4])\d|[12]\d(0[1-9]|1[0-2])[0-3]\d")  # 2023_Apophis.txt


def find_asteroid(header: Mapping[str, str], file_name: str) -> Asteroid:
    from_name = _asteroid_in_name(file_name)
    stated = _asteroid_in_header(header)
    if not stated.key:
        return from_name
    if stated.number is None and from_name.name.lower() in ("", stated.name.lower()):
        return Asteroid(from_name.number, stated.name)
    return stated


def _asteroid_in_header(header: Mapping[str, str]) -> Asteroid:
    for key, value in header.items():
        if key.startswith(_M4AST_OBJECT):
            number, *names = (part.strip(" -") for part in value.split(","))
            name = next(filter(None, names), "")
            return Asteroid(Asteroid.parse(number).number, tidy_name(name))
    return Asteroid.parse(next((header[key] for key in _OBJECT_KEYS if header.get(key)), ""))


def _asteroid_in_name(file_name: str) -> Asteroid:
    for pattern in _FILE_NAMES:
        if match := pattern.match(file_name):
            found = match.groupdict()
            if provisional := found.get("provisional"):
                return Asteroid(None, designation(provisional) or "")
            name = found.get("name") or ""
            if not _NOT_NAMES.fullmatch(name):
                is_date = name and _YEAR_OR_DAY.fullmatch(found["number"])
                number = 0 if is_date else int(found["number"])
                return Asteroid(number or None, tidy_name(name.replace("_", "-")))
    return Asteroid()
