"""Drive the real window with no user: for the self-test, the benchmark and the screenshots."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from asterview.gui import make_application
from asterview.gui.shell.window import MainWindow


def open_window() -> MainWindow:
    app = make_application()
    window = MainWindow()
    window.show()
    app.processEvents()
    return window


def run_until_idle(window: MainWindow, action: Callable[[], object]) -> tuple[float, float]:
    """The seconds until all jobs have ended and the window is painted, and its longest stall."""
    ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=2)
    action()

    def tick() -> None:
        ticks.append(time.perf_counter())
        if not window.jobs.busy:
            timer.stop()
            QApplication.processEvents()
            ticks.append(time.perf_counter())
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    return ticks[-1] - ticks[0], max(map(float.__sub__, ticks[1:], ticks))
