import csv

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.gui.using import LEFT, drag_box, drawn, pixel_at, type_into
from tests.made_up import gaia_table


@pytest.fixture
def view(window, drop, settle, tmp_path):
    table = gaia_table("CSVX" * 3)
    orbit = table["number_mp"].where(table["number_mp"] <= 10)
    table.assign(a=2 + orbit / 10, e=orbit / 100).to_csv(tmp_path / "g.csv", index=False)
    drop(tmp_path / "g.csv")
    window.tabs.turn_to("Population")
    settle()
    return window.tabs.population


def numbers(view):
    cells = view.table.cells
    return [int(cells.index(row, 0).data()) for row in range(cells.rowCount())]


def test_filter_sort_and_export(window, view, qtbot, settle, tmp_path):
    assert "no orbit is known for 2 asteroids" in view.count.text()
    type_into(qtbot, view.filter, "a > 2.25  S/N>30 e<=0,08")
    qtbot.mouseClick(view.switches.buttons["X"], LEFT)
    assert numbers(view) == [3, 5, 6, 7]
    assert sorted(drawn(view.canvas, "dots", "x")) == pytest.approx([2.3, 2.5, 2.6, 2.7])
    header = view.table.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(2) + 20, 8))
    assert numbers(view) == [5, 6, 3, 7]
    window.exporter.export("results", tmp_path / "out.csv")
    settle()
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row["class"] for row in rows] == list("CSVV")
    type_into(qtbot, view.filter, "mass>3")
    assert "no column of numbers called “mass”" in view.filter_problem.text()
    assert view.filter_problem.isVisible()
    type_into(qtbot, view.filter, "a<2.15 or a>2.85")
    assert (sorted(numbers(view)), view.filter_problem.isVisible()) == ([1, 9, 10], False)


def test_selection_is_linked_both_ways(window, view, qtbot):
    qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=pixel_at(view.canvas, 2.7, 0.07))
    assert (view.table.selected_rows().tolist(), window.list.current.asteroid.number) == ([6], 7)
    drag_box(qtbot, view.canvas, (2.35, 0.035), (2.65, 0.09))
    assert (numbers(view)[:3], len(view.table.selected_rows())) == ([4, 5, 6], 3)
    fourth = view.table.visualRect(view.table.cells.index(3, 1)).center()
    qtbot.mouseClick(view.table.viewport(), LEFT, pos=fourth)
    assert view.canvas.selected.tolist() == [0]
    qtbot.keyClick(view.table, Qt.Key.Key_Return)
    assert (window.tabs.title, window.view.answer.badge.letter) == ("Spectrum", "C")


def test_every_plot(view, qtbot, settle):
    qtbot.keyClicks(view.plot.kind, "b")
    settle()
    depth, slope = (view.population.values[key][:4] for key in ("depth", "slope"))
    assert (depth.argmax(), slope.argmin(), len(drawn(view.canvas, "dots"))) == (2, 0, 12)
    qtbot.keyClick(view.plot.kind, Qt.Key.Key_Down)
    settle()
    assert view.canvas.chart.title == "10 asteroids"


def test_the_catalogue_is_offered_and_opens_once_it_is_there(window, qtbot, settle, data_folder):
    qtbot.mouseClick(window.welcome.catalogue_button, LEFT)
    assert window.dialogs.data.isVisible() and window.dialogs.data.ticked == ["gaia"]
    window.dialogs.data.import_path(str(data_folder))
    settle()
    view = window.tabs.population
    assert view.count.text().startswith("150 of 150 spectra; no orbit is known for 30 asteroids;")
    view.plot.kind.setCurrentIndex(2)
    qtbot.keyClick(view.plot.kind, Qt.Key.Key_Down)
    assert np.nansum(drawn(view.canvas, "dots")) == pytest.approx(100)
    qtbot.mouseClick(view.orbits_button, LEFT)
    assert window.dialogs.data.ticked == ["sbdb"]


def test_an_export_follows_its_suffix(window, view, settle, tmp_path):
    for name in ("out.tex", "out.doc"):
        window.exporter.export("results", tmp_path / name)
        settle()
    assert (tmp_path / "out.tex").read_text().startswith(r"\begin{tabular}")
    assert not (tmp_path / "out.doc").exists()


def test_orbits_that_come_later_are_shown(window, drop, settle, tmp_path, data_folder):
    gaia_table("CSVX").to_csv(tmp_path / "g.csv", index=False)
    drop(tmp_path / "g.csv")
    window.tabs.turn_to("Population")
    settle()
    view = window.tabs.population
    assert view.population.without_orbit == 4
    view.orbits_button.click()
    window.dialogs.data.import_path(str(data_folder))
    settle()
    assert view.population.without_orbit == 0
