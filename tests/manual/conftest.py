"""The data and the files that a reader of the manual is taken to have."""

import shutil

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

from asterview.catalog.data_import import import_data
from asterview.catalog.datasets import default_downloads
from tests.made_up_night import write_night

# Extracts that stand in for the full catalogues, which are too large to keep.
CATALOGUE_EXTRACTS = ["orbits", "albedos", "families", "proper_elements"]
# The files and folders that the examples open, and the samples that they are made of.
FILES = {
    "a000433.sp223.txt": "mit/a000433.sp223.txt",
    "vesta.txt": "mit/a000004.[2]",
    "asteroid.fits": "flux_pair/target_2df_ex.fits",
    "star.fits": "flux_pair/analog_2df_ex.fits",
}
FOLDERS = {
    "spectra": ["spextool/*.txt", "m4ast/*", "observer/*", "mit/a001566.visnir.txt"],
    "my_night": ["m4ast/*"],
    "zwetana": ["rotation/zwetana/*"],
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Examples write files and open figures."""
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def _downloaded_home(tmp_path_factory, shared):
    """What `asterview data download` fetches, and none of the collections that must be imported."""
    home = tmp_path_factory.mktemp("downloaded")
    archives = tmp_path_factory.mktemp("archives")
    files = [file for file in (shared / "data").rglob("*") if file.is_file()]
    for dataset in default_downloads():
        for file in filter(dataset.matches, files):
            shutil.copyfile(file, archives / file.name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASTERVIEW_HOME", str(home))
        import_data(archives)
        for name in CATALOGUE_EXTRACTS:
            import_data(shared / f"data/context/{name}.csv.gz")
    return home


@pytest.fixture(scope="session")
def _readers_folder(tmp_path_factory, shared):
    folder = tmp_path_factory.mktemp("reader")
    samples = shared / "samples"
    for name, sample in FILES.items():
        shutil.copyfile(samples / sample, folder / name)
    for name, patterns in FOLDERS.items():
        (folder / name).mkdir()
        for pattern in patterns:
            for file in samples.glob(pattern):
                shutil.copyfile(file, folder / name / file.name)
    # None of the real raw nights has an asteroid.
    wavelength, reflectance = np.loadtxt(folder / "vesta.txt", usecols=(0, 1), unpack=True)
    write_night(folder / "night", lambda micron: np.interp(micron, wavelength, reflectance))
    return folder


@pytest.fixture
def as_a_reader(home, scratch, _downloaded_home, _readers_folder):
    shutil.copytree(_downloaded_home, home, dirs_exist_ok=True)
    shutil.copytree(_readers_folder, ".", dirs_exist_ok=True)
