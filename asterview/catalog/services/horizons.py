"""Light times and solar phase angles from JPL Horizons, as seen from the Earth's centre."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import requests
from astroquery.jplhorizons import HorizonsClass

from asterview.catalog.services.http import plain_errors, refuse_web_page, waiting_for
from asterview.errors import ServiceError
from asterview.progress import Progress
from asterview.settings import Settings
from asterview.spectra.spectrum import Floats

SERVICE = "JPL Horizons"
_BATCH = 50
"""Times in one request, whose address may have 2,000 characters."""


class _Client(HorizonsClass):  # type: ignore[misc]
    """astroquery's configuration allows no other address, and its cache keeps failures."""

    address, timeout = "", 0.0

    def _request(self, method: str, url: str, params: Any, **_: Any) -> requests.Response:
        with plain_errors(SERVICE, self.timeout), self._session as connection:
            response = connection.request(method, self.address, params=params, timeout=self.timeout)
            response.raise_for_status()
        refuse_web_page(response.content, SERVICE)
        return response  # type: ignore[no-any-return]


def fetch_geometry(
    target: str, days: Sequence[float], settings: Settings, progress: Progress
) -> tuple[Floats, Floats]:
    """For each Julian date, the light time in minutes and the phase angle in degrees."""
    # Horizons answers in order of time, and once for a repeated one.
    asked, places = np.unique(np.round(days, 6), return_inverse=True)
    rows = []
    for start in range(0, len(asked), _BATCH):
        batch = tuple(asked[start : start + _BATCH].tolist())
        request = partial(_fetch, target, batch, settings.horizons, settings.timeout)
        rows.append(waiting_for(request, f"Asking {SERVICE}", progress))
    minutes, degrees = np.concatenate(rows)[places].T
    return minutes, degrees


@lru_cache(maxsize=256)
def _fetch(target: str, days: tuple[float, ...], address: str, timeout: float) -> Floats:
    client = _Client(id=target, id_type="smallbody", location="500", epochs=list(days))
    client.address, client.timeout = address, timeout
    try:
        table = client.ephemerides(quantities="19,20,21,24", cache=False)
        columns = [np.array(table[name], float) for name in ("datetime_jd", "lighttime", "alpha")]
    except (AttributeError, LookupError, NameError, RuntimeError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split())[:100]
        raise ServiceError(f"{SERVICE} gave no ephemeris ({cause})") from error
    if len(table) != len(days) or not np.allclose(columns[0], days, rtol=0, atol=1e-4):
        raise ServiceError(f"the reply of {SERVICE} is not what was asked for")
    return np.column_stack(columns[1:])
