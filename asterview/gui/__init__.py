"""The window: a thin client of the Qt-free core."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import TYPE_CHECKING

from asterview import __version__, folders
from asterview.errors import AsterViewError
from asterview.settings import stay_offline

if TYPE_CHECKING:
    from asterview.gui.shell.application import Application
    from asterview.gui.shell.window import MainWindow

# These are our choices.
_LOG_BYTES = 10**6
_SECONDS_BETWEEN_THREAD_SWITCHES = 0.0002  # Python's own is 0.005.
_COLLECTION_THRESHOLDS = (10_000, 2, 10_000)  # Those of Python 3.11 are (700, 10, 10).


def run(inputs: Sequence[str], offline: bool = False) -> int:
    """Show the window until it is closed, and return the exit status.

    With `offline`, neither the window nor any process that it starts uses the network.
    """
    if offline:
        stay_offline()
    app = make_application()
    log_errors()
    window = make_window()
    sys.excepthook = lambda kind, error, trace: window.report_error(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    window.open_inputs(inputs)
    app.files_opened.connect(window.open_inputs)
    status = app.exec()
    if window.jobs.busy:  # Inside a parser that cannot be interrupted; it holds nothing to save.
        os._exit(status)
    return status


def make_application() -> "Application":
    """Return the application object, set up for the window."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise AsterViewError("there is no display for the window: use `asterview classify`")
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    try:
        from PySide6.QtGui import QIcon

        from asterview.gui.shell.application import Application
    except ImportError as error:
        raise AsterViewError(f"Qt lacks a system library (see the README): {error}") from error

    app = Application()
    app.setApplicationName("AsterView")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("asterview")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(folders.RESOURCES / "icon.svg")))
    keep_window_responsive()
    return app


def make_window() -> "MainWindow":
    """Return the main window. `make_application` comes first."""
    # Libraries are never garbage, so the collector need not walk them, now or later.
    gc.disable()
    from asterview.gui.shell.window import MainWindow

    gc.freeze()
    gc.enable()
    return MainWindow()


def log_errors() -> None:
    """Send the package's log to a file in the user's folder."""
    with suppress(OSError):  # The window works without a log.
        folders.home().mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(
            folders.log_file(), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True
        )
        file.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
        logging.getLogger("asterview").addHandler(file)


def keep_window_responsive() -> None:
    """Tune the interpreter so that jobs hold up painting as little as they can."""
    # Painting needs the interpreter hundreds of times, and waits this long for a worker each time.
    sys.setswitchinterval(_SECONDS_BETWEEN_THREAD_SWITCHES)
    # A collection stops all threads, so each is given few objects, and a full one is very rare.
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
