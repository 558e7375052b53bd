"""Text that stays whole and can be read, and labels that stand by what they name."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QKeySequence, QPalette, QTextLayout, QTextOption
from PySide6.QtWidgets import QApplication, QLabel

from asterview.charts.chart import SERIES_COLOURS, spaced
from asterview.gui.population.problem_label import ProblemLabel
from asterview.gui.widgets import style
from tests.made_up import write


def narrowest_lines(label):
    """The label's lines if it had no width, so that it breaks wherever it may."""
    shown = QLabel.text(label)
    layout = QTextLayout(shown, label.font())
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WordWrap)
    layout.setTextOption(option)
    layout.beginLayout()
    lines = []
    while (line := layout.createLine()).isValid():
        line.setLineWidth(1)
        lines.append(shown[line.textStart() :][: line.textLength()])
    layout.endLayout()
    return [" ".join(line.replace("\u2060", "").split()) for line in lines]


@pytest.mark.parametrize(
    "value",
    [
        "0.955 ± 0.019 µm",
        "17.6 ± 1.3 % deep",
        "-21 ± 13 %/µm",
        "0.44–2.46 µm",
        "25.8 ± 2.2 mol %",
        "A 2 ± 2%",
        "p = 0.62",
        "5.27 h",
        "S/N",
        "(433) Eros",
    ],
)
def test_a_value_is_never_split(qtbot, value):
    label = style.plain_label(f"it has {value} here")
    qtbot.addWidget(label)
    assert narrowest_lines(label) == ["it", "has", value, "here"]
    assert label.text() == f"it has {value} here"


def test_copied_text_has_no_unseen_signs(qtbot):
    label = style.plain_label("at 0.44–2.46 µm\nand more")
    qtbot.addWidget(label)
    label.setSelection(3, len(QLabel.text(label)) - 3)
    qtbot.keySequence(label, QKeySequence("Ctrl+C"))
    assert QApplication.clipboard().text() == "0.44–2.46 µm\nand more"


@pytest.mark.parametrize("background", ["#efefef", "#33363b"])
def test_coloured_text_can_be_read_in_both_themes(qtbot, background):
    holder = style.section("", dim := style.plain_label("a", dim=True), red := ProblemLabel())
    qtbot.addWidget(holder)
    palette = QPalette(QColor(background))
    holder.setPalette(palette)
    assert dim.palette().color(dim.foregroundRole()) == style.dim_colour(palette)
    assert style.contrast(red.palette().color(red.foregroundRole()), QColor(background)) > 4.5
    for colour in SERIES_COLOURS:
        assert style.contrast(style.legible(QColor(colour), palette), palette.base().color()) > 4.4


def test_labels_move_only_as_far_as_they_must():
    assert spaced([2, 7, 5], (0, 10), lines=10).tolist() == [2, 7, 5]
    assert spaced([5, 2, 5.2], (0, 10), lines=10) == pytest.approx([4.6, 2, 5.6])
    assert spaced([10, 10], (0, 10), lines=10).tolist() == [8.5, 9.5]


def test_each_label_in_rotation_leads_to_its_own_curve(window, drop, settle, tmp_path):
    drop(*(write(tmp_path / f"4_230225t0{n}0000.txt", c, seed=n) for n, c in enumerate("VCDSV")))
    window.tabs.turn_to("Rotation")
    settle()
    marks = window.tabs.rotation.canvas.chart.panels[0].marks
    ends = {}
    for curves in (one for one in marks if one.ids is not None):
        known = np.isfinite(curves.y)
        for row, x, y in zip(curves.ids[known], curves.x[known], curves.y[known], strict=True):
            ends[row] = (x, y)
    *leaders, labels = (one for one in marks if one.ids is None)
    results = window.tabs.rotation.rotation.series.results
    assert len(leaders) == len(results) == 5
    for row, leader in enumerate(leaders):
        assert (leader.x[0], leader.y[0]) == ends[row]
        assert (leader.x[1], leader.y[1]) == (labels.x[row], labels.y[row])
        assert labels.texts[row].startswith(results[row].class_)


def test_the_science_comes_first_and_needs_no_scrolling(window, drop, tmp_path):
    window.resize(1280, 720)
    drop(write(tmp_path / "s.txt", "S", model="visnir"))
    answer = window.view.answer
    assert answer.measurements.isVisible() and "Bus-DeMeo" in answer.taxonomy.text()
    assert answer.votes.bars and not answer.votes.isVisible()
    assert answer.verticalScrollBar().maximum() == 0


def test_a_list_without_orbits_opens_on_a_plot_that_has_dots(window, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt"), write(tmp_path / "c.txt", "C"))
    window.tabs.turn_to("Population")
    settle()
    view = window.tabs.population
    assert sum(len(dots.x) for dots in view.canvas.chart.panels[0].marks) == 2
    assert not view.plot.across.isVisible()
