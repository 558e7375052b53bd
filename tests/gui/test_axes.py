"""The axes of the window's plots."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from asterview.gui.plot.axis import ticks_between
from tests.made_up import write


@pytest.mark.parametrize(
    ("low", "high", "texts"),
    [
        (0.41, 2.6, "0.5 1.0 1.5 2.0 2.5"),
        (-0.12, 0.13, "-0.10 -0.05 0.00 0.05 0.10"),
        (0.94, 1.06, "0.95 1.00 1.05"),
        (3900, 9000, "4000 6000 8000"),
        (0, 4.5e-15, "0 1e-15 2e-15 3e-15 4e-15"),
        (1, 1, ""),
        (float("nan"), 1, ""),
    ],
)
def test_ticks_are_round_and_written_alike(low, high, texts):
    ticks = ticks_between(low, high, most_steps=5)
    assert " ".join(ticks.values()) == texts
    assert list(ticks) == pytest.approx([float(text) for text in texts.split()], rel=1e-9, abs=0)


def test_scrolling_over_an_axis_zooms_along_it_alone(window, drop, tmp_path):
    drop(write(tmp_path / "v.txt"))
    canvas = window.view.plot.canvas
    plot = canvas.plots[0]
    across, (bottom, top) = plot.vb.viewRange()
    where = QPointF(canvas.mapFromScene(plot.left.sceneBoundingRect().center()))
    held = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    on_screen = canvas.viewport().mapToGlobal(where)
    turn = (QPoint(), QPoint(0, 120))
    wheel = QWheelEvent(where, on_screen, *turn, *held, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(canvas.viewport(), wheel)
    new_across, (new_bottom, new_top) = plot.vb.viewRange()
    assert new_across == across and bottom < new_bottom < new_top < top
