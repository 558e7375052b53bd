"""A check of this copy's command line, run as a shell runs it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from asterview import folders

# The first is in no Windows code page, and the second has brackets that are no wildcard.
NAMES = ["Šteins λ.txt", "a000004.[2]"]


def classify_into_a_pipe(folder: Path) -> subprocess.CompletedProcess[bytes]:
    """Classify files called `NAMES` as ECSV, the first by a wildcard."""
    for name in NAMES:
        shutil.copyfile(folders.EXAMPLES / "simulated_visible_V.txt", folder / name)
    inputs = [folder / name for name in NAMES]
    if sys.platform == "win32":  # Elsewhere the shell expands it before the program starts.
        inputs[0] = folder / "*.txt"
    program = [sys.executable]
    if not getattr(sys, "frozen", False):
        program += ["-m", "asterview"]
    return subprocess.run(
        [*program, "classify", *inputs, "--format", "ecsv"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},  # What a pipe has on western Windows.
    )
