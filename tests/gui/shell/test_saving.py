"""Saving, opening and the copy of unsaved work, through the window."""

import csv

import pytest

from asterview import folders
from asterview.gui.shell.window import MainWindow
from tests.gui.using import LEFT, listed, type_into
from tests.made_up import write


@pytest.fixture
def reopen(qtbot):
    def second_window():
        other = MainWindow()
        qtbot.addWidget(other)
        other.show()
        return other

    return second_window


def test_save_quit_and_reopen(window, rotation_tab, qtbot, settle, reopen, tmp_path):
    type_into(qtbot, rotation_tab.period, "4")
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


def test_the_command_line_follows_a_workspace(window, rotation_tab, qtbot, settle, cli, tmp_path):
    type_into(qtbot, rotation_tab.period, "4")
    rotation_tab.table.item(2, 3).setText("apart")
    qtbot.keyClicks(window.toolbar.model_box, "g")
    settle()
    window.work.save(tmp_path / "w.asterview")
    settle()
    rows = csv.DictReader(cli("phase", tmp_path / "w.asterview", "--format", "csv")[1].splitlines())
    assert [(row["model"], row["phase"]) for row in rows] == [
        ("gaia", phase) for phase in ("0.0", "0.25", "", "")
    ]
