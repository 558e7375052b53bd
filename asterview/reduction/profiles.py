"""What is particular to an instrument, as a small JSON file."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from asterview import folders
from asterview.errors import AsterViewError

FORMAT = 1
LAMPS = ("HeNe", "HeAr", "HeNeAr")
_SET_UP = re.compile(r"INSTRUME|DISPERSE?R?|GRISM|GRATING|ALGRNM|.*GRIS\d NAME|.*BIN.*")


class Profile(BaseModel):
    """`match` has the header values of this set-up. `lines` are pixels, from 0, and Angstrom.

    `gain`, `read_noise` and `saturation` are each a header key or a number. `position` is where
    the object lies along the slit, if there are others.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    format: int = FORMAT
    match: dict[str, str] = {}
    kind_keys: tuple[str, ...] = ("IMAGETYP", "OBSTYPE", "ESO DPR TYPE", "OBJECT")
    object_key: str = "OBJECT"
    exposure_key: str = "EXPTIME"
    airmass_key: str = "AIRMASS"
    gain: float | str = "GAIN"
    read_noise: float | str = "RDNOISE"
    saturation: float | str = "SATURATE"
    dispersion: Literal["x", "y"] = "x"
    position: float | None = None
    lamp: Literal["HeNe", "HeAr", "HeNeAr"] = "HeAr"
    degree: Annotated[int, Field(ge=1, le=7)] = 3
    lines: list[tuple[float, Annotated[float, Field(gt=3000, lt=11000)]]] = []

    def suits(self, header: Mapping[str, str]) -> bool:
        """Return whether no value in a header contradicts this set-up."""
        return all(
            header.get(key, value).lower() == value.lower() for key, value in self.match.items()
        )


def set_up_of(header: Mapping[str, str]) -> dict[str, str]:
    """Return the header values that tell one set-up from another."""
    return {key: value for key, value in header.items() if _SET_UP.fullmatch(key)}


def profile_files() -> dict[str, Path]:
    """By name, the user's first."""
    found: dict[str, Path] = {}
    for folder in (folders.user_profiles(), folders.RESOURCES / "profiles"):
        for path in sorted(folder.glob("*.json")):
            found.setdefault(path.stem, path)
    return found


def load_profile(name: str) -> Profile:
    """By its name, or from a file."""
    path = profile_files().get(name, Path(name))
    if not path.is_file():
        raise AsterViewError(f"there is no profile {name}; there are: {', '.join(profile_files())}")
    try:
        stored = json.loads(path.read_bytes())
        if stored.get("format", FORMAT) > FORMAT:
            raise AsterViewError(f"{path} needs a newer version of AsterView")
    except (AttributeError, TypeError, ValueError) as error:
        raise AsterViewError(f"{path} is damaged: it is not a profile in JSON") from error
    return make_profile(stored, f"{path}: ")


def make_profile(values: Mapping[str, object], prefix: str = "") -> Profile:
    """Return a checked profile. `prefix` begins the message of any error."""
    try:
        return Profile.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise AsterViewError(f"{prefix}{first['loc'][0]}: {first['msg'].lower()}") from error


def save_profile(name: str, profile: Profile) -> None:
    """Store a profile among the user's."""
    if not re.fullmatch(r"\w[\w. -]{0,59}", name):
        raise AsterViewError("a profile's name takes letters, digits, spaces, '-', '_' and '.'")
    if folders.is_reserved_name(f"{name}.json"):
        raise AsterViewError(f"{name!r} cannot name a profile, because Windows has no such file")
    with folders.written_atomically(folders.user_profiles() / f"{name}.json") as draft:
        draft.write_text(profile.model_dump_json(indent=2) + "\n", "utf-8")


def profile_for(headers: Iterable[Mapping[str, str]]) -> str:
    """The name of the one that most frames match in every key, or empty."""
    headers, counts = list(headers), {"": 0}
    for name in profile_files():
        profile = load_profile(name)
        stated = (h for h in headers if profile.match and profile.match.keys() <= h.keys())
        counts[name] = sum(map(profile.suits, stated))
    return max(counts, key=counts.__getitem__)


def require_reduction_libraries() -> None:
    """Raise an error that says how to install the `reduce` extra, if it is missing."""
    if not all(map(find_spec, ("ccdproc", "astroscrappy", "specreduce"))):
        raise AsterViewError(
            'this needs the "reduce" extra: in the AsterView folder, run python3 start.py without '
            '"light", or pip install ".[reduce]" in an environment of your own'
        )
