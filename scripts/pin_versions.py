"""Write `constraints.txt`, the versions that `start.py` installs. It needs uv, of the dev extra.

python scripts/pin_versions.py              keep the pins, and add those of new dependencies
python scripts/pin_versions.py --upgrade    take the newest versions that `pyproject.toml` allows
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "constraints.txt"
HEADING = "# The versions that start.py installs. scripts/pin_versions.py writes this file.\n"
# A newer torch comes in other builds: see `asterview/training/torch_builds.py` before raising it.
TORCH = "torch==2.13.0"
# Each build of torch names its own versions of these.
CUDA_LIBRARIES = ("cuda-", "nvidia-", "triton=")


def main(options: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        additions = Path(scratch) / "additions.in"
        additions.write_text(TORCH)
        command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", str(additions)]
        command += ["--extra=dev", "--universal", "--python-version=3.11"]
        command += ["--quiet", "--no-header", "--no-annotate", f"--output-file={CONSTRAINTS}"]
        subprocess.run([*command, *options], cwd=ROOT, check=True)
    lines = CONSTRAINTS.read_text().splitlines(keepends=True)
    pins = [line for line in lines if not line.startswith(CUDA_LIBRARIES)]
    CONSTRAINTS.write_text(HEADING + "".join(pins))


if __name__ == "__main__":
    main(sys.argv[1:])
