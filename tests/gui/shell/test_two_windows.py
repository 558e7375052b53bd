import pytest

from asterview.gui.shell.window import MainWindow
from asterview.workspace.workspace import Workspace
from tests.made_up import write


def classes_in(path):
    return sorted(entry.result.class_ for entry in Workspace.open(path).entries)


@pytest.fixture
def saved(window, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt", "V"))
    window.work.save(tmp_path / "work.asterview")
    settle()
    return tmp_path / "work.asterview"


def test_the_second_save_keeps_the_first_windows_work(window, saved, drop, settle, qtbot, tmp_path):
    other = MainWindow()
    qtbot.addWidget(other)
    for step in ([saved], [write(tmp_path / "c.txt", "C")]):
        other.open_inputs(step)
        qtbot.waitUntil(lambda: not other.jobs.busy, timeout=60_000)
    other.save()
    qtbot.waitUntil(lambda: not other.jobs.busy, timeout=60_000)

    drop(write(tmp_path / "s.txt", "S"))
    for _ in range(2):
        window.save()
    settle()
    assert classes_in(saved) == ["C", "V"]
    assert window.workspace.document.path == tmp_path / "work (2).asterview"
    assert classes_in(window.workspace.document.path) == ["S", "V"]
    assert len(list(tmp_path.glob("*.asterview"))) == 2


def test_a_read_only_workspace_is_saved_beside(window, saved, drop, settle, tmp_path):
    saved.chmod(0o444)
    drop(write(tmp_path / "s.txt", "S"))
    window.save()
    settle()
    assert classes_in(saved) == ["V"]
    assert classes_in(window.workspace.document.path) == ["S", "V"]
