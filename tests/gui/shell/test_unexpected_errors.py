"""An error that nobody foresaw."""

from PySide6.QtWidgets import QApplication

from tests.gui.using import listed
from tests.made_up import write


def test_an_unexpected_error_shows_its_details_and_loses_nothing(
    window, drop, settle, tmp_path, caplog
):
    drop(write(tmp_path / "v.txt"))
    window.jobs.submit("any", lambda _: 1 / 0, print)
    settle()
    box = window.dialogs.fault
    assert box.isVisible() and listed(window) == ["V"]
    next(button for button in box.buttons() if "Copy" in button.text()).click()
    assert "ZeroDivisionError" in QApplication.clipboard().text() and "Traceback" in caplog.text
    caplog.clear()
