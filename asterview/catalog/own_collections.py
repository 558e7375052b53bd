"""The user's own collections: folders of spectra, of which AsterView holds an index."""

import json
import re
import shutil
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from asterview import folders
from asterview.catalog.datasets import DATASETS
from asterview.catalog.own_tables import ABOUT_FILE
from asterview.errors import DataError, cause_of
from asterview.wording import counted, listed

FORMAT = 1
_LONGEST_NAME = 60  # Our choice.
# A name is also that of a folder, and the start of a spectrum's source.
_NOT_IN_A_NAME = re.compile(r"[^\w .,+&'()-]+")


@dataclass(frozen=True)
class OwnCollection:
    """One folder of spectra, as it was when it was last read.

    Attributes
    ----------
    name
        What is shown as the source of its spectra.
    origin
        The user's folder.
    not_spectra, unidentified
        The files that were left out, by their paths in that folder: those that gave no spectrum,
        each with the cause, and those with a spectrum whose asteroid is not known.
    """

    name: str
    origin: str
    spectra: int
    asteroids: int
    not_spectra: dict[str, str]
    unidentified: list[str]

    @property
    def folder(self) -> Path:
        """Where its index lies."""
        return collections_folder() / self.name.lower()

    @property
    def state(self) -> str:
        """In a few words, what it holds."""
        spectra = counted(self.spectra, "spectrum", "spectra")
        return f"{spectra} of {counted(self.asteroids, 'asteroid')}"

    @property
    def left_out(self) -> list[str]:
        """A line for each file that was left out, with the reason."""
        lines = [f"{file}: its asteroid is not known" for file in self.unidentified]
        return lines + [f"{file}: {cause}" for file, cause in self.not_spectra.items()]

    @property
    def omissions(self) -> list[str]:
        """A line for each kind of file that was left out, with their number and first names."""
        kinds = {
            "with no known asteroid": self.unidentified,
            "with no spectrum": list(self.not_spectra),
        }
        return [
            f"{counted(len(files), 'file')} {kind}: {listed(files)}"
            for kind, files in kinds.items()
            if files
        ]

    def as_json(self) -> str:
        """Return the content of its `ABOUT_FILE`."""
        return json.dumps({"format": FORMAT, **asdict(self)})


def collections_folder() -> Path:
    """Return the folder that holds the collections' indexes."""
    return folders.user_data() / "collections"


def own_collections() -> list[OwnCollection]:
    """List the collections held, by name."""
    return [_described_by(about) for about in sorted(collections_folder().glob(f"*/{ABOUT_FILE}"))]


def _described_by(about: Path) -> OwnCollection:
    try:
        return _parsed(about.read_bytes())
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        remedy = f'remove it with: asterview data collection remove "{about.parent.name}"'
        raise DataError(f"{about} cannot be read: {remedy}") from error


@lru_cache(maxsize=32)  # A search lists the collections often, and one may name many files.
def _parsed(about: bytes) -> OwnCollection:
    fields = json.loads(about)
    if fields.pop("format") != FORMAT:
        raise ValueError("it is in another format")
    return OwnCollection(**fields)


def collection_called(name: str) -> OwnCollection:
    """Return the collection of this name, in any letter case, or raise a `DataError`."""
    return _described_by(_folder_of(name) / ABOUT_FILE)


def _folder_of(name: str) -> Path:
    abouts = collections_folder().glob(f"*/{ABOUT_FILE}")
    held = {about.parent.name: about.parent for about in abouts}
    if name.lower() not in held:
        others = f"you have {listed(sorted(held))}" if held else "you have none"
        raise DataError(f"no collection of yours is called {name!r}: {others}")
    return held[name.lower()]


def name_for(folder: Path) -> str:
    """Return the name that a folder's collection gets unless the user gives one."""
    name = _tidied(folder.name)
    return name if name and not _is_taken(name) else _tidied(f"My {name or 'spectra'}")


def check_name(name: str) -> None:
    """Raise a `DataError` unless a collection can have this name."""
    if not name or name != _tidied(name):
        rule = f"a name has up to {_LONGEST_NAME} letters, digits, spaces and marks such as + and -"
        raise DataError(f"{name!r} cannot name a collection: {rule}")
    if _is_taken(name):
        raise DataError(f"{name!r} is a name that AsterView needs itself: choose another")


def _tidied(text: str) -> str:
    return _NOT_IN_A_NAME.sub(" ", text)[:_LONGEST_NAME].strip(". ")


def _is_taken(name: str) -> bool:
    """Tell whether its spectra would pass for a survey's, or Windows would refuse its folder."""
    is_surveys = any(name.lower() == dataset.title.lower() for dataset in DATASETS.values())
    return is_surveys or folders.is_reserved_name(name)


def remove_collection(name: str) -> None:
    """Delete AsterView's index of a collection. The user's folder is not touched."""
    folder = _folder_of(name)
    try:
        (folder / ABOUT_FILE).unlink()  # So a failure below leaves no half collection.
        shutil.rmtree(folder)
    except OSError as error:
        raise DataError(f"{name} was not removed: {cause_of(error)}") from error
