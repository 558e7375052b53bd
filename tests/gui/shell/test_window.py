import csv
import threading
from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from asterview.gui.dialogs.import_preview import ImportPreview
from asterview.readers import File
from tests.gui.using import LEFT, drawn, listed, type_into
from tests.made_up import as_text, gaia_table, points, write


@pytest.fixture
def slow_file():
    """A file whose reading lasts until the test releases it."""
    release = threading.Event()
    yield File("slow.txt", lambda: release.wait(20) and as_text(*points("C")).encode()), release
    release.set()


def test_the_empty_window_offers_the_examples(window, qtbot, settle):
    assert window.welcome.isVisible()
    qtbot.mouseClick(window.welcome.examples_button, LEFT)
    settle()
    assert len(listed(window)) == 7
    assert window.view.plot.isVisible()
    assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 720


def test_a_drop_is_plotted_classified_and_explained(window, drop, tmp_path):
    drop(write(tmp_path / "a000004.txt"))
    answer, plot = window.view.answer, window.view.plot
    assert (answer.badge.letter, answer.probabilities.bars[0].letter) == ("V", "V")
    assert [(bar.caption, bar.letter) for bar in answer.votes.bars] == [
        (f"ANN {n}", "V") for n in range(1, 6)
    ]
    assert "basalt" in answer.meaning.text()
    assert "µm" in answer.drivers.text()
    assert "not trained on" in answer.record.text()
    assert "was in the training set" in answer.record.text()
    assert drawn(plot.canvas, "dots") == pytest.approx(points()[1], abs=0.01)
    assert drawn(plot.canvas, "errors", "spread") == pytest.approx(0.005, rel=0.02)
    assert "V" in plot.switches.checked
    assert len(drawn(plot.canvas, "bars", panel=2)) == 16


def test_a_second_drop_lands_on_the_plot_and_any_class_can_be_switched_on(
    window, qtbot, drop, tmp_path
):
    drop(write(tmp_path / "v.txt"))
    plot = window.view.plot
    before = len(drawn(plot.canvas, "band"))
    qtbot.mouseClick(plot.switches.buttons["B"], LEFT)
    assert len(drawn(plot.canvas, "band")) > before
    drop(write(tmp_path / "s.txt", "S"))
    assert listed(window) == ["V", "S"]
    assert {"B", "S"} <= set(plot.switches.checked)


def test_bad_files_stand_in_the_list_and_the_rest_load(window, qtbot, drop, settle, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "README").write_text("about")
    write(tmp_path / "v.txt")
    (tmp_path / "w.txt").write_text(as_text(*(column[:20] for column in points())))
    drop(tmp_path)
    assert listed(window) == ["!", "V", ""]
    assert "1 file could not be read; skipped 1" in window.status.label.text()
    qtbot.keyClick(window.list.view, Qt.Key.Key_Up)
    assert "The file is empty" in window.view.problem_page.words.text()
    window.list.view.selectRow(2)
    settle()
    assert window.view.answer.headline.text() == "Refused"
    assert "Too little coverage" in window.view.answer.meaning.text()


def test_the_window_works_during_a_job_and_cancel_drops_its_result(
    window, qtbot, drop, settle, slow_file, tmp_path
):
    file, release = slow_file
    drop(write(tmp_path / "v.txt"))
    window.open_inputs([file])
    qtbot.waitUntil(window.status.cancel_button.isVisible, timeout=60_000)
    qtbot.mouseClick(window.status.cancel_button, LEFT)
    assert (window.status.label.text(), window.status.bar.isVisible()) == ("Cancelled", False)
    drop(write(tmp_path / "s.txt", "S"), wait=False)
    release.set()
    settle()
    assert listed(window) == ["V", "S"]


def test_a_change_of_model_reaches_what_is_still_loading(window, qtbot, settle, slow_file):
    file, release = slow_file
    window.open_inputs([file])
    qtbot.keyClicks(window.toolbar.model_box, "g")
    release.set()
    settle()
    assert window.list.current.result.model.name == window.toolbar.model_box.currentText() == "gaia"


