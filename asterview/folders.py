"""Where the shipped files and the user's files live."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
# A wheel carries `models` and `resources` inside the package; a checkout has them beside it.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

SHIPPED_MODELS = _BUNDLE / "models"
RESOURCES = _BUNDLE / "resources"
EXAMPLES = RESOURCES / "examples"


def home() -> Path:
    return Path(os.environ.get("ASTERVIEW_HOME") or user_data_path("asterview", appauthor=False))


def user_data() -> Path:
    return home() / "data"


def user_models() -> Path:
    return home() / "models"


@contextmanager
def written_atomically(target: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `target` only if the block finishes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".writing-") as scratch:
        draft = Path(scratch) / target.name
        yield draft
        draft.replace(target)
