"""Time AsterView through the command line, Python and the window.

    python scripts/benchmark.py DATA [--cana PYTHON] [--large]

DATA is a folder as `asterview data import` takes. PYTHON is an interpreter that has CANA, to time
it on the same files. `--large` adds ten times the Gaia catalogue, and 10,000 files. Unix only.
"""

import argparse
import gzip
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ASTERVIEW = [sys.executable, "-m", "asterview"]
IN_PYTHON = "import asterview, sys; asterview.classify(sys.argv[1])"
# `fitspec=False` is CANA's fastest way.
IN_CANA = """
import sys, pathlib, numpy, cana
given, taxonomy = pathlib.Path(sys.argv[1]), cana.Taxonomy()
for file in sorted(given.iterdir()) if given.is_dir() else [given]:
    w, r = numpy.loadtxt(file, usecols=(0, 1), unpack=True)
    taxonomy.classify(cana.Spectrum(w[w > 0], r[w > 0], unit="micron"), fitspec=False)
"""


def report(title: str, command: list[str | Path], repeats: int = 3) -> None:
    """The median time of a whole process, and its peak memory."""
    seconds, peak = [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss // (1024**2 if sys.platform == "darwin" else 1024))
        if status:
            sys.exit(f"{title}: failed")
    print(f"{title:44} {statistics.median(seconds):7.2f} s {peak:6} MB", flush=True)


def time_window(inputs: list[str]) -> None:
    """Run in a process of its own, so that start-up counts."""
    start = time.perf_counter()
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from asterview.gui import keep_window_responsive
    from asterview.gui.window import MainWindow

    app = QApplication([])
    keep_window_responsive()
    window = MainWindow()
    window.show()
    app.processEvents()
    print(f"{'window: imports to first paint':44} {time.perf_counter() - start:7.2f} s")

    def run_until_idle() -> tuple[float, float]:
        ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=2)

        def tick() -> None:
            if not window.jobs.busy:
                window.repaint()
                loop.quit()
            ticks.append(time.perf_counter())

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        return ticks[-1] - ticks[0], max(map(float.__sub__, ticks[1:], ticks))

    run_until_idle()
    for given in inputs:
        window.open_inputs([given])
        seconds, stall = run_until_idle()
        title = f"window: {Path(given).name}"
        print(f"{title:44} {seconds:7.2f} s   longest stall {1000 * stall:.0f} ms")
    window.close()


def write_large_inputs(data: Path, smass: Path, scratch: Path) -> dict[str, Path]:
    table, many = scratch / "gaia-ten-times.csv", scratch / "many"
    with table.open("w") as stream:
        for position, file in enumerate(sorted((data / "gaia").iterdir())):
            with gzip.open(file, "rt") as lines:
                heading, *rows = (line for line in lines if not line.startswith("#"))
            stream.write(heading * (position == 0))
            cells = [row.split(",", 3) for row in rows]
            for copy in range(10):
                stream.writelines(f"{a},{b},{int(n) + copy * 10**6},{r}" for a, b, n, r in cells)
    many.mkdir()
    files = sorted(smass.iterdir())
    for number in range(10_000):
        shutil.copy(files[number % len(files)], many / f"a{number + 1:06}.txt")
    return {"ten times Gaia, in one table": table, "10,000 files": many}


def main(data: Path, cana: str | None, large: bool, scratch: Path) -> None:
    os.environ["ASTERVIEW_HOME"] = str(scratch / "home")
    report("data import", [*ASTERVIEW, "data", "import", data], repeats=1)
    smass = scratch / "smass2"
    with tarfile.open(data / "ground/smass2data.tar.gz") as archive:
        spectra = [m for m in archive if m.name.endswith("[2]") and "spfit" not in m.name]
        archive.extractall(scratch, spectra, filter="data")
    ground = {"one text file": smass / "a000004.[2]", "1,341 SMASS II files": smass}
    inputs = {**ground, "Gaia bulk files": data / "gaia"}
    for title, given in inputs.items():
        report(f"command line: {title}", [*ASTERVIEW, "classify", given, "--format", "csv"])
        report(f"Python: {title}", [sys.executable, "-c", IN_PYTHON, given])
        if cana and title in ground:
            report(f"CANA: {title}", [cana, "-W", "ignore", "-c", IN_CANA, given])
    if large:
        for title, given in write_large_inputs(data, smass, scratch).items():
            command = [*ASTERVIEW, "classify", given, "--format", "csv"]
            report(f"command line: {title}", command, repeats=1)
    second_file = smass / "a000005.[2]"
    subprocess.run(
        [sys.executable, __file__, "--window", *inputs.values(), second_file], check=True
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--window"]:
        time_window(sys.argv[2:])
    else:
        parser = argparse.ArgumentParser(usage=__doc__)
        parser.add_argument("data", type=Path)
        parser.add_argument("--cana")
        parser.add_argument("--large", action="store_true")
        with TemporaryDirectory() as folder:
            main(**vars(parser.parse_args()), scratch=Path(folder))
