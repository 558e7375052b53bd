"""The libraries that training needs, and their installation into the environment of `start.py`.

An environment that the user made is never changed.
"""

import importlib
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from time import sleep

from asterview.errors import ModelError
from asterview.progress import Progress
from asterview.training.torch_builds import TorchBuild, pypi_build

MODULES = ("torch", "sklearn", "skl2onnx", "onnxscript")
# `start.py` writes the first. The second holds the downloads until all of them are installed.
PINS = Path(sys.prefix) / "asterview-constraints.txt"
UNFINISHED = Path(sys.prefix) / "training-unfinished"

_SECONDS_BETWEEN_REPORTS = 0.1
_RAW_PROGRESS = re.compile(r"^Progress (\d+) of (\d+)$", re.MULTILINE)
_MEGABYTE = 1_000_000
# A firewall that drops packets would otherwise hold pip for minutes.
_IMPATIENT = ("--retries=2", "--timeout=20")


def are_installed() -> bool:
    """Return whether training can start now."""
    return all(map(find_spec, MODULES)) and not UNFINISHED.exists()


def can_be_installed() -> bool:
    """Return whether `install` may be called."""
    return PINS.exists() and not _is_intel_mac()


def advice() -> str:
    """Return what the user can do about missing libraries."""
    if _is_intel_mac():
        return "training needs torch, which is no longer made for Intel Macs: see docs/install.md"
    if getattr(sys, "frozen", False):
        return "this is the light build of AsterView: training needs the full one (docs/builds.md)"
    if can_be_installed():
        return "training needs more libraries: Retrain in the window offers to install them"
    return 'training needs the "train" extra: in the AsterView folder, run pip install ".[train]"'


def description(build: TorchBuild) -> str:
    """Return what would be installed, with its size."""
    return f"scikit-learn and a torch for {build.purpose}, about {build.gigabytes} GB on disk"


def install(build: TorchBuild, progress: Progress, note: Callable[[str], object]) -> None:
    """Install the `train` extra. After a cancel or a failure, another call completes it.

    Parameters
    ----------
    build
        The torch to take, unless the right version is there already.
    progress
        It may cancel a download. Unpacking goes on to its end, so that no library is left in part.
    note
        It is told if PyPI's build is taken in place of `build`.

    Raises
    ------
    ModelError
        If pip fails.
    """
    UNFINISHED.mkdir(exist_ok=True)
    others = _requirements("asterview", extra="train")
    torch = ["--no-deps", others.pop("torch")]
    if not _is_at_hand(torch, progress):
        _download_torch(torch, build, progress, note)
    _unpack(torch, "Installing torch", progress)

    # These come from PyPI. Naming torch again would let pip replace the build just chosen.
    rest = [*_requirements("torch").values(), *others.values()]
    if not _is_at_hand(rest, progress):
        _download(rest, "Downloading a library", progress)
    _unpack(rest, "Installing the other libraries", progress)
    shutil.rmtree(UNFINISHED)


def _is_intel_mac() -> bool:
    return (platform.system(), platform.machine()) == ("Darwin", "x86_64")


def _requirements(package: str, extra: str = "") -> dict[str, str]:
    """By name, what an installed package needs here, or what one of its extras adds."""
    from packaging.requirements import Requirement

    found = {}
    for requirement in map(Requirement, metadata.requires(package) or []):
        marker = requirement.marker
        is_wanted = marker is None or marker.evaluate({"extra": ""})
        if extra:
            is_wanted = marker is not None and marker.evaluate({"extra": extra}) and not is_wanted
        if is_wanted:
            requirement.marker = None
            found[requirement.name] = str(requirement)
    return found


def _download_torch(
    torch: list[str], build: TorchBuild, progress: Progress, note: Callable[[str], object]
) -> None:
    stage = "Downloading torch"
    if build.folder:
        try:
            _download([*torch, f"--index-url={build.index}", *_IMPATIENT], stage, progress)
            return
        except ModelError:
            note(
                "PyTorch's own index could not be used, so PyPI's build is taken: "
                + description(pypi_build())
            )
    _download(torch, stage, progress)


def _is_at_hand(wanted: list[str], progress: Progress) -> bool:
    """Whether pip can do without a download."""
    progress("Looking at what is installed", 0, 0)
    return _start_pip("install", "--dry-run", "--no-index", *wanted).wait() == 0


def _download(wanted: list[str], stage: str, progress: Progress) -> None:
    with _start_pip("download", f"--dest={UNFINISHED}", "--progress-bar=raw", *wanted) as pip:
        try:
            while pip.poll() is None:
                reports = _RAW_PROGRESS.findall(_pip_output())
                if reports:
                    done, total = (int(count) // _MEGABYTE for count in reports[-1])
                    progress(f"{stage}, megabyte" if total > 1 else stage, done, total)
                else:
                    progress(stage, 0, 0)
                sleep(_SECONDS_BETWEEN_REPORTS)
        finally:
            pip.kill()
    _check(pip)


def _unpack(wanted: list[str], stage: str, progress: Progress) -> None:
    # Leaving the block waits for pip, after a cancel too.
    with _start_pip("install", "--no-index", *wanted) as pip:
        while pip.poll() is None:
            progress(stage, 0, 0)
            sleep(_SECONDS_BETWEEN_REPORTS)
    importlib.invalidate_caches()
    _check(pip)


def _start_pip(*arguments: str) -> subprocess.Popen[bytes]:
    """Start pip. It writes to a file and no pipe, so that it can outlive the window."""
    options = [f"--constraint={PINS.as_uri()}", f"--find-links={UNFINISHED.as_uri()}"]
    options += ["--only-binary=:all:", "--disable-pip-version-check"]
    with (UNFINISHED / "pip.log").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "pip", *arguments, *options],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _pip_output() -> str:
    return (UNFINISHED / "pip.log").read_text(errors="replace")


def _check(pip: subprocess.Popen[bytes]) -> None:
    if pip.returncode:
        last_line = _pip_output().strip().rpartition("\n")[2]
        raise ModelError(
            f"the installation failed ({last_line}); pip's messages are in {UNFINISHED / 'pip.log'}"
        )
