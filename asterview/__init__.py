"""Classify asteroid reflectance spectra.

`read` and `from_arrays` give spectra, and `classify` gives a `Result` for each. `lookup` says what
is known of an asteroid. The examples in these docstrings begin with ``import asterview``, and
some with ``import numpy as np``.

Examples
--------
>>> (result,) = asterview.classify(asterview.example("visible_V"))
>>> result.class_, result.status
('V', 'ok')
"""

import importlib as _importlib
import typing as _typing

__version__ = "0.2.0"

# ruff: noqa: F405
__all__ = [
    "AmbiguousError",
    "Analogue",
    "AnswerSet",
    "AsterViewError",
    "Asteroid",
    "AsteroidAnswer",
    "AsteroidRecord",
    "Band",
    "Composition",
    "DataError",
    "DemeoPlace",
    "Entries",
    "Entry",
    "Evidence",
    "Explanation",
    "Fact",
    "FamilyStudy",
    "Found",
    "Likeness",
    "Limit",
    "Measured",
    "Measurements",
    "MergeError",
    "MissingLibraryError",
    "Model",
    "ModelError",
    "NoSpectrumError",
    "NotASpectrumError",
    "Paper",
    "Phases",
    "PublishedClass",
    "Quality",
    "ReadError",
    "Refusal",
    "Result",
    "ResultList",
    "Results",
    "Rotation",
    "SearchError",
    "ServiceError",
    "Share",
    "Spectrum",
    "Spin",
    "ThermalError",
    "ThermalFit",
    "TrackRecord",
    "Treatment",
    "Verdict",
    "Workspace",
    "classify",
    "classify_asteroids",
    "composition",
    "example",
    "explain",
    "family",
    "from_arrays",
    "from_specutils",
    "lookup",
    "measure",
    "merge",
    "models",
    "phase",
    "read",
    "reduce",
    "reflectance",
    "remove_thermal_tail",
    "similar",
    "to_frame",
    "write",
]

if _typing.TYPE_CHECKING:
    from asterview.interface import *  # noqa: F403
else:

    def __getattr__(name):
        """Load the interface on first use, so that the window and the command line start fast."""
        if name not in __all__:
            raise AttributeError(f"module 'asterview' has no attribute {name!r}")
        api = _importlib.import_module("asterview.api")
        if hasattr(api, name):  # The functions need less than the whole interface does.
            return getattr(api, name)
        return getattr(_importlib.import_module("asterview.interface"), name)

    def __dir__():
        """List the interface, for completion and `help`, without loading it."""
        return [*__all__, "__version__"]
