"""The benchmark's inputs: real spectra unpacked from the archives, and large made-up ones."""

import gzip
import json
import random
import shutil
import tarfile
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

GAIA_COPIES = 10
COLOUR_ROWS = 1_000_000
MANY_FILES = 10_000
MPC_ROWS = 1_500_000


@dataclass(frozen=True)
class Inputs:
    """Where the inputs are, in the folder of the archives' files or in a scratch folder."""

    shared: Path
    scratch: Path

    @property
    def data(self) -> Path:
        """The archives' files."""
        return self.shared / "data"

    @property
    def gaia(self) -> Path:
        """Gaia's bulk files, with 60,518 spectra."""
        return self.data / "gaia"

    @property
    def ten_times_gaia(self) -> Path:
        """The bulk files that `write_large_inputs` makes."""
        return self.scratch / "gaia-ten-times"

    @property
    def smass(self) -> Path:
        """The 1,341 visible spectra of SMASS II."""
        return self.scratch / "smass2"

    @property
    def one_file(self) -> Path:
        """One of those."""
        return self.smass / "a000004.[2]"

    @property
    def infrared(self) -> Path:
        """The 491 near-infrared spectra of Marsset et al. (2022)."""
        return self.scratch / "marsset2022"

    @property
    def twenty(self) -> Path:
        """Twenty of those, as for a paper."""
        return self.scratch / "twenty"

    @property
    def eros(self) -> Path:
        """One spectrum that spans both the visible and the near-infrared."""
        return self.shared / "samples/mit/a000433.sp223.txt"

    @property
    def warm_asteroid(self) -> Path:
        """A spectrum with a thermal tail."""
        return next(self.infrared.glob("*354030*"))

    @property
    def zwetana(self) -> Path:
        """Twenty-four spectra of one asteroid."""
        return self.shared / "samples/rotation/zwetana"

    @property
    def series(self) -> Path:
        """A hundred copies of those, at other times."""
        return self.scratch / "series"

    @property
    def colours(self) -> Path:
        """A table of a thousand objects' colours."""
        return self.scratch / "thousand-colours.csv"

    @property
    def night(self) -> Path:
        """The 16 raw frames of a night with ALFOSC."""
        return self.scratch / "night"

    @property
    def flux_pair(self) -> Path:
        """The flux of an asteroid and of a solar analog."""
        return self.shared / "samples/flux_pair"

    def write(self) -> None:
        """Write the inputs that are not large."""
        with tarfile.open(self.data / "ground/smass2data.tar.gz") as archive:
            spectra = [
                file for file in archive if file.name.endswith("[2]") and "spfit" not in file.name
            ]
            archive.extractall(self.scratch, spectra, filter="data")
        shutil.unpack_archive(self.data / "ground/marsset2022_spectra.zip", self.scratch)
        shutil.unpack_archive(self.shared / "calibration/alfosc_night.zip", self.night)
        self.twenty.mkdir()
        for file in sorted(self.infrared.iterdir())[::25]:
            shutil.copy(file, self.twenty)
        self.series.mkdir()
        for number, file in zip(range(100), cycle(sorted(self.zwetana.iterdir()))):
            day, hour = divmod(number, 10)
            shutil.copy(file, self.series / f"785_0505{10 + day}t0{hour}3000.tab")
        write_colours(self.colours, rows=1_000)


def write_ten_times_gaia(gaia: Path, table: Path, bulk: Path) -> None:
    """Write ten copies of Gaia under new numbers, both as one table and as bulk files."""
    bulk.mkdir()
    with table.open("w") as stream:
        for file in sorted(gaia.iterdir()):
            with gzip.open(file, "rt") as packed:
                lines = list(packed)
            comments = [line for line in lines if line.startswith("#")]
            heading, *rows = lines[len(comments) :]
            if stream.tell() == 0:
                stream.write(heading)
            for copy in range(GAIA_COPIES):
                body = "".join(renumbered(row, copy * 10**6) for row in rows)
                stream.write(body)
                content = "".join([*comments, heading, body]).encode()
                (bulk / f"{copy}_{file.name}").write_bytes(gzip.compress(content, compresslevel=1))


def renumbered(row: str, offset: int) -> str:
    """Return a row of a Gaia bulk file with `offset` added to its asteroid's number."""
    source, solution, number, rest = row.split(",", 3)
    return f"{source},{solution},{int(number) + offset},{rest}"


def write_large_inputs(inputs: Inputs) -> dict[str, Path]:
    """Write inputs that are far larger than any survey, and return them by title."""
    table = inputs.scratch / "gaia-ten-times.csv"
    colours = inputs.scratch / "colours.csv"
    write_ten_times_gaia(inputs.gaia, table, inputs.ten_times_gaia)
    write_colours(colours, COLOUR_ROWS)
    many = inputs.scratch / "many"
    many.mkdir()
    for number, file in zip(range(1, MANY_FILES + 1), cycle(sorted(inputs.smass.iterdir()))):
        shutil.copy(file, many / f"a{number:06}.txt")
    return {
        "ten times Gaia, in one table": table,
        "ten times Gaia, in bulk files": inputs.ten_times_gaia,
        f"{MANY_FILES:,} files": many,
        f"{COLOUR_ROWS:,} rows of colours": colours,
    }


def write_colours(path: Path, rows: int) -> None:
    """Write the example's rows of colours again and again, each time with a number and noise."""
    example = Path(__file__).parents[1] / "resources/more_examples/simulated_colours.csv"
    title, heading, *examples = example.read_text().splitlines()
    noise = random.Random(0)
    with path.open("w") as stream:
        stream.write(f"{title}\n{heading.replace('name', 'number')}\n")
        for number, row in zip(range(1, rows + 1), cycle(examples)):
            cells = (f"{noise.gauss(float(cell), 0.01):.3f}" for cell in row.split(",")[1:])
            stream.write(f"{number},{','.join(cells)}\n")


def made_up_designation(index: int) -> str:
    """Return a provisional designation that no other index gets."""
    letters = "ABCDEFGHJKLMNOPQRSTUVWXY"
    rest, first = divmod(index, len(letters))
    cycles, second = divmod(rest, len(letters))
    return f"{1990 + index % 35} {letters[first]}{letters[second]}{cycles}"


def write_large_tables(data: Path, scratch: Path) -> dict[str, Path]:
    """Write parameter tables with as many rows as the MPC has, and return them by title."""
    orbits = scratch / "MPCORB.DAT"
    reply = scratch / "sbdb_query.json"
    line = (data / "parameters/MPCORB.DAT").read_text().splitlines()[-1]
    before_name = line[:166]
    after_name = line[194:]
    sample = json.loads((data / "parameters/sbdb_query.json").read_bytes())
    name_place = sample["fields"].index("full_name")
    with orbits.open("w") as lines, reply.open("w") as stream:
        stream.write(f'{{"fields": {json.dumps(sample["fields"])}, "data": [')
        for number in range(1, MPC_ROWS + 1):
            name = made_up_designation(number - 1)
            lines.write(f"{before_name}{f'({number})':>8} {name:19}{after_name}\n")
            row = sample["data"][number % len(sample["data"])]
            row[name_place] = f"{number} ({name})"
            if number > 1:
                stream.write(",")
            stream.write(json.dumps(row))
        stream.write("]}")
    return {"MPCORB": orbits, "SBDB": reply}
