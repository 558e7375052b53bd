import numpy as np

from tests.gui.using import LEFT
from tests.made_up import VISIBLE, as_text, points


def test_a_refusal_can_be_overruled_and_taken_back(window, qtbot, drop, settle, tmp_path):
    (tmp_path / "star.txt").write_text(as_text(VISIBLE, VISIBLE**-3))
    drop(tmp_path / "star.txt")
    answer = window.view.answer
    qtbot.mouseClick(answer.anyway_button, LEFT)
    settle()
    assert answer.verdict.text().startswith("Classified anyway")
    assert not answer.anyway_button.isVisible()
    window.menus.undo.trigger()
    settle()
    assert answer.headline.text() == "Refused"
    assert answer.anyway_button.isVisible()


def test_a_step_is_drawn_and_named(window, drop, tmp_path):
    values = points("X")[1] * np.where(VISIBLE > 0.701, 0.8, 1)
    (tmp_path / "step.txt").write_text(as_text(VISIBLE, values))
    drop(tmp_path / "step.txt")
    marks = window.view.plot.canvas.chart.panels[0].marks
    assert " step -20%" in [text for mark in marks for text in mark.texts]
    assert "step of -20% at 0.70" in window.view.answer.meaning.text()
