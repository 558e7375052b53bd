"""Names, orbits and physical data from JPL's Small-Body Database."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatch
from typing import Any

import pandas as pd
from astroquery.jplsbdb import SBDB

from asterview.catalog.contents import SBDB_SCHEMES, Contents
from asterview.catalog.parameter_tables import SBDB_FIELDS, sbdb_table, split_full_name
from asterview.catalog.queries import COMET
from asterview.catalog.services.complaints import complaint_in
from asterview.catalog.services.http import Service
from asterview.errors import SearchError, ServiceError
from asterview.settings import Settings
from asterview.spectra.asteroid import Asteroid, designation, folded, in_ascii

SERVICE = "JPL's Small-Body Database"
BATCH = 100
"""Asteroids in one request, whose filter may have 2,048 characters."""
FIELDS = ["full_name", *SBDB_FIELDS, *SBDB_SCHEMES]
_MOST_CHOICES = 20


def fetch_one(asteroid: Asteroid, settings: Settings, waiting: Callable[[], None]) -> Contents:
    """Return JPL's record of one asteroid.

    Raises
    ------
    SearchError
        For an object that is unknown, ambiguous or a comet.
    """
    service = Service(SERVICE, settings.timeout, waiting)
    is_exact = asteroid.number or COMET.fullmatch(asteroid.name)
    # astroquery only words the question: it allows no other address, and caches failures.
    query = SBDB.query_async(
        str(asteroid.number or in_ascii(asteroid.name)),
        id_type="desig" if is_exact else "search",
        phys=True,
        full_precision=True,
        alternate_id=True,
        get_query_payload=True,
    )
    with _parsed(service.ask(settings.sbdb, query).content) as reply:
        if "list" in reply:
            choices = tuple(map(_choice, reply["list"][:_MOST_CHOICES]))
            raise SearchError(f"it matches {len(reply['list'])} objects", choices)
        if "object" not in reply and "not found" in reply["message"]:
            raise SearchError(f"{SERVICE} knows no such object")
        full_name = reply["object"]["fullname"]
        if reply["object"]["kind"].startswith("c") and not asteroid.number:
            raise SearchError(f"{full_name} is a comet, not an asteroid")
        if not _is_about(asteroid, reply["object"]):
            raise service.not_as_asked(f"it is about {full_name}")
        return _record(reply, asteroid)


def _is_about(asked: Asteroid, described: dict[str, Any]) -> bool:
    number, *names = split_full_name(described["fullname"])
    if asked.number:
        return number == asked.number
    for former in described.get("des_alt") or ():
        names += map(str, former.values())
    pattern = "*".join(map(folded, asked.name.split("*")))
    return any(fnmatch(folded(name), pattern) for name in names)


def _record(reply: dict[str, Any], asked: Asteroid) -> Contents:
    """Return what a reply has of an object, which may lack an orbit or physical data."""
    elements = (reply.get("orbit") or {}).get("elements") or ()
    given = {entry["name"]: entry for entry in (*elements, *(reply.get("phys_par") or ()))}
    row = {name: given[name].get("value") for name in FIELDS if name in given}
    for name in SBDB_FIELDS.keys() & given.keys():
        row[f"sigma_{name}"] = given[name].get("sigma")
    table = sbdb_table(pd.DataFrame([{"full_name": reply["object"]["fullname"], **row}]))
    if designation(asked.name) and not asked.number:
        table["alias"] = asked.name  # An asteroid may have had several designations.
    contents = Contents.of_table(table)
    references = {}
    for field, scheme in SBDB_SCHEMES.items():
        references[scheme] = given.get(field, {}).get("ref")
    labels = [
        replace(label, reference=references[label.scheme] or label.reference)
        for label in contents.labels
    ]
    return replace(contents, labels=labels)


def fetch_many(numbers: Sequence[int], settings: Settings, waiting: Callable[[], None]) -> Contents:
    """Return JPL's records of up to `BATCH` numbered asteroids."""
    service = Service(SERVICE, settings.timeout, waiting)
    conditions = [f"pdes|EQ|{number:d}" for number in numbers]
    wanted = json.dumps({"OR": conditions}, separators=(",", ":"))
    rows, count = fetch_rows(service, settings.sbdb_query, {"sb-cdata": wanted})
    for full_name, *_ in rows:
        if split_full_name(full_name)[0] not in numbers:
            raise service.not_as_asked(f"it holds {full_name.strip()}")
    if len(rows) < count:
        raise service.cut_short()
    return Contents.of_table(sbdb_table(pd.DataFrame(rows, columns=FIELDS, dtype=object)))


def fetch_rows(
    service: Service, address: str, options: dict[str, Any]
) -> tuple[list[list[Any]], int]:
    """Return rows of `FIELDS` from the query API, and how many match in all."""
    asked = {"fields": ",".join(FIELDS), "sb-kind": "a", "full-prec": "true", **options}
    with _parsed(service.ask(address, asked).content) as reply:
        rows = reply.get("data") or []
        if rows and reply["fields"] != FIELDS:
            table = pd.DataFrame(rows, columns=reply["fields"], dtype=object)
            rows = table[["full_name"]].join(table.reindex(columns=FIELDS[1:])).to_numpy().tolist()
        if not all(len(row) == len(FIELDS) and isinstance(row[0], str) for row in rows):
            raise service.not_as_asked("its rows lack fields")
        return rows, int(reply["count"])


def _choice(match: dict[str, Any]) -> str:
    """Return text that finds this object alone."""
    number = str(match["pdes"])
    name = str(match["name"])
    if not number.isdecimal():
        return name if COMET.fullmatch(name) else number
    bare_name, _, _ = name.strip().removeprefix(number).partition("(")
    return str(Asteroid(int(number), bare_name.strip()))


@contextmanager
def _parsed(body: bytes) -> Iterator[Any]:
    """Give a reply's JSON, or raise its complaint. JPL reports some with the status 200."""
    try:
        yield json.loads(body)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        complaint = complaint_in(body) if body.lstrip().startswith(b"{") else ""
        if complaint:
            raise ServiceError(f"{SERVICE} refused the query: {complaint}") from error
        raise ServiceError(f"the reply of {SERVICE} cannot be read") from error
