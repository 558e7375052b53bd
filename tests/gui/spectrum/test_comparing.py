"""Selected rows are overlaid."""

import numpy as np
import pytest

from tests.gui.using import drawn, listed
from tests.made_up import as_text, points, write


def test_selected_rows_are_overlaid_offset_or_divided(window, qtbot, drop, settle, tmp_path):
    wavelength, values, _ = points("S", noise=0)
    (tmp_path / "a.txt").write_text(as_text(wavelength, values))
    (tmp_path / "b.txt").write_text(as_text(wavelength, 2 * values * wavelength**0.2))
    drop(tmp_path)
    window.list.view.selectAll()
    overlay = window.view.overlay
    canvas = overlay.canvas
    assert overlay.isVisible() and not window.view.answer.isVisible()
    assert list(canvas.chart.panels[0].key) == ["a.txt", "b.txt"]
    assert overlay.canvas.chart.panels[0].y_label == "Reflectance (1 at 0.55 µm)"
    overlaid = drawn(canvas, "line")

    qtbot.keyClicks(overlay.arrangement, "Of")
    lifts = np.unique((drawn(canvas, "line") - overlaid).round(6))
    assert len(lifts) == 2 and f"offset by {lifts[1]:g}" in canvas.chart.panels[0].y_label

    overlay.arrangement.setCurrentText("Ratios to")
    overlay.anchor.setValue(0.7)
    ratio = canvas.chart.panels[0].marks[-1]
    assert ratio.y == pytest.approx((ratio.x / 0.7) ** 0.2, abs=0.01)

    window.list.view.selectRow(0)
    assert window.view.plot.isVisible() and window.view.answer.isVisible()


def test_it_says_what_cannot_be_compared(window, qtbot, drop, tmp_path):
    write(tmp_path / "visible.txt")
    write(tmp_path / "infrared.txt", model="visnir", at=np.linspace(1, 2.4, 200))
    (tmp_path / "empty.txt").touch()
    drop(tmp_path)
    window.list.view.selectAll()
    overlay = window.view.overlay
    assert overlay.notes.text() == (
        "Left out: 1 row without a reflectance. They share no wavelength. "
        "Scaled to a median of 1: infrared.txt."
    )
    qtbot.keyClicks(overlay.arrangement, "R")
    assert overlay.notes.text().endswith("No ratio, for lack of overlap: visible.txt.")


def test_similar_asteroids_are_added_and_overlaid(imported, window, qtbot, drop, settle, tmp_path):
    drop(write(tmp_path / "mine.txt", seed=999))
    window.dialogs.offer_similar(window.list.current)
    settle()
    dialog = window.dialogs.similar
    found = [dialog.table.text_at(row, 0) for row in range(3)]
    dialog.overlay_button.click()
    settle()
    assert listed(window) == ["V"] * 4 and window.view.overlay.isVisible()
    assert list(window.view.overlay.canvas.chart.panels[0].key) == ["mine.txt", *found]
    window.workspace.undo()
    assert listed(window) == ["V"] and window.view.plot.isVisible()
