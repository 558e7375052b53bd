"""The Rotation tab."""

from datetime import date

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from tests.gui.using import LEFT, drawn, pixel_at, type_into

CONTROL = Qt.KeyboardModifier.ControlModifier


def column(rotation_tab, place):
    return [rotation_tab.table.text_at(row, place) for row in range(rotation_tab.table.rowCount())]


def test_the_period_updates_live_and_selection_is_linked(window, rotation_tab, qtbot, settle):
    assert (
        "no period is known" in rotation_tab.origin.text() and column(rotation_tab, 0) == [""] * 3
    )
    assert rotation_tab.headline.text() == "Rotation cannot be tested: no period is known"
    assert rotation_tab.canvas.chart.panels[2].caption == "probability of class V"
    type_into(qtbot, rotation_tab.period, "4,001")
    settle()
    assert column(rotation_tab, 0) == ["0.000", "0.250", "0.750"]
    where = (drawn(rotation_tab.canvas, "dots", axis, panel=3)[2] for axis in "xy")
    qtbot.mouseClick(
        rotation_tab.canvas.viewport(), LEFT, pos=pixel_at(rotation_tab.canvas, *where, panel=3)
    )
    assert rotation_tab.table.selected_rows().tolist() == [2]
    assert window.list.current.id == rotation_tab.entries[2].id
    window.list.view.selectRow(2)
    assert rotation_tab.canvas.selected.tolist() == [1]
    qtbot.keyClicks(rotation_tab.period, "x")
    assert "not a number" in rotation_tab.origin.text()


def test_regrouping_and_editing_a_time(window, rotation_tab, qtbot, settle):
    window.list.view.selectAll()
    qtbot.keyClick(window, Qt.Key.Key_J, CONTROL)
    settle()
    assert column(rotation_tab, 3) == ["4"] * 4
    for place, text in ((2, "2023-03-01"), (3, "other")):
        rotation_tab.table.editItem(rotation_tab.table.item(3, place))
        type_into(qtbot, rotation_tab.table.findChildren(QLineEdit)[-1], text)
        qtbot.wait(20)
        settle()
    last = window.workspace.entries[3]
    assert (last.result.spectrum.time, last.group) == (date(2023, 3, 1), "other")


def test_del_and_undo_act_on_the_view_in_use(window, rotation_tab, qtbot, settle):
    before = window.workspace.entries.ids.tolist()
    rotation_tab.table.setFocus()
    rotation_tab.table.select_rows(np.array([1, 2]))
    qtbot.keyClick(rotation_tab.table, Qt.Key.Key_Delete)
    assert window.workspace.entries.ids.tolist() == [before[0], before[3]]
    qtbot.keyClick(window, Qt.Key.Key_Z, CONTROL)
    settle()
    assert window.workspace.entries.ids.tolist() == before
    rotation_tab.table.item(1, 2).setText("2020-01-01")
    settle()
    qtbot.keyClick(window, Qt.Key.Key_Z, CONTROL)
    settle()
    assert all(entry.is_as_read for entry in window.workspace.entries)


def test_gaias_near_uv_can_be_corrected_beside_ground_spectra(imported, window, qtbot, settle):
    window.loader.search("5")
    window.tabs.turn_to("Rotation")
    settle()
    rotation_tab = window.tabs.rotation
    before = drawn(rotation_tab.canvas, "line")
    qtbot.keyClick(rotation_tab.near_uv, Qt.Key.Key_Space)
    settle()
    assert (
        rotation_tab.near_uv.isVisible()
        and np.nanmax(drawn(rotation_tab.canvas, "line") - before) > 0.03
    )
