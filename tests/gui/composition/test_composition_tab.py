import pytest
from PySide6.QtCore import Qt

import asterview
from tests.gui.using import drag_box, type_into
from tests.made_up_meteorites import write


@pytest.fixture
def tab(window, drop, settle, tmp_path):
    drop(write(tmp_path / "sample.csv", weathering=-0.2))
    assert "composition" not in vars(window.tabs)
    window.tabs.turn_to("Composition")
    settle()
    return window.tabs.composition


def test_the_answer_follows_the_list(window, tab, drop):
    assert tab.answer.headline.text().startswith("OC")
    assert "Fa (fayalite) 2" in tab.answer.minerals.text()
    assert [bar.letter for bar in tab.answer.subgroups.bars] == ["H", "L", "LL"]
    assert window.tabs.chart.panels[1].key.keys() == {"OC mean"}
    drop(asterview.example("visible_S"))
    window.list.select(window.workspace.entries[1])
    assert tab.answer.headline.text() == "No composition"
    assert "needs 0.87 to 1.75" in tab.answer.meaning.text()
    assert not tab.answer.minerals.isVisible()


def test_dragging_a_shoulder_is_one_step(qtbot, window, tab):
    band = tab.found.measurements.bands["2"]
    olivine = tab.answer.minerals.text()
    start = (band.shoulders[1], band.levels[1])
    drag_box(qtbot, tab.canvas, start, (2.3, band.levels[1]), Qt.KeyboardModifier.NoModifier)
    assert tab.found.measurements.bands["2"].shoulders[1] == pytest.approx(2.3, abs=0.01)
    assert tab.answer.minerals.text() != olivine and tab.band_2.text()
    window.menus.undo.trigger()
    assert tab.found.measurements.bands["2"] == band and not tab.automatic.isEnabled()


def test_typed_values(qtbot, window, tab):
    type_into(qtbot, tab.temperature, "180,5")
    type_into(qtbot, tab.band_1, "0.72, 1.5")
    assert "from 180 K" in tab.answer.bands.text()
    type_into(qtbot, tab.band_1, "0.72")
    assert "two wavelengths" in window.status.label.text() and tab.band_1.text() == "0.720 1.500"
    tab.automatic.click()
    assert tab.found.temperature is None and not tab.band_1.text()


def test_imported_samples_are_overlaid(tab, settle, tmp_path):
    tab.import_library(write(tmp_path / "lab/stone.csv", seed=1).parent)
    settle()
    assert tab.answer.samples.text().startswith("stone: ")
    assert "stone" in tab.canvas.chart.panels[1].key
