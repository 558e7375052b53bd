import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

import asterview
from tests.gui.using import LEFT, drawn, listed, pixel_at, type_into
from tests.made_up import points
from tests.made_up_night import FIRST_LINES, write_night


def test_from_raw_frames_to_a_class(window, qtbot, settle, tmp_path):
    night = write_night(tmp_path / "night", lambda x: np.interp(x, *points("V", noise=0)[:2]))
    window.dialogs.offer_reduction()
    dialog = window.dialogs.reduction
    dialog.open_folder(str(night))
    settle()
    assert "No profile matches" in dialog.status.label.text()
    roles = [dialog.frames.cellWidget(row, 1).currentText() for row in range(12)]
    assert roles == ["arc", *["bias"] * 3, *["dark"] * 3, *["flat"] * 3, "object", "object"]

    editor = dialog.editor
    dialog.tabs.setCurrentWidget(editor)
    dialog.grab()
    x, y = (drawn(editor.canvas, "dots", axis) for axis in "xy")
    for pixel, line in FIRST_LINES:
        peak = np.abs(x - pixel).argmin()
        qtbot.mouseClick(
            editor.canvas.viewport(), LEFT, pos=pixel_at(editor.canvas, x[peak], y[peak])
        )
        qtbot.keyClicks(editor.lines, str(line))
    type_into(qtbot, editor.name, "mine")
    qtbot.mouseClick(editor.save_button, LEFT)
    qtbot.mouseClick(dialog.run_button, LEFT)
    settle()
    dialog.grab()
    assert "Wrote 2 spectra" in dialog.status.label.text()
    assert np.abs(drawn(dialog.canvas, "dots", panel=2)).max() < 0.5

    qtbot.mouseClick(dialog.next_button, LEFT)
    settle()
    dividing = window.dialogs.reflectance
    dividing.grab()
    assert (dividing.altitude.value(), len(dividing.canvas.chart.panels)) == (900, 3)
    role = dividing.table.cellWidget(0, 2)
    qtbot.keyClick(role, Qt.Key.Key_Down)
    settle()
    assert "needs a solar analog" in dividing.status.label.text()
    qtbot.keyClick(role, Qt.Key.Key_Up)
    settle()
    dividing.save(tmp_path / "r.txt")
    qtbot.mouseClick(dividing.list_button, LEFT)
    settle()
    assert (listed(window), window.list.current.title) == (["V"], "(4) Vesta")
    assert window.workspace.document.has_unsaved_work and (tmp_path / "r.txt").exists()


@pytest.mark.slow
def test_a_click_chooses_the_target(window, qtbot, settle, tmp_path):
    def vesta(x):
        return np.interp(x, *points("V", noise=0)[:2])

    night = write_night(tmp_path / "night", vesta, brightness=8000, places=[(22, 1), (85, 4)])
    window.dialogs.offer_reduction()
    dialog = window.dialogs.reduction
    dialog.open_folder(str(night))
    settle()
    assert not dialog.tabs.isTabEnabled(dialog.tabs.indexOf(dialog.checks))
    dialog._show_night((asterview.reduce(night, tmp_path / "first"), {}))
    dialog.tabs.setCurrentWidget(dialog.checks)
    dialog.grab()
    assert "nothing tells which" in dialog.checks.words.text().lower()

    view = dialog.checks.view
    qtbot.mouseClick(view, LEFT, pos=QPoint(50, round(view.height_of(24))))
    assert abs(dialog.checks.positions["target.fits"] - 24) < 3
    qtbot.mouseClick(dialog.run_button, LEFT)
    settle()
    assert dialog.tabs.currentWidget() is dialog.targets
    assert [dialog.targets.text_at(1, column) for column in (0, 4)] == ["4 Vesta", "V"]
    qtbot.mouseClick(dialog.list_button, LEFT)
    settle()
    assert (listed(window), window.list.current.title) == (["V"], "(4) Vesta")


def test_dropped_flux_leads_to_the_dialog(window, qtbot, drop, settle, shared):
    drop(shared / "samples/flux_pair")
    qtbot.mouseClick(window.view.answer.flux_button, LEFT)
    settle()
    dialog = window.dialogs.reflectance
    assert "No extinction correction applied; fringes from" in dialog.status.label.text()
    dialog.table.item(0, 4).setCheckState(Qt.CheckState.Checked)
    settle()
    assert "the model for 11" in dialog.status.label.text()
