import csv
from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from asterview import folders
from asterview.gui.dialogs.import_preview import ImportPreview
from asterview.gui.shell.export_actions import EXPORTS
from asterview.gui.shell.window import MainWindow
from tests.gui.using import LEFT, drag_box, drawn, listed, pixel_at, type_into
from tests.made_up import write

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def view(window, drop, settle, tmp_path):
    night = [write(tmp_path / f"4_230225t0{hour}0000.txt", seed=hour) for hour in (1, 2, 4)]
    drop(*night, write(tmp_path / "unknown.txt", seed=9))
    window.tabs.turn_to("Rotation")
    settle()
    return window.tabs.rotation


@pytest.fixture
def reopen(qtbot):
    def second_window():
        other = MainWindow()
        qtbot.addWidget(other)
        other.show()
        return other

    return second_window


def column(view, place):
    return [view.table.text_at(row, place) for row in range(view.table.rowCount())]


def test_the_period_updates_live_and_selection_is_linked(window, view, qtbot, settle):
    assert "no period is known" in view.origin.text() and column(view, 0) == [""] * 3
    assert view.headline.text() == "Rotation cannot be tested: no period is known"
    assert "V type" in view.combined.text()
    type_into(qtbot, view.period, "4,001")
    settle()
    assert column(view, 0) == ["0.000", "0.250", "0.750"]
    where = (drawn(view.canvas, "dots", axis, panel=3)[2] for axis in "xy")
    qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=pixel_at(view.canvas, *where, panel=3))
    assert view.table.selected_rows().tolist() == [2]
    assert window.list.current.id == view.entries[2].id
    window.list.view.selectRow(1)
    assert view.canvas.selected.tolist() == [1]
    qtbot.keyClicks(view.period, "x")
    assert "not a number" in view.origin.text()


def test_regrouping_and_editing_a_time(window, view, qtbot, settle):
    window.list.view.selectAll()
    qtbot.keyClick(window, Qt.Key.Key_J, CONTROL)
    settle()
    assert column(view, 3) == ["4"] * 4
    for place, text in ((2, "2023-03-01"), (3, "other")):
        view.table.editItem(view.table.item(3, place))
        type_into(qtbot, view.table.findChildren(QLineEdit)[-1], text)
        qtbot.wait(20)
        settle()
    last = window.workspace.entries[3]
    assert (last.result.spectrum.time, last.group) == (date(2023, 3, 1), "other")


