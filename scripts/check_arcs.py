"""Score the identification of arcs on those that come with PypeIt, and on arcs of random lines.

    pip download pypeit==2.0.1 --no-deps
    python scripts/check_arcs.py pypeit-2.0.1-py3-none-any.whl

The wheel is only read. The identification was not developed on its instruments.
"""

import json
import sys
import zipfile
from pathlib import PurePosixPath

import numpy as np
from astropy import units
from specutils.utils.wcs_utils import vac_to_air

from asterview.errors import ReadError
from asterview.reduction.arc_identification import identify_arc

SOLVED_ARCS = "pypeit/data/arc_lines/sources/*_PYPIT.json"
RANDOM_ARCS = 50
COLUMNS = np.arange(1200)
CLAIMED_LAMPS = ("He", "HeAr", "HgCd", "HgAr", "Ne")


def agreement(solved: dict, lamps: list[str]) -> str:
    """Say how far our solution of an arc lies from the lines that PypeIt fitted in it."""
    counts = np.array(solved["spec"], float)
    try:
        angstrom = identify_arc(counts, lamps, None).angstrom
    except ReadError:
        return "refused"
    pixels = np.array(solved["xfit"]) * (len(counts) - 1)
    theirs = vac_to_air(solved["yfit"] * units.AA).value
    ours = np.interp(pixels, np.arange(len(counts)), angstrom)
    gaps = np.abs(ours - theirs) / np.nanmedian(np.abs(np.diff(angstrom)))
    reached = np.isfinite(gaps).sum()
    return f"reaches {reached} of {len(gaps)} lines, all within {np.nanmax(gaps):.2f} pixel"


def print_real_arcs(wheel: str) -> None:
    with zipfile.ZipFile(wheel) as archive:
        for path in map(PurePosixPath, archive.namelist()):
            if not path.match(SOLVED_ARCS):
                continue
            stored = json.loads(archive.read(str(path)))
            solved = stored.get("0", stored)  # Some files have an entry for each slit.
            lamps = sorted({ion[:2] for ion in solved["ions"]})
            print(f"{path.stem}, lamps named: {agreement(solved, lamps)}")
            print(f"{path.stem}, lamps unknown: {agreement(solved, [])}")


def random_arc(random: np.random.Generator) -> np.ndarray:
    count = random.integers(7, 40)
    places = random.uniform(0, len(COLUMNS), count)
    heights = random.lognormal(7, 1.3, count)
    light = heights * np.exp(-0.5 * ((COLUMNS[:, None] - places) / 1.6) ** 2)
    return light.sum(axis=1) + random.normal(0, 3, len(COLUMNS))


def print_random_arcs() -> None:
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(RANDOM_ARCS):
        try:
            identify_arc(random_arc(random), [random.choice(CLAIMED_LAMPS)], None)
        except ReadError:
            refused += 1
    print(f"Arcs of random lines: {refused} of {RANDOM_ARCS} refused")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print_real_arcs(sys.argv[1])
    print_random_arcs()
