"""The build of torch that suits this machine. Choosing it needs no torch."""

import os
import platform
import re
import subprocess
from dataclasses import dataclass

PYTORCH_INDEX = "https://download.pytorch.org/whl"
_SECONDS_TO_ASK_THE_DRIVER = 10

# From the CUDA support matrix of PyTorch 2.12 to 2.14, in that project's RELEASE.md.
_MAXWELL = 5.0
_TURING = 7.5
_AMPERE = 8.0
_HOPPER = 9.0
# The first drivers that run each major version of CUDA on both Linux and Windows.
_DRIVER_FOR_CUDA_12 = 528
_DRIVER_FOR_CUDA_13 = 580

# What training adds to an environment on Linux, rounded up.
CPU_GIGABYTES = 1
CUDA_GIGABYTES = 5


@dataclass(frozen=True)
class TorchBuild:
    """One of the builds that PyTorch publishes.

    Attributes
    ----------
    folder
        Its folder in PyTorch's index, or nothing if it is the one on PyPI.
    purpose
        What it trains on, in words.
    gigabytes
        About how much room it takes, with the other libraries that train.
    """

    folder: str
    purpose: str
    gigabytes: int

    @property
    def index(self) -> str:
        """The address of its package index. ASTERVIEW_TORCH_INDEX names a mirror."""
        root = os.environ.get("ASTERVIEW_TORCH_INDEX") or PYTORCH_INDEX
        return f"{root.rstrip('/')}/{self.folder}"


CPU = TorchBuild("cpu", "the CPU", CPU_GIGABYTES)
CUDA_12 = TorchBuild("cu126", "your NVIDIA card (CUDA 12.6)", CUDA_GIGABYTES)
CUDA_13 = TorchBuild("cu130", "your NVIDIA card (CUDA 13.0)", CUDA_GIGABYTES)


def pypi_build() -> TorchBuild:
    """Return the only build that PyPI has for this system."""
    if platform.system() == "Linux":
        return TorchBuild("", "the CPU and recent NVIDIA cards", CUDA_GIGABYTES)
    return TorchBuild("", "the CPU", CPU_GIGABYTES)


def suitable_build() -> TorchBuild:
    """Return a CUDA build that supports the best NVIDIA card and its driver, or the CPU's."""
    if platform.system() == "Darwin":
        return pypi_build()
    capability, driver = max(_cards(), default=(0.0, 0))
    if platform.machine() == "aarch64" and capability < _AMPERE:
        return CPU
    if capability >= _TURING and driver >= _DRIVER_FOR_CUDA_13:
        return CUDA_13
    if _MAXWELL <= capability <= _HOPPER and driver >= _DRIVER_FOR_CUDA_12:
        return CUDA_12
    return CPU


def driver_version() -> str:
    """Return the version of NVIDIA's driver, or nothing if none answers."""
    found = re.search(rb", *(\d[\d.]*)", _ask_the_driver())
    return found[1].decode() if found else ""


def _cards() -> list[tuple[float, int]]:
    """Each NVIDIA card's compute capability, and its driver's major version."""
    rows = re.findall(rb"^(\d+\.\d+), *(\d+)", _ask_the_driver(), re.MULTILINE)
    return [(float(capability), int(driver)) for capability, driver in rows]


def _ask_the_driver() -> bytes:
    try:
        return subprocess.check_output(
            ["nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_SECONDS_TO_ASK_THE_DRIVER,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError):
        return b""
