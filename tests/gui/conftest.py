import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from asterview.gui.shell.window import MainWindow
from tests.made_up import write


@pytest.fixture
def window(qtbot, caplog, no_leaked_threads):
    window = MainWindow()
    qtbot.addWidget(window)
    window.show()
    with qtbot.waitActive(window):
        window.activateWindow()
    yield window
    # The window logs each error that it did not expect.
    assert not [record for record in caplog.get_records("call") if record.name != "werkzeug"]


@pytest.fixture
def settle(qtbot, window):
    def wait():
        qtbot.waitUntil(lambda: not window.jobs.busy, timeout=180_000)
        window.grab()  # Painting is code too.

    return wait


@pytest.fixture
def drop(window, settle):
    def drop_paths(*paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        enter = QDragEnterEvent(QPoint(600, 300), *how)
        # To the native window, which hands it to whichever widget lies under the pointer.
        QApplication.sendEvent(window.windowHandle(), enter)
        assert enter.isAccepted()
        QApplication.sendEvent(window.windowHandle(), QDropEvent(QPoint(600, 300), *how))
        if wait:
            settle()

    return drop_paths


@pytest.fixture
def rotation_tab(window, drop, settle, tmp_path):
    night = [write(tmp_path / f"4_230225t0{hour}0000.txt", seed=hour) for hour in (1, 2, 4)]
    drop(*night, write(tmp_path / "unknown.txt", seed=9))
    window.tabs.turn_to("Rotation")
    settle()
    return window.tabs.rotation
