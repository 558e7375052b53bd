"""The time, airmass and phase angle that the tables held list for a survey's files."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from math import isnan

from asterview.catalog.datasets import DATASETS
from asterview.catalog.index import IN_LIST, Index, as_list, indexes
from asterview.spectra.spectrum import Spectrum, with_details
from asterview.spectra.spectrum_columns import Spectra
from asterview.spectra.times import parse_time

_Listing = tuple[str | None, float | None, float | None]
_QUERY = f"SELECT file, time, airmass, phase_angle FROM observations WHERE file {IN_LIST}"
_NOTE = "time or geometry from the survey's table"
_KINDS = ("spectra", "labels", "parameters")
_LOGS = {key for key, one in DATASETS.items() if one.observations and one.kind != "spectra"}


def with_listed_circumstances(
    surveys: Mapping[str, Sequence[Spectrum]],
) -> dict[str, list[Spectrum]]:
    """Return surveys' spectra with what the tables add. What a file says itself is kept.

    Parameters
    ----------
    surveys
        The spectra, by the key of their data set. Its own tables are read before the logs.
    """
    completed = {key: list(spectra) for key, spectra in surveys.items()}
    if not completed:
        return completed
    for index in _indexes():
        speaks_for = [key for key in surveys if key == index.dataset or index.dataset in _LOGS]
        files = {_file_of(spectrum) for key in speaks_for for spectrum in surveys[key]}
        if not files:
            continue
        listings = _listings_in(index, files)
        for key in speaks_for:
            completed[key] = [_completed(one, listings[_file_of(one)]) for one in completed[key]]
    return completed


def with_circumstances_of_files(spectra: Spectra) -> Spectra:
    """Return spectra that were read from files, with what the tables list under those files' names.

    The surveys' names hold the asteroid and the run, so one of them is no user's by chance.
    """
    known = {}
    for position in spectra.positions_of_objects().tolist():
        spectrum = spectra[position]
        if spectrum.instrument == "ground" and spectrum.asteroid.key:
            known[position] = spectrum
    completed = dict(known)
    for index in _indexes() if known else ():
        listings = _listings_in(index, set(map(_file_of, known.values())))
        for position, spectrum in completed.items():
            completed[position] = _completed(spectrum, listings[_file_of(spectrum)])
    changed = {
        position: with_details(spectrum, notes=(*spectrum.notes, _NOTE))
        for position, spectrum in completed.items()
        if spectrum is not known[position]
    }
    return spectra.replaced(list(changed), Spectra.of(changed.values()))


def with_geometry_of_copies(spectrum: Spectrum, others: Sequence[Spectrum]) -> Spectrum:
    """Give a spectrum the airmass and phase angle of another of its asteroid at the same moment."""
    if not isinstance(spectrum.time, datetime):
        return spectrum
    copies = [other for other in others if other.time == spectrum.time and other is not spectrum]
    return _completed(spectrum, [(None, copy.airmass, copy.phase_angle) for copy in copies])


def _indexes() -> list[Index]:
    """Return the indexes that can list observations, with the surveys' own before the logs."""
    listing = {key for key, dataset in DATASETS.items() if dataset.observations}
    return [index for index in indexes(*_KINDS) if index.dataset in listing]


def _listings_in(index: Index, files: Collection[str]) -> dict[str, list[_Listing]]:
    listings: dict[str, list[_Listing]] = defaultdict(list)
    for file, time, airmass, angle in index.rows_if_held("observations", _QUERY, as_list(files)):
        listings[file].append((time, airmass, angle))
    return listings


def _file_of(spectrum: Spectrum) -> str:
    return spectrum.short_source.rpartition(": ")[2].lower()


def _completed(spectrum: Spectrum, listings: Sequence[_Listing]) -> Spectrum:
    for time, airmass, phase_angle in listings:
        listed_time = parse_time(time) if time else None
        if listed_time and _says_more(listed_time, spectrum.time):
            spectrum = with_details(spectrum, time=listed_time)
        if airmass is not None and isnan(spectrum.airmass):
            spectrum = with_details(spectrum, airmass=airmass)
        if phase_angle is not None and isnan(spectrum.phase_angle):
            spectrum = with_details(spectrum, phase_angle=phase_angle)
    return spectrum


def _says_more(listed: date, own: date | None) -> bool:
    """Tell whether a listed time fills a gap: of any time, or of the hour of the same day."""
    return own is None or (isinstance(listed, datetime) and listed.date() == own)
