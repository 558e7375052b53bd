"""The window asks before it shrinks a data set, and before it sends anything of a file."""

import pytest
from PySide6.QtWidgets import QLabel, QMessageBox
from werkzeug import Response

from asterview.catalog.datasets import DATASETS
from asterview.gui.shell.tabs import ROTATION
from tests.built_services import everything_held
from tests.gui.using import LEFT
from tests.made_up import as_text, points, write_gaia_file


@pytest.fixture
def night(tmp_path):
    paths = [tmp_path / f"{hour}h.txt" for hour in range(4)]
    for hour, path in enumerate(paths):
        heading = f"# OBJECT = 4\n# DATE-OBS = 2023-02-25T0{hour}:30:00\n"
        path.write_text(as_text(*points(seed=hour), heading=heading))
    return paths


def test_jpl_hears_of_a_file_only_at_the_button(
    services, window, qtbot, drop, settle, night, tmp_path
):
    def export(what, name):
        window.exporter.export(what, tmp_path / name)
        settle()
        return tmp_path / name

    drop(*night[:3])
    window.tabs.turn_to(ROTATION)
    settle()
    view = window.tabs.rotation
    assert export("report", "report.png").exists()
    assert "15.02" not in export("phases", "before.csv").read_text()
    assert services.requests == [] and "JPL was not asked" in view.evidence.text()

    services.faults["horizons"] = Response("Try later", 400)
    qtbot.mouseClick(view.ask_button, LEFT)
    settle()
    assert "Try later" in view.evidence.text()
    services.faults.clear()
    qtbot.mouseClick(view.ask_button, LEFT)
    settle()
    assert "light time" not in view.evidence.text() and not view.ask_button.isVisible()

    asked = len(services.requests)
    assert "15.02" in export("phases", "after.csv").read_text()
    drop(night[3])
    window.tabs.turn_to(ROTATION)
    settle()
    assert (len(view.entries), view.ask_button.isVisible()) == (4, True)
    assert len(services.requests) == asked


def test_a_workspaces_report_asks_only_with_the_option(
    services, window, drop, night, tmp_path, cli
):
    drop(*night)
    path = tmp_path / "night.asterview"
    window.workspace.save(path)
    assert cli("export", "report", path, "-o", tmp_path / "a.png")[0] == 0
    assert services.requests == []
    assert cli("export", "report", path, "-o", tmp_path / "b.png", "--ask-jpl")[0] == 0
    assert len(services.asked("horizons")) == 1


@pytest.mark.parametrize("way", ["import", "download"])
def test_a_data_set_shrinks_only_at_the_users_word(
    imported, services, data_folder, window, qtbot, settle, tmp_path, way
):
    rows = (data_folder / "lc_summary.csv").read_text().splitlines(keepends=True)
    services.files["lc_summary.csv"] = smaller = "".join(rows[:50])
    (tmp_path / "lc_summary.csv").write_text(smaller)
    dialog, before = window.dialogs.data, everything_held()

    def answer(choice):
        window.dialogs.offer_data(["lcdb"])
        if way == "import":
            dialog.import_path(str(tmp_path))
        else:
            qtbot.mouseClick(dialog.download_button, LEFT)
        settle()
        (question,) = (box for box in dialog.findChildren(QMessageBox) if box.isVisible())
        assert "50 records" in question.text() and "Keep" in question.defaultButton().text()
        qtbot.mouseClick(next(b for b in question.buttons() if choice in b.text()), LEFT)
        settle()

    answer("Keep")
    assert everything_held() == before
    answer("Replace")
    assert DATASETS["lcdb"].files()[0].read_text() == smaller


def test_a_cut_file_is_refused_without_a_question(imported, data_folder, window, settle, tmp_path):
    (tmp_path / "lc_summary.csv").write_bytes((data_folder / "lc_summary.csv").read_bytes()[:999])
    window.dialogs.data.import_path(str(tmp_path))
    settle()
    assert "cut short" in window.dialogs.data.status.label.text()
    assert not window.dialogs.data.findChildren(QMessageBox)


def test_a_dropped_file_of_another_release_says_so(window, drop, tmp_path):
    drop(write_gaia_file(tmp_path, "V", "Gaia DR4"))
    assert window.list.current.result.status == "uncertain"
    shown = [label.text() for label in window.view.answer.findChildren(QLabel)]
    assert any("Gaia DR4, and the models know only Gaia DR3" in text for text in shown)
