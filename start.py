"""Install AsterView into `.venv` beside this file, then run it. Needs only Python 3.11 to 3.14.

python3 start.py [ARGUMENT...]          install, then `asterview ARGUMENT...`
python3 start.py light [ARGUMENT...]    the same, without the libraries that reduce raw frames
python3 start.py test [ARGUMENT...]     install everything, then `pytest ARGUMENT...`

AsterView adds the libraries that train when they are first needed. See docs/install.md.
"""

# Older Pythons must get as far as the message about their version.
from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 14)  # onnxruntime 1.32 has no build for a newer one.
# The last onnxruntime for Intel Macs and for macOS 13 is 1.23.
NEWEST_PYTHON_ON_OLDER_MACS = (3, 13)
# The oldest systems for which every pinned library has a wheel.
OLDEST_PINNED_MACOS = (14,)
OLDEST_PINNED_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# `asterview/training/libraries.py` reads these two.
PINS_IN_USE = ENVIRONMENT / "asterview-constraints.txt"
TRAINING_UNFINISHED = ENVIRONMENT / "training-unfinished"
EXTRAS = {"window": "[reduce]", "light": "", "test": "[test]"}


def numbers_of(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def has_pinned_wheels() -> bool:
    """Whether the versions in `constraints.txt` are published for this system."""
    system, machine = platform.system(), platform.machine()
    if system == "Darwin":
        return machine == "arm64" and numbers_of(platform.mac_ver()[0]) >= OLDEST_PINNED_MACOS
    if system == "Linux" and machine in OLDEST_PINNED_GLIBC:
        return numbers_of(platform.libc_ver()[1]) >= OLDEST_PINNED_GLIBC[machine]
    return system == "Windows"


def newest_python() -> tuple[int, int]:
    if platform.system() == "Darwin" and not has_pinned_wheels():
        return NEWEST_PYTHON_ON_OLDER_MACS
    return NEWEST_PYTHON


def require_supported_python(version: tuple[int, ...]) -> None:
    if OLDEST_PYTHON <= version <= newest_python():
        return
    oldest, newest, this = (
        ".".join(map(str, numbers)) for numbers in (OLDEST_PYTHON, newest_python(), version)
    )
    launcher = f"py -{newest}" if platform.system() == "Windows" else f"python{newest}"
    sys.exit(
        f"The libraries that AsterView needs are published for Python {oldest} to {newest} on "
        f"this system, and this is Python {this}.\n"
        f"Install Python {newest} beside it, from python.org or your package manager, and run:\n"
        f"    {launcher} start.py"
    )


def succeeds(*arguments: str) -> bool:
    """Whether the environment's Python ends well with these arguments."""
    return subprocess.call([str(PYTHON), *arguments], cwd=ROOT, stdout=sys.stderr) == 0


def prepare_environment() -> None:
    """Make `.venv`, unless it is there with a supported Python."""
    is_supported = f"{OLDEST_PYTHON} <= sys.version_info[:2] <= {newest_python()}"
    if not PYTHON.exists() or not succeeds("-c", f"import sys; sys.exit(not {is_supported})"):
        require_supported_python(sys.version_info[:2])
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    has_pip = succeeds("-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pip'))")
    if not has_pip and not succeeds("-m", "ensurepip"):
        sys.exit("This Python has no pip. On Debian or Ubuntu, run: sudo apt install python3-venv")


def pip_install(*arguments: str) -> None:
    options = ["--prefer-binary", "--constraint", PINS_IN_USE.as_uri()]
    if not sys.dont_write_bytecode:
        # Compiling every module is slow, and Python keeps those that it compiles as it loads them.
        options.append("--no-compile")
    if not succeeds("-m", "pip", "install", "--disable-pip-version-check", *options, *arguments):
        sys.exit("The installation failed: see pip's messages above, and docs/install.md.")


def is_in_use(pins: str) -> bool:
    return PINS_IN_USE.exists() and PINS_IN_USE.read_text() == pins


def install(mode: str) -> None:
    """Install what a mode needs, unless that was done from the same requirements and pins."""
    pins = (ROOT / "constraints.txt").read_text() if has_pinned_wheels() else ""
    requirements = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = f"# For the pyproject.toml with the digest {requirements}\n{pins}"
    stamp = ENVIRONMENT / f"installed-{mode}"
    if is_in_use(wanted) and stamp.exists() and PYTHON.exists():
        return

    prepare_environment()
    print(f"Installing into {ENVIRONMENT}; the first time takes a minute or two.", file=sys.stderr)
    if not pins:
        print("This system cannot have the tested versions, and gets its newest.", file=sys.stderr)
    if not is_in_use(wanted):
        for outdated in list(ENVIRONMENT.glob("installed-*")):
            outdated.unlink()
            TRAINING_UNFINISHED.mkdir(exist_ok=True)  # Those libraries may be outdated too.
        PINS_IN_USE.write_text(wanted)
    pip_install("pip>=24.1")  # The first that reports a download's progress to a program.
    if mode == "test":
        pip_install("--editable", ".")
        # Left to itself, pip would take a CUDA build of torch on Linux, and none on Windows.
        if not succeeds("-c", "from asterview.cli import libraries; libraries.main()"):
            sys.exit("The tests cannot run without the libraries that train.")
    pip_install("--editable", f".{EXTRAS[mode]}")
    stamp.touch()


def main(arguments: list[str]) -> int:
    mode = arguments.pop(0) if arguments[:1] in (["light"], ["test"]) else "window"
    install(mode)
    if mode == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "asterview", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
