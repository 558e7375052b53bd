"""What holds for all the dialogs, and their dead ends."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QTabWidget

from asterview.gui.dialogs.tool_dialog import TALLEST
from asterview.training import libraries
from tests.gui.using import LEFT
from tests.made_up import as_text
from tests.made_up_night import MICRON, sunlight


@pytest.fixture(
    params=["data", "models", "retrain", "reduction", "reflectance", "similar", "paper"]
)
def dialog(request, window, settle, monkeypatch):
    monkeypatch.setattr("asterview.gui.dialogs.retrain._find_gpu", lambda progress: "")
    owner = window.exporter if request.param == "paper" else window.dialogs
    dialog = getattr(owner, request.param)
    dialog.show()
    settle()
    return dialog


def keys_in_sight(dialog):
    texts = [one.text() for one in dialog.findChildren(QAbstractButton) if one.isVisible()]
    texts += [one.text() for one in dialog.findChildren(QLabel) if one.isVisible() and one.buddy()]
    return list(filter(None, (QKeySequence.mnemonic(text).toString() for text in texts)))


def test_it_fits_a_small_screen_has_distinct_keys_and_closes(dialog, qtbot):
    assert dialog.width() <= 1280 and dialog.height() <= TALLEST
    tabs = dialog.findChild(QTabWidget) or QTabWidget()
    for page in range(max(tabs.count(), 1)):
        tabs.setCurrentIndex(page)
        keys = keys_in_sight(dialog)
        assert len(keys) == len(set(keys))
    qtbot.mouseClick(dialog.close_button, LEFT)
    assert dialog.isHidden()


def test_no_score_of_a_model_is_out_of_sight(window, settle):
    window.dialogs.offer_models()
    settle()
    manager = window.dialogs.models
    assert manager.scores.columnCount() > 5
    assert manager.scores.horizontalScrollBar().maximum() == 0
    assert not manager.buttons["Use"].isEnabled()


def test_every_problem_of_a_night_can_be_read(window, settle, tmp_path):
    from astropy.io import fits

    fits.writeto(tmp_path / "whole.fits", np.zeros((60, 200)))
    names = [f"cut{number}.fits" for number in range(9)]
    for name in names:
        (tmp_path / name).write_text("SIMPLE  =")
    window.dialogs.offer_reduction()
    dialog = window.dialogs.reduction
    dialog.open_folder(str(tmp_path))
    settle()
    assert dialog.messages.isVisible() and dialog.height() <= TALLEST
    assert all(name in dialog.messages.toPlainText() for name in names)


def test_scrolling_changes_no_role(window):
    dialogs = window.dialogs
    for table in (dialogs.reduction.frames, dialogs.reduction.targets, dialogs.reflectance.table):
        picked = []
        table.blockSignals(True)  # No file lies behind this row.
        table.show_rows(["Role"], [[""]])
        table.put_choice(0, 0, ["bias", "dark"], "bias", picked.append)
        place = QPointF(5, 5)
        unpressed = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        phase = Qt.ScrollPhase.NoScrollPhase
        turn = QWheelEvent(place, place, QPoint(), QPoint(0, -120), *unpressed, phase, False)
        QApplication.sendEvent(table.cellWidget(0, 0), turn)
        assert picked == [] and not turn.isAccepted()


def test_flux_that_was_reduced_again_replaces_the_old(window, qtbot, settle, tmp_path):
    def write(name, slope):
        values = 1e4 * (1 + slope * (MICRON - 0.55)) * sunlight(MICRON)
        heading = "# AIRMASS = 1.2\nwavelength counts\n"
        (tmp_path / name).write_text(as_text(MICRON, values, heading=heading))
        return tmp_path / name

    dialog = window.dialogs.reflectance
    for slope in (0, 1):
        window.dialogs.offer_reflectance([write("rock.txt", slope), write("hd1.txt", 0)])
        settle()
        (found,) = dialog.results.values()
        at_650_nm = np.interp(0.65, found.spectrum.wavelength, found.spectrum.reflectance)
        assert at_650_nm == pytest.approx(1 + slope / 10, abs=0.01)
    qtbot.mouseClick(dialog.clear_button, LEFT)
    settle()
    assert (dialog.table.rowCount(), dialog.results) == (0, {})


def test_the_light_build_says_how_to_train(window, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(libraries, "are_installed", lambda: False)
    monkeypatch.setattr(libraries, "can_be_installed", lambda: False)
    window.dialogs.offer_retraining()
    dialog = window.dialogs.retrain
    assert "full one" in dialog.offer.text.text() and "Import" in dialog.offer.text.text()
    assert dialog.form.isHidden() and dialog.data_button.isHidden()
