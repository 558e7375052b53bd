"""Install AsterView into `.venv` beside this file, then run it. Needs only Python 3.11 or newer.

python3 start.py [ARGUMENT...]          everything, then `asterview ARGUMENT...`
python3 start.py light [ARGUMENT...]    the same without the libraries that train and reduce
python3 start.py test [ARGUMENT...]     everything, then `pytest ARGUMENT...`
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"all": "[reduce,train]", "light": "", "test": "[test]"}


def install(mode: str) -> None:
    """Do nothing if this mode was installed from the same `pyproject.toml`."""
    stamp = ENVIRONMENT / f"installed-{mode}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}; the first time takes some minutes.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--editable", f".{EXTRAS[mode]}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's messages above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("AsterView needs Python 3.11 or newer.")
    mode = arguments.pop(0) if arguments[:1] in (["light"], ["test"]) else "all"
    install(mode)
    if mode == "test":
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "asterview", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
