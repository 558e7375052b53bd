"""The user's own tables of asteroids, each of which is held in a folder of its name."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from asterview import folders
from asterview.errors import DataError, cause_of
from asterview.wording import listed

FORMAT = 1
ABOUT_FILE = "about.json"


@dataclass(frozen=True)
class OwnTable:
    """One table that the user has imported.

    Attributes
    ----------
    file
        The name of the file, which is shown as the source of its values.
    gives
        As in `AsteroidTable`.
    rank
        It rises with each import. Of two tables, the one with the higher rank wins.
    """

    file: str
    asteroids: int
    gives: list[str]
    rank: int

    @property
    def key(self) -> str:
        """The name by which it is listed and removed."""
        return table_key(self.file)

    @property
    def folder(self) -> Path:
        """Where its file and its index lie."""
        return tables_folder() / self.key

    @property
    def state(self) -> str:
        """In a few words, what it holds."""
        return f"{self.asteroids:,} asteroids" if self.asteroids > 1 else "1 asteroid"

    def as_json(self) -> str:
        """Return the content of its `ABOUT_FILE`."""
        return json.dumps({"format": FORMAT, **asdict(self)})


def tables_folder() -> Path:
    """Return the folder that holds the tables' folders."""
    return folders.user_data() / "tables"


def table_key(file_name: str) -> str:
    """Return the key of the table in a file. It has a suffix, so it is never a data set's."""
    name = file_name.lower().removesuffix(".gz").strip(". ")
    return name if "." in name else f"{name}.txt"


def own_tables() -> list[OwnTable]:
    """List the tables held, in order of priority."""
    tables = [_described_by(about) for about in tables_folder().glob(f"*/{ABOUT_FILE}")]
    return sorted(tables, key=lambda table: (-table.rank, table.key))


def _described_by(about: Path) -> OwnTable:
    try:
        fields = json.loads(about.read_bytes())
        if fields.pop("format") != FORMAT:
            raise ValueError("it is in another format")
        return OwnTable(**fields)
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        remedy = f'remove it with: asterview data remove "{about.parent.name}"'
        raise DataError(f"{about} cannot be read: {remedy}") from error


def remove_table(name: str) -> None:
    """Delete AsterView's copy of a table. The file that it was imported from is not touched."""
    held = {folder.name: folder for folder in tables_folder().glob("*")}
    folder = held.get(table_key(name))
    if folder is None:
        others = f"you have {listed(sorted(held))}" if held else "you have none"
        raise DataError(f"no table of yours is called {name!r}: {others}")
    try:
        (folder / ABOUT_FILE).unlink(missing_ok=True)  # So a failure below leaves no half table.
        shutil.rmtree(folder)
    except OSError as error:
        raise DataError(f"{name} was not removed: {cause_of(error)}") from error