def test_closing_stops_the_work(window, drop, tmp_path):
    for number in range(300):
        write(tmp_path / f"{number}.txt")
    drop(tmp_path, wait=False)
    window.close()
    assert not window.jobs.busy
    assert not window.workspace.entries


def test_parameters_can_be_switched_off(window, qtbot, drop, settle, tmp_path):
    gaia_table("S").assign(albedo=0.25).to_csv(tmp_path / "g.csv", index=False)
    drop(tmp_path / "g.csv")
    assert "Albedo 0.25" in window.view.answer.parameters.text()
    qtbot.keyClick(window.toolbar.parameters_box, Qt.Key.Key_Space)
    settle()
    assert window.view.answer.parameters.text() == "No albedo or orbit was used."


def test_filter_export_and_remove(window, qtbot, drop, settle, tmp_path):
    gaia_table("CSVS").to_csv(tmp_path / "g.csv", index=False)
    drop(tmp_path / "g.csv")
    drop(tmp_path / "g.csv")
    qtbot.keyClicks(window.list.filter, "s")
    assert listed(window) == ["S", "S"]
    window.exporter.export("results", tmp_path / "out.csv")
    settle()
    assert [
        row["number"] for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    ] == ["2", "4"]
    window.list.view.setFocus()
    qtbot.keyClick(window.list.view, Qt.Key.Key_Delete)
    window.list.filter.clear()
    assert listed(window) == ["C", "V", "S"]
    window.work.start_anew()
    assert window.welcome.isVisible()


def test_an_export_that_fails_says_why(window, drop, settle, tmp_path):
    drop(write(tmp_path / "v.txt"))
    window.exporter.export("results", tmp_path / "v.txt" / "out.csv")
    settle()
    assert "v.txt" in window.status.label.text() and "Exported" not in window.status.label.text()


def test_pasted_columns(window, qtbot, settle):
    QApplication.clipboard().setText(as_text(*points("S"), separator="\t"))
    qtbot.keyClick(window, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert (listed(window), window.list.current.title) == (["S"], "Pasted text 1")


def test_the_preview_settles_an_ambiguous_file(window, qtbot, drop, settle, tmp_path):
    wavelength, values, errors = points()
    (tmp_path / "s.txt").write_text(as_text(wavelength, errors * (1 + wavelength), values))
    drop(tmp_path / "s.txt")
    preview = window.findChild(ImportPreview)
    assert preview.isVisible()
    assert preview.cells.item(0, 0).text() == "0.44"
    preview.reflectance.setCurrentText("column 3")
    preview.error.setCurrentText("column 2")
    qtbot.keyClick(preview, Qt.Key.Key_Return)
    settle()
    assert listed(window) == ["V"]


def test_a_batch_raises_no_dialogs(window, qtbot, drop, settle, tmp_path):
    wavelength, values, _ = points()
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(as_text(values, wavelength))
    drop(tmp_path)
    assert window.findChild(ImportPreview) is None
    qtbot.mouseClick(window.view.problem_page.columns_button, LEFT)
    settle()
    assert window.findChild(ImportPreview).isVisible()


def test_masking_is_shown_and_can_be_undone(window, qtbot, drop, settle, tmp_path):
    wavelength, values, _ = points()
    values[60] = 3
    (tmp_path / "s.txt").write_text(as_text(wavelength * 1e3, values))
    drop(tmp_path / "s.txt")
    details = window.view.details
    assert "taken as nm" in details.notes.text() and "1 in spikes" in details.notes.text()
    for masked in (0, 1):
        qtbot.keyClick(details.use_masked, Qt.Key.Key_Space)
        settle()
        assert window.list.current.result.spectrum.mask.sum() == masked
        assert len(drawn(window.view.plot.canvas, "rings")) == masked


def test_object_and_time_can_be_corrected(window, qtbot, drop, settle, tmp_path):
    drop(write(tmp_path / "s.txt"))
    details = window.view.details
    type_into(qtbot, details.time, "01/02/2024")
    assert "is not a time" in details.notes.text()
    type_into(qtbot, details.time, "2024-02-01")
    type_into(qtbot, details.object, "4 vesta")
    settle()
    assert window.list.current.title == "(4) Vesta"
    assert window.list.current.result.spectrum.time == date(2024, 2, 1)


def test_text_from_a_file_is_never_markup(window, drop, tmp_path):
    (tmp_path / "s.csv").write_text(as_text(*points(), separator=",", heading="wl,refl,<b>x</b>\n"))
    drop(tmp_path / "s.csv")
    showing = [label for label in window.findChildren(QLabel) if "<b>" in label.text()]
    assert showing and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)


