"""Read 1-D flux, with what its header says of extinction, and the curve to correct it by."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from asterview import folders
from asterview.errors import AsterViewError, ReadError, ServiceError
from asterview.readers import File, Input, ReadOptions, read_inputs, table_behind
from asterview.readers.files import Folder
from asterview.readers.formats import read_tables
from asterview.readers.provenance import find_altitude
from asterview.readers.quantities import FROM_MAGNITUDES
from asterview.readers.units import PER_MICRON, settle_unit
from asterview.reduction.extinction import USUAL_ALTITUDE, Extinction
from asterview.reduction.profiles import require_reduction_libraries
from asterview.reduction.reflectance import COUNTS, Flux
from asterview.settings import load_settings
from asterview.spectra.asteroid import designation
from asterview.spectra.spectrum import Floats

SITES = ("apo", "ctio", "kpno", "lapalma", "mko", "mtham", "paranal")
"""Those whose curves are in specreduce's data repository."""
_CALIBRATED = re.compile(r"erg|jy\b|jansky|maggies|\b[mnpuµk]?W\b|watt|f_?lam|f_?nu", re.I)
_PER_FREQUENCY = re.compile(r"jy|jansky|maggies|hz|f_?nu", re.I)
_SAYS_CORRECTED = ("EXT_CORR", "EXTCORR", "EXTINCOR", "EXTINCTION_CORRECTED")
_STAR = re.compile(
    r"(?<![a-z])((hd|hip|hr|bs|sa|bd|sao|land(olt)?|hya(des)?)[ _+-]*\d"
    r"|16[ _]?cyg|(analog(ue)?|solar|star)(?![a-z]))",
    re.I,
)


def read_fluxes(inputs: Iterable[Input]) -> list[Flux]:
    """Read files of 1-D flux. Raise `ReadError`, naming each file that failed."""
    # Solar lines are as sharp as spikes, so those are sought only after the division.
    reading = read_inputs(inputs, ReadOptions(keep_outliers=True))
    if reading.problems:
        raise ReadError("\n".join(map(str, reading.problems)))
    fluxes = []
    for spectrum, file in zip(reading.spectra, reading.files, strict=True):
        header = table_behind(file, spectrum.source).header
        unit, kind = f"{spectrum.flux_unit} {header.get('BUNIT', '')}", COUNTS
        if _CALIBRATED.search(unit) or header.get("CA-FLAG") == "0":
            per = "frequency" if _PER_FREQUENCY.search(unit) else "wavelength"
            kind = f"calibrated per unit {per}"
        elif spectrum.flux_unit == FROM_MAGNITUDES:
            kind = "in magnitudes"
        correction = _correction(header, calibrated=kind != COUNTS)
        fluxes.append(Flux(spectrum, *correction, kind, find_altitude(header)))
    return fluxes


def read_target(given: Input) -> Flux:
    """Read the asteroid's flux from a file that holds only that."""
    first, *others = read_fluxes([given])
    if others:
        raise ReadError(f"{given} holds {1 + len(others)} spectra, and must hold one")
    return first


def _correction(header: Mapping[str, str], calibrated: bool) -> tuple[bool, str]:
    stated = next((header[key] for key in _SAYS_CORRECTED if key in header), "").lower()
    # In IRAF's flags, 0 means done and -1 not done.
    if header.get("EX-FLAG") == "0" or stated in ("true", "t", "yes", "1"):
        return False, "its header says that it is done"
    if header.get("EX-FLAG") == "-1" or stated in ("false", "f", "no", "0"):
        return True, "its header says that it is not done"
    if calibrated:
        return False, "its flux is calibrated"
    return True, "nothing says that it is done"


def is_star(flux: Flux) -> bool:
    """Return whether its name is a star's, so that it may be a solar analog."""
    asteroid = flux.spectrum.asteroid
    return not designation(asteroid.name) and bool(_STAR.search(f"{asteroid} {flux.name}"))


def with_airmass(flux: Flux, airmass: float) -> Flux:
    """Return a copy with another airmass."""
    return replace(flux, spectrum=replace(flux.spectrum, airmass=airmass))


def altitude_of(fluxes: Sequence[Flux]) -> float:
    """Return the first altitude that a header gives, or the usual one, in metres."""
    return next((flux.altitude for flux in fluxes if np.isfinite(flux.altitude)), USUAL_ALTITUDE)


def find_extinction(given: str, altitude: float) -> Extinction:
    """`given` is a file, one of `SITES`, or empty for the model."""
    if not given:
        return Extinction.at_altitude(altitude)
    path = Path(given)
    if given.lower() in SITES and not path.exists():
        return _of_site(given.lower(), altitude)
    return Extinction(path.name, altitude, _curve_in(Folder(path.parent).file(path)))


def _curve_in(file: File) -> tuple[Floats, Floats]:
    """Wavelengths in micron, and magnitudes per airmass."""
    try:
        tables = read_tables(file)
        columns = [
            column.values for table in tables[:1] for column in table.columns if column.numeric
        ]
        if len(columns) < 2:
            raise ReadError("it has no columns of wavelength and extinction")
        x, y = (column[np.isfinite(columns[0] + columns[1])] for column in columns[:2])
        x = x / PER_MICRON[settle_unit(x, "", "")[0]]
        x, y = x[np.argsort(x)], y[np.argsort(x)]
        if len(x) < 3 or not 0 <= np.interp(0.55, x, y) < 1.5 or np.interp(0.4, x, y) < y[-1] / 2:
            raise ReadError("it is no extinction curve in magnitudes per airmass")
        if x[0] < 0.45 and np.interp(0.4, x, y) <= np.interp(0.55, x, y):
            raise ReadError("it rises to the red, like a transmission: give magnitudes per airmass")
    except ReadError as error:
        raise AsterViewError(f"{file.source}: {error}") from error
    return x, y


def _of_site(site: str, altitude: float) -> Extinction:
    path = folders.user_cache() / "extinction" / f"{site}extinct.dat"
    if not path.exists():
        _fetch_curve(site, path)
    curve = _curve_in(Folder(path.parent).file(path))
    return Extinction(f"specreduce's curve for {site}", altitude, curve)


def _fetch_curve(site: str, path: Path) -> None:
    """specreduce's own download has no retries, and does not trust the system's certificates."""
    settings = load_settings()
    if settings.offline:
        raise ServiceError(f"the curve of {site} must be fetched, and the `offline` setting is on")
    require_reduction_libraries()
    from specreduce.calibration_data import SPECREDUCE_DATA_URL

    from asterview.catalog.services.http import Service

    service = Service("specreduce's data repository", settings.timeout)
    try:
        content = service.ask(f"{SPECREDUCE_DATA_URL.rstrip('/')}/extinction/{path.name}").content
        _curve_in(File("its reply", lambda: content))
    except AsterViewError as error:
        raise ServiceError(
            f"the curve of {site} cannot be fetched ({error}): use the model, or a file"
        ) from error
    with folders.written_atomically(path) as draft:
        draft.write_bytes(content)