def test_the_class_follows_edits_and_their_undoing(window, qtbot, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt", model="visnir"))
    plot = window.view.plot
    assert "1 µm band at 0.9" in window.view.answer.measurements.text()

    def click(name):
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


def test_save_quit_and_reopen(window, view, qtbot, settle, reopen, tmp_path):
    type_into(qtbot, view.period, "4")
    window.work.save(tmp_path / "mine.asterview")
    settle()
    assert not window.isWindowModified()
    window.splitter.setSizes([300, 980])
    window.close()
    assert not list(folders.unsaved_work().glob("*"))
    other = reopen()
    assert other.splitter.saveState() == window.splitter.saveState()
    recent = other.welcome.recent
    qtbot.mouseClick(recent.viewport(), LEFT, pos=recent.visualItemRect(recent.item(0)).center())
    qtbot.waitUntil(lambda: not other.jobs.busy, timeout=60_000)
    assert (listed(other), other.workspace.spin_of(0).period) == (["V"] * 4, 4)


def test_unsaved_work_survives_a_crash_and_a_quit(window, qtbot, drop, reopen, tmp_path):
    drop(write(tmp_path / "v.txt"))
    type_into(qtbot, window.view.details.object, "433")
    qtbot.waitUntil(lambda: bool(list(folders.unsaved_work().glob("2*unsaved"))), timeout=20_000)
    for _ in range(2):  # First with the window never closed, as after a crash.
        other = reopen()
        (copy,) = (path for title, path in other.work.offers().items() if "Unsaved" in title)
        other.open_inputs([copy])
        qtbot.waitUntil(lambda other=other: not other.jobs.busy, timeout=60_000)
        assert other.list.current.title == "(433)" and other.isWindowModified()
        other.close()


def test_a_list_without_edits_leaves_no_copy(window, drop, tmp_path):
    drop(write(tmp_path / "v.txt"))
    window.close()
    assert not list(folders.unsaved_work().glob("*"))


def test_a_damaged_workspace_leaves_the_list(window, drop, tmp_path):
    (tmp_path / "bad.asterview").write_text("nothing")
    drop(write(tmp_path / "v.txt"))
    drop(tmp_path / "bad.asterview")
    assert listed(window) == ["V"] and "is damaged" in window.status.label.text()


def test_every_export(window, view, qtbot, settle, tmp_path):
    type_into(qtbot, view.period, "4")
    for what, formats in EXPORTS.items():
        window.exporter.export(what, path := tmp_path / f"{what}.{next(iter(formats))}")
        settle()
        assert window.status.label.text().startswith(f"Exported the {what}") and path.exists()
    rows = csv.DictReader((tmp_path / "phases.csv").read_text().splitlines())
    assert [float(row["phase"]) for row in rows] == pytest.approx([0, 0.25, 0.75])


def test_an_unexpected_error_shows_its_details_and_loses_nothing(
    window, drop, settle, tmp_path, caplog
):
    drop(write(tmp_path / "v.txt"))
    window.jobs.submit("any", lambda _: 1 / 0, print)
    settle()
    box = window.dialogs.fault
    assert box.isVisible() and listed(window) == ["V"]
    next(button for button in box.buttons() if "Copy" in button.text()).click()
    assert "ZeroDivisionError" in QApplication.clipboard().text() and "Traceback" in caplog.text
    caplog.clear()


def test_a_save_holds_what_was_listed_when_it_was_asked_for(window, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt"))
    drop(write(tmp_path / "s.txt", "S"), wait=False)
    window.work.save(tmp_path / "a.asterview")
    window.work.start_anew()
    settle()
    assert (listed(window), window.workspace.document.path) == ([], None)
    (tmp_path / "v.txt").unlink()
    drop(tmp_path / "a.asterview", tmp_path / "v.txt")
    assert listed(window) == ["V", "!"]


def test_del_and_undo_act_on_the_view_in_use(window, view, qtbot, settle):
    before = window.workspace.entries.ids.tolist()
    view.table.setFocus()
    view.table.select_rows(np.array([1, 2]))
    qtbot.keyClick(view.table, Qt.Key.Key_Delete)
    assert window.workspace.entries.ids.tolist() == [before[0], before[3]]
    qtbot.keyClick(window, Qt.Key.Key_Z, CONTROL)
    settle()
    assert window.workspace.entries.ids.tolist() == before
    view.table.item(1, 2).setText("2020-01-01")
    settle()
    qtbot.keyClick(window, Qt.Key.Key_Z, CONTROL)
    settle()
    assert all(entry.is_as_read for entry in window.workspace.entries)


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


def test_the_command_line_follows_a_workspace(window, view, qtbot, settle, cli, tmp_path):
    type_into(qtbot, view.period, "4")
    view.table.item(2, 3).setText("apart")
    qtbot.keyClicks(window.toolbar.model_box, "g")
    settle()
    window.work.save(tmp_path / "w.asterview")
    settle()
    rows = csv.DictReader(cli("phase", tmp_path / "w.asterview", "--format", "csv")[1].splitlines())
    assert [(row["model"], row["phase"]) for row in rows] == [
        ("gaia", phase) for phase in ("0.0", "0.25", "", "")
    ]


def test_gaias_near_uv_can_be_corrected_beside_ground_spectra(imported, window, qtbot, settle):
    window.loader.search("5")
    window.tabs.turn_to("Rotation")
    settle()
    view = window.tabs.rotation
    before = drawn(view.canvas, "line")
    qtbot.keyClick(view.near_uv, Qt.Key.Key_Space)
    assert view.near_uv.isVisible() and np.nanmax(drawn(view.canvas, "line") - before) > 0.03