def test_real_files(window, drop, shared):
    drop(shared / "samples/mit/a000004.[2]", shared / "data/gaia")
    classes = {entry.title: entry.result.class_ for entry in window.workspace.entries}
    assert len(window.workspace.entries) == 60_519
    assert [classes[name] for name in ("(4)", "(1) Ceres", "(4) Vesta", "(433) Eros")] == list(
        "VCVS"
    )


@pytest.mark.slow
def test_every_sample_can_be_shown(window, drop, settle, shared):
    drop(shared / "samples")
    outline = window.list.model.outline
    for position in range(len(outline)):
        window.list.view.selectRow(position)
        settle()
        if outline.is_heading[position]:
            assert window.view.asteroid.top.badge.letter
            continue
        entry = outline[position].entry
        assert window.view.plot.result.note == entry.result.note
        assert window.view.plot.result.spectrum.source == entry.source


def test_choosing_columns_changes_one_row_and_keeps_its_corrections(
    window, qtbot, drop, settle, tmp_path
):
    wavelength, values, _ = points()
    columns = (wavelength, values, points("C")[1], points("S")[1])
    (tmp_path / "s.txt").write_text(as_text(*columns))
    drop(tmp_path / "s.txt")
    window.list.view.selectRow(1)
    type_into(qtbot, window.view.details.object, "1 Ceres")
    for choice, expected in (("column 3", "VCS"), ("column 2", "VVS")):
        qtbot.mouseClick(window.view.details.columns, LEFT)
        settle()
        (preview,) = (dialog for dialog in window.findChildren(ImportPreview) if dialog.isVisible())
        assert preview.reflectance.currentText() == "column 3"
        preview.reflectance.setCurrentText(choice)
        preview.accept()
        settle()
        assert ("".join(listed(window)), window.list.current.title) == (expected, "(1) Ceres")


def test_an_edit_survives_a_cancelled_job(window, qtbot, drop, settle, slow_file, tmp_path):
    file, release = slow_file
    drop(write(tmp_path / "v.txt"))
    window.open_inputs([file])
    qtbot.waitUntil(window.status.cancel_button.isVisible, timeout=60_000)
    type_into(qtbot, window.view.details.object, "433 Eros")
    qtbot.keyClicks(window.view.details.time, "2024-")
    qtbot.mouseClick(window.status.cancel_button, LEFT)
    release.set()
    settle()
    assert window.list.current.result.spectrum.asteroid.number == 433
    assert window.view.details.time.text() == "2024-"


def test_export_follows_a_queued_change_and_spares_the_inputs(
    window, qtbot, drop, settle, tmp_path
):
    before = write(tmp_path / "v.csv").read_text()
    drop(tmp_path / "v.csv")
    qtbot.keyClicks(window.toolbar.model_box, "g")
    window.exporter.export("results", tmp_path / "out.csv")
    window.exporter.export("results", tmp_path / "v.csv")
    settle()
    assert ",gaia," in (tmp_path / "out.csv").read_text()
    assert (tmp_path / "v.csv").read_text() == before
    assert "one of the inputs" in window.status.label.text()
