"""The user's settings, kept as JSON in the home folder."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from asterview import folders
from asterview.errors import AsterViewError
from asterview.scratch import written_atomically

FORMAT = 1
_STAY_OFFLINE = "ASTERVIEW_OFFLINE"  # In the environment, so that child processes inherit it.
Address = Annotated[str, Field(pattern=r"^https?://[^\s/]\S*$")]


class Settings(BaseModel):
    """What the user can set: the models in use, and how to reach each service."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    offline: bool = Field(default=False, description="Never use the network")
    models: dict[str, str] = Field(default={}, description="Set by `asterview models NAME --use`")
    timeout: float = Field(default=30, gt=0, le=3600, description="Seconds to wait for a reply")
    gaia_tap: Address = Field(
        default="https://gea.esac.esa.int/tap-server/tap", description="Gaia archive (TAP)"
    )
    gaia_files: Address = Field(
        default="https://cdn.gea.esac.esa.int/Gaia", description="Gaia bulk files"
    )
    sbdb: Address = Field(
        default="https://ssd-api.jpl.nasa.gov/sbdb.api", description="JPL SBDB, one object"
    )
    sbdb_query: Address = Field(
        default="https://ssd-api.jpl.nasa.gov/sbdb_query.api", description="JPL SBDB, tables"
    )
    horizons: Address = Field(
        default="https://ssd.jpl.nasa.gov/api/horizons.api", description="JPL Horizons"
    )
    mpc: Address = Field(default="https://minorplanetcenter.net", description="Minor Planet Center")
    pds: Address = Field(default="https://sbnarchive.psi.edu", description="PDS Small Bodies Node")
    smass: Address = Field(default="http://smass.mit.edu/data/smass", description="SMASS at MIT")
    classy: Address = Field(
        default="https://raw.githubusercontent.com/maxmahlke/classy/"
        "8dc18d0808bb34c9959a9e3e6625158dc27e5824",
        description="Tables in classy's repository",
    )


SERVICE_SETTINGS = tuple(key for key in Settings.model_fields if key not in ("offline", "models"))


def settings_path() -> Path:
    """Return the file in which the settings are stored."""
    return folders.home() / "settings.json"


def stay_offline() -> None:
    """Keep this process and its children off the network, without changing what is stored."""
    os.environ[_STAY_OFFLINE] = "1"


def is_kept_offline() -> bool:
    """Return whether `stay_offline` overrules the stored `offline` setting."""
    return os.environ.get(_STAY_OFFLINE) == "1"


def load_settings() -> Settings:
    """Return the settings in force: those that are stored, and offline after `stay_offline`."""
    settings = _stored_settings()
    if is_kept_offline():
        return settings.model_copy(update={"offline": True})
    return settings


def _stored_settings() -> Settings:
    path = settings_path()
    if not path.exists():
        return Settings()
    try:
        stored = json.loads(path.read_bytes())
        newer = stored.pop("format") > FORMAT
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise AsterViewError(f"{path} is damaged: mend or delete it") from error
    if newer:
        raise AsterViewError(f"{path} was written by a newer version of AsterView")
    return _validated(stored, f"{path}: ")


def change_settings(**changes: Any) -> Settings:
    """Store changes, and return the settings in force.

    A change to None restores the default. Defaults are not stored, so that they can improve.
    """
    wanted = _stored_settings().model_dump() | changes
    settings = _validated({key: value for key, value in wanted.items() if value is not None})
    stored = {"format": FORMAT, **settings.model_dump(exclude_defaults=True)}
    with written_atomically(settings_path()) as draft:
        draft.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")
    return load_settings()


def _validated(values: dict[str, Any], prefix: str = "") -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = {
            "extra_forbidden": "there is no such setting",
            "string_pattern_mismatch": "an address starts with http:// or https://",
        }.get(first["type"], first["msg"].lower())
        raise AsterViewError(f"{prefix}{first['loc'][0]}: {cause}") from error
