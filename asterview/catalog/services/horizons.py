"""Light times and solar phase angles from JPL Horizons, as seen from the Earth's centre."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import requests
from astroquery.jplhorizons import HorizonsClass

from asterview.catalog.parameter_tables import split_full_name
from asterview.catalog.services.complaints import complaint_in
from asterview.catalog.services.http import Service
from asterview.errors import ServiceError
from asterview.progress import Progress
from asterview.settings import Settings
from asterview.spectra.spectrum import Floats

SERVICE = "JPL Horizons"
_BATCH = 50
"""Times in one request, whose address may have 2,000 characters."""
_TARGET = re.compile(r"Target body name:([^{\n]*)")
_SAME_DAY = 1e-4  # Days.

_replies: dict[tuple[str, str, tuple[float, ...]], Floats] = {}
"""By address, target and times. Each is under a kilobyte."""


class _Client(HorizonsClass):  # type: ignore[misc]
    """astroquery's configuration allows no other address, and its cache keeps failures."""

    def __init__(self, service: Service, address: str, target: str, days: Sequence[float]) -> None:
        super().__init__(id=target, id_type="smallbody", location="500", epochs=list(days))
        self.service = service
        self.address = address

    def _request(self, method: str, url: str, params: Any, **_: Any) -> requests.Response:
        response = self.service.ask(self.address, params)
        if "$$SOE" not in response.text:
            raise ServiceError(f"{SERVICE} gave no ephemeris ({complaint_in(response.content)})")
        if "$$EOE" not in response.text:
            raise self.service.cut_short()
        stated = _TARGET.search(response.text)
        full_name = stated[1].strip() if stated else ""
        if self.id.rstrip(";") not in map(str, split_full_name(full_name)):
            raise self.service.not_as_asked(f"it is about {full_name or 'no named object'}")
        return response


def fetch_geometry(
    target: str, days: Sequence[float], settings: Settings, progress: Progress
) -> tuple[Floats, Floats]:
    """Return, for each Julian date, the light time in minutes and the phase angle in degrees."""
    service = Service(SERVICE, settings.timeout, partial(progress, f"Asking {SERVICE}", 0, 0))
    # Horizons answers in order of time, and once for a repeated one.
    asked, places = np.unique(np.round(days, 6), return_inverse=True)
    rows = []
    for start in range(0, len(asked), _BATCH):
        question = settings.horizons, target, tuple(asked[start : start + _BATCH].tolist())
        if question not in _replies:
            _replies[question] = _fetch(service, *question)
        rows.append(_replies[question])
    minutes, degrees = np.concatenate(rows)[places].T
    return minutes, degrees


def _fetch(service: Service, address: str, target: str, days: Sequence[float]) -> Floats:
    client = _Client(service, address, target, days)
    try:
        table = client.ephemerides(quantities="19,20,21,24", cache=False)
        columns = [np.array(table[name], float) for name in ("datetime_jd", "lighttime", "alpha")]
    except (AttributeError, LookupError, NameError, RuntimeError, TypeError, ValueError) as error:
        raise ServiceError(f"the reply of {SERVICE} cannot be read") from error
    if len(table) != len(days) or not np.allclose(columns[0], days, rtol=0, atol=_SAME_DAY):
        raise service.not_as_asked("it is for other times")
    return np.column_stack(columns[1:])
