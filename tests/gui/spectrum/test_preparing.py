"""Merging, and removing a thermal tail, in the window."""

import pytest

import asterview
from asterview.gui.dialogs.thermal_tail import ThermalTailDialog
from tests.gui.using import LEFT
from tests.made_up_preparation import BLUE, RED, part, save, warm


def choose(menu, words):
    next(one for one in menu.actions() if words in one.text().replace("&", "")).trigger()


def test_selected_rows_are_merged_and_exported(window, drop, settle, tmp_path, monkeypatch):
    drop(save(part(BLUE), tmp_path / "vis.txt"), save(part(RED, seed=1), tmp_path / "nir.txt"))
    assert not window.view.preparation.isVisible()
    choose(window.menus.edit, "Merge")
    settle()
    assert "needs two" in window.status.label.text()
    window.list.view.selectAll()
    choose(window.menus.edit, "Merge")
    settle()
    assert len(window.workspace.entries) == 3
    assert "made from vis.txt and nir.txt" in window.view.preparation.history.text()
    asked = "asterview.gui.shell.preparation_actions.ask_where_to_save"
    monkeypatch.setattr(asked, lambda *_: tmp_path / "whole.txt")
    window.editor.export_spectrum()
    settle()
    assert asterview.read(tmp_path / "whole.txt")[0].history[-1].code == "join"


def test_a_held_visible_spectrum_is_offered_once(imported, window, qtbot, drop, settle, tmp_path):
    drop(save(part(RED), tmp_path / "a000003.sp01.txt"))
    bar = window.view.preparation
    assert "SMASS II" in bar.offer.text() and not bar.tail_button.isVisible()
    qtbot.mouseClick(bar.visible_button, LEFT)
    settle()
    assert window.list.current.spectrum.wavelength[0] < 0.45
    window.list.select(window.workspace.entries[0])
    settle()
    assert not bar.visible_button.isVisible()


def test_a_tail_is_offered_fitted_and_undone(window, qtbot, drop, settle, tmp_path):
    drop(save(warm(), tmp_path / "warm.txt"))
    bar = window.view.preparation
    qtbot.mouseClick(bar.tail_button, LEFT)
    settle()
    dialog = window.findChild(ThermalTailDialog)
    assert dialog.albedo.isHidden()
    dialog.phase_angle.setValue(30)
    dialog.distance.setValue(3)
    assert "too cold" in dialog.outcome.text() and not dialog.remove_button.isEnabled()
    dialog.distance.setValue(1.1)
    assert dialog.fit.albedo == pytest.approx(0.04, abs=0.003)
    qtbot.mouseClick(dialog.remove_button, LEFT)
    settle()
    assert "albedo of 0.04" in bar.history.text() and not bar.tail_button.isVisible()
    window.editor.undo()
    settle()
    assert bar.tail_button.isVisible() and window.list.current.is_as_read
