"""Editing the current spectrum."""

import numpy as np
import pytest

from asterview.gui.dialogs.import_preview import ImportPreview
from tests.gui.using import LEFT, drag_box, drawn
from tests.made_up import write


def test_the_class_follows_edits_and_their_undoing(window, qtbot, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt", model="visnir"))
    plot = window.view.plot
    assert "1 µm band at 0.9" in window.view.answer.measurements.text()

    def click(name):
        history = {"Undo": window.menus.undo, "Redo": window.menus.redo}
        if name in history:
            history[name].trigger()
        else:
            qtbot.mouseClick(plot.edits.buttons[name], LEFT)
        settle()
        return window.list.current.result

    assert click("Mask").spectrum.describe_mask() == "" and "range" in window.status.label.text()
    drag_box(qtbot, plot.canvas, (0.44, 0.8), (0.93, 1.0))
    assert plot.edits.span == pytest.approx((0.44, 0.93), abs=0.01)
    assert click("Trim").model.name == "visible"
    assert "smoothed" in click("Smooth").note
    plot.edits.set_span(0.75, 0.75)
    click("Normalise")
    assert plot.canvas.chart.panels[0].y_label == "Reflectance (1 at 0.75 µm)"
    assert [click("Undo").model.name for _ in range(3)] == ["visible", "visible", "visnir"]
    assert window.list.current.is_as_read
    qtbot.mouseClick(plot.continuum, LEFT)
    assert drawn(plot.canvas, "dots").max() == pytest.approx(1, abs=0.03)
    assert click("Redo").model.name == "visible"


def test_other_columns_keep_the_users_work(window, qtbot, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt"))
    qtbot.keyClicks(window.view.details.label, "v")
    window.view.plot.edits.set_span(0.6, 0.65)
    qtbot.mouseClick(window.view.plot.edits.buttons["Mask"], LEFT)
    qtbot.mouseClick(window.view.details.columns, LEFT)
    settle()
    preview = window.findChild(ImportPreview)
    preview.error.setCurrentIndex(0)
    preview.accept()
    settle()
    entry = window.list.current
    assert np.isnan(entry.spectrum.error).all()
    assert (entry.label, entry.spectrum.describe_mask()) == ("V", "21 by you")
