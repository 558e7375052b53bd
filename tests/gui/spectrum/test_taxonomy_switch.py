from tests.gui.using import drawn
from tests.made_up import write


def test_the_switch_changes_the_taxonomy_and_undo_takes_it_back(
    window, drop, settle, qtbot, tmp_path
):
    drop(write(tmp_path / "a.txt", "X"))
    box, answer = window.toolbar.taxonomy_box, window.view.answer
    assert window.toolbar.model_box.findText("visible-mahlke") < 0
    qtbot.keyClicks(box, "m")
    settle()
    assert answer.badge.letter == "X" and "Mahlke classes" in answer.taxonomy.text()
    assert {"E", "M", "P", "Ch"} <= window.view.plot.switches.buttons.keys()
    window.workspace.undo()
    settle()
    assert box.currentText() == "Automatic" and "Bus classes" in answer.taxonomy.text()

    window.workspace.choose(taxonomy="bus-demeo")
    settle()
    assert "it allows ge, bus" in answer.meaning.text() and not answer.anyway_button.isVisible()


def test_subclasses_and_the_diagram(window, drop, settle, tmp_path):
    drop(write(tmp_path / "a.txt", "Sq", model="visnir"))
    plot, answer = window.view.plot, window.view.answer
    result = plot.result
    assert answer.subclasses.bars[0].letter == "Sq" and "PC1'" in answer.place.text()
    assert result.answer_set.name in answer.answer_set.text()

    def names():
        return {text for marks in plot.canvas.chart.panels[0].marks for text in marks.texts}

    assert "Sr" not in names()
    next(one for one in plot.subclasses.choices.actions() if one.text() == "Sr").trigger()
    assert "Sr" in names()
    plot.diagram.click()
    assert list(drawn(plot.canvas, "dots")) == [result.demeo_place.pc2]

    drop(write(tmp_path / "b.txt", "V"))
    assert not plot.diagram.isVisible() and len(plot.canvas.chart.panels) == 3


def test_retrain_offers_each_inputs_taxonomies(window, settle, qtbot, monkeypatch):
    monkeypatch.setattr("asterview.gui.dialogs.retrain._find_gpu", lambda progress: "")
    window.dialogs.offer_retraining()
    settle()
    form = window.dialogs.retrain.form
    qtbot.keyClicks(form.taxonomy, "m")
    assert (form.plan.kind, form.name.text()) == ("gaia-mahlke", "my-gaia-mahlke-1")
    qtbot.keyClicks(form.kind, "v")
    assert (form.plan.kind, form.taxonomy.count()) == ("visible", 3)
