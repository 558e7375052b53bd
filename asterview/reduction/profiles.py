"""Profiles: what is particular to an instrument, each as a small JSON file."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from asterview import folders
from asterview.errors import AsterViewError
from asterview.reduction.lamps import BLUEST, ELEMENTS, REDDEST, lamps_in
from asterview.scratch import written_atomically

FORMAT = 1
LAMPS = ("HeAr", "HeNe", "HeNeAr", "NeAr", "HgAr", "HgNeAr", "HgCdAr", "FeAr", "CuAr", "Xe", "Kr")
"""The usual lamps. A profile takes any mix of their elements."""
_SET_UP = re.compile(r"INSTRUME|DISPERSE?R?|GRISM|GRATING|ALGRNM|.*GRIS\d NAME|.*BIN.*")

# The limits below are our choice.
HIGHEST_DEGREE = 7
LONGEST_NAME = 60
_PROFILE_NAME = re.compile(rf"\w[\w. -]{{0,{LONGEST_NAME - 1}}}")

_Angstrom = Annotated[float, Field(gt=BLUEST, lt=REDDEST)]


class Profile(BaseModel):
    """One set-up of an instrument: its header keys, its detector and its arc.

    `match` has the header values of this set-up. `lines` are pixels, from 0, and Angstrom.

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
    lamp: str = "HeAr"
    degree: Annotated[int, Field(ge=1, le=HIGHEST_DEGREE)] = 3
    lines: list[tuple[float, _Angstrom]] = []

    @field_validator("lamp")
    @classmethod
    def _known_lamp(cls, lamp: str) -> str:
        if lamp and not lamps_in([lamp]):
            raise ValueError(f"name a mix of {', '.join(ELEMENTS)}, or leave it empty")
        return lamp

    def suits(self, header: Mapping[str, str]) -> bool:
        """Return whether no value in a header contradicts this set-up."""
        for key, value in self.match.items():
            if key in header and header[key].lower() != value.lower():
                return False
        return True


def set_up_of(header: Mapping[str, str]) -> dict[str, str]:
    """Return the header values that tell one set-up from another."""
    return {key: value for key, value in header.items() if _SET_UP.fullmatch(key)}


def profile_files() -> dict[str, Path]:
    """Return each profile's file by its name. The user's come first, and hide built-in ones."""
    found: dict[str, Path] = {}
    for folder in (folders.user_profiles(), folders.RESOURCES / "profiles"):
        for path in sorted(folder.glob("*.json")):
            found.setdefault(path.stem, path)
    return found


def load_profile(name: str) -> Profile:
    """Return the profile of a name, or the one in a file."""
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
        cause = first.get("ctx", {}).get("error") or first["msg"].lower()
        raise AsterViewError(f"{prefix}{first['loc'][0]}: {cause}") from error


def save_profile(name: str, profile: Profile) -> None:
    """Store a profile among the user's."""
    if not _PROFILE_NAME.fullmatch(name):
        raise AsterViewError("a profile's name takes letters, digits, spaces, '-', '_' and '.'")
    if folders.is_reserved_name(f"{name}.json"):
        raise AsterViewError(f"{name!r} cannot name a profile, because Windows has no such file")
    with written_atomically(folders.user_profiles() / f"{name}.json") as draft:
        draft.write_text(profile.model_dump_json(indent=2) + "\n", "utf-8")


def profile_for(headers: Iterable[Mapping[str, str]]) -> str:
    """Return the name of the profile that most frames match in every key, or "" if none does."""
    headers = list(headers)
    best_name = ""
    most_frames = 0
    for name in profile_files():
        profile = load_profile(name)
        if not profile.match:
            continue
        complete = [header for header in headers if profile.match.keys() <= header.keys()]
        frames = sum(profile.suits(header) for header in complete)
        if frames > most_frames:
            best_name = name
            most_frames = frames
    return best_name


def require_reduction_libraries() -> None:
    """Raise an error that says how to install the `reduce` extra, if it is missing."""
    libraries = ("ccdproc", "astroscrappy", "specreduce")
    if any(find_spec(library) is None for library in libraries):
        raise AsterViewError(
            'this needs the "reduce" extra: in the AsterView folder, run python3 start.py without '
            '"light", or pip install ".[reduce]" in an environment of your own'
        )
