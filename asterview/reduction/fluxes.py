"""Files of 1-D flux, what their headers say of extinction, and the curves to correct it by."""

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
from asterview.readers.table import Column
from asterview.readers.units import PER_MICRON, settle_unit
from asterview.reduction.extinction import USUAL_ALTITUDE, Extinction
from asterview.reduction.profiles import require_reduction_libraries
from asterview.reduction.reflectance import COUNTS, Flux
from asterview.reduction.targets import is_star_name
from asterview.scratch import written_atomically
from asterview.settings import load_settings
from asterview.spectra.asteroid import designation
from asterview.spectra.spectrum import Floats

SITES = ("apo", "ctio", "kpno", "lapalma", "mko", "mtham", "paranal")
"""The observatories whose curves are in specreduce's data repository."""
_CALIBRATED = re.compile(r"erg|jy\b|jansky|maggies|\b[mnpuµk]?W\b|watt|f_?lam|f_?nu", re.I)
_PER_FREQUENCY = re.compile(r"jy|jansky|maggies|hz|f_?nu", re.I)
_SAYS_CORRECTED = ("EXT_CORR", "EXTCORR", "EXTINCOR", "EXTINCTION_CORRECTED")
# IRAF's flags: EX-FLAG is for extinction, and CA-FLAG for flux calibration.
_IRAF_DONE = "0"
_IRAF_NOT_DONE = "-1"

# What a file must be like to pass as an extinction curve (our choice).
_FEWEST_CURVE_POINTS = 3
_BLUE = 0.4  # In micron.
_VISUAL = 0.55
_BLUE_ENDS = 0.45  # A curve that starts below this must be higher in the blue than in the visual.
_HIGHEST_VISUAL_EXTINCTION = 1.5  # In magnitudes per airmass.


def read_fluxes(inputs: Iterable[Input]) -> list[Flux]:
    """Read files of 1-D flux. Raise `ReadError`, naming each file that failed."""
    # Solar lines are as sharp as spikes, so those are sought only after the division.
    reading = read_inputs(inputs, ReadOptions(keep_outliers=True))
    if reading.problems:
        raise ReadError("\n".join(map(str, reading.problems)))
    fluxes = []
    for spectrum, file in zip(reading.spectra, reading.files, strict=True):
        header = table_behind(file, spectrum.source).header
        kind = _kind(spectrum.flux_unit, header)
        needs_correction, why = _correction(header, calibrated=kind != COUNTS)
        fluxes.append(Flux(spectrum, needs_correction, why, kind, find_altitude(header)))
    return fluxes


def read_target(given: Input) -> Flux:
    """Read the asteroid's flux from a file that holds only that."""
    fluxes = read_fluxes([given])
    if len(fluxes) > 1:
        raise ReadError(f"{given} holds {len(fluxes)} spectra, and must hold one")
    return fluxes[0]


def _kind(flux_unit: str, header: Mapping[str, str]) -> str:
    """Return what the flux is measured in. Only fluxes of one kind can be divided."""
    units = f"{flux_unit} {header.get('BUNIT', '')}"
    if _CALIBRATED.search(units) or header.get("CA-FLAG") == _IRAF_DONE:
        if _PER_FREQUENCY.search(units):
            return "calibrated per unit frequency"
        return "calibrated per unit wavelength"
    if flux_unit == FROM_MAGNITUDES:
        return "in magnitudes"
    return COUNTS


def _correction(header: Mapping[str, str], calibrated: bool) -> tuple[bool, str]:
    """Return whether the flux needs correcting for extinction, and how that is known."""
    stated = ""
    for key in _SAYS_CORRECTED:
        if key in header:
            stated = header[key].lower()
            break
    if header.get("EX-FLAG") == _IRAF_DONE or stated in ("true", "t", "yes", "1"):
        return False, "its header says that it is already corrected"
    if header.get("EX-FLAG") == _IRAF_NOT_DONE or stated in ("false", "f", "no", "0"):
        return True, "its header says that it is not yet corrected"
    if calibrated:
        return False, "its flux is calibrated"
    return True, "its header does not mention extinction"


