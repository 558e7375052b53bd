"""Spectra from the Gaia archive, through pyvo: `astroquery.gaia` goes online on import."""

from collections.abc import Sequence
from functools import partial

import requests
from pyvo.dal import DALQueryError, TAPQuery, TAPResults

from asterview.catalog.services.http import plain_errors, refuse_web_page
from asterview.errors import ReadError, ServiceError
from asterview.readers import File, ReadOptions
from asterview.readers.building import build_spectra
from asterview.readers.formats.votable import parse_safely, tables_of
from asterview.settings import Settings
from asterview.spectra import gaia
from asterview.spectra.spectrum import Spectrum

SERVICE = "the Gaia archive"
BATCH = 1920 // len(gaia.BANDS)
"""Asteroids in one request, which stays under the 2,000 rows at which TAP services often stop."""
_COLUMNS = (
    "number_mp, denomination, wavelength, reflectance_spectrum, reflectance_spectrum_err, "
    "reflectance_spectrum_flag"
)


def fetch_spectra(numbers: Sequence[int], settings: Settings) -> list[Spectrum]:
    """Only whole numbers ever go into the query."""
    listed = ", ".join(f"{number:d}" for number in numbers)
    query = (
        f"SELECT {_COLUMNS} FROM {gaia.TABLE} WHERE number_mp IN ({listed}) "
        "ORDER BY number_mp, wavelength"
    )
    with plain_errors(SERVICE, settings.timeout), requests.Session() as connection:
        # pyvo sets no time-out of its own.
        connection.post = partial(connection.post, timeout=settings.timeout)  # type: ignore[method-assign]
        address = settings.gaia_tap.rstrip("/")
        response = TAPQuery(address, query, session=connection, FORMAT="votable").submit()
        response.raise_for_status()
        reply = File(gaia.RELEASE, partial(bytes, response.content))
    try:
        data = reply.read()
        refuse_web_page(data, SERVICE)
        document = parse_safely(data)
        TAPResults(document)
        statuses = [info.value for info in document.iter_info() if info.name == "QUERY_STATUS"]
        if set(statuses) != {"OK"}:  # A late failure or an overflow follows the first rows.
            raise ServiceError(f"the reply of {SERVICE} was cut short")
        found = [s for t in tables_of(document) for s in build_spectra(reply, t, ReadOptions())]
    except DALQueryError as error:
        raise ServiceError(f"{SERVICE} refused the query: {str(error)[:200]}") from error
    except ServiceError:
        raise
    except Exception as error:  # astropy's and pyvo's errors share no base class.
        cause = f": {error}" if isinstance(error, ReadError) else ""
        raise ServiceError(f"the reply of {SERVICE} cannot be read{cause}") from error
    if any(s.instrument != "gaia" or s.asteroid.number not in numbers for s in found):
        raise ServiceError(f"the reply of {SERVICE} is not what was asked for")
    return found
