"""Time AsterView through the command line, Python and the window. Unix only.

    python scripts/benchmark.py FOLDER [--cana PYTHON] [--classy PYTHON]
        [--frozen PROGRAM] [--only PART ...]

FOLDER holds the archives' files in `data`, and observers' files in `samples` and `calibration`.
Each PYTHON is an interpreter that has that peer. PROGRAM is a desktop build, whose launch is timed
with xdotool. The parts are peers, features, window, training and large. The last two take minutes.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark_inputs import Inputs, write_large_inputs, write_large_tables

Command = Sequence[str | Path]

PARTS = ("peers", "features", "window", "training", "large")
RSS_PER_MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024
REPEATS = 3
REPEATS_FOR_A_RATIO = 9  # A difference of two times is noisier than either.
ASTERVIEW = [sys.executable, "-m", "asterview"]
CSV = ["--format", "csv"]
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


def in_python(call: str) -> Command:
    """Return the command for a call such as `av.classify(given)`. Add the input to it."""
    program = f"import sys, asterview as av; given = sys.argv[1]; {call}"
    return [sys.executable, "-c", program]


def run(title: str, command: Command) -> tuple[float, int]:
    """Return the seconds that a whole process takes, and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title}: failed")
    return time.perf_counter() - start, usage.ru_maxrss // RSS_PER_MEGABYTE


def report_in_turns(commands: dict[str, Command], repeats: int) -> dict[str, float]:
    """Print each command's median time and peak memory, and return those times by title.

    The commands take turns, so that a change in the machine's speed affects all alike.
    """
    runs: dict[str, list[tuple[float, int]]] = {title: [] for title in commands}
    for _ in range(repeats):
        for title, command in commands.items():
            runs[title].append(run(title, command))
    medians = {}
    for title, own in runs.items():
        medians[title] = statistics.median(seconds for seconds, _ in own)
        peak = max(megabytes for _, megabytes in own)
        print(f"{title:60} {medians[title]:7.2f} s {peak:6} MB", flush=True)
    return medians


def report(title: str, command: Command, repeats: int = REPEATS) -> None:
    """Print the median time of one command, and its peak memory."""
    report_in_turns({title: command}, repeats)


def report_both(
    title: str, given: str | Path, command: Command, call: str, repeats: int = REPEATS
) -> None:
    """Time one piece of work as a command, with `given` added to it, and as a call."""
    report(f"command line: {title}", [*ASTERVIEW, *command, given], repeats)
    report(f"Python: {title}", [*in_python(call), given], repeats)


def time_launch(title: str, command: list[str]) -> None:
    """Print the median time until a program has a visible window."""
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        with subprocess.Popen(command) as process:
            search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
            while process.poll() is None and subprocess.run(search, capture_output=True).returncode:
                time.sleep(0.02)
            seconds.append(time.perf_counter() - start)
            process.kill()
    print(f"{title:60} {statistics.median(seconds):7.2f} s", flush=True)


def time_beside_peers(inputs: Inputs, cana: str | None, classy: str | None) -> None:
    """Time classifying, and print how many times as fast as CANA that is."""
    programs = {
        "command line": [*ASTERVIEW, "classify", *CSV],
        "Python": in_python("av.classify(given)"),
    }
    commands = {f"{name}: Gaia": [*program, inputs.gaia] for name, program in programs.items()}
    if cana:
        programs["CANA"] = [cana, "-W", "ignore", "-c", IN_CANA]
    surveys = {"SMASS II": inputs.smass, "near-infrared": inputs.infrared}
    for title, given in {"one file": inputs.one_file, **surveys}.items():
        for name, program in programs.items():
            commands[f"{name}: {title}"] = [*program, given]
    seconds = report_in_turns(commands, REPEATS_FOR_A_RATIO)
    if cana:
        print_ratios(seconds, "command line", surveys)
        print_ratios(seconds, "Python", surveys)
    if classy:
        for title, given in (("one file", inputs.one_file), ("SMASS II", inputs.smass)):
            report(f"classy: {title}", [classy, "-W", "ignore", "-c", IN_CLASSY, given], repeats=1)


def print_ratios(seconds: dict[str, float], name: str, surveys: dict[str, Path]) -> None:
    """Print how one of our programs compares with CANA."""
    our_start = seconds[f"{name}: one file"]
    their_start = seconds["CANA: one file"]
    print(f"{name}: start to first class, {their_start / our_start:.1f} times as fast as CANA")
    for title, folder in surveys.items():
        further_files = len(list(folder.iterdir())) - 1
        ours = 1000 * (seconds[f"{name}: {title}"] - our_start) / further_files
        theirs = 1000 * (seconds[f"CANA: {title}"] - their_start) / further_files
        times = f"{ours:.2f} ms against {theirs:.2f} ms"
        print(f"{name}: each further {title} file, {times}, {theirs / ours:.1f} times the rate")
    gaia = seconds[f"{name}: Gaia"]
    print(f"{name}: Gaia takes {gaia / their_start:.2f} times CANA's start-up", flush=True)


