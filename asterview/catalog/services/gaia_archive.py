"""Spectra from the Gaia archive, through pyvo: `astroquery.gaia` goes online on import."""

from collections.abc import Callable, Sequence
from functools import partial

from pyvo.dal import TAPQuery

from asterview.catalog.services.complaints import complaint_in
from asterview.catalog.services.http import Service
from asterview.errors import ReadError, ServiceError
from asterview.readers import File, ReadOptions
from asterview.readers.formats.votable import parse_safely, tables_of
from asterview.readers.table import Table
from asterview.readers.table_spectra import build_spectra
from asterview.settings import Settings
from asterview.spectra import gaia
from asterview.spectra.spectrum import Spectrum

SERVICE = "the Gaia archive"
BATCH = 1920 // len(gaia.BANDS)
"""Asteroids in one request, which stays under the 2,000 rows at which TAP services often stop."""
_COLUMNS = (
    "solution_id, number_mp, denomination, wavelength, reflectance_spectrum, "
    "reflectance_spectrum_err, reflectance_spectrum_flag"
)
_NEEDED_COLUMNS = {"number_mp", "wavelength", "reflectance_spectrum"}


def fetch_spectra(
    numbers: Sequence[int], settings: Settings, waiting: Callable[[], None]
) -> list[Spectrum]:
    """Return the spectra that the archive has of these asteroids.

    Only whole numbers ever go into the query.
    """
    service = Service(SERVICE, settings.timeout, waiting)
    listed = ", ".join(f"{number:d}" for number in numbers)
    adql = (
        f"SELECT {_COLUMNS} FROM {gaia.TABLE} WHERE number_mp IN ({listed}) "
        "ORDER BY number_mp, wavelength"
    )
    query = TAPQuery(settings.gaia_tap.rstrip("/"), adql, FORMAT="votable")
    response = service.ask(query.queryurl, form=query)
    reply = File(gaia.RELEASE, partial(bytes, response.content))
    try:
        tables = _tables_in(reply.read(), service)
        found: list[Spectrum] = []
        for table in tables:
            found += build_spectra(reply, table, ReadOptions())
    except ServiceError:
        raise
    except Exception as error:  # astropy's errors share no base class.
        cause = f": {error}" if isinstance(error, ReadError) else ""
        raise ServiceError(f"the reply of {SERVICE} cannot be read{cause}") from error

    for spectrum in found:
        if spectrum.asteroid.number not in numbers:
            raise service.not_as_asked(f"it holds {spectrum.asteroid}")
    rows = sum(len(table.columns[0].values) for table in tables)
    is_known_release = not any(spectrum.other_release for spectrum in found)
    if is_known_release and rows < len(found) * len(gaia.BANDS):
        raise service.cut_short()
    return found


def _tables_in(data: bytes, service: Service) -> list[Table]:
    """Return the tables of a whole reply. Only in such a one do no rows mean no spectrum."""
    document = parse_safely(data)
    statuses = {info.value for info in document.iter_info() if info.name == "QUERY_STATUS"}
    if "ERROR" in statuses:
        raise ServiceError(
            f"{SERVICE} refused the query: {complaint_in(data) or 'it gave no cause'}"
        )
    if statuses != {"OK"}:  # An overflow follows the first rows.
        raise service.cut_short()
    columns = {field.name.lower() for table in document.iter_tables() for field in table.fields}
    if not columns >= _NEEDED_COLUMNS:
        raise service.not_as_asked("it is no table of reflectance spectra")
    return tables_of(document)
