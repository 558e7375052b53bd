"""Where the shipped files and the user's files live."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).parent
# A wheel carries `models` and `resources` inside the package; a checkout has them beside it.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

SHIPPED_MODELS = _BUNDLE / "models"
RESOURCES = _BUNDLE / "resources"
EXAMPLES = RESOURCES / "examples"
SCRATCH = ".writing-"
_SECONDS_IN_A_DAY = 86400


def home() -> Path:
    return Path(os.environ.get("ASTERVIEW_HOME") or user_data_path("asterview", appauthor=False))


def user_data() -> Path:
    return home() / "data"


def user_cache() -> Path:
    if os.environ.get("ASTERVIEW_HOME"):
        return home() / "cache"
    return user_cache_path("asterview", appauthor=False)


def user_profiles() -> Path:
    return home() / "profiles"


def log_file() -> Path:
    return home() / "errors.log"


def unsaved_work() -> Path:
    return home() / "unsaved"


def user_models() -> Path:
    return home() / "models"


def sweep_scratch() -> None:
    """Remove what a killed download or training left behind. Another copy may be at work now."""
    for parent in (user_data(), *user_data().glob("*/"), user_models(), unsaved_work()):
        for scratch in parent.glob(f"{SCRATCH}*"):
            with suppress(OSError):
                if time.time() - scratch.stat().st_mtime > _SECONDS_IN_A_DAY:
                    shutil.rmtree(scratch)


@contextmanager
def written_atomically(target: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `target` only if the block finishes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=SCRATCH) as scratch:
        draft = Path(scratch) / target.name
        yield draft
        draft.replace(target)
