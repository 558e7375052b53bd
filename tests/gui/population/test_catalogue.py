import csv

import pytest
from PySide6.QtCore import Qt

from asterview.workspace.choices import Choices
from tests.gui.using import LEFT, drawn, pixel_at, type_into
from tests.made_up import write
from tests.made_up_families import OUTER_V_TYPES, STRANGER, import_families


@pytest.fixture
def held(tmp_path):
    (tmp_path / "data").mkdir()
    import_families(tmp_path / "data")


def numbers(table):
    return [int(table.cells.index(row, 0).data()) for row in range(table.cells.rowCount())]


def exported(window, settle, path, what="results"):
    window.exporter.export(what, path)
    settle()
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_discovery_from_the_opening_page(held, window, qtbot, settle, tmp_path):
    qtbot.mouseClick(window.welcome.catalogue_button, LEFT)
    settle()
    view = window.tabs.population
    assert (len(numbers(view.table)), len(window.workspace.entries)) == (42, 0)
    assert view.isVisible() and not window.isWindowModified()

    qtbot.keyClick(view.discovery_box, Qt.Key.Key_Down)
    assert view.count.text().startswith("2 of 42 spectra: 1 known, 1 new, 0 differs; only 42 of")
    rows = exported(window, settle, tmp_path / "v.csv")
    assert {int(row["number"]): row["novelty"] for row in rows} == {41: "known", 42: "new"}

    qtbot.keyClicks(view.plot.kind, "Two")
    qtbot.keyClicks(view.plot.up, "Albedo")
    assert drawn(view.canvas, "dots").tolist() == [0.3, 0.3]

    view.table.selectRow(0)
    qtbot.keyClick(view.table, Qt.Key.Key_Delete)
    qtbot.keyClick(view.table, Qt.Key.Key_Return)
    settle()
    (entry,) = window.workspace.entries
    assert entry.asteroid.number in OUTER_V_TYPES
    assert window.tabs.title == "Spectrum" and window.list.isVisible()


def test_the_list_and_the_catalogue_stay_apart(held, window, drop, qtbot, settle, tmp_path):
    drop(write(tmp_path / "mine.txt"))
    window.tabs.turn_to("Population")
    settle()
    view = window.tabs.population
    qtbot.keyClick(view.source_box, Qt.Key.Key_Down)
    settle()
    view.table.selectRow(0)
    window.editor.remove()
    assert (len(view.population), len(window.workspace.entries)) == (42, 1)

    window.toolbar.choices_changed.emit(Choices(taxonomy="mahlke"))
    settle()
    assert exported(window, settle, tmp_path / "all.csv")[0]["taxonomy"] == "Mahlke"
    qtbot.keyClick(view.source_box, Qt.Key.Key_Up)
    settle()
    assert len(view.population) == 1 and window.list.isVisible()


def test_two_families_side_by_side(held, window, qtbot, settle, tmp_path):
    qtbot.keyClick(window, Qt.Key.Key_5, Qt.KeyboardModifier.ControlModifier)
    settle()
    view = window.tabs.families
    first, second = (box.lineEdit() for box in view.boxes)
    type_into(qtbot, first, "Mixed")
    type_into(qtbot, second, "dark")
    qtbot.wait(1)
    settle()
    assert [study.name for study in view.studies] == ["Mixed", "Dark"]
    assert "1 likely interloper" in view.panes[1].heading.text()
    assert numbers(view.panes[1].table)[0] == STRANGER

    qtbot.mouseClick(view.members.viewport(), LEFT, pos=pixel_at(view.members, 3.14, 0.12, 3))
    assert [pane.table.selected_rows().tolist() for pane in view.panes] == [[], [0]]
    assert len(exported(window, settle, tmp_path / "members.csv")) == 40
    window.exporter.only_selected.setChecked(True)
    assert [row["number"] for row in exported(window, settle, tmp_path / "one.csv")] == ["20"]

    type_into(qtbot, second, "Dork")
    qtbot.wait(1)
    settle()
    assert "try Dark" in view.problem.text() and view.problem.isVisible()
    second.clear()
    settle()
    assert len(view.studies) == 1 and not view.problem.isVisible()


def test_families_offer_what_they_lack(window, qtbot, settle, tmp_path):
    window.tabs.turn_to("Families")
    view = window.tabs.families
    qtbot.mouseClick(view.data_button, LEFT)
    assert sorted(window.dialogs.data.ticked) == ["families", "gaia"]
    import_families(tmp_path)
    window.dialogs.data.changed.emit()
    settle()
    assert len(view.studies) == 1 and not view.data_button.isVisible()
