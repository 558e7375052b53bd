"""Where the shipped files and the user's files live."""

import os
import re
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).parent
# A wheel has the models, resources and manual inside the package. A checkout has them beside it.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

SHIPPED_MODELS = _BUNDLE / "models"
RESOURCES = _BUNDLE / "resources"
CITATION = _BUNDLE / "CITATION.cff"
EXAMPLES = RESOURCES / "examples"
README = _BUNDLE / "README.md"
MANUAL_INDEX = (_BUNDLE / "docs" / "index.md").resolve()
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*[. ]", re.IGNORECASE)


def home() -> Path:
    """Return the folder of all that the user stores, which `ASTERVIEW_HOME` can move."""
    return Path(os.environ.get("ASTERVIEW_HOME") or user_data_path("asterview", appauthor=False))


def user_data() -> Path:
    """Return the folder of the data sets held."""
    return home() / "data"


def user_cache() -> Path:
    """Return the folder of what can be fetched again."""
    if os.environ.get("ASTERVIEW_HOME"):
        return home() / "cache"
    return user_cache_path("asterview", appauthor=False)


def user_profiles() -> Path:
    """Return the folder of the user's instrument profiles."""
    return home() / "profiles"


def log_file() -> Path:
    """Return the file in which unexpected errors are noted."""
    return home() / "errors.log"


def unsaved_work() -> Path:
    """Return the folder of the copies of unsaved work."""
    return home() / "unsaved"


def user_models() -> Path:
    """Return the folder of the user's models."""
    return home() / "models"


def is_reserved_name(name: str) -> bool:
    """Return whether Windows would take a file's name for a device, or drop its last character."""
    return _RESERVED_ON_WINDOWS.fullmatch(name) is not None