def is_star(flux: Flux) -> bool:
    """Return whether its name is a star's, so that it may be a solar analog."""
    asteroid = flux.spectrum.asteroid
    if designation(asteroid.name):
        return False
    return is_star_name(f"{asteroid} {flux.name}")


def with_airmass(flux: Flux, airmass: float) -> Flux:
    """Return a copy with another airmass."""
    return replace(flux, spectrum=replace(flux.spectrum, airmass=airmass))


def altitude_of(fluxes: Sequence[Flux]) -> float:
    """Return the first altitude that a header gives, or the usual one, in metres."""
    for flux in fluxes:
        if np.isfinite(flux.altitude):
            return flux.altitude
    return USUAL_ALTITUDE


def find_extinction(given: str, altitude: float) -> Extinction:
    """Return the extinction that `given` names: a file, one of `SITES`, or if empty the model."""
    if not given:
        return Extinction.at_altitude(altitude)
    path = Path(given)
    if given.lower() in SITES and not path.exists():
        return _of_site(given.lower(), altitude)
    return Extinction(path.name, altitude, _curve_in(Folder(path.parent).file(path)))


def _curve_in(file: File) -> tuple[Floats, Floats]:
    """Return a file's wavelengths in micron, and its magnitudes per airmass."""
    try:
        wavelength, extinction = _first_two_columns(file)
        unit = settle_unit(Column("", wavelength), "", "")[0]
        micron = wavelength / PER_MICRON[unit]
        order = np.argsort(micron)
        micron = micron[order]
        extinction = extinction[order]
        _check_curve(micron, extinction)
    except ReadError as error:
        raise AsterViewError(f"{file.source}: {error}") from error
    return micron, extinction


def _first_two_columns(file: File) -> tuple[Floats, Floats]:
    """Return the first table's first two columns of numbers, where both are finite."""
    tables = read_tables(file)
    columns = []
    if tables:
        columns = [column.values for column in tables[0].columns if column.numeric]
    if len(columns) < 2:
        raise ReadError("it has no columns of wavelength and extinction")
    finite = np.isfinite(columns[0] + columns[1])
    return columns[0][finite], columns[1][finite]


def _check_curve(micron: Floats, extinction: Floats) -> None:
    no_curve = "it is no extinction curve in magnitudes per airmass"
    if len(micron) < _FEWEST_CURVE_POINTS:
        raise ReadError(no_curve)
    blue = np.interp(_BLUE, micron, extinction)
    visual = np.interp(_VISUAL, micron, extinction)
    reddest = extinction[-1]
    if not 0 <= visual < _HIGHEST_VISUAL_EXTINCTION or blue < reddest / 2:
        raise ReadError(no_curve)
    if micron[0] < _BLUE_ENDS and blue <= visual:
        raise ReadError("it rises to the red, like a transmission: give magnitudes per airmass")


def _of_site(site: str, altitude: float) -> Extinction:
    path = folders.user_cache() / "extinction" / f"{site}extinct.dat"
    if not path.exists():
        _fetch_curve(site, path)
    curve = _curve_in(Folder(path.parent).file(path))
    return Extinction(f"specreduce's curve for {site}", altitude, curve)


def _fetch_curve(site: str, path: Path) -> None:
    """Download a site's curve to `path`.

    specreduce's own download has no retries, and does not trust the system's certificates.
    """
    settings = load_settings()
    if settings.offline:
        raise ServiceError(f"the curve of {site} must be fetched, and the `offline` setting is on")
    require_reduction_libraries()
    from specreduce.calibration_data import SPECREDUCE_DATA_URL

    from asterview.catalog.services.http import Service

    service = Service("specreduce's data repository", settings.timeout)
    try:
        content = service.ask(f"{SPECREDUCE_DATA_URL.rstrip('/')}/extinction/{path.name}").content
        _curve_in(File("its reply", lambda: content))  # Only a real curve is kept.
    except AsterViewError as error:
        raise ServiceError(
            f"the curve of {site} cannot be fetched ({error}): use the model, or a file"
        ) from error
    with written_atomically(path) as draft:
        draft.write_bytes(content)
