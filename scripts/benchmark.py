"""Time AsterView through the command line, Python and the window. Unix only.

    python scripts/benchmark.py FOLDER [--cana PYTHON] [--classy PYTHON]
        [--frozen PROGRAM] [--large]

FOLDER holds the archives' files in `data`, and observers' files in `samples` and `calibration`.
Each PYTHON is an interpreter that has that peer. PROGRAM is a desktop build, whose launch is timed
with xdotool. `--large` adds the runs that take minutes.
"""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from itertools import cycle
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
IN_CLASSY = """
import sys, pathlib, numpy, classy
given = pathlib.Path(sys.argv[1])
for file in sorted(given.iterdir()) if given.is_dir() else [given]:
    w, r, e = numpy.loadtxt(file, usecols=(0, 1, 2), unpack=True)
    classy.Spectrum(wave=w[w > 0], refl=r[w > 0], refl_err=e[w > 0]).classify()
"""


def report(title: str, command: list[str | Path], repeats: int = 3) -> None:
    """The median time of a whole process, and its peak memory."""
    seconds, peak = [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss // (1024**2 if sys.platform == "darwin" else 1024))
        if status:
            sys.exit(f"{title}: failed")
    print(f"{title:52} {statistics.median(seconds):7.2f} s {peak:6} MB", flush=True)


def time_launch(title: str, command: list[str]) -> None:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        with subprocess.Popen(command) as process:
            search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
            while process.poll() is None and subprocess.run(search, capture_output=True).returncode:
                time.sleep(0.02)
            seconds.append(time.perf_counter() - start)
            process.kill()
    print(f"{title:52} {statistics.median(seconds):7.2f} s", flush=True)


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


def write_large_tables(data: Path, scratch: Path) -> dict[str, Path]:
    """As many rows as the MPC has, each with a designation of its own."""
    orbits, reply = scratch / "MPCORB.DAT", scratch / "sbdb_query.json"
    half_months = "ABCDEFGHJKLMNOPQRSTUVWXY"
    names = (
        f"{1990 + n % 35} {half_months[n % 24]}{half_months[n // 24 % 24]}{n // 576}"
        for n in range(1_500_000)
    )
    line = (data / "parameters/MPCORB.DAT").read_text().splitlines()[-1]
    sample = json.loads((data / "parameters/sbdb_query.json").read_bytes())
    place, rows = sample["fields"].index("full_name"), sample["data"]
    with orbits.open("w") as lines, reply.open("w") as stream:
        stream.write(f'{{"fields": {json.dumps(sample["fields"])}, "data": [')
        for number, name in enumerate(names, 1):
            lines.write(f"{line[:166]}{f'({number})':>8} {name:19}{line[194:]}\n")
            row = rows[number % len(rows)]
            row[place] = f"{number} ({name})"
            stream.write("," * (number > 1) + json.dumps(row))
        stream.write("]}")
    return {"MPCORB": orbits, "SBDB": reply}


def time_other_features(shared: Path, scratch: Path) -> None:
    series, night, pair = scratch / "series", scratch / "night", shared / "samples/flux_pair"
    series.mkdir()
    for number, file in zip(range(100), cycle((shared / "samples/rotation/zwetana").iterdir())):
        shutil.copy(file, series / f"785_0505{10 + number // 10}t0{number % 10}3000.tab")
    shutil.unpack_archive(shared / "calibration/alfosc_night.zip", night)
    target, analog = (pair / f"{name}_2df_ex.fits" for name in ("target", "analog"))
    commands = {
        "phase, 100 spectra": ["phase", series],
        "measure, 100 spectra": ["measure", series],
        "report": ["export", "report", "433", "-o", scratch / "report.pdf"],
        "reflectance": ["reflectance", target, "--analog", analog, "-o", scratch / "r.txt"],
        "reduce the ALFOSC night": ["reduce", night, "-o", scratch / "flux"],
    }
    for title, arguments in commands.items():
        report(f"command line: {title}", [*ASTERVIEW, *arguments])
    calls = {
        "phase, 100 spectra": f"phase({str(series)!r})",
        "reflectance": f"reflectance({str(target)!r}, {str(analog)!r})",
    }
    for title, call in calls.items():
        report(f"Python: {title}", [sys.executable, "-c", f"import asterview; asterview.{call}"])
    for kind in ("gaia", "visible", "visnir"):
        report(f"command line: train {kind}", [*ASTERVIEW, "train", kind, "--name", f"a-{kind}"], 1)


def main(
    shared: Path,
    cana: str | None,
    classy: str | None,
    frozen: str | None,
    large: bool,
    scratch: Path,
) -> None:
    data, smass = shared / "data", scratch / "smass2"
    os.environ["ASTERVIEW_HOME"] = str(scratch / "home")
    subprocess.run([*ASTERVIEW, "settings", "offline", "true"], stdout=subprocess.DEVNULL)
    report("data import", [*ASTERVIEW, "data", "import", data], repeats=1)
    with tarfile.open(data / "ground/smass2data.tar.gz") as archive:
        spectra = [m for m in archive if m.name.endswith("[2]") and "spfit" not in m.name]
        archive.extractall(scratch, spectra, filter="data")
    ground = {"one text file": smass / "a000004.[2]", "1,341 SMASS II files": smass}
    inputs = {**ground, "Gaia bulk files": data / "gaia", "one search": "Psyche"}
    for title, given in inputs.items():
        report(f"command line: {title}", [*ASTERVIEW, "classify", given, "--format", "csv"])
        report(f"Python: {title}", [sys.executable, "-c", IN_PYTHON, given])
        if cana and title in ground:
            report(f"CANA: {title}", [cana, "-W", "ignore", "-c", IN_CANA, given])
        if classy and title in ground and (large or given != smass):
            report(f"classy: {title}", [classy, "-W", "ignore", "-c", IN_CLASSY, given], repeats=1)
    if frozen:
        report("frozen: one text file", [frozen, "classify", ground["one text file"]])
        time_launch("frozen: launch to a visible window", [frozen])
        time_launch("installed: launch to a visible window", ASTERVIEW)
    time_other_features(shared, scratch)
    window = Path(__file__).with_name("benchmark_window.py")
    subprocess.run([sys.executable, window, str(time.time()), smass, shared, scratch], check=True)
    if large:
        for title, given in write_large_inputs(data, smass, scratch).items():
            command = [*ASTERVIEW, "classify", given, "--format", "csv"]
            report(f"command line: {title}", command, repeats=1)
        for title, given in write_large_tables(data, scratch).items():
            report(f"import 1.5 million rows: {title}", [*ASTERVIEW, "data", "import", given], 1)
        report("command line: one search, with those held", [*ASTERVIEW, "classify", "16"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--cana")
    parser.add_argument("--classy")
    parser.add_argument("--frozen")
    parser.add_argument("--large", action="store_true")
    with TemporaryDirectory() as folder:
        main(**vars(parser.parse_args()), scratch=Path(folder))
