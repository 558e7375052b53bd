"""Make the manual's pictures: `xvfb-run python scripts/screenshots.py SAMPLES`.

SAMPLES is a folder of observers' files, with `calibration` beside it. The home must have the data
sets that can be downloaded, and no others, so that the pictures show what a new user sees.
"""

import shutil
import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from asterview.classification.model_store import delete_model
from asterview.gui.driver import open_window, run_until_idle

IMAGES = Path(__file__).parents[1] / "docs/images"


def dark_palette() -> QPalette:
    palette, role = QPalette(QColor("#33363b")), QPalette.ColorRole
    colours = {role.Base: "#1e2023", role.AlternateBase: "#26292d", role.Highlight: "#308cc6"}
    for part, colour in {**colours, role.PlaceholderText: "#a0a0a0"}.items():
        palette.setColor(part, QColor(colour))
    for part in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor("#85888c"))
    return palette


def main(samples: Path) -> None:
    window = open_window()

    def do(action: Callable[[], object]) -> None:
        run_until_idle(window, action)
        QTest.qWait(100)

    def save(name: str, widget: QWidget = window) -> None:
        do(lambda: None)
        widget.grab().save(str(IMAGES / f"{name}.png"))

    do(lambda: window.loader.search("4"))
    save("window")
    do(lambda: window.loader.search("29"))
    save("amphitrite")

    window.work.start_anew()
    window.tabs.turn_to("Composition")
    do(lambda: window.open_inputs([samples / "mit/a000433.sp223.txt"]))
    save("composition")

    window.work.start_anew()
    window.tabs.turn_to("Spectrum")
    with TemporaryDirectory() as scratch:
        shutil.unpack_archive(samples.parent / "data/ground/marsset2022_spectra.zip", scratch)
        do(lambda: window.open_inputs(sorted(Path(scratch).glob("*/*"))[::25]))
    do(window.exporter.offer_paper)
    do(window.exporter.paper.means.click)
    save("paper", window.exporter.paper)
    window.exporter.paper.reject()

    window.work.start_anew()
    do(window.open_catalogue)
    do(lambda: QTest.keyClicks(window.tabs.population.plot.kind, "b"))
    save("population")
    window.tabs.turn_to("Families")
    for box, name in zip(window.tabs.families.boxes, ("Themis", "Eos"), strict=True):
        box.setEditText(name)
        do(partial(QTest.keyClick, box, Qt.Key.Key_Return))
    save("families")

    window.work.start_anew()
    window.tabs.turn_to("Rotation")
    do(lambda: window.open_inputs([samples / "rotation/zwetana"]))
    do(lambda: window.list.view.selectRow(8))
    save("rotation")

    dialogs = window.dialogs
    do(lambda: dialogs.offer_reflectance([samples / "flux_pair"]))
    save("reflectance", dialogs.reflectance)
    with TemporaryDirectory() as scratch, chdir(scratch):
        shutil.unpack_archive(samples.parent / "calibration/alfosc_night.zip")
        dialogs.offer_reduction()
        do(lambda: dialogs.reduction.open_folder("alfosc_night"))
        dialogs.reduction.output.setText("alfosc_night_1d")
        dialogs.reduction.tabs.setCurrentWidget(dialogs.reduction.editor)
        save("arc", dialogs.reduction)
        shutil.unpack_archive(samples.parent / "calibration/goodman_night.zip", "goodman_night")
        do(lambda: dialogs.reduction.open_folder("goodman_night"))
        dialogs.reduction.output.setText("goodman_night_1d")
        do(dialogs.reduction.run_button.click)
        save("reduction", dialogs.reduction)

    do(dialogs.offer_retraining)
    QTest.keyClicks(dialogs.retrain.form.kind, "v")
    dialogs.retrain.form.epochs.setValue(15)
    name = dialogs.retrain.form.name.text()
    do(dialogs.retrain.train_button.click)
    do(dialogs.retrain.validate_button.click)
    save("retrain", dialogs.retrain)
    delete_model(name)

    window.work.start_anew()
    QApplication.setPalette(dark_palette())
    window.tabs.turn_to("Spectrum")
    do(lambda: window.open_inputs([samples / "mit/a000433.sp223.txt"]))
    save("dark")
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