def time_classes(inputs: Inputs) -> None:
    """Time the ways to a class that no peer has, and the studies of the catalogue."""
    classify = ["classify", *CSV]
    by_asteroid = [*classify, "--by-asteroid"]
    in_mahlke = [*classify, "--taxonomy", "mahlke"]
    answers = "av.classify_asteroids(given)"
    report_both("one search", "Psyche", classify, "av.classify(given)")
    report_both("one asteroid's answer", "Psyche", by_asteroid, answers)
    report_both("Gaia's bulk files, by asteroid", inputs.gaia, by_asteroid, answers)
    call = "av.classify(given, taxonomy='mahlke')"
    report_both("Gaia's bulk files, in Mahlke's classes", inputs.gaia, in_mahlke, call)
    report_both("1,000 rows of colours", inputs.colours, classify, "av.classify(given)")
    report_both("similar asteroids", inputs.eros, ["similar"], "av.similar(given)")
    report_both("a small family", "Hoffmeister", ["family"], "av.family(given)")
    report_both("a large family", "Vesta", ["family"], "av.family(given)")


def time_analyses(inputs: Inputs) -> None:
    """Time what is measured on spectra, and their preparation."""
    measure = "[av.measure(result) for result in av.classify(given)]"
    sizes = {
        "one spectrum": inputs.eros,
        "100 spectra": inputs.series,
        "491 near-infrared spectra": inputs.infrared,
    }
    for size, given in sizes.items():
        report_both(f"measure {size}", given, ["measure"], measure)
        report_both(f"composition of {size}", given, ["composition"], "av.composition(given)")
    report_both("phase of 100 spectra", inputs.series, ["phase"], "av.phase(given)")
    merge = ["merge", "-o", inputs.scratch / "merged.txt"]
    report_both("merge 24 spectra", inputs.zwetana, merge, "av.merge(given)")
    call = "av.remove_thermal_tail(given)"
    report_both("remove a thermal tail", inputs.warm_asteroid, ["thermal"], call)


def time_outputs(inputs: Inputs) -> None:
    """Time what goes into a paper."""
    figure = inputs.scratch / "figure.pdf"
    table = inputs.scratch / "table.tex"
    for size, given in {"20 spectra": inputs.twenty, "491 spectra": inputs.infrared}.items():
        repeats = REPEATS if given == inputs.twenty else 1
        call = f"av.Paper(given).save_figure({str(figure)!r})"
        report_both(f"figure of {size}", given, ["export", "figure", "-o", figure], call, repeats)
        call = f"av.Paper(given).save_table({str(table)!r})"
        report_both(f"table of {size}", given, ["export", "table", "-o", table], call, repeats)
    command = [*ASTERVIEW, "export", "report", "433", "-o", inputs.scratch / "report.pdf"]
    report("command line: a report", command)


def time_reduction(inputs: Inputs) -> None:
    """Time the way from raw frames to reflectance."""
    output = inputs.scratch / "flux"
    call = f"av.reduce(given, {str(output)!r})"
    report_both("reduce the ALFOSC night", inputs.night, ["reduce", "-o", output], call, repeats=1)
    analog = inputs.flux_pair / "analog_2df_ex.fits"
    command = ["reflectance", "--analog", analog, "-o", inputs.scratch / "reflectance.txt"]
    call = f"av.reflectance(given, {str(analog)!r})"
    report_both("flux to reflectance", inputs.flux_pair / "target_2df_ex.fits", command, call)


def time_training() -> None:
    """Time the training of the three main models, without cross-validation."""
    for kind in ("gaia", "visible", "visnir"):
        command = [*ASTERVIEW, "train", kind, "--name", f"a-{kind}"]
        report(f"command line: train {kind}", command, repeats=1)


def time_window(inputs: Inputs, part: str) -> None:
    """Time one part in the window."""
    script = Path(__file__).with_name("benchmark_window.py")
    arguments = [str(time.time()), part, inputs.shared, inputs.scratch]
    subprocess.run([sys.executable, script, *arguments], check=True)


def time_large_inputs(inputs: Inputs) -> None:
    """Time inputs that are far larger than any survey."""
    for title, given in write_large_inputs(inputs).items():
        report_both(title, given, ["classify", *CSV], "av.to_frame(av.classify(given))", repeats=1)
    time_window(inputs, "large")
    for title, given in write_large_tables(inputs.data, inputs.scratch).items():
        command = [*ASTERVIEW, "data", "import", given]
        report(f"import 1.5 million rows: {title}", command, repeats=1)
    report("command line: one search, with those held", [*ASTERVIEW, "classify", "16"])


def main(options: argparse.Namespace, scratch: Path) -> None:
    """Print the figures of the chosen parts, with a home of its own below `scratch`."""
    inputs = Inputs(options.shared, scratch)
    inputs.write()
    os.environ["ASTERVIEW_HOME"] = str(scratch / "home")
    offline = [*ASTERVIEW, "settings", "offline", "true"]
    subprocess.run(offline, stdout=subprocess.DEVNULL, check=True)
    report("data import", [*ASTERVIEW, "data", "import", inputs.data], repeats=1)
    if "peers" in options.only:
        time_beside_peers(inputs, options.cana, options.classy)
    if options.frozen:
        report("frozen: one text file", [options.frozen, "classify", inputs.one_file])
        time_launch("frozen: launch to a visible window", [options.frozen])
        time_launch("installed: launch to a visible window", ASTERVIEW)
    if "features" in options.only:
        time_classes(inputs)
        time_analyses(inputs)
        time_outputs(inputs)
        time_reduction(inputs)
    if "window" in options.only:
        time_window(inputs, "window")
    if "training" in options.only:
        time_training()
        time_window(inputs, "training")
    if "large" in options.only:
        time_large_inputs(inputs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--cana")
    parser.add_argument("--classy")
    parser.add_argument("--frozen")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    with TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
