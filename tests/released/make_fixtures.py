"""Make `version-1.zip`: all that a user could store with commit c36eb51, from simulated data.

Run it with that commit's code, and never with a later one:

    PYTHONPATH=CHECKOUT_OF_c36eb51 QT_QPA_PLATFORM=offscreen python -P make_fixtures.py
"""

import json
import os
import shutil
import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from asterview.catalog.importing import import_data
from asterview.classification.managing import export_model
from asterview.gui.window import MainWindow
from asterview.spectra.rotation import Spin
from asterview.training.building import train_model
from asterview.training.running import Run
from asterview.workspace.storing import Workspace, save_workspace
from PySide6.QtWidgets import QApplication

import asterview
from asterview import folders
from asterview.readers import ReadOptions, table_behind
from asterview.reduction.profiles import load_profile, save_profile
from asterview.settings import change_settings
from asterview.spectra import editing
from asterview.training.plan import Plan
from asterview.workspace import loading
from tests.made_up import write, write_data_folder


def train_models():
    brief = Run(effort=0.1)
    train_model(Plan("gaia", architecture="mlp"), folders.user_models() / "my-gaia", brief, True)
    train_model(Plan("visnir", architecture="ann"), folders.user_models() / "my-visnir", brief)
    export_model("my-visnir", Path("stored/exported.zip"))


def edited_entries():
    choices = loading.Choices()
    files = [write(Path(f"{letter.lower()}_type.txt"), letter) for letter in "VCS"]
    entries = loading.load(files, choices).entries
    masked, smoothed, reread = entries
    masked.change_to(editing.masked(masked.spectrum, 0.6, 0.65))
    masked.edit(time=datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC), airmass=1.25)
    masked.label, masked.group = "V", "Group 1"
    smoothed.change_to(editing.normalised(editing.smoothed(smoothed.spectrum, 0.015), 0.7))
    smoothed.label, smoothed.group = "Ch", "Group 1"
    table = table_behind(reread.file, reread.source)
    (entries[2],) = loading.reread(reread, table, ReadOptions(("1", "2"), "micron"), choices)
    found = loading.find("3", True, choices).entries
    found[0].set_parameter("albedo", 0.3)
    found[0].set_parameter("e", float("nan"))
    entries += found
    for entry, result in loading.reclassify(entries, choices).items():
        entry.result = result
    return entries


def remember_a_window():
    window = MainWindow()
    window.resize(790, 590)
    window.show()
    window.memory.note_recent(Path("/data/night/vesta.txt"))
    window.close()


def answers(results):
    return [{"class": r.class_, "probability": r.probability} for r in results]


def main():
    target = Path(__file__).resolve().with_name("version-1")
    scratch = Path(tempfile.mkdtemp())
    os.chdir(scratch)
    os.environ["ASTERVIEW_HOME"] = str(scratch / "stored/home")
    change_settings(offline=True, timeout=12.5)
    (scratch / "data").mkdir()
    import_data(write_data_folder(scratch / "data"))
    train_models()
    save_profile("my grism", load_profile("alfosc-grism-4").model_copy(update={"degree": 4}))

    entries = edited_entries()
    workspace = Workspace(entries, spins={"Group 1": Spin(5.342, 2458850.5)})
    save_workspace(workspace, Path("stored/work.asterview"))
    forced = replace(workspace, choices=loading.Choices("my-visnir", use_parameters=False))
    save_workspace(forced, Path("stored/forced.asterview"))
    expected = {
        "workspace": answers(entry.result for entry in entries),
        "my-gaia": answers(asterview.classify("1-6", model="my-gaia")[::3]),
        "my-visnir": answers(asterview.classify("1-6", model="my-visnir")[2::3]),
    }
    Path("stored/expected.json").write_text(json.dumps(expected))
    change_settings(models={"gaia": "my-gaia"})
    _application = QApplication([])
    remember_a_window()
    shutil.make_archive(str(target), "zip", "stored")
    os.chdir(target.parent)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
