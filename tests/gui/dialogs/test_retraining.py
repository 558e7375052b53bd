import shutil

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from asterview import folders
from asterview.classification.model import load_model, model_folders, shipped_names
from tests.gui.using import LEFT, drawn, listed, type_into
from tests.made_up import write


@pytest.fixture
def dialog(window, qtbot):
    window.dialogs.offer_retraining()
    qtbot.keyClicks(window.dialogs.retrain.form.kind, "v")
    return window.dialogs.retrain


def test_label_train_cross_validate_and_use(
    imported, window, dialog, qtbot, drop, settle, tmp_path
):
    for seed in (1, 2):
        drop(write(tmp_path / f"{seed}.txt", "A", seed=seed))
        qtbot.keyClick(window.view.details.label, Qt.Key.Key_Down)
    assert dialog.form.device.currentText().startswith(("CPU", "CUDA: "))
    dialog.form.epochs.setValue(4)
    qtbot.mouseClick(dialog.train_button, LEFT)
    settle()
    assert "my-visible-1 is trained" in dialog.status.label.text()
    loss = drawn(dialog.curves, "line")
    assert len(loss) == 4 and loss[-1] < loss[0]
    assert "A" in load_model("my-visible-1").classes
    assert window.toolbar.model_box.findText("my-visible-1") > 0

    qtbot.mouseClick(dialog.validate_button, LEFT)
    settle()
    dialog.grab()
    assert dialog.contest.isVisible()
    assert dialog.contest.table.horizontalScrollBar().maximum() == 0
    assert dialog.contest.table.text_at(0, 0) == "SMASS II, all, main letter"
    assert [matrix.shown[0] for matrix in dialog.contest.matrices] == ["my-visible-1", "visible"]
    assert window.list.current.result.model.name == "visible"
    qtbot.mouseClick(dialog.use_button, LEFT)
    settle()
    assert window.list.current.result.model.name == "my-visible-1"


@pytest.mark.slow
def test_classifying_goes_on_and_a_cancel_leaves_no_model(
    imported, window, dialog, qtbot, drop, settle, tmp_path
):
    dialog.form.epochs.setValue(1000)
    qtbot.mouseClick(dialog.train_button, LEFT)
    qtbot.waitUntil(lambda: len(drawn(dialog.curves, "line")) > 0, timeout=60_000)
    drop(write(tmp_path / "v.txt"), wait=False)
    qtbot.waitUntil(lambda: listed(window) == ["V"], timeout=60_000)
    qtbot.mouseClick(dialog.status.cancel_button, LEFT)
    settle()
    assert list(model_folders()) == shipped_names() and dialog.train_button.isEnabled()


def test_missing_data_is_offered_and_faults_are_shown(window, dialog, qtbot, settle):
    qtbot.mouseClick(dialog.data_button, LEFT)
    assert {"smass2", "taxonomy"} <= set(window.dialogs.data.ticked)
    qtbot.mouseClick(dialog.train_button, LEFT)
    settle()
    assert "training needs SMASS II" in dialog.status.label.text()
    type_into(qtbot, dialog.form.name, "gaia")
    qtbot.mouseClick(dialog.train_button, LEFT)
    assert "already a model" in dialog.status.label.text()


def test_the_manager_uses_and_deletes(window, qtbot, drop, settle, tmp_path):
    shutil.copytree(folders.SHIPPED_MODELS / "visible", folders.user_models() / "mine")
    drop(write(tmp_path / "v.txt"))
    window.dialogs.offer_models()
    settle()
    manager = window.dialogs.models
    assert not manager.buttons["Delete"].isEnabled() and manager.scores.rowCount() > 3
    manager.table.selectRow(4)
    qtbot.mouseClick(manager.buttons["Use"], LEFT)
    settle()
    assert (manager.table.text_at(4, 1), window.list.current.result.model.name) == (
        "for visible",
        "mine",
    )
    yes = QMessageBox.StandardButton.Yes
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(yes).click())
    qtbot.mouseClick(manager.buttons["Delete"], LEFT)
    settle()
    assert (manager.table.rowCount(), window.list.current.result.model.name) == (4, "visible")
