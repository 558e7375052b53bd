"""One history for everything that the user does in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from asterview.gui.dialogs.import_preview import ImportPreview
from tests.gui.using import LEFT, listed, type_into
from tests.made_up import VISIBLE, as_text, gaia_table, write

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def press(window, qtbot, settle):
    def press_key(key, modifier=Qt.KeyboardModifier.NoModifier):
        window.list.view.setFocus()
        qtbot.keyClick(window, key, modifier)
        settle()

    return press_key


@pytest.fixture
def undo(press):
    return lambda: press(Qt.Key.Key_Z, CONTROL)


@pytest.fixture
def redo(press):
    return lambda: press(Qt.Key.Key_Z, CONTROL | Qt.KeyboardModifier.ShiftModifier)


def mask(window, qtbot):
    window.view.plot.edits.set_span(0.6, 0.65)
    qtbot.mouseClick(window.view.plot.edits.buttons["Mask"], LEFT)


def test_a_labelled_row_comes_back_after_a_later_removal(
    window, qtbot, drop, press, undo, tmp_path
):
    drop(*(write(tmp_path / f"{name}.txt", name) for name in "CSV"))
    qtbot.keyClicks(window.view.details.label, "b")
    for _ in range(3):
        press(Qt.Key.Key_Delete)
    assert window.welcome.isVisible()
    for _ in range(3):
        undo()
    assert listed(window) == ["C", "S", "V"]
    assert window.list.current.label == window.view.details.label.currentText() == "B"


def test_undo_takes_the_label_before_the_mask(window, qtbot, drop, undo, redo, tmp_path):
    drop(write(tmp_path / "v.txt"))
    mask(window, qtbot)
    qtbot.keyClicks(window.view.details.label, "v")
    assert window.menus.undo.text() == "&Undo the label"
    undo()
    entry = window.list.current
    assert (entry.label, entry.spectrum.describe_mask()) == ("", "21 by you")
    assert window.status.label.text() == "Undid the label"
    assert window.menus.undo.text() == "&Undo the mask"
    assert window.menus.redo.text() == "Re&do the label"
    redo()
    assert window.list.current.label == "V" and not window.menus.redo.isEnabled()


def test_remove_drop_undo_never_doubles_a_row(window, drop, press, undo, tmp_path):
    file = write(tmp_path / "v.txt")
    drop(file, write(tmp_path / "w.txt", "S"))
    press(Qt.Key.Key_Delete)
    drop(file)
    for expected in (["S"], ["V", "S"], []):
        undo()
        assert listed(window) == expected
    assert not window.menus.undo.isEnabled()


def test_undo_shows_the_row_that_it_changes(window, qtbot, drop, undo, tmp_path):
    drop(write(tmp_path / "s.txt", "S"), write(tmp_path / "v.txt"))
    type_into(qtbot, window.view.details.object, "433")
    qtbot.keyClicks(window.list.filter, "v")
    undo()
    assert (window.list.current.title, window.view.details.object.text()) == ("s.txt", "")


def test_the_choice_of_model_and_a_parameter(window, qtbot, drop, settle, undo, tmp_path):
    gaia_table("S").assign(albedo=0.25).to_csv(tmp_path / "g.csv", index=False)
    drop(tmp_path / "g.csv")
    type_into(qtbot, window.view.answer.facts.rows["albedo"].value, "0.05")
    qtbot.keyClicks(window.toolbar.model_box, "v")
    settle()
    assert window.list.current.result.model.name == "visible"
    undo()
    assert window.toolbar.model_box.currentText() == "Automatic"
    assert window.list.current.result.parameters["albedo"] == 0.05
    undo()
    assert window.list.current.result.parameters["albedo"] == 0.25


def test_a_typed_period_is_one_step_and_a_group_another(
    window, qtbot, drop, settle, press, undo, tmp_path
):
    drop(*(write(tmp_path / f"4_230225t0{hour}0000.txt") for hour in (1, 2)))
    drop(write(tmp_path / "unknown.txt"))
    window.tabs.turn_to("Rotation")
    window.list.view.selectAll()
    press(Qt.Key.Key_J, CONTROL)
    view = window.tabs.rotation
    type_into(qtbot, view.period, "4.25")
    assert (len(view.entries), view.rotation.spin.period) == (3, 4.25)
    undo()
    assert (view.period.text(), view.rotation.spin.period) == ("", None)
    undo()
    assert len(view.entries) == 2


def test_other_columns_and_classify_anyway(window, qtbot, drop, settle, undo, tmp_path):
    (tmp_path / "star.txt").write_text(as_text(VISIBLE, VISIBLE**-3, VISIBLE * 0 + 0.01))
    drop(tmp_path / "star.txt")
    qtbot.mouseClick(window.view.answer.anyway_button, LEFT)
    assert window.list.current.result.status == "forced"
    qtbot.mouseClick(window.view.details.columns, LEFT)
    settle()
    preview = window.findChild(ImportPreview)
    preview.error.setCurrentIndex(0)
    preview.accept()
    settle()
    assert np.isnan(window.list.current.spectrum.error).all()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    undo()
    assert np.isfinite(window.list.current.as_read.error).all()
    undo()
    assert window.list.current.result.status == "refused"


def test_a_search_that_goes_online_is_one_step(imported, services, window, settle, undo):
    window.loader.search("1-3, 5000")
    settle()
    assert listed(window) and services.requests
    undo()
    assert listed(window) == []


def test_an_opened_spectrum_can_go_back_to_how_it_was_read(
    window, qtbot, drop, settle, undo, tmp_path
):
    drop(write(tmp_path / "v.txt"))
    mask(window, qtbot)
    window.work.save(tmp_path / "w.asterview")
    window.work.start_anew()
    drop(tmp_path / "w.asterview")
    qtbot.mouseClick(window.view.plot.edits.buttons["Reset"], LEFT)
    assert not window.list.current.spectrum.mask.any() and window.isWindowModified()
    undo()
    assert window.list.current.spectrum.mask.any() and not window.isWindowModified()
