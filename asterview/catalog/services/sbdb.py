"""Names, orbits and physical data from JPL's Small-Body Database."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd
import requests
from astroquery.jplsbdb import SBDBClass

from asterview.catalog.contents import SBDB_SCHEMES, Contents
from asterview.catalog.parameter_tables import SBDB_FIELDS, sbdb_table
from asterview.catalog.queries import COMET
from asterview.catalog.services.http import plain_errors, refuse_web_page
from asterview.errors import SearchError, ServiceError
from asterview.settings import Settings
from asterview.spectra.asteroid import Asteroid, designation, in_ascii

SERVICE = "JPL's Small-Body Database"
BATCH = 100
"""Asteroids in one request, whose filter may have 2,048 characters."""
FIELDS = ["full_name", *SBDB_FIELDS, *SBDB_SCHEMES]
_MOST_CHOICES = 20


class _Client(SBDBClass):  # type: ignore[misc]
    """astroquery's configuration allows no other address, and its cache keeps failures."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings

    def _request(self, method: str, url: str, params: Any, **_: Any) -> requests.Response:
        with self._session as connection:
            return connection.request(  # type: ignore[no-any-return]
                method, self.settings.sbdb, params=params, timeout=self.settings.timeout
            )


def fetch_one(asteroid: Asteroid, settings: Settings) -> Contents:
    """Raises `SearchError` for an object that is unknown, ambiguous or a comet."""
    exact = asteroid.number or COMET.fullmatch(asteroid.name)
    target = str(asteroid.number or in_ascii(asteroid.name))
    with plain_errors(SERVICE, settings.timeout):
        response = _Client(settings).query_async(
            target, id_type="desig" if exact else "search", phys=True, full_precision=True
        )
    with _reply(response, settings) as reply:
        if "list" in reply:
            choices = tuple(map(_choice, reply["list"][:_MOST_CHOICES]))
            raise SearchError(f"it matches {len(reply['list'])} objects", choices)
        if "object" not in reply and "not found" in reply["message"]:
            raise SearchError(f"{SERVICE} knows no such object")
        if reply["object"]["kind"].startswith("c"):
            raise SearchError(f"{reply['object']['fullname']} is a comet, not an asteroid")
        given = {x["name"]: x for x in (*reply["orbit"]["elements"], *reply.get("phys_par", ()))}
        row = {name: given[name]["value"] for name in FIELDS if name in given}
        table = sbdb_table(pd.DataFrame([{"full_name": reply["object"]["fullname"], **row}]))
        if asteroid.number not in (None, table["number"][0]):
            raise ValueError
        if designation(asteroid.name) and not asteroid.number:
            table["alias"] = asteroid.name  # An asteroid may have had several designations.
        contents = Contents.of_table(table)
        references = {SBDB_SCHEMES[x]: given[x].get("ref") for x in SBDB_SCHEMES if x in given}
        labels = [
            replace(x, reference=references[x.scheme] or x.reference) for x in contents.labels
        ]
        return replace(contents, labels=labels)


def fetch_many(numbers: Sequence[int], settings: Settings) -> Contents:
    wanted = json.dumps({"OR": [f"pdes|EQ|{n:d}" for n in numbers]}, separators=(",", ":"))
    rows, _ = fetch_rows({"sb-cdata": wanted}, settings)
    return Contents.of_table(sbdb_table(pd.DataFrame(rows, columns=FIELDS, dtype=object)))


def fetch_rows(options: dict[str, Any], settings: Settings) -> tuple[list[list[Any]], int]:
    """Rows of `FIELDS` from the query API, and how many match in all."""
    asked = {"fields": ",".join(FIELDS), "sb-kind": "a", "full-prec": "true", **options}
    with plain_errors(SERVICE, settings.timeout):
        response = requests.get(settings.sbdb_query, asked, timeout=settings.timeout)
    with _reply(response, settings) as reply:
        rows = reply.get("data", [])
        if rows and reply["fields"] != FIELDS:
            table = pd.DataFrame(rows, columns=reply["fields"], dtype=object)
            rows = table[["full_name"]].join(table.reindex(columns=FIELDS[1:])).to_numpy().tolist()
        return rows, int(reply["count"])


def _choice(match: dict[str, Any]) -> str:
    """Text that finds this object alone."""
    number, name = str(match["pdes"]), str(match["name"])
    if not number.isdecimal():
        return name if COMET.fullmatch(name) else number
    return str(Asteroid(int(number), name.strip().removeprefix(number).partition("(")[0].strip()))


@contextmanager
def _reply(response: requests.Response, settings: Settings) -> Iterator[Any]:
    with plain_errors(SERVICE, settings.timeout):
        response.raise_for_status()
    refuse_web_page(response.content, SERVICE)
    try:
        yield json.loads(response.content)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ServiceError(f"the reply of {SERVICE} cannot be read") from error
