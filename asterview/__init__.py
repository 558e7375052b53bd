"""Classify asteroid reflectance spectra.

>>> import asterview
>>> (result,) = asterview.classify("vesta.txt")
>>> result.class_, result.probability
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asterview.api import *  # noqa: F403

__version__ = "0.1.0.dev0"


def __getattr__(name: str) -> Any:
    """Load the interface on first use, so that the window and the command line start fast."""
    from pkgutil import iter_modules

    is_part = name.startswith("__") or name in {part.name for part in iter_modules(__path__)}  # noqa: F405
    if not is_part and name in (api := import_module("asterview.api")).__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'asterview' has no attribute {name!r}")
