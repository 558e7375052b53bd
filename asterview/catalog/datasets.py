"""The data sets that AsterView knows, and which of them the user holds."""

from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from asterview import folders


@dataclass(frozen=True)
class Dataset:
    """`reader` names a function of `labels` or `parameter_tables`, for tables of those kinds."""

    key: str
    kind: Literal["spectra", "labels", "log", "parameters"]
    pattern: str
    title: str
    credit: str
    reader: str = ""

    @property
    def folder(self) -> Path:
        return folders.user_data() / self.key

    def matches(self, path: Path) -> bool:
        return fnmatch(path.name.lower(), self.pattern)

    def files(self) -> list[Path]:
        return sorted(filter(self.matches, self.folder.glob("*")))


# Where two tables give one parameter, the earlier row wins.
_ROWS = [
    Dataset(
        "gaia", "spectra", "ssoreflectancespectrum_*.csv*", "Gaia DR3 spectra", "ESA/Gaia/DPAC"
    ),
    Dataset("smass2", "spectra", "smass2data.tar.gz", "SMASS II", "Bus & Binzel 2002"),
    Dataset("s3os2", "spectra", "*s3os2*.zip", "S3OS2", "Lazzaro et al. 2004"),
    Dataset("smass-neo", "spectra", "smass_neo.zip", "SMASS near-Earth objects", "SMASS, MIT"),
    Dataset("demeo", "spectra", "demeo2009_spectra.zip", "DeMeo spectra", "DeMeo et al. 2009"),
    Dataset(
        "binzel", "spectra", "binzel2019_spectra.zip", "MITHNEOS to 2014", "Binzel et al. 2019"
    ),
    Dataset(
        "marsset", "spectra", "marsset2022_spectra.zip", "MITHNEOS from 2015", "Marsset et al. 2022"
    ),
    Dataset(
        "mithneos", "spectra", "gbo.ast.mithneos*.zip", "MITHNEOS in the PDS", "MITHNEOS, NASA PDS"
    ),
    Dataset(
        "taxonomy", "labels", "taxonomy10.tab", "Asteroid Taxonomy V6", "NASA PDS", "read_taxonomy"
    ),
    Dataset(
        "demeo-classes",
        "labels",
        "demeotax.tab",
        "Bus-DeMeo classes",
        "DeMeo et al. 2009",
        "read_demeo",
    ),
    Dataset(
        "binzel-classes",
        "labels",
        "binzel2019_classes.txt",
        "Binzel classes",
        "Binzel et al. 2019",
        "read_binzel",
    ),
    Dataset(
        "marsset-classes",
        "labels",
        "marsset2022_table7.txt",
        "Marsset classes",
        "Marsset et al. 2022",
        "read_marsset",
    ),
    Dataset(
        "mahlke-classes",
        "labels",
        "class_asteroids.csv",
        "Mahlke classes",
        "Mahlke et al. 2022",
        "read_mahlke",
    ),
    Dataset("logs", "log", "*_obslog.csv", "SMASS and MITHNEOS logs", "Mahlke (classy)"),
    Dataset(
        "mpcorb", "parameters", "mpcorb.dat", "MPC orbits", "Minor Planet Center", "read_mpcorb"
    ),
    Dataset(
        "sbdb", "parameters", "sbdb_query*.json", "Small-Body Database", "NASA/JPL", "read_sbdb"
    ),
    Dataset(
        "mahlke",
        "parameters",
        "class_vis*.csv",
        "Mahlke spectra and albedos",
        "Mahlke et al. 2022",
        "read_mahlke_albedos",
    ),
    Dataset(
        "lcdb",
        "parameters",
        "lc_summary.csv",
        "Lightcurve Database",
        "Warner, Harris & Pravec",
        "read_lcdb",
    ),
]
DATASETS = {dataset.key: dataset for dataset in _ROWS}


def held(kind: str | None = None) -> list[Dataset]:
    return [d for d in DATASETS.values() if kind in (None, d.kind) and d.files()]
